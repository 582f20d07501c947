/** The part of docs/protocol.md that the extension uses. */

export type Scope = "workspace" | "team" | "global" | "scratch";
export type Status = "active" | "overflow" | "forgotten" | "expired" | "superseded";
export type Period = "day" | "week" | "month";
export type ExportFormat = "json" | "markdown" | "csv" | "xml";

export const SCOPES: readonly Scope[] = ["workspace", "team", "global", "scratch"];
export const PERIODS: readonly Period[] = ["day", "week", "month"];
/** Stands as the cue of a note that was recalled for being pinned. */
export const PINNED = "pinned";

export function canDrop({ cue }: Recall): boolean {
  return cue !== null && cue !== PINNED;
}

export function isArchived({ status }: Note): boolean {
  return status !== "active" && status !== "overflow";
}

export interface Reply {
  /** One line, for the user. */
  row: string;
  /** For the model: the row, then any further lines. */
  text: string;
}
/** A row, and the note that it tells of. */
export interface Outcome {
  row: string;
  id?: string;
  note?: Note;
}
export interface Refusal extends Reply {
  ok: false;
  code: string;
}
export type Success<Name extends Operation> = Reply & { ok: true } & Operations[Name][1];
export type Result<Name extends Operation> = Success<Name> | Refusal;
export type Arguments<Name extends Operation> = Operations[Name][0] & InWorkspace;
export type Operation = keyof Operations;

export interface InWorkspace {
  /** An open folder's URI. It is undefined in a window with no folder. */
  workspace?: string | undefined;
}
export interface Target extends InWorkspace {
  id: string;
}
export interface SuggestionTarget extends InWorkspace {
  suggestionId: string;
}

export interface Note {
  id: string;
  title: string;
  summary: string;
  body: string;
  kind: string;
  tags: string[];
  scope: Scope;
  status: Status;
  pinned: boolean;
  when: string[];
  files: string[];
  anchors: Anchor[];
  /** A team note's file, from the work tree's root, and its URI. */
  file?: string | null;
  uri?: string | null;
  outdated: boolean;
  outdatedReason?: string | null;
  links: { relation: string; id: string; title: string }[];
  version: number;
  uses: number;
  updated: string;
}

export interface Anchor {
  path: string;
  /** Null if the file is gone. */
  uri: string | null;
  lines: [first: number, last: number] | null;
  symbol: string | null;
  outdated: boolean;
  reason: string | null;
}

export interface Recall {
  time: string;
  id: string;
  title: string;
  cue: string | null;
  derived: boolean;
  held: boolean;
  client: string;
}

export interface TeamFile {
  file: string;
  uri: string;
}

export interface Suggestion {
  suggestionId: string;
  title: string;
  summary: string;
  body: string;
  kind: string | null;
  tags: string[];
  when?: string[];
  scope: Scope;
  row: string;
}

export interface Todo {
  id: string;
  content: string;
  period: Period;
  periodDate: string;
  memoryId: string | null;
  overdue: boolean;
}

export interface Proposal {
  proposalId: string;
  kind: string;
  ids: string[];
  titles: string[];
  reason: string;
  action: string;
}

export interface Tool {
  name: string;
  description: string;
  inputSchema: object;
}

export interface ToolList {
  tools: Tool[];
  running: Record<string, string>;
  language: string;
}

/** What a client may want from the result of any tool. */
export interface ToolResult extends Reply {
  ok: boolean;
  code?: string;
  id?: string;
  suggestionId?: string;
}

export interface Completion {
  system: string;
  prompt: string;
}

