// A flight's orders: their list, their forms, and giving them on the map.
import { data, sideStyle, tr } from "./data.js";
import { html, pips } from "./dom.js";
import {
  choose,
  chosenFlight,
  edit,
  editor,
  entryName,
  flightOfEntry,
  hexValue,
  inline,
  isGiven,
  isRecord,
  listAt,
  problemsUnder,
  sameKeys,
  useTool,
  valueAt,
} from "./editor.js";
import { candidates, fieldOf, keyOf, problemLines, recordForm, severity } from "./forms.js";
import { isAllowed, liesWithin, limitsAt, mostRadius, needsHex, watchInWords, watchZones } from "./limits.js";
import {
  bold,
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
  small,
  span,
} from "./widgets.js";

const NO_CHOICE = pair("", "—");
const OFTEN_USED = ["start", "via", "points"];

/** @param {Keys} keys */
export const orderForm = (keys) => data.orderForms[valueAt([...keys, "type"])] ?? null;

// The types of order that the limits allow at these keys, along with the type that is there already.
/** @param {Keys} keys @returns {Choice[]} */
function orderKinds(keys) {
  const offered = Object.entries(data.orderForms).filter(
    ([type]) => isAllowed(type, keys) || type === valueAt([...keys, "type"]),
  );
  return offered.map(([type, form]) => [type, capital(form.label)]);
}

// The keys of each order of a sortie.
/** @param {Keys} keys @returns {Keys[]} */
function legsOf(keys) {
  return isGiven(keys) ? [keys, ...legsOf([...keys, "then"])] : [];
}

/** @type {(id: Key) => Keys[][]} */
export const sortiesOf = (id) =>
  listAt(["flights", id, "orders"]).map((_, number) => legsOf(["flights", id, "orders", number]));

