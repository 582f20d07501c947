/** A bare client of the server, for the scripts and tests that run outside an editor. */

import { spawn } from "node:child_process";
import { once } from "node:events";
import { createMessageConnection } from "vscode-jsonrpc/node";

export const PYTHON = process.env.PYTHON ?? (process.platform === "win32" ? "python" : "python3");

export interface Session {
  call<Result>(operation: string, argument?: object): Promise<Result>;
  close(): Promise<void>;
}

export async function connect(command: string[], home: string, initialize: object = {}): Promise<Session> {
  const [program = "", ...args] = command;
  const child = spawn(program, [...args, "lsp"], {
    env: { ...process.env, KEEPLINE_HOME: home },
    stdio: ["pipe", "pipe", "inherit"],
  });
  await once(child, "spawn");
  const connection = createMessageConnection(child.stdout, child.stdin);
  const exited = once(child, "exit").then(() => connection.dispose());
  connection.listen();
  await connection.sendRequest("initialize", { processId: process.pid, capabilities: {}, locale: "en", ...initialize });
  await connection.sendNotification("initialized", {});
  return {
    call: (operation, argument = {}) =>
      connection.sendRequest("workspace/executeCommand", { command: `keepline.${operation}`, arguments: [argument] }),
    close: async () => {
      child.stdin.end();
      await exited;
    },
  };
}
