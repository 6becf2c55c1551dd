// The board: its grid, a Tiled map or a photo, terrain and weather.
import { data, placeAt, tr } from "../../present/web/data.js";
import { html } from "../../present/web/dom.js";
import {
  choose,
  edit,
  editor,
  entriesAt,
  hexValue,
  idsAt,
  isGiven,
  listAt,
  placeOf,
  problemsUnder,
  useTool,
  valueAt,
} from "../../present/web/editor.js";
import {
  chipOf,
  fieldForm,
  fieldOf,
  hexProblems,
  keyOf,
  problemLines,
  problemsAt,
  recordForm,
  removal,
} from "../../present/web/forms.js";
import {
  button,
  capital,
  iconButton,
  keyed,
  labelledMenu,
  note,
  pair,
  row,
  subheading,
  when,
} from "../../present/web/widgets.js";
import { draftFolder } from "./draft.js";
import { alignPhoto } from "./photo.js";
import { addressOf, askFor, filePicker, language, uploadTogether } from "./shell.js";

const BLOCKED_COLOUR = "#8d9199";
const uploadBeside = async (files) =>
  (await uploadTogether(files, draftFolder())).map((name) => name.slice(draftFolder().length));

// A terrain with no hexes is kept if it hides a Tiled map's, or if it is one that is blocked.
function isStillNeeded([, section, kind]) {
  const blocked = [...listAt(["map", "blocked"]), ...listAt(["map", "blocked_terrain"])].map((name) =>
    String(name).toLowerCase(),
  );
  return section === "terrain" && (isGiven(["map", "from"]) || blocked.includes(kind.toLowerCase()));
}

// A stroke that begins on a painted hex rubs out. `rivals` are lists that cannot share a hex with it.
/** @param {Keys} keys */
function brush(keys, words, hexesOf = listAt, rivals = () => []) {
  const paint = (places) => {
    const touched = (value) => places.some((place) => String(place) === String(placeOf(value)));
    const without = (own) => {
      const left = hexesOf(own).filter((one) => !touched(one));
      return { keys: own, value: left.length || isStillNeeded(own) ? left : null };
    };
    const had = new Set(hexesOf(keys).map((value) => String(placeOf(value))));
    if (had.has(String(places[0]))) {
      edit(without(keys));
      return;
    }
    const value = [
      ...hexesOf(keys),
      ...places.filter((place) => !had.has(String(place))).map((place) => hexValue(place, keys)),
    ];
    edit(
      ...rivals()
        .filter((own) => hexesOf(own).some(touched))
        .map(without),
      { keys, value },
    );
  };
  return {
    id: keyOf(keys),
    paint,
    prompt: tr("{what}: click or drag to paint. Begin on a painted hex to rub out.", { what: capital(words) }),
  };
}

/** @param {Tool} tool */
function brushButton(tool, words, colour) {
  const active = editor.tool?.id === tool.id;
  const swatch = colour ? html("span", { class: "swatch", style: `background: ${colour}` }) : null;
  return button([swatch, capital(words)], () => useTool(active ? null : tool), { "aria-pressed": active });
}

function terrainBrush(kind, words) {
  const keysOf = (name) => ["map", "terrain", name];
  // A Tiled map's terrain is not in the file until it is changed.
  const hexesOf = (keys) =>
    valueAt(keys) ??
    (valueAt(["map", "from"]) ? (data.board.terrain[keys[2]] ?? []) : []).map((index) =>
      hexValue(placeAt(index), keys),
    );
  return brush(keysOf(kind), words, hexesOf, () =>
    Object.keys(data.board.terrain)
      .filter((name) => name !== kind)
      .map(keysOf),
  );
}

function terrainPart() {
  const painted = Object.entries(data.board.terrain).map(([kind, [index]]) => [
    kind,
    kind,
    data.board.hexes[index]?.[4],
  ]);
  const kinds = new Map([...painted, ...data.terrainKinds].map((one) => [one[0], one]));
  const other = () =>
    askFor(tr("Other terrain"), tr("name"), "", (name) => {
      const [kind, words] = [...kinds.values()].find((one) =>
        one.slice(0, 2).some((own) => own.toLowerCase() === name.toLowerCase()),
      ) ?? [name, name];
      useTool(terrainBrush(kind, words));
    });
  const nameHex = (place) =>
    askFor(tr("Name a hex"), tr("name"), "", (name) => {
      editor.tool = null;
      edit({ keys: ["map", "places", name], value: hexValue(place, ["map"]), new: true });
    });
  return [
    subheading(tr("Paint")),
    row(
      [...kinds.values()].map(([kind, words, colour]) => brushButton(terrainBrush(kind, words), words, colour)),
      button(`${tr("Other terrain")}…`, other),
      brushButton(brush(["map", "blocked"], tr("blocked hexes")), tr("blocked hexes"), BLOCKED_COLOUR),
      button(tr("Name a hex"), () => useTool({ prompt: tr("Click a hex."), hex: nameHex })),
    ),
    ...hexProblems([...problemsUnder(["map", "terrain"]), ...problemsUnder(["map", "blocked"])]),
  ];
}

