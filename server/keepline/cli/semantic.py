"""`keepline model`, `reindex` and `unlearn`."""

from argparse import ArgumentParser

from keepline.cli.command import Command, Session, UsageError, absolute


def model(session: Session) -> int:
    action, source = session.options.action, session.options.source
    if source is not None and action != "download":
        raise UsageError("only download takes a FOLDER")
    return session.show(session.call(f"model_{action}", {"source": source and str(absolute(source))}))


def _model_options(parser: ArgumentParser) -> None:
    parser.add_argument("action", nargs="?", default="status", choices=("download", "status", "remove"))
    parser.add_argument(
        "source", nargs="?", metavar="FOLDER", help="a copy of the model's files, in place of the hub or HF_ENDPOINT"
    )


COMMANDS = (
    Command("model", "download, inspect or remove the model for search by meaning", model, _model_options),
    Command(
        "reindex",
        "rebuild the search index, and embed the notes that wait",
        lambda session: session.show(session.call("memory_reindex")),
    ),
    Command(
        "unlearn",
        "reset what search has learnt from use",
        lambda session: session.show(session.call("memory_unlearn")),
    ),
)
