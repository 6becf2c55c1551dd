// The map as an editor: clicks, drags, a brush and a keyboard cursor.
import { Board, MOST_PIXELS_IN_A_TAP, dragWeight, hexPaths } from "./board.js";
import { Counters } from "./counters.js";
import { data, hexAt, indexById, indexOf, tr } from "./data.js";
import { byId, findAll, focused, groupAt, html, setChildren, svg, targetOf } from "./dom.js";
import { choose, chosenFlight, editor, nearestPlace, placeOf, sameKeys, useTool } from "./editor.js";
import { chosenHandles } from "./handles.js";
import { orderForm, selectFlight } from "./orders.js";
import { drawPlan, pointOf, ring, turnOfArrival } from "./planlayers.js";
import { drawSetting } from "./setting.js";
import { button, redraw, small } from "./widgets.js";

const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const PIXELS_IN_A_FINGERS_REACH = 22;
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
function asGame({ flights, sites, objectives, firedOn, contacts = [] }) {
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
    firedOn,
    event: {},
    leastScale: flights.length > 12 ? 0.72 : 0.85,
    fights: new Map(
      firsts.slice(-CONTACTS_SHOWN).map(({ hex }, number) => [number, { hex, fighters: new Map(), scale: 0.45 }]),
    ),
    pointOf: ({ id }) => counters.get(id).point,
    orderOf: ({ id }) => counters.get(id).order,
  };
}

// A site's button also says where it is and what is left of it, which a small map leaves out.
/** @param {Choice} choice */
function pieceButton([id, words]) {
  const site = editor.plan.sites.find((one) => one.id === id);
  const about = site ? small(`${hexAt(site.hex).label} · ${site.strength}/${site.size}`) : null;
  return button([words, about], () => editor.tool.piece(id), { "data-piece": id, "aria-label": words });
}

// A page may keep the map at the top of the screen, where it would cover a prompt that scrolls under it.
function revealPrompt() {
  byId("prompt").scrollIntoView({ block: "nearest" });
  byId("stage").scrollIntoView({ block: "nearest" });
  const [stage, prompt] = ["stage", "prompt"].map((id) => byId(id).getBoundingClientRect());
  const isInThePage = getComputedStyle(byId("prompt")).gridRowStart === "auto";
  if (isInThePage && prompt.top < stage.bottom && prompt.left < stage.right) scrollBy(0, prompt.top - stage.bottom);
}

/** @type {(box: Box, point: Point) => number} */
const gapTo = (box, { x, y }) =>
  Math.hypot(Math.max(0, Math.abs(box.x - x) - box.width / 2), Math.max(0, Math.abs(box.y - y) - box.height / 2));

