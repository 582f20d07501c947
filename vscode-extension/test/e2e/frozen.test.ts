/** The package from `npm run package:frozen`, with no Python on the editor's PATH. It downloads the search model. */

import assert from "node:assert/strict";
import manifest from "../../package.json";
import { networkVariables } from "./sandbox";
import { Suite } from "./suite";
import { Workbench } from "./workbench";

const suite = new Suite(async (started) => {
  const { sandbox } = started;
  sandbox.write("shop/AGENTS.md", "# Shop\n\n## Invoices\n\nInvoices are rendered by the wkhtmltopdf worker.\n");
  const vsix = `keepline-${process.platform}-${process.arch}-${manifest.version}.vsix`;
  started.window = await Workbench.open(sandbox, await sandbox.start({ vsix, env: networkVariables() }), "shop");
});

suite.step("the frozen server saves, redacts and finds", async (window) => {
  const note = { title: "值班电话", summary: "数据库故障时的联系方式", body: "phone +44 20 7946 0958" };
  await window.invokeTool("keepline_memory_save", note);
  assert.match(suite.sandbox.log(), /Started the server \(frozen\)/);
  await window.command("Keepline: Search");
  await window.type("数据库故障");
  await window.choice("值班电话").click();
  assert.doesNotMatch((await window.line("phone").textContent()) ?? "", /7946/);
});

suite.step("it imports", async (window) => {
  await window.command("Keepline: Import Rule Files or Notes…");
  await window.choice("AGENTS.md").click();
  await window.pressInDialog("Import AGENTS.md?", "Import");
  await window.line("imported 1 note").waitFor();
});

suite.step("it carries the semantic extra, so only the model is downloaded", async (window) => {
  await window.command("Keepline: Turn On Semantic Search…");
  assert.doesNotMatch((await window.dialog.textContent()) ?? "", /Python packages/);
  await window.pressInDialog(/The model .*: \d+ MB/, "Download");
  await window.notification("Semantic search is on");
});
