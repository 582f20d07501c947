/** Team notes: sharing one, and trusting those that came with a repository. */

import * as path from "node:path";
import * as vscode from "vscode";
import type { App } from "../app";
import { coalesce } from "../coalesce";
import { command, confirm, inform, warn } from "../messages";
import type { InWorkspace, Success, Target, TeamFile } from "../protocol";
import { noteUri } from "../views/addresses";
import type { Item, Page } from "../views/pages";
import { closeSaved, openAt, tabsShowing } from "../views/tabs";
import { counted, t } from "../wording";

const OFFERED = "team.offered";
const LONGEST_IN_DIALOG = 1200;
const NAMED = 8;

export function registerTeamCommands(app: App): void {
  const inFolder =
    (action: (workspace: string | undefined) => Promise<unknown>) =>
    (...given: (InWorkspace | undefined)[]) =>
      given.length === 0 ? action(app.folders.workspace) : given[0] && action(given[0].workspace);
  app.register({
    reviewTeam: inFolder((workspace) => review(app, workspace)),
    trustTeam: inFolder((workspace) => setTrust(app, workspace, true)),
    untrustTeam: inFolder((workspace) => setTrust(app, workspace, false)),
    openTeamFile: ({ uri, line = 1 }: TeamFile & { line?: number }) => openAt(vscode.Uri.parse(uri), line),
  });
  const follow = coalesce(() => followTeams(app));
  app.own(
    app.workTree.onDidChangeTeam(() => app.server.catchUp()),
    app.server.onDidChange(follow),
    app.folders.onDidChange(follow),
    vscode.workspace.onDidGrantWorkspaceTrust(follow),
  );
}

export async function share(app: App, target: Target): Promise<void> {
  let insist = false;
  let trial = await app.server.call("memory_share", { ...target, dryRun: true });
  if (!trial.ok && trial.code === "personal") {
    const question = t("Share a note that holds personal data?", "这条笔记含有个人信息，仍要共享？");
    if (!(await confirm(question, trial.row, t("Share Anyway", "仍要共享")))) return;
    insist = true;
    trial = await app.server.call("memory_share", { ...target, dryRun: true, insist });
  }
  if (!trial.ok) {
    const look = { [t("Review Team Notes", "查看团队笔记")]: command("keepline.reviewTeam", target) };
    return warn(trial.row, trial.code === "untrusted" ? look : {});
  }

  if ((await app.ask("memory_get", target))?.note.file) return inform(trial.row);

  const { file, content, ignored } = trial;
  const fits = content.length <= LONGEST_IN_DIALOG;
  if (!fits) await app.reports.show(path.basename(file), content, target);
  const readers = t(
    "Whoever has the repository can read it once you commit it.",
    "提交后，能访问此仓库的人都可以看到。",
  );
  const detail = `${fits ? content.trim() : t("Its text is open in the editor.", "其内容已在编辑器中打开。")}\n\n${ignored ? trial.row : readers}`;
  const question = app.folders.label(t(`Write ${file}?`, `写入 ${file}？`), target.workspace);
  if (await confirm(question, detail, t("Share", "共享"))) await app.act("memory_share", { ...target, insist });
}

export async function unshare(app: App, target: Target): Promise<void> {
  const note = (await app.ask("memory_get", target))?.note;
  if (!note) return;
  if (!note.file) return inform(t(`"${note.title}" is not a team note.`, `「${note.title}」不是团队笔记。`));
  const detail = t(
    "The note stays yours. Your team loses it once you commit that, and git's history keeps it.",
    "笔记仍归你所有。提交后团队将不再有这条笔记，但 git 历史中仍会保留。",
  );
  const agreed = await confirm(t(`Remove ${note.file}?`, `删除 ${note.file}？`), detail, t("Unshare", "取消共享"));
  if (!agreed || !(await app.act("memory_share", { ...target, scope: "workspace" }))) return;
  const file = noteUri(note, target.workspace);
  if (tabsShowing(file).length > 0) await vscode.commands.executeCommand("keepline.open", target);
  await closeSaved(file);
}

async function followTeams(app: App): Promise<void> {
  const watched: string[] = [];
  for (const workspace of vscode.workspace.isTrusted ? app.folders.workspaces : []) {
    if (!workspace) continue;
    const team = await app.server.call("memory_team", { workspace });
    if (!team.ok) continue;
    watched.push(...team.folders);
    await offerTrust(app, workspace, team);
  }
  app.workTree.watchTeam(watched);
}

/** Once a folder. After that, the Memory view has a row for as long as notes wait. */
async function offerTrust(app: App, workspace: string, team: Success<"memory_team">): Promise<void> {
  if (team.declined || team.waiting.length === 0 || !(await isFirstMention(app, workspace))) return;
  inform(app.folders.label(offerLine(team), workspace), {
    [t("Trust", "信任")]: command("keepline.trustTeam", { workspace }),
    [t("Look First", "先看看")]: command("keepline.reviewTeam", { workspace }),
  });
}

async function isFirstMention({ context }: App, workspace: string): Promise<boolean> {
  const key = `${OFFERED}.${workspace}`;
  if (context.globalState.get(key)) return false;
  await context.globalState.update(key, true);
  return true;
}

function offerLine({ waiting }: Success<"memory_team">): string {
  const offer = t(
    `Use this repository's ${counted(waiting.length, "team note")}?`,
    `使用此仓库的 ${String(waiting.length)} 条团队笔记？`,
  );
  const always = waiting.filter((note) => note.always).map(({ title }) => t(`"${title}"`, `「${title}」`));
  if (always.length === 0) return offer;
  const rest = String(always.length - NAMED);
  const names =
    always.slice(0, NAMED).join(t(", ", "")) +
    (always.length > NAMED ? t(` and ${rest} more`, `和另外 ${rest} 条`) : "");
  return offer + t(` Every chat would start with ${names}.`, `每次对话都会先带上${names}。`);
}

async function setTrust(app: App, workspace: string | undefined, trust: boolean): Promise<void> {
  if (await app.act("memory_team", { trust, workspace })) await app.server.catchUp();
}

async function review(app: App, workspace: string | undefined): Promise<void> {
  const report = () => app.server.call("memory_team", { workspace });
  const draw = async (): Promise<Page> => {
    const team = await report();
    const title = app.folders.label(team.row, workspace);
    if (!team.ok) return { title, sections: [] };
    const link = (text: string, argument: object) => ({ text, command: "keepline.openTeamFile", argument });
    const waiting = (always: boolean) =>
      team.waiting
        .filter((note) => note.always === always)
        .map((note): Item => [link(note.title, { uri: note.uri }), ` · ${note.summary}`]);
    const problems = team.problems.map(({ file, uri, line, reason }): Item => [
      link(`${file}:${String(line)}`, { uri, line }),
      ` · ${reason}`,
    ]);
    const sections = [
      {
        heading: t("Given to the assistant at the start of every chat", "每次对话开始时提供给助手"),
        items: waiting(true),
      },
      { heading: t("Searched, and recalled when they match", "可被检索，匹配时带入"), items: waiting(false) },
      { heading: t("Left out", "未载入"), items: problems },
    ];
    return { title, sections };
  };
  await app.reports.showLive(t("Team notes", "团队笔记"), draw, { workspace }, async () => {
    const team = await report();
    if (!team.ok) return [];
    const [title, command] = team.trusted
      ? [t("Withdraw trust", "撤回信任"), "keepline.untrustTeam"]
      : [t("✓ Trust these notes", "✓ 信任这些笔记"), "keepline.trustTeam"];
    return [{ title, command, arguments: [{ workspace }] }];
  });
}
