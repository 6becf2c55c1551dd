// The screen on which a plan is edited.
import { byId, html, tr } from "../../report/web/dom.js";
import { editor, isRecord, valueAt } from "../../report/web/editor.js";
import { keyOf } from "../../report/web/forms.js";
import { PlanMap } from "../../report/web/planmap.js";
import { button, iconButton, note, redraw, row, when } from "../../report/web/widgets.js";
import { boardTab } from "./boardtab.js";
import { draft, request, settled } from "./draft.js";
import { GROUND, flightsTab, groundTab, pieceHandles } from "./forces.js";
import { outlook } from "./outlook.js";
import { rulesTab } from "./rulestab.js";
import { ask, askFor, go } from "./shell.js";
import { studiesTab } from "./studies.js";

function textTab() {
  return [
    note(tr("The file itself. You never need it, but you can change it here too.")),
    html("textarea", { spellcheck: "false", "aria-label": tr("Text"), onchange: ({ target }) => request("rewrite", { text: target.value }) }, draft.text ?? ""),
    row(button(tr("Apply"), () => {})),
  ];
}

const TABS = {
  board: [tr("Board"), boardTab, ["map", "weather", "name", "turns"]],
  ground: [tr("Ground"), groundTab, GROUND],
  flights: [tr("Flights"), flightsTab, ["flights"]],
  rules: [tr("Rules"), rulesTab, ["rules", "aircraft", "modifiers", "weather_kinds"]],
  studies: [tr("Play"), studiesTab, []],
  text: [tr("Text"), textTab, []],
};
const planMap = new PlanMap(pieceHandles);
const tabOf = (keys) => Object.keys(TABS).find((name) => TABS[name][2].includes(keys[0])) ?? "text";
let [tab, selectedBefore] = ["board", editor.selected];

export const stepHistory = (move) => request("history", { move });

export function showTab(name) {
  tab = name;
  Object.assign(editor, { selected: [], tool: null });
  editor.draw();
}

export function openingTab() {
  return !Object.keys(editor.values).length ? "text" : editor.values.flights ? "flights" : "board";
}

function reveal({ keys, line }) {
  const orderEnds = keys.findLastIndex((key, index) => key === "then" || (index === 3 && keys[2] === "orders"));
  const entry = keys.slice(0, Math.max(2, orderEnds + 1));
  showTab(tabOf(keys));
  if (["ground", "flights", "rules"].includes(tab) && keys[0] !== "rules" && keys.length > 1 && isRecord(valueAt(entry))) editor.selected = entry;
  editor.draw();
  const field = [...byId("panel").querySelectorAll("input, select, button")].find((node) => node.dataset.key === keyOf(keys));
  const text = byId("panel").querySelector("textarea");
  (field ?? text)?.focus();
  const start = draft.text.split("\n").slice(0, (line ?? 1) - 1).join("\n").length + 1;
  if (line) text?.setSelectionRange(start, draft.text.indexOf("\n", start));
}

export function save(over = null) {
  document.activeElement.blur(); // A field that is being typed in hands its value over.
  return request("save", { over });
}

export function saveCopy() {
  askFor(tr("Save a copy"), tr("name"), draft.file.split("/").at(-1).replace(/\.\w+$/, ""), async (name) => {
    await settled();
    go(await ask("copy", { file: draft.file, name }));
  });
}

export function fileBar() {
  return [
    html("h1", {}, draft.file), html("span", { class: "note", id: "saved" }, draft.unsaved ? tr("not saved") : tr("saved")),
    iconButton("undo", `${tr("Undo")} (Ctrl+Z)`, () => stepHistory("undo"), { id: "undo", disabled: when(!draft.canUndo) }),
    iconButton("redo", `${tr("Redo")} (Ctrl+Y)`, () => stepHistory("redo"), { id: "redo", disabled: when(!draft.canRedo) }),
    button(tr("Save"), () => save(), { id: "save", class: draft.unsaved ? "primary" : "", title: "Ctrl+S", disabled: when(draft.conflict) }),
    button(`${tr("Save a copy")}…`, saveCopy),
  ];
}

export function conflictBanner() {
  return html(
    "div", { id: "conflict" }, html("span", {}, tr("This file has changed on disk while you were editing it. Whichever you choose, Undo brings back the other.")),
    button(tr("Take the file"), () => stepHistory("reload")), button(tr("Save mine over it"), () => save(draft.conflict)), button(`${tr("Save mine as a copy")}…`, saveCopy),
  );
}

export function drawPanels() {
  const moved = keyOf(editor.selected.slice(0, 2)) !== keyOf(selectedBefore.slice(0, 2));
  if (editor.selected.length && moved) tab = tabOf(editor.selected);
  selectedBefore = editor.selected;
  if (draft.text !== null && !Object.keys(editor.values).length) tab = "text";
  redraw(byId("tabs"), ...Object.entries(TABS).map(([name, [words]]) => {
    const wrong = editor.problems.some((problem) => problem.isMistake && tabOf(problem.keys) === name);
    return button([words, wrong ? html("span", { class: "mark mistake" }) : null], () => showTab(name), { "aria-current": name === tab, "data-tab": name });
  }));
  byId("workbench").dataset.showing = tab;
  const hadFocus = byId("panel").contains(document.activeElement);
  redraw(byId("panel"), draft.text === null ? null : html("div", { "data-key": keyOf([tab, ...editor.selected.slice(0, 2)]) }, ...TABS[tab][1]()));
  if (moved) byId("panel").scrollTop = 0;
  if (hadFocus && document.activeElement === document.body) byId("panel").querySelector("button, input, select")?.focus({ preventScroll: true });
  redraw(byId("outlook"), ...(draft.text === null ? [] : outlook(reveal, showTab)));
}

export function drawWorkbench() {
  drawPanels();
  planMap.draw();
}
