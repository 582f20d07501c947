import assert from "node:assert/strict";
import { test } from "node:test";
import { setImmediate as settle } from "node:timers/promises";
import { Paced, unlessAborted } from "../../src/timing";

const never = new Promise(() => undefined);

test("a wait ends with its task, or with a signal that comes or came first", async () => {
  const control = new AbortController();
  assert.equal(await unlessAborted(Promise.resolve(1), control.signal), 1);
  await assert.rejects(unlessAborted(Promise.reject(new Error("failed")), control.signal), /failed/);
  const waiting = unlessAborted(never, control.signal);
  control.abort(new Error("called off"));
  await assert.rejects(waiting, /called off/);
  await assert.rejects(unlessAborted(never, control.signal), /called off/);
});

test("paced requests share a run, and a slow task rests for longer", async (context) => {
  context.mock.timers.enable({ apis: ["setTimeout"] });
  let [now, runs] = [0, 0];
  context.mock.method(performance, "now", () => now);
  const paced = new Paced(() => {
    [now, runs] = [now + 2000, runs + 1];
    return Promise.resolve();
  });
  const runsAfter = async (milliseconds: number) => {
    context.mock.timers.tick(milliseconds);
    await settle();
    return runs;
  };
  paced.request();
  paced.request();
  assert.deepEqual([await runsAfter(2000), await runsAfter(100_000)], [1, 1]);
  paced.request();
  assert.deepEqual([await runsAfter(39_000), await runsAfter(1000)], [1, 2]);
});
