// The forms that play the plan once, or study it at length.
import { go } from "../../present/web/address.js";
import { data, sideColour, tr } from "../../present/web/data.js";
import { html } from "../../present/web/dom.js";
import { editor } from "../../present/web/editor.js";
import { button, foldable, headed, keyed, labelled, labelledMenu, note, row, when } from "../../present/web/widgets.js";
import { inTurn } from "./campaign.js";
import { draft, hasMistakes, settled } from "./draft.js";
import { jobCards, startJob } from "./jobs.js";
import { MOST_RESULTS_LISTED, resultEntries } from "./results.js";
import { ask, folderOf, library, once } from "./shell.js";
import { proposedValues, variables } from "./variables.js";

const USUAL_RUNS = "1000";
// What has been typed and chosen in the forms, by the key of each field.
const inputs = { file: null, runs: USUAL_RUNS, seed: "" };
// The menus in which the user has chosen something. The others show their first option.
const touchedMenus = new Set();

// What was chosen for one plan means nothing for another.
function resetInputs() {
  Object.assign(inputs, { file: draft.file, values: "", fighters: [], grounded: [], planned: [] });
  touchedMenus.clear();
}

function inputBox(key, words, attributes = {}) {
  const oninput = ({ target }) => (inputs[key] = target.value);
  return labelled(words, html("input", { value: inputs[key] ?? "", oninput, ...attributes }));
}

function flightTicks(key, isOffered = null) {
  const flights = editor.plan.flights.filter((flight) => !flight.lastSeen && (!isOffered || isOffered(flight)));
  inputs[key] = inputs[key].filter((id) => flights.some((flight) => flight.id === id));
  const tick = ({ id, name, side }) => {
    const onchange = ({ target }) => {
      inputs[key] = [...inputs[key].filter((other) => other !== id), ...(target.checked ? [id] : [])];
    };
    const box = html("input", { type: "checkbox", checked: when(inputs[key].includes(id)), onchange });
    return html("label", { class: "check", style: `color: ${sideColour(side)}` }, box, name);
  };
  return row(flights.sort((one, other) => other.side.localeCompare(one.side)).map(tick));
}

function inputMenu(key, words, options, alsoSet = {}) {
  if (!touchedMenus.has(key) || !options.some(([value]) => value === inputs[key])) [[inputs[key]]] = options;
  return labelledMenu(words, options, inputs[key], (value) => {
    Object.assign(inputs, { [key]: value }, alsoSet);
    touchedMenus.add(key);
    editor.draw();
  });
}

const runsField = () => inputBox("runs", tr("runs"), { inputmode: "numeric" });
const sideOptions = (sides) => sides.map(([side, , name]) => [side, name]);

function study({ kind, title, about }, { fields, options, file = () => draft.file }) {
  const start = once(kind, async () => startJob(kind, title, await options(), file()));
  return foldable(title, { class: "study", "data-key": kind, "data-study": kind, open: when(kind === "run") }, [
    note(about),
    fields,
    button(kind === "run" ? tr("Play it") : tr("Start"), start, { class: "primary" }),
  ]);
}

// A box for each argument that the command has declared for the app.
function declaredForm({ fields }) {
  const field = ({ key, label, isNumber }) =>
    inputBox(key, label, { inputmode: isNumber ? "numeric" : null, placeholder: key === "seed" ? tr("any") : null });
  return {
    fields: fields.map(field),
    options: () => Object.fromEntries(fields.map(({ key }) => [key, inputs[key] ?? null])),
  };
}

function runForm(job) {
  const views = [
    ["", tr("The whole truth")],
    ...data.sides.map(([side, , name]) => [side, tr("As {side} knows it", { side: name })]),
  ];
  const { fields, options } = declaredForm(job);
  return { fields: [fields[0], inputMenu("side", tr("Whose view"), views)], options };
}

const oddsForm = () => ({ fields: [flightTicks("fighters")], options: () => ({ flights: inputs.fighters }) });

function sweepForm() {
  const all = variables();
  const what = inputMenu(
    "path",
    tr("What to vary"),
    all.map(({ path, label }) => [path, label]),
    { values: "" },
  );
  const proposed = proposedValues(all.find(({ path }) => path === inputs.path));
  const flying = editor.plan.flights.filter((flight) => !flight.lastSeen && flight.orders.length && !flight.grounded);
  const without = inputMenu("without", tr("Compare each value with"), [
    ["", tr("no other variant")],
    ...flying.map(({ id, name }) => [id, tr("the same without {flight}", { flight: name })]),
  ]);
  return {
    fields: [what, inputBox("values", tr("values"), { placeholder: proposed.text }), without, runsField()],
    options: async () => ({
      without: inputs.without,
      runs: inputs.runs,
      path: inputs.path,
      values: inputs.values.trim() || (await proposed.answer),
    }),
  };
}

