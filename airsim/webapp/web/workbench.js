// The screen on which a plan is edited.
import { byId, html, tr } from "../../present/web/dom.js";
import { editor, isRecord, valueAt } from "../../present/web/editor.js";
import { keyOf, problemLines } from "../../present/web/forms.js";
import { PlanMap } from "../../present/web/planmap.js";
import { button, iconButton, note, redraw, row, when } from "../../present/web/widgets.js";
import { boardTab } from "./boardtab.js";
import { applyTyping, draft, isUnsaved, keepTyping, request, settled, typedText } from "./draft.js";
import { GROUND, flightsTab, groundTab, pieceHandles } from "./forces.js";
import { outlook } from "./outlook.js";
import { rulesTab } from "./rulestab.js";
import { linkedSection } from "./sheets.js";
import { ask, askFor, go } from "./shell.js";
import { studiesTab } from "./studies.js";

function textTab() {
  // While text is being typed, Undo is the box's own.
  const onkeydown = (event) => typedText() !== null && ["KeyZ", "KeyY"].includes(event.code) && event.stopPropagation();
  const handlers = { oninput: ({ target }) => keepTyping(target.value), onblur: () => applyTyping(false), onkeydown };
  const own = editor.problems.filter((problem) => tabOfProblem(problem) === "text");
  return [
    note(tr("The file itself. You never need it, but you can change it here too.")),
    html("textarea", { spellcheck: "false", "aria-label": tr("Text"), ...handlers }, typedText() ?? draft.text ?? ""),
    row(button(tr("Apply"), () => applyTyping(true))),
    ...problemLines(
      own.map((problem) => ({
        ...problem,
        message: problem.line && !problem.otherFile ? tr("line {line}: {message}", problem) : problem.message,
      })),
    ),
  ];
}

const TABS = {
  board: [tr("Board"), boardTab, ["map", "weather", "name", "turns"]],
  ground: [tr("Ground"), groundTab, GROUND],
  flights: [tr("Flights"), flightsTab, ["flights"]],
  rules: [tr("Rules"), rulesTab, ["rules", "limits", "aircraft", "modifiers", "weather_kinds"]],
  studies: [tr("Play"), studiesTab, []],
  text: [tr("Text"), textTab, []],
};
const planMap = new PlanMap(pieceHandles);
const tabOf = (keys) => Object.keys(TABS).find((name) => TABS[name][2].includes(keys[0])) ?? "text";
const tabOfProblem = (problem) => tabOf(problem.otherFile ? [linkedSection(problem) ?? problem.keys[0]] : problem.keys);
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

function showLine(line) {
  showTab("text");
  const [box, lines] = [byId("panel").querySelector("textarea"), draft.text.split("\n")];
  const start = lines.slice(0, line - 1).reduce((sum, one) => sum + one.length + 1, 0);
  box.focus();
  box.setSelectionRange(start, start + (lines[line - 1]?.length ?? 0));
  box.scrollTop = (box.scrollHeight * (line - 1)) / lines.length - box.clientHeight / 2;
}

// A problem is shown at its field. One that no form has a place for is shown at its line.
function reveal(problem) {
  const { keys, line, message, otherFile } = problem;
  const orderEnds = keys.findLastIndex((key, index) => key === "then" || (index === 3 && keys[2] === "orders"));
  const entry = [keys.slice(0, Math.max(2, orderEnds + 1)), keys.slice(0, 2)].find((own) => isRecord(valueAt(own)));
  showTab(tabOfProblem(problem));
  if (entry?.length > 1 && [...GROUND, "flights", "aircraft"].includes(keys[0])) editor.selected = entry;
  editor.draw();
  const field = [...byId("panel").querySelectorAll("input, select, button")].find(
    (node) => node.dataset.key === keyOf(keys),
  );
  const told = [...byId("panel").querySelectorAll("p.mistake, p.caution")].find((node) =>
    node.textContent.endsWith(message.slice(1)),
  );
  if (line && !otherFile && (tab === "text" || !(field || told))) showLine(line);
  else if (field) field.focus();
  else told?.scrollIntoView({ block: "center" });
}

export function save(over = null) {
  document.activeElement.blur(); // A field that is being typed in hands its value over.
  return request("save", { over });
}

export function saveCopy() {
  askFor(
    tr("Save a copy"),
    tr("name"),
    draft.file
      .split("/")
      .at(-1)
      .replace(/\.\w+$/, ""),
    async (name) => {
      await settled();
      go(await ask("copy", { file: draft.file, name }));
    },
  );
}

export function fileBar() {
  return [
    html("h1", {}, draft.file),
    html("span", { class: "note", id: "saved" }, isUnsaved() ? tr("not saved") : tr("saved")),
    iconButton("undo", `${tr("Undo")} (Ctrl+Z)`, () => stepHistory("undo"), {
      id: "undo",
      disabled: when(!draft.canUndo),
    }),
    iconButton("redo", `${tr("Redo")} (Ctrl+Y)`, () => stepHistory("redo"), {
      id: "redo",
      disabled: when(!draft.canRedo),
    }),
    button(tr("Save"), () => save(), {
      id: "save",
      class: isUnsaved() ? "primary" : "",
      title: "Ctrl+S",
      disabled: when(draft.conflict),
    }),
    button(`${tr("Save a copy")}…`, saveCopy),
  ];
}

export function conflictBanner() {
  return html(
    "div",
    { id: "conflict" },
    html(
      "span",
      {},
      tr("This file has changed on disk while you were editing it. Whichever you choose, Undo brings back the other."),
    ),
    button(tr("Take the file"), () => stepHistory("reload")),
    button(tr("Save mine over it"), () => save(draft.conflict)),
    button(`${tr("Save mine as a copy")}…`, saveCopy),
  );
}

export function drawPanels() {
  const moved = keyOf(editor.selected.slice(0, 2)) !== keyOf(selectedBefore.slice(0, 2));
  if (editor.selected.length && moved) tab = tabOf(editor.selected);
  selectedBefore = editor.selected;
  if (draft.text !== null && !Object.keys(editor.values).length) tab = "text";
  redraw(
    byId("tabs"),
    ...Object.entries(TABS).map(([name, [words]]) => {
      const wrong = editor.problems.some((problem) => problem.isMistake && tabOfProblem(problem) === name);
      return button([words, wrong ? html("span", { class: "mark mistake" }) : null], () => showTab(name), {
        "aria-current": name === tab,
        "data-tab": name,
      });
    }),
  );
  byId("workbench").dataset.showing = tab;
  const hadFocus = byId("panel").contains(document.activeElement);
  redraw(
    byId("panel"),
    draft.text === null
      ? null
      : html("div", { "data-key": keyOf([tab, ...editor.selected.slice(0, 2)]) }, ...TABS[tab][1]()),
  );
  if (moved) byId("panel").scrollTop = 0;
  if (hadFocus && document.activeElement === document.body)
    byId("panel").querySelector("button, input, select")?.focus({ preventScroll: true });
  redraw(byId("outlook"), ...(draft.text === null ? [] : outlook(reveal, showTab)));
}

export function drawWorkbench() {
  drawPanels();
  planMap.draw();
}
