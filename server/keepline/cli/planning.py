"""`keepline digest` and `keepline todo`."""

from argparse import ArgumentParser
from collections import Counter
from typing import Any

from keepline.cli.command import Command, Result, Session, UsageError, id_among
from keepline.cli.tables import table
from keepline.model import PERIODS
from keepline.wording import Phrase, one_line

_BARS = "·▁▂▃▄▅▆▇█"


def digest(session: Session) -> int:
    def title(note: Result) -> str:
        return f"{note['title']}{session.say(' (team)', '（团队）') if note['scope'] == 'team' else ''}"

    def sections(result: Result) -> str:
        parts = {
            session.say("Pinned", "置顶"): table(
                (note["id"], title(note), note["summary"]) for note in result["pinned"]
            ),
            session.say("Todos", "待办"): _todos(session, result["todos"]),
            session.say("Tags", "标签"): _tag_tree(result["activeAreas"]["tags"]),
            session.say("Keywords", "关键词"): one_line(", ".join(result["activeAreas"]["keywords"])),
            session.say("Activity", "动态"): _chart(result["activity"]),
            session.say("Recent", "最近"): table(
                (note["date"], note["id"], title(note)) for note in result["recentActivity"]
            ),
        }
        return "".join(f"\n{heading}\n{text}\n" for heading, text in parts.items() if text)

    options = session.options
    arguments = {"period": options.period, "date": options.date, "recentLimit": options.recent}
    result = session.fetch("get_memory_index", arguments)
    if session.on_screen:
        from keepline.cli.screen.reports import show_digest

        return show_digest(session, result, _tag_tree(result["activeAreas"]["tags"]), _chart(result["activity"]))
    return session.show(result, sections)


def todo(session: Session) -> int:
    options = session.options
    when = {"period": options.period, "periodDate": options.date}
    if (options.action == "list") != (options.text is None):
        raise UsageError("use `todo`, `todo add TEXT` or `todo done ID`")
    if options.action == "add":
        note_id = options.note and session.note_id(options.note)
        return session.show(session.call("add_todo", when | {"content": options.text, "memoryId": note_id}))
    if options.action == "done":
        contents = {each["id"]: each["content"] for each in session.call("list_todos").get("todos", ())}
        return session.show(session.call("complete_todo", {"id": id_among(options.text, contents)}))
    listed = session.fetch("list_todos", when | {"includeCompleted": options.all})
    if session.on_screen:
        from keepline.cli.screen.reports import show_todos

        return show_todos(session, listed)
    return session.show(listed, lambda result: _todos(session, result["todos"]))


def _todos(session: Session, todos: list[dict[str, Any]]) -> str:
    def state(todo: dict[str, Any]) -> str:
        return (
            session.say("done", "已完成") if todo["completedAt"] else session.say("overdue", "逾期") * todo["overdue"]
        )

    return table((todo["id"], todo["period"], todo["periodDate"], todo["content"], state(todo)) for todo in todos)


def _tag_tree(tags: list[dict[str, Any]]) -> str:
    """A parent counts its children too."""
    counts: Counter[tuple[str, ...]] = Counter()
    for tag in tags:
        path = tuple(one_line(tag["name"]).split("/"))
        counts.update({path[:depth]: tag["count"] for depth in range(1, len(path) + 1)})

    def branches(parent: tuple[str, ...], indent: str) -> list[str]:
        children = [path for path, _ in counts.most_common() if path[:-1] == parent]
        lines = []
        for path in children:
            joint, below = ("", "") if not parent else ("└ ", "  ") if path == children[-1] else ("├ ", "│ ")
            lines += [f"{indent}{joint}{path[-1]} {counts[path]}", *branches(path, indent + below)]
        return lines

    return "\n".join(branches((), ""))


def _chart(days: list[dict[str, Any]]) -> str:
    most = max(day["count"] for day in days)
    if most == 0:
        return ""
    bars = "".join(_BARS[-(-day["count"] * 8 // most)] for day in days)
    return f"{days[0]['date'][5:]} {bars} {days[-1]['date'][5:]}  Σ {sum(day['count'] for day in days)}"


def _digest_options(parser: ArgumentParser) -> None:
    parser.add_argument("--period", choices=PERIODS, help="default: week")
    parser.add_argument("--date", help="the period's last day (default: today)")
    parser.add_argument("--recent", type=int, metavar="N", help="how many recent notes (default: 5)")


def _todo_options(parser: ArgumentParser) -> None:
    parser.add_argument("action", nargs="?", choices=("list", "add", "done"), default="list")
    parser.add_argument("text", nargs="?", help="the todo to add, or the id or the text of the one that is done")
    parser.add_argument("--period", choices=PERIODS)
    parser.add_argument("--date", help="any day in the period (default: today)")
    parser.add_argument("--note", metavar="NOTE", help="with add: the note that it is about")
    parser.add_argument("--all", action="store_true", help="with list: completed ones too")


COMMANDS = (
    Command(
        "digest",
        Phrase("show pinned notes, todos and recent activity", "显示置顶笔记、待办和最近动态"),
        digest,
        _digest_options,
        examples=("--period month",),
    ),
    Command(
        "todo",
        Phrase("list, add or complete todos", "列出、添加或完成待办"),
        todo,
        _todo_options,
        examples=('add "Renew the certificate" --period week', 'done "Renew the certificate"'),
    ),
)
