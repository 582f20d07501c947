"""The record of hits and reads. It is written after the reply, so a crash may lose the last moment of it."""

import threading
from collections import OrderedDict
from typing import NamedTuple

from keepline.model import Event, Note
from keepline.search.learning import reinforce
from keepline.store.database import Store

_REMEMBERED_HITS = 64


class _Use(NamedTuple):
    event: Event
    query: str | None  # for a read, the query that had shown the note


class Usage:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._waiting: dict[Store, dict[str, list[_Use]]] = {}
        self._flushing: dict[Store, threading.Lock] = {}
        self._shown_for: OrderedDict[str, str] = OrderedDict()

    def shown(self, store: Store, event: Event, query: str) -> None:
        with self._lock:
            self._shown_for[event.subject] = query
            self._shown_for.move_to_end(event.subject)
            if len(self._shown_for) > _REMEMBERED_HITS:
                self._shown_for.popitem(last=False)
            self._add(store, _Use(event, None))

    def read(self, store: Store, event: Event) -> None:
        with self._lock:
            self._add(store, _Use(event, self._shown_for.pop(event.subject, None)))

    def counted(self, store: Store, note: Note) -> Note:
        """The note as it will be once the waiting uses are written."""
        return _after(note, self._waiting.get(store, {}).get(note.id, []))

    def flush(self, store: Store) -> None:
        with self._flushing.setdefault(store, threading.Lock()):
            with self._lock:
                waiting = self._waiting.pop(store, None)
            if not waiting or not store.exists():
                return
            with store.write() as tables:
                for note_id, uses in waiting.items():
                    if not (note := tables.notes.get(note_id)):
                        continue
                    tables.notes.put_standing(_after(note, uses))
                    for query in {use.query for use in uses if use.query}:
                        reinforce(tables, tables.notes.row_of(note_id) or 0, query)
                    # One line a kind for a burst, so that a busy agent cannot flood the log.
                    for event in {use.event.action: use.event for use in uses}.values():
                        tables.events.add(event)

    def _add(self, store: Store, use: _Use) -> None:
        self._waiting.setdefault(store, {}).setdefault(use.event.subject, []).append(use)


def _after(note: Note, uses: list[_Use]) -> Note:
    if not uses:
        return note
    return note._replace(uses=note.uses + len(uses), last_used=max(note.last_used, uses[-1].event.time))
