import { existsSync } from "node:fs";
import { homedir } from "node:os";
import * as path from "node:path";
import * as vscode from "vscode";
import type { App } from "../app";
import { confirm, inform } from "../messages";
import type { ExportFormat, Scope } from "../protocol";
import { contains } from "../server/locate";
import { clip, plain } from "../text";
import { scopeName, t } from "../wording";

const PREVIEW_LINES = 12;

interface Source {
  path: string;
  scope?: Scope;
}

export function registerExchangeCommands(app: App): void {
  app.register({ import: () => importNotes(app), export: () => exportNotes(app) });
}

async function importNotes(app: App): Promise<void> {
  const { workspace } = app.folders;
  const source = await pickSource(app);
  if (!source) return;
  const trial = await app.work(t("Reading what to import", "正在读取要导入的内容"), "memory_import", {
    ...source,
    dryRun: true,
    workspace,
  });
  if (!trial) return;
  const name = path.basename(source.path);
  const preview = trial.text
    .split("\n", PREVIEW_LINES + 1)
    .map((line, index) => (index < PREVIEW_LINES ? clip(line, 160) : "…"));
  if (!(await confirm(t(`Import ${name}?`, `导入 ${name}？`), preview.join("\n"), t("Import", "导入")))) return;
  const result = await app.work(t("Importing", "正在导入"), "memory_import", { ...source, workspace });
  if (!result) return;
  app.status.show(result.row, workspace);
  await app.reports.show(t("Import report", "导入报告"), result.text);
}

async function pickSource(app: App): Promise<Source | undefined> {
  const folder = app.folders.current?.uri;
  const found = (folder && (await app.ask("memory_import", {}))?.found) ?? [];
  const offered = found.map(({ path: file, kind, scope }) => ({
    // A long path would push the scope out of sight.
    ...(path.isAbsolute(file)
      ? { label: kind, description: scopeName(scope), detail: plain(file) }
      : { label: plain(file), description: `${scopeName(scope)} · ${kind}` }),
    source: { path: path.resolve(folder?.fsPath ?? "", file), scope },
  }));
  const isOffered = (file: string) => offered.some(({ source }) => contains(source.path, file));
  const items: (vscode.QuickPickItem & { source?: Source; folder?: boolean })[] = [
    ...offered,
    ...copilotMemories(app.context).filter(({ source }) => !isOffered(source.path)),
    { label: `$(file) ${t("Another file…", "其他文件…")}` },
    { label: `$(folder) ${t("A folder…", "文件夹…")}`, folder: true },
  ];
  const picked = await vscode.window.showQuickPick(items, { placeHolder: t("Import from…", "从何处导入？") });
  if (!picked || picked.source) return picked?.source;
  const options = {
    canSelectFiles: !picked.folder,
    canSelectFolders: !!picked.folder,
    ...(folder && { defaultUri: folder }),
  };
  const [chosen] = (await vscode.window.showOpenDialog(options)) ?? [];
  // With no scope, an export's notes return to the one that they came from.
  return chosen && { path: chosen.fsPath, ...(!folder && { scope: "global" }) };
}

/** Copilot's memory tool writes to that extension's storage, which lies beside ours. */
function copilotMemories({ storageUri, globalStorageUri }: vscode.ExtensionContext) {
  const places = [
    [storageUri, "GitHub.copilot-chat/memory-tool/memories/repo", "workspace"],
    [globalStorageUri, "github.copilot-chat/memory-tool/memories", "global"],
  ] as const;
  return places.flatMap(([storage, relative, scope]) => {
    const folder = storage && path.join(storage.fsPath, "..", relative);
    if (!folder || !existsSync(folder)) return [];
    const label = t("Copilot's memory", "Copilot 的记忆");
    return [{ label, description: scopeName(scope), source: { path: folder, scope } }];
  });
}

async function exportNotes(app: App): Promise<void> {
  const { workspace, current } = app.folders;
  const formats: (vscode.QuickPickItem & { format: ExportFormat })[] = [
    {
      format: "json",
      label: "JSON",
      description: t("All of one scope; imports back without loss", "一个范围的全部内容，可无损导回"),
    },
    {
      format: "markdown",
      label: "Markdown",
      description: t("A folder, with a file for each note", "一个文件夹，每条笔记一个文件"),
    },
    { format: "csv", label: "CSV", description: t("For a spreadsheet", "用于电子表格") },
    { format: "xml", label: "XML" },
  ];
  const format = (await vscode.window.showQuickPick(formats, { placeHolder: t("Export as…", "导出格式") }))?.format;
  if (!format) return;
  const scopes = (["workspace", "global"] as const).map((scope) => ({ label: scopeName(scope), scope }));
  const placeHolder = t("Export which notes? Each scope is exported separately.", "导出哪些笔记？每个范围需单独导出。");
  const scope = current ? (await vscode.window.showQuickPick(scopes, { placeHolder }))?.scope : "global";
  if (!scope) return;

  const name = `keepline-${scope === "workspace" && current ? path.basename(current.uri.fsPath) : scope}`;
  const output = await (format === "markdown" ? pickFolder(app, name) : pickFile(`${name}.${format}`));
  if (!output) return;
  const result = await app.work(t("Exporting", "正在导出"), "memory_export", { format, output, scope, workspace });
  if (result) inform(result.text);
}

/** It starts in the home folder rather than the project's, where an export is one `git add` from being published. */
async function pickFile(name: string): Promise<string | undefined> {
  const defaultUri = vscode.Uri.file(path.join(homedir(), name));
  return (await vscode.window.showSaveDialog({ defaultUri, saveLabel: t("Export", "导出") }))?.fsPath;
}

/** It starts where these notes last went. The home folder and a project's root get a subfolder, not loose files. */
async function pickFolder({ context, folders }: App, name: string): Promise<string | undefined> {
  const key = `export.folder.${name}`;
  const last = context.workspaceState.get<string>(key);
  const [chosen] =
    (await vscode.window.showOpenDialog({
      canSelectFiles: false,
      canSelectFolders: true,
      defaultUri: vscode.Uri.file(last && existsSync(last) ? last : homedir()),
      title: t("Export into which folder?", "导出到哪个文件夹？"),
      openLabel: t("Export", "导出"),
    })) ?? [];
  if (!chosen) return undefined;
  const roots = [homedir(), ...folders.all.map(({ uri }) => uri.fsPath)];
  const folder = path.resolve(chosen.fsPath, roots.some((root) => !path.relative(root, chosen.fsPath)) ? name : "");
  await context.workspaceState.update(key, folder);
  return folder;
}
