import * as vscode from "vscode";
import type { Server } from "../server/server";
import { literal } from "../text";
import type { Writes } from "./written";

/** One message to `@keepline`. Its workspace is fixed, so that switching files midway moves no note. */
export interface Turn {
  server: Server;
  state: vscode.Memento;
  workspace: string | undefined;
  request: vscode.ChatRequest;
  history: vscode.ChatContext["history"];
  stream: vscode.ChatResponseStream;
  token: vscode.CancellationToken;
}

/** What later turns need to know of this one. VS Code keeps it with the chat. */
export interface Outcome extends Writes {
  /** The model's own words, without our rows. */
  answer?: string;
}

export function outcomeOf(turn: Turn["history"][number]): Outcome {
  return (turn instanceof vscode.ChatResponseTurn ? turn.result.metadata : undefined) ?? {};
}

export function showText({ stream }: Turn, text: string): void {
  stream.markdown(`\n\n${literal(text)}\n\n`);
}
