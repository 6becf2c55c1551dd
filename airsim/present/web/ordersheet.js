// One side's orders for a round of a game. The briefing and the app both edit them here.
import { data, tr } from "./data.js";
import { html } from "./dom.js";
import { chosenFlight, edit, editor, inline, isRecord, listAt, nameOf, valueAt } from "./editor.js";
import { fieldOf, hexInWords, titleBar } from "./forms.js";
import { flightButton, orderForm, ordersOf, reachNote, sortiesOf } from "./orders.js";
import { button, capital, note, row, subheading } from "./widgets.js";

export const ownFlights = () => editor.plan.flights.filter((flight) => !flight.lastSeen);
export const standingOrders = (id) => data.values.flights[id].orders ?? [];
const givenOrders = (id) => listAt(["flights", id, "orders"]);
const isChanged = (id) => JSON.stringify(givenOrders(id)) !== JSON.stringify(standingOrders(id));

function withoutForbiddenKeys(value) {
  if (Array.isArray(value)) return value.map(withoutForbiddenKeys);
  if (!isRecord(value)) return value;
  return Object.fromEntries(
    Object.entries(value)
      .filter(([key]) => !data.forbidden.includes(key))
      .map(([key, one]) => [key, withoutForbiddenKeys(one)]),
  );
}

// By flight, the orders that differ from those that it has.
export function changedOrders() {
  const changed = ownFlights().filter(({ id }) => isChanged(id));
  return Object.fromEntries(changed.map(({ id }) => [id, withoutForbiddenKeys(givenOrders(id))]));
}

/** @param {Keys} keys */
function inWords(keys) {
  const form = orderForm(keys);
  const goal = form?.aims.flatMap((key) =>
    listAt([...keys, key]).map(fieldOf(form, key).kind === "name" ? nameOf : hexInWords),
  );
  return form ? `${form.label}: ${goal.join(", ")}` : inline(valueAt(keys));
}

export function describeOrders() {
  for (const flight of ownFlights()) {
    const { id, aloft, wasHomebound } = flight;
    flight.orders = sortiesOf(id).map((legs) => legs.map(inWords));
    flight.homebound = Boolean(aloft) && (!flight.orders.length || (wasHomebound && !isChanged(id)));
  }
}

/** @param {PlanFlight} flight */
function flightSheet(flight) {
  const { id, aloft, cannotFly } = flight;
  const give = (value) => () => {
    Object.assign(editor, { selected: ["flights", id], tool: null });
    edit({ keys: ["flights", id, "orders"], value });
  };
  return [
    titleBar(tr("All flights"), `${flight.name}: ${flight.aircraft}`),
    cannotFly ? html("p", { class: "caution" }, cannotFly) : aloft ? note(`${capital(aloft)}.`) : reachNote(flight),
    row(
      aloft && !flight.homebound ? button(tr("Go home"), give(null)) : null,
      editor.plan.isInPlay && isChanged(id)
        ? button(tr("Keep its old orders"), give(data.values.flights[id].orders ?? null))
        : null,
    ),
    aloft && !givenOrders(id).length ? html("p", {}, tr("It goes home.")) : null,
    ordersOf(id),
  ];
}

// The list of flights, with those in the air first, or the orders of the chosen one.
export function orderSheet() {
  describeOrders();
  if (chosenFlight()) return flightSheet(chosenFlight());
  const flights = ownFlights().sort((one, other) => Number(!one.aloft) - Number(!other.aloft));
  const newMark = (id) => (editor.plan.isInPlay && isChanged(id) ? html("span", { class: "new" }, tr("new")) : null);
  return [subheading(tr("Choose a flight to give it orders")), flights.map(({ id }) => flightButton(id, newMark(id)))];
}
