import * as vscode from "vscode";
import { outcomeOf, type Turn } from "./turn";

const MAX_ATTACHMENT = 20_000;

/** The messages for the model: earlier turns, recalled notes if that is on, attachments, and the user's words. */
export async function conversation(turn: Turn): Promise<vscode.LanguageModelChatMessage[]> {
  const earlier = turn.history.flatMap((entry) => {
    if (entry instanceof vscode.ChatRequestTurn) {
      return entry.command ? [] : [vscode.LanguageModelChatMessage.User(entry.prompt)];
    }
    const { answer } = outcomeOf(entry);
    return answer ? [vscode.LanguageModelChatMessage.Assistant(answer)] : [];
  });
  const context = await Promise.all([recalled(turn), ...turn.request.references.map(attached)]);
  const current = [...context.filter(Boolean), turn.request.prompt];
  return [...earlier, ...current.map((text) => vscode.LanguageModelChatMessage.User(text))];
}

async function recalled({ server, workspace, request }: Turn): Promise<string> {
  if (!vscode.workspace.getConfiguration("keepline").get<boolean>("recall")) return "";
  // Earlier turns are resent without what was recalled for them, so each turn is a start to the model.
  const result = await server.call("memory_recall", { message: request.prompt, start: true, workspace });
  return result.ok ? result.context : "";
}

async function attached({ value }: vscode.ChatPromptReference): Promise<string> {
  if (!(value instanceof vscode.Uri || value instanceof vscode.Location)) return "";
  const { uri, range } = value instanceof vscode.Uri ? { uri: value, range: undefined } : value;
  try {
    const text = (await vscode.workspace.openTextDocument(uri)).getText(range).slice(0, MAX_ATTACHMENT);
    return `Attached from ${vscode.workspace.asRelativePath(uri, false)}:\n${text}`;
  } catch {
    return ""; // a folder, or a file that is not text
  }
}
