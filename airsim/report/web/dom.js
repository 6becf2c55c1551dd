// The page's data, and helpers that put it on the page as text and never as markup.

export const byId = (id) => document.getElementById(id);
export const wantedSide = () => new URLSearchParams(location.hash.slice(1)).get("side") ?? "";
export const chosenView = wantedSide() && JSON.parse(byId("views").textContent).find((view) => view.viewer === wantedSide());
export const data = { ...JSON.parse(byId("data").textContent), ...chosenView };
export const sideColours = new Map(data.sides);

// A side's view holds an enemy site that it finds in this phase, to be shown from then on.
export const isCharted = (site) => site.known || [null, site.side].includes(data.viewer);

function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children.filter((child) => child !== null));
  return node;
}

export function html(tag, attributes = {}, ...children) {
  return fill(document.createElement(tag), attributes, children);
}

export function svg(tag, attributes = {}, ...children) {
  return fill(document.createElementNS(byId("map").namespaceURI, tag), attributes, children);
}

export function say(key, values = {}) {
  return data.text[key].replace(/\{(\w+)\}/g, (_, name) => values[name]);
}

export function clip(text, most) {
  const letters = [...text];
  return letters.length > most ? `${letters.slice(0, most - 1).join("")}…` : text;
}

export function hexAt([column, row]) {
  const [x, y, , label] = data.board.hexes[(column - 1) * data.board.rows + row - 1];
  return { x, y, label };
}

export function pips({ strength, size }) {
  return size > 2 ? `${strength}/${size}` : "●".repeat(strength) + "○".repeat(size - strength);
}
