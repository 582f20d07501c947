"""Erasure: the one way that a note is destroyed. Its text leaves every file that Keepline keeps."""

from collections.abc import Sequence

from keepline.memory.context import Context
from keepline.memory.recovery import repair
from keepline.memory.writing import remove_note
from keepline.store import copies
from keepline.store.database import Store


def erase(context: Context, store: Store, note_ids: Sequence[str], *, moved: bool = False) -> None:
    """`moved` notes live on in another scope, so what refers to them stays."""
    if store.path and copies.damaged_files(store.path):
        repair(context, store)  # those files are about to go, so first save what they hold
    with store.write() as tables:
        # The copies first: if this is cut short, the note is still there to be erased again.
        if store.path:
            copies.scrub(store.path, note_ids)
            copies.discard_broken(store.path)
        for note_id in note_ids:
            remove_note(tables, note_id)
        if not moved:
            for todo in tables.todos.all():
                if todo.note_id in note_ids:
                    tables.todos.put(todo._replace(note_id=None))
            for note_id in note_ids:
                tables.events.add(context.event("erased", note_id))
        tables.index.purge()
    store.compact()


def erase_all(context: Context, store: Store) -> int:
    """Erase a scope's notes, history, suggestions, todos and access log, and return how many notes it had."""
    if not store.exists() and not (store.path and store.path.parent.is_dir()):
        return 0
    with store.write() as tables:
        if store.path:
            copies.discard_backups(store.path)
            copies.discard_broken(store.path)
        count = sum(tally.notes for tally in tables.notes.tallies().values())
        tables.clear()
        tables.events.add(context.event("erased"))
    store.compact()
    return count
