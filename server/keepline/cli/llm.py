"""`keepline llm`: consent to the configured language model, and catching up on the notes it has not seen."""

from argparse import ArgumentParser

from keepline.cli.command import Command, Session, UsageError

_GRANTS = {"status": None, "allow": True, "withdraw": False}


def llm(session: Session) -> int:
    action, note_id = session.options.action, session.options.id
    if action == "enrich":
        return session.show(session.call("memory_enrich", {"id": note_id}))
    if note_id is not None:
        raise UsageError("only enrich takes an ID")
    return session.show(session.call("llm_consent", {"grant": _GRANTS[action]}))


def _options(parser: ArgumentParser) -> None:
    parser.add_argument(
        "action",
        nargs="?",
        default="status",
        choices=(*_GRANTS, "enrich"),
        help="allow or withdraw consent to send notes to the model in config.toml, or ask it about notes now",
    )
    parser.add_argument("id", nargs="?", metavar="ID", help="the note to enrich (default: all that it has not seen)")


COMMANDS = (Command("llm", "allow, stop or use a language model for better metadata", llm, _options),)
