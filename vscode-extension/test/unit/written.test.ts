import assert from "node:assert/strict";
import { test } from "node:test";
import { lastWritten, recordKeep, written, type Storage } from "../../src/chat/written";

test("a chat's last note is its latest save or Keep, in that note's folder", async (context) => {
  let now = 0;
  context.mock.method(Date, "now", () => ++now);
  let keeps: ReturnType<Storage["get"]> = [];
  const storage: Storage = { get: () => keeps, update: (_, value) => Promise.resolve(void (keeps = value)) };

  const turns = [{ suggested: ["s1"] }, { saved: written("saved", "shop") }];
  await recordKeep(storage, { suggestionId: "another chat's", workspace: "shop" }, "foreign");
  assert.equal(lastWritten(storage, []), undefined);
  assert.deepEqual(lastWritten(storage, turns), { id: "saved", workspace: "shop" });

  await recordKeep(storage, { suggestionId: "s1", workspace: "blog" }, "kept");
  assert.deepEqual(lastWritten(storage, turns), { id: "kept", workspace: "blog" });
  assert.equal(lastWritten(storage, [...turns, { saved: written("later", "shop") }])?.id, "later");
});
