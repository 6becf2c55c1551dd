// The forms that begin a game between two players, or against the computer.
import { go, writeAddress } from "../../present/web/address.js";
import { tr } from "../../present/web/data.js";
import { byId, html } from "../../present/web/dom.js";
import { editor } from "../../present/web/editor.js";
import { button, foldable, keyed, labelled, labelledMenu, pair, when } from "../../present/web/widgets.js";
import { settled } from "./draft.js";
import { goToOwnSeat } from "./seats.js";
import { ask, library, once, showingRefusals } from "./shell.js";

/** @type {GameChoices} */
export const newGame = { choice: "", name: "", days: "3", every: "0", busy: false };
/** @type {GameChoices & {side: string, sides: Side[], sidesOf: string}} */
const soloGame = { choice: "", name: "", days: "1", every: "1", busy: false, side: "", sides: [], sidesOf: "" };
const opponent = { level: "2", style: "balanced" };

const gameSource = (origin, campaign, words) => ({ origin, campaign, words, key: `${origin} ${campaign}` });

function gameSources() {
  return [
    ...library.exampleCampaigns.map(({ name, description }) => gameSource("example", name, description)),
    ...library.campaign.map(({ file }) => gameSource("file", file, file)),
    ...library.scenario.map(({ file }) => gameSource("scenario", file, tr("{file}, for several days", { file }))),
    ...library.examples.map(({ name, title }) => gameSource("example_scenario", name, title)),
  ];
}

/** @param {GameChoices} choices */
const chosenSource = (choices, sources) => sources.find(({ key }) => key === choices.choice) ?? sources[0] ?? {};

// The fields that both forms have, and their button. `then` is given the folder of the new game.
/** @param {GameChoices} choices */
function gameFields(choices, sources, { more = [], values = {}, then }) {
  const { origin, campaign, key: chosen } = chosenSource(choices, sources);
  const set = (key) => (value) => {
    choices[key] = value;
    editor.draw();
  };
  const input = (key, attributes) =>
    html("input", { value: choices[key], oninput: ({ target }) => (choices[key] = target.value), ...attributes });
  const begin = once("begin", async () => {
    set("busy")(true);
    try {
      await settled();
      const { name, days, every } = choices;
      const { game } = await ask("begin", { campaign, origin, name, days, every: Number(every), ...values });
      choices.name = "";
      await then(game);
    } finally {
      set("busy")(false);
    }
  });
  const rhythms = [
    pair("0", tr("once a phase")),
    pair("1", tr("every turn")),
    ...["2", "3", "4"].map((count) => pair(count, tr("every {count} turns", { count }))),
  ];
  const options = sources.map(({ key, words }) => pair(key, words));
  return [
    sources.length > 1 ? labelledMenu(tr("What to play"), options, chosen, set("choice")) : null,
    keyed("more", more),
    origin?.endsWith("scenario") ? labelled(tr("days"), input("days", { inputmode: "numeric" })) : null,
    labelledMenu(tr("Orders are given"), rhythms, choices.every, set("every")),
    labelled(tr("Name of the game"), input("name")),
    button(tr("Begin"), begin, { class: "primary", disabled: when(choices.busy || !chosen || values === null) }),
    choices.busy ? html("progress") : null,
  ];
}

// Given a campaign's file, it offers only that.
export function gameForm(only = null) {
  const sources = only ? [gameSource("file", only, only)] : gameSources();
  return foldable(
    tr("Begin a game between two players"),
    { class: "study narrow", id: "new-game", open: when(only) },
    gameFields(newGame, sources, { then: (game) => go({ game }) }),
  );
}

async function loadSides({ origin, campaign, key }) {
  Object.assign(soloGame, { sidesOf: key, sides: [] });
  const { sides } = await ask("sides", { origin, campaign });
  if (soloGame.sidesOf === key) soloGame.sides = sides;
  editor.draw();
}

export function soloForm() {
  const sources = gameSources();
  const source = chosenSource(soloGame, sources);
  if (byId("solo-game")?.open && source.key && source.key !== soloGame.sidesOf) showingRefusals(loadSides)(source);
  const sides = soloGame.sides.map(([id, , name]) => pair(id, name));
  const [side] = sides.find(([id]) => id === soloGame.side) ?? sides.at(-1) ?? [];
  const chooseSide = (id) => {
    soloGame.side = id;
    editor.draw();
  };
  const opponentMenu = (label, key, options) =>
    labelledMenu(label, options, opponent[key], (value) => {
      opponent[key] = value;
      editor.draw();
    });
  const levels = [
    pair("1", tr("1: answers at once")),
    pair("2", tr("2: thinks for some seconds")),
    pair("3", tr("3: thinks for some minutes")),
  ];
  const styles = [pair("cautious", tr("cautious")), pair("balanced", tr("balanced")), pair("bold", tr("bold"))];
  const computer = sides.find(([id]) => id !== side)?.[0];
  const then = (game) => {
    writeAddress({ game }); // The browser's back button then leads to the game's own screen.
    return goToOwnSeat(game);
  };
  return foldable(
    tr("Play against the computer"),
    { class: "study narrow", id: "solo-game", ontoggle: () => editor.draw() },
    gameFields(soloGame, sources, {
      more: [
        labelledMenu(tr("Your side"), sides, side, chooseSide),
        opponentMenu(tr("The computer's level"), "level", levels),
        opponentMenu(tr("The computer's style"), "style", styles),
      ],
      values: side ? { computer, level: Number(opponent.level), style: opponent.style } : null,
      then,
    }),
  );
}
