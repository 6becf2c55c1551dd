import assert from "node:assert/strict";
import test from "node:test";
import { setData } from "../../airsim/present/web/data.js";
import { editor, hexesApart } from "../../airsim/present/web/editor.js";
import { breaches } from "../../airsim/present/web/limits.js";
import { board } from "./board.mjs";

const orderForms = {
  patrol: { fields: [{ key: "radius", default: 2 }] },
  intercept: { fields: [], hasQuarry: true },
  bomb: { fields: [], usesLoad: true },
  recon: { fields: [] },
};
const LIMITS = {
  types: ["patrol", "intercept", "bomb"],
  radius: { patrol: 1 },
  loads: 1,
  watch: 2,
  posts: [[1, 1]],
  isStandard: true,
};
setData({ words: {}, board, orderForms });

// The keys of the order at which the limits find fault.
function faults(order, { limits = LIMITS, leg = [] } = {}) {
  editor.values = { flights: { yak: { orders: [order] } } };
  editor.plan = {
    flights: [
      { id: "yak", entry: "yak", limits },
      { id: "seen", inSight: true },
    ],
    spellings: [],
  };
  return breaches(["flights", "yak", "orders", 0, ...leg]).map(({ keys }) => keys.at(-1));
}

test("distances are counted in hexes", () => {
  assert.deepEqual(
    [
      [1, 1],
      [1, 2],
      [2, 3],
      [3, 2],
      [5, 3],
    ].map((place) => hexesApart([1, 1], place)),
    [0, 1, 2, 3, 5],
  );
});

test("a type of order is refused only if there are limits", () => {
  assert.deepEqual(faults({ type: "recon", hex: "0101" }), ["type"]);
  assert.deepEqual(faults({ type: "recon", hex: "0101" }, { limits: null }), []);
});

test("a radius may reach the limit, and its default counts too", () => {
  assert.deepEqual(faults({ type: "patrol", hex: "0101", radius: 1 }), []);
  assert.deepEqual(faults({ type: "patrol", hex: "0101" }), ["radius"]);
});

test("an intercept waits within two hexes of a post, unless its quarry is in sight", () => {
  assert.deepEqual(faults({ type: "intercept", hex: "0203" }), []);
  assert.deepEqual(faults({ type: "intercept", hex: "0302" }), ["hex"]);
  assert.deepEqual(faults({ type: "intercept", flight: "seen" }), []);
  assert.deepEqual(faults({ type: "intercept", flight: "unseen" }), ["hex"]);
});

test("a sortie with one load bombs once", () => {
  assert.deepEqual(faults({ type: "bomb" }), []);
  assert.deepEqual(faults({ type: "bomb", then: { type: "bomb" } }, { leg: ["then"] }), ["type"]);
});
