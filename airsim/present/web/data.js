// The data that Python gives a page, and ways to look things up in it. The page's entry script calls `setData`.

export let data = /** @type {PageData} */ ({});

/** @param {PageData} given */
export function setData(given) {
  data = given;
}

/** @param {string} text @param {object} values */
export function fillBlanks(text, values) {
  return text.replace(/\{(\w+)\}/g, (_, name) => values[name]);
}

// Python finds the texts to translate by searching for calls to this, so each must spell its text out.
/** @param {string} text @param {object} values */
export function tr(text, values = {}) {
  return fillBlanks(data.words[text] ?? text, values);
}

/** @type {<Thing extends {id: string}>(things: Thing[]) => Map<string, Thing>} */
export const indexById = (things) => new Map(things.map((thing) => [thing.id, thing]));

// Adds a value to the list that a map holds under a key.
export function addTo(lists, key, value) {
  if (!lists.has(key)) lists.set(key, []);
  lists.get(key).push(value);
}

const sideEntry = (side) => data.sides.find(([id]) => id === side);
export const sideColour = (side) => sideEntry(side)?.[1];
export const sideStyle = (side) => `--side: ${sideColour(side) ?? "gray"}`;
export const sideName = (side) => sideEntry(side)?.[2] ?? side;

// A side's view includes the enemy sites that it finds during the phase. They stay off the map until then.
/** @param {Site} site */
export const isOnMap = (site) => site.known || !data.viewer || data.viewer === site.side;

/** @type {(place: Place) => number} */
export const indexOf = ([column, row]) => (column - 1) * data.board.rows + row - 1;
/** @type {(index: number) => Place} */
export const placeAt = (index) => [Math.floor(index / data.board.rows) + 1, (index % data.board.rows) + 1];

/** @param {Place} place */
export function hexAt(place) {
  const [x, y, , label] = data.board.hexes[indexOf(place)];
  return { x, y, label };
}

/** @type {(from: Point, to: Point, share: number) => Point} */
export const between = (from, to, share) => ({
  x: from.x + (to.x - from.x) * share,
  y: from.y + (to.y - from.y) * share,
});
