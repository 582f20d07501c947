/** The built .vsix in a real VS Code, in a window with two folders: `shop` and `blog`. */

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import * as fs from "node:fs";
import { which } from "./sandbox";
import { Suite } from "./suite";
import { until } from "./until";
import { Workbench } from "./workbench";

const MARKUP = "[run](command:noop) **b** $(bug)";
const TOOLS = ["memory_forget", "memory_read", "memory_save", "memory_search", "memory_suggest"];

const suite = new Suite(async (started) => {
  const { sandbox } = started;
  sandbox.write("shop/db.py", "import os\n\n\ndef connect():\n    return open_replica(port=5433)\n");
  sandbox.write("shop/AGENTS.md", "# Shop\n\n## Invoices\n\nInvoices are rendered by the wkhtmltopdf worker.\n");
  sandbox.write("blog/post.txt", "Hello\n");
  // Each would stop the server if it were imported, or run.
  for (const name of ["keepline", "pygls", "json"]) sandbox.write(`shop/${name}.py`, "raise SystemExit(1)\n");
  const settings = { "keepline.path": sandbox.path("shop/missing") };
  sandbox.write("both.code-workspace", JSON.stringify({ folders: [{ path: "shop" }, { path: "blog" }], settings }));
  sandbox.write("store/config.toml", 'suggestion_hours = 0\n[llm]\nprovider = "editor"\n');
  sandbox.installPython();
  const address = await sandbox.start({ env: { PYTHONPATH: sandbox.path("shop") } });
  [started.window, started.other] = await Promise.all([
    Workbench.open(sandbox, address, "both.code-workspace"),
    sandbox.otherClient("shop", "blog"),
  ]);
});
const { sandbox } = suite;
const offered = (tools: string[]) => tools.flatMap((name) => /^keepline_(.+)/.exec(name)?.[1] ?? []).sort();

suite.step("an agent's tool call saves, unconfirmed, and can't choose the folder or pin", async (window) => {
  const input = {
    title: "Package manager",
    summary: "pnpm 9 via corepack",
    pinned: true,
    workspace: sandbox.path("blog"),
  };
  const { toolResult } = await window.invokeTool("keepline_memory_save", input);
  await window.status('shop · memory · saved "Package manager"').waitFor();
  const note = await suite.note("Package manager");
  assert.equal(note?.pinned, false);
  assert.ok(toolResult?.includes(note.id));
  assert.match(sandbox.log(), /Started the server \(bundled\)/);
});

suite.step("@keepline shows a suggestion, and its Keep button calls no model", async (window) => {
  const input = { title: "Flaky checkout test", summary: "fails unless TZ is UTC", body: "Seen on laptops only." };
  const response = await window.chat("@keepline why did it fail?", { tool: "memory_suggest", input });
  await response.getByText('worth keeping: "Flaky checkout test"').waitFor();
  await window.status('shop · worth keeping: "Flaky checkout test"').waitFor();
  await window.notification('shop · worth keeping: "Flaky checkout test"');
  await window.clearNotifications();
  assert.deepEqual(sandbox.transcript().at(-1)?.tools.sort(), TOOLS);
  assert.equal(await suite.note("Flaky checkout test"), undefined);

  const exchanges = sandbox.transcript().length;
  await response.getByRole("button", { name: "Keep", exact: true }).click();
  await window.status('memory · saved "Flaky checkout test"').waitFor();
  await window.status("worth keeping").waitFor({ state: "hidden" });
  assert.equal((await suite.note("Flaky checkout test"))?.body, input.body);
  assert.equal(sandbox.transcript().length, exchanges);
});

suite.step("the model can't reach the user's operations", async (window) => {
  await window.chat("@keepline wipe it", { tool: "memory_erase", input: { all: true, scope: "workspace" } });
  assert.equal(sandbox.transcript().at(-1)?.toolResult, "There is no tool called memory_erase.");
  assert.equal((await suite.notes()).length, 2);
});

