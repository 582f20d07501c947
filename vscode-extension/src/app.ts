import * as vscode from "vscode";
import { Written } from "./chat/written";
import { Folders } from "./folders";
import { warn } from "./messages";
import type { Arguments, Operation, Success } from "./protocol";
import type { Progress } from "./server/client";
import type { Server } from "./server/server";
import { Reports } from "./views/reports";
import { StatusLine } from "./views/statusLine";
import { WorkTree } from "./views/workTree";

/** What every command needs, and the three ways in which commands call the server. */
export class App {
  readonly folders = new Folders();
  readonly workTree = new WorkTree();
  readonly status: StatusLine;
  readonly reports: Reports;
  readonly written: Written;

  constructor(
    readonly context: vscode.ExtensionContext,
    readonly server: Server,
  ) {
    this.status = new StatusLine(server, this.folders);
    this.reports = new Reports(server);
    this.written = new Written(context.workspaceState);
    this.own(this.folders, this.workTree, this.status, this.reports);
  }

  /** Calls on the current folder unless the argument names one. A refusal is shown, and gives undefined. */
  async ask<Name extends Operation>(
    name: Name,
    argument: Arguments<Name>,
    progress?: Progress,
  ): Promise<Success<Name> | undefined> {
    const result = await this.server.call(name, { workspace: this.folders.workspace, ...argument }, progress);
    if (result.ok) return result;
    warn(result.row);
    return undefined;
  }

  /** As `ask`, and shows the outcome in the status bar. */
  async act<Name extends Operation>(name: Name, argument: Arguments<Name>): Promise<Success<Name> | undefined> {
    const placed = { workspace: this.folders.workspace, ...argument };
    const result = await this.ask(name, placed);
    if (result) this.status.show(result, placed.workspace);
    return result;
  }

  /** As `ask`, under a progress bar. */
  async work<Name extends Operation>(
    title: string,
    name: Name,
    argument: Arguments<Name>,
  ): Promise<Success<Name> | undefined> {
    const options = { location: vscode.ProgressLocation.Notification, title };
    return vscode.window.withProgress(options, (progress) => this.ask(name, argument, progress));
  }

  register(commands: Record<string, (...parameters: never[]) => unknown>): void {
    for (const [name, handler] of Object.entries(commands)) {
      this.own(vscode.commands.registerCommand(`keepline.${name}`, handler as () => unknown));
    }
  }

  own(...disposables: { dispose(): unknown }[]): void {
    this.context.subscriptions.push(...disposables);
  }
}
