// Playing the plan, longer studies of it, and their results.
import { data, html, sideColour, tr } from "../../report/web/dom.js";
import { edit, editor, entriesAt, listAt, nameOf } from "../../report/web/editor.js";
import { fieldOf } from "../../report/web/forms.js";
import { legsOf, orderForm } from "../../report/web/orders.js";
import { button, capital, labelled, menu, note, row, when } from "../../report/web/widgets.js";
import { draft, hasMistakes, settled } from "./draft.js";
import { ask, language, showPage, telling } from "./shell.js";

const MILLISECONDS_BETWEEN_LOOKS = 300;
const MOST_RESULTS_LISTED = 200;
export const library = { folder: "", scenario: [], campaign: [], game: [], result: [], examples: [], exampleCampaigns: [] };
const wishes = { runs: "1000", seed: "", path: "", values: "1..4", fighters: [], grounded: [], side: "", player: "", against: "written", planned: [], game: "" };
const [awaited, taken, wishedFor] = [new Set(), new Set(), new Set()];
let [jobs, watching] = [[], false];

const isBusy = (job) => ["running", "stopping"].includes(job.state);
const isOffered = (job) => job.changes.length > 0 && !taken.has(job.id) && job === jobs.findLast((one) => one.changes.length) && job.file === draft.file;

export async function refreshLibrary() {
  Object.assign(library, await ask("home"));
  editor.draw();
}

export async function watchJobs(cancel = null) {
  const busyBefore = jobs.filter(isBusy).length;
  ({ jobs } = await ask("jobs", { cancel }));
  // A page opens by itself only for somebody who is still waiting for it.
  for (const job of jobs.filter((one) => !isBusy(one) && awaited.delete(one.id))) {
    if (job.page && document.querySelector(`[data-job="${job.id}"]`)) showPage(job.title, job.page);
  }
  if (jobs.filter(isBusy).length < busyBefore) await refreshLibrary();
  editor.drawChances();
  if (jobs.some(isBusy) && !watching) {
    watching = true;
    setTimeout(telling(() => {
      watching = false;
      return watchJobs();
    }), MILLISECONDS_BETWEEN_LOOKS);
  }
}

export async function startJob(kind, title, options, file = draft.file) {
  await settled();
  const job = await ask("start", { kind, title, file, options });
  jobs = [...jobs, job];
  awaited.add(job.id);
  editor.draw();
  await watchJobs();
}

function jobLine(job) {
  const ending = { cancelled: tr("Cancelled."), stopping: tr("Stopping…") }[job.state];
  return html(
    "div", { class: "card", "data-key": `job ${job.id}`, "data-job": job.id, "data-state": job.state }, html("b", {}, job.title),
    isBusy(job) ? html("progress", job.done < job.total ? { value: job.done, max: job.total } : {}) : null,
    job.state === "running" ? row(
      button(tr("Cancel"), telling(() => watchJobs(job.id))),
      job.total ? note(job.done < job.total ? `${job.done.toLocaleString(language)} / ${job.total.toLocaleString(language)}` : tr("Writing the report…")) : null,
    ) : null,
    isOffered(job) ? row(
      button(tr("Use these orders"), () => {
        taken.add(job.id);
        edit(...job.changes);
      }, { class: "primary" }),
      button(tr("The report"), () => showPage(job.title, job.page)),
    ) : null,
    ending ? note(ending) : null, ...job.errors.map((text) => html("p", { class: "mistake" }, text)),
  );
}

export function jobLines() {
  return html("div", { "data-key": "jobs" }, ...jobs.filter((job) => isBusy(job) || isOffered(job) || (job.state !== "done" && job === jobs.at(-1))).map(jobLine));
}

export const changedAt = ({ changed }) => new Date(1000 * changed).toLocaleString(language, { dateStyle: "medium", timeStyle: "short" });

export function resultButtons() {
  return library.result.slice(0, MOST_RESULTS_LISTED).map((result) => button(
    html("span", {}, html("b", {}, result.title), html("small", {}, result.unfinished ? tr("Unfinished. Click to finish it.") : changedAt(result))),
    telling(() => (result.unfinished ? startJob("resume", result.title, {}, result.file) : showPage(result.title, result.file))), { class: "entry result" },
  ));
}

// Every number and hex that a sweep could vary, with its path.
function variables() {
  const within = (shape, keys, words) => shape.fields.flatMap((field) => {
    const [own, label] = [[...keys, field.key], `${words}: ${field.label}`];
    if (field.kind === "record") return within(field, own, words);
    return ["number", "slashed", "hex"].includes(field.kind) ? [[own.join("."), label]] : [];
  });
  const section = (key) => fieldOf(data.form, key);
  const flown = new Set(entriesAt(["flights"]).map(([, flight]) => flight?.aircraft));
  const orders = entriesAt(["flights"]).flatMap(([id]) => listAt(["flights", id, "orders"]).flatMap((_, number) => legsOf(["flights", id, "orders", number])))
    .filter(orderForm).flatMap((keys) => within(orderForm(keys), keys, `${nameOf(keys[1])}, ${orderForm(keys).label}`));
  return [
    ...orders,
    ...["flights", "airfields", "sites", "objectives"].flatMap((key) => entriesAt([key]).flatMap(([id]) => within(section(key).entry, [key, id], nameOf(id)))),
    ...[...flown].flatMap((name) => within(section("aircraft").entry, ["aircraft", name], editor.cards[name]?.label ?? name)),
    ...within(section("rules"), ["rules"], tr("Rule options")),
  ];
}

