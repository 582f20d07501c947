import * as vscode from "vscode";
import type { App } from "../app";
import { coalesce } from "../coalesce";
import { SCOPES, type Arguments, type Note, type Recall, type Refusal, type Scope, type Success } from "../protocol";
import { UNAVAILABLE } from "../server/server";
import { chosenSettings } from "../server/settings";
import { Paced } from "../timing";
import { counted, nameOf, scopeName, t } from "../wording";
import { action, group, noteNode, recallNode, suggestionNode, todoNode, type Node } from "./memoryNodes";

const PAGE = 200;
const RECALLS = 50;
const SCOPE_ICONS = { workspace: "repo", team: "organization", global: "globe", scratch: "edit" };
const KIND_ICONS: Record<string, string> = {
  preference: "heart",
  convention: "law",
  procedure: "list-ordered",
  pointer: "location",
  pitfall: "flame",
  credential_hint: "key",
  event: "calendar",
  fact: "info",
};

/** The current folder's memory as a tree. While it is hidden, only its badge is kept up to date. */
export class MemoryView implements vscode.TreeDataProvider<Node>, vscode.Disposable {
  private readonly changed = new vscode.EventEmitter<undefined>();
  readonly onDidChangeTreeData = this.changed.event;
  private readonly view = vscode.window.createTreeView("keepline.memory", {
    treeDataProvider: this,
    showCollapseAll: true,
  });
  private roots: Node[] = [];
  private proposals = 0;
  private limit = PAGE;

  constructor(private readonly app: App) {
    const [load, countProposals] = [coalesce(() => this.load()), coalesce(() => this.countProposals())];
    const recount = new Paced(countProposals);
    const refresh = async () => {
      if (!this.view.visible) {
        recount.request();
        return;
      }
      await load();
      await countProposals();
    };
    // Code changes too often to be worth a tidy each time.
    const followCode = () => {
      recount.request();
      return this.view.visible && load();
    };
    app.own(
      recount,
      app.workTree.onDidChangeCode(followCode),
      app.server.onDidChange(refresh),
      app.folders.onDidChange(refresh),
      this.view.onDidChangeVisibility(refresh),
      this.view.onDidChangeCheckboxState(async ({ items }) => {
        for (const [{ id, workspace }] of items)
          if (id) await vscode.commands.executeCommand("keepline.completeTodo", { id, workspace });
        await refresh();
      }),
    );
    app.register({
      refresh: () => app.server.catchUp(),
      showMore: () => {
        this.limit += PAGE;
        return refresh();
      },
    });
  }

  getTreeItem(node: Node): vscode.TreeItem {
    return node.item;
  }

  getChildren(parent?: Node): Node[] {
    if (parent) return parent.children ?? [];
    return [...(this.proposals > 0 ? [action(this.tidyLabel, "sparkle", "keepline.tidy")] : []), ...this.roots];
  }

  dispose(): void {
    this.view.dispose();
    this.changed.dispose();
  }

  private get tidyLabel(): string {
    const count = String(this.proposals);
    return t(`Tidy: ${count} to review`, `整理：${count} 项待处理`);
  }

  private async load(): Promise<void> {
    const { server, folders } = this.app;
    const { workspace, current } = folders;
    const shelves = new Shelves(this.app, workspace, this.limit);
    const [pending, planned, team, recalled, archive, ...scopes] = await Promise.all([
      server.call("memory_pending", { workspace }),
      server.call("list_todos", { workspace }),
      server.call("memory_team", { workspace }),
      server.call("memory_recalled", { limit: RECALLS, workspace }),
      shelves.archive(),
      ...SCOPES.map((scope) => shelves.scope(scope)),
    ]);
    const drafts = pending.ok ? pending.suggestions.map((draft) => suggestionNode(draft, workspace)) : [];
    const todos = planned.ok ? planned.todos.map((todo) => todoNode(todo, workspace)) : [];
    const recalls = recalled.ok ? latestOfEach(recalled.recalls).map((recall) => recallNode(recall, workspace)) : [];
    this.app.workTree.anchored = shelves.anchored;
    this.roots = [
      ...(shelves.refusal ? [refusalNode(shelves.refusal)] : []),
      ...(team.ok ? teamNodes(team, workspace) : []),
      ...group("suggestions", t("Suggestions", "建议"), drafts, { icon: "comment" }),
      ...scopes.flat(),
      ...group("todos", t("Todos", "待办"), todos, { icon: "checklist" }),
      ...group("recalled", t("Recalled lately", "最近带入的笔记"), recalls, { icon: "history", folded: true }),
      ...archive,
    ];
    this.view.title = folders.all.length > 1 && current ? current.name : t("Memory", "记忆");
    await vscode.commands.executeCommand("setContext", "keepline.loaded", true);
    this.changed.fire(undefined);
  }

