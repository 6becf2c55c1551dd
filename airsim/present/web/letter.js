// Sending orders from a briefing that is a file. It has no airsim behind it, so the umpire checks them again.
import { data, tr } from "./data.js";
import { byId, html } from "./dom.js";
import { editor, inline } from "./editor.js";
import { mistakesInOrders } from "./mistakes.js";
import { changedOrders, ownFlights, troubleLine } from "./ordersheet.js";
import { unsent } from "./unsent.js";
import { button, foldable, note, when } from "./widgets.js";

let letterRemark = "";

function ordersFile() {
  const changed = changedOrders();
  const head = Object.entries(data.head).map(([key, value]) => `${key}: ${inline(value)}\n`);
  if ((data.head.turn || data.hasNothingToFly) && !Object.keys(changed).length)
    return [...head, "orders: same\n"].join("");
  const lines = ownFlights().map(
    ({ id }) => `  ${inline(id)}:${Object.hasOwn(changed, id) ? ` ${inline(changed[id])}` : ""}\n`,
  );
  return [...head, "orders:\n", ...lines].join("");
}

function saveFile() {
  const { side, phase, turn } = data.head;
  const href = URL.createObjectURL(new Blob([ordersFile()], { type: "text/yaml" }));
  html("a", { href, download: `${side}-${phase}${turn ? `-turn-${turn}` : ""}.orders.yaml` }).click();
  letterRemark = Object.keys(changedOrders()).length
    ? tr("The file is saved. Send it to the organiser.")
    : tr("The saved file says that you change nothing. Send it to the organiser.");
  editor.draw();
}

async function copyFile() {
  editor.selected = [];
  editor.draw();
  const copied = await navigator.clipboard?.writeText(ordersFile()).then(
    () => true,
    () => false,
  );
  byId("letter").open = true;
  byId("letter").querySelector("textarea").select();
  if (!copied) byId("letter").scrollIntoView({ block: "center" });
  letterRemark = copied ? tr("The orders are copied. Paste them into a message.") : tr("Copy the selected text.");
  editor.draw();
}

/** @type {Post} */
export const letter = {
  start(showSheet) {
    // Two games can have briefings that are alike to the byte, but not the same time of writing.
    unsent.stamp = document.lastModified;
    showSheet(data.sheet);
  },
  isOpen: () => true,
  check() {
    letterRemark = "";
    editor.problems = mistakesInOrders();
  },
  status() {
    const keeping = unsent.isKept
      ? tr("Your draft is kept in this browser.")
      : tr("This browser keeps no draft, so save before you leave.");
    return troubleLine() ?? note(letterRemark || keeping);
  },
  buttons() {
    const disabled = when(editor.problems.some((problem) => problem.isMistake));
    const isUnchanged = data.head.turn && !Object.keys(changedOrders()).length;
    const words = data.hasNothingToFly ? tr("I am ready") : isUnchanged ? tr("No change") : tr("Save the orders file");
    return [
      button(words, saveFile, { class: "primary", disabled }),
      button(tr("Copy the orders"), copyFile, { disabled }),
    ];
  },
  more: () =>
    foldable(tr("The orders as text"), { id: "letter" }, [
      html("textarea", { readonly: "", "aria-label": tr("The orders as text") }, ordersFile()),
    ]),
};
