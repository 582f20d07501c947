import * as vscode from "vscode";
import { clip, literal, plain } from "../text";

/** The outcome of the latest call. A tool's chat row is written beforehand, so it can't say this. */
export class StatusLine implements vscode.Disposable {
  private readonly item = vscode.window.createStatusBarItem("row", vscode.StatusBarAlignment.Left, -1);

  constructor() {
    this.item.name = "Keepline";
    this.item.command = "keepline.memory.focus";
  }

  show(row: string): void {
    this.item.text = `$(bookmark) ${plain(clip(row, 90))}`;
    this.item.tooltip = new vscode.MarkdownString(literal(row));
    this.item.show();
  }

  clear(): void {
    this.item.hide();
  }

  dispose(): void {
    this.item.dispose();
  }
}
