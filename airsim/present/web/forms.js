// Forms, from airsim's description of what a file may hold.
import { data, hexAt, tr } from "./data.js";
import { html } from "./dom.js";
import {
  choose,
  chosenFlight,
  edit,
  editor,
  hexValue,
  idsAt,
  inline,
  isGiven,
  isRecord,
  listAt,
  placeOf,
  problemsUnder,
  sameKeys,
  useTool,
  valueAt,
} from "./editor.js";
import {
  button,
  capital,
  foldable,
  iconButton,
  keyed,
  labelled,
  menu,
  note,
  pair,
  row,
  span,
  subheading,
  when,
} from "./widgets.js";

const MOST_HEXES_LISTED = 12;
const MOST_WRONG_HEXES_TOLD = 3;

/** @param {Keys} keys */
export const keyOf = (keys) => JSON.stringify(keys);
/** @param {Shape} shape */
export const fieldOf = (shape, key) => shape.fields.find((field) => field.key === key);
/** @param {Keys} keys */
export const removal = (keys) => iconButton("remove", tr("Remove"), () => edit({ keys }));

/** @param {Keys} keys */
export const problemsAt = (keys) => problemsUnder(keys).filter((problem) => sameKeys(problem.keys, keys));

export const chipOf = (text, remover) => html("span", { class: "chip" }, text, remover);
export const severity = ({ isMistake }) => (isMistake ? "mistake" : "caution");

// The heading of one entry's panel, with a button that leads back to the list.
export function titleBar(backLabel, title, ...buttons) {
  return html("div", { class: "title" }, [iconButton("back", backLabel, () => choose([])), subheading(title), buttons]);
}

/** @param {Problem[]} problems */
export function problemLines(problems) {
  return problems.map((problem) => html("p", { class: severity(problem) }, capital(problem.message)));
}

// A hex that is off the map cannot be clicked, so these problems come with a button that removes such hexes.
/** @param {Problem[]} problems */
export function hexProblems(problems) {
  const wrong = problems.filter(({ isMistake, keys }) => isMistake && typeof keys.at(-1) === "number");
  const lastFirst = [...new Map(wrong.map(({ keys }) => [keyOf(keys), keys])).values()].sort(
    (one, other) => Number(other.at(-1)) - Number(one.at(-1)),
  );
  const removeAll = button(tr("Remove these hexes: {count}", { count: lastFirst.length }), () =>
    edit(...lastFirst.map((keys) => ({ keys }))),
  );
  return [
    ...problemLines(problems.filter((problem) => wrong.indexOf(problem) < MOST_WRONG_HEXES_TOLD)),
    ...(wrong.length ? [row(removeAll)] : []),
  ];
}

// The flights and sites that a field may name.
/** @type {(field: Field) => Choice[]} */
export function candidates({ names, side, groups }) {
  const { flights = [], sites = [] } = editor.plan ?? {};
  const mine = chosenFlight();
  const kindOf = (piece) => (!piece.kind ? "flight" : piece.kind === "airfield" ? "airfield" : "site");
  const fits = (piece) =>
    names.includes(kindOf(piece)) &&
    piece.id !== mine?.id &&
    (side === "any" || !mine || (piece.side === mine.side) === (side === "own"));
  const entries = groups ? flights.filter(fits).map((flight) => pair(flight.entry, flight.entryName)) : [];
  return [...new Map([...entries, ...[...flights, ...sites].filter(fits).map((piece) => pair(piece.id, piece.name))])];
}

/** @param {Field} field @returns {Choice[] | undefined} */
function optionsOf(field) {
  if (field.kind === "flag" && field.default === null) return [pair("true", tr("yes")), pair("false", tr("no"))];
  if (field.kind === "side") return sideChoices();
  if (field.kind === "card") return Object.entries(editor.cards).map(([id, card]) => [id, card.label]);
  return field.kind === "name" ? candidates(field) : field.options;
}

// However the file spells a hex, it goes by its name on the map, in the page's language.
export function hexInWords(value) {
  const place = placeOf(value);
  return place ? hexAt(place).label : typeof value === "object" ? inline(value) : String(value);
}

/** @param {Field} field */
function valueInWords(field, value) {
  if (field.kind === "hex") return hexInWords(value);
  if (field.kind === "slashed" && Array.isArray(value)) return value.join("/");
  return typeof value === "object" ? inline(value) : value;
}

