// Rule options, house rules and aircraft cards.
import { data, tr } from "../../present/web/data.js";
import { choose, edit, editor, idsAt, isGiven, valueAt } from "../../present/web/editor.js";
import {
  fieldForm,
  fieldOf,
  numbersForm,
  recordForm,
  recordList,
  sideChoices,
  titleBar,
} from "../../present/web/forms.js";
import { troubleMark } from "../../present/web/orders.js";
import { button, keyed, labelledMenu, note, pair, row, subheading } from "../../present/web/widgets.js";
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
      ? titleBar(
          tr("Back to the list"),
          card.label,
          isGiven(keys) ? button(tr("Restore"), () => edit({ keys }), { class: "plain" }) : null,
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
  const preset = isGiven(["limits"]) ? (valueAt(["limits", "preset"]) ?? "standard") : "";
  const presets = [pair("", tr("standard, in a game between two players only")), ...fieldOf(shape, "preset").options];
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
  const omit = ["preset", "radius", ...(isGiven(["limits", "orders"]) ? [] : ["orders"])];
  return keyed("limits", [
    labelledMenu(shape.label, presets, preset, (word) =>
      edit(word ? { keys: ["limits", "preset"], value: word } : { keys: ["limits"] }),
    ),
    preset ? [...radii, recordForm(shape, ["limits"], { omit, placeholders: inForce })] : [],
  ]);
}

export function rulesTab() {
  if (editor.selected[0] === "aircraft") return cardForm(editor.selected[1]);
  const names = new Set([...Object.keys(editor.cards), ...idsAt(["aircraft"])]);
  const cardButton = (name) =>
    button(
      [
        (editor.cards[name]?.label ?? name) + (isGiven(["aircraft", name]) ? " *" : ""),
        troubleMark(["aircraft", name]),
      ],
      () => choose(["aircraft", name]),
    );
  return [
    subheading(tr("Rule options")),
    recordForm(fieldOf(data.form, "rules"), ["rules"], { first: ["combat", "contact_range", "scramble"] }),
    numbersForm(fieldOf(data.form, "handicap"), ["handicap"], sideChoices()),
    limitsForm(),
    subheading(tr("Aircraft cards")),
    row([...names].map(cardButton)),
    note(tr("Default aircraft values are playable, not history.")),
    sheetPart("aircraft", null),
    subheading(tr("House rules")),
    keyed(
      "modifiers",
      recordList(fieldOf(data.form, "modifiers").item, ["modifiers"], tr("Add a modifier"), { name: tr("house rule") }),
    ),
    isGiven(["weather_kinds"])
      ? fieldForm({ ...fieldOf(data.form, "weather_kinds"), label: tr("Weather") }, ["weather_kinds"])
      : null,
  ];
}
