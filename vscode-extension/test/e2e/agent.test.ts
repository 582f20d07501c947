/** Copilot's real agent mode, on the scripted model. `CODE_SERVER` must name a build that has Copilot Chat in it. */

import assert from "node:assert/strict";
import { Suite } from "./suite";
import { until } from "./until";
import { Workbench } from "./workbench";

const suite = new Suite(async (started) => {
  const { sandbox } = started;
  sandbox.write("shop/README.md", "# Shop\n");
  sandbox.installPython();
  const address = await sandbox.start();
  [started.window, started.other] = await Promise.all([
    Workbench.open(sandbox, address, "shop"),
    sandbox.otherClient("shop"),
  ]);
});
const { sandbox } = suite;
const offered = () => sandbox.transcript().findLast(({ tools }) => tools.length > 0)?.tools ?? [];
const ours = () => offered().filter((name) => name.startsWith("keepline_"));

suite.step("the agent is offered the five tools, and saves with no confirmation", async (window) => {
  // This is how one brings a model of one's own. It also wakes the built-in chat extension.
  await window.command("Chat: Manage Language Models");
  await until("Copilot Chat to start", () => sandbox.log("GitHub Copilot Chat"));
  await window.page.keyboard.press("Escape");
  const input = { title: "Package manager", summary: "pnpm 9 through corepack" };
  const response = await window.chat("Remember that we use pnpm 9", { tool: "keepline_memory_save", input });
  await window.status('memory · saved "Package manager"').waitFor();
  await response.getByText(/^Completed \d+ steps/).click();
  await response.getByText("memory · saving").first().waitFor();
  await window.photograph("agent saved");
  assert.equal(ours().length, 5);
});

suite.step("its suggestion is kept from the status bar, with no model turn", async (window) => {
  const input = { title: "Flaky checkout test", summary: "fails unless TZ is UTC" };
  await window.chat("Why did the test fail?", { tool: "keepline_memory_suggest", input });
  await window.status("worth keeping").waitFor();
  await window.photograph("agent suggested");
  const turns = () => sandbox.transcript().filter(({ tools }) => tools.length > 0).length;
  const before = turns();
  await window.status("worth keeping").click();
  await window.status('memory · saved "Flaky checkout test"').waitFor();
  assert.equal(turns(), before);
});

suite.step("the planning tools appear once their toolset is on", async (window) => {
  await window.configure({ "keepline.toolsets": ["memory", "planning"] });
  await until("nine tools", async () => {
    await window.chat("What is next?");
    return ours().length === 9;
  });
});

suite.step("what Copilot's own memory tool wrote can be imported", async (window) => {
  const input = { command: "create", path: "/memories/repo/build.md", file_text: "# Build cache\n\nIt is in Redis.\n" };
  await window.chat("Note where the cache is", { tool: "memory", input });
  await window.command("Keepline: Import Rule Files or Notes…");
  await window.choice(/Copilot's memory\s*Workspace/).click();
  await window.pressInDialog("Import", "Import");
  await window.activeTab("Import report").waitFor();
  assert.ok(await suite.note("Build cache"));
});

suite.step("unticking that tool takes it from the agent", async (window) => {
  assert.ok(offered().includes("memory"));
  await window.page.locator(".interactive-input-part").getByRole("button", { name: "Configure Tools" }).click();
  await window.type("memory");
  await window.choice("Use VS Code features").locator(".monaco-tl-twistie").click();
  await window.choice("Manage persistent memory").getByRole("checkbox").click();
  await window.photograph("agent tools");
  await window.page.locator(".quick-input-widget").getByRole("button", { name: "OK" }).click();
  await window.chat("And now?");
  assert.equal(offered().includes("memory"), false);
  assert.equal(ours().length, 9);
});
