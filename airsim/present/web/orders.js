// A flight's orders: their list, their forms, and giving them on the map.
import { data, html, pips, sideColour, tr } from "./dom.js";
import {
  choose,
  chosenFlight,
  edit,
  editor,
  entryName,
  hexValue,
  inline,
  isRecord,
  listAt,
  problemsUnder,
  sameKeys,
  useTool,
  valueAt,
} from "./editor.js";
import { candidates, fieldOf, keyOf, problemLines, recordForm } from "./forms.js";
import { isAllowed, liesWithin, limitsAt, mostRadius, needsHex, watchInWords, watchZones } from "./limits.js";
import { button, capital, iconButton, labelled, menu, note } from "./widgets.js";

const OFTEN_USED = ["start", "via", "points"];

export const orderForm = (keys) => data.orderForms[valueAt([...keys, "type"])] ?? null;

// Those that may stand at these keys. One that stands there already is always among them.
function orderKinds(keys) {
  const offered = Object.entries(data.orderForms).filter(
    ([type]) => isAllowed(type, keys) || type === valueAt([...keys, "type"]),
  );
  return offered.map(([type, form]) => [type, capital(form.label)]);
}

// The keys of each order of a sortie.
export function legsOf(keys) {
  return valueAt(keys) === null ? [] : [keys, ...legsOf([...keys, "then"])];
}

// An order that changes its kind or its goal keeps whatever else still has a meaning.
function aim(type, keys) {
  const form = data.orderForms[type];
  const old = isRecord(valueAt(keys)) ? valueAt(keys) : {};
  const give = (key, value) => {
    const whole = old.type === type && key in old;
    const kept = Object.entries(old).filter(([own]) => whole || fieldOf(form, own)?.common);
    const order = { type, ...(key && { [key]: value }), ...Object.fromEntries(kept), ...(key && { [key]: value }) };
    if (!order.hex && needsHex(type, keys, order.flight)) order.hex = hexValue(chosenFlight().hex);
    if (order.hex && (order.radius ?? fieldOf(form, "radius")?.default) > mostRadius(keys, type))
      order.radius = mostRadius(keys, type);
    Object.assign(editor, { selected: keys, tool: null });
    edit({ keys, value: order });
  };
  const aims = form.aims.map((key) => fieldOf(form, key));
  const [hex, name] = ["hex", "name"].map((kind) => aims.find((field) => field.kind === kind));
  if (!hex && !name) {
    give();
    return;
  }
  const piece = name?.names.includes("flight")
    ? tr("a flight")
    : name?.names.includes("site")
      ? tr("a site")
      : tr("an airfield");
  const goal = hex && name ? tr("a hex, or {piece}", { piece }) : hex ? tr("a hex") : piece;
  const pieces = name ? candidates(name) : [];
  const zones = watchZones(type, keys);
  const asking =
    tr("{order}: click {goal}.", { order: capital(form.label), goal }) + (zones ? ` ${watchInWords(keys)}` : "");
  useTool({
    prompt: hex || pieces.length ? asking : tr("There is nothing that this order could name."),
    hex: hex && ((place) => liesWithin(zones, place) && give(hex.key, hexValue(place))),
    zones,
    piece: (id) => give(name.key, id),
    pieces,
  });
}

// The next order of the sortie takes this one's place, with what was said of the whole sortie.
function withoutFirstLeg(keys) {
  const next = valueAt([...keys, "then"]);
  const ofSortie = (orderForm(keys)?.sortieKeys ?? [])
    .map((key) => [key, valueAt([...keys, key])])
    .filter(([, value]) => value !== null);
  return isRecord(next) && "type" in next ? { ...next, ...Object.fromEntries(ofSortie) } : next;
}

function legText(flight, keys, number, leg) {
  // airsim leaves out an order that has a mistake, and its words would then be another order's.
  const told = flight?.orders.length === listAt(keys.slice(0, 3)).length ? flight.orders[number][leg] : null;
  return capital(told ?? orderForm(keys)?.label ?? inline(valueAt(keys)));
}

