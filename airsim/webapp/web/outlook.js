// What airsim makes of the plan: chances, the pinned plan, mistakes, warnings and times.
import { hexAt, html, sideColour, sideName, tr } from "../../report/web/dom.js";
import { editor, entriesAt, nameOf } from "../../report/web/editor.js";
import { button, capital, note, row } from "../../report/web/widgets.js";
import { draft, hasMistakes, request } from "./draft.js";
import { language } from "./shell.js";

const MOST_PROBLEMS_LISTED = 30;
const MOST_CONTACTS_LISTED = 4;
const MOST_SORTIES_LISTED = 200;

const figure = (value, options) => value.toLocaleString(language, options);
const signed = (value) => figure(value, { signDisplay: "exceptZero", minimumFractionDigits: 2, maximumFractionDigits: 2 });
const points = (share) => figure(100 * share, { signDisplay: "exceptZero", maximumFractionDigits: 1 });
const span = ({ low, high }, write) => tr("{low} to {high}", { low: write(low), high: write(high) });
const bounds = ({ low, high }) => span({ low: Math.floor(100 * low + 1e-9), high: Math.ceil(100 * high - 1e-9) }, (whole) => `${whole}%`);

// A chance that is not 0 or 1 never reads as either.
function percent(share) {
  const whole = Math.round(100 * share);
  return whole === 0 && share > 1e-9 ? "<1%" : whole === 100 && share < 1 - 1e-9 ? ">99%" : `${whole}%`;
}

export function chanceOfOrder(flight, order, leg) {
  const found = draft.chances?.orders?.find((one) => one.flight === flight?.id && one.order === order && one.leg === leg);
  if (!found) return null;
  const { mean, low, high } = found.completed;
  return html(
    "span", { class: `badge ${draft.chancesAreOld ? "stale" : ""}`, title: `${tr("The chance that this order is completed")}: ${bounds(found.completed)}` },
    percent(mean), html("small", {}, ` ±${Math.ceil(100 * Math.max(high - mean, mean - low))}`),
  );
}

function gauge(id, words, estimate, colour) {
  const bar = (from, to) => html("i", { style: `left: ${100 * from}%; width: ${100 * (to - from)}%` });
  return html(
    "div", { class: "chance", style: `--side: ${colour}`, "data-chance": id },
    html("div", { class: "line" }, html("span", {}, words), html("span", {}, html("small", {}, `${bounds(estimate)} `), html("b", {}, percent(estimate.mean)))),
    html("div", { class: "gauge" }, bar(0, estimate.low), bar(estimate.low, estimate.high)),
  );
}

const lacksAirfields = (problem) => !editor.values.airfields && problem.keys.join() === "airfields";

// A newcomer's way from an empty board to a plan.
function nextStepPart(showTab) {
  const sides = new Set(entriesAt(["airfields"]).map(([, airfield]) => airfield?.side));
  const flights = editor.plan?.flights ?? [];
  const steps = [
    [tr("Place an airfield for each side"), sides.size > 1, "ground"],
    [tr("Add flights for each side"), new Set(flights.map((flight) => flight.side)).size > 1, "flights"],
    [tr("Give them orders"), flights.some((flight) => flight.orders.length), "flights"],
  ];
  if (!editor.plan || (steps[0][1] && steps[2][1])) return [];
  const next = steps.find(([, done]) => !done);
  return [html("h3", {}, tr("Three steps to a plan")), ...steps.map((step, index) => button(
    `${step[1] ? "✓" : `${index + 1}.`} ${step[0]}`, () => showTab(step[2]), { class: `entry ${step === next ? "primary" : ""}` },
  ))];
}

function chancesPart() {
  const { chances } = draft;
  if (editor.plan && !editor.plan.flights.length) return [note(tr("Add flights and give them orders, and their chances will show here."))];
  if (hasMistakes()) return [note(tr("The chances will show when nothing is left to mend."))];
  if (!chances) return [note(tr("Playing the plan…"))];
  if ("failure" in chances) return [html("p", { class: "mistake" }, chances.failure)];
  const runs = figure(chances.runs);
  return [html(
    "div", { id: "chances", class: draft.chancesAreOld ? "stale" : "", "data-runs": chances.runs },
    ...chances.wins.map(([side, estimate]) => gauge(side, sideName(side), estimate, sideColour(side))),
    gauge("", tr("A draw"), chances.draw, "var(--muted)"),
    note(chances.isLast ? tr("Runs: {runs}, with 95% intervals.", { runs }) : tr("Runs: {runs}, and more are being played…", { runs })),
  )];
}

