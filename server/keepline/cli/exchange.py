"""`keepline import` and `keepline export`."""

import os
import sys
from argparse import ArgumentParser

from keepline.cli.command import Command, Session, absolute
from keepline.cli.options import STORED_SCOPES
from keepline.operations.exchange import FORMATS
from keepline.wording import printable


def import_(session: Session) -> int:
    options = session.options
    arguments = {"dryRun": options.dry_run, "scope": options.scope, "encoding": options.encoding}
    return session.show(session.call("memory_import", arguments | {"path": _located(options.path)}))


def export(session: Session) -> int:
    options = session.options
    output = str(absolute(options.output)) if options.output not in (None, "-") else None
    result = session.call("memory_export", {"format": options.format, "output": output, "scope": options.scope})
    if options.json or "content" not in result:
        return session.show(result)
    # As bytes, so that Windows does not double the line ends of CSV.
    sys.stdout.buffer.write((printable(result["content"]) if sys.stdout.isatty() else result["content"]).encode())
    return 0


def _located(path: str | None) -> str | None:
    """From the current folder, as a shell means it; failing that from `--workspace`, as the listing shows it."""
    if not path:
        return None
    return str(absolute(path)) if os.path.lexists(absolute(path)) else path


def _import_options(parser: ArgumentParser) -> None:
    parser.add_argument("path", nargs="?", help="a file or a folder; leave it out to list what could be imported")
    parser.add_argument("--dry-run", action="store_true", help="show the notes and write nothing")
    parser.add_argument("--scope", choices=STORED_SCOPES, help="global is read from every workspace")
    parser.add_argument("--encoding", metavar="NAME", help="of files that are not Unicode, such as gbk or cp1252")


def _export_options(parser: ArgumentParser) -> None:
    parser.add_argument("--format", choices=FORMATS, help="default: json, which holds everything in the scope")
    parser.add_argument("--output", metavar="PATH", help="a file, or a folder for markdown (default: standard output)")
    parser.add_argument("--scope", choices=STORED_SCOPES, help="default: workspace")


COMMANDS = (
    Command("import", "make notes from rule files, other memories or an export", import_, _import_options),
    Command("export", "write the notes as JSON, Markdown, CSV or XML", export, _export_options),
)
