"""`keepline hook`: recall for assistants that run a command when a chat starts, or with each message.

A hook that fails can block the user's message, so whatever goes wrong, this prints no context and exits with 0.
"""

import json
import sys
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from keepline import diagnostics
from keepline.cli.command import Command, Session

_EVENTS = {"start": "SessionStart", "prompt": "UserPromptSubmit"}


def hook(session: Session) -> int:
    words = session.options.words
    if {"-h", "--help"} & {*words}:
        session.options.print_help()
        return 0
    moment = next((word for word in words if word in _EVENTS), None)
    if moment is None or sys.stdin is None or sys.stdin.isatty():
        print("usage: keepline hook start|prompt, with the assistant's JSON on standard input", file=sys.stderr)
        return 0
    try:
        context = _context(session, moment, _read_event())
    except Exception as error:
        diagnostics.log_failure(f"hook {moment}", error)
        return 0
    if context:
        print(json.dumps({"hookSpecificOutput": {"hookEventName": _EVENTS[moment], "additionalContext": context}}))
    return 0


def _read_event() -> dict[str, Any]:
    try:
        event = json.loads(sys.stdin.read().removeprefix("\ufeff"))  # PowerShell's pipes start with that mark
    except (ValueError, RecursionError):
        return {}
    return event if isinstance(event, dict) else {}


def _context(session: Session, moment: str, event: dict[str, Any]) -> str | None:
    cwd, prompt = event.get("cwd"), event.get("prompt")
    if not (isinstance(cwd, str) and Path(cwd).is_absolute() and Path(cwd).is_dir()):
        return None
    session.options.workspace = cwd
    session.runtime.client = "hook"
    if moment == "prompt":
        return session.call("memory_recall", {"message": prompt}).get("context") if isinstance(prompt, str) else None
    return session.call("get_memory_index").get("context")


def _options(parser: ArgumentParser) -> None:
    # A usage error exits with 2, which an assistant takes as "block this message". So any word is accepted, and none
    # is read as an option: no argument can start with a NUL.
    parser.add_argument(
        "words", nargs="*", metavar="start|prompt", help="start gives the digest; prompt gives confident hits"
    )
    parser.prefix_chars = "\0"
    parser.set_defaults(print_help=parser.print_help)


COMMANDS = (Command("hook", "add notes to an assistant's context, from its hooks", hook, _options, reports=False),)
