// One side's orders for a round of a game. The briefing and the app both edit them here.
import { data, tr } from "./data.js";
import { aircraftBeside, html } from "./dom.js";
import { choose, chosenFlight, edit, editor, inline, isRecord, listAt, nameOf, valueAt } from "./editor.js";
import { fieldOf, hexInWords, severity, titleBar } from "./forms.js";
import { flightButton, orderForm, ordersOf, reachNote, sortiesOf } from "./orders.js";
import { button, capital, headed, note, row } from "./widgets.js";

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
    titleBar(tr("All flights"), [flight.name, aircraftBeside(flight.name, flight)].filter(Boolean).join(": ")),
    cannotFly ? html("p", { class: "caution" }, cannotFly) : aloft ? note(`${capital(aloft)}.`) : reachNote(flight),
    row(
      aloft && !flight.homebound ? button(tr("Go home"), give(null)) : null,
      isChanged(id) && (editor.plan.isInPlay || standingOrders(id).length)
        ? button(tr("Keep its old orders"), give(data.values.flights[id].orders ?? null))
        : null,
    ),
    aloft && !givenOrders(id).length ? html("p", {}, tr("It goes home.")) : null,
    ordersOf(id),
  ];
}

// The first mistake, or else the first warning, which leads to the order that it is about.
export function troubleLine() {
  const problem = editor.problems.find((one) => one.isMistake) ?? editor.problems[0];
  if (!problem) return null;
  const [section, id] = problem.keys;
  if (id === chosenFlight()?.id && problem.keys.length > 3 && editor.selected.length > 2)
    return problem.isMistake ? html("p", { class: "mistake" }, tr("First mend what is marked.")) : null;
  const others = editor.problems.length > 1 ? ` (+${editor.problems.length - 1})` : "";
  const text = capital(`${section === "flights" ? `${nameOf(id)}: ` : ""}${problem.message}${others}`);
  const onclick = section === "flights" ? () => choose(problem.keys.slice(0, 4)) : null;
  return html("p", { class: severity(problem), onclick }, text);
}

// The chosen flight's orders, or else the list of flights. Those that need orders come first, and stay there.
export function orderSheet() {
  describeOrders();
  if (chosenFlight()) return flightSheet(chosenFlight());
  const flights = ownFlights().sort((one, other) => Number(!one.aloft) - Number(!other.aloft));
  const newMark = (id) => (isChanged(id) ? html("span", { class: "new" }, tr("new")) : null);
  const buttons = (some) => some.map(({ id }) => flightButton(id, newMark(id)));
  const able = flights.filter((flight) => !flight.cannotFly);
  const isBusy = ({ id }) => standingOrders(id).length > 0;
  const idle = able.filter((flight) => !isBusy(flight));
  const areAllGiven = idle.every(({ id }) => isChanged(id));
  return [
    headed(areAllGiven ? tr("Flights with new orders") : tr("Flights that need orders"), buttons(idle)),
    headed(tr("Flights that have orders"), buttons(able.filter(isBusy))),
    headed(
      tr("Flights that cannot fly"),
      flights.filter((flight) => flight.cannotFly).map(({ cannotFly }) => note(`${cannotFly}.`)),
    ),
  ];
}
