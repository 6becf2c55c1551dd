// A game on the map: a tab for each side's orders, and one for the whole board.
import { go, writeAddress } from "../../present/web/address.js";
import { data, sideName, sideStyle, tr } from "../../present/web/data.js";
import { byId, html } from "../../present/web/dom.js";
import { editor, nameOf, problemsUnder } from "../../present/web/editor.js";
import { keyOf, severity } from "../../present/web/forms.js";
import { changedOrders, describeOrders, orderSheet } from "../../present/web/ordersheet.js";
import { bold, button, capital, keyed, note, redraw, row, subheading, when } from "../../present/web/widgets.js";
import {
  askUmpire,
  campaign,
  concedeButton,
  inTurn,
  playWords,
  roundInWords,
  scoreInWords,
  seesAll,
  sendAgainButton,
  takeBackButton,
  warningLines,
} from "./campaign.js";
import { groundWarHandles, groundWarPanel } from "./groundwar.js";
import { ask, once, showPage, showingRefusals } from "./shell.js";

// The `tab` is a side, or "" for the whole board. It is null while the map is closed.
/** @type {{tab: string | null, shown: GameMap | null}} */
const gameMap = { tab: null, shown: null };
// A plan's forms have keys that a side may not give, so they are put aside while a game is shown.
let plansOrderForms = null;
let latestCheck = 0;

export const isGameOnMap = () => gameMap.shown !== null;
export const isMapComing = () => gameMap.tab !== null && campaign.busy > 0;

// Orders that have not been sent outlast a reload, but not their round, nor other orders that come in.
const unsentKey = (side) => `airsim ${campaign.state.commanded[side]}`;
const unsentOrders = (side) => JSON.parse(sessionStorage.getItem(unsentKey(side)));

async function checkOrders() {
  const [own, { side }, game] = [++latestCheck, gameMap.shown, campaign.folder];
  const orders = changedOrders();
  await inTurn(async () => {
    if (own !== latestCheck) return;
    const { problems } = await ask("check_orders", { game, side, orders });
    if (own === latestCheck) editor.problems = problems;
  });
}

export function keepOrders() {
  const { side, received } = gameMap.shown;
  const orders = JSON.stringify(changedOrders());
  if (orders === JSON.stringify(received)) sessionStorage.removeItem(unsentKey(side));
  else sessionStorage.setItem(unsentKey(side), orders);
  showingRefusals(checkOrders)();
}

export function closeMap() {
  latestCheck++;
  data.orderForms = plansOrderForms ?? data.orderForms;
  Object.assign(gameMap, { tab: null, shown: null });
}

async function loadMap() {
  const { tab } = gameMap;
  if (tab === null || !campaign.state) return;
  if (campaign.state.phase === null || !(tab ? tab in campaign.state.commanded : seesAll())) {
    closeMap();
    writeAddress({ game: campaign.folder });
    return;
  }
  const shown = await ask("game_map", { game: campaign.folder, side: tab || null });
  if (tab !== gameMap.tab) return;
  plansOrderForms ??= data.orderForms;
  const { board, sides, plan, values, forbidden = [], orderForms = plansOrderForms } = shown;
  Object.assign(data, { board, sides, values, forbidden, orderForms });
  const given = Object.entries((shown.side && unsentOrders(shown.side)) ?? shown.received);
  const flights = { ...values.flights, ...Object.fromEntries(given.map(([id, orders]) => [id, { orders }])) };
  const selected = shown.side === null && gameMap.shown?.side === null ? editor.selected : [];
  Object.assign(editor, { plan, values: { flights }, problems: [], selected, tool: null });
  gameMap.shown = shown;
  latestCheck++;
  if (shown.side && given.length) showingRefusals(checkOrders)();
}

export function openMap(tab) {
  gameMap.tab = campaign.folder === null ? null : tab;
  return gameMap.tab === null ? null : inTurn(loadMap);
}

function showMapTab(tab) {
  gameMap.tab = tab;
  writeAddress({ game: campaign.folder, map: tab });
  return inTurn(loadMap);
}

// The map is drawn anew even after a refusal, since a piece may have been moved on it.
function sendFromMap(values) {
  const { folder } = campaign;
  const sent = Object.keys(values.given ?? {}).map(unsentKey);
  const send = async () => {
    await askUmpire(values, folder);
    for (const key of sent) sessionStorage.removeItem(key);
  };
  return inTurn(() => send().finally(loadMap));
}

