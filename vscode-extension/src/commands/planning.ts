import * as vscode from "vscode";
import type { App } from "../app";
import { inform } from "../messages";
import { PERIODS, type Period, type Target } from "../protocol";
import { plain } from "../text";
import { t } from "../wording";

export function registerPlanningCommands(app: App): void {
  app.register({
    digest: () => digest(app),
    addTodo: () => addTodo(app, undefined),
    addTodoForNote: (note?: Target) => note && addTodo(app, note.id),
    completeTodo: () => completeTodo(app),
  });
}

async function digest(app: App): Promise<void> {
  const period = await pickPeriod(t("A digest of…", "概览的时间范围"));
  const result = period && (await app.ask("get_memory_index", { period }));
  if (result) await app.reports.show(t("Digest", "概览"), result.text);
}

async function addTodo(app: App, memoryId: string | undefined): Promise<void> {
  const content = await vscode.window.showInputBox({ prompt: t("What is to be done?", "要做什么？") });
  const period = content && (await pickPeriod(t("When?", "何时完成？")));
  if (period) await app.act("add_todo", { content, period, ...(memoryId && { memoryId }) });
}

async function completeTodo(app: App): Promise<void> {
  const todos = (await app.ask("list_todos", {}))?.todos;
  if (!todos) return;
  if (todos.length === 0) return inform(t("There are no open todos.", "没有未完成的待办。"));
  const items = todos.map(({ id, content, periodDate }) => ({ id, label: plain(content), description: periodDate }));
  const picked = await vscode.window.showQuickPick(items, { placeHolder: t("Which is done?", "哪一项已完成？") });
  if (picked) await app.act("complete_todo", { id: picked.id });
}

async function pickPeriod(placeHolder: string): Promise<Period | undefined> {
  const labels = { day: t("Today", "今天"), week: t("This week", "本周"), month: t("This month", "本月") };
  const items = PERIODS.map((period) => ({ label: labels[period], period }));
  return (await vscode.window.showQuickPick(items, { placeHolder }))?.period;
}
