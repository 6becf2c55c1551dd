// Rule options, house rules and aircraft cards.
import { data, html, tr } from "../../present/web/dom.js";
import { choose, edit, editor, entriesAt, valueAt } from "../../present/web/editor.js";
import { fieldForm, fieldOf, recordForm, recordList } from "../../present/web/forms.js";
import { troubleMark } from "../../present/web/orders.js";
import { button, iconButton, labelled, menu, note, row } from "../../present/web/widgets.js";
import { editAndChoose, entryTitle } from "./forces.js";
import { sheetPart } from "./sheets.js";
import { askFor } from "./shell.js";

const CARD_KEYS = [
  "speed",
  "maneuver",
  "firepower",
  "gunners",
  "accuracy",
  "protection",
  "cruise",
  "endurance",
  "bombs",
  "points",
];

function cardForm(name) {
  const [keys, card] = [["aircraft", name], editor.cards[name]];
  const copy = () =>
    askFor(tr("A new card, based on this one"), tr("name"), "", (fresh) =>
      editAndChoose({ keys: ["aircraft", fresh], value: { base: name }, new: true }),
    );
  const shape = fieldOf(data.form, "aircraft").entry;
  const role = fieldOf(shape, "role").options.find(([word]) => word === card?.values.role)?.[1];
  return [
    card?.builtIn
      ? html(
          "div",
          { class: "title" },
          iconButton("back", tr("Back to the list"), () => choose([])),
          html("h3", {}, card.label),
          valueAt(keys) === null ? null : button(tr("Restore"), () => edit({ keys }), { class: "plain" }),
        )
      : entryTitle(keys, card?.label),
    note(tr("Grey values hold unless you type another.")),
    recordForm(shape, keys, { first: CARD_KEYS, placeholders: { ...card?.values, role } }),
    sheetPart("aircraft", name),
    row(button(tr("A new card, based on this one"), copy)),
  ];
}

function limitsForm() {
  const shape = fieldOf(data.form, "limits");
  const preset = valueAt(["limits"]) === null ? "" : (valueAt(["limits", "preset"]) ?? "standard");
  const presets = [["", tr("standard, in a game between two players only")], ...fieldOf(shape, "preset").options];
  const inForce = editor.plan?.flights.find((flight) => flight.limits)?.limits;
  const radius = fieldOf(shape, "radius");
  const radii = Object.entries(data.orderForms)
    .filter(([, form]) => fieldOf(form, "radius"))
    .map(([type, form]) =>
      fieldForm({ ...radius.entry, label: `${radius.label}: ${form.label}`, placeholder: inForce?.radius[type] }, [
        "limits",
        "radius",
        type,
      ]),
    );
  const omit = ["preset", "radius", ...(valueAt(["limits", "orders"]) === null ? ["orders"] : [])];
  return html(
    "div",
    { "data-key": "limits" },
    labelled(
      shape.label,
      menu(presets, preset, (word) => edit(word ? { keys: ["limits", "preset"], value: word } : { keys: ["limits"] })),
    ),
    ...(preset ? [...radii, recordForm(shape, ["limits"], { omit, placeholders: inForce })] : []),
  );
}

export function rulesTab() {
  if (editor.selected[0] === "aircraft") return cardForm(editor.selected[1]);
  const names = new Set([...Object.keys(editor.cards), ...entriesAt(["aircraft"]).map(([name]) => name)]);
  const cardButton = (name) =>
    button(
      [
        (editor.cards[name]?.label ?? name) + (valueAt(["aircraft", name]) === null ? "" : " *"),
        troubleMark(["aircraft", name]),
      ],
      () => choose(["aircraft", name]),
    );
  return [
    html("h3", {}, tr("Rule options")),
    recordForm(fieldOf(data.form, "rules"), ["rules"], { first: ["combat", "contact_range", "scramble"] }),
    limitsForm(),
    html("h3", {}, tr("Aircraft cards")),
    row(...[...names].map(cardButton)),
    note(tr("Default aircraft values are playable, not history.")),
    sheetPart("aircraft", null),
    html("h3", {}, tr("House rules")),
    html(
      "div",
      { "data-key": "modifiers" },
      ...recordList(fieldOf(data.form, "modifiers").item, ["modifiers"], tr("Add a modifier"), {
        name: tr("house rule"),
      }),
    ),
    valueAt(["weather_kinds"]) === null
      ? null
      : fieldForm({ ...fieldOf(data.form, "weather_kinds"), label: tr("Weather") }, ["weather_kinds"]),
  ];
}
