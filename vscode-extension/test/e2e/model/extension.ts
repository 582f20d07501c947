/** A language model that follows a script, so that chat can be driven with no account and no network. */

import { appendFileSync, readFileSync } from "node:fs";
import * as path from "node:path";
import * as vscode from "vscode";
import { FOLDER_VARIABLE, SCRIPT, TRANSCRIPT, type Exchange, type Script } from "./script";

const folder = process.env[FOLDER_VARIABLE] ?? "";
const MODEL = {
  id: "scripted",
  name: "Scripted",
  family: "scripted",
  version: "1",
  maxInputTokens: 200_000,
  maxOutputTokens: 4000,
  capabilities: { toolCalling: true },
  isDefault: true,
  isUserSelectable: true,
};

export function activate(): void {
  vscode.lm.registerLanguageModelChatProvider("scripted", {
    provideLanguageModelChatInformation: () => [MODEL],
    provideTokenCount: () => Promise.resolve(1),
    provideLanguageModelChatResponse(_model, messages, options, progress) {
      const tools = (options.tools ?? []).map(({ name }) => name);
      const answered = messages.at(-1)?.content.find((part) => part instanceof vscode.LanguageModelToolResultPart);
      const texts = messages.map(({ content }) => textOf(content));
      record({ texts, tools, toolResult: answered && textOf(answered.content) });
      const { tool, input = {}, reply = "Done." } = script();
      progress.report(
        tool && tools.length > 0 && !answered
          ? new vscode.LanguageModelToolCallPart(crypto.randomUUID(), tool, input)
          : new vscode.LanguageModelTextPart(reply),
      );
      return Promise.resolve();
    },
  });
  // As an agent would, for the builds of VS Code that come without one.
  vscode.commands.registerCommand("scripted.invokeTool", async () => {
    const { tool = "", input = {} } = script();
    const { content } = await vscode.lm.invokeTool(tool, { input, toolInvocationToken: undefined });
    record({ texts: [], tools: vscode.lm.tools.map(({ name }) => name), toolResult: textOf(content) });
  });
  vscode.commands.registerCommand("scripted.configure", async () => {
    for (const [key, value] of Object.entries(script().settings ?? {})) {
      await vscode.workspace.getConfiguration().update(key, value ?? undefined, vscode.ConfigurationTarget.Global);
    }
    record({ texts: [], tools: [] });
  });
  // Chat knows of no model until somebody has asked for one. The answer waits for this function to return.
  void vscode.lm.selectChatModels().then(() => {
    const ready = vscode.window.createStatusBarItem("ready", vscode.StatusBarAlignment.Right);
    ready.text = "Scripted";
    ready.show();
  });
}

function script(): Script {
  return JSON.parse(readFileSync(path.join(folder, SCRIPT), "utf8")) as Script;
}

function record(exchange: Exchange): void {
  appendFileSync(path.join(folder, TRANSCRIPT), `${JSON.stringify(exchange)}\n`);
}

function textOf(parts: readonly unknown[]): string {
  return parts.map((part) => (part instanceof vscode.LanguageModelTextPart ? part.value : "")).join("");
}
