import * as vscode from "vscode";
import type { App } from "../app";
import { coalesce } from "../coalesce";
import { confirm, warn } from "../messages";
import type { Note, Target } from "../protocol";
import { plain } from "../text";
import { t } from "../wording";
import { NOTE_SCHEME, noteAt } from "./addresses";
import { Baselines } from "./baselines";

const RECENT_VERSIONS = 200;

/** Notes as Markdown files. Saving one edits the note, provided it is still the version that the editor loaded. */
export class NoteFiles implements vscode.FileSystemProvider, vscode.Disposable {
  private readonly changed = new vscode.EventEmitter<vscode.FileChangeEvent[]>();
  readonly onDidChangeFile = this.changed.event;
  /** Moved on to make VS Code read open notes again. */
  private mtime = Date.now();
  private readonly baselines: Baselines;
  /** Why the latest save of each document was refused, and whether `stat` has said so. */
  private readonly refusals = new Map<string, { row: string; told?: boolean }>();

  constructor(private readonly app: App) {
    this.baselines = new Baselines(app.context.workspaceState);
    const catchUp = coalesce(() => this.catchUp());
    app.own(
      vscode.workspace.registerFileSystemProvider(NOTE_SCHEME, this, { isCaseSensitive: true }),
      app.server.onDidChange(catchUp),
      vscode.workspace.onDidSaveTextDocument(({ uri }) => {
        // Should VS Code ever take a refused save for a good one, the user must still hear of it.
        const refusal = this.refusals.get(uri.toString());
        if (refusal) warn(refusal.row);
        else if (noteAt(uri)) void catchUp();
      }),
      vscode.workspace.onDidOpenTextDocument((document) => this.observe(document)),
      vscode.workspace.onDidChangeTextDocument(({ document }) => this.observe(document)),
      vscode.workspace.onDidCloseTextDocument(
        ({ uri, isClosed }) => noteAt(uri) && isClosed && this.baselines.set(uri.toString(), undefined),
      ),
    );
  }

  /** A constant size keeps VS Code's own check for newer files, which misses edits of equal length, out of the way. */
  async stat(uri: vscode.Uri): Promise<vscode.FileStat> {
    const refusal = this.refusals.get(uri.toString());
    if (refusal && !refusal.told) {
      // This may be another's `stat`. After a round trip to the window, that of the save is waiting here too.
      await vscode.commands.getCommands(true);
      refusal.told = true;
      throw new Error(refusal.row);
    }
    return {
      type: noteAt(uri) ? vscode.FileType.File : vscode.FileType.Directory,
      ctime: 0,
      mtime: this.mtime,
      size: 0,
    };
  }

  async readFile(uri: vscode.Uri): Promise<Uint8Array> {
    const result = await this.app.server.call("memory_get", targetAt(uri));
    if (!result.ok) throw fileError(result);
    this.baselines.offer(uri.toString(), { markdown: result.markdown, version: result.note.version });
    this.observe(documentAt(uri));
    return Buffer.from(result.markdown);
  }

  /**
   * VS Code wraps an error from here in "Unable to write file" and the raw address. It must `stat` the file next, and
   * shows an error from there as it is, so that is where a refusal fails the save.
   */
  async writeFile(uri: vscode.Uri, content: Uint8Array): Promise<void> {
    this.refusals.delete(uri.toString());
    const markdown = Buffer.from(content).toString();
    const result = await this.save(uri, markdown);
    if (!result.ok) return void this.refusals.set(uri.toString(), { row: plain(result.row) });
    this.baselines.set(uri.toString(), { markdown, version: result.note.version });
    this.app.status.show(result, targetAt(uri).workspace);
  }

  watch(): vscode.Disposable {
    return vscode.Disposable.from();
  }

  readDirectory(): [] {
    return [];
  }

  createDirectory = refuse;
  delete = refuse;
  rename = refuse;

  dispose(): void {
    this.changed.dispose();
  }

