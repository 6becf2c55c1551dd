// The first screen: plans, examples, games and results.
import { go } from "../../present/web/address.js";
import { tr } from "../../present/web/data.js";
import { byId, html } from "../../present/web/dom.js";
import { editor } from "../../present/web/editor.js";
import {
  bold,
  button,
  foldable,
  iconButton,
  keyed,
  labelled,
  labelledMenu,
  note,
  pair,
  row,
  small,
  span,
  when,
} from "../../present/web/widgets.js";
import { jobCards, watchJobs } from "./jobs.js";
import { offerToReaders } from "./linked.js";
import { changedAt, resultEntries } from "./results.js";
import {
  ask,
  askFor,
  filePicker,
  library,
  once,
  refreshLibrary,
  showMessage,
  stemOf,
  uploadTogether,
} from "./shell.js";

const newGame = { choice: "", name: "", days: "3", every: "0", busy: false };

function tile(title, words, onclick, attributes = {}) {
  return button(span(bold(title), small(words)), once("tile", onclick), { class: "entry", ...attributes });
}

function shelf(heading, tiles) {
  return keyed(heading, tiles.length ? [html("h2", {}, heading), html("div", { class: "tiles" }, tiles)] : []);
}

// A plan may be chosen together with its sheets and its map, and a campaign together with its plans.
async function bringIn(chosen) {
  const stored = await uploadTogether(chosen);
  await refreshLibrary();
  const [campaign, plan] = [library.campaign, library.scenario].map((all) =>
    all.find(({ file }) => stored.includes(file)),
  );
  if (campaign) {
    newGame.choice = `file ${campaign.file}`;
    showMessage("");
    byId("new-game").open = true;
    byId("new-game").scrollIntoView({ block: "center" });
  } else if (plan) {
    go({ file: plan.file });
  } else if (!(await offerToReaders(chosen, stored))) {
    showMessage(
      tr(
        "Now in your folder: {names}. That is no plan. A map or a photo is chosen on a plan's Board tab, and orders are dropped into their game.",
        { names: stored.join(", ") },
      ),
    );
  }
}

/** @param {LibraryEntry} plan */
function planTile(plan) {
  const { file } = plan;
  const rename = () =>
    askFor(tr("Rename"), tr("name"), stemOf(file), async (name) => {
      await ask("rename", { file, name });
      await Promise.all([refreshLibrary(), watchJobs()]);
    });
  const remove = async () => {
    const { removed } = await ask("remove", { file });
    await refreshLibrary();
    showMessage(tr("{file} is removed.", plan), async () => {
      await ask("bring_back", { removed, file });
      await refreshLibrary();
    });
  };
  return html("div", { class: "plan", "data-key": file }, [
    tile(file, plan.unsaved ? tr("It has changes that are not saved.") : changedAt(plan), () => go({ file }), {
      "data-file": file,
    }),
    iconButton("rename", tr("Rename"), rename),
    iconButton("delete", tr("Remove"), once("remove", remove)),
  ]);
}

function gameForm() {
  const source = (origin, campaign, words) => ({ origin, campaign, words, key: `${origin} ${campaign}` });
  const sources = [
    ...library.exampleCampaigns.map(({ name, description }) => source("example", name, description)),
    ...library.campaign.map(({ file }) => source("file", file, file)),
    ...library.scenario.map(({ file }) => source("scenario", file, tr("{file}, for several days", { file }))),
  ];
  const options = sources.map(({ key, words }) => pair(key, words));
  const { origin, campaign, key: chosen } = sources.find(({ key }) => key === newGame.choice) ?? sources[0] ?? {};
  const set = (key) => (value) => {
    newGame[key] = value;
    editor.draw();
  };
  const input = (key, attributes) =>
    html("input", { value: newGame[key], oninput: ({ target }) => (newGame[key] = target.value), ...attributes });
  const begin = once("begin", async () => {
    set("busy")(true);
    const { name, days, every } = newGame;
    const game = await ask("begin", { campaign, origin, name, days, every: Number(every) }).finally(() =>
      set("busy")(false),
    );
    newGame.name = "";
    go(game);
  });
  const rhythms = [
    pair("0", tr("once a phase")),
    pair("1", tr("every turn")),
    ...["2", "3", "4"].map((count) => pair(count, tr("every {count} turns", { count }))),
  ];
  return foldable(tr("Begin a game between two players"), { class: "study narrow", id: "new-game" }, [
    labelledMenu(tr("What to play"), options, chosen, set("choice")),
    origin === "scenario" ? labelled(tr("days"), input("days", { inputmode: "numeric" })) : null,
    labelledMenu(tr("Orders are given"), rhythms, newGame.every, set("every")),
    labelled(tr("Name of the game"), input("name")),
    button(tr("Begin"), begin, { class: "primary", disabled: when(newGame.busy || !chosen) }),
    newGame.busy ? html("progress") : null,
  ]);
}

export function homeScreen() {
  const create = async (example) => go(await ask("create", { example }));
  const createEmpty = once("tile", () => create(null));
  const examples = library.examples.map(({ name, title, description }) =>
    tile(title, description, () => create(name), { "data-example": name }),
  );
  const games = library.game.map((one) =>
    tile(one.title, changedAt(one), () => go({ game: one.file }), { "data-game": one.file }),
  );
  return [
    html("h2", {}, tr("Plan an air phase, and see its chances")),
    row(
      button(tr("Start with an empty board"), createEmpty, { class: "primary", id: "empty" }),
      filePicker(tr("Bring in a file from elsewhere…"), null, bringIn, { id: "bring-in" }),
    ),
    note(tr("Your files are in {folder}", library)),
    jobCards(),
    shelf(tr("Your plans"), library.scenario.map(planTile)),
    shelf(tr("Or start from an example"), examples),
    keyed("games", [
      html("h2", {}, tr("Campaigns with secret orders")),
      html("div", { class: "tiles" }, games),
      gameForm(),
    ]),
    shelf(tr("Earlier results"), resultEntries()),
  ];
}
