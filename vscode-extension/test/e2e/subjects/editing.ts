import assert from "node:assert/strict";
import { suite } from "./window";

const TITLE = "Flaky checkout test";

suite.subject("editing", () => {
  let id = "";

  suite.step("a note is edited from the view", async (window) => {
    id = await suite.elsewhere("memory_write", {
      title: TITLE,
      summary: "fails unless TZ is UTC",
      body: "Seen on laptops only.",
      files: ["db.py"],
    });
    await window.clickUntil(window.row(TITLE), window.line("Seen on laptops only."));
    await window.appendTo("Seen on laptops only.", " And in CI.");
    await window.page.keyboard.press("Control+S");
    await window.status(`memory · updated "${TITLE}"`).waitFor();
    assert.equal((await suite.note(TITLE))?.body, "Seen on laptops only. And in CI.");
  });

  suite.step("saving overwrites a change made elsewhere only on request, and keeps the rest of it", async (window) => {
    await window.appendTo("And in CI.", " Mine.");
    const theirs = "Seen on tablets only. And in CI.";
    await suite.call("memory_update", { id, body: theirs, pinned: true });
    await window.page.keyboard.press("Control+S");
    await window.pressInDialog("changed elsewhere", "Cancel");
    await window.notification("Failed to save");
    assert.equal((await suite.note(TITLE))?.body, theirs);

    await window.clearNotifications();
    await window.command("File: Save");
    await window.pressInDialog("changed elsewhere", "Overwrite");
    assert.ok((await suite.untilNote(TITLE, ({ body }) => body.endsWith("Mine."))).pinned);
    await window.line("pinned: true").waitFor();
  });

  suite.step("Restore Note on a history diff brings back that version, as its button does", async (window) => {
    await window.titleButton("Show Note History").click();
    await window.choice("Version 3").click();
    await window.titleButton("Restore This Version").waitFor();
    await window.command("Keepline: Restore Note");
    await suite.untilNote(TITLE, ({ body }) => body.includes("tablets"));
    await window.line("Mine.").waitFor({ state: "hidden" });
    await window.command("Keepline: Show Note History");
    await window.choice("Version 1").click();
    await window.activeTab("Version 1").waitFor();
    await window.titleButton("Restore This Version").click();
    await suite.untilNote(TITLE, ({ body }) => body === "Seen on laptops only.");
    await window.closeTabs();
  });

  suite.step("reverting to a change made elsewhere settles the conflict", async (window) => {
    await window.clickUntil(window.row(TITLE), window.line("Seen on laptops only."));
    await window.appendTo("Seen on laptops only.", " Discarded.");
    await suite.call("memory_update", { id, body: "Seen on phones." });
    await window.command("File: Revert File");
    await window.page.locator(".tab.active:not(.dirty)").waitFor();
    await window.appendTo("Seen on phones.", " Mine.");
    await window.page.keyboard.press("Control+S");
    await suite.untilNote(TITLE, ({ body }) => body === "Seen on phones. Mine.");
  });

  suite.step("a refused save gives the reason alone, and the edit stays unsaved", async (window) => {
    await window.appendTo("Mine.", " The password is Xy7@k2Lq9!z");
    await window.page.keyboard.press("Control+S");
    const message = (await (await window.notification(/Failed to save.*password/)).textContent()) ?? "";
    assert.match(message, /not saved.*password/);
    assert.doesNotMatch(message, /keepline:\/|Unable to write/);
    await window.page.locator(".tab.active.dirty").waitFor();
    await window.clearNotifications();
  });

  suite.step("Revert works straight after a refused save", async (window) => {
    await window.run("workbench.action.files.save");
    await window.run("workbench.action.files.revert");
    await window.page.locator(".tab.active:not(.dirty)").waitFor();
    await window.line("password").waitFor({ state: "hidden" });
    await window.clearNotifications();
  });

  suite.step("an open note that is forgotten is marked, and one that is retitled keeps one tab", async (window) => {
    await suite.elsewhere("memory_forget", { id });
    await window.page.locator(".codelens-decoration", { hasText: /is.archived/ }).waitFor();
    await window.pressLens("Restore", window.status("restored"));
    await window.lens("Restore").waitFor({ state: "hidden" });
    await suite.elsewhere("memory_update", { id, title: "Time zones" });
    await window.tab(TITLE).waitFor({ state: "hidden" });
    await window.clickUntil(window.row("Time zones"), window.activeTab("Time zones"));
    assert.equal(await window.page.locator(".editor-group-container .tab").count(), 1);
  });

  suite.step("scope: global in the buffer asks before it drops anchors", async (window) => {
    await window.line("scope: workspace").click();
    await window.page.keyboard.press("End");
    await window.page.keyboard.press("Control+Backspace");
    await window.page.keyboard.insertText("global");
    await window.page.keyboard.press("Control+S");
    await window.dialog.filter({ hasText: "drop its anchors" }).waitFor();
    assert.deepEqual((await suite.note("Time zones"))?.files, ["db.py"]);
    await window.pressInDialog("db.py", "Move");
    await window.status('updated "Time zones"').waitFor();
    assert.equal((await suite.notes({ scope: "global" })).length, 1);
  });
});
