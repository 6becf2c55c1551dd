// What stands on the map. Counters keep a readable size at any zoom, and make way for each other.
import { MOST_PIXELS_IN_A_TAP, areaPath, linePath } from "./board.js";
import { hexAt, isOnMap, sideColour, sideStyle, tr } from "./data.js";
import { aircraftBeside, byId, clip, pips, setChildren, setIfChanged, svg } from "./dom.js";
import { overlap, textWidth } from "./labels.js";
import { STAR, Sites } from "./sites.js";

const [LEAST_WIDTH, HEIGHT] = [64, 38];
const SLIM_HEIGHT = 16;
const MOST_FLIGHTS_TO_SHOW_PARKED = 16;

// The offsets at which to try a counter, in steps of half a counter.
const NUDGES = [];
for (let across = -12; across <= 12; across++) {
  for (let down = -20; down <= 20; down++) NUDGES.push([across / 2, down / 2]);
}
const byNearness = (width, height) =>
  [...NUDGES].sort(([a, b], [c, d]) => Math.hypot(a * width, b * height) - Math.hypot(c * width, d * height));
const [FULL_NUDGES, SLIM_NUDGES] = [byNearness(LEAST_WIDTH, HEIGHT), byNearness(LEAST_WIDTH, SLIM_HEIGHT)];

// Wide letters are squeezed, so that no line runs off its counter.
function fittedText(text, font, most, attributes) {
  const squeezed = textWidth(text, font) > most ? { textLength: most, lengthAdjust: "spacingAndGlyphs" } : {};
  return svg("text", { ...attributes, ...squeezed }, text);
}

const counterFrame = (width, height) => svg("rect", { x: -width / 2, y: -height / 2, width, height, rx: 4 });

// Its name, its aircraft unless the name tells that, and a line for its strength and its order.
/** @param {Flight} flight */
function fullFace(flight, width) {
  const aircraft = clip(aircraftBeside(flight.name, flight), 12);
  const status = svg("text", { y: aircraft ? 15 : 11 });
  const parts = [
    counterFrame(width, HEIGHT),
    fittedText(flight.shortName, "bold 11px", width - 6, { class: "name", y: aircraft ? -7.5 : -3 }),
    aircraft ? fittedText(aircraft, "10px", width - 6, { y: 4 }) : null,
    status,
  ];
  return { parts, status, width, height: HEIGHT };
}

// Only its name. The list of flights tells the rest.
/** @param {Flight} flight */
function slimFace(flight) {
  const name = flight.shortName.replace(" № ", " №");
  const width = Math.max(30, textWidth(name, "bold 11px") + 8);
  const parts = [counterFrame(width, SLIM_HEIGHT), svg("text", { class: "name", y: 4 }, name)];
  return { parts, status: null, width, height: SLIM_HEIGHT };
}

export class Counters {
  /** @param {Board} board @param {Flight[]} flights @param {(id: string) => void} onSelect */
  constructor(board, flights, onSelect, isSlim = false) {
    this.board = board;
    this.sites = new Sites(board);
    this.counters = new Map();
    /** @type {Counter[]} */
    this.shown = [];
    this.spots = new Map();
    this.isSlim = isSlim;
    this.nudges = isSlim ? SLIM_NUDGES : FULL_NUDGES;
    const longestName = Math.max(0, ...flights.map((flight) => [...flight.shortName].length));
    const width = Math.max(LEAST_WIDTH, Math.min(100, 8 + 6.5 * longestName));
    setChildren("counters");
    for (const flight of flights) {
      const { parts, ...face } = isSlim ? slimFace(flight) : fullFace(flight, width);
      const attributes = { class: "counter", "data-flight": flight.id, style: sideStyle(flight.side) };
      const node = svg("g", attributes, svg("title", {}, flight.name), parts);
      node.addEventListener("click", () => board.dragged > MOST_PIXELS_IN_A_TAP || onSelect(flight.id));
      byId("counters").append(node);
      this.counters.set(flight.id, { node, ...face, nudge: this.nudges[0] });
    }
  }