  /** Only what differs from `base` is written, so even an overwrite leaves the fields that the user didn't touch. */
  private async save(uri: vscode.Uri, markdown: string) {
    const { server } = this.app;
    const target = targetAt(uri);
    const { ifVersion, base = await this.textOfVersion(target, ifVersion) } = this.baselines.of(uri.toString());
    const edit = { ...target, markdown, ifVersion, base, keepAnchors: true };
    for (;;) {
      const result = await server.call("memory_edit", edit);
      if (result.ok) return result;
      const stored = await server.call("memory_get", target);
      if (!stored.ok) return result;
      const { note } = stored;
      if (result.code === "anchored" && (await mayDropAnchors(note))) edit.keepAnchors = false;
      else if (result.code !== "conflict" || note.version === edit.ifVersion) return result;
      else if (await this.mayOverwrite(uri, stored.markdown)) edit.ifVersion = note.version;
      else return result;
    }
  }

  /** For unsaved edits that outlived the window. */
  private async textOfVersion(target: Target, wanted: number): Promise<string | undefined> {
    const history = await this.app.server.call("memory_history", { ...target, limit: RECENT_VERSIONS });
    return history.ok ? history.versions.find(({ version }) => version === wanted)?.markdown : undefined;
  }

  private async mayOverwrite(uri: vscode.Uri, theirs: string): Promise<boolean> {
    const [compare, overwrite] = [t("Compare", "比较"), t("Overwrite", "覆盖")];
    const choice = await vscode.window.showWarningMessage(
      t("This note was changed elsewhere while you were editing it.", "你编辑期间，这条笔记在别处被修改了。"),
      {
        modal: true,
        detail: t(
          "Overwriting replaces only the fields that you edited. That version stays in the history.",
          "覆盖只替换你改过的字段。那个版本仍保留在历史中。",
        ),
      },
      compare,
      overwrite,
    );
    if (choice === compare) {
      const saved = this.app.reports.create("saved.md", theirs, targetAt(uri));
      void vscode.commands.executeCommand("vscode.diff", saved, uri, t("Saved ↔ Yours", "已保存 ↔ 你的修改"));
    }
    return choice === overwrite;
  }

  /** Reloads the open notes that have changed, except those with unsaved edits. */
  private async catchUp(): Promise<void> {
    for (const document of vscode.workspace.textDocuments.filter(({ uri }) => noteAt(uri))) {
      const { uri, version } = document;
      const result = await this.app.server.call("memory_get", targetAt(uri));
      if (!result.ok || document.isDirty || document.version !== version) continue;
      const stored = { markdown: result.markdown, version: result.note.version };
      if (!this.baselines.isBehind(uri.toString(), document.getText(), stored)) continue;
      this.mtime += 1000;
      this.changed.fire([{ type: vscode.FileChangeType.Changed, uri }]);
    }
  }

  private observe(document: vscode.TextDocument | undefined): void {
    if (document?.uri.scheme === NOTE_SCHEME) this.baselines.observe(document.uri.toString(), document.getText());
  }
}

export async function mayDropAnchors({ title, files }: Note): Promise<boolean> {
  if (files.length === 0) return true;
  const question = t(`Move "${title}" and drop its anchors?`, `移动「${title}」并解除其代码关联？`);
  const detail = [t("A global note can't point at files:", "全局笔记不能关联文件："), ...files].join("\n");
  return confirm(question, detail, t("Move", "移动"));
}

function targetAt(uri: vscode.Uri): Target {
  const target = noteAt(uri);
  if (!target) throw vscode.FileSystemError.FileNotFound(uri);
  return target;
}

function documentAt(uri: vscode.Uri): vscode.TextDocument | undefined {
  return vscode.workspace.textDocuments.find((document) => document.uri.toString() === uri.toString());
}

function fileError({ code, row }: { code: string; row: string }): Error {
  return code === "not_found" ? vscode.FileSystemError.FileNotFound(plain(row)) : new Error(plain(row));
}

function refuse(): never {
  throw vscode.FileSystemError.NoPermissions(t("Use the Memory view for that.", "请在“记忆”视图中操作。"));
}
