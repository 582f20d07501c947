"""What time does to a store. No timer runs: calls catch up with it."""

from keepline import clock
from keepline.memory.writing import put_note
from keepline.model import Suggestion
from keepline.store.database import Store
from keepline.store.tables import Tables

SUGGESTION_LIFE = 7 * clock.DAY


def keep_up(store: Store) -> None:
    sweep(store)
    store.back_up()


def sweep(store: Store) -> None:
    """Archive the notes that have expired, and erase the drafts that nobody kept."""
    if not store.exists():
        return
    with store.read() as tables:
        due = tables.notes.lapsed(clock.now()) or any(map(has_lapsed, tables.suggestions.waiting()))
    if due:
        with store.write() as tables:
            expire_notes(tables)
            for suggestion in filter(has_lapsed, tables.suggestions.waiting()):
                tables.suggestions.remove(suggestion.id)


def expire_notes(tables: Tables) -> None:
    for note in tables.notes.lapsed(clock.now()):
        put_note(tables, note._replace(status="expired"))


def has_lapsed(suggestion: Suggestion) -> bool:
    return suggestion.state == "waiting" and clock.now() - suggestion.created >= SUGGESTION_LIFE
