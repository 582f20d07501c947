"""Subcommands for suggestions."""

from argparse import ArgumentParser

from keepline.cli import options as shared
from keepline.cli.command import Command, Result, Session, UsageError, id_among
from keepline.wording import Phrase, one_line


def suggest(session: Session) -> int:
    def how_to_keep(result: Result) -> str:
        return f"keepline keep {result['suggestionId']}" if result["asked"] else ""

    return session.show(session.call("memory_suggest", shared.note_arguments(session.options)), how_to_keep)


def pending(session: Session) -> int:
    result = session.fetch("memory_pending")
    if session.on_screen:
        from keepline.cli.screen.notes import show_suggestions

        return show_suggestions(session, result)
    return session.show(result, _drafts)


def keep(session: Session) -> int:
    return _decide(session, "memory_keep")


def dismiss(session: Session) -> int:
    return _decide(session, "memory_dismiss")


def _decide(session: Session, operation: str) -> int:
    name, waiting = session.options.id, session.call("memory_pending")
    titles = {draft["suggestionId"]: draft["title"] for draft in waiting.get("suggestions", ())}
    if name is None and len(titles) > 1:
        raise UsageError(f"several suggestions are waiting; give the id of one\n{_drafts(waiting)}")
    if name is None and not titles:
        return session.show(waiting | {"ok": False, "code": "not_found"} if waiting["ok"] else waiting)
    suggestion_id = next(iter(titles)) if name is None else id_among(name, titles)
    return session.show(session.call(operation, {"suggestionId": suggestion_id}))


def _drafts(result: Result) -> str:
    lines = []
    for draft in result["suggestions"]:
        mark = " (team)" * (draft["scope"] == "team")
        lines.append(f"{draft['suggestionId']}  {one_line(draft['title'])} | {one_line(draft['summary'])}{mark}")
        lines += [f"    {one_line(line)}" for line in draft["body"].splitlines()]
    return "\n".join(lines)


def _optional_id(parser: ArgumentParser) -> None:
    parser.add_argument("id", nargs="?", metavar="SUGGESTION", help="its id or title (default: the only one waiting)")


COMMANDS = (
    Command(
        "suggest",
        Phrase("offer a note, which waits for Keep", "提议一条笔记，等待保留"),
        suggest,
        shared.add_new_note,
        examples=('"Flaky checkout test" "A clock that must be frozen"',),
    ),
    Command("pending", Phrase("show the suggestions that are waiting", "显示等待确认的建议"), pending),
    Command(
        "keep",
        Phrase("make a suggestion a note", "把建议保留为笔记"),
        keep,
        _optional_id,
        examples=("", '"Flaky checkout test"'),
    ),
    Command(
        "dismiss",
        Phrase("erase a suggestion", "删除一条建议"),
        dismiss,
        _optional_id,
        examples=("", '"Flaky checkout test"'),
    ),
)
