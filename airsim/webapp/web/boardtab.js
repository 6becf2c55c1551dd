// The board: its grid, a Tiled map or a photo, terrain and weather.
import { byId, data, hexAt, html, tr } from "../../report/web/dom.js";
import { choose, edit, editor, hexValue, listAt, placeAt, placeOf, problemsUnder, useTool, valueAt } from "../../report/web/editor.js";
import { fieldForm, fieldOf, keyOf, problemLines, recordForm, removal } from "../../report/web/forms.js";
import { button, capital, labelled, menu, note, row } from "../../report/web/widgets.js";
import { draft } from "./draft.js";
import { addressOf, askFor, filePicker, language, showDialog, upload } from "./shell.js";

const BLOCKED_COLOUR = "#8d9199";
const LABEL_FORMATS = ["{column:letters}{row}", "{row:letters}{column}", "{row:02}{column:02}", "{column:02}.{row:02}"];
const besideDraft = () => draft.file.slice(0, draft.file.lastIndexOf("/") + 1);
const uploadBeside = async (file) => (await upload(file, besideDraft())).slice(besideDraft().length);

// A stroke that begins on a painted hex rubs out. `rivals` are lists that cannot share a hex with it.
function brush(keys, words, hexesOf = listAt, rivals = () => []) {
  const paint = (places) => {
    const touched = (value) => places.some((place) => String(place) === String(placeOf(value)));
    const without = (own) => ({ keys: own, value: hexesOf(own).some((one) => !touched(one)) ? hexesOf(own).filter((one) => !touched(one)) : null });
    const had = new Set(hexesOf(keys).map((value) => String(placeOf(value))));
    if (had.has(String(places[0]))) {
      edit(without(keys));
      return;
    }
    const value = [...hexesOf(keys), ...places.filter((place) => !had.has(String(place))).map((place) => hexValue(place, keys))];
    edit(...rivals().filter((own) => hexesOf(own).some(touched)).map(without), { keys, value });
  };
  return { id: keyOf(keys), paint, prompt: tr("{what}: click or drag to paint. Begin on a painted hex to rub out.", { what: capital(words) }) };
}

function brushButton(tool, words, colour) {
  const active = editor.tool?.id === tool.id;
  const swatch = colour ? html("span", { class: "swatch", style: `background: ${colour}` }) : null;
  return button([swatch, capital(words)], () => useTool(active ? null : tool), { "aria-pressed": active });
}

function terrainBrush(kind, words) {
  const keysOf = (name) => ["map", "terrain", name];
  // A Tiled map's terrain is not in the file until it is changed.
  const hexesOf = (keys) => valueAt(keys) ?? (valueAt(["map", "from"]) ? data.board.terrain[keys[2]] ?? [] : []).map((index) => hexValue(placeAt(index), keys));
  return brush(keysOf(kind), words, hexesOf, () => Object.keys(data.board.terrain).filter((name) => name !== kind).map(keysOf));
}

function terrainPart() {
  const painted = Object.entries(data.board.terrain).map(([kind, [index]]) => [kind, [kind, kind, data.board.hexes[index]?.[4]]]);
  const kinds = new Map([...painted, ...data.terrainKinds.map((one) => [one[0], one])]);
  const other = () => askFor(tr("Other terrain"), tr("name"), "", (kind) => useTool(terrainBrush(kind, kind)));
  const nameHex = (place) => askFor(tr("Name a hex"), tr("name"), "", (name) => {
    editor.tool = null;
    edit({ keys: ["map", "places", name], value: hexValue(place, ["map"]) });
  });
  return [
    html("h3", {}, tr("Paint")),
    row(
      ...[...kinds.values()].map(([kind, words, colour]) => brushButton(terrainBrush(kind, words), words, colour)),
      button(`${tr("Other terrain")}…`, other),
      brushButton(brush(["map", "blocked"], tr("blocked hexes")), tr("blocked hexes"), BLOCKED_COLOUR),
      button(tr("Name a hex"), () => useTool({ prompt: tr("Click a hex."), hex: nameHex })),
    ),
    ...problemLines([...problemsUnder(["map", "terrain"]), ...problemsUnder(["map", "blocked"])]),
  ];
}

function weatherPart() {
  const shape = fieldOf(data.form, "weather").item;
  const options = [...new Map([...Object.keys(valueAt(["weather_kinds"]) ?? {}).map((kind) => [kind, kind]), ...data.weatherKinds])];
  const form = { fields: shape.fields.map((field) => (field.key === "kind" ? { ...field, kind: "choice", options } : field)) };
  const cards = listAt(["weather"]).map((_, index) => {
    const keys = ["weather", index];
    const round = valueAt([...keys, "area", "around"]) !== null;
    return html(
      "div", { class: "card", "data-key": keyOf(keys) }, removal(keys),
      recordForm(form, keys, { first: ["kind", "from", "until"] }),
      row(round ? button(tr("Move it on the map"), () => choose(keys)) : brushButton(brush([...keys, "area", "hexes"], tr("Weather")), tr("Paint its area"))),
      valueAt([...keys, "area"]) === null ? note(tr("With no area, it covers the whole map.")) : null,
    );
  });
  return [html("h3", {}, tr("Weather")), ...cards, row(button(tr("Add weather"), () => edit({ keys: ["weather", cards.length], value: { kind: "rain" } })))];
}

