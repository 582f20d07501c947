"""Subcommands for suggestions."""

from argparse import ArgumentParser

from keepline.cli import options as shared
from keepline.cli.command import Command, Result, Session, UsageError
from keepline.wording import one_line


def suggest(session: Session) -> int:
    def how_to_keep(result: Result) -> str:
        return f"keepline keep {result['suggestionId']}" if result["asked"] else ""

    return session.show(session.call("memory_suggest", shared.note_arguments(session.options)), how_to_keep)


def pending(session: Session) -> int:
    return session.show(session.call("memory_pending"), _drafts)


def keep(session: Session) -> int:
    return _decide(session, "memory_keep")


def dismiss(session: Session) -> int:
    return _decide(session, "memory_dismiss")


def _decide(session: Session, operation: str) -> int:
    suggestion_id = session.options.id
    if suggestion_id is None:
        waiting = session.call("memory_pending")
        if not waiting["ok"]:
            return session.show(waiting)
        if len(waiting["suggestions"]) > 1:
            raise UsageError(f"several suggestions are waiting; give the id of one\n{_drafts(waiting)}")
        if not waiting["suggestions"]:
            return session.show(waiting | {"ok": False, "code": "not_found"})
        suggestion_id = waiting["suggestions"][0]["suggestionId"]
    return session.show(session.call(operation, {"suggestionId": suggestion_id}))


def _drafts(result: Result) -> str:
    lines = []
    for draft in result["suggestions"]:
        lines.append(f"{draft['suggestionId']}  {one_line(draft['title'])} | {one_line(draft['summary'])}")
        lines += [f"    {one_line(line)}" for line in draft["body"].splitlines()]
    return "\n".join(lines)


def _optional_id(parser: ArgumentParser) -> None:
    parser.add_argument("id", nargs="?", help="the suggestion's id (default: the only one waiting)")


COMMANDS = (
    Command("suggest", "offer a note, which waits for Keep", suggest, shared.add_new_note),
    Command("pending", "show the suggestions that are waiting", pending),
    Command("keep", "make a suggestion a note", keep, _optional_id),
    Command("dismiss", "erase a suggestion", dismiss, _optional_id),
)
