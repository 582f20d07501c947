"""A team note with no file waits in the user's own store, archived, with its history."""

import contextlib
import shutil
from collections.abc import Iterable, Sequence
from functools import partial

from keepline.memory.change import Change
from keepline.memory.context import Context
from keepline.memory.erasing import erase
from keepline.model import Note
from keepline.store.database import Store
from keepline.store.places import MAIN_TREE, place_of, team_caches
from keepline.store.tables import Tables
from keepline.team.commits import last_commits
from keepline.wording import Refusal

_CLOCK_SLACK = 86_400


def keep_copies(context: Context, cache: Tables, notes: Sequence[Note], action: str | None = None) -> None:
    if not notes:
        return
    with context.change("workspace") as own:
        for note in notes:
            if (present := own.tables.notes.get(note.id)) and not present.file:
                continue  # it has been unshared
            for version in cache.notes.versions(note.id):
                own.tables.notes.add_version(version)
            own.put(note._replace(scope="workspace"), action)


def keep_own_words(context: Context, cache: Tables, gone: Iterable[Note]) -> None:
    """Of notes whose files went without us, as by `git clean`: keeps those with words of the user's that git lacks."""
    if own := [note for note in gone if _is_own(cache, note)]:
        since = max(int(min(note.created for note in own)) - _CLOCK_SLACK, 0)
        committed = last_commits(
            context.require_workspace().root, "--exclude=refs/stash", "--all", f"--max-age={since}"
        )
        lost = [note for note in own if note.file not in committed or len(_before_sharing(cache, note)) > 1]
        keep_copies(context, cache, [note._replace(status="forgotten") for note in lost], "archived")


def close_removed_worktrees(context: Context) -> None:
    """Agents make and remove them all day. The main one's cache stays: its repository may only have moved."""
    for cache in team_caches(context.runtime.data_folder, context.require_workspace().key):
        if cache.parent.name != MAIN_TREE and (root := place_of(cache)) and not root.exists():
            with contextlib.suppress(Refusal):  # it then stays until the next time
                with contextlib.closing(Store(cache, "team")) as store, store.read() as tables:
                    keep_own_words(context, tables, tables.notes.each())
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


def _is_own(cache: Tables, note: Note) -> bool:
    """What an import wrote is still in its source, and an archived copy would keep the next import from writing it."""
    return note.source.how not in ("team", "import") or bool(_before_sharing(cache, note))


def _before_sharing(cache: Tables, note: Note) -> set[str]:
    """Each wording that it had as a private note. The last is the one that was shared."""
    return {version.text for version in cache.notes.versions(note.id) if not version.file}
