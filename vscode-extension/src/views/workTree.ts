import * as vscode from "vscode";

const TEAM_FOLDER = /\/\.keepline(\/|$)/;
const SETTLE_MS = 300;

/** Tells of changes to team notes' files and to anchored files, whoever makes them: a pull, an agent or the user. */
export class WorkTree implements vscode.Disposable {
  /** From the root of the work tree, which may lie above the open folder. */
  anchored: string[] = [];
  private readonly teamChanged = new vscode.EventEmitter<void>();
  private readonly codeChanged = new vscode.EventEmitter<void>();
  readonly onDidChangeTeam = this.teamChanged.event;
  readonly onDidChangeCode = this.codeChanged.event;
  /** The editor already watches the open folders, so this one only listens. */
  private readonly openFolders = this.watch("**/*");
  private readonly teamFolders = new Map<string, vscode.Disposable>();
  private readonly timers = new Map<unknown, NodeJS.Timeout>();

  /** The editor's own watch misses a folder that was made along with its parent, and one above the open folder. */
  watchTeam(folders: string[]): void {
    for (const [folder, watcher] of this.teamFolders) {
      if (folders.includes(folder)) continue;
      watcher.dispose();
      this.teamFolders.delete(folder);
    }
    for (const folder of folders) {
      if (this.teamFolders.has(folder)) continue;
      this.teamFolders.set(folder, this.watch(new vscode.RelativePattern(vscode.Uri.parse(folder), "*")));
      // For what was written before the watch began.
      this.soon(this.teamChanged);
    }
  }

  dispose(): void {
    for (const timer of this.timers.values()) clearTimeout(timer);
    vscode.Disposable.from(
      this.openFolders,
      ...this.teamFolders.values(),
      this.teamChanged,
      this.codeChanged,
    ).dispose();
  }

  private watch(pattern: vscode.GlobPattern): vscode.Disposable {
    const watcher = vscode.workspace.createFileSystemWatcher(pattern);
    const notice = ({ path }: vscode.Uri) => {
      if (TEAM_FOLDER.test(path)) this.soon(this.teamChanged);
      else if (this.anchored.some((file) => isOrHolds(path, file))) this.soon(this.codeChanged);
    };
    for (const event of [watcher.onDidCreate, watcher.onDidChange, watcher.onDidDelete]) event(notice);
    return watcher;
  }

  /** A pull changes many files at once. */
  private soon(changed: vscode.EventEmitter<void>): void {
    clearTimeout(this.timers.get(changed));
    const timer = setTimeout(() => changed.fire(), SETTLE_MS);
    this.timers.set(changed, timer);
  }
}

/** Of a folder that is moved or deleted, only the folder is reported. */
function isOrHolds(changed: string, anchored: string): boolean {
  return anchored.split("/").some((_, index, parts) => changed.endsWith(`/${parts.slice(0, index + 1).join("/")}`));
}
