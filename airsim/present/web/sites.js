// Sites, airfields, objectives, named hexes, and the fire between sites and flights, as they stand at the current event.
import { data, hexAt, isOnMap, sideColour, tr } from "./data.js";
import { byId, groupAt, html, setChildren, svg } from "./dom.js";
import { standing } from "./setting.js";

const SITE_SHAPES = { airfield: "M-7-7H7V7H-7z", flak: "M0-9L9 7H-9z", target: "M0-9L9 0L0 9L-9 0z" };
const FLAG = "M-5 8V-8L8-3.5L-5 1";
const FLAG_ROWS = [-8, 9, -25, 26];
// Where to try a label: to the left, in the middle or to the right, and so far down.
const BY_A_SITE = [
  [0, 16],
  [0, -22],
  [0, 29],
  [0, -35],
];
const BY_A_FLAG = [
  [1, -2],
  [0, -15],
  [0, 15],
  [-1, -2],
  [0, -28],
  [0, 28],
  [0, 41],
];
const MOST_PLACES_NAMED = 60;
const BAR_WIDTH = 24;
const LINE_HEIGHT = 13;
const MARGIN = 4; // between a label and the edge of the map
export const STAR = "M0-30L7-12L26-15L14 0L26 15L7 12L0 30L-7 12L-26 15L-14 0L-26-15L-7-12z";

export function overlap(one, other) {
  return (
    Math.abs(one.x - other.x) < (one.width + other.width) / 2 - 0.5 &&
    Math.abs(one.y - other.y) < (one.height + other.height) / 2 - 0.5
  );
}

let ruler = null;

// The width includes the white outline. `style` must match what stage.css gives that kind of label.
function labelWidth(text, style) {
  ruler ??= { context: html("canvas").getContext("2d"), family: getComputedStyle(document.body).fontFamily };
  ruler.context.font = `${style} 11px ${ruler.family}`;
  return ruler.context.measureText(text).width + 4;
}

/** @param {Site} site */
function siteLabel(site) {
  const notes = site.strength
    ? [site.strength < site.size && `${site.strength}/${site.size}`, !site.known && tr("hidden")]
    : [site.removed ? tr("removed") : tr("destroyed")];
  const note = notes.filter(Boolean).join(", ");
  return site.shortName + (note && ` (${note})`);
}

/** @param {Site} site */
function damageMarks({ strength, size }) {
  if (!strength) return [svg("path", { class: "wreck", d: "M-9-9L9 9M9-9L-9 9" })];
  if (strength === size) return [];
  const bar = { x: -BAR_WIDTH / 2, y: -15, height: 4 };
  return [
    svg("rect", { class: "damage", ...bar, width: BAR_WIDTH }),
    svg("rect", { ...bar, width: (BAR_WIDTH * strength) / size }),
  ];
}

export class Sites {
  /** @param {Board} board */
  constructor(board) {
    this.board = board;
  }

  // Returns the boxes on the screen that counters should keep off.
  /** @param {Position} game */
  place(game) {
    const sites = [...game.sites.values()].filter(isOnMap);
    const objectives = [...game.objectives.values()]
      .map((one) => ({ ...one, hex: one.hex ?? sites.find((site) => site.id === one.site)?.hex }))
      .filter((one) => one.hex);
    const { x, y, pixels, width, height } = this.board;
    const view = JSON.stringify([
      x,
      y,
      pixels,
      width,
      height,
      sites.map((site) => [site.hex, siteLabel(site)]),
      objectives,
    ]);
    if (data.board !== this.drawnOn) {
      this.drawnOn = data.board;
      this.view = null;
      this.namedHexes = data.board.hexes.filter(([, , number, name]) => name !== number);
    }
    if (view !== this.view) {
      this.view = view;
      this.draw(sites, objectives);
    }
    return this.boxes;
  }

