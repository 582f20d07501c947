"""Brings the cache up to its files: after a pull, a branch switch or an edit by hand."""

import hashlib
import json
import time
import unicodedata

from keepline import clock, diagnostics
from keepline.memory.change import Change, changed_fields, on_any_branch
from keepline.memory.context import Context
from keepline.model import Note, id_from
from keepline.store import backups
from keepline.store.database import Store
from keepline.store.places import record_place
from keepline.store.tables import Tables
from keepline.store.team_files import TeamFile
from keepline.team import copies, reading
from keepline.team.cache import SEEN
from keepline.team.folder import Listing, Stamp, listing, summary
from keepline.titles import title_key
from keepline.wording import Refusal, storable

# Each batch is committed, so a hook that runs out of time leaves less for the next call.
_BATCH = 50
_PERSONAL = ("pinned", "muted", "uses", "last_used", "created")  # what a note has from this user, not from its file
_TICK_NANOSECONDS, _COARSE_TICK_NANOSECONDS = 20_000_000, 2_000_000_000


def refresh(context: Context, store: Store) -> None:
    if store.path:
        backups.discard_broken(store.path)  # a damaged cache holds nothing that the files don't
    quiet = context.without_team()._replace(listeners=())
    root = context.require_workspace().root
    done: set[str] = set()
    judged: set[str] = set()  # notes with no file, whose words are safe if they are the user's
    is_last = False
    while not is_last:
        gone: list[Note] = []
        with quiet.change(store) as change:
            # Under the lock, so that no other process's note is taken for one whose file has gone.
            seen, files = summary(root), listing(root)  # in this order, so that a change between them is seen later
            known = change.tables.team_files.all()
            stale = [name for name in files if name not in done and _is_stale(known.get(storable(name)), files[name])]
            for name in sorted(stale, key=lambda name: (len(name), name))[:_BATCH]:
                _read(change, files, name)
                done.add(name)
            if len(stale) <= _BATCH:
                gone = _without_a_file(change, files)
                if is_last := judged.issuperset(note.id for note in gone):
                    _finish(change, files, gone, seen)
            copies.drop_copies(change, _returned(change))
        if gone and not is_last:
            copies.keep_own_words(quiet, store, gone)
            judged.update(note.id for note in gone)
        for listener in context.listeners if store.path and (change.notes or change.removed) else ():
            change.context = context
            listener(change)
    if store.path:
        record_place(store.path, root, {})
        copies.close_removed_worktrees(quiet)


def digest_of(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:24]


def id_of_path(name: str) -> str:
    return id_from(hashlib.sha256(unicodedata.normalize("NFC", name).encode()).digest())


def _is_stale(file: TeamFile | None, stamp: Stamp) -> bool:
    return file is None or file.stamp != str(stamp)


def _settled(stamp: Stamp) -> str:
    """Empty for a file so fresh that another edit could leave its times as they are: it is compared again next time."""
    tick = _TICK_NANOSECONDS if stamp[0] % 1_000_000_000 else _COARSE_TICK_NANOSECONDS
    return "" if any(abs(time.time_ns() - moment) < tick for moment in stamp[:2]) else str(stamp)


def _read(change: Change, files: Listing, name: str, *, again: bool = False) -> None:
    tables, file = change.tables, TeamFile(storable(name), _settled(files[name]))
    known = tables.team_files.get(file.name)
    try:
        data = reading.bytes_of(change.context, name)
        file = file._replace(digest=digest_of(data))
        if known and known.digest == file.digest and not again:
            return tables.team_files.put(known._replace(stamp=file.stamp))
        note = reading.note_in(change.context, reading.text_of(data))
    except Exception as error:  # whatever a stranger's file does to a parser, the other notes must work
        refusal = error if isinstance(error, Refusal) else _unexpected(error)
        line = refusal.line if isinstance(refusal, reading.Unusable) else 1
        en, zh = map(storable, refusal.reason)
        return tables.team_files.put(file._replace(line=line, en=en, zh=zh))
    note = note._replace(file=name)
    present = known.note_id if known and known.claimed == note.id else ""
    # Another file may spell this path's id, but none can foresee the last.
    choices = (note.id, present, id_of_path(name), id_of_path(f"{name}/{note.title}"))
    note_id = next(
        (
            each
            for each in filter(None, choices)
            if not _stands_for_another(change, each, note, present) and _may_take(change, files, name, each)
        ),
        id_of_path(f"{name}/{file.digest}"),
    )
    tables.team_files.put(file._replace(claimed=note.id, note_id=note_id))
    return _store(change, on_any_branch(note)._replace(id=note_id), min(round(files[name][0] / 1e9, 3), clock.now()))


