// What is being edited. The app and the briefing each supply their own `store` and `draw`.
import { data, hexAt, indexOf, placeAt } from "./data.js";

/** @type {Editor} */
export const editor = {
  values: {},
  plan: null,
  problems: [],
  cards: {},
  selected: [],
  tool: null,
  store: () => {},
  draw: () => {},
  drawPanels: () => {},
};

export const isRecord = (value) => value !== null && typeof value === "object" && !Array.isArray(value);
/** @param {Keys} keys */
const beginsWith = (keys, opening) => opening.every((key, index) => keys[index] === key);
export const sameKeys = (one, other) => one.length === other.length && beginsWith(one, other);
/** @param {Keys} keys */
export const idsAt = (keys) => entriesAt(keys).map(([id]) => id);
/** @param {Keys} keys */
export const listAt = (keys) => [valueAt(keys) ?? []].flat();
/** @param {Keys} keys */
export const isGiven = (keys) => valueAt(keys) !== null;
/** @param {Keys} keys */
export const entriesAt = (keys) => (isRecord(valueAt(keys)) ? Object.entries(valueAt(keys)) : []);

/** @param {Keys} keys @returns {Value} */
export function valueAt(keys, values = editor.values) {
  return keys.reduce(
    (holder, key) => (holder !== null && typeof holder === "object" && Object.hasOwn(holder, key) ? holder[key] : null),
    values,
  );
}

// Returns a copy with the value at those keys. Null removes it, along with whatever that leaves empty.
/** @param {Keys} keys */
function withValue(holder, keys, value) {
  const [key, ...rest] = keys;
  if (key === undefined) return value;
  if (typeof key === "number") {
    const items = Array.isArray(holder) ? [...holder] : [];
    const inner = withValue(items[key], rest, value) ?? (rest.length ? {} : null);
    items.splice(key, 1, ...(inner === null ? [] : [inner]));
    return items.length ? items : null;
  }
  const entries = new Map(isRecord(holder) ? Object.entries(holder) : []);
  entries.set(key, withValue(entries.get(key), rest, value));
  if (entries.get(key) === null) entries.delete(key);
  return entries.size ? Object.fromEntries(entries) : null;
}

// Plain changes show at once. Those that only airsim can judge, such as a new name, show once it has answered.
/** @param {Change[]} changes */
export function edit(...changes) {
  for (const { keys, value, typed, ...more } of changes) {
    if (!Object.keys(more).length)
      editor.values = withValue(editor.values, keys, value ?? (typed?.trim() || null)) ?? {};
  }
  editor.store(changes);
  editor.draw();
}

/** @param {Keys} keys */
export function choose(keys) {
  Object.assign(editor, { selected: keys, tool: null });
  editor.draw();
}

/** @param {Tool} tool */
export function useTool(tool) {
  editor.tool = tool;
  editor.draw();
}

/** @param {Keys} keys */
export function problemsUnder(keys) {
  return editor.problems.filter((problem) => beginsWith(problem.keys, keys));
}

export function nameOf(id) {
  const { flights = [], sites = [], objectives = [] } = editor.plan ?? {};
  return [...flights, ...sites, ...objectives].find((piece) => piece.id === id)?.name ?? id;
}

// The flights of a `count` share one entry of the file. This finds the first of them.
export const flightOfEntry = (id) => editor.plan?.flights.find((flight) => flight.entry === id);
export const entryName = (id) => flightOfEntry(id)?.entryName ?? nameOf(id);

export function chosenFlight() {
  const [section, id] = editor.selected;
  return (section === "flights" && flightOfEntry(id)) || null;
}

// A value on one line, as YAML.
export function inline(value) {
  if (Array.isArray(value)) return `[${value.map(inline).join(", ")}]`;
  if (isRecord(value)) {
    const entries = Object.entries(value).map(([key, one]) => `${inline(key)}: ${inline(one)}`);
    return `{${entries.join(", ")}}`;
  }
  const plain =
    typeof value !== "string" || /^(?!(null|y|n|yes|no|on|off)$)\p{L}[\p{L}\d_-]*$|^[1-9]\d?$/iu.test(value);
  return plain ? String(value) : JSON.stringify(value);
}

// For each board, the places of its hexes by their numbers and names.
const spellings = new WeakMap();
const [CYRILLIC_TWINS, LATIN_TWINS] = ["авеёікмнорстух", "abeeikmhopctyx"];

