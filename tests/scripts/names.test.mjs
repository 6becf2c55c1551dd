import assert from "node:assert/strict";
import test from "node:test";
import { aircraftBeside } from "../../airsim/present/web/dom.js";

test("a flight's aircraft is told only if its name does not tell it", () => {
  const told = (name, aircraft) => aircraftBeside(name, { aircraft });
  assert.deepEqual([told("Пе-2", "Пе-2"), told("Ил-2 № 1", "Ил-2"), told("la5", "La-5FN")], ["", "", ""]);
  assert.deepEqual([told("bf1", "Bf-109G"), told("Рама", "Fw-189")], ["Bf-109G", "Fw-189"]);
});