  /** Apart from `load`, since tidy takes seconds on a large store. */
  private async countProposals(): Promise<void> {
    const { server, folders } = this.app;
    const allowed = this.view.visible || (await this.tidiesLocally());
    const result = allowed ? await server.call("memory_tidy", { workspace: folders.workspace }) : undefined;
    const count = result?.ok ? result.proposals.length : 0;
    if (count === this.proposals) return;
    this.proposals = count;
    this.view.badge = { value: count, tooltip: this.tidyLabel };
    this.changed.fire(undefined);
  }

  /** With consent, tidy puts conflicts to the LLM, which a view that nobody is looking at must not cause. */
  private async tidiesLocally(): Promise<boolean> {
    const llm = await this.app.server.call("llm_consent", {});
    return llm.ok && !llm.granted;
  }
}

/** One row for each note and cue. */
function latestOfEach(recalls: Recall[]): Recall[] {
  return recalls.filter((recall) => recall === recalls.find(({ id, cue }) => id === recall.id && cue === recall.cue));
}

/** Team notes that are in the repository, but not in use. */
function teamNodes({ waiting, problems }: Success<"memory_team">, workspace: string | undefined): Node[] {
  const [untrusted, faulty] = [waiting.length, new Set(problems.map(({ file }) => file)).size];
  const rows = [
    [
      untrusted,
      "shield",
      t(`${counted(untrusted, "team note")} not trusted yet`, `${String(untrusted)} 条团队笔记尚未信任`),
    ],
    [faulty, "warning", t(`${counted(faulty, "team file")} to fix`, `${String(faulty)} 个团队笔记文件有问题`)],
  ] as const;
  return rows.flatMap(([count, icon, label]) =>
    count > 0 ? action(label, icon, "keepline.reviewTeam", { workspace }) : [],
  );
}

/** Says why notes are missing, and leads to the remedy. */
function refusalNode({ code, row }: Refusal): Node {
  if (code === "disabled" && chosenSettings().enabled === false) {
    return action(row, "warning", "workbench.action.openSettings", { query: "keepline.enabled" });
  }
  const remedies: Record<string, string> = {
    disabled: "keepline.openConfig",
    storage: "keepline.repair",
    [UNAVAILABLE]: "keepline.restart",
  };
  return action(row, "warning", remedies[code] ?? "keepline.refresh");
}

/** One load's lists of notes, as groups of rows. */
class Shelves {
  /** Why some notes could not be listed. An empty view would say that there are none. */
  refusal: Refusal | undefined;
  /** The paths of the files that these notes point at. */
  readonly anchored: string[] = [];

  constructor(
    private readonly app: App,
    private readonly workspace: string | undefined,
    private readonly limit: number,
  ) {}

  async scope(scope: Scope): Promise<Node[]> {
    const [active, overflow] = await Promise.all([this.list([scope], "active"), this.list([scope], "overflow")]);
    const kinds = [...new Set(active.notes.map(({ kind }) => kind))].sort();
    const children = [
      ...kinds.flatMap((kind) =>
        group(`${scope} ${kind}`, nameOf(kind), this.rows(active.notes.filter((note) => note.kind === kind)), {
          icon: KIND_ICONS[kind] ?? "notebook",
        }),
      ),
      ...active.more,
      ...group(`${scope} overflow`, nameOf("overflow"), [...this.rows(overflow.notes), ...overflow.more], {
        icon: "layers",
        count: overflow.total,
        folded: true,
      }),
    ];
    return group(scope, scopeName(scope), children, { icon: SCOPE_ICONS[scope], count: active.total + overflow.total });
  }

  async archive(): Promise<Node[]> {
    const { notes, total, more } = await this.list(SCOPES, "archived");
    const look = { icon: "archive", count: total, folded: true };
    return group("archive", t("Archive", "归档"), [...this.rows(notes), ...more], look);
  }

  private async list(scopes: readonly Scope[], status: NonNullable<Arguments<"memory_list">["status"]>) {
    const { app, workspace, limit } = this;
    const notes: Note[] = [];
    let total = 0;
    for (const scope of scopes.filter((name) => workspace !== undefined || name === "global" || name === "scratch")) {
      const result = await app.server.call("memory_list", { scope, status, limit, workspace });
      if (result.ok) {
        notes.push(...result.notes);
        total += result.total;
      } else this.refusal = result;
    }
    this.anchored.push(...notes.flatMap(({ anchors }) => anchors.map(({ path }) => path)));
    const more = total > notes.length ? [action(t("Show more", "显示更多"), "ellipsis", "keepline.showMore")] : [];
    return { notes, total, more };
  }

  private rows(notes: Note[]): Node[] {
    const sorted = notes.toSorted((a, b) => Number(b.pinned) - Number(a.pinned) || a.title.localeCompare(b.title));
    return sorted.map((note) => noteNode(note, this.workspace));
  }
}
