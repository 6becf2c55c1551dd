// Airfields, sites, objectives and flights: placing them, and their forms.
import { data, hexAt, html, sideColour, sideName, tr } from "../../present/web/dom.js";
import {
  choose,
  chosenFlight,
  edit,
  editor,
  entriesAt,
  hexValue,
  nameOf,
  placeOf,
  useTool,
  valueAt,
} from "../../present/web/editor.js";
import { fieldOf, recordForm } from "../../present/web/forms.js";
import { moving } from "../../present/web/handles.js";
import { flightButton, ordersOf, reachNote, troubleMark } from "../../present/web/orders.js";
import { button, iconButton, labelled, menu, note, row } from "../../present/web/widgets.js";
import { settled } from "./draft.js";
import { chanceOfOrder } from "./outlook.js";
import { sheetMark, sheetPart } from "./sheets.js";
import { askFor } from "./shell.js";

export const GROUND = ["airfields", "sites", "objectives"];
const FIRST_KEYS = {
  airfields: ["side", "hex", "points", "hidden"],
  sites: ["side", "hex", "kind", "strength", "points", "hidden", "range", "route", "speed", "start"],
  objectives: ["side", "type", "hex", "site", "points", "turns", "troops", "from", "until"],
  flights: ["aircraft", "airfield", "pilots", "doctrine"],
};
const picked = { side: null, aircraft: null, airfield: null };

export function freshId(stem, sections = [...GROUND, "flights"]) {
  const taken = new Set(sections.flatMap((section) => entriesAt([section]).map(([id]) => id)));
  for (const { id } of editor.plan?.flights ?? []) taken.add(id);
  let number = 1;
  while (taken.has(number > 1 ? `${stem}_${number}` : stem)) number++;
  return number > 1 ? `${stem}_${number}` : stem;
}

// For a change that brings a new name, which airsim may refuse or respell.
export async function editAndChoose(change) {
  const ids = () => entriesAt([change.keys[0]]).map(([id]) => id);
  const before = ids();
  edit(change);
  await settled();
  const id = ids().find((own) => !before.includes(own));
  if (id !== undefined) choose([change.keys[0], id]);
}

export function entryTitle([section, id], words) {
  const rename = () =>
    askFor(tr("Rename"), tr("What files and orders call it"), id, (name) =>
      editAndChoose({ keys: [section, id], name }),
    );
  const remove = () => {
    editor.selected = [];
    edit({ keys: [section, id] });
  };
  return html(
    "div",
    { class: "title" },
    iconButton("back", tr("Back to the list"), () => choose([])),
    html("h3", {}, words ?? id),
    iconButton("rename", tr("Rename"), rename),
    iconButton("delete", tr("Delete"), remove),
  );
}

function entryForm([section, id]) {
  return recordForm(fieldOf(data.form, section).entry, [section, id], { first: FIRST_KEYS[section], omit: ["orders"] });
}

export function pieceHandles() {
  return GROUND.flatMap((section) =>
    entriesAt([section]).flatMap(([id, entry]) => {
      const place = placeOf(entry?.hex ?? null);
      if (!place) return [];
      const flag = section === "objectives" ? { x: hexAt(place).x + 0.3, y: hexAt(place).y - 0.2 } : {};
      return [moving([section, id, "hex"], place, { kind: "piece", tap: () => choose([section, id]), ...flag })];
    }),
  ).reverse();
}

function placing(words, section, entry, afterwards = () => null) {
  const hex = (place) => {
    const keys = [section, freshId(words.toLowerCase())];
    Object.assign(editor, { selected: section === "airfields" ? [] : keys, tool: afterwards(keys) });
    edit({ keys, value: { side: picked.side, ...entry, hex: hexValue(place) } });
  };
  const tool = {
    id: words,
    prompt: tr("{what} ({side}): click its hex.", { what: words, side: sideName(picked.side) }),
    hex,
  };
  return button(words, () => useTool(tool), { "aria-pressed": editor.tool?.id === words });
}

function routing(keys) {
  const hex = (place) =>
    edit({ keys: [...keys, "route", valueAt([...keys, "route"])?.length ?? 0], value: hexValue(place) });
  return { prompt: tr("Click the hexes of the column's route."), hex, goesOn: true };
}