/** @param {Field} field @param {Keys} keys */
function control(field, keys) {
  const value = valueAt(keys);
  const wrong = problemsUnder(keys).some((problem) => problem.isMistake);
  const shared = { "data-key": keyOf(keys), "aria-invalid": wrong || null, "aria-label": capital(field.label) };
  const options = isRecord(value) ? null : optionsOf(field);
  if (options) {
    const text = String(value ?? "");
    const usual = options.find(([own]) => own === field.default);
    const others = options.filter((option) => option !== usual);
    const listed = [pair("", usual?.[1] ?? String(field.placeholder ?? "—")), ...others].slice(
      field.required && value !== null ? 1 : 0,
    );
    const shown = value === field.default ? "" : text;
    if (!listed.some(([own]) => own === shown)) listed.push([text, text]);
    return menu(listed, shown, (typed) => edit({ keys, value: typed || null }), shared);
  }
  if (field.kind === "flag" && !isRecord(value)) {
    const onchange = ({ target }) => edit({ keys, value: target.checked === field.default ? null : target.checked });
    return html("input", { ...shared, type: "checkbox", checked: when(value ?? field.default), onchange });
  }
  const written = value === null ? "" : valueInWords(field, value);
  const input = html("input", {
    ...shared,
    value: written,
    placeholder: field.placeholder ?? field.default ?? null,
    autocomplete: "off",
    inputmode: field.kind === "number" && field.least >= 0 ? "decimal" : null,
    onchange: ({ target }) =>
      edit(field.kind === "text" ? { keys, value: target.value.trim() || null } : { keys, typed: target.value }),
  });
  if (field.kind !== "hex") return input;
  const pick = (place) => {
    editor.tool = null;
    edit({ keys, value: hexValue(place, keys) });
  };
  return html("span", { class: "joined" }, [
    input,
    iconButton("pick", tr("Pick on the map"), () => useTool({ prompt: tr("Click a hex."), hex: pick })),
  ]);
}

/** @param {Field} field @param {Keys} keys */
function hexList(field, keys) {
  const items = listAt(keys);
  const add = (place) => edit({ keys: [...keys, listAt(keys).length], value: hexValue(place, keys) });
  const chips =
    items.length > MOST_HEXES_LISTED
      ? [chipOf(tr("Hexes: {count}", { count: items.length }), removal(keys))]
      : items.map((item, index) => chipOf(hexInWords(item), removal([...keys, index])));
  const tool = { prompt: tr("Click the hexes, one after another."), hex: add, goesOn: true };
  return [...chips, button(tr("Add on the map"), () => useTool(tool), { "data-key": keyOf(keys) })];
}

// Each item has its own control, and an empty one comes last.
/** @param {Field} field @param {Keys} keys */
function valueList(field, keys) {
  const item = { ...(field.item ?? field), label: field.label, default: null, required: false };
  const value = valueAt(keys);
  if (value !== null && !Array.isArray(value)) return [control(item, keys)];
  const count = listAt(keys).length;
  const room = item.options?.length === count ? 0 : 1;
  return Array.from({ length: count + room }, (_, index) => control(item, [...keys, index]));
}

/** @param {Field} field @param {Keys} keys */
export function nested(field, keys, ...children) {
  const trouble = problemsUnder(keys).length > 0;
  return foldable(
    capital(field.label),
    {
      "data-key": keyOf(keys),
      open: when(trouble || (isGiven(keys) && !field.isFolded)),
      "data-forced": trouble || null,
    },
    children,
  );
}

/** @param {Shape} shape @param {Keys} keys */
export function recordList(shape, keys, adding, fresh = {}, options = {}) {
  const cards = listAt(keys).map((_, index) =>
    html("div", { class: "card" }, removal([...keys, index]), recordForm(shape, [...keys, index], options)),
  );
  return [...cards, button(adding, () => edit({ keys: [...keys, cards.length], value: fresh }), { "data-key": "add" })];
}

