import { watch, type FSWatcher } from "node:fs";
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
  /** The editor already watches the open folders, so this only listens. */
  private readonly watcher = vscode.workspace.createFileSystemWatcher("**/*");
  private teamFolders = new Map<string, FSWatcher | undefined>();
  private readonly timers = new Map<unknown, NodeJS.Timeout>();

  constructor() {
    const notice = ({ path }: vscode.Uri) => {
      if (TEAM_FOLDER.test(path)) this.soon(this.teamChanged);
      else if (this.anchored.some((file) => isOrHolds(path, file))) this.soon(this.codeChanged);
    };
    for (const event of [this.watcher.onDidCreate, this.watcher.onDidChange, this.watcher.onDidDelete]) event(notice);
  }

  /**
   * The editor misses a folder above the open one, and on Linux one that came along with its parent. Asking it doesn't
   * help: it drops a request for a folder in the workspace. Each call starts afresh, as a folder may have been replaced.
   */
  watchTeam(folders: string[]): void {
    const before = this.teamFolders;
    const changed = () => this.soon(this.teamChanged);
    this.teamFolders = new Map([...new Set(folders)].map((folder) => [folder, watchFolder(folder, changed)]));
    for (const watcher of before.values()) watcher?.close();
    // For what was written before the watch began.
    if (folders.some((folder) => !before.has(folder))) changed();
  }

  dispose(): void {
    this.watchTeam([]);
    for (const timer of this.timers.values()) clearTimeout(timer);
    vscode.Disposable.from(this.watcher, this.teamChanged, this.codeChanged).dispose();
  }

  /** A pull changes many files at once. */
  private soon(changed: vscode.EventEmitter<void>): void {
    clearTimeout(this.timers.get(changed));
    const timer = setTimeout(() => changed.fire(), SETTLE_MS);
    this.timers.set(changed, timer);
  }
}

/** Without a watch, changes still show when the window gains focus. On Windows, one would lock the folder's parents. */
function watchFolder(uri: string, listener: () => void): FSWatcher | undefined {
  if (process.platform === "win32") return undefined;
  try {
    return watch(vscode.Uri.parse(uri).fsPath, listener).on("error", listener);
  } catch {
    return undefined; // it has gone, or the system has no watches left
  }
}

/** Of a folder that is moved or deleted, only the folder is reported. */
function isOrHolds(changed: string, anchored: string): boolean {
  return anchored.split("/").some((_, index, parts) => changed.endsWith(`/${parts.slice(0, index + 1).join("/")}`));
}
