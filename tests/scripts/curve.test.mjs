import assert from "node:assert/strict";
import test from "node:test";
import { curveShapes } from "../../airsim/present/web/curve.js";

const shareAt = (event) => 10 * event;

test("the curve is level between moments, and the values span the heights from 90 to 10", () => {
  const points = [
    { first: 0, last: 0, chance: 0.5, value: 0 },
    { first: 2, last: 3, chance: 0.75, value: 3 },
    { first: 6, last: 8, chance: 0.25, value: -1 },
  ];
  const { chanceArea, valueLine } = curveShapes(points, shareAt);
  assert.equal(chanceArea, "M0 50H20L30 25H60L80 75H100V100H0z");
  assert.equal(valueLine, "M0 70H20L30 10H60L80 90H100");
});

test("a value that never changes runs along the middle", () => {
  assert.equal(curveShapes([{ first: 0, last: 0, chance: 1, value: 7 }], shareAt).valueLine, "M0 50H100");
});