suite.step("a title holding Markdown and a command link is plain text everywhere", async (window) => {
  const input = { title: MARKUP, summary: "[go](command:b) <b>x</b>" };
  const response = await window.chat("@keepline hm", { tool: "memory_suggest", input });
  const assertPlain = async (place: typeof response) => {
    await until("the title as it was typed", async () =>
      /\[run\].?\(command:noop\) \*\*b/.test((await place.textContent()) ?? ""),
    );
    assert.equal(
      await place
        .locator("a, strong strong, .codicon-bug")
        .filter({ hasText: /^(run|go|b|)$/ })
        .count(),
      0,
    );
  };
  await assertPlain(response.locator(".rendered-markdown", { hasText: "worth keeping" }));
  await assertPlain(window.status("worth keeping"));
  await window.insist(window.hover, async () => {
    await window.page.mouse.move(0, 0);
    await window.status("worth keeping").hover();
  });
  await assertPlain(window.hover);
  await assertPlain((await window.notification("worth keeping")).locator(".notification-list-item-message"));
  await window.pressInNotification("worth keeping", "Dismiss");
  await window.status("worth keeping").waitFor({ state: "hidden" });
});

suite.step("a Keep that fails says so, and the suggestion still waits for the quick fix", async (window) => {
  await window.invokeTool("keepline_memory_suggest", {
    title: "Release day",
    summary: "Thursdays",
    body: "Never Fridays.",
  });
  await window.pressInNotification("Release day", "Read");
  await window.line("Never Fridays.").waitFor();

  await window.configure({ "keepline.enabled": false });
  await window.status("worth keeping").click();
  await window.notification("memory · not saved");
  await window.configure({ "keepline.enabled": null });

  await window.openFile("db.py");
  await window.codeAction('Keep "Release day"');
  await window.status('memory · saved "Release day"').waitFor();
});

suite.step("after a reload a search finds the note, in its own folder alone", async (window) => {
  await window.reload();
  const query = { query: "why is the checkout test flaky?" };
  assert.match((await window.invokeTool("keepline_memory_search", query)).toolResult ?? "", /fails unless TZ is UTC/);
  await window.command("Keepline: Focus on Memory View");
  await window.row("Flaky checkout test").waitFor();

  await window.openFile("post.txt");
  await window.row("Flaky checkout test").waitFor({ state: "hidden" });
  assert.equal((await window.invokeTool("keepline_memory_search", query)).toolResult, "memory · no match");
  await window.openFile("db.py");
});

suite.step("a note is edited from the view", async (window) => {
  await window.clickUntil(window.row("Flaky checkout test"), window.line("Seen on laptops only."));
  await window.appendTo("Seen on laptops only.", " And in CI.");
  await window.page.keyboard.press("Control+S");
  await window.status('memory · updated "Flaky checkout test"').waitFor();
  assert.equal((await suite.note("Flaky checkout test"))?.body, "Seen on laptops only. And in CI.");
});

suite.step("an open note makes its folder the current one", async (window) => {
  await window.openFile("post.txt");
  await window.row("Flaky checkout test").waitFor({ state: "hidden" });
  await window.tab("Flaky checkout test").click();
  await window.row("Flaky checkout test").waitFor();
});

suite.step("saving doesn't overwrite a change made elsewhere, unless the user says so", async (window) => {
  await window.appendTo("And in CI.", " Mine.");
  const theirs = "Seen on tablets only. And in CI.";
  await suite.other.call("memory_update", { id: (await suite.note("Flaky checkout test"))?.id, body: theirs });
  await window.page.keyboard.press("Control+S");
  await window.pressInDialog("changed elsewhere", "Cancel");
  await window.notification("Failed to save");
  assert.equal((await suite.note("Flaky checkout test"))?.body, theirs);

  await window.clearNotifications();
  await window.command("File: Save");
  await window.pressInDialog("changed elsewhere", "Overwrite");
  await until("the overwrite", async () => (await suite.note("Flaky checkout test"))?.body.endsWith("Mine."));
});

