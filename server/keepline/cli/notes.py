"""Subcommands that write, change and remove notes."""

from argparse import ArgumentParser
from typing import Any

from keepline.cli import options as shared
from keepline.cli.command import Command, Session, UsageError
from keepline.model import STORED_SCOPES
from keepline.wording import Phrase

_CLEARABLE = ("body", "kind", "tags", "files", "when", "importance", "confidence", "expires")


def save(session: Session) -> int:
    replaces = session.options.replaces and session.note_id(session.options.replaces)
    return session.show(session.call("memory_write", shared.note_arguments(session.options) | {"replaces": replaces}))


def remember(session: Session) -> int:
    return session.show(session.call("memory_remember", shared.note_arguments(session.options)))


def update(session: Session) -> int:
    options = session.options
    arguments = shared.note_arguments(options) | dict.fromkeys(options.clear or ())
    if not arguments:
        raise UsageError("give something to change, such as --summary or --pin")
    which = {"id": session.note_id(options.id), "ifVersion": options.if_version}
    return session.show(session.call_as_given("memory_update", arguments | which))


def forget(session: Session) -> int:
    return _for_each_note(session, "memory_forget", {})


def restore(session: Session) -> int:
    options = session.options
    if options.version is not None and len(options.ids) > 1:
        raise UsageError("--version goes with one note")
    return _for_each_note(session, "memory_restore", {"version": options.version})


def _for_each_note(session: Session, operation: str, arguments: dict[str, Any]) -> int:
    """Every name is looked up first, so that one which fits several notes stops the command before it acts."""
    ids = dict.fromkeys(map(session.note_id, session.options.ids))
    results = [session.call(operation, arguments | {"id": note_id}) for note_id in ids]
    if session.options.json and len(session.options.ids) > 1:
        telling = next((result for result in results if not result["ok"]), results[0])
        return session.show(telling | {"results": results})
    return max(map(session.show, results))


def erase(session: Session) -> int:
    options = session.options
    scope = options.scope or "workspace"
    if not options.yes:
        if not session.interactive:
            raise UsageError("erasing can't be undone; confirm it with --yes")
        what = session.say(
            f"every note, todo and log entry of the {scope} scope", f" {scope} 范围的全部笔记、待办和记录"
        )
        if options.id:
            found = session.fetch("memory_get", {"id": options.id, "prefix": False})
            options.id = found["note"]["id"]  # the one that was shown, whatever takes its title meanwhile
            print(found["row"])
            what = session.say("this note, its history and its backups", "这条笔记及其历史和备份")
        if not session.confirm(f"Erase {what} for good?", f"彻底删除{what}？"):
            return 1
    arguments = {"id": options.id, "scope": options.scope} if options.id else {"all": True, "scope": scope}
    return session.show(session.call("memory_erase", arguments))


def _save_options(parser: ArgumentParser) -> None:
    shared.add_new_note(parser)
    parser.add_argument("--append", action="store_const", const=True, help="add to the note's body, tags and cues")
    parser.add_argument("--replaces", metavar="NOTE", help="archive the note that this one makes wrong")
    shared.add_verbatim(parser)


def _remember_options(parser: ArgumentParser) -> None:
    parser.add_argument("text", nargs="?", help="free text; - reads standard input; with none, the lines of --file")
    shared.add_filing(parser)
    shared.add_verbatim(parser)


def _update_options(parser: ArgumentParser) -> None:
    shared.add_id(parser)
    parser.add_argument("--title")
    parser.add_argument("--summary")
    shared.add_details(parser)
    shared.add_verbatim(parser)
    parser.add_argument("--clear", action="append", choices=_CLEARABLE, help="empty a field; repeatable")
    parser.add_argument("--if-version", type=int, metavar="N", help="refuse if the note has changed since version N")


def _restore_options(parser: ArgumentParser) -> None:
    shared.add_ids(parser)
    parser.add_argument("--version", type=int, metavar="N", help="go back to this version of it")


def _erase_options(parser: ArgumentParser) -> None:
    target = parser.add_mutually_exclusive_group(required=True)
    target.add_argument("id", nargs="?", metavar="NOTE", help="its whole id, or its title")
    target.add_argument("--all", action="store_true", help="everything in one scope")
    parser.add_argument("--scope", choices=STORED_SCOPES, help="with --all (default: workspace)")
    shared.add_yes(parser)


COMMANDS = (
    Command(
        "save",
        Phrase("save a note, or update the one with this title", "保存笔记，或更新同标题的笔记"),
        save,
        _save_options,
        examples=('"Package manager" "pnpm 9, never npm" --tag tooling', '"Releases" "The steps" --body - < steps.md'),
    ),
    Command(
        "remember",
        Phrase("save free text, with a derived title and summary", "保存一段文字，自动生成标题和摘要"),
        remember,
        _remember_options,
        examples=('"The staging database is reset every Monday"', "--file src/billing.py:12-30"),
    ),
    Command(
        "update",
        Phrase("change a note's fields", "修改笔记的字段"),
        update,
        _update_options,
        examples=('"Package manager" --pin', '"Package manager" --summary "pnpm 10" --clear body'),
    ),
    Command(
        "forget", Phrase("archive notes", "归档笔记"), forget, shared.add_ids, examples=('"Package manager" k3f9',)
    ),
    Command(
        "restore",
        Phrase("bring back archived notes, or an earlier version", "恢复已归档的笔记，或早先的版本"),
        restore,
        _restore_options,
        examples=('"Package manager" k3f9', '"Package manager" --version 2'),
    ),
    Command(
        "erase",
        Phrase("destroy a note in every file, backups included", "从所有文件和备份中彻底删除笔记"),
        erase,
        _erase_options,
        examples=('"Package manager"', "--all --scope global --yes"),
    ),
)
