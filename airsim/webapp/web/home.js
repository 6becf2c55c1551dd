// The first screen: plans, examples, games and results.
import { go } from "../../present/web/address.js";
import { tr } from "../../present/web/data.js";
import { byId, html } from "../../present/web/dom.js";
import { editor } from "../../present/web/editor.js";
import {
  bold,
  button,
  foldable,
  headed,
  iconButton,
  keyed,
  labelled,
  labelledMenu,
  note,
  pair,
  row,
  small,
  span,
} from "../../present/web/widgets.js";
import { jobCards, startJob, watchJobs } from "./jobs.js";
import { offerToReaders } from "./linked.js";
import { gameForm, newGame, soloForm } from "./newgame.js";
import { changedAt, resultEntries } from "./results.js";
import {
  ask,
  askFor,
  filePicker,
  library,
  once,
  refreshLibrary,
  showMessage,
  showingRefusals,
  stemOf,
  uploadTogether,
} from "./shell.js";

const newCampaign = { plan: "", days: "3" };
/** @type {{sides: Side[], metric: string}} */
const ranking = { sides: [], metric: "" };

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

function campaignForm(create) {
  const plans = library.scenario.map(({ file }) => pair(file, file));
  const examples = library.exampleCampaigns.map(({ name, description }) =>
    tile(description, tr("You get a copy of it, and of its plan."), () => create(name), { "data-example": name }),
  );
  if (!plans.some(([file]) => file === newCampaign.plan)) newCampaign.plan = plans[0]?.[0];
  const oninput = ({ target }) => (newCampaign.days = target.value);
  const make = once("tile", async () => go(await ask("create_campaign", newCampaign)));
  return foldable(tr("Put a campaign together"), { class: "study narrow", id: "new-campaign" }, [
    plans.length
      ? [
          labelledMenu(tr("plan"), plans, newCampaign.plan, (file) => (newCampaign.plan = file)),
          labelled(tr("days"), html("input", { value: newCampaign.days, inputmode: "numeric", oninput })),
          button(tr("Make the campaign"), make, { class: "primary" }),
        ]
      : note(tr("A campaign is made of your plans, so make a plan first.")),
    headed(tr("Or start from an example"), examples),
  ]);
}

// The sides on offer are those of the newest plan that has no mistake.
function rankingForm() {
  const plans = library.scenario.filter(({ file }) => !file.includes("/"));
  if (plans.length < 2) return keyed("ranking");
  const title = tr("Compare all your plans");
  const metrics = [
    ...ranking.sides.flatMap(([side, , name]) => [
      pair(`side.${side}.win`, tr("{side}: the chance to win", { side: name })),
      pair(`side.${side}.margin`, tr("{side}: the margin", { side: name })),
      pair(`side.${side}.lost`, tr("{side}: aircraft lost", { side: name })),
    ]),
    pair("fights", tr("the number of fights")),
  ];
  const chosen = () => (metrics.find(([metric]) => metric === ranking.metric) ?? metrics[0])[0];
  const ontoggle = showingRefusals(async ({ target }) => {
    if (!target.open) return;
    for (const { file } of plans) {
      ranking.sides = (await ask("sides", { origin: "scenario", campaign: file }).catch(() => ({ sides: [] }))).sides;
      if (ranking.sides.length) break;
    }
    editor.draw();
  });
  const start = once("plans", () => startJob("plans", title, { metric: chosen() }, "."));
  return foldable(title, { class: "study narrow", id: "ranking", "data-key": "ranking", ontoggle }, [
    note(tr("Each saved plan is played 1,000 times. Next time, only those that have changed are played.")),
    labelledMenu(tr("By"), metrics, chosen(), (metric) => (ranking.metric = metric)),
    button(tr("Start"), start, { class: "primary" }),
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
    soloForm(),
    jobCards(),
    shelf(tr("Your plans"), library.scenario.map(planTile)),
    rankingForm(),
    shelf(tr("Or start from an example"), examples),
    keyed("campaigns", [
      html("h2", {}, tr("Your campaigns")),
      html("div", { class: "tiles" }, library.campaign.map(planTile)),
      campaignForm(create),
    ]),
    keyed("games", [
      html("h2", {}, tr("Campaigns with secret orders")),
      html("div", { class: "tiles" }, games),
      gameForm(),
    ]),
    shelf(tr("Earlier results"), resultEntries()),
  ];
}
