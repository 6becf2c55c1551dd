// The open file. The server keeps its draft, and hears of each change in turn.
import { data, tr } from "../../present/web/data.js";
import { byId, focused } from "../../present/web/dom.js";
import { editor, isGiven, valueAt } from "../../present/web/editor.js";
import { Refusal, ask, shell, showMessage } from "./shell.js";
import { whereIs } from "./whereis.js";

/** @type {Draft} */
export const draft = {
  file: null,
  waiting: 0,
  links: {},
  amendments: [],
  chances: null,
  chancesAreOld: false,
  openPhase: null,
};
const MILLISECONDS_BEFORE_ASKING_AGAIN = 1500;
const MOST_REMOVALS_TOLD = 12;
// By file, what is being typed in the Text tab, and how much of that the server has kept.
const typings = new Map();
// Requests are sent one at a time, in this chain.
let queue = Promise.resolve();
// This goes up with each new request for chances, which makes the earlier one stop.
let chancesRequest = 0;
let refusals = 0;
// How often the plan has changed other than by an edit on this page, as it does with Undo.
let outsideChanges = 0;
let lastValues = null;

export const hasMistakes = () => editor.problems.some((problem) => problem.isMistake);
export const settled = () => queue;
export const typedText = () => typings.get(draft.file)?.text ?? null;
export const isUnsaved = () => Boolean(draft.unsaved || draft.isAhead || typings.has(draft.file));
export const hasUnsentTyping = () => [...typings.values()].some(({ text, kept }) => text !== kept);
export const draftFolder = () => draft.file.slice(0, draft.file.lastIndexOf("/") + 1);
const changedElsewhere = () =>
  tr("This plan was changed elsewhere, so your last step was not taken. Here is how it stands now.");

// An item of a list is known only by its number, which may now be another item's.
function deselectMovedItems(before, after) {
  const hasMoved = (keys) => {
    const end = keys.findIndex((key) => typeof key === "number");
    const listIn = (values) => JSON.stringify(valueAt(keys.slice(0, end), values));
    return end >= 0 && listIn(before) !== listIn(after);
  };
  const field = focused();
  if (field.matches("input, select") && field.dataset.key?.startsWith("[") && hasMoved(JSON.parse(field.dataset.key))) {
    field.onchange = null;
    field.blur();
  }
  if (hasMoved(editor.selected)) editor.selected = editor.selected.slice(0, editor.selected.length > 2 ? 2 : 0);
  editor.tool = null;
}

// The map and the forms show one phase of a campaign at a time. While none is open, that is the first.
export const shownPhase = () => draft.phases[draft.openPhase ?? 0];

export function openPhase(number) {
  draft.openPhase = isGiven(["phases", number]) ? number : null;
  const { plan = null, cards = {}, board = null } = shownPhase() ?? {};
  Object.assign(editor, { plan, cards });
  data.board = draft.boards[board];
}

// Makes the page show what the server has answered.
/** @type {(action: string, answer: DraftAnswer) => void} */
function adopt(
  action,
  { values = {}, plan = null, problems, cards = {}, sides = [], links = {}, amendments = [], board, ...standing },
) {
  const changed =
    standing.text !== draft.text || standing.pinned !== draft.pinned || standing.asPinned !== draft.asPinned;
  if (action !== "edit" && lastValues !== null && JSON.stringify(values) !== JSON.stringify(lastValues)) {
    outsideChanges++;
    if (action === "open") deselectMovedItems(lastValues, values);
  }
  lastValues = values;
  if (typings.get(draft.file)?.kept === typedText() || typedText() === standing.text) typings.delete(draft.file);
  Object.assign(draft, { isCampaign: false }, standing, { links, amendments, isAhead: false });
  if (board) data.board = board;
  data.sides = sides;
  Object.assign(editor, { plan, problems, cards });
  if (!draft.waiting) {
    editor.values = values;
    const isThere = (keys) => isGiven(keys) || (keys[0] === "aircraft" && keys[1] in cards);
    while (editor.selected.length && !isThere(editor.selected))
      editor.selected = editor.selected.slice(0, editor.selected.length > 2 ? -1 : 0);
    if (editor.selected.at(-1) === "orders") editor.selected = editor.selected.slice(0, 2);
  }
  if (draft.isCampaign) openPhase(draft.openPhase);
  else if (changed || draft.chancesAreOld) refreshChances();
  editor.draw();
}

function reportRemoved(removed) {
  const things = [...new Set(removed.map((keys) => whereIs(keys)))];
  const listed = things.slice(0, MOST_REMOVALS_TOLD).join("; ") + (things.length > MOST_REMOVALS_TOLD ? "; …" : "");
  showMessage(tr("These depended on it, and were removed too: {things}.", { things: listed }), () =>
    request("history", { move: "undo" }),
  );
}

