// A briefing that is served live: it follows the game, has orders checked as they are given, and sends them.
import { data, tr } from "./data.js";
import { byId, html, setChildren, targetOf } from "./dom.js";
import { editor } from "./editor.js";
import { changedOrders, troubleLine } from "./ordersheet.js";
import { forgetUnsent, unsent, unsentByFlight } from "./unsent.js";
import { button, foldable, note, row, when } from "./widgets.js";

const MILLISECONDS_BEFORE_A_CHECK = 120;
const MILLISECONDS_BEFORE_A_RETRY = 1500;
const MILLISECONDS_FOR_AN_ANSWER = 35000;
const MILLISECONDS_OF_A_DOUBLE_TAP = 1000;
const LANGUAGE_NAMES = { en: "English", ru: "Русский" };

/** @type {SeatState} */
let seatState = null;
let showSeatSheet = null;
let seatRemark = "";
let isSending = false;
let isJustPressed = false; // The second tap of a double one must not send the next round.
let checkTimer = null;
let latestSeatCheck = 0;
/** @type {AbortController} */
let following = null;

const seatSecret = () => location.hash.slice(1);
const hasUnsent = () => Object.keys(unsentByFlight()).length > 0;
const areBothIn = () => seatState.sent !== null && seatState.isEnemyReady;

// Gives the answer, or null if there is nothing new. A refusal is thrown with its `status`.
async function askSeat(path, { query = {}, body = null, controller = new AbortController() } = {}) {
  const timer = setTimeout(() => controller.abort(), MILLISECONDS_FOR_AN_ANSWER);
  try {
    const response = await fetch(`${path}?${new URLSearchParams({ lang: document.documentElement.lang, ...query })}`, {
      method: body ? "POST" : "GET",
      headers: { Authorization: `Bearer ${encodeURIComponent(seatSecret())}` },
      body: body && JSON.stringify(body),
      signal: controller.signal,
    });
    const answer = response.status === 204 ? null : await response.json();
    if (!response.ok) throw Object.assign(new Error(answer.error), { status: response.status });
    return answer;
  } finally {
    clearTimeout(timer);
  }
}

const refusalStatus = (error) => error.status;
const inPlainWords = (error, unanswered = tr("There is no connection to the game. Trying again…")) =>
  refusalStatus(error) ? error.message : unanswered;

// The server's templates have escaped every name in it, and a parsed document runs no script.
function showTold(markup) {
  const parsed = new DOMParser().parseFromString(markup, "text/html");
  const wasOpen = byId("situation").querySelector("details")?.open;
  for (const id of ["story", "situation"]) byId(id).replaceWith(parsed.getElementById(id));
  byId("situation").querySelector("details")?.toggleAttribute("open", Boolean(wasOpen));
  document.title = byId("story").querySelector("h1").textContent;
}

/** @param {SeatState} state */
function showState(state) {
  const [before, { sheet }] = [seatState, state];
  if (sheet?.pictureMark) sheet.board.picture ??= before.sheet.board.picture;
  const isNewPosition = state.round !== before?.round;
  const turnOf = (one) => JSON.stringify([one?.head, one?.takenBack]);
  const isNewRound = turnOf(sheet) !== turnOf(before?.sheet);
  const hadUnsent = Boolean(before?.sheet) && !isSending && hasUnsent();
  if (state.told !== before?.told) showTold(state.told);
  seatState = isNewPosition ? state : { ...state, sheet: before.sheet };
  Object.assign(unsent, { stamp: seatSecret().slice(0, 4), sent: state.sent ?? {} });
  showSeatSheet(seatState.sheet);
  // They were stored, though the answer that said so was lost.
  if (sheet && state.sent && hasUnsent() && forgetUnsent(state.sent)) showSeatSheet(seatState.sheet);
  if (isNewRound) window.scrollTo(0, 0);
  if (hadUnsent && isNewRound && sheet) {
    const text = tr("The round was played without the changes that you had not sent.");
    byId("standing").after(html("p", { class: "warning" }, text));
  }
}

async function followGame() {
  for (;;) {
    const controller = (following = new AbortController());
    try {
      const query = { has: seatState?.mark ?? "", picture: seatState?.sheet?.pictureMark ?? "" };
      // After a break it asks for everything, so that the answer comes at once.
      if (byId("connection").textContent) query.has = "";
      const state = await askSeat("state", { query, controller });
      setChildren("connection");
      if (state) showState(state);
    } catch (error) {
      if (following === null) continue;
      setChildren("connection", inPlainWords(error));
      if (refusalStatus(error) === 403) return;
      await new Promise((wake) => setTimeout(wake, MILLISECONDS_BEFORE_A_RETRY));
    }
  }
}

// A phone that has slept may hold a connection that is long dead.
function askAfresh() {
  const waiting = following;
  following = null;
  waiting?.abort();
}

