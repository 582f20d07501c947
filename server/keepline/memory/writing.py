"""The steps that every change to a note goes through, inside its transaction."""

from keepline import clock
from keepline.model import Note, new_id
from keepline.search.importance import merit
from keepline.search.indexing import index_note
from keepline.store.tables import Tables

# A change to one of these is a new version. They are what an editor shows, and could overwrite unawares.
_CONTENT = ("title", "summary", "body", "kind", "tags", "anchors", "scope", "pinned", "mark", "confidence", "expires")


def put_note(tables: Tables, note: Note) -> None:
    index_note(tables, tables.notes.put(note, merit(note)), note)


def revise(tables: Tables, before: Note, after: Note, *, updated: float | None = None) -> Note:
    """Store a changed note. If what it says has changed, the earlier version goes to its history."""
    if changed_fields(before, after):
        tables.notes.add_version(before)
        after = after._replace(version=before.version + 1, updated=updated or clock.now())
    put_note(tables, after)
    return after


def changed_fields(before: Note, after: Note) -> set[str]:
    return {field for field in _CONTENT if getattr(before, field) != getattr(after, field)}


def remove_note(tables: Tables, note_id: str) -> None:
    """Take a note, its history and its search data out of a store."""
    row = tables.notes.row_of(note_id)
    if row is not None:
        tables.index.remove(row)
        tables.notes.remove(row)


def unused_id(tables: Tables) -> str:
    while tables.notes.row_of(note_id := new_id()) is not None:
        pass
    return note_id


def revived(note: Note) -> Note:
    """The note, back in the working set. An expiry date that has passed would only archive it again."""
    now = clock.now()
    lapsed = note.expires is not None and note.expires <= now
    return note._replace(status="active", last_used=now, expires=None if lapsed else note.expires)


def same_title(tables: Tables, title: str, folder: str) -> Note | None:
    """The note that this title means from this folder. Sibling folders of a monorepo each have their own."""
    related = [note for note in tables.notes.titled(title) if in_line(note.folder, folder)]
    live = [note for note in related if note.is_live_at(clock.now())]
    candidates = live or related
    if above := [note for note in candidates if _within(folder, note.folder)]:
        return max(above, key=lambda note: len(note.folder))
    # From the root, `web/` and `api/` are equally near, so neither is meant.
    return candidates[0] if len({note.folder for note in candidates}) == 1 else None


def in_line(one: str, other: str) -> bool:
    """Whether one folder holds the other, as opposed to standing beside it."""
    return _within(one, other) or _within(other, one)


def _within(inner: str, outer: str) -> bool:
    return not outer or inner == outer or inner.startswith(outer + "/")
