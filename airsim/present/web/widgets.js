// Buttons, and redrawing a panel without disturbing whoever is typing or clicking in it.
import { html, svg } from "./dom.js";

const MOST_LETTERS_BESIDE_A_LABEL = 20;
const ICON_SHAPES = {
  remove: "M4 4l8 8M12 4l-8 8",
  pick: "M8 1v4M8 11v4M1 8h4M11 8h4M4 8a4 4 0 1 0 8 0a4 4 0 1 0-8 0",
  undo: "M6 2L2 6l4 4M2 6h8a4 4 0 0 1 0 8H7",
  redo: "M10 2l4 4l-4 4M14 6H6a4 4 0 0 0 0 8h3",
  rename: "M2 14l1-4l8-8l3 3l-8 8zM9 4l3 3",
  delete: "M2 4h12M6 4V2h4v2M4 4l1 10h6l1-10",
  back: "M10 3L5 8l5 5",
};

export const when = (condition) => (condition ? "" : null);
export const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);
export const note = (text) => html("p", { class: "note" }, text);
export const row = (...children) => html("div", { class: "row" }, ...children);

export function button(text, onclick, attributes = {}) {
  return html("button", { type: "button", onclick, ...attributes }, ...[text].flat());
}

export function iconButton(icon, label, onclick, attributes = {}) {
  const picture = svg("svg", { viewBox: "0 0 16 16" }, svg("path", { d: ICON_SHAPES[icon] }));
  return button(picture, onclick, { class: "icon", title: label, "aria-label": label, ...attributes });
}

// `options` are pairs of a value and its words.
export function menu(options, value, onchoose, attributes = {}) {
  return html(
    "select",
    { onchange: ({ target }) => onchoose(target.value), ...attributes },
    ...options.map(([own, words]) => html("option", { value: own, selected: when(own === value) }, words)),
  );
}

export function labelled(words, ...controls) {
  if (!controls[0].matches("span")) controls[0].setAttribute("aria-label", capital(words));
  const isLong = [...(controls[0].options ?? [])].some((option) => option.text.length > MOST_LETTERS_BESIDE_A_LABEL);
  return html("label", { class: isLong ? "field long" : "field" }, html("span", {}, capital(words)), ...controls);
}

function update(old, fresh) {
  if (old.nodeName !== fresh.nodeName || old.dataset?.key !== fresh.dataset?.key) {
    old.replaceWith(fresh);
    return;
  }
  if (old.nodeType === Node.TEXT_NODE) {
    if (old.data !== fresh.data) old.data = fresh.data;
    return;
  }
  const typedIn =
    old === document.activeElement && old.value !== old.defaultValue && fresh.defaultValue === old.defaultValue;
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
export function redraw(parent, ...children) {
  const fresh = children.filter((child) => child !== null);
  const keys = new Set(fresh.map((node) => node.dataset?.key));
  let old = parent.firstChild;
  for (const node of fresh) {
    const key = node.dataset?.key;
    let same = old;
    while (key !== undefined && same && same.dataset?.key !== key) same = same.nextSibling;
    if (!same || (key === undefined && same.dataset?.key !== undefined && keys.has(same.dataset.key))) {
      parent.insertBefore(node, old);
      continue;
    }
    while (old !== same) old = dropped(old);
    old = same.nextSibling;
    update(same, node);
  }
  while (old) old = dropped(old);
}

function dropped(node) {
  const next = node.nextSibling;
  if (node === document.activeElement || node.contains(document.activeElement)) document.activeElement.onchange = null;
  node.remove();
  return next;
}