function groundList(section, heading) {
  const whereabouts = (entry) =>
    placeOf(entry?.hex ?? null) ? hexAt(placeOf(entry.hex)).label : (nameOf(entry?.site) ?? "");
  const lines = entriesAt([section]).map(([id, entry]) =>
    button(
      [html("span", {}, html("b", {}, nameOf(id)), ` ${whereabouts(entry)}`), troubleMark([section, id])],
      () => choose([section, id]),
      { class: "entry", "data-key": `${section} ${id}`, style: `--side: ${sideColour(entry?.side) ?? "gray"}` },
    ),
  );
  return html("div", { "data-key": section }, ...(lines.length ? [html("h3", {}, heading), ...lines] : []));
}

export function groundTab() {
  const [section, id] = editor.selected;
  if (GROUND.includes(section)) return [entryTitle(editor.selected, nameOf(id)), entryForm(editor.selected)];
  if (!data.sides.some(([side]) => side === picked.side)) picked.side = data.sides.at(-1)?.[0];
  const sideButton = ([side, colour, name]) =>
    button(
      name,
      () => {
        picked.side = side;
        useTool(null);
      },
      { "aria-pressed": side === picked.side, style: `--accent: ${colour}`, "data-side": side },
    );
  const rename = () =>
    askFor(tr("Rename the side"), tr("name"), picked.side, async (name) => {
      const other = data.sides.find(([side]) => side !== picked.side)[0];
      edit({ keys: ["sides", picked.side], name });
      await settled();
      [picked.side] = data.sides.find(([side]) => side !== other);
      editor.draw();
    });
  return [
    html("h3", {}, tr("Place on the map")),
    row(...[...data.sides].reverse().map(sideButton), iconButton("rename", tr("Rename the side"), rename)),
    row(
      placing(tr("Airfield"), "airfields", {}),
      placing(tr("Target"), "sites", { kind: "target", points: 3 }),
      placing(tr("Flak"), "sites", { kind: "flak" }),
      placing(tr("Column"), "sites", { kind: "target", points: 3 }, routing),
      placing(tr("Objective"), "objectives", { type: "recon", points: 2 }),
    ),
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

function addingFlight() {
  const airfields =
    editor.plan?.sites
      .filter((site) => site.kind === "airfield")
      .map((site) => [site.id, `${site.name} (${sideName(site.side)})`]) ?? [];
  const cards = Object.entries(editor.cards).map(([name, card]) => [name, card.label]);
  if (!airfields.length) return note(tr("Flights need an airfield. Place one first."));
  const pick = (key, words, options) => {
    if (!options.some(([value]) => value === picked[key])) [[picked[key]]] = options;
    return labelled(
      words,
      menu(options, picked[key], (value) => (picked[key] = value), { id: `new-${key}` }),
    );
  };
  const add = () => {
    editor.selected = [
      "flights",
      freshId(editor.cards[picked.aircraft].label.toLowerCase().replace(/[^\p{L}\d]/gu, "") || "flight"),
    ];
    edit({ keys: editor.selected, value: { aircraft: picked.aircraft, airfield: picked.airfield } });
  };
  return html(
    "details",
    { class: "study", "data-key": "adding", open: entriesAt(["flights"]).length < 8 ? "" : null },
    html("summary", {}, tr("A new flight")),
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
      entryTitle(editor.selected, flight ? `${flight.entryName}: ${flight.aircraft}` : id),
      reachNote(flight),
      ordersOf(id, chanceOfOrder),
      sheetPart("flights", id),
      html("h3", {}, tr("The flight")),
      entryForm(editor.selected),
    ];
  }
  const firstOf = (own) => editor.plan?.flights.find((one) => one.entry === own);
  const ids = entriesAt(["flights"]).map(([own]) => own);
  const list = (side, heading) => {
    const lines = ids
      .filter((own) => firstOf(own)?.side === side)
      .map((own) => flightButton(own, sheetMark("flights", own), chanceOfOrder(firstOf(own), 0, 0)));
    return html("div", { "data-key": `side ${side}` }, ...(lines.length ? [html("h3", {}, heading), ...lines] : []));
  };
  return [
    addingFlight(),
    list(undefined, tr("To mend")),
    ...[...data.sides].reverse().map(([side, , name]) => list(side, name)),
    sheetPart("flights", null),
  ];
}
