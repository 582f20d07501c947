/** A private home with a real VS Code (code-server) in it, the built .vsix installed, and the scripted model. */

import { execFile, execFileSync, spawn, type ChildProcess } from "node:child_process";
import { once } from "node:events";
import * as fs from "node:fs";
import { tmpdir } from "node:os";
import * as path from "node:path";
import { promisify } from "node:util";
import { createVSIX } from "@vscode/vsce";
import { build } from "esbuild";
import manifest from "../../package.json";
import { connect, PYTHON, type Session } from "../../scripts/stdio";
import { FOLDER_VARIABLE, SCRIPT, TRANSCRIPT, type Exchange, type Script } from "./model/script";
import { until } from "./until";

const CODE_SERVER = process.env.CODE_SERVER ?? "code-server";
const SHELL_BASICS = ["sh", "bash", "env", "dirname", "readlink", "uname"];
const SETTINGS = {
  "workbench.startupEditor": "none",
  "workbench.enableExperiments": false,
  "workbench.tips.enabled": false,
  "workbench.quickOpen.closeOnFocusLost": false,
  "workbench.reduceMotion": "on",
  "workbench.welcomePage.walkthroughs.openOnInstall": false,
  "telemetry.telemetryLevel": "off",
  "extensions.autoCheckUpdates": false,
  "extensions.ignoreRecommendations": true,
  "files.autoSave": "off",
  "git.enabled": false,
  "files.hotExit": "off",
  "editor.minimap.enabled": false,
};

interface Hook {
  command: string;
  env: Record<string, string>;
}

export class Sandbox {
  readonly root = fs.realpathSync(fs.mkdtempSync(path.join(tmpdir(), "keepline-")));
  readonly home = this.path("home");
  readonly store = this.path("store");
  private process: ChildProcess | undefined;

  constructor() {
    this.write(`model/${TRANSCRIPT}`, "");
    this.write("home/.profile", "");
    this.script({});
    fs.mkdirSync(this.path("bin"));
    fs.symlinkSync(process.execPath, this.path("bin/node"));
    for (const name of SHELL_BASICS) this.install(name);
    this.write("user/User/settings.json", JSON.stringify(SETTINGS));
  }

  path(relative: string): string {
    return path.join(this.root, relative);
  }

  write(relative: string, text: string): string {
    fs.mkdirSync(path.dirname(this.path(relative)), { recursive: true });
    fs.writeFileSync(this.path(relative), text);
    return this.path(relative);
  }

  script(script: Script): void {
    this.replace(`model/${SCRIPT}`, JSON.stringify({ ...script, id: crypto.randomUUID().slice(0, 8) }));
  }

  /** For a file that the editor may be reading. */
  replace(relative: string, text: string): void {
    fs.renameSync(this.write(`${relative}.next`, text), this.path(relative));
  }

  /** The latest request that offered tools, as one for a chat's title does not. */
  lastExchange(): Exchange {
    const last = this.transcript().findLast(({ tools }) => Object.keys(tools).length > 0);
    if (!last) throw new Error("The model has not been asked");
    return last;
  }

  /** The hook that the extension has written, if it has. */
  hook(): Hook | undefined {
    const file = this.path(`extensions/keepline.keepline-${manifest.version}/plugin/hooks.json`);
    if (!fs.existsSync(file)) return undefined;
    return (JSON.parse(fs.readFileSync(file, "utf8")) as { hooks: Record<string, Hook[]> }).hooks.PreToolUse?.[0];
  }

  transcript(): Exchange[] {
    const lines = fs.readFileSync(this.path(`model/${TRANSCRIPT}`), "utf8").split("\n");
    return lines.slice(0, -1).map((line) => JSON.parse(line) as Exchange);
  }

  /** An output channel, over all the windows so far. */
  log(channel = "Keepline"): string {
    const logs = this.path("user/logs");
    const files = fs
      .readdirSync(logs, { recursive: true, encoding: "utf8" })
      .filter((file) => file.endsWith(`${channel}.log`));
    return files
      .sort()
      .map((file) => fs.readFileSync(path.join(logs, file), "utf8"))
      .join("");
  }

