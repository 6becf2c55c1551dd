// What can be dragged on the map. Any record that has hexes or a radius gets handles for them.
import { between, data, hexAt } from "./data.js";
import { chosenFlight, edit, editor, hexValue, hexesApart, isGiven, listAt, placeOf, valueAt } from "./editor.js";
import { fieldOf } from "./forms.js";
import { liesWithin, mostRadius, watchZones } from "./limits.js";
import { orderForm } from "./orders.js";

const PATHS = ["via", "route"];
const RADII = ["radius", "range"];

function chosenShape() {
  const keys = editor.selected;
  if (keys[0] === "flights") return keys.length > 2 ? orderForm(keys) : null;
  // A campaign has a plan's sections within its phases.
  const section = data.form && fieldOf(data.form, keys.at(-2));
  return section?.entry ?? section?.item ?? null;
}

/** @param {Keys} keys @param {Place} place @returns {Handle} */
export function hexHandle(keys, place, more = {}) {
  return { ...hexAt(place), place, kind: "hex", drop: (to) => edit({ keys, value: hexValue(to, keys) }), ...more };
}

// Where an order is bound for, as far as its own keys tell.
/** @param {Keys} keys */
export function goalOf(keys) {
  const named = (orderForm(keys)?.aims ?? []).map((key) => valueAt([...keys, key]));
  const sites = editor.plan?.sites ?? [];
  return placeOf(valueAt([...keys, "hex"])) ?? sites.find((site) => named.includes(site.id))?.hex ?? null;
}

// A stop can be moved, and a new one pulled out from between two.
/** @param {Keys} keys */
function pathHandles(keys, from, to) {
  const stops = listAt(keys).map(placeOf);
  if (stops.includes(null)) return [];
  const line = [from, ...stops, to];
  const gaps = line.slice(1).flatMap((end, index) => {
    if (!end || !line[index] || hexesApart(end, line[index]) < 2) return [];
    const drop = (place) =>
      edit({ keys, value: [...listAt(keys).slice(0, index), hexValue(place, keys), ...listAt(keys).slice(index)] });
    return [{ ...between(hexAt(line[index]), hexAt(end), 0.7), kind: "gap", text: "+", drop }];
  });
  return [
    ...gaps,
    ...stops.map((place, index) => hexHandle([...keys, index], place, { kind: "stop", text: String(index + 1) })),
  ];
}

/** @param {Shape} shape @param {Keys} keys */
export function zoneOf(shape, keys) {
  const centre = placeOf(valueAt([...keys, "hex"]) ?? valueAt([...keys, "around"]));
  const field = shape.fields.find(
    (one) => RADII.includes(one.key) && (!one.only || valueAt([...keys, one.only[0]]) === one.only[1]),
  );
  const radius = field && Number(valueAt([...keys, field.key]) ?? field.default);
  return centre && radius >= 0 ? { centre, radius, keys: [...keys, field.key] } : null;
}

/** @param {Shape} shape @param {Keys} keys */
function recordHandles(shape, keys) {
  /** @type {Handle[]} */
  const handles = [];
  for (const field of shape.fields) {
    const own = [...keys, field.key];
    if (field.kind === "record" && isGiven(own)) handles.push(...recordHandles(field, own));
    if (field.kind === "hex" && placeOf(valueAt(own))) {
      const handle = hexHandle(own, placeOf(valueAt(own)));
      const zones = watchZones(valueAt([...keys, "type"]), keys);
      handles.push({ ...handle, drop: (to) => (liesWithin(zones, to) ? handle.drop(to) : editor.draw()) });
    }
    if (PATHS.includes(field.key)) {
      const start = keys.at(-1) === "then" ? goalOf(keys.slice(0, -1)) : chosenFlight()?.hex;
      handles.unshift(
        ...(keys[0] === "flights"
          ? pathHandles(own, start, goalOf(keys))
          : pathHandles(own, placeOf(valueAt([...keys, "hex"])), null)),
      );
    }
  }
  const zone = zoneOf(shape, keys);
  if (zone) {
    const { x, y } = hexAt(zone.centre);
    const [across, down] = data.board.flat ? [0, 1] : [1, 0];
    const out =
      Math.max(0.5, zone.radius) * (x * across + y * down > data.board.extent[data.board.flat ? 3 : 2] / 2 ? -1 : 1);
    const stretched = (place) => ({ ...zone, radius: Math.min(hexesApart(zone.centre, place), mostRadius(keys)) });
    const drop = (place) => edit({ keys: zone.keys, value: stretched(place).radius });
    handles.push({
      x: x + out * across,
      y: y + out * down,
      kind: "radius",
      text: String(zone.radius),
      stretched,
      drop,
    });
  }
  return handles;
}

export function chosenHandles() {
  const shape = chosenShape();
  return shape ? recordHandles(shape, editor.selected) : [];
}