// A change that was made on top of a refused one is dropped with it.
export function request(action, values = {}) {
  const [{ file }, refusalsBefore, outsideChangesBefore] = [draft, refusals, outsideChanges];
  const send = (name, more) => ask(name, { file, board: draft.boardMark ?? "", ...more });
  draft.waiting++;
  draft.isAhead ||= action === "edit";
  byId("app").dataset.settled = "false";
  queue = queue.then(async () => {
    let [answered, answer] = [action, null];
    try {
      if (action === "edit" && outsideChanges !== outsideChangesBefore && refusals === refusalsBefore)
        throw new Refusal({ errors: [], stale: true });
      if (action === "open" || refusals !== refusalsBefore) [answered, answer] = ["open", await send("open", {})];
      else answer = await send(action, { revision: draft.revision, ...values });
      if (answered !== "open") shell.message = "";
      if (answer.removed?.length) reportRemoved(answer.removed);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      refusals++;
      showMessage(error.stale ? changedElsewhere() : error.message);
      [answered, answer] = ["open", action === "open" ? null : await send("open", {}).catch(() => null)];
    }
    draft.waiting--;
    if (answer && file === draft.file) adopt(answered, answer);
    else editor.draw();
  });
  return queue;
}

// The server keeps each keystroke at once. The text is read as a plan only when it is applied.
export function keepTyping(text) {
  const { file } = draft;
  const typing = typings.get(file) ?? { kept: null };
  typings.set(file, Object.assign(typing, { text }));
  draft.waiting++;
  queue = queue.then(async () => {
    const sent = typing.text;
    try {
      if (sent !== typing.kept) {
        const standing = await ask("keep_typing", {
          file,
          revision: draft.revision,
          text: sent,
          continuing: typing.kept !== null,
        });
        Object.assign(draft, standing, { file: draft.file, chancesAreOld: true });
        typing.kept = sent;
      }
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      shell.undo = null;
      shell.message = error.stale
        ? tr("This plan was changed elsewhere. Your text is still in its box, and Apply puts it in place of the other.")
        : error.message;
    }
    draft.waiting--;
    editor.drawPanels();
  });
  editor.drawPanels();
}

// Text that the server refused is applied only if the user `insists`, since it replaces changes made elsewhere.
export async function applyTyping(insists) {
  if (typedText() !== null) await request("open");
  if (insists && typedText() !== null) await request("rewrite", { text: typedText() });
}

export function openDraft(file) {
  focused().blur(); // A field that is being typed in hands its value over.
  chancesRequest++;
  lastValues = null;
  Object.assign(draft, { file, text: null, chances: null, conflict: null, boardMark: "", isAhead: false });
  Object.assign(draft, { isCampaign: false, openPhase: null });
  Object.assign(editor, { values: {}, plan: null, problems: [], selected: [], tool: null });
  return file === null ? queue : request("open");
}

// Another tab, or another program, may have changed the file.
export async function pollForChanges() {
  if (draft.file === null || draft.text === null || draft.waiting) return;
  const { file, revision, conflict } = draft;
  const now = await ask("standing", { file }).catch(() => null);
  const unchangedHere = file === draft.file && revision === draft.revision && !draft.waiting;
  if (!now || !unchangedHere || (now.revision === revision && now.conflict === conflict)) return;
  if (typedText() !== null && typedText() !== typings.get(file).kept) return;
  const text = typedText() ?? draft.text;
  await request("open");
  if (draft.text !== text) showMessage(tr("This plan was changed elsewhere. Undo brings back what you had."));
}

// Each look plays more runs than the last, until the plan changes.
async function refreshChances() {
  const own = ++chancesRequest;
  draft.chancesAreOld = true;
  if (hasMistakes() || !editor.plan?.flights.length) {
    draft.chances = null;
    return;
  }
  for (let look = 0; own === chancesRequest && typedText() === null;) {
    /** @type {Chances} */
    const answer = await ask("chances", { file: draft.file, look }).catch((error) => ({ failure: error.message }));
    if (own !== chancesRequest || typedText() !== null) return;
    if (answer.revision === null) {
      await new Promise((resume) => setTimeout(resume, MILLISECONDS_BEFORE_ASKING_AGAIN)); // Another tab came first.
      continue;
    }
    Object.assign(draft, { chances: answer, chancesAreOld: false });
    editor.drawPanels();
    if (answer.isLast || "failure" in answer) return;
    look++;
  }
}
