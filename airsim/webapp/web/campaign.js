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
import { goToOwnSeat, seatLink, seatsPart } from "./seats.js";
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
  const at = folder === campaign.folder ? campaign.state?.round : null;
  const state = await ask("game", { game: folder, at, ...values });
  if (folder === campaign.folder) campaign.state = state;
}

function umpire(values = {}) {
  const { folder } = campaign;
  return inTurn(() => askUmpire(values, folder));
}

// Players at their seats change the game too. Gives whether they have.
export async function followSeats() {
  const { folder, state } = campaign;
  if (!state?.seats || campaign.busy) return false;
  const { mark } = await ask("game_mark", { game: folder });
  if (mark === campaign.state?.mark || folder !== campaign.folder) return false;
  await umpire();
  return true;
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
  if (phase === null) return campaign.state.ending;
  const { name } = phases[phase - 1];
  const ofPhase = tr("Phase {number} of {count}: {name}", { number: phase, count: phases.length, name });
  const ofTurn = tr("Turn {turn} of {count}", { turn, count: lastTurn });
  return !lastTurn ? ofPhase : phases.length > 1 ? `${ofPhase}. ${ofTurn}` : ofTurn;
}

function whatIsTakenBack() {
  if (campaign.state.conceded) return tr("This takes the concession back.");
  if (campaign.state.undoesGround) return tr("This takes back the last change to the ground.");
  return tr(
    "This takes back what was played last, and both sides' handouts will say so. Their orders are kept, and can be sent again.",
  );
}

// `send` takes what the umpire is to be asked, here and below.
export function takeBackButton(send) {
  const confirm = () => confirmThen(tr("Take back"), whatIsTakenBack(), () => send({ move: "undo" }));
  return campaign.state.canUndo
    ? button(`${tr("Take back")}…`, confirm, { id: "take-back", disabled: when(campaign.busy) })
    : null;
}

export function concedeButton(side, send) {
  const [, , name] = campaign.state.sides.find(([own]) => own === side);
  const warning = tr(
    "The game ends here, and {side} loses it whatever the score. Both sides may then see everything.",
    { side: name },
  );
  const confirm = () => confirmThen(tr("Concede"), warning, () => send({ concede: side }));
  return button(`${tr("Concede")}…`, confirm, { "data-key": "concede", disabled: when(campaign.busy) });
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

// They are folded away, since the organiser may be a player too.
function ordersThatAreIn(side) {
  const { lines, warnings } = campaign.state.ordersIn[side] ?? {};
  if (!lines) return null;
  const title =
    tr("Look at them") + (warnings.length ? ` (${tr("warnings: {count}", { count: warnings.length })})` : "");
  return foldable(title, { "data-key": "orders in" }, [
    warnings.map((warning) => html("p", { class: "caution" }, warning)),
    lines.length ? lines.map((line) => html("p", { class: "told" }, line)) : note(tr("No change")),
  ]);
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
    ordersThatAreIn(side),
    seatLink(campaign.state.seats, side, umpire),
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
          concedeButton(side, umpire),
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

function endingHeading() {
  const { ending, winner, sides } = campaign.state;
  const colour = sides.find(([side]) => side === winner)?.[1];
  return html("h2", { id: "phase", class: "verdict", style: colour ? `--side: ${colour}` : null }, ending);
}

export function gameScreen() {
  const { state } = campaign;
  if (!state) return [];
  const numbered = state.phases.map((phase, n) => ({ ...phase, name: `${n + 1}. ${phase.name}` }));
  const played = (numbered.length > 1 ? numbered : state.phases).filter((phase) => phase.replay);
  const isAlone = state.computer.length === 1;
  return [
    state.ending ? endingHeading() : html("h2", { id: "phase" }, roundInWords()),
    jobCards(),
    isAlone
      ? row(
          button(
            tr("Go to your seat"),
            once("seat", () => goToOwnSeat(campaign.folder)),
            { class: "primary", id: "own-seat" },
          ),
        )
      : note(
          state.phase === null
            ? tr("Both sides may now see everything.")
            : tr(
                "Give each player a link, or send them their handouts and take a file back. This screen is not for players.",
              ),
        ),
    seatsPart(state.seats, umpire),
    html("div", { class: "sides" }, state.sides.filter(([side]) => side in state.score).map(sideCard)),
    state.phase === null ? null : ordersPart(),
    headed(tr("Replays of the whole truth"), played.map(playedRow)),
    row(takeBackButton(umpire)),
  ];
}
