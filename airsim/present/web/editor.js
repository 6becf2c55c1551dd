// What is being edited. The app and the briefing each supply `store` and `draw`.
import { data, hexAt, indexOf } from "./dom.js";

export const editor = {
  values: {}, // as in the file; a place in it is a list of keys
  plan: null, // what airsim has made of them
  problems: [],
  cards: {},
  selected: [],
  tool: null, // what a click on the map does for now
  store: () => {},
  draw: () => {},
};

export const isRecord = (value) => value !== null && typeof value === "object" && !Array.isArray(value);
export const beginsWith = (keys, opening) => opening.every((key, index) => keys[index] === key);
export const sameKeys = (one, other) => one.length === other.length && beginsWith(one, other);
export const listAt = (keys) => [valueAt(keys) ?? []].flat();
export const entriesAt = (keys) => (isRecord(valueAt(keys)) ? Object.entries(valueAt(keys)) : []);

export function valueAt(keys, values = editor.values) {
  return keys.reduce(
    (holder, key) => (holder !== null && typeof holder === "object" && Object.hasOwn(holder, key) ? holder[key] : null),
    values,
  );
}

function withValue(holder, [key, ...rest], value) {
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

// Each change has `keys`, and a `value`, what was `typed`, or a new `name`. With none it removes.
// What only airsim can judge, such as whether a name is free, shows once it has answered.
export function edit(...changes) {
  for (const { keys, value, typed, ...more } of changes) {
    if (!Object.keys(more).length)
      editor.values = withValue(editor.values, keys, value ?? (typed?.trim() || null)) ?? {};
  }
  editor.store(changes);
  editor.draw();
}

export function choose(keys) {
  Object.assign(editor, { selected: keys, tool: null });
  editor.draw();
}

export function useTool(tool) {
  editor.tool = tool;
  editor.draw();
}

export function problemsUnder(keys) {
  return editor.problems.filter((problem) => beginsWith(problem.keys, keys));
}

export function nameOf(id) {
  const { flights = [], sites = [], objectives = [] } = editor.plan ?? {};
  return [...flights, ...sites, ...objectives].find((piece) => piece.id === id)?.name ?? id;
}

// A flight that has a count is one entry of the file, with a name of its own.
export function entryName(id) {
  const flight = editor.plan?.flights.find((one) => one.entry === id);
  return flight?.entryName ?? nameOf(id);
}

export function chosenFlight() {
  const [section, id] = editor.selected;
  return (section === "flights" && editor.plan?.flights.find((flight) => flight.entry === id)) || null;
}

// A value on one line, as YAML.
export function inline(value) {
  if (Array.isArray(value)) return `[${value.map(inline).join(", ")}]`;
  if (isRecord(value))
    return `{${Object.entries(value)
      .map(([key, one]) => `${inline(key)}: ${inline(one)}`)
      .join(", ")}}`;
  const plain =
    typeof value !== "string" || /^(?!(null|y|n|yes|no|on|off)$)\p{L}[\p{L}\d_-]*$|^[1-9]\d?$/iu.test(value);
  return plain ? String(value) : JSON.stringify(value);
}

// Hexes. A place is [column, row].

const spellings = new WeakMap();

export const placeAt = (index) => [Math.floor(index / data.board.rows) + 1, (index % data.board.rows) + 1];

export function placeOf(value) {
  if (!data.board || value === null || isRecord(value)) return null;
  if (Array.isArray(value)) {
    const [column, line] = value.map(Number);
    return column >= 1 && column <= data.board.columns && line >= 1 && line <= data.board.rows ? [column, line] : null;
  }
  if (!spellings.has(data.board)) {
    spellings.set(
      data.board,
      new Map(
        data.board.hexes.flatMap(([, , ...names], index) => names.slice(0, 2).map((name) => [name, placeAt(index)])),
      ),
    );
  }
  return (
    spellings.get(data.board).get(String(value)) ?? editor.plan?.spellings.find(([name]) => name === value)?.[1] ?? null
  );
}

// As the file should have it at those keys: the map's own entries cannot use the names that they give.
export function hexValue(place, keys = []) {
  const name = keys[0] === "map" ? data.board.hexes[indexOf(place)][2] : hexAt(place).label;
  return name.startsWith("[") || ["labels", "numbering"].includes(keys[1]) ? place : name;
}

export function nearestPlace({ x, y }) {
  const { flat, columns, rows, hexes } = data.board;
  const [across, down] = flat ? [Math.sqrt(3) / 2, 1] : [1, Math.sqrt(3) / 2];
  const [column, line] = [Math.round((x - hexes[0][0]) / across) + 1, Math.round((y - hexes[0][1]) / down) + 1];
  const gap = (place) => Math.hypot(hexAt(place).x - x, hexAt(place).y - y);
  return (
    [-1, 0, 1]
      .flatMap((right) => [-1, 0, 1].map((below) => [column + right, line + below]))
      .filter(([c, r]) => c >= 1 && c <= columns && r >= 1 && r <= rows)
      .filter((place) => gap(place) < 0.6)
      .sort((one, other) => gap(one) - gap(other))[0] ?? null
  );
}

export function hexesApart(one, other) {
  const [dx, dy] = [hexAt(other).x - hexAt(one).x, hexAt(other).y - hexAt(one).y];
  const [lines, along] = data.board.flat ? [dx, dy] : [dy, dx];
  const q = (2 * lines) / Math.sqrt(3);
  return Math.round((Math.abs(q) + Math.abs(along - q / 2) + Math.abs(along + q / 2)) / 2);
}
