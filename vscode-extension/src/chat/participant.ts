/** `@keepline`: the user's model with the memory tools, each call shown as one row. */

import * as vscode from "vscode";
import type { App } from "../app";
import type { ToolList } from "../protocol";
import { t } from "../wording";
import { conversation } from "./conversation";
import { SLASH_COMMANDS } from "./slash";
import { showText, type Outcome, type Turn } from "./turn";
import { written } from "./written";

const MAX_ROUNDS = 8;

export function registerParticipant(app: App): void {
  const participant = vscode.chat.createChatParticipant(
    "keepline.chat",
    async (request, { history }, stream, token) => {
      const { server, context, folders } = app;
      const turn = {
        server,
        state: context.workspaceState,
        workspace: folders.workspace,
        request,
        history,
        stream,
        token,
      };
      const respond = SLASH_COMMANDS[request.command ?? ""] ?? converse;
      return { metadata: await respond(turn) };
    },
  );
  participant.iconPath = vscode.Uri.joinPath(app.context.extensionUri, "media", "icon.png");
  app.own(participant);
}

async function converse(turn: Turn): Promise<Outcome> {
  const { server, request, stream, token } = turn;
  const listed = await server.call("list_tools", {});
  if (!listed.ok) {
    showText(turn, listed.row);
    return {};
  }
  const messages = await conversation(turn);
  const outcome: Outcome & { answer: string } = { answer: "" };

  for (let round = 0; round < MAX_ROUNDS; round++) {
    const response = await request.model.sendRequest(messages, { tools: listed.tools }, token);
    const said: (vscode.LanguageModelTextPart | vscode.LanguageModelToolCallPart)[] = [];
    for await (const part of response.stream) {
      if (part instanceof vscode.LanguageModelToolCallPart) said.push(part);
      if (part instanceof vscode.LanguageModelTextPart) {
        said.push(part);
        stream.markdown(part.value);
        outcome.answer += part.value;
      }
    }
    const results = [];
    for (const call of said.filter((part) => part instanceof vscode.LanguageModelToolCallPart)) {
      if (token.isCancellationRequested) {
        showText(turn, t("memory · cancelled", "记忆 · 已中止"));
        return outcome;
      }
      const text = await runTool(turn, listed, call, outcome);
      results.push(new vscode.LanguageModelToolResultPart(call.callId, [new vscode.LanguageModelTextPart(text)]));
    }
    if (results.length === 0) return outcome;
    messages.push(vscode.LanguageModelChatMessage.Assistant(said), vscode.LanguageModelChatMessage.User(results));
  }
  showText(turn, t("Stopped: the model kept calling tools.", "已停止：模型一直在调用工具。"));
  return outcome;
}

/** Shows the call's row, and returns the text for the model. */
async function runTool(turn: Turn, listed: ToolList, call: vscode.LanguageModelToolCallPart, outcome: Outcome) {
  const { server, workspace, stream } = turn;
  // A model can name anything, and Keep and erase are the user's alone.
  if (!listed.tools.some(({ name }) => name === call.name)) return `There is no tool called ${call.name}.`;

  stream.progress(listed.running[call.name] ?? "");
  const { ok, row, text, id, suggestionId } = await server.callTool(call.name, call.input, workspace);
  showText(turn, row);
  if (ok && id && call.name === "memory_save") outcome.saved = written(id, workspace);
  if (suggestionId) {
    (outcome.suggested ??= []).push(suggestionId);
    stream.button({ title: t("Keep", "保留"), command: "keepline.keep", arguments: [{ suggestionId, workspace }] });
  }
  return text;
}
