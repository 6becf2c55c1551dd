// What "Try several values" can vary, and the values that it proposes for each.
import { data, tr } from "../../present/web/data.js";
import {
  editor,
  entriesAt,
  entryName,
  hexValue,
  hexesApart,
  idsAt,
  inline,
  isRecord,
  placeOf,
  valueAt,
} from "../../present/web/editor.js";
import { applies, fieldOf } from "../../present/web/forms.js";
import { orderForm, sortiesOf } from "../../present/web/orders.js";
import { capital } from "../../present/web/widgets.js";
import { draft, settled } from "./draft.js";
import { ask } from "./shell.js";

const MOST_VALUES_PROPOSED = 4;
/** @type {{question: string | null, text?: string, answer?: Promise<string>}} */
let proposal = { question: null };

/** @param {Shape} shape @param {Keys} keys */
function variablesIn(shape, keys, words) {
  return shape.fields.flatMap((field) => {
    const [own, label] = [[...keys, field.key], `${words}: ${field.label}`];
    if (field.kind === "record") return variablesIn(field, own, words);
    const isVariable = field.kind === "hex" ? placeOf(valueAt(own)) : ["number", "slashed"].includes(field.kind);
    return applies(field, keys) && isVariable ? [{ path: own.join("."), label: capital(label), keys: own, field }] : [];
  });
}

// Every number and hex of the plan.
export function variables() {
  const section = (key) => fieldOf(data.form, key);
  const flown = new Set(entriesAt(["flights"]).map(([, flight]) => flight?.aircraft));
  const orders = idsAt(["flights"]).flatMap(sortiesOf).flat();
  return [
    ...orders
      .filter(orderForm)
      .flatMap((keys) =>
        variablesIn(orderForm(keys), keys, `${entryName(keys[1])}, ${Number(keys[3]) + 1}. ${orderForm(keys).label}`),
      ),
    ...["flights", "airfields", "sites", "objectives"].flatMap((key) =>
      entriesAt([key]).flatMap(([id]) => variablesIn(section(key).entry, [key, id], entryName(id))),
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
    /** @type {typeof proposal} */
    const own = { question, text: "" };
    const [{ file }, among] = [draft, nearbyValues(variable)];
    own.answer = settled()
      .then(() => ask("values_to_try", { file, path: variable.path, among }))
      .then(
        ({ values }) => {
          own.text = values
            .slice(0, MOST_VALUES_PROPOSED)
            .sort((one, other) => parseFloat(one) - parseFloat(other) || 0)
            .join(", ");
          editor.drawPanels();
          return own.text;
        },
        () => "",
      );
    proposal = own;
  }
  return proposal;
}
