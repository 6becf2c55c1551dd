// A campaign between two players, for its organiser.
import { go } from "../../present/web/address.js";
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
  confirmThen,
  filePicker,
  folderOf,
  once,
  showMessage,
  showPage,
  showingRefusals,
  uploadTogether,
} from "./shell.js";

const INBOX = "inbox/";
/** @type {{folder: string | null, state: CampaignState | null, busy: number, pasted: string}} */
export const campaign = { folder: null, state: null, busy: 0, pasted: "" };
/** @type {Promise<unknown>} */
let gameQueue = Promise.resolve();

// Work on a game is done one piece at a time, in the order in which it was asked for.
/** @type {<Result>(work: () => Promise<Result>) => Promise<Result>} */
export function inTurn(work) {
  campaign.busy++;
  editor.drawPanels();
  const done = gameQueue.then(work).finally(() => {
    campaign.busy--;
    editor.draw();
  });
  gameQueue = done.catch(() => {});
  return done;
}

export async function askUmpire(values = {}, folder = campaign.folder) {
  showMessage("");
  const state = await ask("game", { game: folder, ...values });
  if (folder === campaign.folder) campaign.state = state;
}

function umpire(values = {}) {
  const { folder } = campaign;
  return inTurn(() => askUmpire(values, folder));
}

export function openGame(folder) {
  Object.assign(campaign, { folder, state: null });
  return folder === null ? null : umpire();
}

// Against the computer, whoever looks is a player, and is shown only their own side.
export const seesAll = () => campaign.state.sides.every(([side]) => side in campaign.state.score);
export const scoreInWords = (side) => tr("Score: {score}.", { score: Number(campaign.state.score[side].toFixed(2)) });
export const warningLines = () => campaign.state.warnings.map((warning) => html("p", { class: "caution" }, warning));

export function playWords() {
  const { turn, playsUntil, lastTurn } = campaign.state;
  if (!lastTurn) return tr("Play the phase");
  return playsUntil > turn ? tr("Play turns {turn}–{last}", { turn, last: playsUntil }) : tr("Next turn");
}

export function roundInWords() {
  const { phase, phases, turn, lastTurn } = campaign.state;
  if (phase === null) return tr("The game is over.");
  const { name } = phases[phase - 1];
  const ofPhase = tr("Phase {number} of {count}: {name}", { number: phase, count: phases.length, name });
  const ofTurn = tr("Turn {turn} of {count}", { turn, count: lastTurn });
  return !lastTurn ? ofPhase : phases.length > 1 ? `${ofPhase}. ${ofTurn}` : ofTurn;
}

// `send` takes what the umpire is to be asked, here and below.
export function takeBackButton(send) {
  const warning = campaign.state.undoesGround
    ? tr("The last change to the ground is taken back.")
    : tr(
        "What was played last is taken back, and both sides' handouts will say so. Their orders are kept, and can be sent again.",
      );
  const confirm = () => confirmThen(tr("Take back"), warning, () => send({ move: "undo" }));
  return campaign.state.canUndo
    ? button(`${tr("Take back")}…`, confirm, { id: "take-back", disabled: when(campaign.busy) })
    : null;
}

export function sendAgainButton(side, send) {
  const { kept, waiting } = campaign.state;
  const sendAgain = once(`again ${side}`, () => send({ orders: [kept[side]] }));
  return kept[side] && waiting.includes(side) ? button(tr("Send the same orders again"), sendAgain) : null;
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
  const { handouts, waiting, phase, commanded, languages } = campaign.state;
  const { folder, pages } = handouts[side];
  const words = { "briefing.html": tr("The briefing"), "replay.html": tr("Their replay") };
  const isAwaited = waiting.includes(side);
  const status = isAwaited ? tr("Orders are awaited.") : tr("Orders are in.");
  const setLanguage = showingRefusals((code) => umpire({ languages: { [side]: code } }));
  const noChange = once(`same ${side}`, () => umpire({ given: { [side]: {} } }));
  return html("div", { class: "side", style: `--side: ${colour}`, "data-side": side }, [
    subheading(name),
    html("p", {}, scoreInWords(side)),
    phase === null ? null : html("p", { class: isAwaited ? "caution" : "received" }, status),
    row(
      html("a", { class: "button", href: addressOf("zip", folder), download: "" }, tr("Save the handouts")),
      pages
        .filter((page) => words[page])
        .map((page) => button(words[page], () => showPage(`${name}: ${words[page]}`, `${folder}/${page}`))),
    ),
    side in commanded
      ? row(
          button(tr("Orders on the map"), () => go({ game: campaign.folder, map: side })),
          isAwaited ? button(tr("No change"), noChange) : null,
          sendAgainButton(side, umpire),
        )
      : null,
    labelledMenu(tr("Language of the handouts"), LANGUAGES, languages[side], setLanguage),
  ]);
}

function ordersPart() {
  const play = once("umpire", () => umpire({ move: "play" }));
  const { replay } = campaign.state;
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
    campaign.state.fates.map(({ text, isTaken }) => html("p", { class: isTaken ? "fate" : "fate mistake" }, text)),
    warningLines(),
    row(
      button(playWords(), play, { class: "primary", id: "play-phase", disabled }),
      seesAll() ? button(tr("Change the ground"), () => go({ game: campaign.folder, map: "" })) : null,
      replay ? button(tr("Replay so far"), () => showPage(tr("Replay so far"), replay)) : null,
    ),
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

export const busyBar = () => html("div", { id: "busy", "data-key": "busy" }, campaign.busy ? html("progress") : null);

export function gameScreen() {
  const { state } = campaign;
  if (!state) return [];
  const played = state.phases.filter((phase) => phase.replay);
  return [
    html("h2", { id: "phase" }, roundInWords()),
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
    row(takeBackButton(umpire)),
  ];
}
