import * as vscode from "vscode";
import type { Period, Scope } from "./protocol";

/** Chooses between English and Chinese as the server does: by the setting, else by the display language. */
export function t(en: string, zh: string): string {
  const setting = vscode.workspace.getConfiguration("keepline").get<string>("language", "auto");
  return (setting === "auto" ? vscode.env.language : setting).startsWith("zh") ? zh : en;
}

export function scopeName(scope: Scope): string {
  return { workspace: t("Workspace", "工作区"), global: t("Global", "全局"), scratch: t("Scratch", "临时") }[scope];
}

export function periodName(period: Period): string {
  return { day: t("Day", "日"), week: t("Week", "周"), month: t("Month", "月") }[period];
}

export function resemblance(): string {
  return t("another note may repeat or contradict it", "可能与另一条笔记重复或矛盾");
}

/** The name of a kind, status or relation. One from a newer server shows as it is. */
export function nameOf(term: string): string {
  const names: Record<string, string> = {
    preference: t("Preferences", "偏好"),
    convention: t("Conventions", "约定"),
    procedure: t("Procedures", "流程"),
    pointer: t("Pointers", "指引"),
    pitfall: t("Pitfalls", "陷阱"),
    credential_hint: t("Credential hints", "凭据线索"),
    event: t("Events", "事件"),
    fact: t("Facts", "事实"),
    note: t("Notes", "笔记"),
    overflow: t("Overflow", "溢出"),
    forgotten: t("forgotten", "已归档"),
    expired: t("expired", "已过期"),
    superseded: t("superseded", "已被取代"),
    outdated: t("outdated", "已过时"),
    duplicate: t("duplicate", "重复"),
    conflict: t("conflict", "矛盾"),
    unused: t("unused", "久未使用"),
    supersedes: t("supersedes", "取代"),
    "merged from": t("merged from", "合并自"),
    "conflicts with": t("conflicts with", "矛盾"),
    mentions: t("mentions", "提及"),
  };
  return names[term] ?? term;
}
