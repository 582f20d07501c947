import * as vscode from "vscode";
import type { App } from "../app";
import { recordKeep } from "../chat/written";
import { coalesce } from "../coalesce";
import { command, inform, warn } from "../messages";
import type { InWorkspace, Suggestion, SuggestionTarget } from "../protocol";
import { UNAVAILABLE } from "../server/server";
import { clip, commandLink, fileName, literal, plain } from "../text";
import { scopeName, t } from "../wording";

type Waiting = Suggestion & InWorkspace;
/** A row that is clicked while the view refreshes arrives empty. */
type Given = (SuggestionTarget | undefined)[];

/** Shows each waiting suggestion, of any folder, as a status-bar item and once as a toast. Neither takes focus. */
export class Suggestions implements vscode.Disposable {
  private readonly item = vscode.window.createStatusBarItem("suggestion", vscode.StatusBarAlignment.Left, 0);
  private waiting: Waiting[] = [];
  /** Undefined until the first look: what waited before the window opened gets no second toast. */
  private announced: Set<string> | undefined;

  constructor(private readonly app: App) {
    this.item.name = t("Keepline Suggestion", "Keepline 建议");
    this.item.backgroundColor = new vscode.ThemeColor("statusBarItem.warningBackground");
    const refresh = coalesce(() => this.refresh());
    app.own(
      app.server.onDidChange(refresh),
      app.folders.onDidChange(refresh),
      app.server.onDidCallTool(({ row, suggestionId, workspace }) =>
        suggestionId ? app.status.clear() : app.status.show(row, workspace),
      ),
    );
    app.register({
      keep: (...given: Given) => this.on(given, (chosen) => this.keep(chosen)),
      dismiss: (...given: Given) => this.on(given, (chosen) => app.act("memory_dismiss", chosen)),
      readDraft: (...given: Given) => this.on(given, (chosen) => this.read(chosen)),
    });
  }

  dispose(): void {
    this.item.dispose();
  }

  /** From the palette a command has no argument, and means the suggestion in the status bar. */
  private async on(given: Given, action: (target: SuggestionTarget) => Promise<unknown>) {
    const target = given.length === 0 ? this.waiting[0] : given[0];
    if (target) await action(targetOf(target));
  }

  private async keep(target: SuggestionTarget): Promise<void> {
    const result = await this.app.server.call("memory_keep", target);
    this.app.status.show(result.row, target.workspace);
    if (result.ok) await recordKeep(this.app.context.workspaceState, target, result.id);
    // The server announces its own refusals of Keep.
    if (!result.ok && result.code === UNAVAILABLE) warn(result.row);
  }

  private async read({ suggestionId }: SuggestionTarget): Promise<void> {
    const draft = this.waiting.find((suggestion) => suggestion.suggestionId === suggestionId);
    if (!draft) return inform(t("That suggestion is no longer waiting.", "这条建议已处理。"));
    const text = [draft.title, draft.summary, draft.body, filing(draft)].filter(Boolean).join("\n\n");
    await this.app.reports.show(fileName(draft.title), text);
    this.toast(draft);
  }

  private async refresh(): Promise<void> {
    const { server, folders } = this.app;
    const workspaces = new Set([folders.workspace, ...folders.all.map(({ uri }) => uri.toString())]);
    const found = new Map<string, Waiting>();
    for (const workspace of workspaces) {
      const result = await server.call("memory_pending", { workspace });
      // What can't be listed just now is still waiting.
      const drafts = result.ok ? result.suggestions : this.waiting.filter((draft) => draft.workspace === workspace);
      for (const draft of drafts) {
        if (!found.has(draft.suggestionId)) found.set(draft.suggestionId, { ...draft, workspace });
      }
    }
    this.waiting = [...found.values()];
    for (const draft of this.waiting) {
      if (this.announced && !this.announced.has(draft.suggestionId)) this.toast(draft);
    }
    this.announced = new Set(found.keys());
    this.render();
  }

  private toast(draft: Waiting): void {
    const actions = Object.fromEntries(choices().map(([label, id]) => [label, command(id, targetOf(draft))]));
    inform(this.app.folders.label(draft.row, draft.workspace), actions);
  }

  private render(): void {
    const [draft] = this.waiting;
    void vscode.commands.executeCommand("setContext", "keepline.suggestionWaits", draft !== undefined);
    if (!draft) return this.item.hide();
    const row = this.app.folders.label(clip(draft.row, 60), draft.workspace);
    this.item.text = `${plain(row)}  $(check) ${t("Keep", "保留")}`;
    this.item.command = { title: t("Keep", "保留"), command: "keepline.keep", arguments: [targetOf(draft)] };
    const links = choices().map(([label, id]) => commandLink(label, id, targetOf(draft)));
    this.item.tooltip = new vscode.MarkdownString(`${draftMarkdown(draft)}\n\n${links.join(" · ")}`);
    this.item.tooltip.isTrusted = { enabledCommands: choices().map(([, id]) => id) };
    this.item.show();
  }
}

export function draftMarkdown(draft: Suggestion): string {
  const paragraphs = [draft.summary, draft.body, filing(draft)].filter(Boolean).map(literal);
  return [`**${literal(draft.title)}**`, ...paragraphs].join("\n\n");
}

function choices(): [label: string, command: string][] {
  return [
    [t("Keep", "保留"), "keepline.keep"],
    [t("Read", "查看"), "keepline.readDraft"],
    [t("Dismiss", "忽略"), "keepline.dismiss"],
  ];
}

function filing({ scope, kind, tags }: Suggestion): string {
  return [t(`Scope: ${scopeName(scope)}`, `范围：${scopeName(scope)}`), kind, ...tags.map((tag) => `#${tag}`)]
    .filter(Boolean)
    .join(" · ");
}

function targetOf({ suggestionId, workspace }: SuggestionTarget): SuggestionTarget {
  return { suggestionId, workspace };
}
