// The forms that play the plan once, or study it at length.
import { data, html, sideColour, tr } from "../../present/web/dom.js";
import { editor } from "../../present/web/editor.js";
import { button, labelled, menu, note, row, when } from "../../present/web/widgets.js";
import { draft, hasMistakes } from "./draft.js";
import { jobCards, startJob } from "./jobs.js";
import { MOST_RESULTS_LISTED, resultEntries } from "./results.js";
import { library, once } from "./shell.js";
import { proposedValues, variables } from "./variables.js";

const wishes = { file: null, runs: "1000", seed: "" };
// A menu shows its first option until one is chosen, and these are the menus in which one was.
const wishedFor = new Set();

// What was chosen for one plan means nothing for another.
function forgetWishes() {
  Object.assign(wishes, { file: draft.file, values: "", fighters: [], grounded: [], planned: [] });
  wishedFor.clear();
}

function wish(key, words, attributes = {}) {
  return labelled(
    words,
    html("input", { value: wishes[key] ?? "", oninput: ({ target }) => (wishes[key] = target.value), ...attributes }),
  );
}

function flightTicks(key, isOffered = () => true) {
  const flights = editor.plan.flights.filter((flight) => !flight.lastSeen && isOffered(flight));
  wishes[key] = wishes[key].filter((id) => flights.some((flight) => flight.id === id));
  return row(
    ...flights
      .sort((one, other) => other.side.localeCompare(one.side))
      .map(({ id, name, side }) =>
        html(
          "label",
          { class: "check", style: `color: ${sideColour(side)}` },
          html("input", {
            type: "checkbox",
            checked: when(wishes[key].includes(id)),
            onchange: ({ target }) => {
              wishes[key] = [...wishes[key].filter((other) => other !== id), ...(target.checked ? [id] : [])];
            },
          }),
          name,
        ),
      ),
  );
}

function choice(key, words, options, alsoSet = {}) {
  if (!wishedFor.has(key) || !options.some(([value]) => value === wishes[key])) [[wishes[key]]] = options;
  return labelled(
    words,
    menu(options, wishes[key], (value) => {
      Object.assign(wishes, { [key]: value }, alsoSet);
      wishedFor.add(key);
      editor.draw();
    }),
  );
}

const runsField = () => wish("runs", tr("runs"), { inputmode: "numeric" });
const sideOptions = (sides) => sides.map(([side, , name]) => [side, name]);

function study({ kind, title, about }, { fields, options, file = () => draft.file }) {
  const start = once(kind, async () => startJob(kind, title, await options(), file()));
  return html(
    "details",
    { class: "study", "data-key": kind, "data-study": kind, open: when(kind === "run") },
    html("summary", {}, title),
    note(about),
    ...fields,
    button(kind === "run" ? tr("Play it") : tr("Start"), start, { class: "primary" }),
  );
}

// A box for each argument that the command has declared for the app.
function declaredForm({ fields }) {
  const field = ({ key, label, isNumber }) =>
    wish(key, label, { inputmode: isNumber ? "numeric" : null, placeholder: key === "seed" ? tr("any") : null });
  return {
    fields: fields.map(field),
    options: () => Object.fromEntries(fields.map(({ key }) => [key, wishes[key] ?? null])),
  };
}

function runForm(job) {
  const views = [
    ["", tr("The whole truth")],
    ...data.sides.map(([side, , name]) => [side, tr("As {side} knows it", { side: name })]),
  ];
  const { fields, options } = declaredForm(job);
  return { fields: [fields[0], choice("side", tr("Whose view"), views)], options };
}

const oddsForm = () => ({ fields: [flightTicks("fighters")], options: () => ({ flights: wishes.fighters }) });

function sweepForm() {
  const all = variables();
  const what = choice(
    "path",
    tr("What to vary"),
    all.map(({ path, label }) => [path, label]),
    { values: "" },
  );
  const proposed = proposedValues(all.find(({ path }) => path === wishes.path));
  return {
    fields: [what, wish("values", tr("values"), { placeholder: proposed.text }), runsField()],
    options: async () => ({
      runs: wishes.runs,
      path: wishes.path,
      values: wishes.values.trim() || (await proposed.answer),
    }),
  };
}

function interactionsForm() {
  const ticks = flightTicks("grounded", (flight) => flight.orders.length && !flight.grounded);
  return { fields: [ticks, runsField()], options: () => ({ runs: wishes.runs, flights: wishes.grounded }) };
}

function planForm() {
  const flying = data.sides.filter(([side]) =>
    editor.plan.flights.some((flight) => flight.side === side && !flight.lastSeen),
  );
  const fields = [
    choice("player", tr("side"), sideOptions(flying.length ? flying : data.sides)),
    choice("against", tr("The enemy"), [
      ["written", tr("keeps its orders")],
      ["reply", tr("answers as well as it can")],
    ]),
    flightTicks("planned", (flight) => flight.side === wishes.player && !flight.grounded),
  ];
  return { fields, options: () => ({ side: wishes.player, against: wishes.against, flights: wishes.planned }) };
}

// This plan's last game comes first. A game that holds only one side's view cannot be reviewed.
function reviewForm() {
  const games = library.result
    .filter(({ sides }) => sides?.length)
    .slice(0, MOST_RESULTS_LISTED)
    .map((game) => ({ ...game, folder: game.file.replace(/[/][^/]*$/, "") }));
  const options = (own) =>
    games
      .filter(({ plan }) => (plan === draft.file) === own)
      .map(({ folder, title, score }) => [folder, `${title}. ${score}`]);
  const which = choice("game", tr("The game"), [
    ...options(true),
    ["", tr("A new game of this plan")],
    ...options(false),
  ]);
  const sides = games.find(({ folder }) => folder === wishes.game)?.sides ?? data.sides;
  const fields = [which, choice("reviewer", tr("side"), sideOptions(sides))];
  return { fields, options: () => ({ side: wishes.reviewer }), file: () => wishes.game || draft.file };
}

const OWN_FORMS = {
  run: runForm,
  odds: oddsForm,
  sweep: sweepForm,
  interactions: interactionsForm,
  plan: planForm,
  review: reviewForm,
};

export function studiesTab() {
  if (wishes.file !== draft.file) forgetWishes();
  const entries = resultEntries();
  const results = html(
    "div",
    { "data-key": "results" },
    ...(entries.length ? [html("h3", {}, tr("Earlier results")), ...entries] : []),
  );
  if (hasMistakes() || !editor.plan?.flights.length)
    return [jobCards(), note(tr("A plan can be played when it has flights, and nothing is left to mend.")), results];
  return [jobCards(), ...data.jobs.map((job) => study(job, (OWN_FORMS[job.kind] ?? declaredForm)(job))), results];
}
