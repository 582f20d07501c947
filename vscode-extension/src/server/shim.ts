/** The small script that puts the extension's own server on the PATH as `keepline`. */

import { existsSync, lstatSync, mkdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import * as path from "node:path";
import type { Launch } from "./locate";

const MARK = "Written by the Keepline extension, which keeps it up to date.";
const LARGEST_SHIM = 8192;

export function shimFile(home: string): string {
  return path.join(home, ".local", "bin", process.platform === "win32" ? "keepline.cmd" : "keepline");
}

export function isShim(file: string): boolean {
  return existsSync(file) && statSync(file).size < LARGEST_SHIM && readFileSync(file, "utf8").includes(MARK);
}

/** Returns false, and writes nothing, where some other program has the name. */
export function writeShim(file: string, launch: Launch): boolean {
  const script = process.platform === "win32" ? batchScript(launch) : shellScript(launch);
  if (lstatSync(file, { throwIfNoEntry: false })) {
    if (!isShim(file)) return false;
    if (readFileSync(file, "utf8") === script) return true;
  }
  mkdirSync(path.dirname(file), { recursive: true });
  writeFileSync(file, script, { mode: 0o755 });
  return true;
}

function shellScript({ command, args, env }: Launch): string {
  const quote = (word: string) => `'${word.replaceAll("'", "'\\''")}'`;
  const exports = Object.entries(env).map(([name, value]) => `export ${name}=${quote(value)}`);
  return ["#!/bin/sh", `# ${MARK}`, ...exports, `exec ${[command, ...args].map(quote).join(" ")} "$@"`, ""].join("\n");
}

function batchScript({ command, args, env }: Launch): string {
  const quote = (word: string) => `"${word.replaceAll("%", "%%")}"`;
  const sets = Object.entries(env).map(([name, value]) => `set ${quote(`${name}=${value}`)}`);
  const call = `${[command, ...args].map(quote).join(" ")} %*`;
  return ["@echo off", `rem ${MARK}`, "setlocal", ...sets, call, ""].join("\r\n");
}
