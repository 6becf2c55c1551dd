// The hex map, with pan and zoom.
import { addTo, data, hexAt } from "./data.js";
import { byId, isTyping, svg } from "./dom.js";

// Browsers set very small type badly, so a hex is drawn this many units across.
export const UNITS = 100;
const HEXES_ACROSS_A_TILE = 10;
const LEAST_PIXELS_FOR_NUMBERS = 28;
const PIXELS_ACROSS_A_PHONE = 500;
const MOST_PIXELS = 220;
export const MOST_PIXELS_IN_A_TAP = 5;
// How much of a pointer's travel counts toward a drag. A finger slips further than a mouse while it taps.
export const dragWeight = ({ pointerType }) => (pointerType === "touch" ? 0.4 : 1);

function hexShape([x, y]) {
  const corners = [0, 1, 2, 3, 4, 5].map((corner) => {
    const angle = ((60 * corner + (data.board.flat ? 0 : 30)) * Math.PI) / 180;
    const point = [x + Math.cos(angle) / Math.sqrt(3), y + Math.sin(angle) / Math.sqrt(3)];
    return point.map((number) => (number * UNITS).toFixed(1)).join(" ");
  });
  return `M${corners.join("L")}z`;
}

/** @param {Outline} outline */
export function areaPath(outline, attributes) {
  const d = outline.map((loop) => `M${loop.map((number) => (number * UNITS).toFixed(1)).join(" ")}z`).join("");
  return svg("path", { d, ...attributes });
}

/** @param {Place[]} places */
export function linePath(places) {
  const points = places.map(hexAt).map(({ x, y }) => `${x * UNITS} ${y * UNITS}`);
  return points.length ? `M${points.join("L")}` : "";
}

// A browser skips the tiles that are out of sight, which it cannot do with parts of one long path.
function tilesOf(indices) {
  const { rows } = data.board;
  const tile = (index) =>
    `${Math.floor(index / rows / HEXES_ACROSS_A_TILE)} ${Math.floor((index % rows) / HEXES_ACROSS_A_TILE)}`;
  const tiles = new Map();
  for (const index of indices) addTo(tiles, tile(index), data.board.hexes[index]);
  return [...tiles.values()];
}

export function hexPaths(indices, attributes) {
  return tilesOf(indices).map((hexes) => svg("path", { d: hexes.map(hexShape).join(""), ...attributes }));
}

function drawHexes() {
  const { hexes, picture, extent } = data.board;
  const layer = byId("hexes");
  layer.replaceChildren();
  if (picture) {
    layer.after(byId("bands")); // A picture reaches past the edge of the hexes, and would cover them.
    const [left, top, right, bottom] = extent.map((number) => number * UNITS);
    const area = { x: left, y: top, width: right - left, height: bottom - top };
    layer.append(svg("image", { href: picture.url, opacity: picture.opacity, preserveAspectRatio: "none", ...area }));
  }
  for (const colour of new Set(hexes.map((hex) => hex[4]))) {
    const own = [...hexes.keys()].filter((index) => hexes[index][4] === colour);
    layer.append(
      ...hexPaths(own, { fill: colour ?? (picture ? "none" : "#fbfaf6"), "fill-opacity": picture ? 0.5 : 1 }),
    );
  }
  layer.append(svg("g", { id: "numbers" }));
  return tilesOf(hexes.keys()).map((own) => ({ hexes: own, numbers: null }));
}

export class Board {
  constructor(onChange) {
    this.onChange = onChange;
    this.pointers = new Map();
    this.fitted = true; // The reader has neither panned nor zoomed.
    this.dragged = 0;
    // The origin of the map on the screen, the pixels to a hex, and the size of the stage.
    this.x = this.y = this.pixels = this.width = this.height = 0;
    this.tiles = drawHexes();
    const map = byId("pieces");
    map.addEventListener(
      "wheel",
      (event) => {
        event.preventDefault();
        this.zoom(Math.exp(-Math.sign(event.deltaY) * 0.15), this.pointOnStage(event));
      },
      { passive: false },
    );
    map.addEventListener("pointerdown", (event) => {
      this.pointers.set(event.pointerId, this.pointOnStage(event));
      this.dragged = 0;
    });
    window.addEventListener("pointermove", (event) => this.drag(event));
    const release = (event) => this.pointers.delete(event.pointerId);
    window.addEventListener("pointerup", release);
    window.addEventListener("pointercancel", release);
    document.addEventListener("keydown", (event) => {
      const factor = { "+": 1.4, "=": 1.4, "-": 1 / 1.4, 0: 0 }[event.key];
      if (factor === undefined || event.ctrlKey || event.altKey || event.metaKey || isTyping(event)) return;
      if (factor) this.zoom(factor);
      else this.fit();
    });
    byId("zoom-in").addEventListener("click", () => this.zoom(1.4));
    byId("zoom-out").addEventListener("click", () => this.zoom(1 / 1.4));
    byId("zoom-fit").addEventListener("click", () => this.fit());
    new ResizeObserver(() => this.resize()).observe(byId("stage"));
  }

  redraw() {
    this.tiles = drawHexes();
    this.whole = null;
    this.resize();
  }

