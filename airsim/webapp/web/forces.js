// Airfields, sites, objectives and flights: placing them, and their forms.
import { data, hexAt, sideName, sideStyle, tr } from "../../present/web/data.js";
import { aircraftBeside } from "../../present/web/dom.js";
import {
  choose,
  chosenFlight,
  edit,
  editor,
  entriesAt,
  flightOfEntry,
  hexValue,
  idsAt,
  listAt,
  nameOf,
  placeOf,
  useTool,
  valueAt,
} from "../../present/web/editor.js";
import { fieldOf, recordForm, titleBar } from "../../present/web/forms.js";
import { hexHandle } from "../../present/web/handles.js";
import { flightButton, ordersOf, reachNote, troubleMark } from "../../present/web/orders.js";
import {
  bold,
  button,
  foldable,
  headed,
  iconButton,
  keyed,
  labelledMenu,
  note,
  row,
  span,
  subheading,
  when,
} from "../../present/web/widgets.js";
import { draft, settled } from "./draft.js";
import { chanceOfOrder } from "./outlook.js";
import { sheetMark, sheetPart } from "./sheets.js";
import { askFor } from "./shell.js";

export const GROUND = ["airfields", "sites", "objectives"];
const FIRST_KEYS = {
  airfields: ["side", "hex", "points", "hidden"],
  sites: ["side", "hex", "kind", "strength", "points", "hidden", "range", "route", "speed", "start"],
  objectives: ["side", "type", "hex", "site", "points", "turns", "troops", "from", "until", "secret"],
  flights: ["aircraft", "airfield", "pilots", "doctrine"],
};
// What is chosen for the next site or flight that is added.
/** @type {Record<"side" | "aircraft" | "airfield", string | null>} */
const picked = { side: null, aircraft: null, airfield: null };

function freshId(stem) {
  const holders = [[], ...listAt(["phases"]).map((_, number) => ["phases", number, "add"])];
  const taken = new Set(holders.flatMap((keys) => [...GROUND, "flights"].flatMap((own) => idsAt([...keys, own]))));
  const plans = draft.isCampaign ? draft.phases.map(({ plan }) => plan) : [editor.plan];
  for (const plan of plans.filter(Boolean)) for (const { id } of [...plan.flights, ...plan.sites]) taken.add(id);
  let number = 1;
  while (taken.has(number > 1 ? `${stem}_${number}` : stem)) number++;
  return number > 1 ? `${stem}_${number}` : stem;
}

// For a change that brings a new name, which airsim may refuse or respell.
/** @param {Change} change */
export async function editAndChoose(change) {
  const section = [change.keys[0]];
  const before = idsAt(section);
  edit(change);
  await settled();
  const id = idsAt(section).find((own) => !before.includes(own));
  if (id !== undefined) choose([...section, id]);
}

/** @type {(keys: Keys, words?: string) => Element} */
export function entryTitle([section, id], words) {
  const rename = () =>
    askFor(tr("Rename"), tr("What files and orders call it"), id, (name) =>
      editAndChoose({ keys: [section, id], name }),
    );
  const remove = () => {
    editor.selected = [];
    edit({ keys: [section, id] });
  };
  return titleBar(
    tr("Back to the list"),
    words ?? id,
    iconButton("rename", tr("Rename"), rename),
    iconButton("delete", tr("Delete"), remove),
  );
}

/** @param {Keys} keys */
export function entryForm(keys) {
  const section = keys.at(-2);
  return recordForm(fieldOf(data.form, section).entry, keys, { first: FIRST_KEYS[section], omit: ["orders"] });
}

// Here and below, `under` leads to where the sections are: the top of a plan, or a phase's arrivals.
/** @param {Keys} under */
export function pieceHandles(under) {
  return GROUND.flatMap((section) =>
    entriesAt([...under, section]).flatMap(([id, entry]) => {
      const keys = [...under, section, id];
      const place = placeOf(entry?.hex ?? null);
      if (!place) return [];
      const flag = section === "objectives" ? { x: hexAt(place).x + 0.3, y: hexAt(place).y - 0.2 } : {};
      return [hexHandle([...keys, "hex"], place, { kind: "piece", tap: () => choose(keys), ...flag })];
    }),
  ).reverse();
}

/** @param {Keys} section */
function placeButton(words, section, entry, nextTool = null) {
  const hex = (place) => {
    const keys = [...section, freshId(words.toLowerCase())];
    Object.assign(editor, { selected: section[0] === "airfields" ? [] : keys, tool: nextTool?.(keys) ?? null });
    edit({ keys, value: { side: picked.side, ...entry, hex: hexValue(place) } });
  };
  const tool = {
    id: words,
    prompt: tr("{what} ({side}): click its hex.", { what: words, side: sideName(picked.side) }),
    hex,
  };
  return button(words, () => useTool(tool), { "aria-pressed": editor.tool?.id === words });
}

/** @param {Keys} keys */
function routeTool(keys) {
  const hex = (place) =>
    edit({ keys: [...keys, "route", valueAt([...keys, "route"])?.length ?? 0], value: hexValue(place) });
  return { prompt: tr("Click the hexes of the column's route."), hex, goesOn: true };
}

