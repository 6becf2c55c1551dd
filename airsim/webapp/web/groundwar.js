// The organiser's changes to the ground. Each goes to the umpire at once, through `change`, as a ground file would.
import { data, hexAt, sideName, sideStyle, tr } from "../../present/web/data.js";
import { html } from "../../present/web/dom.js";
import { choose, chosenFlight, editor, hexValue, useTool } from "../../present/web/editor.js";
import { titleBar } from "../../present/web/forms.js";
import { flightButton } from "../../present/web/orders.js";
import {
  bold,
  button,
  capital,
  foldable,
  headed,
  labelled,
  labelledMenu,
  note,
  pair,
  row,
  span,
  when,
} from "../../present/web/widgets.js";
import { confirmThen, once } from "./shell.js";

// What has been typed and chosen for the next site or weather that is added.
const addition = { side: "", kind: "target", name: "", hidden: false, weather: "", until: "", radius: "" };

const countsUpTo = (most) => Array.from({ length: most + 1 }, (_, count) => pair(String(count), String(count)));

function additionBox(key, words, attributes = {}) {
  const oninput = ({ target }) => (addition[key] = target.value);
  return labelled(words, html("input", { value: addition[key], oninput, ...attributes }));
}

/** @param {Choice[]} options */
function additionMenu(key, words, options) {
  if (!options.some(([value]) => value === addition[key])) [[addition[key]]] = options;
  return labelledMenu(words, options, addition[key], (value) => (addition[key] = value));
}

function hiddenTick(isHidden, set) {
  const onchange = ({ target }) => set(target.checked);
  return labelled(tr("Hidden from the enemy"), html("input", { type: "checkbox", checked: when(isHidden), onchange }));
}

function askForHex(take) {
  const hex = (place) => {
    editor.tool = null;
    take(place);
  };
  useTool({ prompt: tr("Click a hex."), hex });
}

// The page shows a change at once, and the umpire's answer then takes its place.
/** @param {Site} site @param {Place} place */
function moveSite(site, place, change) {
  site.zones &&= { [String(place)]: [] };
  site.hex = place;
  change({ sites: { [site.id]: { hex: hexValue(place) } } });
}

/** @returns {Handle[]} */
export function groundWarHandles(change) {
  return editor.plan.sites.map((site) => ({
    ...hexAt(site.hex),
    place: site.hex,
    kind: "piece",
    drop: (place) => moveSite(site, place, change),
    tap: () => choose(["sites", site.id]),
  }));
}

/** @param {Site} site */
function siteChanges(site, change) {
  const set = (entry) => change({ sites: { [site.id]: entry } });
  const setDamage = (damage) => {
    site.strength = site.size - Number(damage);
    set({ damage });
  };
  const setHidden = (hidden) => {
    site.known = !hidden;
    set({ hidden });
  };
  const remove = () =>
    confirmThen(tr("Remove"), tr("{name} will count as destroyed. Nobody scores for it.", site), () => {
      editor.selected = [];
      return set(null);
    });
  return [
    titleBar(tr("Back to the list"), `${site.name}, ${hexAt(site.hex).label}`),
    labelledMenu(tr("damage"), countsUpTo(site.size), String(site.size - site.strength), setDamage),
    hiddenTick(!site.known, setHidden),
    row(
      button(tr("Move"), () => askForHex((place) => moveSite(site, place, change))),
      button(`${tr("Remove")}…`, remove),
    ),
  ];
}

/** @param {PlanFlight} flight */
function flightChanges(flight, change) {
  const setStrength = (strength) => {
    flight.strength = Number(strength);
    change({ flights: { [flight.id]: { strength } } });
  };
  return [
    titleBar(tr("Back to the list"), `${flight.name}: ${flight.aircraft}`),
    flight.aloft ? note(`${capital(flight.aloft)}.`) : null,
    labelledMenu(tr("strength"), countsUpTo(flight.size), String(flight.strength), setStrength),
  ];
}

function newSiteForm(change) {
  const kinds = [pair("target", tr("Target")), pair("flak", tr("Flak")), pair("airfield", tr("Airfield"))];
  const add = (place) => {
    const { side, kind, hidden } = addition;
    const wanted = addition.name.trim() || kinds.find(([own]) => own === kind)[1];
    const plain = (text) => text.toLowerCase().replace(/[\s_-]+/g, "_");
    // A name that is in use would change the piece that has it.
    const taken = [...editor.plan.sites, ...editor.plan.flights].flatMap(({ id, name }) => [plain(id), plain(name)]);
    let id = plain(wanted);
    for (let number = 2; taken.includes(id); number++) id = `${plain(wanted)}_${number}`;
    const entry = { side, hex: hexValue(place), hidden };
    addition.name = "";
    change(kind === "airfield" ? { airfields: { [id]: entry } } : { sites: { [id]: { ...entry, kind } } });
  };
  return foldable(tr("Add a site or an airfield"), { class: "study", "data-key": "new site" }, [
    additionMenu("kind", tr("What to add"), kinds),
    additionMenu(
      "side",
      tr("side"),
      data.sides.map(([side]) => pair(side, sideName(side))),
    ),
    additionBox("name", tr("name")),
    hiddenTick(addition.hidden, (hidden) => (addition.hidden = hidden)),
    row(button(tr("Place on the map"), () => askForHex(add))),
  ]);
}

function newWeatherForm(change, ownWeather) {
  const add = (area) =>
    change({ weather: [{ kind: addition.weather, ...(addition.until.trim() && { until: addition.until }), ...area }] });
  const addAround = (place) => add({ area: { around: hexValue(place), radius: addition.radius.trim() || 2 } });
  return foldable(tr("Add weather"), { class: "study", "data-key": "new weather" }, [
    additionMenu("weather", tr("Weather"), [...new Map([...data.weatherKinds, ...ownWeather])]),
    additionBox("until", tr("Its last turn"), { inputmode: "numeric", placeholder: tr("to the end") }),
    additionBox("radius", tr("Radius, if around a hex"), { inputmode: "numeric", placeholder: 2 }),
    row(
      button(
        tr("Over the whole map"),
        once("weather", () => add({})),
      ),
      button(tr("Around a hex"), () => askForHex(addAround)),
    ),
  ]);
}

/** @param {Site} site */
function siteLine(site) {
  const about = [hexAt(site.hex).label, `${site.strength}/${site.size}`, ...(site.known ? [] : [tr("hidden")])];
  const attributes = { class: "entry", "data-site": site.id, style: sideStyle(site.side) };
  return button(span(bold(site.name), ` ${about.join(", ")}`), () => choose(["sites", site.id]), attributes);
}

export function groundWarPanel(change, ownWeather) {
  const [section, id] = editor.selected;
  const site = section === "sites" && editor.plan.sites.find((one) => one.id === id);
  if (site) return siteChanges(site, change);
  if (chosenFlight()) return flightChanges(chosenFlight(), change);
  return [
    note(
      tr("Bring the ground war in from the table: drag a site to move it, or click a site or a flight to change it."),
    ),
    newSiteForm(change),
    newWeatherForm(change, ownWeather),
    headed(tr("Sites and airfields"), editor.plan.sites.map(siteLine)),
    headed(
      tr("Flights"),
      editor.plan.flights.filter((flight) => !flight.lastSeen).map((flight) => flightButton(flight.id)),
    ),
  ];
}
