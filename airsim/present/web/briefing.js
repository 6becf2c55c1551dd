// A player's page. In a file it saves an orders file, and at a seat it sends the orders to the game.
import { data, setData, tr } from "./data.js";
import { byId, html, readJson, targetOf } from "./dom.js";
import { choose, chosenFlight, edit, editor } from "./editor.js";
import { letter } from "./letter.js";
import { orderSheet } from "./ordersheet.js";
import { PlanMap } from "./planmap.js";
import { seat } from "./seat.js";
import { dropOffer, keepUnsent, offeredDraft, takeOffer, valuesWithUnsent } from "./unsent.js";
import { button, keyed, redraw, row } from "./widgets.js";

setData(readJson("data"));
/** @type {Post} */
const post = data.isSeat ? seat : letter;
let briefingMap = null;
let shownChoice = "";

function offerPart() {
  const { time } = offeredDraft() ?? {};
  if (!time) return null;
  const made = new Date(time).toLocaleString(document.documentElement.lang, { dateStyle: "long", timeStyle: "short" });
  const settle = (action) => () => {
    action();
    showOrders();
  };
  return html("div", { class: "offer", "data-key": "offer" }, [
    html("p", {}, tr("This browser has a draft from {time}, which may be for another game.", { time: made })),
    row(button(tr("Use it"), settle(takeOffer)), button(tr("Throw it away"), settle(dropOffer))),
  ]);
}

function yesterdayButton() {
  const changes = Object.entries(data.yesterday).map(([id, value]) => ({ keys: ["flights", id, "orders"], value }));
  return changes.length ? row(button(tr("Same orders as yesterday"), () => edit(...changes))) : null;
}

// Choosing a flight or a goal brings the map to the top of the screen, with the orders under it.
function followChoice() {
  const choice = JSON.stringify([editor.selected.slice(0, 2), Boolean(editor.tool)]);
  if (shownChoice && choice !== shownChoice) byId("editor").scrollIntoView({ block: "start" });
  shownChoice = choice;
}

function drawBriefing() {
  const isListed = !chosenFlight();
  const isOpen = post.isOpen();
  if (!isOpen) Object.assign(editor, { selected: [], tool: null });
  byId("editor").dataset.chosen = String(!isListed);
  redraw(byId("panel"), [
    isListed && isOpen ? [offerPart(), keyed("yesterday", yesterdayButton())] : null,
    keyed("sheet", orderSheet()),
    isListed ? keyed("more", post.more()) : null,
  ]);
  // On a phone the thumb goes back to the list before it can send, so a slip sends nothing.
  const done = button(tr("Done"), () => choose([]), { class: "primary narrow-only" });
  const buttons = html("div", { class: isListed ? "row" : "row wide-only" }, post.buttons());
  redraw(byId("sending"), editor.tool ? [] : [post.status(), buttons, isListed ? null : row(done)]);
  briefingMap.draw();
  followChoice();
}

function showOrders() {
  editor.values = valuesWithUnsent();
  post.check();
  drawBriefing();
}

/** @param {Sheet | null} sheet */
function showSheet(sheet) {
  byId("editor").hidden = !sheet;
  if (!sheet) return;
  if (sheet.plan !== editor.plan) {
    Object.assign(data, sheet);
    Object.assign(editor, { plan: sheet.plan, selected: [], tool: null, problems: [] });
    shownChoice = "";
  }
  briefingMap ??= new PlanMap();
  showOrders();
}

editor.draw = drawBriefing;
editor.store = (changes) => {
  keepUnsent(changes.map(({ keys }) => String(keys[1])));
  post.check();
};
// Another tab has changed the draft.
window.addEventListener("storage", () => byId("editor").hidden || showOrders());
document.addEventListener("click", (event) => {
  if (targetOf(event).closest("#to-orders")) byId("editor").scrollIntoView({ block: "start" });
});
document.body.classList.add("scripted");
byId("no-script").remove();
byId("situation").querySelector("details")?.removeAttribute("open");
post.start(showSheet);
