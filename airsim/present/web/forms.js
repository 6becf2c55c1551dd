// Forms, from airsim's description of what a file may hold.
import { data, hexAt, html, tr } from "./dom.js";
import {
  chosenFlight,
  edit,
  editor,
  entriesAt,
  hexValue,
  inline,
  isRecord,
  listAt,
  placeOf,
  problemsUnder,
  sameKeys,
  useTool,
  valueAt,
} from "./editor.js";
import { button, capital, iconButton, labelled, menu, note, row, when } from "./widgets.js";

const MOST_HEXES_LISTED = 12;
const MOST_WRONG_HEXES_TOLD = 3;

export const keyOf = (keys) => JSON.stringify(keys);
export const fieldOf = (shape, key) => shape.fields.find((field) => field.key === key);
export const removal = (keys) => iconButton("remove", tr("Remove"), () => edit({ keys }));

export function problemLines(problems) {
  return problems.map(({ message, isMistake }) =>
    html("p", { class: isMistake ? "mistake" : "caution" }, capital(message)),
  );
}

// The problems of lists of hexes, with a way to be rid of those that cannot be reached on the map.
export function hexProblems(problems) {
  const wrong = problems.filter(({ isMistake, keys }) => isMistake && typeof keys.at(-1) === "number");
  const lastFirst = [...new Map(wrong.map(({ keys }) => [keyOf(keys), keys])).values()].sort(
    (one, other) => other.at(-1) - one.at(-1),
  );
  const removeAll = button(tr("Remove these hexes: {count}", { count: lastFirst.length }), () =>
    edit(...lastFirst.map((keys) => ({ keys }))),
  );
  return [
    ...problemLines(problems.filter((problem) => wrong.indexOf(problem) < MOST_WRONG_HEXES_TOLD)),
    ...(wrong.length ? [row(removeAll)] : []),
  ];
}

// What a field that names another entry may name: pairs of an id and its words.
export function candidates({ names, side, groups }) {
  const { flights = [], sites = [] } = editor.plan ?? {};
  const mine = chosenFlight();
  const kindOf = (piece) => (!piece.kind ? "flight" : piece.kind === "airfield" ? "airfield" : "site");
  const fitting = [...flights, ...sites].filter(
    (piece) =>
      names.includes(kindOf(piece)) &&
      piece.id !== mine?.id &&
      (side === "any" || !mine || (piece.side === mine.side) === (side === "own")),
  );
  const entries = groups ? fitting.filter((piece) => piece.entry).map((piece) => [piece.entry, piece.entryName]) : [];
  return [...new Map([...entries, ...fitting.map((piece) => [piece.id, piece.name])])];
}

function optionsOf(field) {
  if (field.kind === "side") return data.sides.map(([id, , name]) => [id, name]);
  if (field.kind === "card") return Object.entries(editor.cards).map(([id, card]) => [id, card.label]);
  return field.kind === "name" ? candidates(field) : field.options;
}

// A place goes by its name in the page's language.
function hexInWords(value) {
  const place = placeOf(value);
  const isNamed = place && /^\D+$/.test(value) && hexAt(place).label !== hexValue(place, ["map"]);
  return isNamed ? hexAt(place).label : typeof value === "object" ? inline(value) : String(value);
}