function interactionsForm() {
  const ticks = flightTicks("grounded", (flight) => flight.orders.length && !flight.grounded);
  const depth = inputMenu("depth", tr("Look at"), [
    ["pairs", tr("each flight and each pair")],
    ["threes", tr("all combinations, for threes too")],
  ]);
  // A factorial chooses its own number of runs, by how many combinations it has.
  const factorial = inputs.depth === "threes";
  return {
    fields: [
      ticks,
      depth,
      factorial ? note(tr("It plays up to 51,200 runs in all, which can take some minutes.")) : runsField(),
    ],
    options: () => ({ flights: inputs.grounded, ...(factorial ? { factorial } : { runs: inputs.runs }) }),
  };
}

function planForm() {
  const flying = data.sides.filter(([side]) =>
    editor.plan.flights.some((flight) => flight.side === side && !flight.lastSeen),
  );
  const fields = [
    inputMenu("player", tr("side"), sideOptions(flying.length ? flying : data.sides)),
    inputMenu("against", tr("The enemy"), [
      ["written", tr("keeps its orders")],
      ["reply", tr("answers as well as it can")],
    ]),
    flightTicks("planned", (flight) => flight.side === inputs.player && !flight.grounded),
  ];
  return { fields, options: () => ({ side: inputs.player, against: inputs.against, flights: inputs.planned }) };
}

// This plan's last game comes first. A game that holds only one side's view cannot be reviewed.
function reviewForm() {
  const games = library.result
    .filter(({ sides }) => sides?.length)
    .slice(0, MOST_RESULTS_LISTED)
    .map((game) => ({ ...game, folder: folderOf(game.file) }));
  const options = (own) =>
    games
      .filter(({ plan }) => (plan === draft.file) === own)
      .map(({ folder, title, score }) => [folder, `${title}. ${score}`]);
  const which = inputMenu("game", tr("The game"), [
    ...options(true),
    ["", tr("A new game of this plan")],
    ...options(false),
  ]);
  const sides = games.find(({ folder }) => folder === inputs.game)?.sides ?? data.sides;
  const fields = [which, inputMenu("reviewer", tr("side"), sideOptions(sides))];
  return { fields, options: () => ({ side: inputs.reviewer }), file: () => inputs.game || draft.file };
}

const OWN_FORMS = {
  run: runForm,
  odds: oddsForm,
  sweep: sweepForm,
  interactions: interactionsForm,
  plan: planForm,
  review: reviewForm,
};

// It is a game of one day, in which orders are given before every turn.
function tableForm() {
  const begin = once("table", async () => {
    await settled();
    const [[side]] = data.sides;
    const { game } = await inTurn(() => ask("begin", { campaign: draft.file, origin: "scenario", name: "", every: 1 }));
    go({ game, map: side });
  });
  return foldable(tr("Play a turn at a time"), { class: "study", "data-key": "table", open: "" }, [
    note(tr("Command both sides, as at a table: give orders, play a turn, and see what happened.")),
    button(tr("Sit down at the table"), begin, { class: "primary", id: "to-table" }),
  ]);
}

// Both sides fly the orders that are written in the plans, or in the phases' orders files.
export function campaignStudies() {
  const seed = inputBox("seed", tr("Seed of the dice"), { inputmode: "numeric", placeholder: tr("any") });
  const start = (title, options) => once("campaign", () => startJob("campaign", title, options()));
  const [single, many] = [tr("Play it once"), tr("Play it many times")];
  return foldable(tr("Play it with the written orders"), { class: "study", "data-study": "campaign", open: "" }, [
    note(tr("Each flight flies the orders that its plan gives it. Losses and damage carry over.")),
    seed,
    row(
      button(
        single,
        start(single, () => ({ seed: inputs.seed })),
        { class: "primary" },
      ),
    ),
    runsField(),
    row(
      button(
        many,
        start(many, () => ({ seed: inputs.seed, runs: inputs.runs.trim() || USUAL_RUNS })),
      ),
    ),
  ]);
}

export function campaignBalance() {
  const job = data.jobs.find(({ kind }) => kind === "balance");
  return study(job, declaredForm(job));
}

export function studiesTab() {
  if (inputs.file !== draft.file) resetInputs();
  const entries = resultEntries();
  const results = keyed("results", headed(tr("Earlier results"), entries));
  if (hasMistakes() || !editor.plan?.flights.length)
    return [jobCards(), note(tr("A plan can be played when it has flights, and nothing is left to mend.")), results];
  const [first, ...others] = data.jobs.map((job) => study(job, (OWN_FORMS[job.kind] ?? declaredForm)(job)));
  return [jobCards(), first, tableForm(), ...others, results];
}