function verdict(gains) {
  const best = gains.reduce((one, other) => (other.margin.mean > one.margin.mean ? other : one));
  const { margin, win, side } = best;
  const sure = margin.low > 0 && !margin.unreliable;
  const same = [margin, win].every((one) => one.mean === 0) && !margin.high && !margin.low;
  const heading = sure ? tr("Better than the pinned plan for: {side}", { side: sideName(side) })
    : same ? tr("The same as the pinned plan in every run") : tr("So far it cannot be told from the pinned plan");
  return html(
    "div", { id: "verdict", class: `verdict ${draft.chancesAreOld ? "stale" : ""}`, style: sure ? `--side: ${sideColour(side)}` : null },
    html("b", {}, heading),
    same ? null : note(tr("{side}, on the same dice: margin {margin} ({margins}); chance to win {win} percentage points ({wins}).", {
      side: sideName(side), margin: signed(margin.mean), margins: span(margin, signed), win: points(win.mean), wins: span(win, points),
    })),
  );
}

function pinPart() {
  const move = (words, name) => button(words, () => request("history", { move: name }));
  if (hasMistakes() || !editor.plan?.flights.length) return [];
  if (!draft.pinned) return [row(move(tr("Pin this plan"), "pin")), note(tr("Then change something, to see whether that is better."))];
  if (draft.asPinned) return [html("div", { class: "verdict" }, tr("This plan is pinned. Now change something.")), row(move(tr("Unpin"), "unpin"))];
  return [
    draft.chances?.gains?.length ? verdict(draft.chances.gains) : null,
    row(move(tr("Pin this one instead"), "pin"), move(tr("Go back to the pinned"), "restore"), move(tr("Unpin"), "unpin")),
  ];
}

function problemsPart(isMistake, heading, reveal) {
  const own = editor.problems.filter((problem) => problem.isMistake === isMistake && !lacksAirfields(problem));
  const line = (problem) => {
    const [section, id] = problem.keys;
    const inFile = problem.line && `${problem.file.split(/[/\\]/).at(-1)}:${problem.line}`;
    const where = inFile ?? (["flights", "sites", "airfields", "objectives", "aircraft"].includes(section) ? nameOf(id) : null);
    const words = where ? [html("b", {}, `${where}: `), problem.message] : capital(problem.message);
    return button(words, () => reveal(problem), { class: `problem ${isMistake ? "mistake" : "caution"}` });
  };
  return own.length ? [html("h3", {}, `${heading} (${own.length})`), ...own.slice(0, MOST_PROBLEMS_LISTED).map(line)] : [];
}

function timesPart() {
  const { routes = [], contacts = [] } = editor.plan ?? {};
  if (!routes.length) return [];
  const firsts = contacts.filter((one, index) => contacts.findIndex((other) => other.flight === one.flight) === index);
  const cells = (tag, ...texts) => html("tr", {}, ...texts.map((text) => html(tag, {}, String(text ?? "–"))));
  return [
    html("h3", {}, tr("First contacts")),
    ...firsts.slice(0, MOST_CONTACTS_LISTED).map(({ flight, prey, hex, turn }) => note(
      tr("Turn {turn}, {hex}: {flight} attacks {prey}.", { turn, hex: hexAt(hex).label, flight: nameOf(flight), prey: nameOf(prey) }),
    )),
    firsts.length ? null : note(tr("No flight comes to attack another.")),
    html("h3", {}, tr("Turns, if nobody fires")),
    html(
      "table", { id: "times" }, html("thead", {}, cells("th", tr("flight"), tr("takes off"), tr("arrives"), tr("lands"))),
      html("tbody", {}, ...routes.slice(0, MOST_SORTIES_LISTED).map((one) => cells("td", nameOf(one.flight), one.takes_off, one.arrives, one.lands))),
    ),
  ];
}

export function outlook(reveal, showTab) {
  const part = (key, children) => html("div", { "data-key": key }, ...children);
  return [
    part("steps", nextStepPart(showTab)), part("chances", [html("h3", {}, tr("Chances to win")), ...chancesPart()]), part("pin", pinPart()),
    part("problems", [...problemsPart(true, tr("To mend"), reveal), ...problemsPart(false, tr("Warnings"), reveal)]),
    part("times", timesPart()),
  ];
}