function control(field, keys) {
  const value = valueAt(keys);
  const wrong = problemsUnder(keys).some((problem) => problem.isMistake);
  const shared = { "data-key": keyOf(keys), "aria-invalid": wrong || null, "aria-label": capital(field.label) };
  const options = isRecord(value)
    ? null
    : field.kind === "flag" && field.default === null
      ? [
          ["true", tr("yes")],
          ["false", tr("no")],
        ]
      : optionsOf(field);
  if (options) {
    const text = String(value ?? "");
    const usual = options.find(([own]) => own === field.default);
    const others = options.filter((option) => option !== usual);
    const listed = [["", usual?.[1] ?? field.placeholder ?? "—"], ...others].slice(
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
  const written =
    field.kind === "hex"
      ? hexInWords(value)
      : Array.isArray(value) && field.kind === "slashed"
        ? value.join("/")
        : typeof value === "object"
          ? inline(value)
          : value;
  const input = html("input", {
    ...shared,
    value: value === null ? "" : written,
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
  return html(
    "span",
    { class: "joined" },
    input,
    iconButton("pick", tr("Pick on the map"), () => useTool({ prompt: tr("Click a hex."), hex: pick })),
  );
}

function hexList(field, keys) {
  const items = listAt(keys);
  const add = (place) => edit({ keys: [...keys, listAt(keys).length], value: hexValue(place, keys) });
  const chips =
    items.length > MOST_HEXES_LISTED
      ? [html("span", { class: "chip" }, tr("Hexes: {count}", { count: items.length }), removal(keys))]
      : items.map((item, index) => html("span", { class: "chip" }, hexInWords(item), removal([...keys, index])));
  const tool = { prompt: tr("Click the hexes, one after another."), hex: add, goesOn: true };
  return [...chips, button(tr("Add on the map"), () => useTool(tool), { "data-key": keyOf(keys) })];
}

// Each item has its own control, and an empty one comes last.
function valueList(field, keys) {
  const item = { ...(field.item ?? field), label: field.label, default: null, required: false };
  const value = valueAt(keys);
  if (value !== null && !Array.isArray(value)) return [control(item, keys)];
  const count = listAt(keys).length;
  const room = item.options?.length === count ? 0 : 1;
  return Array.from({ length: count + room }, (_, index) => control(item, [...keys, index]));
}

function nested(field, keys, ...children) {
  const trouble = problemsUnder(keys).length > 0;
  return html(
    "details",
    { "data-key": keyOf(keys), open: when(trouble || valueAt(keys) !== null), "data-forced": trouble || null },
    html("summary", {}, capital(field.label)),
    ...children,
  );
}

export function recordList(shape, keys, adding, fresh = {}, options = {}) {
  const cards = listAt(keys).map((_, index) =>
    html("div", { class: "card" }, removal([...keys, index]), recordForm(shape, [...keys, index], options)),
  );
  return [...cards, button(adding, () => edit({ keys: [...keys, cards.length], value: fresh }), { "data-key": "add" })];
}

export function fieldForm(field, keys) {
  if (field.kind === "record") return nested(field, keys, recordForm(field, keys));
  if (field.item?.kind === "record") return nested(field, keys, ...recordList(field.item, keys, tr("Add")));
  if (field.kind === "named") {
    const entry = ([name]) =>
      html(
        "div",
        { class: "card", "data-key": name },
        removal([...keys, name]),
        field.renames
          ? labelled(
              tr("name"),
              html("input", {
                value: name,
                onchange: ({ target }) => edit({ keys: [...keys, name], name: target.value }),
              }),
            )
          : null,
        fieldForm(
          { ...field.entry, label: field.renames && field.entry.kind === "hex" ? tr("hex") : name, default: null },
          [...keys, name],
        ),
        field.more?.(name) ?? null,
      );
    return nested(field, keys, ...entriesAt(keys).map(entry));
  }
  const many = field.kind === "list" || field.many;
  const controls = field.item?.kind === "hex" ? hexList(field, keys) : many ? valueList(field, keys) : null;
  return html(
    "div",
    { "data-key": `field ${keyOf(keys)}` },
    controls
      ? html("div", { class: "field" }, html("span", {}, capital(field.label)), row(...controls))
      : labelled(field.label, control(field, keys)),
    field.hint ? note(field.hint) : null,
    ...(field.item?.kind === "hex" ? hexProblems : problemLines)(problemsUnder(keys)),
  );
}

function applies({ key, only }, keys) {
  if (!only || valueAt([...keys, key]) !== null) return true;
  const [other, ...values] = only;
  return values.length ? values.includes(valueAt([...keys, other])) : valueAt([...keys, other]) !== null;
}

// The keys in `first` stand open, with any that are set, and the rest are folded away.
export function recordForm(shape, keys, { first = null, omit = [], placeholders = {} } = {}) {
  const fields = shape.fields
    .filter((field) => !omit.includes(field.key) && applies(field, keys))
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
  ].filter((key) => key !== undefined && valueAt([...keys, key]) !== null);
  const trouble = folded.some((field) => problemsUnder([...keys, field.key]).length);
  const given = folded.filter((field) => valueAt([...keys, field.key]) !== null).length;
  return html(
    "div",
    { class: "form", "data-key": `form ${keyOf(keys)}` },
    html(
      "div",
      { "data-key": "strays" },
      ...problemLines(strays),
      ...unknown.map((key) => html("span", { class: "chip" }, String(key), removal([...keys, key]))),
    ),
    ...open.map(draw),
    folded.length
      ? html(
          "details",
          { "data-key": "more", open: when(trouble), "data-forced": trouble || null },
          html("summary", {}, tr("More") + (given ? ` (${given})` : "")),
          ...folded.map(draw),
        )
      : null,
  );
}