def _unexpected(error: Exception) -> Refusal:
    diagnostics.log_failure("reading a team note", error)
    cause = type(error).__name__
    return Refusal("invalid", f"it can't be read as a note ({cause})", f"无法作为笔记读取（{cause}）")


def _stands_for_another(change: Change, note_id: str, note: Note, present: str) -> bool:
    """A reworded copy, or a new file under an old name, must not take the place of the note that has gone."""
    if note_id == present:
        return False
    other = change.tables.notes.get(note_id)
    if other is None and change.store.path:
        other = change.archived_copy(note_id)
    elif not present:  # its file was edited or renamed
        return False
    return other is not None and not (
        title_key(other.title) == title_key(note.title)
        or (other.summary, other.body) == (note.summary, note.body)
        or (other.file, other.id) == (note.file, note.id)
    )


def _may_take(change: Change, files: Listing, name: str, note_id: str) -> bool:
    """An id stays with the file that has it, and no file can stand in for one of the user's own notes."""
    holder = change.tables.team_files.of_note(note_id)
    if holder and holder.name in files:
        return holder.name == name
    ours = f"-{note_id}.md"  # so that in a fresh clone too, the original keeps its id and not a copy
    if not name.endswith(ours) and any(other.endswith(ours) for other in files):
        return False
    for store in change.context.stores() if holder is None and change.store.path else ():
        with store.read() as tables:
            if (own := tables.notes.get(note_id)) and not own.file:
                return False
    if holder:
        change.tables.team_files.remove(holder.name)
    return True


def _store(change: Change, note: Note, changed_at: float) -> None:
    """With no check of its title: two files may share one, and both are shown."""
    before = change.tables.notes.get(note.id)
    if before is None and change.store.path and (before := change.archived_copy(note.id)):
        copies.take_history(change, note.id)
    if before is None:
        note = note._replace(created=changed_at, last_used=clock.now(), version=1)
        change.put(_as_last_seen(change.tables, note._replace(updated=changed_at)))
        return
    note = note._replace(**{name: getattr(before, name) for name in (*_PERSONAL, "links", "version", "updated")})
    source = note.source if note.source.digest else before.source
    note = note._replace(source=before.source._replace(path=source.path, digest=source.digest))
    if changed_fields(before, note):
        change.tables.notes.add_version(before)
        note = note._replace(version=before.version + 1, updated=changed_at)
    change.put(note)


def _without_a_file(change: Change, files: Listing) -> list[Note]:
    tables, present = change.tables, set(map(storable, files))
    for file in tables.team_files.all().values():
        if file.name not in present:
            tables.team_files.remove(file.name)
    for file in tables.team_files.all().values():
        if file.claimed not in ("", file.note_id) and _may_take(change, files, file.name, file.claimed):
            _read(change, files, file.name, again=True)  # the file that had its id has gone
    return list(filter(None, map(tables.notes.get, tables.team_files.notes_without_a_file())))


def _finish(change: Change, files: Listing, gone: list[Note], seen: str) -> None:
    tables = change.tables
    for note in gone:
        if note.uses or note.pinned:
            tables.meta.set(f"team {note.id}", json.dumps([note.pinned, note.uses]))
        change.remove(note.id)
    known = tables.team_files.all()
    is_settled = not any(_is_stale(known.get(storable(name)), stamp) for name, stamp in files.items())
    tables.meta.set(SEEN, seen if is_settled else "")


def _returned(change: Change) -> list[str]:
    """The notes that were archived only for want of a file. What the user forgot keeps its copy for other branches."""
    arrived = [note_id for note_id in change.notes if not change.before[note_id] and change.store.path]
    return [copy.id for copy in map(change.archived_copy, arrived) if copy and not copy.file_text]


def _as_last_seen(tables: Tables, note: Note) -> Note:
    """A note that comes back with its branch keeps its pin and its count of uses."""
    pinned, uses = json.loads(tables.meta.get(f"team {note.id}") or "[false, 0]")
    if pinned or uses:
        tables.meta.set(f"team {note.id}", "")
    return note._replace(pinned=pinned, uses=uses)
