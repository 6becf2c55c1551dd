// Reads a side's order sheet and drafts of its orders, and prints the mistakes that the briefing finds in each.
import { readFileSync } from "node:fs";
import { setData } from "../../airsim/present/web/data.js";
import { editor } from "../../airsim/present/web/editor.js";
import { mistakesInOrders } from "../../airsim/present/web/mistakes.js";

const { sheet, drafts } = JSON.parse(readFileSync(0, "utf8"));
setData({ ...sheet, words: {} });
editor.plan = sheet.plan;
const verdicts = drafts.map((draft) => {
  const given = Object.entries(draft).map(([id, orders]) => [id, { orders }]);
  editor.values = { flights: { ...sheet.values.flights, ...Object.fromEntries(given) } };
  return mistakesInOrders();
});
console.log(JSON.stringify(verdicts));