// Asks for an order's goal on the map.
// An order that changes its kind or its goal keeps whatever else still has a meaning.
// One that is given `afresh` takes the place of all the flight's orders.
/** @param {Keys} keys */
function aim(type, keys, afresh = false) {
  const form = data.orderForms[type];
  const old = !afresh && isRecord(valueAt(keys)) ? valueAt(keys) : {};
  const give = (key, value) => {
    const whole = old.type === type && key in old;
    const kept = Object.entries(old).filter(([own]) => whole || fieldOf(form, own)?.common);
    /** @type {Values} */
    const order = { type, ...(key && { [key]: value }), ...Object.fromEntries(kept), ...(key && { [key]: value }) };
    if (!order.hex && needsHex(type, keys, order.flight)) order.hex = hexValue(chosenFlight().hex);
    if (order.hex && (order.radius ?? fieldOf(form, "radius")?.default) > mostRadius(keys, type))
      order.radius = mostRadius(keys, type);
    Object.assign(editor, { selected: keys, tool: null });
    edit(afresh ? { keys: keys.slice(0, 3), value: [order] } : { keys, value: order });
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

// The next order of the sortie takes this one's place, and inherits the keys that apply to the whole sortie.
/** @param {Keys} keys */
function withoutFirstLeg(keys) {
  const next = valueAt([...keys, "then"]);
  const ofSortie = (orderForm(keys)?.sortieKeys ?? [])
    .map((key) => [key, valueAt([...keys, key])])
    .filter(([, value]) => value !== null);
  return isRecord(next) && "type" in next ? { ...next, ...Object.fromEntries(ofSortie) } : next;
}

/** @param {PlanFlight} flight @param {Keys} keys */
function legText(flight, keys, number, leg) {
  // airsim leaves out an order that has a mistake, and its words would then be another order's.
  const told = flight?.orders.length === listAt(keys.slice(0, 3)).length ? flight.orders[number][leg] : null;
  return capital(told ?? orderForm(keys)?.label ?? inline(valueAt(keys)));
}

/** @param {Keys} keys */
function legForm(keys, leg) {
  const form = orderForm(keys);
  const kinds = menu([...(form ? [] : [NO_CHOICE]), ...orderKinds(keys)], valueAt([...keys, "type"]), (type) =>
    aim(type, keys),
  );
  if (!form) return html("div", { class: "form" }, labelled(tr("order"), kinds), problemLines(problemsUnder(keys)));
  const first = [...form.fields.filter((field) => !field.common).map((field) => field.key), ...OFTEN_USED];
  const omit = ["type", "then", ...(leg ? form.sortieKeys.filter((key) => !isGiven([...keys, key])) : [])];
  // Under the standard limits a flight waits only for its own side.
  const ownOnly = (field) =>
    field.key === "after" ? { ...field, fields: field.fields.map((one) => ({ ...one, side: "own" })) } : field;
  const shape = limitsAt(keys)?.isStandard ? { ...form, fields: form.fields.map(ownOnly) } : form;
  const next = menu([NO_CHOICE, ...orderKinds([...keys, "then"])], "", (type) => aim(type, [...keys, "then"]));
  return keyed("leg", [
    labelled(tr("order"), kinds),
    problemLines(problemsUnder([...keys, "type"])),
    recordForm(shape, keys, { first, omit }),
    isGiven([...keys, "then"]) ? null : labelled(fieldOf(form, "then").label, next),
  ]);
}

/** @param {Keys} keys */
export function troubleMark(keys) {
  const problems = problemsUnder(keys);
  if (!problems.length) return null;
  const worst = problems.find((one) => one.isMistake) ?? problems[0];
  return html("span", { class: `mark ${severity(worst)}`, title: problems[0].message }, "!");
}

// An order's line, and its form if it is the selected one.
/** @param {Keys} keys */
function legPart(keys, number, leg, badge) {
  const [flightKeys, open] = [keys.slice(0, 2), sameKeys(keys, editor.selected)];
  const remove = () => {
    editor.selected = flightKeys;
    edit({ keys, value: withoutFirstLeg(keys) });
  };
  const text = span(`${leg ? "↳" : `${number + 1}.`} ${legText(chosenFlight(), keys, number, leg)}`);
  const toggle = button([text, troubleMark(keys), badge], () => choose(open ? flightKeys : keys), {
    "aria-expanded": open,
  });
  return html("div", { class: `leg ${leg ? "chained" : ""}`, "data-key": keyOf(keys) }, [
    html("div", { class: "line" }, toggle, iconButton("remove", tr("Remove"), remove)),
    open ? legForm(keys, leg) : null,
  ]);
}

// `beside` gives what to show by an order, from its flight and the numbers of its sortie and leg.
export function ordersOf(id, beside = null) {
  const [keys, flight] = [["flights", id, "orders"], chosenFlight()];
  const count = listAt(keys).length;
  const legs = sortiesOf(id).flatMap((sortie, number) =>
    sortie.map((own, leg) => legPart(own, number, leg, beside?.(flight, number, leg) ?? null)),
  );
  const giving = orderKinds([...keys, count]).map(([type, words]) =>
    button(words, () => aim(type, [...keys, count]), { "data-order": type }),
  );
  if (flight?.aloft) {
    const replacing = orderKinds([...keys, count]).map(([type, words]) =>
      button(words, () => aim(type, [...keys, 0], true), { "data-order": type }),
    );
    return keyed(`orders ${id}`, [
      keyed("legs", legs),
      keyed("replacing", note(tr("Give it a new order, from where it is:")), row(replacing)),
      count ? foldable(tr("Add a further sortie:"), { "data-key": "further" }, row(giving)) : null,
    ]);
  }
  return keyed(`orders ${id}`, [
    legs,
    keyed("giving", note(count ? tr("Add a further sortie:") : tr("Give an order:")), row(giving)),
  ]);
}

export function selectFlight(id) {
  const first = ["flights", id, "orders", 0];
  choose(isGiven(first) && !flightOfEntry(id)?.aloft ? first : ["flights", id]);
}

// A line in a list of flights.
export function flightButton(id, ...beside) {
  const copies = editor.plan?.flights.filter((one) => one.entry === id) ?? [];
  const [flight] = copies;
  const orders = listAt(["flights", id, "orders"]).map((_, number) =>
    legText(flight, ["flights", id, "orders", number], number, 0),
  );
  const name = entryName(id) + (copies.length > 1 ? ` ×${copies.length}` : "");
  const text = span(
    bold(name),
    flight ? ` ${flight.aircraft} ${pips(flight)}` : "",
    small(orders.join("; ") || (flight?.aloft ? tr("It goes home.") : tr("No orders"))),
    flight?.aloft ? small(`✈ ${flight.aloft}`) : null,
  );
  const attributes = { class: "entry", "data-key": `flight ${id}`, "data-flight": id, style: sideStyle(flight?.side) };
  return button([text, troubleMark(["flights", id]), beside], () => selectFlight(id), attributes);
}

/** @param {PlanFlight} flight */
export function reachNote(flight) {
  if (!flight?.cruise) return null;
  return note(
    tr(
      "It flies {cruise} hexes a turn; turns in the air: {endurance}. The shaded bands show its reach, turn by turn.",
      flight,
    ),
  );
}
