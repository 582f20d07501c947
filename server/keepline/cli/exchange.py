"""`keepline import` and `keepline export`."""

import os
import sys
from argparse import ArgumentParser
from collections import Counter

from keepline.cli.command import Command, Result, Session, absolute
from keepline.model import STORED_SCOPES
from keepline.operations.exchange import FORMATS
from keepline.wording import Phrase, counted, for_shell, printable

_FILES_SHOWN = 15


def import_(session: Session) -> int:
    options = session.options
    arguments = {"path": _located(options.path), "scope": options.scope, "encoding": options.encoding}
    arguments["backup"] = options.backup
    is_folder = bool(options.path) and (session.folder / (arguments["path"] or "")).is_dir()
    if is_folder and session.interactive and not (options.yes or options.dry_run or options.undo):
        trial = session.call("memory_import", arguments | {"dryRun": True})
        if trial["ok"] and trial["imported"] and not _agrees(session, trial):
            print(session.say("Nothing was imported.", "未导入任何内容。"))
            return 1
    result = session.call("memory_import", arguments | {"dryRun": options.dry_run, "undo": options.undo})
    code = session.show(result)
    if result.get("importId") and not options.json:
        print(session.say("To take it back: keepline import --undo", "如需撤销：keepline import --undo"))
    elif result.get("found") and session.on_screen:
        command = f"keepline import {for_shell(result['found'][0]['path'])} --dry-run"
        print(session.say(f"To see the notes that one would make: {command}", f"预览将生成的笔记：{command}"))
    return code


def export(session: Session) -> int:
    options = session.options
    output = str(absolute(options.output)) if options.output not in (None, "-") else None
    result = session.call(
        "memory_export", {"format": options.format, "output": output, "scope": options.scope, "all": options.all}
    )
    if options.json or "content" not in result:
        return session.show(result)
    # As bytes, so that Windows does not double the line ends of CSV.
    sys.stdout.buffer.write((printable(result["content"]) if sys.stdout.isatty() else result["content"]).encode())
    return 0


def _agrees(session: Session, trial: Result) -> bool:
    files = Counter(note["file"] for note in trial["notes"])
    for file, notes in files.most_common(_FILES_SHOWN):
        print(f"{notes:6}  {printable(file)}")
    if (more := len(files) - _FILES_SHOWN) > 0:
        print(session.say(f"        … and {counted(more, 'more file')}", f"        ……另有 {more} 个文件"))
    return session.confirm(
        f"Import {counted(trial['imported'], 'note')} from {counted(len(files), 'file')}?",
        f"从 {len(files)} 个文件导入 {trial['imported']} 条笔记？",
    )


def _located(path: str | None) -> str | None:
    """From the current folder, as a shell means it; failing that from `--workspace`, as the listing shows it."""
    if not path:
        return None
    return str(absolute(path)) if os.path.lexists(absolute(path)) else path


def _import_options(parser: ArgumentParser) -> None:
    parser.add_argument("path", nargs="?", help="a file or a folder; leave it out to list what could be imported")
    parser.add_argument("--dry-run", action="store_true", help="show the notes and write nothing")
    parser.add_argument("--scope", choices=STORED_SCOPES, help="global is read from every workspace")
    parser.add_argument("--backup", action="store_true", help="restore your own export whole: global, pinned, erased")
    parser.add_argument("--yes", action="store_true", help="import a folder without asking")
    parser.add_argument("--undo", nargs="?", const="last", metavar="ID", help="take back the last import, or this one")
    parser.add_argument("--encoding", metavar="NAME", help="of files that are not Unicode, such as gbk or cp1252")


def _export_options(parser: ArgumentParser) -> None:
    parser.add_argument("--format", choices=FORMATS, help="default: json, which holds everything in the scope")
    parser.add_argument("--all", action="store_true", help="also write back notes that a colleague removed there")
    parser.add_argument("--output", metavar="PATH", help="a file, or a folder for markdown (default: standard output)")
    parser.add_argument("--scope", choices=STORED_SCOPES, help="default: workspace")


COMMANDS = (
    Command(
        "import",
        Phrase("make notes from rule files, other memories or an export", "从规则文件、其他记忆或导出文件生成笔记"),
        import_,
        _import_options,
        examples=("", "AGENTS.md --dry-run", "--undo"),
    ),
    Command(
        "export",
        Phrase("write the notes as JSON, Markdown, CSV or XML", "把笔记导出为 JSON、Markdown、CSV 或 XML"),
        export,
        _export_options,
        examples=("--output notes.json", "--format markdown --output notes"),
    ),
)
