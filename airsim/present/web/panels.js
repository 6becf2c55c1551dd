// The panels beside the map: score, fight, flight and log.
import { data, fillBlanks, hexAt, sideColour, sideName, tr } from "./data.js";
import { byId, clip, html, pips, setChildren, setIfChanged, targetOf } from "./dom.js";
import { currentOrder, waitingOrders } from "./game.js";
import { button, note } from "./widgets.js";

const coloured = (side) => ({ style: `color: ${sideColour(side)}` });
const chip = (text, kind = "") => html("span", { class: `chip ${kind}` }, text);
const MOST_FLIGHTS_LISTED_AT_FIRST = 24;
const SINGLE_DICE = new Set(["contest", "shot", "pick"]);

// Scrolls only the panel: scrollIntoView would also scroll the page, away from the map on a phone.
function bringIntoPanel(panel, item, headroom) {
  const top = item.offsetTop - headroom;
  const least = item.offsetTop + item.offsetHeight - panel.clientHeight;
  if (panel.scrollTop > top || panel.scrollTop < least) panel.scrollTop = top;
}

/** @param {EventOf<"roll">} roll @param {Fighter} fighter */
function rollChip(roll, fighter) {
  const name = data.text.rolls[roll.kind];
  const mark = roll.from_table ? "*" : "";
  if (roll.kind === "fortitude") {
    const total = roll.total === null ? "" : ` ${roll.total}/${roll.need}`;
    return chip(`${name}${total}: ${roll.result ? tr("passes") : tr("fails")}${mark}`, fighter.fortitude ? "" : "bad");
  }
  if (!SINGLE_DICE.has(roll.kind)) return chip(`${name} ${roll.result}/${roll.dice}${mark}`);
  return chip(`${name} ${roll.result}${mark}${roll.kind === "shot" ? ` (<${roll.need})` : ""}`);
}

/** @param {Fighter} fighter @param {Game} game */
function fighterRow(fighter, game) {
  const { flight, damage } = fighter;
  const state = fighter.fate ? data.text.fates[fighter.fate] : flight.broken ? tr("broken") : "";
  const hits =
    damage &&
    (damage.protection === null
      ? tr("aircraft lost: {lost}", damage)
      : tr("hits {hits}, protection {protection}", damage));
  return html(
    "div",
    {
      class: `fighter ${fighter.fate ? "gone" : ""}`,
      "data-flight": flight.id,
      "aria-current": flight.id === game.event.flight,
    },
    html("div", { class: "who" }, [
      html("strong", coloured(flight.side), `${flight.name} ${pips(flight)}`),
      fighter.target === null ? null : html("span", { class: "target" }, `→ ${game.flights.get(fighter.target).name}`),
      html("span", { class: "fate" }, state),
    ]),
    fighter.rolls.map((roll) => rollChip(roll, fighter)),
    hits && chip(hits, damage.lost ? "bad" : ""),
    damage?.lost > 1 && damage.protection !== null ? chip(tr("aircraft lost: {lost}", damage), "bad") : null,
    flight.rounds === null ? null : chip(tr("Rounds left: {rounds}", flight)),
  );
}

/** @param {Game} game */
function showFight(game, selected) {
  const fight =
    game.fights.get(game.event.fight) ??
    game.flights.get(game.event.flight)?.fight ??
    game.flights.get(selected)?.fight ??
    [...game.fights.values()].findLast((one) => !one.over);
  if (!fight) {
    setChildren("fight", note(tr("No fight is going on.")));
    return;
  }
  const heading = [
    `${tr("Fight {fight}", { fight: fight.number })} (${hexAt(fight.hex).label})`,
    fight.stage && fillBlanks(data.text.stage, fight),
    fight.attacking && tr("{side} attacks", { side: sideName(fight.attacking) }),
  ];
  const title = html("h2", {}, heading.filter(Boolean).join(", "));
  const rows = new Map([...fight.fighters].map(([id, fighter]) => [id, fighterRow(fighter, game)]));
  setChildren("fight", title, ...rows.values());
  const subject = rows.get(game.event.flight) ?? rows.get(selected);
  if (subject) bringIntoPanel(byId("fight"), subject, title.offsetHeight);
}

