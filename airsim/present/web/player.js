// Playing, stepping and scrubbing. A step is an event that has a line in the log.
import { go, readAddress, writeAddress } from "./address.js";
import { Board } from "./board.js";
import { Counters } from "./counters.js";
import { Curve } from "./curve.js";
import { data, setData, tr } from "./data.js";
import { byId, html, readJson, targetOf } from "./dom.js";
import { Game } from "./game.js";
import { Panels } from "./panels.js";
import { Setting } from "./setting.js";

// The address may ask for one side's view, which replaces part of the data.
const wantedSide = () => readAddress().get("side") ?? "";
const shownSide = wantedSide();
const chosenView = shownSide && readJson("views").find((view) => view.viewer === shownSide);
setData({ ...readJson("data"), ...chosenView });

const MILLISECONDS_A_TURN = 2400;
const MILLISECONDS_A_STEP = 900 / Math.max(1, Math.sqrt(data.flights.length / 4));
const ICONS = { play: "M4 2v12l10-6z", pause: "M3 2h4v12H3zM9 2h4v12H9z" };

const stepLines = data.lines.filter((line) => line.kind !== "turn" && line.event >= data.opening);
const steps = [...new Set(stepLines.map((line) => line.event))];
const stepAt = (event) => {
  const step = steps.findIndex((index) => index >= event);
  return step < 0 ? steps.length - 1 : step;
};
const share = (index) => (100 * index) / Math.max(1, steps.length - 1);
const turnStarts = data.lines.filter((line) => line.kind === "turn").map((line) => stepAt(line.event));

const game = new Game();
const board = new Board(() => game.index >= 0 && counters.place(game, clock));
const counters = new Counters(board, data.flights, select);
const setting = new Setting();
const panels = new Panels(select, (event) => jump(stepAt(event)));
// A side's view has events of its own, which the review does not number.
const curve =
  data.review && !chosenView
    ? new Curve(
        data.review.points,
        (event) => share(stepAt(event)),
        (event) => jump(stepAt(event)),
      )
    : null;
let step = 0;
let clock = 0; // The time that is shown. It runs up to the time of the current event.
let selected = null;
let playing = false;
let waited = 0; // How many milliseconds the current event has been shown for.
let lastFrame = null;

function show() {
  counters.update(game, selected);
  counters.place(game, clock);
  setting.update(game);
  panels.update(game, selected);
  curve?.update(game.index);
  byId("scrubber").value = String(step);
  writeAddress({
    event: steps[step],
    ...(selected !== null && { flight: selected }),
    ...(chosenView && { side: data.viewer }),
  });
}

function goTo(wanted) {
  step = Math.max(0, Math.min(steps.length - 1, wanted));
  game.goTo(steps[step]);
  waited = 0;
}

function readFragment() {
  const fragment = readAddress(window.name); // At a seat it is in a frame, which has a name but no address.
  if (byId("view") && wantedSide() !== shownSide) {
    location.reload();
    return;
  }
  selected = game.flights.has(fragment.get("flight")) ? fragment.get("flight") : null;
  const turn = Number(fragment.get("turn"));
  jump(stepAt(turn ? data.events.findIndex((event) => event.turn >= turn) : Number(fragment.get("event")) || 0));
}

function jump(wanted, glide = false) {
  const { turn } = game.event ?? {};
  setPlaying(false);
  goTo(wanted);
  if (!glide || game.event.turn !== turn) clock = game.clock;
  show();
  animate();
}

function select(flight) {
  selected = selected === flight ? null : flight;
  show();
  if (selected !== null) byId("card").scrollIntoView({ block: "nearest" });
}

function setPlaying(on) {
  playing = on;
  byId("play")
    .querySelector("path")
    .setAttribute("d", on ? ICONS.pause : ICONS.play);
  byId("play").setAttribute("aria-pressed", on);
}

function togglePlaying() {
  if (!playing && step === steps.length - 1) jump(0);
  setPlaying(!playing);
  animate();
}

