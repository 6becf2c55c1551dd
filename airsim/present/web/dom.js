// The page's data, and helpers that put it on the page as text and never as markup.

export const byId = (id) => document.getElementById(id);
export const wantedSide = () => new URLSearchParams(location.hash.slice(1)).get("side") ?? "";
export const chosenView =
  wantedSide() && JSON.parse(byId("views").textContent).find((view) => view.viewer === wantedSide());
export const data = { ...JSON.parse(byId("data").textContent), ...chosenView };
const sideEntry = (side) => data.sides.find(([id]) => id === side);
export const sideColour = (side) => sideEntry(side)?.[1];
export const sideName = (side) => sideEntry(side)?.[2] ?? side;

// A side's view holds an enemy site that it finds in this phase, to be shown from then on.
export const isCharted = (site) => site.known || !data.viewer || data.viewer === site.side;

// An attribute that is null is left out, and one that is a function handles an event.
function fill(node, attributes, children) {
  node.handlers = [];
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") {
      node[name] = (event) => void value(event); // A handler that returned false would cancel the event.
      node.handlers.push(name);
    } else if (value !== null) node.setAttribute(name, value);
  }
  node.append(...children.filter((child) => child !== null));
  return node;
}

export function html(tag, attributes = {}, ...children) {
  return fill(document.createElement(tag), attributes, children);
}

export function svg(tag, attributes = {}, ...children) {
  return fill(document.createElementNS(byId("map").namespaceURI, tag), attributes, children);
}

export function filled(text, values) {
  return text.replace(/\{(\w+)\}/g, (_, name) => values[name]);
}

// The page is given the translation of each text that a script spells out in a call to this.
export function tr(text, values = {}) {
  return filled(data.words[text] ?? text, values);
}

export function clip(text, most) {
  const letters = [...text];
  return letters.length > most ? `${letters.slice(0, most - 1).join("")}…` : text;
}

export const indexOf = ([column, row]) => (column - 1) * data.board.rows + row - 1;

export function hexAt(place) {
  const [x, y, , label] = data.board.hexes[indexOf(place)];
  return { x, y, label };
}

export function pips({ strength, size }) {
  return size > 2 ? `${strength}/${size}` : "●".repeat(strength) + "○".repeat(size - strength);
}

export function isTyping({ target }) {
  return target.matches("select, textarea, input:not([type=range], [type=checkbox])");
}