function legForm(keys, leg) {
  const form = orderForm(keys);
  const kinds = menu([...(form ? [] : [["", "—"]]), ...orderKinds(keys)], valueAt([...keys, "type"]), (type) =>
    aim(type, keys),
  );
  if (!form) return html("div", { class: "form" }, labelled(tr("order"), kinds), ...problemLines(problemsUnder(keys)));
  const first = [...form.fields.filter((field) => !field.common).map((field) => field.key), ...OFTEN_USED];
  const omit = ["type", "then", ...(leg ? form.sortieKeys.filter((key) => valueAt([...keys, key]) === null) : [])];
  // Under the standard limits a flight waits only for its own side.
  const ownOnly = (field) =>
    field.key === "after" ? { ...field, fields: field.fields.map((one) => ({ ...one, side: "own" })) } : field;
  const shape = limitsAt(keys)?.isStandard ? { ...form, fields: form.fields.map(ownOnly) } : form;
  const next = menu([["", "—"], ...orderKinds([...keys, "then"])], "", (type) => aim(type, [...keys, "then"]));
  return html(
    "div",
    { "data-key": "leg" },
    labelled(tr("order"), kinds),
    ...problemLines(problemsUnder([...keys, "type"])),
    recordForm(shape, keys, { first, omit }),
    valueAt([...keys, "then"]) === null ? labelled(fieldOf(form, "then").label, next) : null,
  );
}

export function troubleMark(keys) {
  const problems = problemsUnder(keys);
  if (!problems.length) return null;
  return html(
    "span",
    { class: `mark ${problems.some((one) => one.isMistake) ? "mistake" : "caution"}`, title: problems[0].message },
    "!",
  );
}

// `beside` gives what to show by an order, from its flight and its two numbers.
export function ordersOf(id, beside = () => null) {
  const [keys, flight] = [["flights", id, "orders"], chosenFlight()];
  const count = listAt(keys).length;
  const legs = listAt(keys).flatMap((_, number) =>
    legsOf([...keys, number]).map((own, leg) => {
      const open = sameKeys(own, editor.selected);
      const remove = () => {
        editor.selected = ["flights", id];
        edit({ keys: own, value: withoutFirstLeg(own) });
      };
      return html(
        "div",
        { class: `leg ${leg ? "chained" : ""}`, "data-key": keyOf(own) },
        html(
          "div",
          { class: "line" },
          button(
            [
              html("span", {}, `${leg ? "↳" : `${number + 1}.`} ${legText(flight, own, number, leg)}`),
              troubleMark(own),
              beside(flight, number, leg),
            ],
            () => choose(open ? ["flights", id] : own),
            { "aria-expanded": open },
          ),
          iconButton("remove", tr("Remove"), remove),
        ),
        open ? legForm(own, leg) : null,
      );
    }),
  );
  const giving = orderKinds([...keys, count]).map(([type, words]) =>
    button(words, () => aim(type, [...keys, count]), { "data-order": type }),
  );
  return html(
    "div",
    { "data-key": `orders ${id}` },
    ...legs,
    html(
      "div",
      { "data-key": "giving" },
      note(count ? tr("Add a further sortie:") : tr("Give an order:")),
      html("div", { class: "row" }, ...giving),
    ),
  );
}

export function selectFlight(id) {
  const first = ["flights", id, "orders", 0];
  choose(valueAt(first) === null ? ["flights", id] : first);
}

// A line in a list of flights.
export function flightButton(id, ...beside) {
  const copies = editor.plan?.flights.filter((one) => one.entry === id) ?? [];
  const [flight] = copies;
  const orders = listAt(["flights", id, "orders"]).map((_, number) =>
    legText(flight, ["flights", id, "orders", number], number, 0),
  );
  const name = entryName(id) + (copies.length > 1 ? ` ×${copies.length}` : "");
  return button(
    [
      html(
        "span",
        {},
        html("b", {}, name),
        flight ? ` ${flight.aircraft} ${pips(flight)}` : "",
        html("small", {}, orders.join("; ") || tr("No orders")),
      ),
      troubleMark(["flights", id]),
      ...beside,
    ],
    () => selectFlight(id),
    {
      class: "entry",
      "data-key": `flight ${id}`,
      "data-flight": id,
      style: `--side: ${sideColour(flight?.side) ?? "gray"}`,
    },
  );
}

export function reachNote(flight) {
  return flight?.cruise
    ? note(
        tr(
          "It flies {cruise} hexes a turn; turns in the air: {endurance}. The shaded bands show its reach, turn by turn.",
          flight,
        ),
      )
    : null;
}
