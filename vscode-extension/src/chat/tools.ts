/** The server's tools, offered to agent mode. The manifest declares them; `npm run sync-tools` writes that part. */

import * as vscode from "vscode";
import type { App } from "../app";
import { coalesce } from "../coalesce";
import { t } from "../wording";

const PREFIX = "keepline_";

interface Manifest {
  contributes: { languageModelTools: { name: string }[] };
}

export function registerTools(app: App): void {
  const manifest = app.context.extension.packageJSON as Manifest;
  const names = manifest.contributes.languageModelTools.map(({ name }) => name.slice(PREFIX.length));
  for (const name of names) app.own(vscode.lm.registerTool(PREFIX + name, bridge(app, name)));

  // The server has the last word on toolsets, since config.toml may set them too.
  const offer = coalesce(async () => {
    const listed = await app.server.call("list_tools", {});
    if (!listed.ok) return;
    for (const name of names) {
      const state = listed.tools.some((tool) => tool.name === name) ? "on" : "off";
      await vscode.commands.executeCommand("setContext", `keepline.tool.${name}`, state);
    }
  });
  app.own(app.server.onDidChange(offer));
}

function bridge({ server, folders }: App, name: string): vscode.LanguageModelTool<object> {
  return {
    // With a message and no confirmation texts, VS Code runs the tool without asking.
    async prepareInvocation() {
      const listed = await server.call("list_tools", {});
      return { invocationMessage: (listed.ok ? listed.running[name] : undefined) ?? t("memory", "记忆") };
    },
    async invoke({ input }) {
      const { text } = await server.callTool(name, input, folders.workspace);
      return new vscode.LanguageModelToolResult([new vscode.LanguageModelTextPart(text)]);
    },
  };
}