/** @param {FlightState} flight @param {number} turn */
function statusInWords(flight, turn) {
  const words = {
    air: [flight.broken && tr("broken"), flight.unfoundIn === turn && tr("not found by the enemy")]
      .filter(Boolean)
      .join(", "),
    ground: tr("on the ground"),
    destroyed: flight.removed ? tr("removed by the organiser") : tr("destroyed"),
    absent: tr("not present in this run"),
    unseen: tr("not sighted"),
    lastSeen: tr("last seen here"),
  };
  return words[flight.status];
}

/** @param {FlightState} flight */
function orderNow(flight) {
  if (flight.status === "ground") return waitingOrders(flight).join("; ");
  return flight.status === "air" && flight.homebound ? tr("homebound") : currentOrder(flight)?.text;
}

/** @param {Game} game */
function showFlight(game, selected) {
  const flight = game.flights.get(selected);
  for (const node of byId("roster").querySelectorAll("button"))
    setIfChanged(node, "aria-pressed", node.dataset.flight === selected);
  if (!flight) {
    setChildren("card");
    return;
  }
  const aloft = flight.status === "air";
  const modifierNames = new Map(data.modifiers);
  const facts = [
    [
      "strength",
      tr("strength"),
      [flight.hex && `${flight.strength}/${flight.size}`, statusInWords(flight, game.event.turn)]
        .filter(Boolean)
        .join(", "),
    ],
    ["order", tr("order"), orderNow(flight)],
    ["next", tr("next orders"), aloft ? flight.given?.join("; ") : ""],
    ["modifiers", tr("modifiers"), aloft ? flight.modifiers.map((name) => modifierNames.get(name)).join(", ") : ""],
    [
      "outcomes",
      tr("outcomes"),
      [...flight.outcomes.values()].map((order) => `${order.text}: ${order.outcome}`).join("; "),
    ],
    [
      "endurance",
      tr("turns of endurance left"),
      aloft && flight.lastTurn ? String(flight.lastTurn - game.event.turn + 1) : "",
    ],
    ["track", tr("track"), flight.track.map((hex) => hexAt(hex).label).join(" ")],
  ].filter(([, , value]) => value);
  setChildren("card", [
    html("h2", coloured(flight.side), `${flight.name}: ${flight.aircraft}, ${sideName(flight.side)}`),
    flight.card.map(([name, value]) => chip(`${name} ${value}`)),
    aloft && flight.rounds !== null ? chip(tr("Rounds left: {rounds}", flight)) : "",
    html(
      "dl",
      {},
      facts.flatMap(([key, label, value]) => [html("dt", {}, label), html("dd", { "data-fact": key }, value)]),
    ),
  ]);
}

export class Panels {
  constructor(onSelect, onJump) {
    for (const [side] of data.sides) {
      for (const flight of data.flights.filter((one) => one.side === side)) {
        const attributes = { title: flight.name, "data-flight": flight.id, ...coloured(side) };
        byId("roster").append(button(flight.shortName, () => onSelect(flight.id), attributes));
      }
    }
    byId("flight-count").textContent = String(data.flights.length);
    byId("flights").open = data.flights.length <= MOST_FLIGHTS_LISTED_AT_FIRST;
    this.lines = new Map();
    for (const line of data.lines) {
      const item = html("li", { class: `depth-${line.depth} ${line.kind}`, "data-event": line.event }, line.text);
      byId("log").append(item);
      this.lines.set(line.event, item);
    }
    byId("log").addEventListener("click", (click) => {
      const { event } = targetOf(click).dataset;
      if (event) onJump(Number(event));
    });
  }

  /** @param {Game} game */
  update(game, selected) {
    const line = this.lines.get(game.index);
    byId("turn").textContent = tr("Turn {turn}", game.event);
    byId("caption").textContent = line.textContent;
    setChildren(
      "score",
      [...game.score]
        .filter(([side]) => [null, side].includes(data.viewer))
        .map(([side, score]) =>
          html("span", coloured(side), `${clip(sideName(side), 20)} ${Number(score.toFixed(2))}`),
        ),
    );
    showFight(game, selected);
    showFlight(game, selected);
    if (line !== this.current) {
      this.current?.removeAttribute("aria-current");
      line.setAttribute("aria-current", "step");
      this.current = line;
      bringIntoPanel(byId("log"), line, Math.min(byId("log").clientHeight / 3, 80));
    }
  }
}
