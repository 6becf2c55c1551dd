import assert from "node:assert/strict";
import test from "node:test";
import { setData } from "../../airsim/present/web/data.js";
import { Game } from "../../airsim/present/web/game.js";
import { ROW_HEIGHT, board } from "./board.mjs";

const hex = (column) => [column, 1];
const inFight = { turn: 1, fight: 1, stage: 1 };
const EVENTS = [
  { turn: 1, type: "take_off", at: 0, flight: "yak", hex: hex(1), strength: 2, last_turn: 4 },
  { turn: 1, type: "move", at: 0.5, flight: "yak", path: [hex(1), hex(2), hex(3)], times: [0.25, 0.5] },
  { turn: 1, type: "fight_opened", at: 0.5, fight: 1, flight: "yak", hex: hex(3) },
  { turn: 1, type: "fight_joined", at: 0.5, fight: 1, flight: "yak" },
  { ...inFight, type: "loss", flight: "yak", strength: 1, points: 1.5 },
  { ...inFight, type: "fight_left", flight: "yak", fate: "withdrew" },
  { turn: 2, type: "landed", at: 0.75, flight: "yak", hex: hex(1) },
];

function gameAt(index) {
  const sides = [["red"], ["blue"]];
  const flights = [{ id: "yak", side: "red", hex: hex(1), strength: 2 }];
  setData({ board, sides, flights, sites: [], objectives: [], score: { blue: 2 }, events: EVENTS });
  const game = new Game();
  game.goTo(index);
  return game;
}

test("only the movement takes time, and a fight comes at the end of its turn", () => {
  assert.deepEqual(
    EVENTS.map((_, index) => gameAt(index).clock),
    [0, 0.5, 0.5, 0.5, 1, 1, 1.75],
  );
});

test("a move leaves the flight at the end of its path", () => {
  const yak = gameAt(1).flights.get("yak");
  assert.deepEqual([yak.status, yak.hex, yak.track], ["air", hex(3), [hex(1), hex(2), hex(3)]]);
});

test("a counter glides between two hexes while the clock runs", () => {
  const game = gameAt(1);
  const pointAt = (clock) => game.pointOf(game.flights.get("yak"), clock);
  assert.deepEqual(pointAt(0.125), { x: 1.5, y: ROW_HEIGHT });
  assert.deepEqual([pointAt(0.4375).x, pointAt(0.5).x], [2.75, 3]);
});

test("a loss scores for the other side, on top of its earlier score", () => {
  const game = gameAt(4);
  assert.equal(game.flights.get("yak").strength, 1);
  assert.deepEqual(Object.fromEntries(game.score), { red: 0, blue: 3.5 });
});

test("a flight that withdraws is homebound until it lands", () => {
  assert.deepEqual(
    [4, 5, 6].map((index) => gameAt(index).flights.get("yak").homebound),
    [false, true, false],
  );
});

test("going back gives the same position as going there directly", () => {
  const game = gameAt(6);
  game.goTo(3);
  assert.deepEqual(game, gameAt(3));
});
