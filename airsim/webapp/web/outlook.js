// What airsim makes of the plan: chances, the pinned plan, mistakes, warnings and times.
import { hexAt, sideColour, sideName, sideStyle, tr } from "../../present/web/data.js";
import { html } from "../../present/web/dom.js";
import { editor, entriesAt, nameOf } from "../../present/web/editor.js";
import { severity } from "../../present/web/forms.js";
import { bold, button, capital, headed, keyed, note, row, small, span, subheading } from "../../present/web/widgets.js";
import { draft, hasMistakes, request } from "./draft.js";
import { sheetRow } from "./sheets.js";
import { language } from "./shell.js";
import { whereInCampaign, whereIs } from "./whereis.js";

const MOST_PROBLEMS_LISTED = 30;
const MOST_CONTACTS_LISTED = 4;
const MOST_SORTIES_LISTED = 200;

const staleClass = () => (draft.chancesAreOld ? "stale" : "");
const figure = (value, options) => value.toLocaleString(language(), options);
const signed = (value) =>
  figure(value, { signDisplay: "exceptZero", minimumFractionDigits: 2, maximumFractionDigits: 2 });
const points = (share) => figure(100 * share, { signDisplay: "exceptZero", maximumFractionDigits: 1 });
const range = ({ low, high }, write) => tr("{low} to {high}", { low: write(low), high: write(high) });
const bounds = ({ low, high }) =>
  range({ low: Math.floor(100 * low + 1e-9), high: Math.ceil(100 * high - 1e-9) }, (whole) => `${whole}%`);

// A chance that is not 0 or 1 never reads as either.
function percent(share) {
  const whole = Math.round(100 * share);
  return whole === 0 && share > 1e-9 ? "<1%" : whole === 100 && share < 1 - 1e-9 ? ">99%" : `${whole}%`;
}

// The flights of a count share an order, and each has a chance of its own.
/** @param {PlanFlight} flight */
export function chanceOfOrder(flight, order, leg) {
  const copies = editor.plan?.flights.filter((one) => one.entry === flight?.entry).map((one) => one.id) ?? [];
  const found =
    draft.chances?.orders?.filter((one) => copies.includes(one.flight) && one.order === order && one.leg === leg) ?? [];
  if (!found.length) return null;
  const means = found.map(({ completed }) => completed.mean);
  const [least, most] = [Math.min(...means), Math.max(...means)].map(percent);
  const margin = Math.max(...found.map(({ completed: { mean, low, high } }) => Math.max(high - mean, mean - low)));
  const each = found.map((one) => (found.length > 1 ? `\n${nameOf(one.flight)}: ` : " ") + bounds(one.completed));
  const title = `${tr("The chance that this order is completed")}:${each.join("")}`;
  const text = least === most ? most : `${least.replace("%", "")} … ${most}`;
  return html("span", { class: `badge ${staleClass()}`, title }, text, small(` ±${Math.ceil(100 * margin)}`));
}

/** @param {Estimate} estimate */
function gauge(id, words, estimate, colour) {
  const bar = (from, to) => html("i", { style: `left: ${100 * from}%; width: ${100 * (to - from)}%` });
  return html("div", { class: "chance", style: `--side: ${colour}`, "data-chance": id }, [
    html("div", { class: "line" }, [span(words), span(small(`${bounds(estimate)} `), bold(percent(estimate.mean)))]),
    html("div", { class: "gauge" }, bar(0, estimate.low), bar(estimate.low, estimate.high)),
  ]);
}

const lacksAirfields = (problem) => !editor.values.airfields && problem.keys.join() === "airfields";

// A newcomer's way from an empty board to a plan.
function nextStepPart(showTab) {
  const sides = new Set(entriesAt(["airfields"]).map(([, airfield]) => airfield?.side));
  const flights = editor.plan?.flights ?? [];
  const steps = [
    { text: tr("Place an airfield for each side"), done: sides.size > 1, tab: "ground" },
    {
      text: tr("Add flights for each side"),
      done: new Set(flights.map((flight) => flight.side)).size > 1,
      tab: "flights",
    },
    { text: tr("Give them orders"), done: flights.some((flight) => flight.orders.length), tab: "flights" },
  ];
  if (!editor.plan || (steps[0].done && steps[2].done)) return [];
  const next = steps.findIndex(({ done }) => !done);
  const buttons = steps.map(({ text, done, tab }, index) =>
    button(`${done ? "✓" : `${index + 1}.`} ${text}`, () => showTab(tab), {
      class: `entry ${index === next ? "primary" : ""}`,
    }),
  );
  return headed(tr("Three steps to a plan"), buttons);
}

function chancesPart() {
  const { chances } = draft;
  if (editor.plan && !editor.plan.flights.length)
    return [note(tr("Add flights and give them orders, and their chances will show here."))];
  if (hasMistakes()) return [note(tr("The chances will show when nothing is left to mend."))];
  if (!chances) return [note(tr("Playing the plan…"))];
  if ("failure" in chances) return [html("p", { class: "mistake" }, chances.failure)];
  const runs = figure(chances.runs);
  return [
    html("div", { id: "chances", class: staleClass(), "data-runs": chances.runs }, [
      chances.wins.map(([side, estimate]) => gauge(side, sideName(side), estimate, sideColour(side))),
      gauge("", tr("A draw"), chances.draw, "var(--muted)"),
      note(
        chances.isLast
          ? tr("Runs: {runs}, with 95% intervals.", { runs })
          : tr("Runs: {runs}, and more are being played…", { runs }),
      ),
    ]),
  ];
}

