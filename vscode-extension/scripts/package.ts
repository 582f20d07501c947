/** Builds the .vsix: one for every platform, or with `--frozen` one for this platform that needs no Python. */

import { execFileSync } from "node:child_process";
import { copyFileSync } from "node:fs";
import { createVSIX } from "@vscode/vsce";
import { build } from "esbuild";
import manifest from "../package.json";
import { PYTHON } from "./stdio";

const frozen = process.argv.includes("--frozen");
const target = `${process.platform}-${process.arch}`;

async function main(): Promise<void> {
  execFileSync(PYTHON, ["scripts/bundle.py", ...(frozen ? ["--frozen"] : [])], { stdio: "inherit" });
  await build({
    entryPoints: ["src/extension.ts"],
    outfile: manifest.main,
    bundle: true,
    minify: true,
    platform: "node",
    target: "node22",
    external: ["vscode"],
  });
  copyFileSync("../LICENSE", "LICENSE");
  await createVSIX({
    packagePath: `keepline-${frozen ? `${target}-` : ""}${manifest.version}.vsix`,
    dependencies: false,
    allowMissingRepository: true,
    ...(frozen && { target }),
  });
}

void main();
