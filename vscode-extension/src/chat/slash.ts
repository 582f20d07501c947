/** The participant's commands. None of them calls a model. */

import * as vscode from "vscode";
import { PERIODS, type Note, type Target } from "../protocol";
import { clip, commandLink, literal, plain } from "../text";
import { nameOf, resemblance, t } from "../wording";
import { outcomeOf, showText, type Outcome, type Turn } from "./turn";
import { lastWritten, written } from "./written";

export const SLASH_COMMANDS: Record<string, (turn: Turn) => Promise<Outcome>> = { save, search, forget, digest };

async function save(turn: Turn): Promise<Outcome> {
  const result = await turn.server.call("memory_remember", { text: turn.request.prompt, workspace: turn.workspace });
  showText(turn, result.ok && result.similar.length > 0 ? `${result.row} · ${resemblance()}` : result.row);
  return result.ok ? { saved: written(result.id, turn.workspace) } : {};
}

async function search(turn: Turn): Promise<Outcome> {
  const { server, workspace, request, stream } = turn;
  const result = await server.call("memory_search", { query: request.prompt, workspace });
  showText(turn, result.row);
  for (const { id, weak } of result.ok ? result.hits : []) {
    const found = await server.call("memory_get", { id, workspace });
    if (!found.ok) continue;
    const { title, summary, outdated } = found.note;
    const doubts = [weak && t("weak match", "弱匹配"), outdated && nameOf("outdated")].filter(Boolean).join(", ");
    const link = commandLink(title, "keepline.open", { id, workspace });
    const line = new vscode.MarkdownString(`- ${link} · ${literal(summary)}${doubts && ` *(${doubts})*`}\n`);
    line.isTrusted = { enabledCommands: ["keepline.open"] };
    stream.markdown(line);
  }
  return {};
}

/** An id or an exact title is archived at once, as is the chat's last save or Keep. Mere matches are only offered. */
async function forget(turn: Turn): Promise<Outcome> {
  const { server, state, history, workspace, stream } = turn;
  const words = turn.request.prompt.trim();
  const { target, candidates } = words
    ? await identify(turn, words)
    : { target: lastWritten(state, history.map(outcomeOf)), candidates: [] };
  if (target) {
    const result = await server.call("memory_forget", target);
    showText(turn, result.row);
    if (result.ok) stream.button({ title: t("Undo", "撤销"), command: "keepline.restore", arguments: [target] });
  } else if (candidates.length > 0) {
    showText(turn, t("Which note?", "哪一条？"));
    for (const note of candidates) {
      const name = plain(clip(note.title, 40));
      const title = t(`Forget "${name}"`, `归档「${name}」`);
      stream.button({ title, command: "keepline.forget", arguments: [{ id: note.id, workspace }] });
    }
  } else {
    showText(
      turn,
      t("No such note. Give its title, its id or words from it.", "没有这条笔记。请给出标题、id 或关键词。"),
    );
  }
  return {};
}

async function identify({ server, workspace }: Turn, words: string): Promise<{ target?: Target; candidates: Note[] }> {
  const byId = { id: words, workspace };
  if ((await server.call("memory_get", byId)).ok) return { target: byId, candidates: [] };
  const found = await server.call("memory_browse", { query: words, limit: 4, workspace });
  const candidates = found.ok ? found.notes : [];
  const [named, namesake] = candidates.filter(({ title }) => title.toLowerCase() === words.toLowerCase());
  return named && !namesake ? { target: { id: named.id, workspace }, candidates } : { candidates };
}

async function digest(turn: Turn): Promise<Outcome> {
  const asked = turn.request.prompt.trim().toLowerCase();
  const period = asked ? PERIODS.find((name) => name === asked) : "week";
  if (period) showText(turn, (await turn.server.call("get_memory_index", { period, workspace: turn.workspace })).text);
  else showText(turn, t("/digest takes day, week or month.", "/digest 的参数为 day、week 或 month。"));
  return {};
}
