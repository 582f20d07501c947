/** The rows of the Memory view. A row carries the `id` and `workspace` that its menu's commands need. */

import * as vscode from "vscode";
import { ARCHIVED, type Note, type Suggestion, type Todo } from "../protocol";
import { clip, literal, plain } from "../text";
import { nameOf, periodName, t } from "../wording";
import { draftMarkdown } from "./suggestions";

export interface Node {
  item: vscode.TreeItem;
  children?: Node[];
  id?: string;
  suggestionId?: string;
  workspace?: string | undefined;
}

type Workspace = string | undefined;
const { Collapsed, Expanded, None } = vscode.TreeItemCollapsibleState;

/** A heading with a count. An empty one is left out. */
export function group(id: string, label: string, children: Node[], look: GroupLook): Node[] {
  if (children.length === 0) return [];
  const item = new vscode.TreeItem(label, look.folded ? Collapsed : Expanded);
  item.id = id;
  item.description = String(look.count ?? children.length);
  item.iconPath = new vscode.ThemeIcon(look.icon);
  return [{ item, children }];
}

interface GroupLook {
  icon: string;
  count?: number;
  folded?: boolean;
}

export function noteNode(note: Note, workspace: Workspace): Node {
  const { id } = note;
  const archived = ARCHIVED.includes(note.status);
  const children = [
    ...note.files.map((anchor) => action(anchor, "file-code", "keepline.openAnchor", { anchor, workspace })),
    ...note.links.map((link) =>
      action(`${nameOf(link.relation)} ${link.title}`, "link", "keepline.open", { id: link.id, workspace }),
    ),
  ];
  const { item } = action(note.title, noteIcon(note), "keepline.open", { id, workspace });
  item.id = id;
  item.collapsibleState = children.length > 0 ? Collapsed : None;
  item.description = plain(archived ? nameOf(note.status) : (note.outdatedReason ?? "") || note.summary);
  item.contextValue = archived
    ? "note archived"
    : ["note", "live", note.pinned ? "pinned" : "loose", note.files.length > 0 && "anchored"].filter(Boolean).join(" ");
  const details = [
    note.summary,
    clip(note.body, 400),
    note.outdatedReason,
    note.tags.map((tag) => `#${tag}`).join(" "),
  ];
  const paragraphs = details.flatMap((text) => (text ? [literal(text)] : []));
  item.tooltip = new vscode.MarkdownString([`**${literal(note.title)}**`, ...paragraphs].join("\n\n"));
  return { item, children, id, workspace };
}

export function suggestionNode(draft: Suggestion, workspace: Workspace): Node {
  const target = { suggestionId: draft.suggestionId, workspace };
  const { item } = action(draft.title, "lightbulb", "keepline.readDraft", target);
  item.description = plain(draft.summary);
  item.contextValue = "suggestion";
  item.tooltip = new vscode.MarkdownString(draftMarkdown(draft));
  return { item, ...target };
}

export function todoNode(todo: Todo, workspace: Workspace): Node {
  const item = new vscode.TreeItem(plain(todo.content));
  const when = todo.period === "day" ? todo.periodDate : `${periodName(todo.period)} · ${todo.periodDate}`;
  item.id = `todo ${todo.id}`;
  item.description = todo.overdue ? t(`overdue · ${when}`, `已逾期 · ${when}`) : when;
  item.checkboxState = vscode.TreeItemCheckboxState.Unchecked;
  if (todo.memoryId)
    item.command = { title: "", command: "keepline.open", arguments: [{ id: todo.memoryId, workspace }] };
  return { item, id: todo.id, workspace };
}

/** A row that runs a command when clicked. */
export function action(label: string, icon: string | vscode.ThemeIcon, command: string, argument?: object): Node {
  const item = new vscode.TreeItem(plain(label));
  item.iconPath = typeof icon === "string" ? new vscode.ThemeIcon(icon) : icon;
  item.command = { title: "", command, arguments: argument ? [argument] : [] };
  return { item };
}

function noteIcon({ outdated, pinned }: Note): vscode.ThemeIcon {
  if (outdated) return new vscode.ThemeIcon("warning", new vscode.ThemeColor("list.warningForeground"));
  return new vscode.ThemeIcon(pinned ? "pinned" : "note");
}
