"""A note's links: those that tidy recorded, and each `[[Title]]` in its body."""

import re
from typing import NamedTuple

from keepline.memory.context import Context
from keepline.memory.writing import same_title
from keepline.model import MAX_ITEMS, SEARCHABLE, Note

_MENTION = re.compile(r"\[\[([^\[\]\n]{1,200})\]\]")


class Linked(NamedTuple):
    relation: str
    note: Note


def links_of(context: Context, note: Note) -> list[Linked]:
    """Links to notes that are gone, or not there yet, are left out."""
    titles = list(dict.fromkeys(_MENTION.findall(note.body)))[:MAX_ITEMS]
    found: dict[tuple[str, str], Linked] = {}
    for store in context.stores() if titles or note.links else ():
        with store.read() as tables:
            targets = [(str(link.relation), tables.notes.get(link.id)) for link in note.links]
            targets += [("mentions", same_title(tables, title, note.folder)) for title in titles]
        for relation, other in targets:
            if other and other.id != note.id:
                # A loser that the user restored is superseded no longer.
                name = "conflicts with" if relation == "supersedes" and other.status in SEARCHABLE else relation
                found[name, other.id] = Linked(name, other)
    return list(found.values())