// A name as airsim compares it, whatever its case and its spacing.
const loosely = (name) =>
  name
    .normalize("NFC")
    .toLowerCase()
    .replace(/ё/g, "е")
    .replace(/[\s_№\u2010-\u2015-]+/g, " ");

// The column and row that a name such as H6, 8/6 or [8, 6] spells.
function spelledPlace(text) {
  const numbers = /^\[ ?(\d+) ?, ?(\d+) ?\]$/.exec(text);
  if (numbers || data.board.hasLabels) return numbers?.slice(1);
  const latin = [...loosely(text).replace(/ /g, "")].map((one) => LATIN_TWINS[CYRILLIC_TWINS.indexOf(one)] ?? one);
  const [, letters, line] = /^([a-z]{1,2})(\d{1,3})$/.exec(latin.join("")) ?? [];
  if (!letters) return /^(\d{1,3}) ?\/ ?(\d{1,3})$/.exec(text)?.slice(1);
  return [[...letters].reduce((column, letter) => 26 * column + parseInt(letter, 36) - 9, 0), line];
}

// The hex that a value of the file stands for, or null.
/** @returns {Place | null} */
export function placeOf(value) {
  if (!data.board || value === null || isRecord(value)) return null;
  if (Array.isArray(value)) {
    const [column, line] = value.map(Number);
    return column >= 1 && column <= data.board.columns && line >= 1 && line <= data.board.rows ? [column, line] : null;
  }
  if (!spellings.has(data.board)) {
    const places = new Map();
    data.board.hexes.forEach(([, , number, name], index) =>
      places.set(number, placeAt(index)).set(name, placeAt(index)),
    );
    spellings.set(data.board, places);
  }
  const [text, others] = [String(value), editor.plan?.spellings ?? []];
  return (
    spellings.get(data.board).get(text) ??
    others.find(([name]) => name === value)?.[1] ??
    placeOf(spelledPlace(text) ?? null) ??
    (data.board.hasLabels ? spellings.get(data.board).get(text.toUpperCase()) : null) ??
    others.find(([name]) => typeof name === "string" && /\p{L}/u.test(name) && loosely(name) === loosely(text))?.[1] ??
    null
  );
}

// The number that a value of the file stands for, or NaN. It may have a decimal comma.
export function numberOf(value) {
  const isNumber =
    /^[-+]?(\d+([.,]\d*)?|[.,]\d+)(e[-+]?\d\d?)?$/i.test(value) && !/^[-+]?[1-9]\d{0,2},000$/.test(value);
  return isNumber ? Number(String(value).replace(",", ".")) : NaN;
}

// How the file should spell a hex at those keys. The `map` section cannot use the names that it defines.
/** @param {Place} place @param {Keys} keys */
export function hexValue(place, keys = []) {
  const name = keys[0] === "map" ? data.board.hexes[indexOf(place)][2] : hexAt(place).label;
  return name.startsWith("[") || keys[1] === "labels" || keys[1] === "numbering" ? place : name;
}

/** @type {(point: Point) => Place | null} */
export function nearestPlace({ x, y }) {
  const { flat, hexes } = data.board;
  const [across, down] = flat ? [Math.sqrt(3) / 2, 1] : [1, Math.sqrt(3) / 2];
  const [column, line] = [Math.round((x - hexes[0][0]) / across) + 1, Math.round((y - hexes[0][1]) / down) + 1];
  const gap = (place) => Math.hypot(hexAt(place).x - x, hexAt(place).y - y);
  return (
    [-1, 0, 1]
      .flatMap((right) => [-1, 0, 1].map((below) => placeOf([column + right, line + below])))
      .filter((place) => place && gap(place) < 0.6)
      .sort((one, other) => gap(one) - gap(other))[0] ?? null
  );
}

export function hexesApart(one, other) {
  const [dx, dy] = [hexAt(other).x - hexAt(one).x, hexAt(other).y - hexAt(one).y];
  const [lines, along] = data.board.flat ? [dx, dy] : [dy, dx];
  const q = (2 * lines) / Math.sqrt(3);
  return Math.round((Math.abs(q) + Math.abs(along - q / 2) + Math.abs(along + q / 2)) / 2);
}
