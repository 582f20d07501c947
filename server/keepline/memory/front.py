"""What the rules may ask of whoever is serving the user."""

import contextlib
import sys
from collections.abc import Callable, Iterator
from pathlib import Path

Advance = Callable[[int, int], None]  # done, total


class Front:
    """The defaults suit a front with no screen of its own."""

    #: The process serves one call and exits, so nothing can be left to load in the background.
    one_shot = False
    lends_model = False

    def notify(self, message: str) -> None:
        """Tell the user something that is not the reply to a call."""
        print(f"keepline: {message}", file=sys.stderr)

    @contextlib.contextmanager
    def progress(self, title: str) -> Iterator[Advance]:
        yield lambda done, total: None

    def announce_change(self, folder: Path | None) -> None:
        """A note has changed, by work that no call was waiting for."""

    def complete(self, system: str, prompt: str, timeout: float) -> str:
        """Ask the editor's own language model, where `lends_model` says that there is one."""
        raise NotImplementedError