// The verdict goes by the chance to win. A margin can grow while that chance falls.
/** @param {Gain[]} gains */
function verdict(gains) {
  const [risen, fallen] = [1, -1].map((sign) => gains.filter((one) => one.win.sure && sign * one.win.mean > 0));
  const { margin, win, side } =
    risen[0] ?? fallen[0] ?? gains.reduce((one, other) => (other.margin.mean > one.margin.mean ? other : one));
  const same = gains.every((one) => !one.win.mean && !one.margin.mean && !one.margin.high && !one.margin.low);
  const sure = risen.length === 1;
  const heading = () => {
    if (risen.length > 1) return tr("Both sides win more often than in the pinned plan, and draws are rarer");
    if (fallen.length > 1) return tr("Both sides win less often than in the pinned plan, and draws are commoner");
    if (sure) return tr("Better than the pinned plan for: {side}", { side: sideName(side) });
    if (fallen.length) return tr("Worse than the pinned plan for: {side}", { side: sideName(side) });
    if (same) return tr("The same as the pinned plan in every run");
    if (!margin.sure) return tr("So far it cannot be told from the pinned plan");
    return tr("The margin has changed, but so far the chances to win cannot be told from the pinned plan's");
  };
  const figures = tr(
    "{side}, on the same dice: margin {margin} ({margins}); chance to win {win} percentage points ({wins}).",
    {
      side: sideName(side),
      margin: signed(margin.mean),
      margins: range(margin, signed),
      win: points(win.mean),
      wins: range(win, points),
    },
  );
  const attributes = { id: "verdict", class: `verdict ${staleClass()}`, style: sure ? sideStyle(side) : null };
  return html("div", attributes, bold(heading()), same ? null : note(figures));
}

function pinPart() {
  const move = (words, name) => button(words, () => request("history", { move: name }));
  if (hasMistakes() || !editor.plan?.flights.length) return [];
  if (!draft.pinned)
    return [row(move(tr("Pin this plan"), "pin")), note(tr("Then change something, to see whether that is better."))];
  if (draft.asPinned)
    return [
      html("div", { class: "verdict" }, tr("This plan is pinned. Now change something.")),
      row(move(tr("Unpin"), "unpin")),
    ];
  return [
    draft.chances?.gains?.length ? verdict(draft.chances.gains) : null,
    row(
      move(tr("Pin this one instead"), "pin"),
      move(tr("Go back to the pinned"), "restore"),
      move(tr("Unpin"), "unpin"),
    ),
  ];
}

function problemsPart(isMistake, heading, reveal) {
  const own = editor.problems.filter((problem) => problem.isMistake === isMistake && !lacksAirfields(problem));
  const line = (problem) => {
    const inFile = problem.otherFile ? sheetRow(problem) : null;
    const inText = problem.line && !problem.otherFile ? capital(tr("line {line}", problem)) : null;
    const where =
      [(draft.isCampaign ? whereInCampaign : whereIs)(problem.keys), inFile].filter(Boolean).join(" · ") || inText;
    const words = where ? [bold(`${where}: `), problem.message] : capital(problem.message);
    return button(words, () => reveal(problem), { class: `problem ${severity(problem)}` });
  };
  return headed(`${heading} (${own.length})`, own.slice(0, MOST_PROBLEMS_LISTED).map(line));
}

function timesPart() {
  const { routes = [], contacts = [] } = editor.plan ?? {};
  if (!routes.length) return [];
  const firsts = contacts.filter((one, index) => contacts.findIndex((other) => other.flight === one.flight) === index);
  const cells = (tag, ...texts) =>
    html(
      "tr",
      {},
      texts.map((text) => html(tag, {}, String(text ?? "–"))),
    );
  return [
    subheading(tr("First contacts")),
    ...firsts
      .slice(0, MOST_CONTACTS_LISTED)
      .map(({ flight, prey, hex, turn }) =>
        note(
          tr("Turn {turn}, {hex}: {flight} attacks {prey}.", {
            turn,
            hex: hexAt(hex).label,
            flight: nameOf(flight),
            prey: nameOf(prey),
          }),
        ),
      ),
    firsts.length ? null : note(tr("No flight comes to attack another.")),
    subheading(tr("Turns, if nobody fires")),
    html("table", { id: "times" }, [
      html("thead", {}, cells("th", tr("flight"), tr("takes off"), tr("arrives"), tr("lands"))),
      html(
        "tbody",
        {},
        routes
          .slice(0, MOST_SORTIES_LISTED)
          .map((one) => cells("td", nameOf(one.flight), one.takes_off, one.arrives, one.lands)),
      ),
    ]),
  ];
}

function campaignPart(showTab) {
  const number = (draft.openPhase ?? 0) + 1;
  return [
    subheading(editor.plan ? tr("On the map: phase {number}", { number }) : tr("Phase {number}", { number })),
    hasMistakes()
      ? note(tr("A campaign can be played when nothing is left to mend."))
      : row(button(tr("Play the campaign"), () => showTab("play"))),
  ];
}

export function outlook(reveal, showTab) {
  const problems = keyed("problems", [
    ...problemsPart(true, tr("To mend"), reveal),
    ...problemsPart(false, tr("Warnings"), reveal),
  ]);
  if (draft.isCampaign) return [keyed("campaign", campaignPart(showTab)), problems];
  return [
    keyed("steps", nextStepPart(showTab)),
    keyed("chances", [subheading(tr("Chances to win")), ...chancesPart()]),
    keyed("pin", pinPart()),
    problems,
    keyed("times", timesPart()),
  ];
}
