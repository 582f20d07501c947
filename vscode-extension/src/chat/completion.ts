import * as vscode from "vscode";
import type { Completion } from "../protocol";
import { t } from "../wording";

/** Answers `keepline/complete`. The server sends it only with the user's consent, and VS Code asks for its own. */
export async function completeWithEditorModel(
  { system, prompt }: Completion,
  token: vscode.CancellationToken,
): Promise<{ text: string }> {
  const wanted = vscode.workspace.getConfiguration("keepline").get<string>("editorModel", "");
  const models = await vscode.lm.selectChatModels();
  // A model that was named is the only one that may see notes.
  const model = wanted ? models.find(({ id, family, name }) => [id, family, name].includes(wanted)) : models[0];
  if (!model) throw new Error(wanted ? `the editor has no model called ${wanted}` : "the editor has no language model");

  const messages = [system, prompt].map((text) => vscode.LanguageModelChatMessage.User(text));
  const justification = t("Keepline asks for your notes' tags and keywords.", "Keepline 需要为笔记生成标签和关键词。");
  const response = await model.sendRequest(messages, { justification }, token);
  let text = "";
  for await (const fragment of response.text) text += fragment;
  return { text };
}
