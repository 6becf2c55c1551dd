// Helpers that build elements. Text always goes on the page as text, and never as markup.

/** @type {<Id extends string>(id: Id) => ElementWithId<Id>} */
export const byId = (id) => /** @type {ElementWithId<typeof id>} */ (document.getElementById(id));
export const readJson = (id) => JSON.parse(byId(id).textContent);
export const targetOf = (event) => /** @type {HTMLInputElement} */ (event.target);
export const focused = () => /** @type {HTMLInputElement} */ (document.activeElement);

/** @type {(id: string, selector: string) => HTMLElement[]} */
export const findAll = (id, selector) => /** @type {HTMLElement[]} */ ([...byId(id).querySelectorAll(selector)]);

// Children may come in nested lists, and those that are null are left out.
export const flatten = (children) => children.flat(Infinity).filter((child) => child !== null);

// An attribute that is null is left out, and one that is a function handles an event.
function fill(node, attributes, children) {
  node.handlers = [];
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") {
      node[name] = (event) => void value(event); // A handler that returned false would cancel the event.
      node.handlers.push(name);
    } else if (value !== null) node.setAttribute(name, value);
  }
  node.append(...flatten(children));
  return node;
}

/** @type {ElementBuilder<HTMLElementTagNameMap>} */
export function html(tag, attributes = {}, ...children) {
  return fill(document.createElement(tag), attributes, children);
}

/** @type {ElementBuilder<SVGElementTagNameMap>} */
export function svg(tag, attributes = {}, ...children) {
  return fill(document.createElementNS(byId("map").namespaceURI, tag), attributes, children);
}

/** @type {(point: Point, attributes: Attributes, ...children: Child[]) => SVGGElement} */
export function groupAt({ x, y }, attributes, ...children) {
  return svg("g", { transform: `translate(${x} ${y})`, ...attributes }, children);
}

/** @type {(id: string, ...children: Child[]) => void} */
export function setChildren(id, ...children) {
  byId(id).replaceChildren(...flatten(children));
}

// Setting an attribute makes the browser paint again, even if its value is the same.
export function setIfChanged(node, attribute, value) {
  if (node.getAttribute(attribute) !== String(value)) node.setAttribute(attribute, value);
}

export function clip(text, most) {
  const letters = [...text];
  return letters.length > most ? `${letters.slice(0, most - 1).join("")}…` : text;
}

/** @param {Flight} flight */
export function pips({ strength, size }) {
  return size > 2 ? `${strength}/${size}` : "●".repeat(strength) + "○".repeat(size - strength);
}

// A flight that is named after its aircraft need not be given both: "Пе-2 № 1" is a Пе-2, and "la5" a La-5FN.
/** @param {Flight} flight */
export function aircraftBeside(name, flight) {
  const stem = (text) => text.toLowerCase().replace(/[^\p{L}\d]/gu, "");
  const [called, type] = [stem(name.replace(/ (№ )?\d+$/, "")), stem(flight.aircraft)];
  const isShortFor = /\d$/.test(called) && type.startsWith(called) && !/\d/.test(type.charAt(called.length));
  const isRepeated = called.startsWith(type) || isShortFor;
  return isRepeated ? "" : flight.aircraft;
}

export function isTyping({ target }) {
  return target.matches("select, textarea, input:not([type=range], [type=checkbox])");
}
