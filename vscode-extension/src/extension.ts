import * as vscode from "vscode";
import { App } from "./app";
import { registerParticipant } from "./chat/participant";
import { registerTools } from "./chat/tools";
import { registerExchangeCommands } from "./commands/exchange";
import { registerLlmCommands } from "./commands/llm";
import { registerNoteCommands } from "./commands/notes";
import { registerPlanningCommands } from "./commands/planning";
import { registerRememberCommands } from "./commands/remember";
import { registerSearchCommand } from "./commands/search";
import { registerSemanticCommand } from "./commands/semantic";
import { registerTidyCommands } from "./commands/tidy";
import { registerUpkeepCommands } from "./commands/upkeep";
import { Folders } from "./folders";
import { Server } from "./server/server";
import { inFiles } from "./views/inFiles";
import { MemoryView } from "./views/memoryView";
import { NoteFiles } from "./views/noteFiles";
import { Reports } from "./views/reports";
import { StatusLine } from "./views/statusLine";
import { Suggestions } from "./views/suggestions";

let server: Server | undefined;

export function activate(context: vscode.ExtensionContext): void {
  const log = vscode.window.createOutputChannel("Keepline", { log: true });
  server = new Server(context, log, inFiles());
  const folders = new Folders();
  const app = new App(context, server, folders, new StatusLine(folders), new Reports());
  app.own(log, app.folders, app.status, app.reports);
  app.register({ showOutput: () => log.show() });
  void server.restart();

  app.own(new Suggestions(app), new MemoryView(app), new NoteFiles(app));
  registerTools(app);
  registerParticipant(app);
  registerNoteCommands(app);
  registerRememberCommands(app);
  registerSearchCommand(app);
  registerExchangeCommands(app);
  registerTidyCommands(app);
  registerPlanningCommands(app);
  registerSemanticCommand(app);
  registerLlmCommands(app);
  registerUpkeepCommands(app);
}

export async function deactivate(): Promise<void> {
  await server?.stop();
}
