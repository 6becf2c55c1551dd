// What the umpire would refuse in a side's orders, or could never fly, found with no airsim to ask.
import { failedChecks, suitsFlight } from "./checks.js";
import { data, tr } from "./data.js";
import { editor, isGiven, isRecord, listAt, nameOf, numberOf, placeOf, valueAt } from "./editor.js";
import { fieldOf } from "./forms.js";
import { breaches } from "./limits.js";
import { orderForm, sortiesOf } from "./orders.js";

/** @type {(keys: Keys, message: string) => Problem} */
const mistakeAt = (keys, message) => ({ keys, message, isMistake: true });
const sortiesBefore = (id) => data.values.flights[id]?.orders ?? [];

// A record, such as a random value, is the scenario's own, since no control makes one.
/** @param {Shape} shape @param {Keys} keys @returns {Problem[]} */
function valueMistakes(shape, keys) {
  const value = valueAt(keys);
  if (isRecord(value)) return shape.kind === "record" && !("random" in value) ? recordMistakes(shape, keys) : [];
  if (shape.kind === "list") return listAt(keys).flatMap((_, index) => valueMistakes(shape.item, [...keys, index]));
  if (shape.kind === "hex" && !placeOf(value)) return [mistakeAt(keys, tr("This hex is not on the map."))];
  if (shape.kind !== "number") return [];
  const number = numberOf(value);
  if (number >= shape.least && number <= shape.most && (!shape.isWhole || Number.isInteger(number))) return [];
  const message = shape.isWhole
    ? tr("Give a whole number from {least} to {most}.", shape)
    : tr("Give a number from {least} to {most}.", shape);
  return [mistakeAt(keys, message)];
}

/** @param {Shape} shape @param {Keys} keys */
function recordMistakes(shape, keys) {
  return shape.fields.flatMap((field) => {
    const own = [...keys, field.key];
    if (isGiven(own)) return valueMistakes(field, own);
    return field.required ? [mistakeAt(own, tr("This is needed."))] : [];
  });
}

/** @param {Keys} keys */
function misplacedKeys(keys, isFirst) {
  const form = orderForm(keys);
  return Object.keys(valueAt(keys)).flatMap((key) => {
    if (key === "type" || data.forbidden.includes(key)) return [];
    if (!fieldOf(form, key)) return [mistakeAt([...keys, key], tr("This order has no such setting."))];
    const isLate = !isFirst && form.sortieKeys.includes(key);
    return isLate ? [mistakeAt([...keys, key], tr("Only the first order of a sortie can have this."))] : [];
  });
}

// What a sortie is to do, however its values are spelled. Its doctrine is no part of that.
/** @param {Values} order */
function taskOf(order) {
  const fields = data.orderForms[order?.type]?.fields;
  if (!fields) return JSON.stringify(order ?? null);
  /** @param {Shape} shape */
  const meaning = (shape, value) => {
    if (value === null || isRecord(value)) return value;
    if (shape.kind === "list") return [value].flat().map((one) => meaning(shape.item, one));
    return shape.kind === "hex" ? placeOf(value) : shape.kind === "number" ? numberOf(value) : [value].flat();
  };
  const values = fields
    .filter(({ key }) => key !== "doctrine" && key !== "then")
    .map((field) => meaning(field, order[field.key] ?? field.default));
  return JSON.stringify([order.type, values]) + taskOf(order.then);
}

// The limits do not bind a sortie that the scenario wrote, though a copy of it is the side's own.
function limitMistakes(id) {
  const exempt = [...sortiesBefore(id), ...editor.plan.checks.givenUp[id]].map(taskOf);
  return sortiesOf(id).flatMap((legs) => {
    const place = exempt.indexOf(taskOf(valueAt(legs[0])));
    if (place >= 0) exempt.splice(place, 1);
    return place >= 0 ? [] : legs.filter(orderForm).flatMap(breaches);
  });
}