/** @param {Field} field @param {Keys} keys */
function namedCard(field, keys, name) {
  const own = [...keys, name];
  const onchange = ({ target }) => edit({ keys: own, name: target.value });
  const label = field.renames && field.entry.kind === "hex" ? tr("hex") : name;
  return html("div", { class: "card", "data-key": name }, [
    removal(own),
    field.renames ? labelled(tr("name"), html("input", { value: name, onchange })) : null,
    fieldForm({ ...field.entry, label, default: null }, own),
    field.more?.(name) ?? null,
  ]);
}

/** @param {Field} field @param {Keys} keys */
export function fieldForm(field, keys) {
  if (field.kind === "record") return nested(field, keys, recordForm(field, keys));
  if (field.item?.kind === "record") return nested(field, keys, ...recordList(field.item, keys, tr("Add")));
  if (field.kind === "named")
    return nested(
      field,
      keys,
      idsAt(keys).map((name) => namedCard(field, keys, name)),
    );
  const many = field.kind === "list" || field.many;
  const controls = field.item?.kind === "hex" ? hexList(field, keys) : many ? valueList(field, keys) : null;
  return keyed(`field ${keyOf(keys)}`, [
    controls
      ? html("div", { class: "field" }, span(capital(field.label)), row(controls))
      : labelled(field.label, control(field, keys)),
    field.hint ? note(field.hint) : null,
    (field.item?.kind === "hex" ? hexProblems : problemLines)(problemsUnder(keys)),
  ]);
}

// A number for each of some things, such as the sides. One for anything else is shown so that it can be removed.
/** @type {(field: Field, keys: Keys, things: Choice[], placeholders?: Values) => Element} */
export function numbersForm(field, keys, things, placeholders = null) {
  const box = ([id, label]) =>
    fieldForm({ ...field.entry, label, placeholder: valueAt([id], placeholders) ?? 0 }, [...keys, id]);
  const stray = (id) => [row(chipOf(id, removal([...keys, id]))), problemLines(problemsUnder([...keys, id]))];
  const strays = idsAt(keys).filter((id) => !things.some(([own]) => own === id));
  return nested(field, keys, [
    field.hint ? note(field.hint) : null,
    keyed("strays", problemLines(problemsAt(keys)), strays.map(stray)),
    things.map(box),
  ]);
}

export const sideChoices = () => data.sides.map(([id, , name]) => pair(id, name));

// A field may depend on another key: on its being given, or on its having one of some values.
/** @type {(field: Field, keys: Keys) => boolean} */
export function applies({ only }, keys) {
  if (!only) return true;
  const [other, ...values] = only;
  return values.length ? values.includes(valueAt([...keys, other])) : isGiven([...keys, other]);
}

// The fields in `first` are shown, and the rest are folded away under "More". Without `first`, all are shown.
/** @param {Shape} shape @param {Keys} keys */
export function recordForm(shape, keys, { first = null, omit = [], placeholders = {} } = {}) {
  const fields = shape.fields
    .filter((field) => !omit.includes(field.key) && (isGiven([...keys, field.key]) || applies(field, keys)))
    .map((field) => ({ ...field, placeholder: placeholders[field.key] }));
  const open = first ? first.map((key) => fields.find((field) => field.key === key)).filter(Boolean) : fields;
  const folded = fields.filter((field) => !open.includes(field));
  const draw = (field) => fieldForm(field, [...keys, field.key]);
  const known = (key) => shape.fields.some((field) => field.key === key) || omit.includes(key);
  const strays = keys.length
    ? problemsUnder(keys).filter((problem) => sameKeys(problem.keys, keys) || !known(problem.keys[keys.length]))
    : [];
  const unknown = [
    ...new Set(strays.filter((problem) => problem.isMistake).map((problem) => problem.keys[keys.length])),
  ].filter((key) => key !== undefined && isGiven([...keys, key]));
  const trouble = folded.some((field) => problemsUnder([...keys, field.key]).length);
  const given = folded.filter((field) => isGiven([...keys, field.key])).length;
  return html("div", { class: "form", "data-key": `form ${keyOf(keys)}` }, [
    keyed("strays", [problemLines(strays), unknown.map((key) => chipOf(String(key), removal([...keys, key])))]),
    open.map(draw),
    folded.length
      ? foldable(
          tr("More") + (given ? ` (${given})` : ""),
          { "data-key": "more", open: when(trouble), "data-forced": trouble || null },
          [folded.map(draw)],
        )
      : null,
  ]);
}
