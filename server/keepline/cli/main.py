"""The `keepline` command. Only the module of the chosen subcommand is imported, to keep start-up short."""

import argparse
import gc
import importlib
import io
import os
import sys
from collections.abc import Sequence

from keepline import __version__
from keepline.cli.command import Command, Session, UsageError

_MODULES = {
    "notes": ("save", "remember", "update", "forget", "restore", "erase"),
    "finding": ("search", "read", "list", "history"),
    "suggestions": ("suggest", "pending", "keep", "dismiss"),
    "planning": ("digest", "todo"),
    "tidy": ("tidy", "confirm"),
    "exchange": ("import", "export"),
    "maintenance": ("stats", "log", "doctor", "relink"),
    "semantic": ("model", "reindex", "unlearn"),
    "llm": ("llm",),
    "serving": ("lsp", "tools", "demo", "completion"),
    "clients": ("mcp", "setup"),
    "hooks": ("hook",),
}


def main(argv: Sequence[str] | None = None) -> int:
    argv = sys.argv[1:] if argv is None else argv
    _use_utf8()
    gc.set_threshold(10_000)  # at the default of 700, looking for garbage takes a tenth of start-up
    parser = build_parser(argv[0] if argv else "")
    options = parser.parse_args(argv)
    session = Session(options)
    try:
        code: int = options.command.run(session)
        sys.stdout.flush()
    except UsageError as error:
        print(f"keepline {options.command.name}: error: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or Python complains again at exit
        return 0
    finally:
        session.close()
    return code


def build_parser(only: str = "") -> argparse.ArgumentParser:
    """With the name of a subcommand, a parser for that one alone."""
    parser = argparse.ArgumentParser(prog="keepline", description="A project memory for chat assistants.")
    parser.add_argument("--version", action="version", version=f"keepline {__version__}")
    subparsers = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    chosen = [module for module, names in _MODULES.items() if only in names]
    for module in chosen or _MODULES:
        commands: Sequence[Command] = importlib.import_module(f"keepline.cli.{module}").COMMANDS
        for command in commands:
            if not chosen or command.name == only:
                _add(subparsers.add_parser(command.name, help=command.help, description=command.help), command)
    return parser


def _add(parser: argparse.ArgumentParser, command: Command) -> None:
    parser.allow_abbrev = False  # or a later option could break a script that abbreviates
    parser.set_defaults(command=command)
    if command.configure:
        command.configure(parser)
    if command.reports:
        parser.add_argument("--workspace", metavar="DIR", help="the folder to work on (default: the current one)")
        parser.add_argument("--json", action="store_true", help="print the result object")


def _use_utf8() -> None:
    """Whatever the locale says: notes are Unicode, and a pipe on Windows or under LC_ALL=C would refuse them."""
    for stream in (sys.stdin, sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="surrogateescape" if stream is sys.stdin else "replace")