suite.step("history is a diff, and restoring a version reloads the open note", async (window) => {
  await window.page.locator(".editor-actions").getByRole("button", { name: "Show Note History" }).click();
  await window.choice("Version 3").click();
  await window.line("Seen on tablets only.").waitFor();
  await window.pressInNotification("Version 3 is on the left", "Restore It");
  await window.line("Mine.").waitFor({ state: "hidden" });
  await window.command("View: Close Editor");
});

suite.step("reverting to a change made elsewhere settles the conflict", async (window) => {
  await window.appendTo("Seen on tablets only.", " Discarded.");
  await suite.other.call("memory_update", {
    id: (await suite.note("Flaky checkout test"))?.id,
    body: "Seen on phones.",
  });
  await window.command("File: Revert File");
  await window.page.locator(".tab.active:not(.dirty)").waitFor();
  await window.appendTo("Seen on phones.", " Mine.");
  await window.page.keyboard.press("Control+S");
  await until("the save", async () => (await suite.note("Flaky checkout test"))?.body === "Seen on phones. Mine.");
  await window.command("View: Close All Editors");
});

suite.step("the view catches up with another client when the window gains focus", async (window) => {
  await suite.other.call("memory_save", { title: "Mail relay", summary: "port 2525" });
  await suite.other.call("memory_suggest", { title: "Seed data", summary: "make seed" });
  await until("the view to catch up", async () => {
    await window.refocus();
    return window.row("Mail relay").isVisible();
  });
  await window.status('worth keeping: "Seed data"').waitFor();
  await window.command("Keepline: Keep the Suggestion");
  await window.status('memory · saved "Seed data"').waitFor();
});

suite.step("pin, forget, restore and erase from the view", async (window) => {
  const [active, archived] = [/Mail relay.*port 2525/, /Mail relay.*forgotten/];
  await window.clickUntil(window.rowButton("Package manager", "Pin Note"), window.status('updated "Package manager"'));
  assert.equal((await suite.note("Package manager"))?.pinned, true);
  await window.clickUntil(window.rowButton(active, "Forget Note"), window.row("Archive"));
  await window.clickUntil(window.row("Archive"), window.row(archived));
  await window.clickUntil(window.rowButton(archived, "Restore Note"), window.row(active));
  await window.clickUntil(window.row(active), window.line("port 2525"));
  await window.command("Keepline: Erase Note…");
  await window.pressInDialog('Erase "Mail relay"?', "Erase");
  await window.activeTab("Mail relay").waitFor({ state: "hidden" });
  assert.equal(await suite.note("Mail relay"), undefined);
});

suite.step("search as you type opens a note, and doesn't count as use", async (window) => {
  await window.command("Keepline: Search");
  await window.choice("Seed data").waitFor();
  await window.type("thursdays");
  await window.choice("Seed data").waitFor({ state: "hidden" });
  await window.choice("Release day").click();
  await window.line("Never Fridays.").waitFor();
  assert.equal((await suite.note("Release day"))?.uses, 0);
});

