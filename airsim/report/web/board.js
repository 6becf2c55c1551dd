// The hex map, with pan and zoom.
import { byId, data, hexAt, svg } from "./dom.js";

// Browsers set very small type badly, so a hex is drawn this many units across.
export const UNITS = 100;
const MOST_NUMBERED = 6000;
const LEAST_PIXELS_FOR_NUMBERS = 28;
const MOST_PIXELS = 220;
export const MOST_PIXELS_IN_A_TAP = 5;

function hexShape([x, y]) {
  const corners = [0, 1, 2, 3, 4, 5].map((corner) => {
    const angle = ((60 * corner + (data.board.flat ? 0 : 30)) * Math.PI) / 180;
    const point = [x + Math.cos(angle) / Math.sqrt(3), y + Math.sin(angle) / Math.sqrt(3)];
    return point.map((number) => (number * UNITS).toFixed(1)).join(" ");
  });
  return `M${corners.join("L")}z`;
}

// An outline is a list of loops, each of them x and y by turns.
export function areaPath(outline, attributes) {
  const d = outline.map((loop) => `M${loop.map((number) => (number * UNITS).toFixed(1)).join(" ")}z`).join("");
  return svg("path", { d, ...attributes });
}

export function linePath(places) {
  const points = places.map(hexAt).map(({ x, y }) => `${x * UNITS} ${y * UNITS}`);
  return points.length ? `M${points.join("L")}` : "";
}

function drawHexes() {
  const { hexes, picture, extent } = data.board;
  const layer = byId("hexes");
  if (picture) {
    layer.after(byId("bands")); // A picture reaches past the edge of the hexes, and would cover them.
    const [left, top, right, bottom] = extent.map((number) => number * UNITS);
    const area = { x: left, y: top, width: right - left, height: bottom - top };
    layer.append(svg("image", { href: picture.url, opacity: picture.opacity, preserveAspectRatio: "none", ...area }));
  }
  const shapes = new Map();
  for (const hex of hexes) {
    const fill = hex[4] ?? (picture ? "none" : "#fbfaf6");
    shapes.set(fill, (shapes.get(fill) ?? "") + hexShape(hex));
  }
  for (const [fill, d] of shapes) layer.append(svg("path", { d, fill, "fill-opacity": picture ? 0.5 : 1 }));
  const numbers = svg("g", { id: "numbers" });
  const every = Math.ceil(hexes.length / MOST_NUMBERED);
  for (const [index, [x, y, number, label]] of hexes.entries()) {
    if (index % every === 0) numbers.append(svg("text", { x: x * UNITS, y: (y - 0.28) * UNITS }, number));
    if (label !== number) layer.append(svg("text", { class: "place", x: x * UNITS, y: (y + 0.4) * UNITS }, label));
  }
  layer.append(numbers);
}

export class Board {
  constructor(onChange) {
    this.onChange = onChange;
    this.pointers = new Map();
    drawHexes();
    const map = byId("pieces");
    map.addEventListener("wheel", (event) => {
      event.preventDefault();
      this.zoom(Math.exp(-Math.sign(event.deltaY) * 0.15), this.local(event));
    }, { passive: false });
    map.addEventListener("pointerdown", (event) => {
      this.pointers.set(event.pointerId, this.local(event));
      this.dragged = 0;
    });
    window.addEventListener("pointermove", (event) => this.drag(event));
    for (const type of ["pointerup", "pointercancel"]) {
      window.addEventListener(type, (event) => this.pointers.delete(event.pointerId));
    }
    byId("zoom-in").addEventListener("click", () => this.zoom(1.4));
    byId("zoom-out").addEventListener("click", () => this.zoom(1 / 1.4));
    byId("zoom-fit").addEventListener("click", () => this.fit());
    new ResizeObserver(() => this.resize()).observe(byId("stage"));
  }

  // Returns the pixels to a hex at which the whole map shows.
  measure() {
    const [left, top, right, bottom] = data.board.extent;
    ({ width: this.width, height: this.height } = byId("stage").getBoundingClientRect());
    const pixels = Math.min(this.width / (right - left + 1), this.height / (bottom - top + 1), MOST_PIXELS);
    this.leastPixels = pixels / 2;
    return pixels;
  }

  fit() {
    const [left, top, right, bottom] = data.board.extent;
    this.pixels = this.measure();
    this.x = (this.width - (left + right) * this.pixels) / 2;
    this.y = (this.height - (top + bottom) * this.pixels) / 2;
    this.fitted = true;
    this.apply();
  }

  // A view that the reader has chosen keeps its zoom and its centre.
  resize() {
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
    const now = this.local(event);
    this.pointers.set(event.pointerId, now);
    this.dragged += Math.hypot(now.x - before.x, now.y - before.y);
    const other = [...this.pointers.values()].find((point) => point !== now);
    if (other) {
      const span = (point) => Math.hypot(point.x - other.x, point.y - other.y) || 1;
      this.zoom(span(now) / span(before), other);
    } else {
      this.x += now.x - before.x;
      this.y += now.y - before.y;
      this.fitted &&= this.dragged <= MOST_PIXELS_IN_A_TAP;
      this.apply();
    }
  }

  local(event) {
    const { left, top } = byId("stage").getBoundingClientRect();
    return { x: event.clientX - left, y: event.clientY - top };
  }

  onScreen({ x, y }) {
    return { x: this.x + x * this.pixels, y: this.y + y * this.pixels };
  }

  apply() {
    byId("world").setAttribute("transform", `translate(${this.x} ${this.y}) scale(${this.pixels / UNITS})`);
    byId("world").classList.toggle("far", this.pixels < LEAST_PIXELS_FOR_NUMBERS);
    this.onChange();
  }
}
