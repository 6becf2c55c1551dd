import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import test from "node:test";

const ENTRY_SCRIPTS = ["player.js", "briefing.js", "app.js"];

for (const part of ["present", "webapp"]) {
  const folder = new URL(`../../airsim/${part}/web/`, import.meta.url);
  for (const name of readdirSync(folder).filter((one) => one.endsWith(".js") && !ENTRY_SCRIPTS.includes(one))) {
    test(`${name} can be imported with no page and no data`, async () => {
      assert.equal(globalThis.document, undefined);
      assert.notDeepEqual(Object.keys(await import(new URL(name, folder))), []);
    });
  }
}