  // Returns the pixels to a hex at which the whole map shows.
  measure() {
    const [left, top, right, bottom] = data.board.extent;
    ({ width: this.width, height: this.height } = byId("stage").getBoundingClientRect());
    byId("stage").classList.toggle("narrow", this.isNarrow());
    const margin = this.isNarrow() ? 0.3 : 1;
    const pixels = Math.min(this.width / (right - left + margin), this.height / (bottom - top + margin), MOST_PIXELS);
    this.leastPixels = pixels / 2;
    return pixels;
  }

  // Hexes are too small to carry their numbers, or to be told apart by a finger.
  isFar() {
    return this.pixels < LEAST_PIXELS_FOR_NUMBERS;
  }

  // A phone that shows the whole map has room only for short labels.
  isSmall() {
    return this.isNarrow() && this.isFar();
  }

  isNarrow() {
    return this.width < PIXELS_ACROSS_A_PHONE;
  }

  fit() {
    const [left, top, right, bottom] = data.board.extent;
    this.pixels = this.measure();
    this.x = (this.width - (left + right) * this.pixels) / 2;
    this.y = (this.height - (top + bottom) * this.pixels) / 2;
    // On a phone the buttons stand in a row at the top, so the map moves down to be clear of them if it can.
    const spare = (this.height - (bottom - top) * this.pixels) / 2;
    if (this.isNarrow()) this.y += Math.max(0, Math.min(spare, byId("zoom").offsetHeight + 6 - spare));
    this.fitted = true;
    this.apply();
  }

  // A view that the reader has chosen keeps its zoom and its centre.
  resize() {
    if (!byId("stage").offsetWidth) return;
    if (this.fitted) {
      this.fit();
      return;
    }
    const { width, height } = this;
    this.measure();
    this.x += (this.width - width) / 2;
    this.y += (this.height - height) / 2;
    this.apply();
  }

  zoom(factor, about = { x: this.width / 2, y: this.height / 2 }) {
    const pixels = Math.min(MOST_PIXELS, Math.max(this.leastPixels, this.pixels * factor));
    this.x = about.x - ((about.x - this.x) * pixels) / this.pixels;
    this.y = about.y - ((about.y - this.y) * pixels) / this.pixels;
    this.pixels = pixels;
    this.fitted = false;
    this.apply();
  }

  // One pointer pans, and two pinch.
  drag(event) {
    const before = this.pointers.get(event.pointerId);
    if (!before) return;
    const now = this.pointOnStage(event);
    this.pointers.set(event.pointerId, now);
    this.dragged += dragWeight(event) * Math.hypot(now.x - before.x, now.y - before.y);
    const other = [...this.pointers.values()].find((point) => point !== now);
    if (other) {
      const distance = (point) => Math.hypot(point.x - other.x, point.y - other.y) || 1;
      this.zoom(distance(now) / distance(before), other);
    } else {
      this.x += now.x - before.x;
      this.y += now.y - before.y;
      this.fitted &&= this.dragged <= MOST_PIXELS_IN_A_TAP;
      this.apply();
    }
  }

  pointOnStage(event) {
    const { left, top } = byId("stage").getBoundingClientRect();
    return { x: event.clientX - left, y: event.clientY - top };
  }

  /** @param {Place} place */
  hexOnScreen(place) {
    return this.onScreen(hexAt(place));
  }

  /** @param {Point} point */
  onScreen({ x, y }) {
    return { x: this.x + x * this.pixels, y: this.y + y * this.pixels };
  }

  // Hex numbers are drawn only on the tiles that are in sight.
  drawNumbers() {
    for (const tile of this.tiles) {
      const [first, last] = [tile.hexes[0], tile.hexes.at(-1)].map(([x, y]) => this.onScreen({ x, y }));
      const shown =
        !this.isFar() &&
        first.x < this.width + this.pixels &&
        first.y < this.height + this.pixels &&
        last.x > -this.pixels &&
        last.y > -this.pixels;
      if (shown === Boolean(tile.numbers)) continue;
      tile.numbers?.remove();
      tile.numbers = !shown
        ? null
        : byId("numbers").appendChild(
            svg(
              "g",
              {},
              tile.hexes.map(([x, y, number]) => svg("text", { x: x * UNITS, y: (y - 0.28) * UNITS }, number)),
            ),
          );
    }
  }

  // If the whole board has been painted at this zoom, a CSS transform moves it, which is much faster.
  apply() {
    const { x, y, pixels, width, height, whole } = this;
    const slides = whole?.pixels === pixels && whole.width === width && whole.height === height;
    byId("map").style.transform = slides ? `translate(${Math.round(x - whole.x)}px, ${Math.round(y - whole.y)}px)` : "";
    if (!slides) {
      const [left, top, right, bottom] = data.board.extent.map((number) => number * pixels);
      const fits = x + left >= 0 && y + top >= 0 && x + right <= width && y + bottom <= height;
      this.whole = fits && this.isFar() ? { x, y, pixels, width, height } : null;
      this.drawNumbers();
      byId("world").setAttribute("transform", `translate(${x} ${y}) scale(${pixels / UNITS})`);
      byId("world").classList.toggle("far", this.isFar());
    }
    this.onChange();
  }
}
