// A plan on the map: routes, reach, zones and mistakes.
import { UNITS, hexPaths, linePath } from "./board.js";
import { between, data, hexAt, placeAt, sideColour } from "./data.js";
import { byId, setChildren, svg } from "./dom.js";
import { chosenFlight, editor, listAt, placeOf, valueAt } from "./editor.js";
import { goalOf, zoneOf } from "./handles.js";
import { liesWithin, watchZones } from "./limits.js";
import { orderForm, sortiesOf } from "./orders.js";

const ALONG_THE_ROUTE = 0.4;

// Where there is no airsim to work out the routes, as on a phone, they are straight lines.
/** @param {PlanFlight} flight */
function sketches(flight) {
  return sortiesOf(flight.entry).map((legs) => {
    const stops = legs.flatMap((keys) => {
      const followed = editor.plan.flights.find((one) => listAt([...keys, "flight"]).includes(one.id));
      const lead = followed && (goalOf(["flights", followed.entry, "orders", 0]) ?? followed.hex);
      return [...listAt([...keys, "via"]).map(placeOf), goalOf(keys) ?? lead];
    });
    return { flight: flight.id, out: [flight.hex, ...stops].filter(Boolean), back: [], turns: [] };
  });
}

/** @param {PlanFlight} flight */
function routesOf(flight) {
  return editor.plan.routes?.filter((one) => one.flight === flight.id) ?? sketches(flight);
}

// A flight's counter stands part of the way along its route, so that it does not cover its goal.
// In a game, it stands where the flight is.
/** @param {PlanFlight} flight */
export function pointOf(flight) {
  if (editor.plan.isInPlay) return hexAt(flight.hex);
  const out = (routesOf(flight)[0]?.out ?? [flight.hex]).map(hexAt);
  const along = (out.length - 1) * ALONG_THE_ROUTE;
  return between(out[Math.floor(along)], out[Math.ceil(along)], along % 1);
}

// The six-sided line through the outermost hexes of a zone.
export function ring({ centre, radius }, attributes) {
  const { x, y } = hexAt(centre);
  const corners = [0, 1, 2, 3, 4, 5].map((corner) => {
    const angle = ((60 * corner + (data.board.flat ? 30 : 0)) * Math.PI) / 180;
    return `${(x + (radius + 0.4) * Math.cos(angle)) * UNITS} ${(y + (radius + 0.4) * Math.sin(angle)) * UNITS}`;
  });
  return svg("path", { d: `M${corners.join("L")}z`, ...attributes });
}

/** @param {PlanFlight} flight */
function flightLayer(flight, chosen) {
  const colour = sideColour(flight.side);
  const zones = sortiesOf(flight.entry)
    .flat()
    .map((keys) => orderForm(keys) && zoneOf(orderForm(keys), keys))
    .filter(Boolean);
  const lines = routesOf(flight).flatMap(({ out, back, turns }) => [
    svg("path", { class: "out", d: linePath(out) }),
    chosen ? svg("path", { class: "back", d: linePath(back) }) : null,
    ...(chosen ? turns : []).map(({ turns: [first, ...later], hex }) =>
      svg(
        "text",
        { x: hexAt(hex).x * UNITS, y: (hexAt(hex).y + 0.45) * UNITS, fill: colour },
        later.length ? `${first}–${later.at(-1)}` : String(first),
      ),
    ),
  ]);
  const shapes = zones.map((zone) => ring(zone, { class: "zone", fill: colour }));
  return svg("g", { class: chosen ? "chosen" : "", stroke: colour, "data-route": flight.id }, shapes, lines);
}

function mistakeMarks() {
  const places = editor.problems
    .filter((problem) => problem.isMistake)
    .flatMap(({ keys }) => {
      const holders = keys.map((_, length) => [...keys.slice(0, keys.length - length), "hex"]);
      return [keys, ...holders]
        .map((own) => (typeof valueAt(own) === "number" ? null : placeOf(valueAt(own))))
        .filter(Boolean)
        .slice(0, 1);
    });
  return places.map((centre) => ring({ centre, radius: 0.25 }, { class: "wrong", "data-hex": hexAt(centre).label }));
}

function allowedHexes(zones) {
  return zones
    ? hexPaths(
        [...data.board.hexes.keys()].filter((index) => liesWithin(zones, placeAt(index))),
        { class: "allowed" },
      )
    : [];
}

// The turn in which a flight could be over the hex with this index, or 0 if it cannot get there.
/** @param {PlanFlight} flight */
export function turnOfArrival(flight, index) {
  const { byHex, bySteps } = editor.plan.reaches[flight.reach];
  return (byHex ? byHex[index] : bySteps[data.board.steps[flight.airfield]?.[index]]) ?? 0;
}

let reachDrawn = [];

// Shades the hexes that a flight can reach, in one band for each turn.
/** @param {PlanFlight} flight */
function drawReach(flight) {
  const table = editor.plan.reaches[flight?.reach];
  const state = [data.board, JSON.stringify(table), flight?.airfield, flight?.side];
  if (state.every((part, index) => part === reachDrawn[index])) return;
  reachDrawn = state;
  const turns = table ? data.board.hexes.map((_, index) => turnOfArrival(flight, index)) : [];
  const first = turns.reduce((least, turn) => Math.min(least, turn || Infinity), Infinity);
  const band = (test, look) =>
    hexPaths(
      [...turns.keys()].filter((index) => test(turns[index])),
      look,
    );
  const fill = sideColour(flight?.side);
  setChildren("reach", [
    band((turn) => turn && (turn - first) % 2 === 0, { fill, opacity: 0.14 }),
    band((turn) => turn && (turn - first) % 2 === 1, { fill, opacity: 0.035 }),
    band((turn) => !turn, { class: "beyond" }),
  ]);
}

export function drawPlan() {
  const chosen = chosenFlight();
  const flights = editor.plan.flights.filter((flight) => !flight.lastSeen);
  const [own, others] = [true, false].map((wanted) =>
    flights.filter((flight) => (flight.entry === chosen?.entry) === wanted),
  );
  drawReach(chosen);
  byId("plans").classList.toggle("focused", Boolean(chosen));
  setChildren("plans", [
    others.map((flight) => flightLayer(flight, false)),
    own.map((flight) => flightLayer(flight, true)),
    mistakeMarks(),
    allowedHexes(editor.tool?.zones ?? watchZones(valueAt([...editor.selected, "type"]), editor.selected)),
  ]);
}