// Of pairs of a thing and its box, the thing that is nearest to a tap, unless all are out of a finger's reach.
/** @param {Point} point */
function nearestTo(point, things) {
  const gaps = things.map(([, box]) => (box ? gapTo(box, point) : Infinity));
  const least = Math.min(...gaps);
  return least <= PIXELS_IN_A_FINGERS_REACH ? things[gaps.indexOf(least)][0] : undefined;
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
      if (!dragged && !targetOf(event).closest(".counter")) this.click(event);
    });
    surface.addEventListener("keydown", (event) => this.key(event));
    document.addEventListener("keydown", ({ key }) => key === "Escape" && editor.tool && useTool(null));
  }

  draw() {
    this.drawPrompt();
    byId("stage").classList.toggle("empty", !editor.plan);
    if (!editor.plan) return;
    if (!this.board) this.board = new Board(() => this.follow());
    if (this.boardDrawn !== data.board) {
      this.game = this.cursor = null;
      this.board.fitted ||= String(this.boardDrawn?.extent) !== String(data.board.extent);
      this.boardDrawn = data.board;
      this.board.redraw();
    }
    const { flights, sites, weather } = editor.plan;
    this.isCramped = this.board.isSmall();
    const counterTexts = JSON.stringify([
      this.isCramped,
      data.sides,
      flights.map(({ id, shortName, aircraft, side }) => [id, shortName, aircraft, side]),
    ]);
    if (counterTexts !== this.counterTexts)
      this.counters = new Counters(this.board, flights, (id) => this.clickFlight(id), this.isCramped);
    this.counterTexts = counterTexts;
    const wanted = new Map(editor.tool?.pieces ?? []);
    this.game = asGame(editor.plan);
    if (this.isCramped) Object.assign(this.game, { isCramped: true, leastScale: 0.9, wanted: new Set(wanted.keys()) });
    this.counters.update(this.game, chosenFlight()?.id);
    for (const node of byId("counters").querySelectorAll("g"))
      node.classList.toggle("aside", Boolean(editor.tool) && !wanted.has(node.dataset.flight));
    byId("pieces").classList.toggle("focused", Boolean(chosenFlight()) && !editor.tool);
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

  // The counters change their form as a phone zooms in or out.
  follow() {
    if (this.game && this.isCramped !== this.board.isSmall()) this.draw();
    else this.place();
  }

  drawPrompt() {
    const { tool } = editor;
    redraw(
      byId("prompt"),
      !tool
        ? []
        : [
            html("span", { role: "status" }, tool.prompt),
            button(tool.goesOn || tool.paint ? tr("Done") : tr("Cancel"), () => useTool(null), { class: "plain" }),
            tool.pieces?.length ? html("div", { class: "pieces" }, tool.pieces.map(pieceButton)) : null,
          ],
    );
    if (tool && tool !== this.tool) {
      revealPrompt();
      // Somebody who chose the tool with the keyboard needs the focus to follow.
      if (focused().matches(":focus-visible"))
        (tool.hex || tool.paint ? byId("pieces") : (findAll("prompt", "[data-piece]")[0] ?? byId("pieces"))).focus();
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
    const marks = this.wanted.map((site) => this.counters.sites.marks.get(site.id)).filter(Boolean);
    const rings = marks.map((mark) => groupAt(mark, { class: "wanted" }, svg("circle", { r: 12 })));
    const isAfterSites = this.wanted.length > 0;
    for (const node of findAll("sites", "[data-site], .objective"))
      node.classList.toggle("aside", isAfterSites && !this.wanted.some(({ id }) => id === node.dataset.site));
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
    const flight = chosenFlight();
    const turn = place && flight?.reach !== undefined && turnOfArrival(flight, indexOf(place));
    const hex = place ? hexAt(place).label : "";
    byId("pointed").textContent = turn ? tr("{hex}, within reach in turn {turn}", { hex, turn }) : hex;
    this.place();
  }

  // Where handles overlap, the one on top need not be the one that was meant. Each is as wide as a finger.
  handleUnder(event) {
    if (!this.handles || !event.target.closest("#pieces") || this.board.pointers.size) return undefined;
    if (!this.isByFinger || event.target.closest(".counter"))
      return this.handles[event.target.closest("[data-handle]")?.dataset.handle];
    const point = this.board.pointOnStage(event);
    const spots = this.handles.map((handle) => [handle, { ...this.board.onScreen(handle), width: 0, height: 0 }]);
    return nearestTo(point, spots);
  }

  // A handle or the brush takes the press away from the board, which would pan.
  press(event) {
    this.isByFinger = event.pointerType === "touch";
    const handle = this.handleUnder(event);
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
      (held.to ||
        dragWeight(event) * Math.hypot(event.clientX - held.from[0], event.clientY - held.from[1]) >
          MOST_PIXELS_IN_A_TAP)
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

  // A site's label stands for the site, and a finger need only land near what it is after.
  click(event) {
    const { tool } = editor;
    const { site: id, hex } = /** @type {HTMLElement} */ (targetOf(event).closest("[data-hex]"))?.dataset ?? {};
    const site = editor.plan.sites.find((one) => one.id === id);
    if (this.wanted.includes(site)) tool.piece(id);
    else if (site && !tool) this.clickHex(site.hex);
    else if (hex && tool?.hex && this.board.isFar()) this.clickHex(placeOf(hex));
    // The label of one site must not pick another beside it.
    else if (site && !tool.hex && !tool.paint) return;
    else if (!this.isByFinger || tool?.hex || !this.tapNear(this.board.pointOnStage(event)))
      this.clickHex(this.placeUnder(event));
  }

  // Picks the nearest site or counter that can be picked. Returns whether there was one within a finger's reach.
  /** @param {Point} point */
  tapNear(point) {
    const { tool } = editor;
    const isWanted = (id) => !tool || tool.pieces?.some(([own]) => own === id);
    const counters = [...this.counters.spots].filter(([id]) => isWanted(id));
    const pick = nearestTo(point, [
      ...this.wanted.map((site) => [() => tool.piece(site.id), this.counters.sites.marks.get(site.id)]),
      ...counters.map(([id, spot]) => [() => this.clickFlight(id), spot]),
    ]);
    pick?.();
    return Boolean(pick);
  }

  clickFlight(id) {
    const flight = editor.plan.flights.find((one) => one.id === id);
    if (editor.tool) editor.tool.piece?.(id);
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