interface ModelStatus {
  name: string;
  extra: boolean;
  installed: boolean;
  downloadBytes: number;
}
interface Importable {
  path: string;
  kind: string;
  scope: Scope;
}
interface Checkup {
  versions: { keepline: string; python: string; sqlite: string };
  folders: { data: string; config: string };
  problems: string[];
}
interface AccessEvent {
  time: string;
  action: string;
  client: string;
  subject: string;
  title: string | null;
}
interface Imported {
  found?: Importable[];
  notes?: { key: string; title: string; summary: string; file: string; line: number | null }[];
  todos?: number;
  importId?: string | null;
}
interface Brief extends Id {
  title: string;
  summary: string;
}
interface Digest {
  pinned: Brief[];
  todos: Todo[];
  activeAreas: { tags: { name: string }[]; keywords: string[] };
  recentActivity: (Brief & { date: string })[];
  activity: { count: number }[];
}
interface Team {
  trusted: boolean;
  declined: boolean;
  waiting: (TeamFile & { title: string; summary: string; always: boolean })[];
  problems: (TeamFile & { line: number; reason: string })[];
  folders: string[];
}
interface Id {
  id: string;
}
interface Editable {
  note: Note;
  markdown: string;
}

/** Each operation's arguments, and the further fields of its result. */
interface Operations {
  list_tools: [object, ToolList];
  memory_search: [{ query: string }, { hits: { id: string; weak: boolean }[] }];
  memory_forget: [Id, Id];
  memory_pending: [object, { suggestions: Suggestion[] }];
  memory_keep: [{ suggestionId: string }, Id];
  memory_dismiss: [{ suggestionId: string }, object];
  memory_remember: [{ text: string; files?: string[] }, Id & { similar?: string[] }];
  memory_browse: [{ query: string; limit: number }, { notes: (Note & { weak: boolean })[] }];
  memory_recall: [{ message: string; start: boolean; chat: string | undefined; read: string[] }, { context: string }];
  memory_recalled: [{ limit: number }, { recalls: Recall[] }];
  memory_drop_cue: [Id & { cue: string }, object];
  memory_team: [{ trust?: boolean }, Team];
  memory_share: [
    Id & { scope?: Scope; dryRun?: boolean; insist?: boolean },
    { file: string; content: string; ignored?: boolean },
  ];
  memory_list: [
    { status?: Status | "archived" | "all"; scope?: Scope | "all"; limit: number },
    { notes: Note[]; total: number },
  ];
  memory_get: [Id & { prefix?: boolean }, Editable];
  memory_edit: [
    Id & { markdown: string; ifVersion?: number; base?: string | undefined; keepAnchors: boolean },
    Editable,
  ];
  memory_update: [Id & { pinned?: boolean; scope?: Scope; when?: string[]; ifVersion?: number }, { note: Note }];
  memory_confirm: [Id & { files?: string[] }, { note: Note }];
  memory_history: [Id & { limit: number }, { versions: (Note & { markdown: string })[] }];
  memory_restore: [Id & { version?: number }, Id];
  memory_erase: [Id | { all: true; scope: Scope }, { erased: number }];
  memory_tidy: [
    Partial<Record<"apply" | "keep" | "undo" | "ignore", string[]>>,
    { proposals: Proposal[]; applied: string[] },
  ];
  memory_import: [
    { path?: string; dryRun?: boolean; scope?: Scope; look?: string[]; exclude?: string[]; undo?: string },
    Imported,
  ];
  memory_export: [{ format: ExportFormat; output: string; scope?: Scope }, object];
  memory_log: [object, { events: AccessEvent[] }];
  memory_doctor: [{ repair?: boolean }, Checkup];
  memory_stats: [object, { semantic: boolean }];
  memory_former: [{ dismiss?: boolean }, { former: { path: string; notes: number; why: string }[] }];
  memory_relink: [{ from: string }, object];
  memory_reindex: [object, object];
  memory_enrich: [object, object];
  model_status: [object, ModelStatus];
  model_download: [object, ModelStatus];
  llm_consent: [{ grant?: boolean }, { provider: string | null; endpoint: string | null; granted: boolean }];
  get_memory_index: [{ period: Period; recentLimit: number }, Digest];
  add_todo: [{ content: string; period: Period; memoryId?: string }, Id];
  list_todos: [object, { todos: Todo[] }];
  complete_todo: [Id, Id];
  reopen_todo: [Id, Id];
}
