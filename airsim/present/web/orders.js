// A flight's orders: their list, their forms, and giving them on the map.
import { failedChecks, isWrongWith, suitsFlight } from "./checks.js";
import { data, sideStyle, tr } from "./data.js";
import { aircraftBeside, html, pips } from "./dom.js";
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
const TURN_KEYS = ["start", "arrive", "until"];

/** @param {Keys} keys */
export const orderForm = (keys) => data.orderForms[valueAt([...keys, "type"])] ?? null;

// The types of order that the limits allow at these keys, along with the type that is there already.
/** @param {Keys} keys @returns {Choice[]} */
function orderKinds(keys) {
  const offered = Object.entries(data.orderForms).filter(
    ([type]) => (isAllowed(type, keys) && suitsFlight(type, keys[1])) || type === valueAt([...keys, "type"]),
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
    // What the old order has left, such as an aim at parked aircraft, may not go with the new goal.
    for (const { when } of failedChecks(order, keys)) {
      const [[[own], test]] = when;
      if (test !== "lacking" && ![key, "then", ...form.aims].includes(own)) delete order[own];
    }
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
  const pieces = name ? candidates(name).filter(([id]) => !isWrongWith({ type }, keys, name.key, id)) : [];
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
    .filter(([key, value]) => value !== null && (orderForm([...keys, "then"])?.sortieKeys.includes(key) ?? true));
  return isRecord(next) && "type" in next ? { ...next, ...Object.fromEntries(ofSortie) } : next;
}

/** @param {PlanFlight} flight @param {Keys} keys */
function legText(flight, keys, number, leg) {
  // airsim leaves out an order that has a mistake, and its words would then be another order's.
  const told = flight?.orders.length === listAt(keys.slice(0, 3)).length ? flight.orders[number][leg] : null;
  return capital(told ?? orderForm(keys)?.label ?? inline(valueAt(keys)));
}

// In a game, a field offers only the values that airsim would take.
/** @param {Field} field @param {Keys} keys @returns {Field} */
function narrowed(field, keys) {
  const { checks } = editor.plan ?? {};
  // Under the standard limits a flight waits only for its own side.
  if (field.key === "after" && limitsAt(keys)?.isStandard)
    return { ...field, fields: field.fields.map((one) => ({ ...one, side: "own" })) };
  if (!checks) return field;
  const turns = () => Array.from({ length: checks.lastTurn }, (_, index) => pair(`${index + 1}`, `${index + 1}`));
  const options = TURN_KEYS.includes(field.key) ? turns() : field.kind === "name" ? candidates(field) : field.options;
  const given = listAt([...keys, field.key]).map(String);
  /** @param {Choice} choice */
  const fits = ([value]) => given.includes(value) || !isWrongWith(valueAt(keys), keys, field.key, value);
  return options ? { ...field, kind: "choice", options: options.filter(fits) } : field;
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
  const fields = form.fields.map((field) => narrowed(field, keys));
  const shape = { ...form, fields: fields.filter((field) => field.options?.length !== 0) };
  const canGoOn = !isGiven([...keys, "then"]) && !isWrongWith(valueAt(keys), keys, "then", {});
  const next = menu([NO_CHOICE, ...orderKinds([...keys, "then"])], "", (type) => aim(type, [...keys, "then"]));
  return keyed("leg", [
    labelled(tr("order"), kinds),
    problemLines(problemsUnder([...keys, "type"])),
    recordForm(shape, keys, { first, omit }),
    canGoOn ? labelled(fieldOf(form, "then").label, next) : null,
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
const isNewOrder = (id) =>
  JSON.stringify(listAt(["flights", id, "orders"])[0]) !== JSON.stringify(data.values?.flights?.[id]?.orders?.[0]);

export function ordersOf(id, beside = null) {
  const [keys, flight] = [["flights", id, "orders"], chosenFlight()];
  const count = listAt(keys).length;
  const legs = sortiesOf(id).flatMap((sortie, number) =>
    sortie.map((own, leg) => legPart(own, number, leg, beside?.(flight, number, leg) ?? null)),
  );
  if (editor.plan?.checks && flight?.cannotFly) return keyed(`orders ${id}`, legs);
  const giving = orderKinds([...keys, count]).map(([type, words]) =>
    button(words, () => aim(type, [...keys, count]), { "data-order": type }),
  );
  if (flight?.aloft) {
    const replacing = orderKinds([...keys, count]).map(([type, words]) =>
      button(words, () => aim(type, [...keys, 0], true), { "data-order": type }),
    );
    const first = listAt(keys)[0];
    const waits = !flight.homebound && (first?.after || (first?.type === "intercept" && first.hex));
    const goingHome = tr("If what this order waits for has not come as the turn begins, the flight first goes home.");
    return keyed(`orders ${id}`, [
      keyed("legs", legs),
      keyed("waits", waits && isNewOrder(id) ? html("p", { class: "caution" }, goingHome) : null),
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
  const whyIdle = editor.plan?.checks && flight?.cannotFly ? tr("It cannot fly.") : tr("No orders");
  const text = span(
    bold(name),
    flight ? ` ${[aircraftBeside(name, flight), pips(flight)].join(" ").trim()}` : "",
    small(orders.join("; ") || (flight?.aloft ? tr("It goes home.") : whyIdle)),
    flight?.aloft ? small(`✈ ${flight.aloft}`) : null,
  );
  const attributes = { class: "entry", "data-key": `flight ${id}`, "data-flight": id, style: sideStyle(flight?.side) };
  return button([text, troubleMark(["flights", id]), beside], () => selectFlight(id), attributes);
}

/** @param {PlanFlight} flight */
function delayInWords({ delay }) {
  if (!delay) return null;
  if (delay.until === null)
    return delay.isWeather
      ? tr("By the forecast, it cannot take off in this phase.")
      : tr("It will not be ready to take off again in this phase.");
  return delay.isWeather
    ? tr("By the forecast, it can first take off in turn {until}.", delay)
    : tr("It can first take off in turn {until}.", delay);
}

/** @param {PlanFlight} flight */
export function reachNote(flight) {
  if (!flight?.cruise) return null;
  const sentences = [
    delayInWords(flight),
    tr(
      "It flies {cruise} hexes a turn; turns in the air: {endurance}. The shaded bands show its reach, turn by turn.",
      flight,
    ),
    flight.isSlowed ? tr("They allow for what will slow it, such as the weather.") : null,
  ];
  return note(sentences.filter(Boolean).join(" "));
}