const changeGround = showingRefusals((ground) => sendFromMap({ ground }));

// Orders that were given here go with it, and a side that has given none changes nothing.
function playOn() {
  const { commanded, waiting } = campaign.state;
  const sides = Object.keys(commanded).filter((side) => unsentOrders(side) || waiting.includes(side));
  return sendFromMap({
    move: "play",
    given: Object.fromEntries(sides.map((side) => [side, unsentOrders(side) ?? {}])),
  });
}

function sendingRow() {
  const { side } = gameMap.shown;
  const isNew = unsentOrders(side) !== null;
  const send = once("send", () => sendFromMap({ given: { [side]: changedOrders() } }));
  const disabled = when(editor.problems.some((problem) => problem.isMistake));
  const atTheirFields = editor.selected.length > 2 ? problemsUnder(editor.selected) : [];
  const line = (/** @type {Problem} */ problem) => {
    const flight = problem.keys[0] === "flights" ? `${nameOf(problem.keys[1])}: ` : "";
    return html("p", { class: severity(problem) }, capital(flight + problem.message));
  };
  return keyed("sending", [
    editor.problems.filter((problem) => !atTheirFields.includes(problem)).map(line),
    row(
      isNew ? button(tr("Send these orders"), send, { disabled }) : null,
      !isNew && !editor.selected.length && campaign.state.waiting.includes(side) ? button(tr("No change"), send) : null,
    ),
  ]);
}

function sideStanding(side) {
  const isIn = !campaign.state.waiting.includes(side);
  const status = unsentOrders(side)
    ? tr("It has new orders.")
    : isIn
      ? tr("Orders are in.")
      : tr("With no new orders, it keeps those that it has.");
  return html("div", { class: "verdict", style: sideStyle(side), "data-side": side }, [
    bold(sideName(side)),
    [null, side].includes(gameMap.shown.side) ? ` ${scoreInWords(side)}` : null,
    note(status),
    row(sendAgainButton(side, sendFromMap), side === gameMap.shown.side ? concedeButton(side, sendFromMap) : null),
  ]);
}

function roundPart() {
  const { happened, replay } = gameMap.shown;
  const lines = happened.map(({ kind, text }) => html("p", { class: `told ${kind === "turn" ? "turn" : ""}` }, text));
  return [
    keyed("round", [
      html("h3", { id: "phase" }, roundInWords()),
      row(
        button(playWords(), once("umpire", playOn), { class: "primary", id: "play-phase" }),
        takeBackButton(sendFromMap),
      ),
    ]),
    keyed("sides", Object.keys(campaign.state.commanded).map(sideStanding)),
    keyed("warnings", gameMap.shown.side === null ? warningLines() : null),
    replay
      ? html("div", { id: "happened", "data-key": "happened" }, [
          subheading(tr("What just happened")),
          row(button(tr("Replay so far"), () => showPage(tr("Replay so far"), replay))),
          lines.length ? lines : note(tr("Nothing to report.")),
        ])
      : null,
  ];
}

export const gameMapHandles = () => (gameMap.shown.side === null ? groundWarHandles(changeGround) : []);
export const gameMapBar = () => button(tr("Handouts and files"), () => go({ game: campaign.folder }));

export function drawGameMap() {
  const { side, ownWeather } = gameMap.shown;
  const tabs = [
    ...Object.keys(campaign.state.commanded).map((own) => [own, sideName(own)]),
    ...(seesAll() ? [["", tr("Whole board")]] : []),
  ];
  const tabButton = (/** @type {string[]} */ [tab, title]) =>
    button(
      title,
      showingRefusals(() => showMapTab(tab)),
      { "aria-current": tab === (side ?? ""), "data-tab": tab || "whole" },
    );
  redraw(byId("tabs"), tabs.map(tabButton));
  byId("workbench").dataset.showing = "game";
  if (side === null) {
    editor.selected = editor.selected.slice(0, 2); // Orders are changed only in their own side's tab.
    describeOrders();
  }
  const panel = side === null ? groundWarPanel(changeGround, ownWeather) : [orderSheet(), sendingRow()];
  const key = keyOf(["game", side, ...editor.selected.slice(0, 2)]);
  if (byId("panel").querySelector("div")?.dataset.key !== key) byId("panel").scrollTop = 0;
  redraw(byId("panel"), keyed(key, panel));
  redraw(byId("outlook"), roundPart());
}
