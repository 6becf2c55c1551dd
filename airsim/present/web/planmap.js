// The map as an editor: clicks, drags, a brush and a keyboard cursor.
import { Board, MOST_PIXELS_IN_A_TAP, hexPaths } from "./board.js";
import { Counters } from "./counters.js";
import { data, hexAt, indexById, indexOf, tr } from "./data.js";
import { byId, focused, groupAt, html, setChildren, svg, targetOf } from "./dom.js";
import { choose, chosenFlight, editor, nearestPlace, sameKeys, useTool } from "./editor.js";
import { chosenHandles } from "./handles.js";
import { orderForm, selectFlight } from "./orders.js";
import { drawPlan, pointOf, ring } from "./planlayers.js";
import { drawSetting } from "./setting.js";
import { button, redraw } from "./widgets.js";

const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const PIXELS_ACROSS_A_PHONE = 500;
const CONTACTS_SHOWN = 12;
const DABS_IN_A_HEX = 3;

/** @type {(flight: PlanFlight, order: OrderForm | null) => Status} */
function statusOf(flight, order) {
  if (editor.plan.isInPlay && !flight.strength) return "destroyed";
  if (flight.lastSeen) return !flight.hex ? "unseen" : flight.inSight ? "air" : "lastSeen";
  if (!editor.plan.isInPlay) return order ? "air" : "ground";
  return flight.aloft ? "air" : "ground";
}

// The plan, in the form in which the replay's counters take a game.
/** @type {(plan: Plan) => Position} */
function asGame({ flights, sites, objectives, contacts = [] }) {
  /** @type {(flight: PlanFlight) => Counter & {order: OrderForm | null, point: Point}} */
  const counterOf = (flight) => {
    const order = orderForm(["flights", flight.entry, "orders", 0]);
    return { ...flight, status: statusOf(flight, order), order, point: flight.hex && pointOf(flight) };
  };
  const counters = indexById(flights.map(counterOf));
  const firsts = [...new Map([...contacts].reverse().map((one) => [one.flight, one])).values()];
  return {
    flights: counters,
    sites: indexById(sites),
    objectives: indexById(objectives),
    event: {},
    leastScale: flights.length > 12 ? 0.72 : 0.85,
    fights: new Map(
      firsts.slice(-CONTACTS_SHOWN).map(({ hex }, number) => [number, { hex, fighters: new Map(), scale: 0.45 }]),
    ),
    pointOf: ({ id }) => counters.get(id).point,
    orderOf: ({ id }) => counters.get(id).order,
  };
}

export class PlanMap {
  // `pieceHandles` gives the handles of whatever else can be picked up.
  constructor(pieceHandles = () => []) {
    this.pieceHandles = pieceHandles;
    const surface = byId("pieces");
    surface.setAttribute("tabindex", "0");
    surface.setAttribute("role", "application");
    surface.setAttribute("aria-label", tr("The map. Arrows move between hexes, and Enter clicks one."));
    byId("stage").append(html("output", { id: "pointed" }));
    byId("stage").addEventListener("pointerdown", (event) => this.press(event), { capture: true });
    surface.addEventListener("pointermove", (event) => this.move(event));
    surface.addEventListener("pointerup", () => this.release());
    surface.addEventListener("pointercancel", () => (this.held = null));
    surface.addEventListener("pointerleave", () => this.moveCursor(null));
    surface.addEventListener("click", (event) => {
      const dragged = this.wasHeld || this.board.dragged > MOST_PIXELS_IN_A_TAP;
      if (!dragged && !targetOf(event).closest(".counter")) this.clickHex(this.placeUnder(event));
    });
    surface.addEventListener("keydown", (event) => this.key(event));
    document.addEventListener("keydown", ({ key }) => key === "Escape" && editor.tool && useTool(null));
  }

