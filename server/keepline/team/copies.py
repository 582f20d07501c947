"""A team note with no file waits in the user's own store, archived, with its history."""

import contextlib
import shutil
from collections.abc import Sequence
from functools import partial

from keepline.memory.change import Change
from keepline.memory.context import Context
from keepline.memory.erasing import erase
from keepline.model import Note
from keepline.store.database import Store
from keepline.store.places import MAIN_TREE, place_of, team_caches
from keepline.team.commits import last_commits
from keepline.wording import Refusal

_CLOCK_SLACK = 86_400


def keep_copies(context: Context, histories: Sequence[Sequence[Note]], action: str | None = None) -> None:
    """Each history ends with its note, archived."""
    if not histories:
        return
    with context.change("workspace") as own:
        for *versions, note in histories:
            if (present := own.tables.notes.get(note.id)) and not present.file:
                continue  # it has been unshared
            for version in versions:
                own.tables.notes.add_version(version)
            own.put(note._replace(scope="workspace"), action)


def keep_head(context: Context, note_id: str, head: str) -> None:
    """An unshared note keeps the comments and other keys of its file, for when it is shared again."""
    for store in filter(Store.exists, context.visible_stores() if head else ()):
        with context.change(store) as own:
            if (note := own.tables.notes.get(note_id)) and not note.file:
                own.put(note._replace(file_text=head))


def keep_own_words(context: Context, cache: Store, gone: Sequence[Note]) -> None:
    """Of notes whose files went without us, as by `git clean`: keeps those with words of the user's that git lacks.

    The caller holds no lock on the cache, since git may take its time.
    """
    with cache.read() as tables:
        histories = [[*tables.notes.versions(note.id), note._replace(status="forgotten")] for note in gone]
    if own := list(filter(_is_own, histories)):
        root, since = context.require_workspace().root, max(int(min(note.created for note in gone)) - _CLOCK_SLACK, 0)
        committed = last_commits(root, "--exclude=refs/stash", "--all", f"--max-age={since}")
        lost = [each for each in own if each[-1].file not in committed or len(_before_sharing(each)) > 1]
        keep_copies(context, lost, "archived")


def close_removed_worktrees(context: Context) -> None:
    """Agents make and remove them all day. The main one's cache stays: its repository may only have moved."""
    for cache in team_caches(context.runtime.data_folder, context.require_workspace().key):
        if cache.parent.name != MAIN_TREE and (root := place_of(cache)) and not root.exists():
            with contextlib.suppress(Refusal):  # it then stays until the next time
                with contextlib.closing(Store(cache, "team")) as store:
                    with store.read() as tables:
                        notes = list(tables.notes.each())
                    keep_own_words(context, store, notes)
                shutil.rmtree(cache.parent, ignore_errors=True)


def take_history(change: Change, note_id: str) -> None:
    """For a note whose file is back."""
    with change.context.store().read() as own:
        for version in own.notes.versions(note_id):
            change.tables.notes.add_version(version)


def drop_copies(change: Change, note_ids: Sequence[str]) -> None:
    """Once the change that brings their notes back is committed."""
    if note_ids:
        change.afterwards.append(partial(erase, change.context, change.context.store(), note_ids, moved=True))


def _is_own(history: Sequence[Note]) -> bool:
    """What an import wrote is still in its source, and an archived copy would keep the next import from writing it."""
    return history[-1].source.how not in ("team", "import") or bool(_before_sharing(history))


def _before_sharing(history: Sequence[Note]) -> set[str]:
    """Each wording that it had as a private note. The last is the one that was shared."""
    return {version.text for version in history if not version.file}
