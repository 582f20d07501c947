/** Which note a chat wrote last. A Keep comes after its turn has ended, so the chat's history can't tell of it. */

import type { SuggestionTarget, Target } from "../protocol";

const KEEPS = "chat.keeps";
const KEEPS_REMEMBERED = 50;

export interface Written extends Target {
  time: number;
}

/** A turn's last save, and the suggestions that it made. */
export interface Writes {
  saved?: Written;
  suggested?: string[];
}

type Keep = Written & SuggestionTarget;

export interface Storage {
  get(key: string, fallback: Keep[]): Keep[];
  update(key: string, value: Keep[]): PromiseLike<void>;
}

export function written(id: string, workspace: string | undefined): Written {
  return { id, workspace, time: Date.now() };
}

export async function recordKeep(storage: Storage, suggestion: SuggestionTarget, id: string): Promise<void> {
  const keep = { ...suggestion, ...written(id, suggestion.workspace) };
  await storage.update(KEEPS, [...storage.get(KEEPS, []), keep].slice(-KEEPS_REMEMBERED));
}

export function lastWritten(storage: Storage, turns: Writes[]): Target | undefined {
  const offered = new Set(turns.flatMap(({ suggested }) => suggested ?? []));
  const kept = storage.get(KEEPS, []).filter(({ suggestionId }) => offered.has(suggestionId));
  const last = [...turns.flatMap(({ saved }) => saved ?? []), ...kept].sort((a, b) => a.time - b.time).at(-1);
  return last && { id: last.id, workspace: last.workspace };
}