// `ownKinds` are those that the plan defines.
/** @type {(list: Keys, ownKinds: Choice[]) => Child} */
export function weatherCards(list, ownKinds) {
  const shape = fieldOf(data.form, "weather").item;
  const options = [...new Map([...ownKinds, ...data.weatherKinds])];
  const form = {
    fields: shape.fields.map((field) => (field.key === "kind" ? { ...field, kind: "choice", options } : field)),
  };
  const cards = listAt(list).map((_, index) => {
    const keys = [...list, index];
    const round = isGiven([...keys, "area", "around"]);
    return html("div", { class: "card", "data-key": keyOf(keys) }, [
      removal(keys),
      recordForm(form, keys, { first: ["kind", "from", "until"] }),
      row(
        round
          ? button(tr("Move it on the map"), () => choose(keys))
          : brushButton(brush([...keys, "area", "hexes"], tr("Weather")), tr("Paint its area")),
      ),
      isGiven([...keys, "area"]) ? null : note(tr("With no area, it covers the whole map.")),
    ]);
  });
  return [
    keyed("problems", problemLines(problemsAt(list))),
    ...cards,
    row(button(tr("Add weather"), () => edit({ keys: [...list, cards.length], value: { kind: "rain" } }))),
  ];
}

const align = (file) => alignPhoto(file, addressOf("file", draftFolder() + file));

async function takePhoto(chosen) {
  const [file] = await uploadBeside(chosen.slice(0, 1));
  edit({ keys: ["map", "picture"], value: { file } });
  if (editor.plan) align(file);
}

// A Tiled map may be chosen together with its tilesets.
async function takeTiled(chosen) {
  const names = await uploadBeside(chosen);
  const value = names.find((name) => /\.tm[xj]$/i.test(name)) ?? names[0];
  edit({ keys: ["map", "from"], value }, ...["columns", "rows", "layout"].map((key) => ({ keys: ["map", key] })));
}

// The grid that the Tiled map gave is written out, so that the board stays as it is.
function dropTiled() {
  const { columns, rows, flat, hexes } = (editor.plan ? data.board : null) ?? {};
  const evenIsShifted = hexes && (flat ? hexes[rows]?.[1] > hexes[0][1] : hexes[1]?.[0] > hexes[0][0]);
  const grid = hexes ? { columns, rows, layout: `${flat ? "flat" : "pointy"}-${evenIsShifted ? "even" : "odd"}` } : {};
  edit(...Object.entries(grid).map(([key, value]) => ({ keys: ["map", key], value })), { keys: ["map", "from"] });
}

function filesPart(map) {
  const [tiled, photo] = [valueAt(["map", "from"]), valueAt(["map", "picture", "file"])];
  const picture = fieldOf(map, "picture");
  const unlisted = picture.fields.map(({ key }) => key).filter((key) => key !== "opacity");
  return [
    subheading(tr("Your own board")),
    row(
      tiled
        ? chipOf(String(tiled), iconButton("remove", tr("Remove"), dropTiled))
        : filePicker(tr("Open a Tiled map…"), ".tmx,.tmj,.tsx,.tsj,.json", takeTiled),
    ),
    ...problemLines(problemsUnder(["map", "from"])),
    row(
      photo
        ? [
            chipOf(String(photo), removal(["map", "picture"])),
            button(tr("Align it"), () => align(photo), { disabled: when(!editor.plan) }),
          ]
        : [filePicker(tr("Lay a photo under the grid…"), ".png,.jpg,.jpeg", takePhoto)],
    ),
    photo ? recordForm(picture, ["map", "picture"], { omit: unlisted }) : note(tr("Set the columns and rows first.")),
    ...problemLines(unlisted.flatMap((key) => problemsUnder(["map", "picture", key]))),
  ];
}

// This menu changes only the format of hex numbers. Where the counting starts is set under More.
function labelsMenu() {
  if (!editor.plan || !data.board.labels) return null;
  const [
    block,
    {
      place: [column, line],
      choices,
    },
  ] = [["map", "labels", 0], data.board.labels];
  const hasOffsets = entriesAt(block).some(([key]) => key !== "format");
  const take = (value) =>
    edit(value || hasOffsets ? { keys: [...block, "format"], value: value || null } : { keys: ["map", "labels"] });
  return labelledMenu(
    tr("Column {column}, row {row} is called", { column, row: line }),
    choices,
    valueAt([...block, "format"]) ?? "",
    take,
  );
}

// Whoever reads Russian edits the Russian name, if there is one.
/** @type {(keys: Keys, placeholder?: string) => Element} */
export function nameField(keys, placeholder) {
  const key = language() === "ru" && isGiven([...keys, "russian"]) ? "russian" : "name";
  return fieldForm({ ...fieldOf(data.form, key), placeholder }, [...keys, key]);
}

export function boardTab() {
  const map = fieldOf(data.form, "map");
  const placeholders = { columns: data.board?.columns, rows: data.board?.rows };
  // A place's Russian name stands in its own card. One whose place is gone is shown apart.
  const russian = fieldOf(map, "russian");
  const more = (place) => fieldForm({ ...russian.entry, label: russian.label }, ["map", "russian", place]);
  const fields = map.fields.map((field) => (field.key === "places" ? { ...field, more } : field));
  const ownWeather = idsAt(["weather_kinds"]).map((kind) => pair(kind, kind));
  const hasStrays = entriesAt(["map", "russian"]).some(([place]) => !isGiven(["map", "places", place]));
  const omit = ["from", "picture", "terrain", "blocked", ...(hasStrays ? [] : ["russian"])];
  return [
    keyed("head", [
      nameField([]),
      fieldForm(fieldOf(data.form, "turns"), ["turns"]),
      subheading(tr("Grid")),
      labelsMenu(),
    ]),
    recordForm({ fields }, ["map"], { first: ["columns", "rows", "layout"], omit, placeholders }),
    keyed("terrain", editor.plan ? terrainPart() : []),
    keyed("weather", editor.plan ? [subheading(tr("Weather")), weatherCards(["weather"], ownWeather)] : []),
    keyed("files", filesPart(map)),
  ];
}
