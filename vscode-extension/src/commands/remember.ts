import * as vscode from "vscode";
import type { App } from "../app";
import { command, inform } from "../messages";
import { resemblance, t } from "../wording";

export function registerRememberCommands(app: App): void {
  app.register({
    remember: async () => {
      const prompt = t("What should be remembered?", "要记住什么？");
      const text = await vscode.window.showInputBox({ prompt, ignoreFocusOut: true });
      if (text) await remember(app, text, undefined);
    },
    rememberSelection: async () => {
      const editor = vscode.window.activeTextEditor;
      if (!editor || editor.selection.isEmpty) return inform(t("Select some text first.", "请先选中文本。"));
      const [selected, anchor] = [editor.document.getText(editor.selection), selectionAnchor(editor)];
      const typed = await vscode.window.showInputBox({
        prompt: t("What should be remembered about the selection?", "关于选中的内容，要记住什么？"),
        placeHolder: t("Leave empty to remember the selected text itself", "留空则记住选中的文本本身"),
        ignoreFocusOut: true,
      });
      if (typed !== undefined) await remember(app, typed.trim() || selected, anchor);
    },
  });
}

/** The selection as an entry of `files`. The server reads the disk, where unsaved edits' line numbers mean nothing. */
export function selectionAnchor({ document, selection }: vscode.TextEditor): string | undefined {
  if (document.uri.scheme !== "file" || !vscode.workspace.getWorkspaceFolder(document.uri)) return undefined;
  if (document.isDirty || selection.isEmpty) return document.uri.fsPath;
  const { start, end } = selection;
  const last = end.character === 0 ? end.line : end.line + 1;
  return `${document.uri.fsPath}:${String(start.line + 1)}-${String(last)}`;
}

async function remember(app: App, text: string, anchor: string | undefined): Promise<void> {
  const { workspace } = app.folders;
  const saved = await app.act("memory_remember", { text, workspace, ...(anchor && { files: [anchor] }) });
  if (!saved) return;
  const open = { [t("Open", "打开")]: command("keepline.open", { id: saved.id, workspace }) };
  if (saved.similar.length === 0) inform(saved.row, open);
  else inform(`${saved.row} · ${resemblance()}`, { ...open, [t("Tidy", "整理")]: command("keepline.tidy") });
}