  /** @param {Site[]} sites @param {Objective[]} objectives */
  draw(sites, objectives) {
    const marks = sites.map((site) => ({ ...this.board.hexOnScreen(site.hex), width: 18, height: 18 }));
    const crowds = new Map();
    const flags = objectives.map(({ hex }) => {
      const { x, y } = this.board.hexOnScreen(hex);
      const before = crowds.get(String(hex)) ?? 0;
      crowds.set(String(hex), before + 1);
      return { x: x + 13, y: y + FLAG_ROWS[before % FLAG_ROWS.length], width: 14, height: 16 };
    });
    const [buttons, stage] = ["zoom", "stage"].map((id) => byId(id).getBoundingClientRect());
    const zoom = {
      x: buttons.x - stage.x + buttons.width / 2,
      y: buttons.y - stage.y + buttons.height / 2,
      width: buttons.width,
      height: buttons.height,
    };
    this.boxes = [...marks, ...flags, zoom];
    setChildren("sites", [
      sites.map((site, index) =>
        groupAt(
          marks[index],
          {
            fill: sideColour(site.side),
            "data-site": site.id,
            "data-strength": site.strength,
            "data-hex": hexAt(site.hex).label,
          },
          svg("path", { class: "mark", d: SITE_SHAPES[site.kind] }),
          damageMarks(site),
          this.label(marks[index], siteLabel(site), BY_A_SITE, "bold"),
        ),
      ),
      objectives.map((objective, index) =>
        groupAt(
          flags[index],
          {
            fill: sideColour(objective.side),
            class: "objective",
            "data-objective": objective.id,
            "data-scored": objective.scored,
            "data-hex": hexAt(objective.hex).label,
          },
          svg("path", { d: FLAG, stroke: sideColour(objective.side) }),
          this.label(flags[index], `${objective.shortName}: ${standing(objective)}`, BY_A_FLAG, "normal", true),
        ),
      ),
    ]);
    this.drawPlaces(sites);
  }

  // The names of hexes take what room is left. Their boxes are not kept, so they push no counter aside.
  drawPlaces(sites) {
    const boxes = [...this.boxes];
    const places = this.namedHexes
      .filter(([, , , name]) => !sites.some((site) => site.shortName === name && hexAt(site.hex).label === name))
      .map(([x, y, , name]) => ({ ...this.board.onScreen({ x, y }), name }))
      .filter((place) => this.isInSight(place));
    setChildren(
      "places",
      (places.length > MOST_PLACES_NAMED ? [] : places).map((place) =>
        groupAt(place, {}, this.label(place, place.name, BY_A_SITE, "italic", true)),
      ),
    );
    this.boxes = boxes;
  }

  isInSight({ x, y }) {
    return x > 0 && x < this.board.width && y > 0 && y < this.board.height;
  }

  // Puts text by a mark, in the first of these spots that is free. If none is, an optional label is left out.
  label({ x, y }, text, spots, style, optional = false) {
    const half = labelWidth(text, style) / 2;
    const inside = this.isInSight({ x, y });
    const places = spots
      .map(([side, down]) => {
        const middle = x + side * (half + 9);
        const kept = inside ? Math.min(Math.max(middle, half + MARGIN), this.board.width - half - MARGIN) : middle;
        return { x: kept, y: y + down, width: 2 * half, height: LINE_HEIGHT };
      })
      .filter((place) => !inside || (place.y > LINE_HEIGHT / 2 && place.y < this.board.height - LINE_HEIGHT / 2));
    const free = places.find((place) => !this.boxes.some((other) => overlap(place, other)));
    if (optional && !free) return null;
    const box = free ?? places[0] ?? { x, y, width: 2 * half, height: LINE_HEIGHT };
    this.boxes.push(box);
    return svg("text", { x: box.x - x, y: box.y - y + 4 }, text);
  }

  // A line from whoever fires, and a burst on whatever is fired at. `spots` says where the counters are.
  /** @param {Position} game */
  drawBlow(game, spots) {
    const { blow } = game;
    if (!blow) {
      setChildren("blow");
      return;
    }
    // In a side's view either end may be unknown, and the burst then stands alone.
    const [source, flier] = [game.sites.get(blow.site), game.flights.get(blow.flight)];
    const site = this.board.hexOnScreen((source ?? flier).hex);
    const spot = spots.get(blow.flight);
    // The line ends at a corner of the counter, clear of its words. A flight that is shot down has no counter.
    const flight = spot
      ? {
          x: spot.x + (site.x < spot.x ? -0.45 : 0.45) * spot.width,
          y: spot.y + (site.y < spot.y ? -0.42 : 0.42) * spot.height,
        }
      : this.board.hexOnScreen((flier ?? source).hex);
    const [from, to] = blow.kind === "flak" ? [site, flight] : [flight, site];
    setChildren(
      "blow",
      svg("g", { class: blow.kind }, [
        svg("line", { x1: from.x, y1: from.y, x2: to.x, y2: to.y }),
        svg("path", { d: STAR, transform: `translate(${to.x} ${to.y}) scale(0.45)` }),
      ]),
    );
  }
}
