/** The part of docs/protocol.md that the extension uses. */

export type Scope = "workspace" | "global" | "scratch";
export type Status = "active" | "overflow" | "forgotten" | "expired" | "superseded";
export type Period = "day" | "week" | "month";
export type ExportFormat = "json" | "markdown" | "csv" | "xml";

export const SCOPES: readonly Scope[] = ["workspace", "global", "scratch"];
export const PERIODS: readonly Period[] = ["day", "week", "month"];
export const ARCHIVED: readonly Status[] = ["forgotten", "expired", "superseded"];

export interface Reply {
  /** One line, for the user. */
  row: string;
  /** For the model: the row, then any further lines. */
  text: string;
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
  files: string[];
  outdated: boolean;
  outdatedReason?: string | null;
  links: { relation: string; id: string; title: string }[];
  version: number;
  uses: number;
  updated: string;
}

export interface Suggestion {
  suggestionId: string;
  title: string;
  summary: string;
  body: string;
  kind: string | null;
  tags: string[];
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
}

/** What a client may want from the result of any tool. */
export interface ToolResult extends Reply {
  ok: boolean;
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
  memory_remember: [{ text: string; files?: string[] }, Id & { similar: string[] }];
  memory_browse: [{ query: string; limit: number }, { notes: (Note & { weak: boolean })[] }];
  memory_recall: [{ message: string; start: boolean }, { context: string }];
  memory_list: [{ status?: Status; scope?: Scope; limit: number }, { notes: Note[]; total: number }];
  memory_get: [Id, Editable];
  memory_edit: [Id & { markdown: string; ifVersion?: number; base?: string | undefined }, Editable];
  memory_update: [Id & { pinned?: boolean; scope?: Scope }, { note: Note }];
  memory_confirm: [Id & { files?: string[] }, { note: Note }];
  memory_history: [Id, { versions: (Note & { markdown: string })[] }];
  memory_restore: [Id & { version?: number }, Id];
  memory_erase: [Id | { all: true; scope: Scope }, { erased: number }];
  memory_tidy: [
    Partial<Record<"apply" | "keep" | "undo" | "ignore", string[]>>,
    { proposals: Proposal[]; applied: string[] },
  ];
  memory_import: [{ path?: string; dryRun?: boolean; scope?: Scope }, { found?: Importable[] }];
  memory_export: [{ format: ExportFormat; output: string; scope?: Scope }, object];
  memory_log: [object, { events: AccessEvent[] }];
  memory_doctor: [{ repair?: boolean }, Checkup];
  memory_stats: [object, { semantic: boolean }];
  memory_relink: [{ from: string }, object];
  memory_reindex: [object, object];
  memory_enrich: [object, object];
  model_status: [object, ModelStatus];
  model_download: [object, ModelStatus];
  llm_consent: [{ grant?: boolean }, { provider: string | null; endpoint: string | null; granted: boolean }];
  get_memory_index: [{ period: Period }, object];
  add_todo: [{ content: string; period: Period; memoryId?: string }, Id];
  list_todos: [object, { todos: Todo[] }];
  complete_todo: [Id, Id];
}
