// Sites and airfields, and the fire between them and the flights, as they stand at the current event.
import { byId, hexAt, say, sideColours, svg } from "./dom.js";

const SITE_SHAPES = { airfield: "M-7-7H7V7H-7z", flak: "M0-9L9 7H-9z", target: "M0-9L9 0L0 9L-9 0z" };
const BAR_WIDTH = 24;
const LINE_HEIGHT = 13;
export const STAR = "M0-30L7-12L26-15L14 0L26 15L7 12L0 30L-7 12L-26 15L-14 0L-26-15L-7-12z";

export function overlap(one, other) {
  return Math.abs(one.x - other.x) < (one.width + other.width) / 2 - 0.5 &&
    Math.abs(one.y - other.y) < (one.height + other.height) / 2 - 0.5;
}

function siteLabel(site) {
  const notes = site.strength
    ? [site.strength < site.size && `${site.strength}/${site.size}`, !site.known && say("hidden")]
    : [say("destroyed")];
  const note = notes.filter(Boolean).join(", ");
  return site.shortName + (note && ` (${note})`);
}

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
  constructor(board) {
    this.board = board;
  }

  // Returns the boxes on the screen that counters should keep off.
  place(game) {
    const sites = [...game.sites.values()];
    const { x, y, pixels, width } = this.board;
    const view = JSON.stringify([x, y, pixels, width, sites.map((site) => ({ ...site, zone: null }))]);
    if (view !== this.view) [this.view, this.boxes] = [view, this.draw(sites)];
    return this.boxes;
  }

  draw(sites) {
    const boxes = sites.map((site) => ({ ...this.board.onScreen(hexAt(site.hex)), width: 18, height: 18 }));
    byId("sites").replaceChildren(...sites.map((site, index) => {
      const { x, y } = boxes[index];
      const label = siteLabel(site);
      const half = label.length * 3.5;
      const inside = x > 0 && x < this.board.width;
      const shift = inside ? Math.min(Math.max(x, half), this.board.width - half) - x : 0;
      const places = [16, -22, 16 + LINE_HEIGHT, -22 - LINE_HEIGHT].map((down) => (
        { x: x + shift, y: y + down, width: 2 * half, height: LINE_HEIGHT }
      ));
      const box = places.find((place) => !boxes.some((other) => overlap(place, other))) ?? places[0];
      boxes.push(box);
      return svg(
        "g",
        { transform: `translate(${x} ${y})`, fill: sideColours.get(site.side), "data-site": site.id, "data-strength": site.strength },
        svg("path", { class: "mark", d: SITE_SHAPES[site.kind] }),
        ...damageMarks(site),
        svg("text", { x: shift, y: box.y - y + 4 }, label),
      );
    }));
    return boxes;
  }

  // A line from whoever fires, and a burst on whatever is fired at. `spots` says where the counters are.
  drawBlow(game, spots) {
    const { blow } = game;
    if (!blow) {
      byId("blow").replaceChildren();
      return;
    }
    const site = this.board.onScreen(hexAt(game.sites.get(blow.site).hex));
    const spot = spots.get(blow.flight);
    // A counter is met at a corner, which leaves its words clear. One that is shot down has no counter.
    const flight = spot
      ? { x: spot.x + (site.x < spot.x ? -0.45 : 0.45) * spot.width, y: spot.y + (site.y < spot.y ? -0.42 : 0.42) * spot.height }
      : this.board.onScreen(hexAt(game.flights.get(blow.flight).hex));
    const [from, to] = blow.kind === "flak" ? [site, flight] : [flight, site];
    byId("blow").replaceChildren(svg(
      "g", { class: blow.kind },
      svg("line", { x1: from.x, y1: from.y, x2: to.x, y2: to.y }),
      svg("path", { d: STAR, transform: `translate(${to.x} ${to.y}) scale(0.45)` }),
    ));
  }
}
