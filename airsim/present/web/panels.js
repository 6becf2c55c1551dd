// The panels beside the map: score, fight, flight and log.
import { byId, clip, data, filled, hexAt, html, pips, sideColour, sideName, tr } from "./dom.js";
import { currentOrder, waitingOrders } from "./game.js";

const coloured = (side) => ({ style: `color: ${sideColour(side)}` });
const chip = (text, kind = "") => html("span", { class: `chip ${kind}` }, text);
const MOST_FLIGHTS_LISTED_AT_FIRST = 24;
const MODIFIER_NAMES = new Map(data.modifiers);
const STATUSES = {
  ground: tr("on the ground"),
  destroyed: tr("destroyed"),
  absent: tr("not present in this run"),
  unseen: tr("not sighted"),
  lastSeen: tr("last seen here"),
};
const FACTS = {
  strength: tr("strength"),
  order: tr("order"),
  modifiers: tr("modifiers"),
  outcomes: tr("outcomes"),
  endurance: tr("turns of endurance left"),
  track: tr("track"),
};
const SINGLE_DICE = new Set(["contest", "shot", "pick"]);

// Scrolls only the panel: scrollIntoView would also scroll the page, away from the map on a phone.
function bringIntoPanel(panel, row, headroom) {
  const top = row.offsetTop - headroom;
  const least = row.offsetTop + row.offsetHeight - panel.clientHeight;
  if (panel.scrollTop > top || panel.scrollTop < least) panel.scrollTop = top;
}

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
    html(
      "div",
      { class: "who" },
      html("strong", coloured(flight.side), `${flight.name} ${pips(flight)}`),
      fighter.target === null ? null : html("span", { class: "target" }, `→ ${game.flights.get(fighter.target).name}`),
      html("span", { class: "fate" }, state),
    ),
    ...fighter.rolls.map((roll) => rollChip(roll, fighter)),
    hits && chip(hits, damage.lost ? "bad" : ""),
    damage?.lost > 1 && damage.protection !== null ? chip(tr("aircraft lost: {lost}", damage), "bad") : null,
    flight.rounds === null ? null : chip(tr("Rounds left: {rounds}", flight)),
  );
}

function showFight(game, selected) {
  const fight =
    game.fights.get(game.event.fight) ??
    game.flights.get(game.event.flight)?.fight ??
    game.flights.get(selected)?.fight ??
    [...game.fights.values()].findLast((one) => !one.over);
  if (!fight) {
    byId("fight").replaceChildren(html("p", { class: "note" }, tr("No fight is going on.")));
    return;
  }
  const heading = [
    `${tr("Fight {fight}", { fight: fight.number })} (${hexAt(fight.hex).label})`,
    fight.stage && filled(data.text.stage, fight),
    fight.attacking && tr("{side} attacks", { side: sideName(fight.attacking) }),
  ];
  const title = html("h2", {}, heading.filter(Boolean).join(", "));
  const rows = new Map([...fight.fighters].map(([id, fighter]) => [id, fighterRow(fighter, game)]));
  byId("fight").replaceChildren(title, ...rows.values());
  const subject = rows.get(game.event.flight) ?? rows.get(selected);
  if (subject) bringIntoPanel(byId("fight"), subject, title.offsetHeight);
}

function orderNow(flight) {
  if (flight.status === "ground")
    return waitingOrders(flight)
      .map((order) => order.text)
      .join("; ");
  return flight.status === "air" && flight.homebound ? tr("homebound") : currentOrder(flight)?.text;
}

function showFlight(game, selected) {
  const flight = game.flights.get(selected);
  for (const button of byId("roster").children) {
    const pressed = String(button.dataset.flight === selected);
    if (button.getAttribute("aria-pressed") !== pressed) button.setAttribute("aria-pressed", pressed);
  }
  if (!flight) {
    byId("card").replaceChildren();
    return;
  }
  const aloft = flight.status === "air";
  const state = aloft ? flight.broken && tr("broken") : STATUSES[flight.status];
  const facts = [
    ["strength", [flight.hex && `${flight.strength}/${flight.size}`, state].filter(Boolean).join(", ")],
    ["order", orderNow(flight)],
    ["modifiers", aloft ? flight.modifiers.map((name) => MODIFIER_NAMES.get(name)).join(", ") : ""],
    ["outcomes", [...flight.outcomes.values()].map((order) => `${order.text}: ${order.outcome}`).join("; ")],
    ["endurance", aloft && flight.lastTurn ? String(flight.lastTurn - game.event.turn + 1) : ""],
    ["track", flight.track.map((hex) => hexAt(hex).label).join(" ")],
  ].filter(([, value]) => value);
  byId("card").replaceChildren(
    html("h2", coloured(flight.side), `${flight.name}: ${flight.aircraft}, ${sideName(flight.side)}`),
    ...flight.card.map(([name, value]) => chip(`${name} ${value}`)),
    aloft && flight.rounds !== null ? chip(tr("Rounds left: {rounds}", flight)) : "",
    html(
      "dl",
      {},
      ...facts.flatMap(([key, value]) => [html("dt", {}, FACTS[key]), html("dd", { "data-fact": key }, value)]),
    ),
  );
}

export class Panels {
  constructor(onSelect, onJump) {
    for (const [side] of data.sides) {
      for (const flight of data.flights.filter((one) => one.side === side)) {
        const button = html(
          "button",
          { type: "button", title: flight.name, "data-flight": flight.id, ...coloured(side) },
          flight.shortName,
        );
        button.addEventListener("click", () => onSelect(flight.id));
        byId("roster").append(button);
      }
    }
    byId("flight-count").textContent = data.flights.length;
    byId("flights").open = data.flights.length <= MOST_FLIGHTS_LISTED_AT_FIRST;
    this.lines = new Map();
    for (const line of data.lines) {
      const item = html("li", { class: `depth-${line.depth} ${line.kind}`, "data-event": line.event }, line.text);
      byId("log").append(item);
      this.lines.set(line.event, item);
    }
    byId("log").addEventListener("click", ({ target }) => target.dataset.event && onJump(Number(target.dataset.event)));
  }

  update(game, selected) {
    const line = this.lines.get(game.index);
    byId("turn").textContent = tr("Turn {turn}", game.event);
    byId("caption").textContent = line.textContent;
    byId("score").replaceChildren(
      ...[...game.score]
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
