// A player's order editor. It has no airsim behind it, so the organiser's umpire checks the result.
import { data, setData, tr } from "./data.js";
import { byId, html, readJson } from "./dom.js";
import { editor, inline, isRecord, placeOf, valueAt } from "./editor.js";
import { breaches } from "./limits.js";
import { orderForm, sortiesOf } from "./orders.js";
import { changedOrders, orderSheet, ownFlights, standingOrders } from "./ordersheet.js";
import { PlanMap } from "./planmap.js";
import { button, foldable, keyed, note, redraw, row, subheading, when } from "./widgets.js";

setData(readJson("data"));

const DRAFT_KEY = `airsim ${JSON.stringify(data.head)}`;
let draftIsKept = true;
let remark = "";

// Stores the values if any are given, and returns what is stored.
function keptDraft(values) {
  try {
    if (values) localStorage.setItem(DRAFT_KEY, JSON.stringify(values));
    return JSON.parse(localStorage.getItem(DRAFT_KEY));
  } catch {
    draftIsKept = false; // Some browsers give a file no storage.
    return null;
  }
}

function ordersFile(changed = changedOrders()) {
  const head = Object.entries(data.head).map(([key, value]) => `${key}: ${inline(value)}\n`);
  if (data.head.turn && !Object.keys(changed).length) return [...head, "orders: same\n"].join("");
  const lines = ownFlights().map(
    ({ id }) => `  ${inline(id)}:${Object.hasOwn(changed, id) ? ` ${inline(changed[id])}` : ""}\n`,
  );
  return [...head, "orders:\n", ...lines].join("");
}

// A form can tell only that a value is missing, is not a hex, or is out of its range.
/** @param {Shape} shape @param {Keys} keys */
function formMistakes(shape, keys) {
  return shape.fields.flatMap((field) => {
    const [own, value] = [[...keys, field.key], valueAt([...keys, field.key])];
    const mistake = (message) => [{ keys: own, message, isMistake: true }];
    if (value === null) return field.required ? mistake(tr("This is needed.")) : [];
    if (field.kind === "record") return formMistakes(field, own);
    if (isRecord(value)) return [];
    if (field.kind === "hex" && !placeOf(value)) return mistake(tr("This hex is not on the map."));
    return field.kind === "number" && !(Number(value) >= field.least && Number(value) <= field.most)
      ? mistake(tr("Give a number from {least} to {most}.", field))
      : [];
  });
}

// The limits do not bind a sortie that the scenario wrote.
/** @param {Keys} keys */
function problemsOf(keys) {
  if (!orderForm(keys)) return [];
  const task = (sortie) => JSON.stringify(sortie, (key, value) => (key === "doctrine" ? undefined : value));
  const isStanding = standingOrders(keys[1]).some((sortie) => task(sortie) === task(valueAt(keys.slice(0, 4))));
  return [...formMistakes(orderForm(keys), keys), ...(isStanding ? [] : breaches(keys))];
}

function saveFile(text) {
  const { side, phase, turn } = data.head;
  const href = URL.createObjectURL(new Blob([text], { type: "text/yaml" }));
  html("a", { href, download: `${side}-${phase}${turn ? `-turn-${turn}` : ""}.orders.yaml` }).click();
}

function saveNoChange() {
  saveFile(ordersFile({}));
  remark = tr("The saved file says that you change nothing. Send it to the organiser.");
  editor.draw();
}

async function copyFile() {
  byId("letter").open = true;
  byId("letter").querySelector("textarea").select();
  const copied = await navigator.clipboard?.writeText(ordersFile()).then(
    () => true,
    () => false,
  );
  remark = copied ? tr("The orders are copied. Paste them into a message.") : tr("Copy the selected text.");
  editor.draw();
}

function sendingPart() {
  const disabled = when(editor.problems.length);
  return keyed("sending", [
    subheading(tr("Send your orders")),
    row(
      button(tr("Save the orders file"), () => saveFile(ordersFile()), { class: "primary", disabled }),
      button(tr("Copy the orders"), copyFile, { disabled }),
      data.head.turn ? button(tr("No change"), saveNoChange) : null,
    ),
    note(
      editor.problems.length
        ? tr("First mend what is marked.")
        : remark ||
            (draftIsKept
              ? tr("Your draft is kept in this browser.")
              : tr("This browser keeps no draft, so save before you leave.")),
    ),
    foldable(tr("The orders as text"), { id: "letter" }, [
      html("textarea", { readonly: "", "aria-label": tr("The orders as text") }, ordersFile()),
    ]),
  ]);
}

function drawBriefing() {
  editor.problems = ownFlights()
    .flatMap(({ id }) => sortiesOf(id).flat())
    .flatMap(problemsOf);
  redraw(byId("panel"), [orderSheet(), sendingPart()]);
  briefingMap.draw();
}

byId("editor").hidden = false;
const briefingMap = new PlanMap();
Object.assign(editor, { values: keptDraft() ?? data.values, plan: data.plan, draw: drawBriefing });
editor.store = () => {
  remark = "";
  keptDraft(editor.values);
};
drawBriefing();