function groundList(section, heading) {
  const whereabouts = (entry) =>
    placeOf(entry?.hex ?? null) ? hexAt(placeOf(entry.hex)).label : (nameOf(entry?.site) ?? "");
  const lines = entriesAt([section]).map(([id, entry]) => {
    const content = [span(bold(nameOf(id)), ` ${whereabouts(entry)}`), troubleMark([section, id])];
    const attributes = { class: "entry", "data-key": `${section} ${id}`, style: sideStyle(entry?.side) };
    return button(content, () => choose([section, id]), attributes);
  });
  return keyed(section, headed(heading, lines));
}

export function sideButtons() {
  if (!data.sides.some(([side]) => side === picked.side)) picked.side = data.sides.at(-1)?.[0];
  const pickSide = (side) => {
    picked.side = side;
    useTool(null);
  };
  const sideButton = ([side, colour, name]) =>
    button(name, () => pickSide(side), {
      "aria-pressed": side === picked.side,
      style: `--accent: ${colour}`,
      "data-side": side,
    });
  return [...data.sides].reverse().map(sideButton);
}

/** @param {Keys} under */
export function siteButtons(under) {
  const sites = [...under, "sites"];
  return [
    placeButton(tr("Airfield"), [...under, "airfields"], {}),
    placeButton(tr("Target"), sites, { kind: "target", points: 3 }),
    placeButton(tr("Flak"), sites, { kind: "flak" }),
    placeButton(tr("Column"), sites, { kind: "target", points: 3 }, routeTool),
  ];
}

export function groundTab() {
  const [section, id] = editor.selected;
  if (GROUND.some((own) => own === section)) return [entryTitle(editor.selected, nameOf(id)), entryForm([section, id])];
  const rename = () =>
    askFor(tr("Rename the side"), tr("name"), picked.side, async (name) => {
      const other = data.sides.find(([side]) => side !== picked.side)[0];
      edit({ keys: ["sides", picked.side], name });
      await settled();
      [picked.side] = data.sides.find(([side]) => side !== other);
      editor.draw();
    });
  return [
    subheading(tr("Place on the map")),
    row(sideButtons(), iconButton("rename", tr("Rename the side"), rename)),
    row(siteButtons([]), placeButton(tr("Objective"), ["objectives"], { type: "recon", points: 2 })),
    note(
      entriesAt(["airfields"]).length
        ? tr("Drag anything on the map to move it.")
        : tr("Begin with an airfield for each side."),
    ),
    groundList("airfields", tr("Airfields")),
    groundList("sites", tr("Sites")),
    groundList("objectives", tr("Objectives")),
  ];
}

/** @param {Keys} under */
export function addingFlight(under) {
  const airfields =
    editor.plan?.sites
      .filter((site) => site.kind === "airfield")
      .map((site) => [site.id, `${site.name} (${sideName(site.side)})`]) ?? [];
  const cards = Object.entries(editor.cards).map(([name, card]) => [name, card.label]);
  if (!airfields.length) return note(tr("Flights need an airfield. Place one first."));
  const pick = (key, words, options) => {
    if (!options.some(([value]) => value === picked[key])) [[picked[key]]] = options;
    return labelledMenu(words, options, picked[key], (value) => (picked[key] = value), { id: `new-${key}` });
  };
  const add = () => {
    const stem = editor.cards[picked.aircraft].label.toLowerCase().replace(/[^\p{L}\d]/gu, "");
    editor.selected = [...under, "flights", freshId(stem || "flight")];
    edit({ keys: editor.selected, value: { aircraft: picked.aircraft, airfield: picked.airfield } });
  };
  return foldable(
    tr("A new flight"),
    { class: "study", "data-key": "adding", open: when(!under.length && entriesAt(["flights"]).length < 8) },
    pick("aircraft", tr("aircraft"), cards),
    pick("airfield", tr("airfield"), airfields),
    button(tr("Add the flight"), add, { class: "primary" }),
  );
}

export function flightsTab() {
  const [section, id] = editor.selected;
  const flight = chosenFlight();
  if (section === "flights") {
    return [
      entryTitle(
        editor.selected,
        flight ? [flight.entryName, aircraftBeside(flight.entryName, flight)].filter(Boolean).join(": ") : null,
      ),
      reachNote(flight),
      ordersOf(id, chanceOfOrder),
      sheetPart("flights", id),
      subheading(tr("The flight")),
      entryForm([section, id]),
    ];
  }
  const ids = idsAt(["flights"]);
  const list = (side, heading) => {
    const lines = ids
      .filter((own) => flightOfEntry(own)?.side === side)
      .map((own) => flightButton(own, sheetMark("flights", own), chanceOfOrder(flightOfEntry(own), 0, 0)));
    return keyed(`side ${side}`, headed(heading, lines));
  };
  return [
    addingFlight([]),
    list(undefined, tr("To mend")),
    ...[...data.sides].reverse().map(([side, , name]) => list(side, name)),
    sheetPart("flights", null),
  ];
}
