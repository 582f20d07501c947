/** The manifest's `languageModelTools`, derived from the `list_tools` of the `keepline` on the PATH. */

import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import * as path from "node:path";
import type { Tool, ToolList } from "../src/protocol";
import { connect } from "./stdio";

export async function manifestTools(): Promise<object[]> {
  const [usual, all] = await Promise.all([listTools({}), listTools({ toolsets: ["memory", "planning"] })]);
  return all.map(({ name, description, inputSchema }) => ({
    name: `keepline_${name}`,
    toolReferenceName: name,
    displayName: `%tool.${name}%`,
    userDescription: `%tool.${name}%`,
    modelDescription: description,
    canBeReferencedInPrompt: true,
    icon: "$(bookmark)",
    // The usual tools are offered even before the server has started.
    when: `keepline.tool.${name} ${usual.some((tool) => tool.name === name) ? "!= off" : "== on"}`,
    inputSchema,
  }));
}

async function listTools(initializationOptions: object): Promise<Tool[]> {
  const home = await mkdtemp(path.join(tmpdir(), "keepline-"));
  const session = await connect(["keepline"], home, { initializationOptions });
  try {
    return (await session.call<ToolList>("list_tools")).tools;
  } finally {
    await session.close();
    await rm(home, { recursive: true });
  }
}
