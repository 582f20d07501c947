import * as vscode from "vscode";

const SERVER_KEYS = ["enabled", "language", "suggestions", "semantic", "toolsets"];

/** Only what the user set: sending a default would override their `config.toml`. */
export function chosenSettings(): Record<string, unknown> {
  const configuration = vscode.workspace.getConfiguration("keepline");
  const entries = SERVER_KEYS.map((key) => {
    const layers = configuration.inspect(key);
    return [key, layers?.workspaceValue ?? layers?.globalValue] as const;
  });
  return Object.fromEntries(entries.filter(([, value]) => value !== undefined && value !== "auto"));
}

/** The setting names a program, so no workspace has a say in it, trusted or not. */
export function pathSetting(): string {
  const value = vscode.workspace.getConfiguration("keepline").inspect("path")?.globalValue;
  return typeof value === "string" ? value.trim() : "";
}
