"""Keeps the active notes within their limits. Nothing is lost: the rest become `overflow`, and search finds them."""

from collections.abc import Collection

from keepline import clock
from keepline.memory.upkeep import expire_notes
from keepline.memory.writing import remove_note
from keepline.model import Note
from keepline.search.importance import weigh
from keepline.settings import Settings
from keepline.store.tables import Tables

GLOBAL_NOTES = 100
SCRATCH_NOTES = 1000
# Only this many of the stalest notes are weighed, so that a save costs the same in a store of any size.
_WEIGHED = 256


def make_room(tables: Tables, settings: Settings, spared: Collection[str] = ()) -> list[Note]:
    """Displace the least important unpinned notes, never a `spared` one, and return them."""
    expire_notes(tables)
    if tables.scope == "scratch":
        return _drop_least_recent(tables, spared)
    max_notes, max_bytes = (GLOBAL_NOTES, 0) if tables.scope == "global" else (settings.max_notes, settings.max_bytes)
    displaced: list[Note] = []
    while True:
        active = tables.notes.tallies()["active"]
        extra_notes = active.notes - max_notes if max_notes else 0
        extra_bytes = active.bytes - max_bytes if max_bytes else 0
        round_ = _displace(tables, extra_notes, extra_bytes, spared) if max(extra_notes, extra_bytes) > 0 else []
        if not round_:
            return displaced
        displaced += round_


def _displace(tables: Tables, extra_notes: int, extra_bytes: int, spared: Collection[str]) -> list[Note]:
    now = clock.now()
    # When only the bytes are over, a note with no body would make no room.
    by_count = extra_notes > 0
    stalest = tables.notes.stalest(_WEIGHED + len(spared) + max(extra_notes, 0), least_bytes=0 if by_count else 1)
    stalest.sort(key=lambda standing: weigh(standing.merit, standing.uses, now - standing.last_used))
    displaced: list[Note] = []
    for standing in stalest:
        if (len(displaced) >= extra_notes) if by_count else (extra_bytes <= 0):
            break
        note = tables.notes.at_rows([standing.row])[standing.row]._replace(status="overflow")
        if note.id not in spared:
            tables.notes.put_standing(note)
            displaced.append(note)
            extra_bytes -= len(note.body.encode())
    return displaced


def _drop_least_recent(tables: Tables, spared: Collection[str]) -> list[Note]:
    extra = tables.notes.searchable_count() - SCRATCH_NOTES
    if extra <= 0:
        return []
    rows = [standing.row for standing in tables.notes.stalest(extra + len(spared))]
    notes = tables.notes.at_rows(rows)
    dropped = [notes[row] for row in rows if notes[row].id not in spared][:extra]
    for note in dropped:
        remove_note(tables, note.id)
    return dropped
