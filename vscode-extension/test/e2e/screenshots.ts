/** Photographs each surface in light and dark, into `screenshots/`, for a person to look over. */

import { Suite } from "./suite";
import { Workbench } from "./workbench";

const CODE = `import psycopg

from shop.settings import REPLICA_URL


def recent_orders(customer):
    with psycopg.connect(REPLICA_URL) as db:
        return db.execute(ORDERS, [customer]).fetchall()


def refund(order):
    gateway.refund(order.charge, key=order.id)
`;
const NOTES = [
  { title: "Package manager", summary: "uv, never pip", kind: "convention", pinned: true },
  { title: "Replica lag", summary: "up to 5 s behind the primary", kind: "pitfall", files: ["orders.py:7-8"] },
  { title: "Release steps", summary: "tag main, then make ship", kind: "procedure", body: "See [[Staging port]]." },
  { title: "Staging port", summary: "5433, through the bastion", kind: "fact" },
  { title: "Commit style", summary: "imperative subjects", kind: "preference", scope: "global" },
];

const suite = new Suite(async (started) => {
  const { sandbox } = started;
  sandbox.write("shop/orders.py", CODE);
  sandbox.write("shop/AGENTS.md", "# Shop\n\n## Invoices\n\nInvoices are rendered by the wkhtmltopdf worker.\n");
  sandbox.installPython();
  started.other = await sandbox.otherClient("shop");
  started.window = await Workbench.open(sandbox, await sandbox.start(), "shop");
});

function surface(name: string, show: (window: Workbench) => Promise<unknown>): void {
  suite.step(name, async (window) => {
    for (const theme of ["Dark", "Light"]) {
      await window.configure({ "workbench.colorTheme": `${theme} Modern` });
      await show(window);
      await window.page.waitForTimeout(700); // for the fading of toasts and hovers
      await window.photograph(`${name} ${theme}`);
      await window.page.keyboard.press("Escape");
    }
  });
}

surface("welcome", async (window) => {
  await window.command("Keepline: Focus on Memory View");
  await window.command("Keepline: Get Started");
  await window.page.getByText("Ask chat to remember").first().waitFor();
});

suite.step("some notes", async (window) => {
  for (const note of NOTES) await suite.other.call("memory_write", note);
  await suite.other.call("add_todo", { content: "Renew the certificate", period: "week" });
  await window.command("View: Close All Editors");
  await window.openFile("orders.py");
  const search = { tool: "memory_search", input: { query: "staging port" }, reply: "It is 5433, through the bastion." };
  await window.chat("@keepline which port was staging on?", search);
  const input = { title: "Checkout test time zone", summary: "fails unless TZ is UTC", body: "Seen on laptops only." };
  await window.chat("@keepline it passes with TZ=UTC", {
    tool: "memory_suggest",
    input,
    reply: "That explains the failure.",
  });
});

// The README's picture.
surface("overview", async (window) => {
  await window.page.setViewportSize({ width: 1280, height: 540 });
  await window.clearNotifications();
  await window.lens("Replica lag").waitFor();
});

surface("draft", (window) => window.status("worth keeping").hover());

surface("hover", async (window) => {
  await window.line("psycopg.connect").click();
  await window.command("Show or Focus Hover");
});

surface("search", async (window) => {
  await window.command("Keepline: Search");
  await window.choice("Replica lag").waitFor();
});

suite.step("some trouble", async (window) => {
  await window.invokeTool("keepline_memory_save", { title: "Port of staging", summary: "5434, through the bastion" });
  suite.sandbox.write("shop/orders.py", "import psycopg\n");
  await window.chat("@keepline /search staging port");
  await window.row("Release steps").click();
  await window.command("Keepline: Refresh");
});

surface("tidy", async (window) => {
  await window.command("Keepline: Tidy…");
  await window.choice("Staging port").hover();
});

surface("import", async (window) => {
  await window.command("Keepline: Import Rule Files or Notes…");
  await window.choice("AGENTS.md").click();
  await window.dialog.waitFor();
});

surface("digest", async (window) => {
  await window.configure({ "keepline.language": "zh" });
  await window.command("Keepline: Show Digest");
  await window.choice("本周").click();
});