  // Draws what changes only with an event.
  /** @param {Position} game */
  update(game, selected) {
    const zones = [];
    for (const site of game.sites.values()) {
      if (site.zones && site.strength && isOnMap(site))
        zones.push(areaPath(site.zones[String(site.hex)], { class: "flak", stroke: sideColour(site.side) }));
    }
    this.shown = [];
    for (const flight of game.flights.values()) {
      const { node, status } = this.counters.get(flight.id);
      const parked = flight.status === "ground";
      const isAsked = flight.id === selected || Boolean(game.wanted?.has(flight.id));
      const visible =
        flight.status === "air" ||
        (flight.status === "lastSeen" && (!(game.isCramped && flight.isStale) || isAsked)) ||
        (parked && ((this.counters.size <= MOST_FLIGHTS_TO_SHOW_PARKED && !game.isCramped) || isAsked));
      node.style.display = visible ? "" : "none";
      if (visible) this.shown.push(flight);
      const order = game.orderOf(flight);
      const tag = flight.status === "lastSeen" ? "?" : flight.homebound ? tr("HOME") : (order?.tag ?? "");
      const text = `${pips(flight)} ${tag}`.trim();
      if (status && status.textContent !== text) status.textContent = text;
      Object.assign(node.dataset, {
        status: flight.status,
        strength: flight.strength,
        hex: flight.hex ? hexAt(flight.hex).label : "",
      });
      node.classList.toggle("grounded", parked);
      node.classList.toggle("unfound", flight.status === "air" && flight.unfoundIn === (game.event.turn ?? 0));
      node.classList.toggle("selected", flight.id === selected);
      node.classList.toggle("acting", flight.id === game.event.flight);
      if (order?.zone) zones.push(areaPath(order.zone, { stroke: sideColour(flight.side) }));
    }
    this.shown.sort((one, other) => Number(other.status === "air") - Number(one.status === "air"));
    const drawn = zones.map((zone) => zone.outerHTML).join();
    if (drawn !== this.zonesDrawn) setChildren("zones", zones);
    this.zonesDrawn = drawn;

    const flight = game.flights.get(selected);
    setIfChanged(byId("track"), "d", linePath(flight?.track ?? []));
    setIfChanged(byId("track"), "stroke", sideColour(flight?.side) ?? "none");
  }

  // Draws what also changes with the clock, and with panning and zooming.
  /** @param {Position} game */
  place(game, clock) {
    const { nudges } = this;
    const faces = this.shown.map(({ id }) => this.counters.get(id));
    const covered = faces.reduce((sum, face) => sum + face.width * face.height, 0);
    const crowding = Math.sqrt((this.board.width * this.board.height) / (4.5 * covered));
    const wanted = Math.min(1.25, crowding, Math.max(game.leastScale ?? 0.9, this.board.pixels / 56));
    const scale = Math.max(0.5, Math.round(wanted * 20) / 20);
    const gap = this.isSlim ? 3 : 8;
    const taken = [...this.sites.place(game)];
    const spots = new Map();
    const leaders = [];
    for (const flight of this.shown) {
      const counter = this.counters.get(flight.id);
      const [width, height] = [(counter.width + gap) * scale, (counter.height + gap) * scale];
      const home = this.board.onScreen(game.pointOf(flight, clock));
      const spotFor = ([across, down]) => ({ x: home.x + across * width, y: home.y + down * height, width, height });
      const inView = ({ x, y }, margin) =>
        x >= margin * width &&
        x <= this.board.width - margin * width &&
        y >= margin * height &&
        y <= this.board.height - margin * height;
      const free = (nudge) => {
        const spot = spotFor(nudge);
        return (inView(spot, 0.5) || !inView(home, 0)) && !taken.some((other) => overlap(spot, other));
      };
      // Keeping its last place while it moves stops a counter from flickering.
      const moving = home.x !== counter.x || home.y !== counter.y;
      counter.nudge = (moving ? [nudges[0], counter.nudge].find(free) : null) ?? nudges.find(free) ?? nudges[0];
      Object.assign(counter, { x: home.x, y: home.y });
      const spot = spotFor(counter.nudge);
      taken.push(spot);
      spots.set(flight.id, spot);
      setIfChanged(counter.node, "transform", `translate(${spot.x} ${spot.y}) scale(${scale})`);
      if (counter.nudge === nudges[0]) continue;
      const look = { class: counter.node.classList.contains("selected") ? "selected" : null };
      leaders.push(
        svg("g", { ...look, style: sideStyle(flight.side) }, [
          svg("line", { x1: home.x, y1: home.y, x2: spot.x, y2: spot.y }),
          svg("circle", { cx: home.x, cy: home.y, r: 3 }),
        ]),
      );
    }
    this.spots = spots;
    this.sites.hidePlacesUnder([...spots.values()]);
    setChildren("leaders", leaders);
    this.placeFights(game, spots);
    this.sites.drawBlow(game, spots);
  }

  /** @param {Position} game */
  placeFights(game, spots) {
    const [stars, arrows] = [[], []];
    for (const fight of game.fights.values()) {
      if (fight.over) continue;
      const { x, y } = this.board.hexOnScreen(fight.hex);
      stars.push(
        svg("path", {
          d: STAR,
          transform: `translate(${x} ${y}) scale(${Math.max(1, this.board.pixels / 48) * (fight.scale ?? 1)})`,
        }),
      );
      for (const [id, { target }] of fight.fighters) {
        if (spots.has(id) && spots.has(target))
          arrows.push(svg("path", { d: arrow(spots.get(id), spots.get(target)) }));
      }
    }
    setChildren("fights", stars);
    setChildren("arrows", arrows);
  }
}

// A path from the edge of one counter to the edge of another.
function arrow(from, to) {
  const [dx, dy] = [to.x - from.x, to.y - from.y];
  const inset = Math.min((0.36 * from.width) / Math.abs(dx), (0.3 * from.height) / Math.abs(dy));
  return `M${from.x + dx * inset} ${from.y + dy * inset}L${to.x - dx * inset} ${to.y - dy * inset}`;
}
