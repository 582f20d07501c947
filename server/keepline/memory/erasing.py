"""Erasure: the one way that a note is destroyed. Its text leaves every file that Keepline keeps."""

from collections.abc import Sequence

from keepline.memory.change import Change
from keepline.memory.context import Context
from keepline.memory.references import resolve
from keepline.memory.repair import repair
from keepline.model import Note
from keepline.store import backups
from keepline.store.database import Store
from keepline.store.notices import unrepaired
from keepline.wording import Phrase, Refusal


class ChangedMeanwhile(Refusal):
    pass


def find_to_erase(context: Context, name: str) -> Note:
    """A note that only a damaged file holds must be found too, or a later repair would bring it back."""
    for store in context.visible_stores():
        _repair_damage(context, store)
    return resolve(context, name, prefix=False)


def erase(context: Context, store: Store, note_ids: Sequence[str], *, moved: bool = False) -> None:
    """`moved` notes live on in another scope, so what refers to them stays."""
    _repair_damage(context, store)  # those files are about to go, so first save what they hold
    with context.change(store) as change:
        _remove(change, note_ids, moved=moved)
    _compact(context, store)


def erase_moved(context: Context, note: Note, kept_in: Store) -> None:
    """Only if it is still as it was copied, and the other store has it. Backups too, or an erasure would miss them."""
    _repair_damage(context, store := context.store(note.scope))
    with context.change(store) as change:
        with kept_in.read() as other:
            is_kept = other.notes.row_of(note.id) is not None
        present = change.tables.notes.get(note.id)
        if present and not (is_kept and (present.version, present.status) == (note.version, note.status)):
            raise ChangedMeanwhile(
                "conflict",
                "the note was changed elsewhere while it was being moved; look at it again",
                "该笔记在移动时被别处修改，请重新查看",
            )
        _remove(change, [note.id], moved=True)
    _compact(context, store)


def erase_all(context: Context, store: Store) -> int:
    """Erase a scope's notes, history, suggestions, todos and access log, and return how many notes it had."""
    if not store.exists() and not (store.path and store.path.parent.is_dir()):
        return 0
    with context.change(store) as change:
        count = sum(tally.notes for tally in change.tables.notes.tallies().values())
        change.tables.clear()
        change.log("erased")
        # After what may fail, so that notes which stay keep their backups; before the commit, so that none outlives it.
        if store.path:
            backups.discard_backups(store.path)
            backups.discard_broken(store.path)
    _compact(context, store)
    return count


def _remove(change: Change, note_ids: Sequence[str], *, moved: bool) -> None:
    tables = change.tables
    # The copies first: if this is cut short, the note is still there to be erased again.
    if file := change.store.path:
        backups.scrub(file, note_ids)
        backups.discard_broken(file)
    for note_id in note_ids:
        change.remove(note_id, None if moved else "erased")
    if not moved:
        for todo in tables.todos.all():
            if todo.note_id in note_ids:
                tables.todos.put(todo._replace(note_id=None))
    tables.index.purge()


def _repair_damage(context: Context, store: Store) -> None:
    if unrepaired(store):
        repair(context, store)


def _compact(context: Context, store: Store) -> None:
    """The notes are gone by now, so a failure here must not be reported as if they were not."""
    try:
        store.compact()
    except Refusal as refusal:
        context.runtime.notify(
            Phrase(
                f"traces of what was removed may stay in the file until the next erasure: {refusal.reason.en}",
                f"在下次彻底删除之前，文件中可能残留已删内容的痕迹：{refusal.reason.zh}",
            )
        )
