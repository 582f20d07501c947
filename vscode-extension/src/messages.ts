/** Every message goes through here, since any of them may quote a note. */

import * as vscode from "vscode";
import { plain } from "./text";

/** Buttons, by label. */
export type Actions = Record<string, () => unknown>;

export function inform(message: string, actions: Actions = {}): void {
  perform(vscode.window.showInformationMessage(plain(message), ...Object.keys(actions)), actions);
}

export function warn(message: string, actions: Actions = {}): void {
  perform(vscode.window.showWarningMessage(plain(message), ...Object.keys(actions)), actions);
}

export async function confirm(question: string, detail: string, yes: string): Promise<boolean> {
  return (await vscode.window.showWarningMessage(plain(question), { modal: true, detail: plain(detail) }, yes)) === yes;
}

export function command(id: string, ...parameters: unknown[]): () => Thenable<unknown> {
  return () => vscode.commands.executeCommand(id, ...parameters);
}

function perform(choice: Thenable<string | undefined>, actions: Actions): void {
  void choice.then((label) => (label === undefined ? undefined : actions[label]?.()));
}