async function checkAtSeat() {
  const own = latestSeatCheck;
  const body = { round: seatState.round, orders: changedOrders() };
  const { problems = [] } = await askSeat("check", { body }).catch(() => ({}));
  if (own !== latestSeatCheck || !seatState.sheet) return;
  editor.problems = problems;
  editor.draw();
}

async function sendFromSeat() {
  const [draft, { round, sentMark }] = [unsentByFlight(), seatState];
  [isSending, isJustPressed, seatRemark] = [true, true, ""];
  setTimeout(() => {
    isJustPressed = false;
    if (seatState.sheet) editor.draw();
  }, MILLISECONDS_OF_A_DOUBLE_TAP);
  editor.draw();
  try {
    await askSeat("send", { body: { round, orders: changedOrders(), replaces: sentMark } });
    const state = await askSeat("state", { query: { picture: seatState.sheet?.pictureMark ?? "" } });
    if (seatState.round === round) forgetUnsent(draft);
    showState(state);
  } catch (error) {
    if (seatState.round === round) {
      seatRemark = inPlainWords(error, tr("The game did not answer. Your draft is kept: send it again."));
      checkAtSeat();
    }
  }
  isSending = false;
  if (seatState.sheet) editor.draw();
}

// The replay has no address of its own, so the frame's name tells it the moment.
/** @param {string} link */
async function showReplay(link) {
  const [name, moment = ""] = link.split("#");
  try {
    const { page } = await askSeat(`replay/${name}`);
    const frame = html("iframe", { name: moment, title: tr("Replay"), sandbox: "allow-scripts", srcdoc: page });
    setChildren(
      "replay",
      frame,
      button(tr("Back"), () => history.back(), { class: "primary" }),
    );
    history.pushState(null, ""); // A phone's own back button then closes it too.
    byId("replay").showModal();
  } catch (error) {
    setChildren("connection", inPlainWords(error));
    askAfresh();
  }
}

async function concedeAtSeat() {
  try {
    await askSeat("concede", { body: { round: seatState.round, orders: {} } });
  } catch (error) {
    seatRemark = inPlainWords(error);
    editor.draw();
  }
}

function concedingPart() {
  if (areBothIn()) return null;
  return foldable(`${tr("Concede")}…`, { id: "concede" }, [
    note(tr("The game ends here, and you lose it whatever the score. Both sides then see everything.")),
    row(button(tr("Concede"), concedeAtSeat)),
  ]);
}

function statusAtSeat() {
  if (isSending) return note(tr("Sending…"));
  if (seatRemark) return html("p", { class: "caution" }, seatRemark);
  const done = (text) => html("p", { class: "done", role: "status" }, text);
  if (areBothIn())
    return done(
      seatState.waitsForOrganiser
        ? tr("Sent. Both sides are ready, and the organiser will play the round.")
        : tr("Sent. The round is being played…"),
    );
  if (seatState.sent !== null && !hasUnsent()) return done(tr("Sent. The enemy is not ready yet."));
  const enemy = seatState.isEnemyReady ? tr("The enemy is ready.") : tr("The enemy is not ready yet.");
  return [troubleLine(), note(seatState.sent === null ? enemy : tr("Your latest changes are not sent."))];
}

/** @type {Post} */
export const seat = {
  start(showSheet) {
    showSeatSheet = showSheet;
    const other = document.documentElement.lang === "ru" ? "en" : "ru";
    setChildren("other-language", html("a", { href: `?lang=${other}${location.hash}` }, LANGUAGE_NAMES[other]));
    document.addEventListener("click", (event) => {
      const link = targetOf(event).closest("#story a");
      if (!link) return;
      event.preventDefault();
      showReplay(link.getAttribute("href"));
    });
    byId("replay").addEventListener("close", () => setChildren("replay"));
    window.addEventListener("popstate", () => byId("replay").close());
    window.addEventListener("hashchange", () => location.reload());
    window.addEventListener("online", askAfresh);
    document.addEventListener("visibilitychange", () => document.hidden || askAfresh());
    followGame();
  },
  isOpen: () => !areBothIn(),
  check() {
    seatRemark = "";
    latestSeatCheck++;
    clearTimeout(checkTimer);
    if (Object.keys(changedOrders()).length && !areBothIn())
      checkTimer = setTimeout(checkAtSeat, MILLISECONDS_BEFORE_A_CHECK);
    else editor.problems = [];
  },
  status: statusAtSeat,
  buttons() {
    if (areBothIn() || (seatState.sent !== null && !hasUnsent())) return [];
    const disabled = when(isSending || isJustPressed || editor.problems.some((problem) => problem.isMistake));
    const isUnchanged = seatState.sent === null && !Object.keys(changedOrders()).length;
    const sending = isUnchanged ? tr("Send with no new orders") : tr("Send the orders");
    return [
      button(data.hasNothingToFly ? tr("I am ready") : sending, sendFromSeat, {
        class: "primary",
        id: "send",
        disabled,
      }),
    ];
  },
  more: concedingPart,
};
