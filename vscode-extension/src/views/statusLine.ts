import * as vscode from "vscode";
import type { Folders } from "../folders";
import { clip, literal, plain } from "../text";

/** The outcome of the latest call. A tool's chat row is written beforehand, so it can't say this. */
export class StatusLine implements vscode.Disposable {
  private readonly item = vscode.window.createStatusBarItem("row", vscode.StatusBarAlignment.Left, -1);

  constructor(private readonly folders: Folders) {
    this.item.name = "Keepline";
    this.item.command = "keepline.memory.focus";
  }

  show(row: string, workspace: string | undefined): void {
    this.item.text = `$(bookmark) ${plain(this.folders.label(clip(row, 90), workspace))}`;
    this.item.tooltip = new vscode.MarkdownString(literal(this.folders.label(row, workspace)));
    this.item.show();
  }

  clear(): void {
    this.item.hide();
  }

  dispose(): void {
    this.item.dispose();
  }
}
