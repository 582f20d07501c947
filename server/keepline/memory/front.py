"""What the rules may ask of whoever is serving the user."""

import contextlib
import sys
from collections.abc import Callable, Iterator

from keepline.wording import Refusal

Advance = Callable[[int, int], None]  # done, total


class Front:
    """The defaults suit a front with no screen of its own."""

    #: The process serves one call and exits, so nothing can be left to load in the background.
    one_shot = False

    def notify(self, message: str) -> None:
        """Tell the user something that is not the reply to a call."""
        print(f"keepline: {message}", file=sys.stderr)

    @contextlib.contextmanager
    def progress(self, title: str) -> Iterator[Advance]:
        yield lambda done, total: None

    def complete(self, system: str, prompt: str) -> str:
        """Ask the editor's own language model."""
        raise Refusal("invalid", "this client has no language model to lend", "当前客户端没有可用的语言模型")