/** @param {Keys} keys */
function legMistakes(keys, leg) {
  if (!orderForm(keys)) return [];
  if (!suitsFlight(valueAt([...keys, "type"]), keys[1]))
    return [mistakeAt([...keys, "type"], tr("This aircraft cannot carry out such an order."))];
  const [values, failed] = [recordMistakes(orderForm(keys), keys), failedChecks(valueAt(keys), keys)];
  // The next order has a form of its own, so what is wrong with having one is told by this one's type.
  /** @param {Check} check */
  const shownAt = ({ when: [[own]] }) => [...keys, ...(own[0] === "then" ? ["type"] : own)];
  return [...values, ...misplacedKeys(keys, !leg), ...failed.map((one) => mistakeAt(shownAt(one), one.message))];
}

// Each is a set of flights, of which one has yet to fly before the sortie at these keys can take off.
/** @param {Keys} keys */
function waitsAt(keys) {
  const { waits, unflown } = editor.plan.checks;
  return (waits[valueAt([...keys, "type"])] ?? [])
    .map((wait) => ({ ...wait, keys: [...keys, ...wait.keys], ids: listAt([...keys, ...wait.keys]) }))
    .filter(({ ids, untilAloft }) => ids.length && (untilAloft || ids.every((id) => unflown.includes(id))));
}

// The waits of first orders that can never be over, by flight, because they lead round in a circle.
/** @param {PlanFlight[]} flights */
function endlessWaits(flights) {
  const parked = flights.filter((flight) => !flight.aloft);
  const stuck = new Map(parked.map(({ id }) => [id, waitsAt(["flights", id, "orders", 0])]));
  for (let before = 0; before !== stuck.size;) {
    before = stuck.size;
    for (const [id, waits] of stuck) {
      const left = waits.filter(({ ids }) => ids.every((other) => stuck.has(other)));
      if (left.length) stuck.set(id, left);
      else stuck.delete(id);
    }
  }
  // A flight that only waits for one in a circle has no mistake of its own.
  const leadsBack = (id, ids) => {
    const met = new Set(ids);
    for (const one of met) for (const other of stuck.get(one).flatMap((wait) => wait.ids)) met.add(other);
    return met.has(id);
  };
  return new Map([...stuck].map(([id, waits]) => [id, waits.filter(({ ids }) => leadsBack(id, ids))]));
}

/** @param {PlanFlight} flight @param {PlanFlight[]} flights */
function waitMistakes({ id, aloft }, flights, endless) {
  const staysDown = (other) => {
    const flight = flights.find((one) => one.id === other);
    return flight && !flight.aloft && (flight.cannotFly || !isGiven(["flights", other, "orders", 0]));
  };
  const waits = (aloft ? [] : sortiesOf(id)).flatMap(([keys]) => waitsAt(keys));
  const idle = waits.filter(({ ids }) => ids.every(staysDown));
  const named = ({ ids }) => ({ flight: ids.map(nameOf).join(", ") });
  return [
    ...idle.map((wait) => mistakeAt(wait.keys, tr("It waits for {flight}, which has no order to fly.", named(wait)))),
    ...endless.map((wait) =>
      mistakeAt(wait.keys, tr("It and {flight} wait for each other, so neither takes off.", named(wait))),
    ),
  ];
}

// A flight whose orders are as they were is not in the file that is sent, so it has no mistakes.
/** @returns {Problem[]} */
export function mistakesInOrders() {
  const flights = editor.plan.flights.filter((flight) => !flight.lastSeen);
  const endless = endlessWaits(flights);
  const mistakes = flights.flatMap((flight) => {
    const [{ id }, { mostSorties }] = [flight, editor.plan.checks];
    const keys = ["flights", id, "orders"];
    if (!isGiven([...keys, 0]) || JSON.stringify(listAt(keys)) === JSON.stringify(sortiesBefore(id))) return [];
    if (flight.cannotFly) return [mistakeAt([...keys, 0], flight.cannotFly)];
    if (isGiven([...keys, mostSorties]))
      return [
        mistakeAt([...keys, mostSorties], tr("this is over the limit of {limit} orders", { limit: mostSorties })),
      ];
    return [
      ...sortiesOf(id).flatMap((legs) => legs.flatMap(legMistakes)),
      ...limitMistakes(id),
      ...waitMistakes(flight, flights, endless.get(id) ?? []),
    ];
  });
  // One mistake at a time is enough for a field.
  const places = mistakes.map(({ keys }) => JSON.stringify(keys));
  return mistakes.filter((_, index) => places.indexOf(places[index]) === index);
}
