// The first screen: plans, examples, games and results.
import { html, tr } from "../../report/web/dom.js";
import { editor } from "../../report/web/editor.js";
import { button, labelled, menu, note, row, when } from "../../report/web/widgets.js";
import { ask, filePicker, go, telling, upload } from "./shell.js";
import { changedAt, jobLines, library, refreshLibrary, resultButtons } from "./studies.js";

const newGame = { choice: "0", name: "", days: "3", busy: false };

function tile(title, words, onclick, attributes = {}) {
  return button(html("span", {}, html("b", {}, title), html("small", {}, words)), telling(onclick), { class: "entry", ...attributes });
}

function shelf(heading, tiles) {
  return html("div", { "data-key": heading }, ...(tiles.length ? [html("h2", {}, heading), html("div", { class: "tiles" }, ...tiles)] : []));
}

// Its sheets and its map may come with it.
async function bringIn(chosen) {
  const names = await Promise.all(chosen.map((file) => upload(file)));
  await refreshLibrary();
  const found = library.scenario.find(({ file }) => names.includes(file));
  if (found) go({ file: found.file });
}

function gameForm() {
  const sources = [
    ...library.exampleCampaigns.map(({ name, description }) => ["example", name, description]),
    ...library.campaign.map(({ file }) => ["file", file, file]),
    ...library.scenario.map(({ file }) => ["scenario", file, tr("{file}, for several days", { file })]),
  ];
  const [origin, campaign] = sources[newGame.choice] ?? [];
  const set = (key) => (value) => {
    newGame[key] = value;
    editor.draw();
  };
  const input = (key, attributes) => html("input", { value: newGame[key], oninput: ({ target }) => (newGame[key] = target.value), ...attributes });
  const begin = telling(async () => {
    set("busy")(true);
    const name = newGame.name.trim();
    go(await ask("begin", { campaign, origin, name, days: Number(newGame.days) || 0 }).finally(() => set("busy")(false)));
  });
  return html(
    "details", { class: "study narrow", id: "new-game" }, html("summary", {}, tr("Begin a game between two players")),
    labelled(tr("What to play"), menu(sources.map(([, , words], index) => [String(index), words]), newGame.choice, set("choice"))),
    origin === "scenario" ? labelled(tr("days"), input("days", { inputmode: "numeric" })) : null,
    labelled(tr("Name of the game"), input("name")),
    button(tr("Begin"), begin, { class: "primary", disabled: when(newGame.busy) }), newGame.busy ? html("progress") : null,
  );
}

export function homeScreen() {
  const create = async (example) => go(await ask("create", { example }));
  return [
    html("h2", {}, tr("Plan an air phase, and see its chances")),
    row(
      button(tr("Start with an empty board"), telling(() => create(null)), { class: "primary", id: "empty" }),
      filePicker(tr("Bring in a file from elsewhere…"), null, bringIn),
    ),
    note(tr("Your files are in {folder}", library)), jobLines(),
    shelf(tr("Your plans"), library.scenario.map((one) => tile(one.file, one.unsaved ? tr("It has changes that are not saved.") : changedAt(one), () => go({ file: one.file }), { "data-file": one.file }))),
    shelf(tr("Or start from an example"), library.examples.map((one) => tile(one.title, one.description, () => create(one.name), { "data-example": one.name }))),
    html(
      "div", { "data-key": "games" }, html("h2", {}, tr("Campaigns with secret orders")),
      html("div", { class: "tiles" }, ...library.game.map((one) => tile(one.file, changedAt(one), () => go({ game: one.file })))), gameForm(),
    ),
    shelf(tr("Earlier results"), resultButtons()),
  ];
}
