// A campaign between two players, for its organiser.
import { tr } from "../../present/web/data.js";
import { html } from "../../present/web/dom.js";
import { editor } from "../../present/web/editor.js";
import {
  button,
  foldable,
  headed,
  keyed,
  labelledMenu,
  note,
  row,
  subheading,
  when,
} from "../../present/web/widgets.js";
import { jobCards, startJob } from "./jobs.js";
import {
  LANGUAGES,
  addressOf,
  ask,
  filePicker,
  folderOf,
  once,
  showMessage,
  showPage,
  showingRefusals,
  uploadTogether,
} from "./shell.js";

const INBOX = "inbox/";
/** @type {{folder: string | null, state: CampaignState | null, busy: boolean, pasted: string}} */
export const campaign = { folder: null, state: null, busy: false, pasted: "" };

async function umpire(values = {}) {
  const { folder } = campaign;
  campaign.busy = true;
  showMessage("");
  try {
    const state = await ask("game", { game: folder, ...values });
    if (folder === campaign.folder) campaign.state = state;
  } finally {
    campaign.busy = false;
    editor.draw();
  }
}

export function openGame(folder) {
  Object.assign(campaign, { folder, state: null });
  return folder === null ? null : umpire();
}

async function takeOrders(chosen) {
  await umpire({ orders: await uploadTogether(chosen, INBOX) });
}

async function takePasted() {
  await takeOrders([new File([campaign.pasted], "message.orders.yaml")]);
  campaign.pasted = "";
  editor.draw();
}

function sideCard([side, colour, name]) {
  const { handouts, waiting, phase, score, languages } = campaign.state;
  const { folder, pages } = handouts[side];
  const words = { "briefing.html": tr("The briefing"), "replay.html": tr("Their replay") };
  const isAwaited = waiting.includes(side);
  const status = isAwaited ? tr("Orders are awaited.") : tr("Orders are in.");
  const setLanguage = showingRefusals((code) => umpire({ languages: { [side]: code } }));
  return html("div", { class: "side", style: `--side: ${colour}`, "data-side": side }, [
    subheading(name),
    html("p", {}, tr("Score: {score}.", { score: Number(score[side].toFixed(2)) })),
    phase === null ? null : html("p", { class: isAwaited ? "caution" : "received" }, status),
    row(
      html("a", { class: "button", href: addressOf("zip", folder), download: "" }, tr("Save the handouts")),
      pages
        .filter((page) => words[page])
        .map((page) => button(words[page], () => showPage(`${name}: ${words[page]}`, `${folder}/${page}`))),
    ),
    labelledMenu(tr("Language of the handouts"), LANGUAGES, languages[side], setLanguage),
  ]);
}

function ordersPart() {
  const play = once("umpire", () => umpire({ move: "play" }));
  const disabled = when(campaign.state.waiting.length || campaign.busy);
  const oninput = ({ target }) => (campaign.pasted = target.value);
  return keyed("orders", [
    filePicker(
      tr("Drop the players' orders files here, or click to choose them"),
      ".yaml,.yml,.json,.csv,.xlsx,.txt",
      takeOrders,
      { class: "drop" },
    ),
    foldable(tr("Or paste orders from a message"), {}, [
      html("textarea", { rows: 7, "aria-label": tr("The orders as text"), oninput }, campaign.pasted),
      row(button(tr("Take these orders"), once("umpire", takePasted))),
    ]),
    campaign.state.warnings.map((warning) => html("p", { class: "caution" }, warning)),
    row(button(tr("Play the phase"), play, { class: "primary", id: "play-phase", disabled })),
  ]);
}

function playedRow({ name, replay }) {
  const reviews = campaign.state.sides.map(([side, , called]) => {
    const title = tr("A review for {side}", { side: called });
    return button(
      title,
      once("review", () => startJob("review", `${name}: ${title}`, { side }, folderOf(replay))),
    );
  });
  return row(
    button(name, () => showPage(name, replay)),
    reviews,
  );
}

export function gameScreen() {
  const { state } = campaign;
  const progress = html("div", { id: "busy", "data-key": "busy" }, campaign.busy ? html("progress") : null);
  if (!state) return [progress];
  const played = state.phases.filter((phase) => phase.replay);
  const undo = once("umpire", () => umpire({ move: "undo" }));
  const heading =
    state.phase === null
      ? tr("The game is over.")
      : tr("Phase {number} of {count}: {name}", {
          number: state.phase,
          count: state.phases.length,
          name: state.phases[state.phase - 1].name,
        });
  return [
    progress,
    html("h2", { id: "phase" }, heading),
    jobCards(),
    note(
      state.phase === null
        ? tr("Both sides may now see everything.")
        : tr(
            "Send each player their handouts. They give orders in the briefing, and send a file back. This screen is not for players.",
          ),
    ),
    html("div", { class: "sides" }, state.sides.filter(([side]) => side in state.score).map(sideCard)),
    state.phase === null ? null : ordersPart(),
    headed(tr("Replays of the whole truth"), played.map(playedRow)),
    played.length ? row(button(tr("Take back the last phase"), undo, { disabled: when(campaign.busy) })) : null,
  ];
}
