// What the scenario's `limits` let a side order. airsim gives the figures with each flight.
import { data, tr } from "./dom.js";
import { editor, hexesApart, placeOf, valueAt } from "./editor.js";

// Keys lead to an order: flights, the flight, orders, the sortie, and `then` for each later leg.
export const limitsAt = ([section, id]) =>
  (section === "flights" && editor.plan?.flights.find((one) => one.entry === id)?.limits) || null;
export const mostRadius = (keys, type = valueAt([...keys, "type"])) => limitsAt(keys)?.radius[type] ?? Infinity;

function otherLoads(keys) {
  let count = 0;
  for (let leg = keys.slice(0, 4); valueAt(leg) !== null; leg = [...leg, "then"]) {
    if (leg.length !== keys.length && data.orderForms[valueAt([...leg, "type"])]?.usesLoad) count += 1;
  }
  return count;
}

export function isAllowed(type, keys) {
  const limits = limitsAt(keys);
  return (
    !limits ||
    (limits.types.includes(type) && !(data.orderForms[type].usesLoad && otherLoads(keys) >= (limits.loads ?? Infinity)))
  );
}

// The zones in which an order of this type must have its hex. Null if it may be anywhere.
export function watchZones(type, keys) {
  const limits = limitsAt(keys);
  return data.orderForms[type]?.hasQuarry && limits && limits.watch !== null
    ? limits.posts.map((centre) => ({ centre, radius: limits.watch }))
    : null;
}

export const liesWithin = (zones, place) =>
  !zones || zones.some(({ centre, radius }) => hexesApart(centre, place) <= radius);
export const watchInWords = (keys) =>
  tr("An intercept waits for the enemy at a hex within {most} of your sites and airfields.", {
    most: limitsAt(keys).watch,
  });

// With no hex, an intercept would follow its quarry from a take-off that nobody saw.
export function needsHex(type, keys, quarry) {
  return Boolean(
    data.orderForms[type].hasQuarry &&
    limitsAt(keys)?.isStandard &&
    !editor.plan.flights.find((one) => one.id === quarry)?.inSight,
  );
}

// What the umpire would refuse in an order, as problems.
export function breaches(keys) {
  const [type, hex, radius] = ["type", "hex", "radius"].map((key) => valueAt([...keys, key]));
  const most = mostRadius(keys);
  const usual = data.orderForms[type].fields.find((field) => field.key === "radius")?.default;
  return [
    [!isAllowed(type, keys), "type", () => tr("The limits do not allow this order here.")],
    [hex !== null && Number(radius ?? usual) > most, "radius", () => tr("The limits allow at most {most}.", { most })],
    [placeOf(hex) && !liesWithin(watchZones(type, keys), placeOf(hex)), "hex", () => watchInWords(keys)],
    [
      hex === null && needsHex(type, keys, valueAt([...keys, "flight"])),
      "hex",
      () => tr("An intercept of a flight that is not in sight needs a hex too."),
    ],
  ]
    .filter(([isBroken]) => isBroken)
    .map(([, key, words]) => ({ keys: [...keys, key], message: words(), isMistake: true }));
}
