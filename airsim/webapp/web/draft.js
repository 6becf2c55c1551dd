// The open file. The server keeps its draft, and hears of each change in turn.
import { byId, data, tr } from "../../report/web/dom.js";
import { editor, valueAt } from "../../report/web/editor.js";
import { Refusal, ask, shell, tell } from "./shell.js";

export const draft = { file: null, waiting: 0, chances: null, chancesAreOld: false };
const MILLISECONDS_BEFORE_ASKING_AGAIN = 1500;
let [queue, thought, refusals] = [Promise.resolve(), 0, 0];

export const hasMistakes = () => editor.problems.some((problem) => problem.isMistake);
export const settled = () => queue;

function adopt({ values = {}, plan = null, problems, cards = {}, sides = [], board, ...standing }) {
  const changed = standing.text !== draft.text || standing.pinned !== draft.pinned || standing.asPinned !== draft.asPinned;
  Object.assign(draft, standing);
  if (board) data.board = board;
  data.sides = sides;
  Object.assign(editor, { plan, problems, cards });
  if (!draft.waiting) {
    editor.values = values;
    while (editor.selected.length && valueAt(editor.selected) === null) editor.selected = editor.selected.slice(0, editor.selected.length > 2 ? -1 : 0);
    if (editor.selected.at(-1) === "orders") editor.selected = editor.selected.slice(0, 2);
  }
  if (changed || draft.chancesAreOld) think();
  editor.draw();
}

// A change that was made on top of a refused one is dropped with it.
export function request(action, values = {}) {
  const [{ file }, refusalsBefore] = [draft, refusals];
  const send = (name, more) => ask(name, { file, board: draft.boardMark ?? "", ...more });
  draft.waiting++;
  byId("app").dataset.settled = false;
  queue = queue.then(async () => {
    let answer = null;
    try {
      if (refusals === refusalsBefore) answer = await send(action, action === "open" ? {} : { revision: draft.revision, ...values });
      if (answer && action !== "open") shell.message = "";
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      refusals++;
      tell(error.stale ? tr("This plan was changed elsewhere, so your last step was not taken. Here is how it stands now.") : error.message);
      answer = action === "open" ? null : await send("open", {}).catch(() => null);
    }
    draft.waiting--;
    if (answer && file === draft.file) adopt(answer);
  });
  return queue;
}

export function openDraft(file) {
  thought++;
  Object.assign(draft, { file, text: null, chances: null, conflict: null, boardMark: "" });
  Object.assign(editor, { values: {}, plan: null, problems: [], selected: [], tool: null });
  return file === null ? queue : request("open");
}

// Another tab, or another program, may have changed it.
export async function keepUp() {
  if (draft.file === null || draft.text === null || draft.waiting) return;
  const { file, revision, conflict } = draft;
  const now = await ask("standing", { file }).catch(() => null);
  const unchangedHere = file === draft.file && revision === draft.revision && !draft.waiting;
  if (!now || !unchangedHere || (now.revision === revision && now.conflict === conflict)) return;
  const { text } = draft;
  await request("open");
  if (draft.text !== text) tell(tr("This plan was changed elsewhere. Undo brings back what you had."));
}

// Each look plays more runs than the last, until the plan changes.
async function think() {
  const own = ++thought;
  draft.chancesAreOld = true;
  if (hasMistakes() || !editor.plan?.flights.length) {
    draft.chances = null;
    return;
  }
  for (let look = 0; own === thought;) {
    const answer = await ask("chances", { file: draft.file, look }).catch((error) => ({ failure: error.message }));
    if (own !== thought) return;
    if (answer.revision === null) {
      await new Promise((resume) => setTimeout(resume, MILLISECONDS_BEFORE_ASKING_AGAIN)); // Another tab came first.
      continue;
    }
    Object.assign(draft, { chances: answer, chancesAreOld: false });
    editor.drawChances();
    if (answer.isLast || "failure" in answer) return;
    look++;
  }
}
