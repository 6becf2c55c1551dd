// What the scenario's `limits` let a side order. airsim gives the figures with each flight.
import { data, tr } from "./data.js";
import { editor, flightOfEntry, hexesApart, isGiven, numberOf, placeOf, valueAt } from "./editor.js";

// Keys lead to an order: flights, the flight, orders, the sortie, and `then` for each later leg.
/** @type {(keys: Keys) => Limits | null} */
export const limitsAt = ([section, id]) => (section === "flights" && flightOfEntry(id)?.limits) || null;
/** @param {Keys} keys */
export const mostRadius = (keys, type = valueAt([...keys, "type"])) => limitsAt(keys)?.radius[type] ?? Infinity;

// How many other legs of this sortie use up a load, such as bombs.
/** @param {Keys} keys */
function otherLoads(keys) {
  let count = 0;
  for (let leg = keys.slice(0, 4); isGiven(leg); leg = [...leg, "then"]) {
    if (leg.length !== keys.length && data.orderForms[valueAt([...leg, "type"])]?.usesLoad) count += 1;
  }
  return count;
}

/** @param {Keys} keys */
export function isAllowed(type, keys) {
  const limits = limitsAt(keys);
  return (
    !limits ||
    (limits.types.includes(type) && !(data.orderForms[type].usesLoad && otherLoads(keys) >= (limits.loads ?? Infinity)))
  );
}

// The zones in which an order of this type must have its hex. Null if it may be anywhere.
/** @param {Keys} keys */
export function watchZones(type, keys) {
  const limits = limitsAt(keys);
  return data.orderForms[type]?.hasQuarry && limits && limits.watch !== null
    ? limits.posts.map((centre) => ({ centre, radius: limits.watch }))
    : null;
}

/** @param {Place} place */
export const liesWithin = (zones, place) =>
  !zones || zones.some(({ centre, radius }) => hexesApart(centre, place) <= radius);
/** @param {Keys} keys */
export const watchInWords = (keys) =>
  tr("An intercept waits for the enemy at a hex within {most} of your sites and airfields.", {
    most: limitsAt(keys).watch,
  });

// With no hex, an intercept would follow its quarry from a take-off that nobody saw.
/** @param {Keys} keys */
export function needsHex(type, keys, quarry) {
  return Boolean(
    data.orderForms[type].hasQuarry &&
    limitsAt(keys)?.isStandard &&
    !editor.plan.flights.find((one) => one.id === quarry)?.inSight,
  );
}

// What the umpire would refuse in an order, as problems.
/** @param {Keys} keys */
export function breaches(keys) {
  const [type, hex, radius] = ["type", "hex", "radius"].map((key) => valueAt([...keys, key]));
  const most = mostRadius(keys);
  const usual = data.orderForms[type].fields.find((field) => field.key === "radius")?.default;
  /** @type {Problem[]} */
  const problems = [];
  const refuse = (key, message) => problems.push({ keys: [...keys, key], message, isMistake: true });
  if (!isAllowed(type, keys)) refuse("type", tr("The limits do not allow this order here."));
  if (hex !== null && numberOf(radius ?? usual) > most)
    refuse("radius", tr("The limits allow at most {most}.", { most }));
  if (placeOf(hex) && !liesWithin(watchZones(type, keys), placeOf(hex))) refuse("hex", watchInWords(keys));
  if (hex === null && needsHex(type, keys, valueAt([...keys, "flight"])))
    refuse("hex", tr("An intercept of a flight that is not in sight needs a hex too."));
  const awaited = editor.plan.flights.find((one) => one.id === valueAt([...keys, "after", "flight"]));
  if (limitsAt(keys)?.isStandard && awaited?.lastSeen)
    refuse("after", tr("the limits let a flight wait only for the orders of its own side"));
  return problems;
}
