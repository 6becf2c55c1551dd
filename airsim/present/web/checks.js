// Tries an order against the checks that airsim sends with a side's position. Without them, nothing fails.
import { data, indexOf } from "./data.js";
import { editor, numberOf, placeOf, valueAt } from "./editor.js";

const KEYS_TO_A_SORTIE = 4;
const itemsOf = (value) => [value ?? []].flat();
const isWritten = (value) => typeof value === "string";

// Each takes a value of the order, what the check compares it with, and the order itself.
const CONDITIONS = {
  given: (value) => value !== null,
  lacking: (value) => value === null,
  above: (value, most) => numberOf(value) > most,
  below: (value, least) => numberOf(value) < least,
  belowKey: (value, key, order) => numberOf(value) < numberOf(order[key]),
  longer: (value, most) => itemsOf(value).length > most,
  within: (value, names) => value !== null && itemsOf(value).every((one) => names.includes(one)),
  outside: (value, names) => itemsOf(value).some((one) => isWritten(one) && !names.includes(one)),
  on: (value, indices) =>
    (placeOf(value) ? [value] : itemsOf(value)).some((hex) => placeOf(hex) && indices.includes(indexOf(placeOf(hex)))),
};

/** @param {Check} check */
const concerns = ({ types, flights }, type, id) => (types?.includes(type) ?? true) && (flights?.includes(id) ?? true);

// `keys` say where the order stands, or would stand.
/** @param {Values} order @param {Keys} keys */
export function failedChecks(order, keys) {
  const usual = (key) => data.orderForms[order.type].fields.find((field) => field.key === key)?.default ?? null;
  const meets = ([own, test, against]) =>
    CONDITIONS[test](valueAt(own, order) ?? (test === "within" ? usual(own[0]) : null), against, order);
  return (editor.plan?.checks?.ofOrders ?? []).filter(
    (check) =>
      concerns(check, order.type, keys[1]) &&
      (!check.atTakeOff || keys.length === KEYS_TO_A_SORTIE) &&
      check.when.every(meets),
  );
}

// Would this value be a mistake? One that merely calls for another key is not.
/** @param {Values} order @param {Keys} keys */
export function isWrongWith(order, keys, key, value) {
  return failedChecks({ ...order, [key]: value }, keys).some(
    ({ when }) => when.some(([[own]]) => own === key) && !when.some(([, test]) => test === "lacking"),
  );
}

// False if the flight could fly no order of this type, as with a strike and no bombs.
export const suitsFlight = (type, id) => !editor.plan?.checks?.unsuited[id]?.includes(type);
