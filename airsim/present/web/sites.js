// Sites, airfields, objectives, named hexes, and the fire between sites and flights, as they stand at the current event.
import { data, hexAt, isOnMap, sideColour, tr } from "./data.js";
import { byId, groupAt, setChildren, setIfChanged, svg } from "./dom.js";
import { Labels, overlap } from "./labels.js";
import { standing } from "./setting.js";

const SITE_SHAPES = { airfield: "M-7-7H7V7H-7z", flak: "M0-9L9 7H-9z", target: "M0-9L9 0L0 9L-9 0z" };
const FLAG = "M-5 8V-8L8-3.5L-5 1";
const FLAG_ROWS = [-8, 9, -25, 26];
const MOST_PLACES_NAMED = 60;
const BAR_WIDTH = 18;
const MARK_SIZE = 18;
export const STAR = "M0-30L7-12L26-15L14 0L26 15L7 12L0 30L-7 12L-26 15L-14 0L-26-15L-7-12z";

// On a small map, the bar or the cross by a site is left to tell of damage, and a hollow mark that it is hidden.
/** @param {Site} site */
function siteLabel(site, isBrief) {
  const notes = site.strength
    ? [site.strength < site.size && `${site.strength}/${site.size}`, !site.known && tr("hidden")]
    : [site.removed ? tr("removed") : tr("destroyed")];
  const note = isBrief ? "" : notes.filter(Boolean).join(", ");
  return site.shortName + (note && ` (${note})`);
}

// The box of an element that lies over the map.
function boxOnStage(node) {
  const [{ x, y, width, height }, stage] = [node, byId("stage")].map((one) => one.getBoundingClientRect());
  return { x: x - stage.x + width / 2, y: y - stage.y + height / 2, width, height };
}

/** @param {Site} site */
function damageMarks({ strength, size }) {
  if (!strength) return [svg("path", { class: "wreck", d: "M-9-9L9 9M9-9L-9 9" })];
  if (strength === size) return [];
  const bar = { x: -BAR_WIDTH / 2, y: -12, height: 4 };
  return [
    svg("rect", { class: "damage", ...bar, width: BAR_WIDTH }),
    svg("rect", { ...bar, width: (BAR_WIDTH * strength) / size }),
  ];
}

export class Sites {
  /** @param {Board} board */
  constructor(board) {
    this.board = board;
    /** @type {Map<string, Box>} */
    this.marks = new Map();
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
      sites.map((site) => [site.hex, siteLabel(site, false)]),
      objectives,
      game.firedOn,
    ]);
    if (data.board !== this.drawnOn) {
      this.drawnOn = data.board;
      this.view = null;
      this.namedHexes = data.board.hexes.filter(([, , number, name]) => name !== number);
    }
    if (view !== this.view) {
      this.view = view;
      this.draw(sites, objectives, game.firedOn);
    }
    return this.boxes;
  }

  /** @param {Site[]} sites @param {Objective[]} objectives @param {Place[]} firedOn */
  draw(sites, objectives, firedOn) {
    const isBrief = this.board.isSmall();
    const font = isBrief ? "10px" : "11px";
    // Sites that share a hex stand side by side, so that each can be seen and tapped.
    const marks = sites.map((site) => {
      const { x, y } = this.board.hexOnScreen(site.hex);
      const together = sites.filter(({ hex }) => hex[0] === site.hex[0] && hex[1] === site.hex[1]);
      const shift = (together.indexOf(site) - (together.length - 1) / 2) * MARK_SIZE;
      const hasBar = site.strength > 0 && site.strength < site.size;
      return { x: x + shift, y, width: MARK_SIZE, height: MARK_SIZE + (hasBar ? 6 : 0) };
    });
    const crowds = new Map();
    const flags = objectives.map(({ hex }) => {
      const { x, y } = this.board.hexOnScreen(hex);
      const before = crowds.get(String(hex)) ?? 0;
      crowds.set(String(hex), before + 1);
      // A flag's pole stands on its hex, unless a site is there.
      const isShared = sites.some((site) => String(site.hex) === String(hex));
      return { x: x + (isShared ? 13 : 5), y: y + FLAG_ROWS[before % FLAG_ROWS.length], width: 14, height: 16 };
    });
    const bursts = firedOn.map((hex) => ({ ...this.board.hexOnScreen(hex), width: 10, height: 10 }));
    const labels = new Labels(this.board, [...marks, ...flags], [...bursts, boxOnStage(byId("zoom"))]);
    byId("stage").classList.toggle("small", isBrief);
    setChildren("sites", [
      firedOn.map((hex) =>
        groupAt(this.board.hexOnScreen(hex), { class: "fired-on", "data-hex": hexAt(hex).label }, [
          svg("title", {}, tr("hidden flak has fired here")),
          svg("path", { d: STAR, transform: `scale(${isBrief ? 0.22 : 0.3})` }),
        ]),
      ),
      sites.map((site, index) =>
        groupAt(
          marks[index],
          {
            fill: sideColour(site.side),
            color: sideColour(site.side),
            class: site.known ? null : "unknown",
            "data-site": site.id,
            "data-strength": site.strength,
            "data-hex": hexAt(site.hex).label,
          },
          labels.place(marks[index], siteLabel(site, isBrief), `bold ${font}`, { hasPlate: true }),
          svg("path", { class: "mark", d: SITE_SHAPES[site.kind] }),
          damageMarks(site),
        ),
      ),
      objectives.map((objective, index) =>
        groupAt(
          flags[index],
          {
            fill: sideColour(objective.side),
            color: sideColour(objective.side),
            class: "objective",
            "data-objective": objective.id,
            "data-scored": objective.scored,
            "data-hex": hexAt(objective.hex).label,
          },
          isBrief
            ? null
            : labels.place(flags[index], `${objective.shortName}: ${standing(objective)}`, font, { isOptional: true }),
          svg("path", { d: FLAG, stroke: sideColour(objective.side) }),
        ),
      ),
    ]);
    this.marks = new Map(sites.map(({ id }, index) => [id, marks[index]]));
    this.boxes = [...labels.taken];
    this.drawPlaces(sites, labels, `italic ${font}`);
  }

  // The names of hexes take what room is left. Their boxes are not kept, so they push no counter aside.
  /** @param {Site[]} sites @param {Labels} labels */
  drawPlaces(sites, labels, font) {
    const places = this.namedHexes
      .filter(([, , , name]) => !sites.some((site) => site.shortName === name && hexAt(site.hex).label === name))
      .map(([x, y, , name]) => {
        const size = sites.some((site) => hexAt(site.hex).label === name) ? MARK_SIZE : MARK_SIZE / 2;
        return { ...this.board.onScreen({ x, y }), width: size, height: size, name };
      })
      .filter((place) => labels.isInSight(place));
    this.placeNames = (places.length > MOST_PLACES_NAMED ? [] : places).map((place) => {
      const label = labels.place(place, place.name, font, { isOptional: true });
      const dot = place.width < MARK_SIZE ? svg("circle", { r: 2 }) : null;
      return { node: groupAt(place, { "data-hex": place.name }, label, dot), box: label && labels.taken.at(-1) };
    });
    setChildren(
      "places",
      this.placeNames.map(({ node }) => node),
    );
  }

  // Half a name is worse than none.
  /** @param {Box[]} counters */
  hidePlacesUnder(counters) {
    for (const { node, box } of this.placeNames)
      setIfChanged(node, "visibility", box && counters.some((one) => overlap(one, box)) ? "hidden" : "visible");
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
