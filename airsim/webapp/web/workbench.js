// The screen on which a plan or a campaign is edited.
import { go } from "../../present/web/address.js";
import { tr } from "../../present/web/data.js";
import { byId, findAll, focused, html } from "../../present/web/dom.js";
import { editor, isRecord, valueAt } from "../../present/web/editor.js";
import { keyOf, problemLines } from "../../present/web/forms.js";
import { button, iconButton, keyed, note, redraw, row, span, when } from "../../present/web/widgets.js";
import { boardTab } from "./boardtab.js";
import { campaignPlayTab, campaignTab } from "./campaigntab.js";
import { applyTyping, draft, isUnsaved, keepTyping, openPhase, request, settled, typedText } from "./draft.js";
import { GROUND, flightsTab, groundTab } from "./forces.js";
import { outlook } from "./outlook.js";
import { phasesTab } from "./phasestab.js";
import { rulesTab } from "./rulestab.js";
import { linkedSection } from "./sheets.js";
import { ask, askFor, stemOf } from "./shell.js";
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

const TEXT_TAB = { title: () => tr("Text"), draw: textTab, sections: [] };
// Each tab shows some `sections` of the file.
const PLAN_TABS = {
  board: { title: () => tr("Board"), draw: boardTab, sections: ["map", "weather", "name", "turns"] },
  ground: { title: () => tr("Ground"), draw: groundTab, sections: GROUND },
  flights: { title: () => tr("Flights"), draw: flightsTab, sections: ["flights"] },
  rules: {
    title: () => tr("Rules"),
    draw: rulesTab,
    sections: ["rules", "limits", "aircraft", "modifiers", "weather_kinds", "handicap"],
  },
  studies: { title: () => tr("Play"), draw: studiesTab, sections: [] },
  text: TEXT_TAB,
};
const CAMPAIGN_TABS = {
  phases: { title: () => tr("Phases"), draw: phasesTab, sections: ["phases"] },
  campaign: {
    title: () => tr("Whole campaign"),
    draw: campaignTab,
    sections: ["name", "russian", "handicap", "set", "replacements", "repairs"],
  },
  play: { title: () => tr("Play"), draw: campaignPlayTab, sections: [] },
  text: TEXT_TAB,
};
const tabsOfFile = () => (draft.isCampaign ? CAMPAIGN_TABS : PLAN_TABS);
const tabOf = (keys) =>
  Object.entries(tabsOfFile()).find(([, { sections }]) => sections.includes(keys[0]))?.[0] ?? "text";
// The entry or the phase that the panel shows, if any.
const openEntry = () =>
  !draft.isCampaign ? editor.selected.slice(0, 2) : draft.openPhase === null ? [] : ["phases", draft.openPhase];
const tabOfProblem = (problem) => tabOf(problem.otherFile ? [linkedSection(problem) ?? problem.keys[0]] : problem.keys);
let tab = "board";
let entryBefore = [];

export const stepHistory = (move) => request("history", { move });

export function showTab(name) {
  tab = name;
  Object.assign(editor, { selected: [], tool: null });
  if (draft.isCampaign) openPhase(null);
  editor.draw();
}

export function openingTab() {
  if (draft.isCampaign) return "phases";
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
/** @param {Problem} problem */
function reveal(problem) {
  const { keys, line, message, otherFile } = problem;
  const orderEnds = keys.findLastIndex((key, index) => key === "then" || (index === 3 && keys[2] === "orders"));
  const entry = [keys.slice(0, Math.max(2, orderEnds + 1)), keys.slice(0, 2)].find((own) => isRecord(valueAt(own)));
  showTab(tabOfProblem(problem));
  if (entry?.length > 1 && [...GROUND, "flights", "aircraft"].includes(String(keys[0]))) editor.selected = entry;
  if (draft.isCampaign && keys[0] === "phases") openPhase(keys[1]);
  editor.draw();
  const field = findAll("panel", "input, select, button").find((node) => node.dataset.key === keyOf(keys));
  const told = findAll("panel", "p.mistake, p.caution").find((node) => node.textContent.endsWith(message.slice(1)));
  if (line && !otherFile && (tab === "text" || !(field || told))) showLine(line);
  else if (field) field.focus();
  else told?.scrollIntoView({ block: "center" });
}

export function save(over = null) {
  focused().blur(); // A field that is being typed in hands its value over.
  return request("save", { over });
}

function saveCopy() {
  askFor(tr("Save a copy"), tr("name"), stemOf(draft.file), async (name) => {
    await settled();
    go(await ask("copy", { file: draft.file, name }));
  });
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
  return html("div", { id: "conflict" }, [
    span(
      tr("This file has changed on disk while you were editing it. Whichever you choose, Undo brings back the other."),
    ),
    button(tr("Take the file"), () => stepHistory("reload")),
    button(tr("Save mine over it"), () => save(draft.conflict)),
    button(`${tr("Save mine as a copy")}…`, saveCopy),
  ]);
}

export function drawPanels() {
  const [tabs, entry] = [tabsOfFile(), openEntry()];
  const moved = keyOf(entry) !== keyOf(entryBefore);
  if (entry.length && moved) tab = tabOf(entry);
  entryBefore = entry;
  if (!(tab in tabs) || (draft.text !== null && !Object.keys(editor.values).length)) tab = "text";
  redraw(
    byId("tabs"),
    Object.entries(tabs).map(([name, { title }]) => {
      const wrong = editor.problems.some((problem) => problem.isMistake && tabOfProblem(problem) === name);
      return button([title(), wrong ? html("span", { class: "mark mistake" }) : null], () => showTab(name), {
        "aria-current": name === tab,
        "data-tab": name,
      });
    }),
  );
  byId("workbench").dataset.showing = draft.isCampaign ? "campaign" : tab;
  const hadFocus = byId("panel").contains(focused());
  redraw(byId("panel"), draft.text === null ? null : keyed(keyOf([tab, ...entry]), tabs[tab].draw()));
  if (moved) byId("panel").scrollTop = 0;
  if (hadFocus && focused() === document.body)
    findAll("panel", "button, input, select")[0]?.focus({ preventScroll: true });
  redraw(byId("outlook"), draft.text === null ? [] : outlook(reveal, showTab));
}