function wish(key, words, attributes = {}) {
  return labelled(words, html("input", { value: wishes[key], oninput: ({ target }) => (wishes[key] = target.value), ...attributes }));
}

function flightTicks(key, only = null) {
  const flights = editor.plan.flights.filter((flight) => [null, flight.side].includes(only));
  wishes[key] = wishes[key].filter((id) => flights.some((flight) => flight.id === id));
  return row(...flights.toSorted((one, other) => other.side.localeCompare(one.side)).map(({ id, name, side }) => html(
    "label", { class: "check", style: `color: ${sideColour(side)}` },
    html("input", { type: "checkbox", checked: when(wishes[key].includes(id)), onchange: ({ target }) => {
      wishes[key] = [...wishes[key].filter((other) => other !== id), ...(target.checked ? [id] : [])];
    } }), name,
  )));
}

function choice(key, words, options) {
  if (!wishedFor.has(key) || !options.some(([value]) => value === wishes[key])) [[wishes[key]]] = options;
  return labelled(words, menu(options, wishes[key], (value) => {
    wishes[key] = value;
    wishedFor.add(key);
    editor.draw();
  }));
}

function study(kind, title, about, fields, options, file = () => draft.file) {
  const start = telling(() => startJob(kind, title, options(), file()));
  return html(
    "details", { class: "study", "data-key": kind, "data-study": kind, open: when(kind === "run") }, html("summary", {}, title), note(about), ...fields,
    button(kind === "run" ? tr("Play it") : tr("Start"), start, { class: "primary" }),
  );
}

export function studiesTab() {
  const results = html("div", { "data-key": "results" }, ...(library.result.length ? [html("h3", {}, tr("Earlier results")), ...resultButtons()] : []));
  if (hasMistakes() || !editor.plan?.flights.length) return [jobLines(), note(tr("A plan can be played when it has flights, and nothing is left to mend.")), results];
  const whole = (text) => (/^\d+$/.test(text.replace(/\s/g, "")) ? Number(text.replace(/\s/g, "")) : text.trim() || null);
  const many = () => ({ runs: whole(wishes.runs) });
  const runs = () => wish("runs", tr("runs"), { inputmode: "numeric" });
  const paths = variables().map(([path, words]) => [path, capital(words)]);
  if (!paths.some(([path]) => path === wishes.path)) [[wishes.path]] = paths;
  const views = [["", tr("The whole truth")], ...data.sides.map(([side, , name]) => [side, tr("As {side} knows it", { side: name })])];
  const player = () => choice("player", tr("side"), data.sides.map(([side, , name]) => [side, name]));
  const games = library.result.filter(({ file }) => file.endsWith("/replay.html")).map(({ file, title }) => [file.replace(/[/][^/]*$/, ""), title]);
  return [
    jobLines(),
    study("run", tr("Play a phase"), tr("One game, and its replay."), [
      wish("seed", tr("Seed of the dice"), { placeholder: tr("any"), inputmode: "numeric" }), choice("side", tr("Whose view"), views),
    ], () => ({ seed: whole(wishes.seed), side: wishes.side || null })),
    study("odds", tr("The odds of a fight"), tr("Tick flights of both sides. They meet fresh, in clear weather."), [flightTicks("fighters")], () => ({ flights: wishes.fighters })),
    study("batch", tr("Many games"), tr("A full report: scores, losses, and why orders fail."), [runs()], many),
    study("sweep", tr("Try several values"), tr("Each value is played on the same dice. Write 1, 3, 5 or a range, 1..4."), [
      menu(paths, wishes.path, (path) => (wishes.path = path), { "aria-label": tr("What to vary") }), wish("values", tr("values")), runs(),
    ], () => ({ ...many(), path: wishes.path, values: wishes.values })),
    study("interactions", tr("What each order is worth"), tr("Each ticked flight stays at home in turn, and then each pair. With none ticked, all do."), [
      flightTicks("grounded"), runs(),
    ], () => ({ ...many(), flights: wishes.grounded })),
    study("plan", tr("Write my orders"), tr("airsim searches for better orders, which takes a minute or more. With no flight ticked, it plans for all."), [
      player(), choice("against", tr("The enemy"), [["written", tr("keeps its orders")], ["reply", tr("answers as well as it can")]]), flightTicks("planned", wishes.player),
    ], () => ({ side: wishes.player, against: wishes.against, flights: wishes.planned })),
    study("review", tr("Was I unlucky?"), tr("Splits the result of a game into what was expected, luck and choices."), [
      player(), choice("game", tr("The game"), [...games.slice(0, MOST_RESULTS_LISTED), ["", tr("A new game of this plan")]]),
    ], () => ({ side: wishes.player }), () => wishes.game || draft.file),
    study("sensitivity", tr("How much the default values matter"), tr("Cruise, endurance and the like are airsim's own values, not history. Each is moved a step down and up."), [runs()], many),
    results,
  ];
}
