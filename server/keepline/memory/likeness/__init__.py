"""Whether two notes say the same thing, contradict each other, or only look alike."""

from typing import Any, Literal, NamedTuple

from keepline.model import Note
from keepline.wording import Phrase


class Lookalike(NamedTuple):
    note: Note
    relation: Literal["duplicate", "conflict"]
    reason: Phrase


def lookalikes(tables: Any, note: Note) -> list[Lookalike]:
    from keepline.search.neighbours import neighbours

    same = (other for other in neighbours(tables, note, 4) if other.id != note.id and other.summary == note.summary)
    return [Lookalike(other, "duplicate", Phrase("the same summary", "摘要相同")) for other in same]
