import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync, renameSync, rmSync } from "node:fs";
import { until } from "../until";
import { sandbox, suite } from "./window";

const NOTES = "shop/.keepline/notes";
const files = () => (existsSync(sandbox.path(NOTES)) ? readdirSync(sandbox.path(NOTES)) : []);

suite.subject("team", () => {
  suite.step(
    "notes that arrive are offered once, naming those for every chat, and can be read first",
    async (window) => {
      // Both at once, and in a folder that the editor's own watcher doesn't go into.
      sandbox.write(
        "pulled/notes/tone.md",
        "---\nwhen: [always]\n---\n\n# Tone of copy\n\nProduct copy is in British English.\n",
      );
      sandbox.write("pulled/notes/tax.md", "# Tax rounding\n\nTax is rounded for each invoice line.\n");
      renameSync(sandbox.path("pulled"), sandbox.path("shop/.keepline"));
      await window.row("2 team notes not trusted yet").waitFor();
      assert.equal(
        await window
          .invokeTool("keepline_memory_search", { query: "tax rounding" })
          .then((text) => text.includes("invoice line")),
        false,
      );
      await window.pressInNotification(/2 team notes\? Every chat would start with "Tone of copy"/, "Look First");
      await window.follow("Tax rounding", "tax.md");
      await window.tab("Team notes").click();
      await window.pressLens("Trust these notes", window.row("Tax rounding"));
      await window.row("not trusted yet").waitFor({ state: "hidden" });
    },
  );

  suite.step("a team note is marked in a search, opens as its file, and its faults are diagnostics", async (window) => {
    await window.command("Keepline: Search");
    await window.type("tax rounding");
    await window.choice(/Tax rounding\s*Team/).click();
    await window.activeTab("tax.md").waitFor();
    await window.appendTo("invoice line.", " The password is Xy7@k2Lq9!z");
    await window.page.keyboard.press("Control+S");
    await window.page.locator(".editor-instance [class*=squiggly-]").first().waitFor({ state: "attached" });
    await window.row("1 team file to fix").waitFor();
    await window.closeTabs();
    rmSync(sandbox.path(`${NOTES}/tax.md`));
    await window.row("to fix").waitFor({ state: "hidden" });
  });

  suite.step("sharing shows what will be written, and personal data only goes on the user's word", async (window) => {
    await suite.elsewhere("memory_write", {
      title: "On call",
      summary: "who answers at night",
      body: "Write to ana@nightdesk.io first.",
      verbatim: true,
    });
    await window.clickUntil(window.row("On call"), window.activeTab("On call"));
    await window.command("Keepline: Share Note with the Team…");
    await window.pressInDialog("personal data", "Share Anyway");
    await window.dialog.filter({ hasText: /Write \.keepline\/notes\/on-call\S*\.md\?.*ana@nightdesk\.io/s }).waitFor();
    assert.deepEqual(files(), ["tone.md"]);
    await window.pressInDialog("on-call", "Share");
    await window.activeTab("on-call").waitFor();
    assert.match(readFileSync(sandbox.path(`${NOTES}/${files()[0] ?? ""}`), "utf8"), /who answers at night/);
  });

  suite.step("a command in a team note's file means that note", async (window) => {
    await window.command("Keepline: Unshare Note…");
    await window.pressInDialog("Remove .keepline/notes/on-call", "Unshare");
    await until("the file to go", () => files().length === 1);
    await suite.untilNote("On call", ({ scope }) => scope === "workspace");
  });

  suite.step("withdrawing trust takes the notes out, and they are not offered again", async (window) => {
    await window.clearNotifications();
    await window.command("Keepline: Withdraw Trust in Team Notes");
    await window.row("1 team note not trusted yet").waitFor();
    assert.doesNotMatch(await window.invokeTool("keepline_memory_search", { query: "tone of copy" }), /British/);
    await window.run("notifications.showList");
    assert.equal(await window.toast("team note?").count(), 0);
    rmSync(sandbox.path("shop/.keepline"), { recursive: true });
  });

  suite.step("notes above the open folder are followed too", async (window) => {
    const write = (name: string) => sandbox.write(`mono/.keepline/notes/${name}.md`, `# ${name}\n\nA fact.\n`);
    write("Alpha");
    sandbox.write("mono/web/page.html", "<p>\n");
    execFileSync("git", ["init", "--quiet", sandbox.path("mono")]);
    await window.errand({ thirdFolder: sandbox.path("mono/web") });
    await window.openFile("page.html");
    await window.notification(/web · .*1 team note/);
    write("Bravo");
    await window.row("2 team notes not trusted yet").waitFor();
  });

  suite.step("sharing warns when git would ignore the file", async (window) => {
    sandbox.write("mono/.gitignore", ".keepline\n");
    sandbox.install("git");
    await window.command("Keepline: Trust Team Notes");
    await window.row("Bravo").waitFor();
    await window.invokeTool("keepline_memory_save", { title: "Backups", summary: "nightly, kept for a month" });
    await window.clickUntil(window.row("Backups"), window.activeTab("Backups"));
    await window.command("Keepline: Share Note with the Team…");
    await window.pressInDialog("git ignores files in .keepline/notes", "Cancel");
    await window.closeTabs();
    await window.errand({ thirdFolder: null });
  });
});