suite.step("slash commands call no model", async (window) => {
  const exchanges = sandbox.transcript().length;
  await (
    await window.chat("@keepline /save The fax gateway lives on host quill")
  )
    .getByText("memory · saved")
    .waitFor();
  await (await window.chat("@keepline /search fax gateway")).getByRole("link", { name: /fax gateway/i }).waitFor();
  await (await window.chat("@keepline /forget")).getByText(/memory · archived ".*fax gateway/i).waitFor();
  await (await window.chat("@keepline /digest day")).getByText("Package manager").waitFor();
  assert.equal(sandbox.transcript().length, exchanges);
});

suite.step("after a Keep, /forget means the kept note", async (window) => {
  const input = { title: "Office plants", summary: "watered on Mondays" };
  const response = await window.chat("@keepline anything else?", { tool: "memory_suggest", input });
  await window.notification("Office plants");
  await window.clearNotifications();
  await response.getByRole("button", { name: "Keep", exact: true }).click();
  await window.status('saved "Office plants"').waitFor();
  await (await window.chat("@keepline /forget")).getByText('memory · archived "Office plants"').waitFor();
});

suite.step("recall and the planning tools are off until they are turned on", async (window) => {
  const sent = async () => {
    await window.chat("@keepline add lodash");
    const { texts = [], tools = [] } = sandbox.transcript().at(-1) ?? {};
    return { recalled: texts.join().includes("pnpm 9"), planning: tools.includes("add_todo") };
  };
  assert.deepEqual(await sent(), { recalled: false, planning: false });
  const settings = { "keepline.recall": true, "keepline.toolsets": ["memory", "planning"], "keepline.language": "zh" };
  await window.configure(settings);
  assert.deepEqual(await sent(), { recalled: true, planning: true });

  const { tools } = await window.invokeTool("keepline_add_todo", { content: "Renew the certificate" });
  assert.ok(offered(tools).includes("add_todo"));
  await window.row("待办").waitFor();
  await window.clickUntil(window.row("Renew the certificate").getByRole("checkbox"), window.status("已完成"));
  await window.row("Renew the certificate").waitFor({ state: "hidden" });
  await window.configure({ "keepline.language": null });
});

suite.step("Remember this anchors a note, with a lens and a hover that follow a rename", async (window) => {
  await window.openFile("db.py");
  await window.line("open_replica").click();
  await window.command("Expand Line Selection");
  await window.codeAction("Remember this");
  await window.answer("What should be remembered", "Replica lag of five seconds");
  await window.lens(/Replica lag/i).waitFor();
  const confirm = window.hover.getByRole("link", { name: "Confirm" });
  await window.insist(confirm, async () => {
    await window.line("open_replica").click();
    await window.command("Show or Focus Hover");
  });
  await confirm.dispatchEvent("click");
  await window.status("confirmed").waitFor();

  await window.command("File: Reveal Active File in Explorer View");
  await window.rename("db.py", "replica.py");
  const anchors = async () => (await suite.notes()).flatMap(({ files }) => files);
  await until("the anchor to follow", async () => (await anchors()).includes("replica.py:5"));
  await window.insist(window.activeTab(/Replica lag/i), async () => {
    if (await window.lens(/Replica lag/i).isVisible()) await window.lens(/Replica lag/i).click();
  });
});

suite.step("a move to global asks before it drops anchors", async (window) => {
  await window.command("Keepline: Move Note to Another Scope…");
  await window.choice("Global").waitFor();
  assert.equal(await window.choice("Scratch").count(), 0);
  await window.choice("Global").click();
  await window.pressInDialog("replica.py:5", "Cancel");
});

suite.step("the view counts tidy's proposals, even while hidden, and applying one can be undone", async (window) => {
  const summary = "Backups run nightly at 02:00 to the cold bucket";
  for (const title of ["Nightly backup schedule", "Backup schedule, nightly"]) {
    await window.invokeTool("keepline_memory_save", { title, summary });
  }
  const superseded = async () => (await suite.notes({ status: "superseded" })).length;
  await window.page.locator(".activitybar").getByRole("tab", { name: "Tidy: 1 to review" }).click();
  await window.row("Tidy: 1 to review").waitFor();
  await window.command("Keepline: Tidy…");
  await window.choice("duplicate").click();
  await window.page.locator(".quick-input-widget").getByRole("button", { name: "OK" }).click();
  await until("the merge", superseded);
  await window.row("Tidy:").waitFor({ state: "hidden" });
  await window.command("Keepline: Undo the Last Tidy");
  await until("the undo", async () => (await superseded()) === 0);
});

suite.step("import previews and reports, and export writes a file", async (window) => {
  await window.command("Keepline: Import Rule Files or Notes…");
  await window.choice("AGENTS.md").click();
  await window.pressInDialog("Import AGENTS.md?", "Import");
  await window.activeTab("Import report").waitFor();

  await window.command("Keepline: Export…");
  await window.choice("JSON").click();
  await window.choice("Workspace").click();
  await window.acceptPath("keepline-shop.json");
  await window.notification("exported");
  assert.match(fs.readFileSync(sandbox.path("home/keepline-shop.json"), "utf8"), /wkhtmltopdf/);
});

suite.step(
  "the editor's model sees notes only after consent, and an open note's save keeps its tags",
  async (window) => {
    const asked = () => sandbox.transcript().filter(({ texts, tools }) => texts.length > 0 && tools.length === 0);
    assert.deepEqual(asked(), []);
    await window.command("Keepline: Grant or Withdraw LLM Consent…");
    await window.pressInDialog("Send notes to the editor's language model?", "Allow");
    await window.status("may be sent").waitFor();
    const labels = { summary: "a fact", tags: ["ops/billing"], keywords: ["receipt"], subjects: [], importance: "low" };
    sandbox.script({ reply: JSON.stringify(labels) });
    await window.clickUntil(window.row("Package manager"), window.line("pnpm 9 via corepack"));
    await window.appendTo("pnpm 9 via corepack", " only");
    await window.command("Keepline: Enrich Notes with the LLM");
    await window.notification("memory · enriched");
    assert.ok(asked().some(({ texts }) => texts.join().includes("pnpm 9")));
    await window.command("File: Save");
    await until("the save", async () => (await suite.note("Package manager"))?.summary.endsWith("only"));
    assert.ok((await suite.note("Package manager"))?.tags.includes("ops/billing"));
  },
);

suite.step("the keepline command goes on the PATH, and shares the notes", async (window) => {
  await window.command("Keepline: Put the keepline Command on the PATH");
  await window.notification("Wrote");
  const options = { cwd: sandbox.path("shop"), env: { KEEPLINE_HOME: sandbox.store }, encoding: "utf8" } as const;
  assert.match(execFileSync(sandbox.path("home/.local/bin/keepline"), ["search", "corepack"], options), /pnpm 9/);
  assert.match(execFileSync(sandbox.path("home/.local/bin/keepline"), ["demo"], options), /memory · saved/);
});

suite.step("the server comes back after a crash", async (window) => {
  const servers = () => Array.from(sandbox.log().matchAll(/as process (\d+)/g), ([, pid]) => Number(pid));
  const before = servers();
  process.kill(before.at(-1) ?? NaN, "SIGKILL");
  await until("a new server", () => servers().length > before.length);
  assert.match((await window.invokeTool("keepline_memory_search", { query: "corepack" })).toolResult ?? "", /pnpm 9/);
});

suite.step(
  "a path setting that names no program, or a broken one, is reported, and calls fail in words",
  async (window) => {
    await window.configure({ "keepline.path": sandbox.path("missing") });
    const { toolResult = "" } = await window.invokeTool("keepline_memory_search", { query: "corepack" });
    assert.match(toolResult, /^memory · failed: keepline.path/);
    await window.notification("which is not a program");
    await window.configure({ "keepline.path": which("false") });
    await window.notification("The server did not start");
  },
);

suite.step("a server that never answers is killed as soon as the setting is corrected", async (window) => {
  const silent = sandbox.write("silent", "#!/bin/sh\nwhile read -r line; do :; done\n");
  fs.chmodSync(silent, 0o755);
  await window.configure({ "keepline.path": silent });
  const pid = await until("it to start", () => /as process (\d+): .*silent/.exec(sandbox.log())?.[1]);
  await window.configure({ "keepline.path": null });
  assert.match((await window.invokeTool("keepline_memory_search", { query: "corepack" })).toolResult ?? "", /pnpm 9/);
  await until("it to end", () => !fs.existsSync(`/proc/${pid}`));
});
