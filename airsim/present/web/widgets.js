// Buttons, and redrawing a panel without disturbing whoever is typing or clicking in it.
import { flatten, focused, html, svg } from "./dom.js";

const MOST_LETTERS_BESIDE_A_LABEL = 20;
const ICON_SHAPES = {
  remove: "M4 4l8 8M12 4l-8 8",
  pick: "M8 1v4M8 11v4M1 8h4M11 8h4M4 8a4 4 0 1 0 8 0a4 4 0 1 0-8 0",
  undo: "M6 2L2 6l4 4M2 6h8a4 4 0 0 1 0 8H7",
  redo: "M10 2l4 4l-4 4M14 6H6a4 4 0 0 0 0 8h3",
  rename: "M2 14l1-4l8-8l3 3l-8 8zM9 4l3 3",
  delete: "M2 4h12M6 4V2h4v2M4 4l1 10h6l1-10",
  back: "M10 3L5 8l5 5",
  up: "M8 14V2M3 7l5-5l5 5",
  down: "M8 2v12M3 9l5 5l5-5",
  copy: "M6 6h8v8H6zM3 10H2V2h8v1",
};

// The value of an attribute such as `disabled`, which is either there or not.
export const when = (condition) => (condition ? "" : null);
export const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);
export const note = (text) => html("p", { class: "note" }, text);
/** @param {Child[]} children */
export const span = (...children) => html("span", {}, children);
export const bold = (text) => html("b", {}, text);
export const small = (text) => html("small", {}, text);
export const subheading = (text) => html("h3", {}, text);
/** @type {(value: string, words: string) => Choice} */
export const pair = (value, words) => [value, words];
/** @param {Child[]} children */
export const row = (...children) => html("div", { class: "row" }, children);
// `redraw` matches old and new elements by their keys.
/** @type {(key: string, ...children: Child[]) => HTMLElement} */
export const keyed = (key, ...children) => html("div", { "data-key": key }, children);
// A heading is shown only if there is something under it.
export const headed = (heading, items) => (items.length ? [subheading(heading), ...items] : []);

/** @type {(content: Child, onclick: Handler, attributes?: Attributes) => HTMLButtonElement} */
export function button(content, onclick, attributes = {}) {
  return html("button", { type: "button", onclick, ...attributes }, content);
}

/** @type {(icon: keyof ICON_SHAPES, label: string, onclick: Handler, attributes?: Attributes) => HTMLElement} */
export function iconButton(icon, label, onclick, attributes = {}) {
  const picture = svg("svg", { viewBox: "0 0 16 16" }, svg("path", { d: ICON_SHAPES[icon] }));
  return button(picture, onclick, { class: "icon", title: label, "aria-label": label, ...attributes });
}

/** @type {(options: Choice[], value: string, onchoose: (value: string) => void, attributes?: Attributes) => Element} */
export function menu(options, value, onchoose, attributes = {}) {
  return html(
    "select",
    { onchange: ({ target }) => onchoose(target.value), ...attributes },
    options.map(([own, words]) => html("option", { value: own, selected: when(own === value) }, words)),
  );
}

export function labelled(words, input) {
  if (!input.matches("span")) input.setAttribute("aria-label", capital(words));
  const isLong = [...(input.options ?? [])].some((option) => option.text.length > MOST_LETTERS_BESIDE_A_LABEL);
  return html("label", { class: isLong ? "field long" : "field" }, html("span", {}, capital(words)), input);
}

/** @type {(words: string, ...rest: Parameters<typeof menu>) => Element} */
export const labelledMenu = (words, ...rest) => labelled(words, menu(...rest));

/** @type {(summary: string, attributes: Attributes, ...children: Child[]) => Element} */
export function foldable(summary, attributes, ...children) {
  return html("details", attributes, html("summary", {}, summary), children);
}

// Makes a node that is on the page look and act like a new one.
function updateNode(old, fresh) {
  if (old.nodeName !== fresh.nodeName || old.dataset?.key !== fresh.dataset?.key) {
    old.replaceWith(fresh);
    return;
  }
  if (old.nodeType === Node.TEXT_NODE) {
    if (old.data !== fresh.data) old.data = fresh.data;
    return;
  }
  const typedIn = old === focused() && old.value !== old.defaultValue && fresh.defaultValue === old.defaultValue;
  const { value, checked } = fresh;
  for (const name of new Set([...old.getAttributeNames(), ...fresh.getAttributeNames()])) {
    const wanted = fresh.getAttribute(name);
    if (wanted === old.getAttribute(name) || (name === "open" && !fresh.dataset.forced)) continue;
    if (wanted === null) old.removeAttribute(name);
    else old.setAttribute(name, wanted);
  }
  for (const name of [...old.handlers, ...fresh.handlers]) old[name] = fresh[name];
  old.handlers = fresh.handlers;
  redraw(old, ...fresh.childNodes);
  if (old.matches("select") || (old.matches("textarea, input:not([type=file])") && !typedIn)) {
    if (old.value !== value) old.value = value;
    if (checked !== undefined) old.checked = checked;
  }
}

// Nodes that are still wanted stay the same nodes, and so keep their focus and a half-made click.
/** @type {(parent: Element, ...children: Child[]) => void} */
export function redraw(parent, ...children) {
  const fresh = flatten(children);
  const keys = new Set(fresh.map((node) => node.dataset?.key));
  let old = /** @type {KeyedNode} */ (parent.firstChild);
  for (const node of fresh) {
    const key = node.dataset?.key;
    let same = old;
    while (key !== undefined && same && same.dataset?.key !== key) same = same.nextSibling;
    if (!same || (key === undefined && same.dataset?.key !== undefined && keys.has(same.dataset.key))) {
      parent.insertBefore(node, old);
      continue;
    }
    while (old !== same) old = removeNode(old);
    old = same.nextSibling;
    updateNode(same, node);
  }
  while (old) old = removeNode(old);
}

// Returns the next node. A field that is removed while it has the focus must not report a change.
function removeNode(node) {
  const next = node.nextSibling;
  if (node.contains(focused())) focused().onchange = null;
  node.remove();
  return next;
}
