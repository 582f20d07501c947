import assert from "node:assert/strict";
import { test } from "node:test";
import { Baselines } from "../../src/views/baselines";

const URI = "keepline:/Build.md";
const FIRST = { markdown: "# Build\n\n> make\n\nall:\n  cc\n", version: 2 };
const INDENTED = { markdown: "# Build\n\n> make\n\nall:\n\tcc\n", version: 3 };

/** A buffer that has loaded `FIRST`. */
function setUp() {
  const stored = new Map<string, number | undefined>();
  const storage = {
    get: (key: string, fallback: number) => stored.get(key) ?? fallback,
    update: (key: string, value: number | undefined) => stored.set(key, value),
  };
  const baselines = new Baselines(storage);
  baselines.offer(URI, FIRST);
  baselines.observe(URI, FIRST.markdown);
  return { baselines, storage, stored };
}

test("a read counts only once the buffer holds it, as after a revert", () => {
  const { baselines } = setUp();
  baselines.offer(URI, INDENTED);
  baselines.observe(URI, `${FIRST.markdown}mine`);
  assert.deepEqual(baselines.of(URI), { ifVersion: 2, base: FIRST.markdown });
  baselines.observe(URI, INDENTED.markdown.replaceAll("\n", "\r\n"));
  assert.deepEqual(baselines.of(URI), { ifVersion: 3, base: INDENTED.markdown });
});

test("undoing back to an earlier read, after a save, is an edit of what was saved", () => {
  const { baselines } = setUp();
  baselines.offer(URI, FIRST);
  baselines.set(URI, INDENTED);
  baselines.observe(URI, FIRST.markdown);
  assert.deepEqual(baselines.of(URI), { ifVersion: 3, base: INDENTED.markdown });
});

test("white space changed elsewhere reloads a buffer, as do new labels, but not its own save tidied", () => {
  const { baselines } = setUp();
  assert.ok(baselines.isBehind(URI, FIRST.markdown, INDENTED));
  assert.ok(baselines.isBehind(URI, FIRST.markdown, { ...FIRST, markdown: FIRST.markdown.replace("make", "by make") }));
  assert.ok(!baselines.isBehind(URI, `${FIRST.markdown}\n\n`, FIRST));
});

test("the version outlives the window, and none of the note's words do", () => {
  const { storage, stored } = setUp();
  assert.deepEqual(new Baselines(storage).of(URI), { ifVersion: 2, base: undefined });
  assert.doesNotMatch(JSON.stringify([...stored]), /Build|make/);
});