  draw() {
    this.drawPrompt();
    byId("stage").classList.toggle("empty", !editor.plan);
    if (!editor.plan) return;
    if (!this.board) this.board = new Board(() => this.place());
    if (this.boardDrawn !== data.board) {
      this.game = this.cursor = null;
      this.board.fitted ||= String(this.boardDrawn?.extent) !== String(data.board.extent);
      this.boardDrawn = data.board;
      this.board.redraw();
    }
    const { flights, sites, weather } = editor.plan;
    const counterTexts = JSON.stringify([
      data.sides,
      flights.map(({ id, shortName, aircraft, side }) => [id, shortName, aircraft, side]),
    ]);
    if (counterTexts !== this.counterTexts)
      this.counters = new Counters(this.board, flights, (id) => this.clickFlight(id));
    this.counterTexts = counterTexts;
    this.game = { ...asGame(editor.plan), isCramped: this.board.width < PIXELS_ACROSS_A_PHONE };
    this.counters.update(this.game, chosenFlight()?.id);
    const wanted = new Map(editor.tool?.pieces ?? []);
    for (const node of byId("counters").querySelectorAll("g"))
      node.classList.toggle("aside", Boolean(editor.tool) && !wanted.has(node.dataset.flight));
    byId("counters").classList.toggle("focused", Boolean(chosenFlight()) && !editor.tool);
    this.handles = editor.tool ? [] : [...this.pieceHandles(), ...chosenHandles()];
    this.wanted = sites.filter((site) => wanted.has(site.id));
    byId("pieces").classList.toggle("aiming", Boolean(editor.tool));
    drawSetting(
      sites.filter((site) => site.course),
      weather,
    );
    drawPlan();
    this.place();
  }

  drawPrompt() {
    const { tool } = editor;
    redraw(
      byId("prompt"),
      !tool
        ? []
        : [
            html("span", { role: "status" }, tool.prompt),
            ...(tool.pieces ?? []).map(([id, words]) => button(words, () => tool.piece(id), { "data-piece": id })),
            button(tool.goesOn || tool.paint ? tr("Done") : tr("Cancel"), () => useTool(null), { class: "plain" }),
          ],
    );
    if (tool && tool !== this.tool) {
      byId("stage").scrollIntoView({ block: "nearest" });
      // Somebody who chose the tool with the keyboard needs the focus to follow.
      if (focused().matches(":focus-visible"))
        (tool.hex || tool.paint ? byId("pieces") : byId("prompt").querySelector("button")).focus();
    }
    this.tool = tool;
  }

  place() {
    if (!this.game || !this.board.pixels) return;
    this.counters.place(this.game, 0);
    const at = (point, attributes, ...children) => groupAt(this.board.onScreen(point), attributes, children);
    const handles = this.handles.map((handle, index) =>
      at(
        handle === this.held?.handle && this.held.to ? hexAt(this.held.to) : handle,
        { class: `handle ${handle.kind}`, "data-handle": index },
        svg("circle", { class: "grip", r: 15 }),
        svg("circle", { r: handle.kind === "gap" ? 7 : 9 }),
        svg("text", { y: 4 }, handle.text ?? ""),
      ),
    );
    const rings = this.wanted.map((site) => at(hexAt(site.hex), { class: "wanted" }, svg("circle", { r: 16 })));
    const cursor = this.cursor
      ? [at(hexAt(this.cursor), { class: "cursor" }, svg("circle", { r: Math.max(5, 0.45 * this.board.pixels) }))]
      : [];
    setChildren("handles", cursor, rings, handles);
  }

  placeUnder(event) {
    const [{ x, y }, { board }] = [this.board.pointOnStage(event), this];
    return nearestPlace({ x: (x - board.x) / board.pixels, y: (y - board.y) / board.pixels });
  }

  /** @param {Place} place */
  moveCursor(place) {
    if (String(place) === String(this.cursor ?? null)) return;
    this.cursor = place;
    byId("pointed").textContent = place ? hexAt(place).label : "";
    this.place();
  }

