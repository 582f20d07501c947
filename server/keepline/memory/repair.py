"""Whether a store is sound, and bringing notes back from its backups and damaged files."""

import contextlib
from typing import NamedTuple

from keepline import clock
from keepline.memory.change import Change
from keepline.memory.context import Context
from keepline.model import Note, Status
from keepline.store import backups
from keepline.store.database import Store
from keepline.store.documents import readable_words
from keepline.store.flaws import Damaged, damaged_records, discard
from keepline.store.notes import Tally
from keepline.store.notices import unrepaired
from keepline.store.salvage import Salvage, salvage
from keepline.wording import Phrase, Refusal


class Health(NamedTuple):
    store: Store
    tallies: dict[Status, Tally]
    problem: Phrase | None


def examine(store: Store) -> Health:
    try:
        if store.exists():
            store.check()
        return Health(store, tallies(store), unrepaired(store))
    except Refusal as refusal:
        return Health(store, {}, refusal.reason)


def tallies(store: Store) -> dict[Status, Tally]:
    with store.read() as tables:
        return tables.notes.tallies()


def file_bytes(store: Store) -> int:
    return store.path.stat().st_size if store.path and store.exists() else 0


def repair(context: Context, store: Store) -> int:
    """Add all that the damaged files and the backups hold and the store lacks. Returns the number of notes."""
    if store.path is None or not (store.exists() or unrepaired(store)):
        return 0
    with contextlib.suppress(Refusal), store.write():
        pass  # a store that has gone missing is reported by its first write, and started anew by the next
    with context.change(store) as change:  # the lock also keeps backups and erasures away from these files
        damaged = backups.damaged_files(store.path)
        # Newest first: of two copies of one version, the later knows better whether it was forgotten.
        files = [*reversed(damaged), *reversed(backups.backups(store.path))]
        for record in (records := damaged_records(change.tables)):
            discard(change.tables, record)
        remains = [_what_is_left(change, record) for record in records if record.table == "notes"]
        found = [*(salvage(file, store.scope) for file in files), Salvage(list(filter(None, remains)), [], [], [])]
        recovered = set().union(*(absorb(change, each) for each in found))
        backups.keep_fragments(store.path, [record.document for record in records])
    for file in damaged:
        with contextlib.suppress(OSError):
            file.rename(file.with_suffix(".salvaged"))
    return len(recovered)


def absorb(change: Change, found: Salvage) -> set[str]:
    """Add what is missing or newer, and return the ids of those notes."""
    tables, taken = change.tables, set()
    for version in found.versions:
        tables.notes.add_version(version)
    for note in found.notes:
        present = tables.notes.get(note.id)
        if present is None or present.version < note.version:
            if present:
                tables.notes.add_version(present)
            change.put(_under_a_free_title(change, note))
            taken.add(note.id)
        elif note.version < present.version:
            tables.notes.add_version(note)
    # A note whose own page was lost may still have its history.
    for version in sorted(found.versions, key=lambda version: -version.version):
        if tables.notes.row_of(version.id) is None:
            change.put(_under_a_free_title(change, version))
            taken.add(version.id)
    for todo in found.todos:
        if tables.todos.get(todo.id) is None:
            tables.todos.put(todo)
    logged = set(tables.events.latest())
    for event in found.events:
        # Consent is left out: the record of its withdrawal may be the part that was lost.
        if event not in logged and not event.action.startswith("consent"):
            tables.events.add(event)
    return taken


def _what_is_left(change: Change, record: Damaged) -> Note | None:
    """A damaged note's last version, with whatever words can still be read. A backup of that version wins."""
    words, now = readable_words(record.document), clock.now()
    for last in change.tables.notes.versions(record.id, 1):
        return last._replace(**words, version=last.version + bool(words))
    blank = Note(record.id, record.id, "…", scope=change.tables.scope, created=now, updated=now, last_used=now)
    return blank._replace(**words) if words else None


def _under_a_free_title(change: Change, note: Note) -> Note:
    """The title may have been saved again since. Both notes stay, and the user can tidy them."""
    return note._replace(title=f"{note.title[:189]} ({note.id})") if change.rival(note) else note
