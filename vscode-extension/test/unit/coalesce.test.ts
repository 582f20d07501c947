import assert from "node:assert/strict";
import { test } from "node:test";
import { setImmediate as tick } from "node:timers/promises";
import { coalesce } from "../../src/coalesce";

test("requests during a run share one further run, which starts when it ends", async () => {
  const finishers: (() => void)[] = [];
  const request = coalesce(() => new Promise((resolve) => finishers.push(resolve)));
  void request();
  await tick();
  const later = [request(), request(), request()];
  await tick();
  assert.equal(finishers.length, 1);
  finishers[0]?.();
  await tick();
  finishers[1]?.();
  await Promise.all(later);
  assert.equal(finishers.length, 2);
});

test("a failed run doesn't stop the next", async () => {
  let runs = 0;
  const request = coalesce(() => (++runs === 1 ? Promise.reject(new Error("first")) : Promise.resolve()));
  await assert.rejects(request(), /first/);
  await request();
  assert.equal(runs, 2);
});
