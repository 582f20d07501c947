import * as vscode from "vscode";

/** Which of the window's folders a call is about: that of the active file, or of the last one that had a folder. */
export class Folders implements vscode.Disposable {
  private readonly changed = new vscode.EventEmitter<void>();
  readonly onDidChange = this.changed.event;
  private last: vscode.WorkspaceFolder | undefined;
  private readonly subscriptions = vscode.Disposable.from(
    this.changed,
    vscode.window.onDidChangeActiveTextEditor(() => this.follow()),
    vscode.workspace.onDidChangeWorkspaceFolders(() => this.changed.fire()),
  );

  constructor() {
    this.follow();
  }

  get all(): readonly vscode.WorkspaceFolder[] {
    return vscode.workspace.workspaceFolders ?? [];
  }

  get current(): vscode.WorkspaceFolder | undefined {
    return this.all.find((folder) => folder.uri.toString() === this.last?.uri.toString()) ?? this.all[0];
  }

  /** The `workspace` argument for the current folder. */
  get workspace(): string | undefined {
    return this.current?.uri.toString();
  }

  dispose(): void {
    this.subscriptions.dispose();
  }

  private follow(): void {
    const active = vscode.window.activeTextEditor?.document.uri;
    const before = this.workspace;
    this.last = (active && vscode.workspace.getWorkspaceFolder(active)) ?? this.last;
    if (this.workspace !== before) this.changed.fire();
  }
}