  // A handle or the brush takes the press away from the board, which would pan.
  press(event) {
    const handle = this.handles?.[event.target.closest("[data-handle]")?.dataset.handle];
    const paints = editor.tool?.paint && event.target.closest("#pieces");
    this.wasHeld = Boolean(event.isPrimary && !event.button && (handle || paints));
    if (!this.wasHeld) return;
    event.stopPropagation();
    byId("pieces").setPointerCapture(event.pointerId);
    this.held = {
      handle,
      painted: new Map(),
      from: [event.clientX, event.clientY],
      preview: byId("plans").appendChild(svg("g")),
    };
    this.move(event);
  }

  move(event) {
    if (!this.game || (this.board.pointers.size && !this.held)) return;
    const [place, { held }] = [this.placeUnder(event), this];
    if (held && !held.handle) this.paintTo(event);
    else if (
      held &&
      place &&
      (held.to || Math.hypot(event.clientX - held.from[0], event.clientY - held.from[1]) > MOST_PIXELS_IN_A_TAP)
    ) {
      held.to = place;
      if (held.handle.stretched)
        held.preview.replaceChildren(ring(held.handle.stretched(place), { class: "zone stretched" }));
    }
    this.moveCursor(place);
  }

  // A quick stroke gives only a few pointer events, so the brush is drawn along the lines between them.
  paintTo({ clientX, clientY }) {
    const { held } = this;
    const [x, y] = held.last ?? held.from;
    const steps = Math.ceil((DABS_IN_A_HEX * Math.hypot(clientX - x, clientY - y)) / this.board.pixels) || 1;
    for (let step = 1; step <= steps; step++) {
      const place = this.placeUnder({
        clientX: x + ((clientX - x) * step) / steps,
        clientY: y + ((clientY - y) * step) / steps,
      });
      if (!place || held.painted.has(String(place))) continue;
      held.preview.append(...hexPaths([indexOf(place)], { class: "painted" }));
      held.painted.set(String(place), place);
    }
    held.last = [clientX, clientY];
  }

  release() {
    const { held } = this;
    this.held = null;
    held?.preview.remove();
    if (held?.painted.size) editor.tool?.paint([...held.painted.values()]);
    else if (held?.to && !sameKeys(held.to, held.handle.place ?? [])) held.handle.drop(held.to);
    else held?.handle?.tap?.();
  }

  clickFlight(id) {
    const flight = editor.plan.flights.find((one) => one.id === id);
    if (editor.tool) editor.tool.piece(id);
    else if (!flight.lastSeen) selectFlight(flight.entry);
  }

  /** @param {Place} place */
  clickHex(place) {
    const { tool } = editor;
    if (!place) return;
    const site = this.wanted.find((one) => sameKeys(one.hex, place));
    const handle = this.handles.find((one) => one.tap && sameKeys(one.place, place));
    if (site) tool.piece(site.id);
    else if (tool?.paint) tool.paint([place]);
    else if (tool) tool.hex?.(place);
    else if (handle) handle.tap();
    else choose([]);
  }

  key(event) {
    const { board } = this;
    const place = this.cursor ??
      chosenFlight()?.hex ?? [Math.ceil(data.board.columns / 2), Math.ceil(data.board.rows / 2)];
    if (event.key === "Enter" || event.key === " ") this.clickHex(this.cursor);
    else if (ARROWS[event.key]) {
      const next = place.map((part, axis) =>
        Math.max(1, Math.min([data.board.columns, data.board.rows][axis], part + ARROWS[event.key][axis])),
      );
      const { x, y } = board.hexOnScreen(next);
      board.x += Math.max(0, board.pixels / 2 - x) - Math.max(0, x + board.pixels / 2 - board.width);
      board.y += Math.max(0, board.pixels / 2 - y) - Math.max(0, y + board.pixels / 2 - board.height);
      this.moveCursor(next);
      board.apply();
    } else return;
    event.preventDefault();
  }
}
