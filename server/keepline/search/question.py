from typing import NamedTuple


class Question(NamedTuple):
    text: str
    limit: int = 4
    kind: str | None = None
    tags: tuple[str, ...] = ()  # a note needs each of them, or a child of it
    since: float | None = None  # bounds on when a note was last changed
    until: float | None = None
    folder: str = ""  # the caller's place in the work tree
