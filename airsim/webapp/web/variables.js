// What "Try several values" can vary, and the values that it proposes for each.
import { data, tr } from "../../present/web/dom.js";
import {
  editor,
  entriesAt,
  hexValue,
  hexesApart,
  inline,
  isRecord,
  listAt,
  nameOf,
  placeOf,
  valueAt,
} from "../../present/web/editor.js";
import { fieldOf } from "../../present/web/forms.js";
import { legsOf, orderForm } from "../../present/web/orders.js";
import { capital } from "../../present/web/widgets.js";
import { draft, settled } from "./draft.js";
import { ask } from "./shell.js";

const MOST_VALUES_PROPOSED = 4;
let proposal = { question: null };

function variablesIn(shape, keys, words) {
  return shape.fields.flatMap((field) => {
    const [own, label] = [[...keys, field.key], `${words}: ${field.label}`];
    if (field.kind === "record") return variablesIn(field, own, words);
    const [needed, ...needs] = field.only ?? [];
    const other = needed && valueAt([...keys, needed]);
    const fits = !needed || (needs.length ? needs.includes(other) : other !== null);
    const isVariable = field.kind === "hex" ? placeOf(valueAt(own)) : ["number", "slashed"].includes(field.kind);
    return fits && isVariable ? [{ path: own.join("."), label: capital(label), keys: own, field }] : [];
  });
}

// Every number and hex of the plan.
export function variables() {
  const section = (key) => fieldOf(data.form, key);
  const flown = new Set(entriesAt(["flights"]).map(([, flight]) => flight?.aircraft));
  const called = (id) => editor.plan.flights.find((flight) => flight.entry === id)?.entryName ?? nameOf(id);
  const orders = entriesAt(["flights"]).flatMap(([id]) =>
    listAt(["flights", id, "orders"]).flatMap((_, number) => legsOf(["flights", id, "orders", number])),
  );
  return [
    ...orders
      .filter(orderForm)
      .flatMap((keys) =>
        variablesIn(orderForm(keys), keys, `${called(keys[1])}, ${keys[3] + 1}. ${orderForm(keys).label}`),
      ),
    ...["flights", "airfields", "sites", "objectives"].flatMap((key) =>
      entriesAt([key]).flatMap(([id]) => variablesIn(section(key).entry, [key, id], called(id))),
    ),
    ...[...flown].flatMap((name) =>
      variablesIn(section("aircraft").entry, ["aircraft", name], editor.cards[name]?.label ?? name),
    ),
    ...variablesIn(section("rules"), ["rules"], tr("Rule options")),
  ];
}

// The value that it has now comes first, and then those nearest to it.
function nearbyValues({ keys, field }) {
  const given = isRecord(valueAt(keys)) ? null : valueAt(keys);
  if (field.kind === "hex") {
    const here = placeOf(given);
    const round = [0, 1, -1].flatMap((across) => [0, 1, -1].map((down) => placeOf([here[0] + across, here[1] + down])));
    return round
      .filter((place) => place && hexesApart(here, place) <= 1)
      .map((place) => inline(hexValue(place)).replace(/^"([\w.]+)"$/, "$1"));
  }
  const now = given ?? (keys[0] === "aircraft" ? editor.cards[keys[1]]?.values[keys[2]] : null) ?? field.default ?? 1;
  const numbers = String(now)
    .split(/[/,]/)
    .map((part) => Number(part) || 0);
  const step = field.most <= 1 ? 0.25 : 1;
  return [0, 1, -1, 2, -2, 3, -3].map((steps) =>
    numbers.map((number) => Number((number + steps * step).toFixed(4))).join("/"),
  );
}

// Only airsim can tell which of them the plan allows. `text` is there once `answer` has come.
export function proposedValues(variable) {
  const question = JSON.stringify([draft.file, draft.revision, variable.path]);
  if (question !== proposal.question) {
    const [own, { file }, among] = [{ question, text: "" }, draft, nearbyValues(variable)];
    own.answer = settled()
      .then(() => ask("values_to_try", { file, path: variable.path, among }))
      .then(
        ({ values }) => {
          own.text = values
            .slice(0, MOST_VALUES_PROPOSED)
            .sort((one, other) => parseFloat(one) - parseFloat(other) || 0)
            .join(", ");
          editor.drawChances();
          return own.text;
        },
        () => "",
      );
    proposal = own;
  }
  return proposal;
}