  /** Another editor on the same store. */
  otherClient(...folders: string[]): Promise<Session> {
    const workspaceFolders = folders.map((name) => ({ name, uri: `file://${this.path(name)}` }));
    return connect(["keepline"], this.store, { workspaceFolders });
  }

  /** Starts the editor, with next to nothing on its PATH, and returns its address. */
  async start({ vsix = `keepline-${manifest.version}.vsix`, env = {} } = {}): Promise<string> {
    const options = { env: { ...this.environment(), ...env } };
    const folders = ["--user-data-dir", this.path("user"), "--extensions-dir", this.path("extensions")];
    const packages = [path.resolve(vsix), await this.packageModel()].flatMap((file) => ["--install-extension", file]);
    await promisify(execFile)(which(CODE_SERVER), [...folders, ...packages], options);

    const quiet = ["telemetry", "update-check", "proxy", "workspace-trust"].map((name) => `--disable-${name}`);
    const listen = ["--auth", "none", "--bind-addr", "127.0.0.1:0"];
    const child = spawn(which(CODE_SERVER), [...folders, ...listen, ...quiet], { ...options, detached: true });
    this.process = child;
    let output = "";
    for (const stream of [child.stdout, child.stderr]) stream.on("data", (chunk) => (output += String(chunk)));
    return until("code-server to listen", () => /listening on (http:\S+)/.exec(output)?.[1]);
  }

  async dispose(): Promise<void> {
    if (this.process?.pid && this.process.exitCode === null) {
      process.kill(-this.process.pid, "SIGKILL");
      await once(this.process, "exit");
    }
    fs.rmSync(this.root, { recursive: true, force: true, maxRetries: 10 });
  }

  /** Puts one of this machine's programs on the editor's PATH. */
  install(name: string): void {
    fs.symlinkSync(which(name), this.path(`bin/${name}`));
  }

  /** The interpreter behind any virtual environment, so that only what was packaged can be imported. */
  installPython(): void {
    const python = execFileSync(PYTHON, ["-c", "import sys; print(sys._base_executable)"], { encoding: "utf8" });
    fs.symlinkSync(python.trim(), this.path("bin/python3"));
  }

  private environment(): NodeJS.ProcessEnv {
    return {
      PATH: this.path("bin"),
      HOME: this.home,
      LANG: "C.UTF-8",
      SHELL: which("sh"),
      KEEPLINE_HOME: this.store,
      // On a busy machine, a hook would give up.
      KEEPLINE_HOOK_SECONDS: "9",
      EXTENSIONS_GALLERY: "{}",
      // Without this, VS Code would take its PATH from a login shell.
      VSCODE_CLI: "1",
      [FOLDER_VARIABLE]: this.path("model"),
    };
  }

  private async packageModel(): Promise<string> {
    const [source, cwd] = [path.join(__dirname, "model"), this.path("model/extension")];
    const entryPoints = [path.join(source, "extension.ts")];
    await build({ entryPoints, outdir: cwd, bundle: true, platform: "node", external: ["vscode"] });
    fs.copyFileSync(path.join(source, "package.json"), path.join(cwd, "package.json"));
    fs.writeFileSync(path.join(cwd, ".vscodeignore"), "");
    const packagePath = this.path("model/model.vsix");
    await createVSIX({ cwd, packagePath, dependencies: false, allowMissingRepository: true, skipLicense: true });
    return packagePath;
  }
}

export function which(name: string): string {
  const candidates = (process.env.PATH ?? "").split(path.delimiter).map((folder) => path.resolve(folder, name));
  const found = candidates.find((file) => fs.existsSync(file));
  if (!found) throw new Error(`${name} is not on the PATH; .ci/vscode installs what these tests need`);
  return found;
}

/** What pip and the model's download need to find their way from this machine. */
export function networkVariables(): NodeJS.ProcessEnv {
  return Object.fromEntries(
    Object.entries(process.env).filter(([name]) => /^(PIP_|HF_HUB_|SSL_)|_proxy$|_CA_/i.test(name)),
  );
}
