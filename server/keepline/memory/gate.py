"""The limit on suggestions: one in an interval, opened again when one is kept."""

import hashlib

from keepline import clock
from keepline.memory.context import Context
from keepline.memory.upkeep import has_lapsed
from keepline.memory.writing import in_line
from keepline.model import Suggestion
from keepline.store.database import Store
from keepline.store.tables import Tables
from keepline.titles import title_key

_CLOSED_AT = "suggested_at"


def suggestion_store(context: Context) -> Store:
    return context.store("workspace" if context.workspace else "global")


def title_digest(title: str) -> str:
    """A dismissed title must be recognised, and yet be gone from the disk."""
    return hashlib.sha256(title_key(title).encode()).hexdigest()[:24]


def is_open(tables: Tables, hours: float) -> bool:
    # abs: a clock that was once far ahead must not close the gate for years.
    return abs(clock.now() - float(tables.meta.get(_CLOSED_AT) or 0)) >= hours * clock.HOUR


def close(tables: Tables) -> None:
    tables.meta.set(_CLOSED_AT, str(clock.now()))


def waiting_for(context: Context, title: str) -> Suggestion | None:
    store = suggestion_store(context)
    if not store.exists():
        return None
    with store.read() as tables:
        titled = tables.suggestions.titled(title_digest(title))
    waiting = (found for found in titled if found.state == "waiting" and not has_lapsed(found))
    return next((found for found in waiting if in_line(found.folder, context.subfolder)), None)


def settle(context: Context, suggestion: Suggestion, note_id: str) -> None:
    with suggestion_store(context).write() as tables:
        mark_kept(context, tables, suggestion, note_id)


def mark_kept(context: Context, tables: Tables, suggestion: Suggestion, note_id: str) -> None:
    tables.suggestions.put(Suggestion(suggestion.id, "", suggestion.created, "kept", note_id=note_id))
    tables.meta.set(_CLOSED_AT, "0")
    tables.events.add(context.event("kept", note_id))
