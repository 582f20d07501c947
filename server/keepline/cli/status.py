"""Bare `keepline`: the state of this workspace, and the commands that are of use in that state."""

from collections.abc import Iterator
from typing import NamedTuple

from keepline.cli.command import Command, Result, Session
from keepline.cli.tables import table
from keepline.wording import Phrase, counted, for_shell, one_line

_NEWEST = 3


class Overview(NamedTuple):
    place: str
    counts: list[str]
    newest: list[Result]
    commands: list[tuple[str, str]]  # what follows `keepline`, and why to run it


def status(session: Session) -> int:
    stats = session.fetch("memory_stats")
    if session.options.json:
        return session.show(stats)
    newest = session.fetch("memory_list", {"scope": "all", "status": "live", "limit": _NEWEST})
    commands = [*_waiting(session, stats), *_everyday(session, stats, has_notes=bool(newest["total"]))]
    overview = Overview(str(session.folder), list(_counts(session, stats)), newest["notes"], commands)
    if session.on_screen:
        from keepline.cli.screen.reports import show_status

        return show_status(session, stats, overview)
    steps = table((f"keepline {words}", why) for words, why in commands)
    print(stats["row"], one_line(overview.place), " · ".join(overview.counts), "", steps, sep="\n")
    return 0


def _counts(session: Session, stats: Result) -> Iterator[str]:
    own = stats["notes"]["active"] + stats["notes"]["overflow"]
    archived, recalled = sum(stats["notes"].values()) - own, stats["recall"]["shown"]
    yield session.say(f"{own} in this workspace", f"本工作区 {own} 条")
    for count, en, zh in (
        (stats.get("team"), "{} shared with the team", "团队 {} 条"),
        (stats["global"], "{} global", "全局 {} 条"),
        (archived, "{} archived", "已归档 {} 条"),
        (recalled, "{} recalled lately", "最近带入 {} 次"),
    ):
        if count:
            yield session.say(en, zh).format(count)


def _waiting(session: Session, stats: Result) -> Iterator[tuple[str, str]]:
    """What needs the user's decision."""
    say = session.say
    for old in session.call("memory_former").get("former", ())[:1]:
        left = say(f"bring {counted(old['notes'], 'note')} from there", f"迁入那里的 {old['notes']} 条笔记")
        yield f"relink {for_shell(old['path'])}", left
    team = session.call("memory_team")
    if team["ok"] and not team["declined"] and (count := len(team["waiting"])):
        yield "team", say(f"{counted(count, 'team note')} to look at and trust", f"{count} 条团队笔记等待查看和信任")
    elif team["ok"] and team["trusted"] and (count := len(team["problems"] + team["outdated"])):
        yield "team", say(f"{counted(count, 'problem')} in team notes", f"团队笔记有 {count} 个问题")
    if count := stats["suggestions"]:
        yield "pending", say(f"{counted(count, 'suggestion')} to keep or dismiss", f"{count} 条建议等待保留或忽略")
    if count := stats["todos"]:
        yield "todo", say(counted(count, "open todo"), f"{count} 条未完成的待办")


def _everyday(session: Session, stats: Result, *, has_notes: bool) -> Iterator[tuple[str, str]]:
    say = session.say
    if has_notes:
        yield "search WORDS", say("find notes", "查找笔记")
        yield "list", say("browse them all", "浏览全部笔记")
    yield "remember TEXT", say("save a note", "保存一条笔记")
    if not has_notes:
        yield "import", say("make notes from this project's rule files", "从本项目的规则文件生成笔记")
    if not stats["recall"]["shown"]:
        yield "setup", say("connect an assistant, or see which are connected", "连接助手，或查看已连接的助手")
    yield "--help", say("every command", "全部命令")


COMMANDS = (
    Command(
        "status",
        Phrase(
            "show this workspace's state and what to do next (the default)", "显示本工作区的状态和下一步（默认命令）"
        ),
        status,
    ),
)
