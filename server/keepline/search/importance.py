"""How much a note is worth keeping at hand, from 0 to 1. It decides overflow and breaks ties in search."""

import math
import re

from keepline.clock import DAY
from keepline.model import Note
from keepline.text.patterns import lazy

# Paths, flags, versions, identifiers and code spans: words that only this project can tell you.
# It starts at the telling character and looks back, which spares an attempt at every letter.
_CONCRETE = lazy(r"[0-9`A-Z_./:@-](?:(?<=[0-9`])|(?<=[A-Za-z][A-Z])|(?<=[A-Za-z][_./:@-])[A-Za-z])\S*", re.UNICODE)
_STABILITY = 30 * DAY
_NEVER_FORGOTTEN = 0.35


def importance(note: Note, now: float) -> float:
    return 1.0 if note.pinned else weigh(merit(note), note.uses, now - note.last_used)


def merit(note: Note) -> float:
    """The part that time and use don't change: the user's mark, or else length and density of concrete names."""
    if note.mark is not None:
        return note.mark
    text = note.text
    opening = text[:400]
    length = min(len(text) / 600, 1.0)
    density = min(3 * len(_CONCRETE().findall(opening)) / max(len(opening.split()), 8), 1.0)
    return round(0.35 + 0.1 * length + 0.15 * density, 2)


def weigh(merit: float, uses: int, idle_seconds: float) -> float:
    """A forgetting curve. Each use lifts the note, and makes it fade more slowly."""
    retention = math.exp(-max(idle_seconds, 0.0) / (_STABILITY * (1 + math.log2(1 + uses))))
    lifted = merit + (1 - merit) * 0.5 * uses / (uses + 1.5)
    return lifted * (_NEVER_FORGOTTEN + (1 - _NEVER_FORGOTTEN) * retention)