function animate() {
  if (lastFrame === null && (playing || clock < game.clock)) {
    lastFrame = performance.now();
    requestAnimationFrame(frame);
  }
}

// Spends the time since the last frame: first on moving the clock, then on dwelling on the event.
function frame(now) {
  let time = Math.max(0, Math.min(100, now - lastFrame)) * (playing ? Number(byId("speed").value) : 5);
  const before = step;
  while (time > 0) {
    const needed = (game.clock - clock) * MILLISECONDS_A_TURN;
    if (needed > time) {
      clock += time / MILLISECONDS_A_TURN;
      break;
    }
    [clock, time] = [game.clock, time - needed];
    const dwell = (game.event.type === "move" ? 0 : MILLISECONDS_A_STEP) - waited;
    if (!playing || dwell > time) {
      waited += time;
      break;
    }
    time -= dwell;
    goTo(step + 1);
    clock = Math.max(clock, game.event.turn - 1);
    if (game.event.type !== "move" && !("at" in game.event)) clock = game.clock;
    if (step === steps.length - 1) setPlaying(false);
  }
  if (step === before) counters.place(game, clock);
  else show();
  lastFrame = playing || clock < game.clock ? now : null;
  if (lastFrame !== null) requestAnimationFrame(frame);
}

function drawMarks() {
  let lastLabelAt = -Infinity;
  for (const start of turnStarts) {
    const label = share(start) - lastLabelAt > 6 ? String(data.events[steps[start]].turn) : "";
    if (label) lastLabelAt = share(start);
    byId("marks").append(html("span", { class: "turn-mark", style: `left: ${share(start)}%` }, label));
  }
  const marked = new Set();
  for (const [index, event] of steps.entries()) {
    const { type, turn } = data.events[event];
    if (type !== "orders_given" || marked.has(turn)) continue;
    marked.add(turn);
    byId("marks").append(
      html("span", { class: "orders-mark", style: `left: ${share(index)}%`, title: tr("new orders") }),
    );
  }
  const fighting = (index) => index < steps.length && "fight" in data.events[steps[index]];
  for (let start = 0; start < steps.length; start++) {
    if (!fighting(start)) continue;
    const first = start;
    while (fighting(start + 1)) start++;
    const style = `left: ${share(first)}%; width: ${share(start - first)}%`;
    byId("marks").append(html("span", { class: "fight-mark", style }));
  }
}

const ACTIONS = {
  "previous-turn": () => jump(turnStarts.findLast((start) => start < step) ?? 0),
  previous: () => jump(step - 1),
  play: togglePlaying,
  next: () => jump(step + 1, true),
  "next-turn": () => jump(turnStarts.find((start) => start > step) ?? steps.length),
};
const KEYS = {
  ArrowUp: ACTIONS["previous-turn"],
  ArrowLeft: ACTIONS.previous,
  " ": ACTIONS.play,
  ArrowRight: ACTIONS.next,
  ArrowDown: ACTIONS["next-turn"],
  Home: () => jump(0),
  End: () => jump(steps.length),
};

for (const [id, action] of Object.entries(ACTIONS)) byId(id).addEventListener("click", action);
byId("scrubber").max = String(steps.length - 1);
byId("scrubber").addEventListener("input", () => jump(Number(byId("scrubber").value)));
document.addEventListener("keydown", (event) => {
  if (!KEYS[event.key] || event.ctrlKey || event.altKey || event.metaKey || targetOf(event).localName === "select")
    return;
  if (event.key === " " && targetOf(event).localName === "summary") return;
  event.preventDefault();
  KEYS[event.key]();
});
if (byId("view")) {
  byId("view").value = chosenView ? data.viewer : "";
  // Each view has events of its own, so only the turn carries over.
  byId("view").addEventListener("change", () => {
    const side = byId("view").value;
    setPlaying(false);
    go({ turn: game.event.turn, ...(side && { side }) });
  });
}
window.addEventListener("hashchange", readFragment);
drawMarks();
board.fit();
readFragment();