function alignPhoto(file, clicked = []) {
  const { columns, rows } = data.board;
  const corners = [[[1, 1], tr("top left")], [[columns, 1], tr("top right")], [[columns, rows], tr("bottom right")], [[1, rows], tr("bottom left")]];
  if (clicked.length === corners.length) {
    byId("dialog").close();
    edit({ keys: ["map", "picture"], value: { file, opacity: valueAt(["map", "picture", "opacity"]), corners: clicked.flat() } });
    return;
  }
  const onclick = ({ clientX, clientY, target }) => {
    const { left, top, width, height } = target.getBoundingClientRect();
    alignPhoto(file, [...clicked, [(clientX - left) / width, (clientY - top) / height].map((share) => Number(Math.max(0, Math.min(1, share)).toFixed(4)))]);
  };
  const [place, corner] = corners[clicked.length];
  showDialog(
    tr("{number} of 4: click the middle of the {corner} hex, {hex}.", { number: clicked.length + 1, corner, hex: hexAt(place).label }), true,
    [button(tr("Start again"), () => alignPhoto(file))],
    html(
      "div", { class: "photo" }, html("img", { src: addressOf("file", besideDraft() + file), alt: tr("The photo"), onclick }),
      ...clicked.map(([x, y], index) => html("span", { style: `left: ${100 * x}%; top: ${100 * y}%` }, String(index + 1))),
    ),
  );
}

async function takePhoto([chosen]) {
  const file = await uploadBeside(chosen);
  edit({ keys: ["map", "picture"], value: { file } });
  alignPhoto(file);
}

// Its tilesets may come with it.
async function takeTiled(chosen) {
  const names = await Promise.all(chosen.map(uploadBeside));
  const value = names.find((name) => /\.tm[xj]$/i.test(name)) ?? names[0];
  edit({ keys: ["map", "from"], value }, ...["columns", "rows", "layout"].map((key) => ({ keys: ["map", key] })));
}

function filesPart(map) {
  const [tiled, photo] = [valueAt(["map", "from"]), valueAt(["map", "picture", "file"])];
  const chip = (name, keys) => html("span", { class: "chip" }, String(name), removal(keys));
  return [
    html("h3", {}, tr("Your own board")),
    row(tiled ? chip(tiled, ["map", "from"]) : filePicker(tr("Open a Tiled map…"), ".tmx,.tmj,.tsx,.tsj,.json", takeTiled)),
    row(...(photo ? [chip(photo, ["map", "picture"]), button(tr("Align it"), () => alignPhoto(photo))] : [filePicker(tr("Lay a photo under the grid…"), ".png,.jpg,.jpeg", takePhoto)])),
    photo ? fieldForm(fieldOf(fieldOf(map, "picture"), "opacity"), ["map", "picture", "opacity"]) : note(tr("Set the columns and rows first.")),
    ...problemLines([...problemsUnder(["map", "from"]), ...problemsUnder(["map", "picture"])]),
  ];
}

function labelsMenu() {
  const keys = ["map", "labels", 0, "format"];
  const examples = ["H6", "F8", "0608", "08.06"];
  const options = new Map([["", "0806"], ...LABEL_FORMATS.map((format, index) => [format, examples[index]])]);
  const format = valueAt(keys) ?? "";
  if (!options.has(format)) options.set(format, format);
  return labelled(tr("Column 8, row 6 is called"), menu([...options], format, (value) => edit(value ? { keys, value } : { keys: ["map", "labels"] })));
}

export function boardTab() {
  const map = fieldOf(data.form, "map");
  const own = (key) => fieldForm(fieldOf(data.form, key), [key]);
  const placeholders = { columns: data.board?.columns, rows: data.board?.rows };
  const part = (key, children) => html("div", { "data-key": key }, ...children);
  return [
    part("head", [own(language === "ru" && valueAt(["russian"]) ? "russian" : "name"), own("turns"), html("h3", {}, tr("Grid")), labelsMenu()]),
    recordForm(map, ["map"], { first: ["columns", "rows", "layout"], omit: ["from", "picture", "terrain", "blocked"], placeholders }),
    part("terrain", editor.plan ? terrainPart() : []), part("weather", editor.plan ? weatherPart() : []), part("files", filesPart(map)),
  ];
}
