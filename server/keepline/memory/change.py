"""The one door for writes: `with context.change(scope) as change`.

It checks titles, keeps versions, indexes and logs; then it makes room, commits, and tells the listeners.
"""

import contextlib
import posixpath
from collections.abc import Callable, Collection, Iterable, Iterator
from typing import TYPE_CHECKING, Any

from keepline import clock
from keepline.memory import conflicts
from keepline.memory.checks import check_sizes
from keepline.model import SEARCHABLE, Anchor, Draft, Event, Note, Status, new_id
from keepline.search.importance import merit, weigh
from keepline.search.indexing import index_note
from keepline.settings import Settings
from keepline.store.database import Store
from keepline.store.tables import Tables
from keepline.text.patterns import lazy
from keepline.wording import Refusal
from keepline.workspace.anchors import anchors_for

if TYPE_CHECKING:
    from keepline.memory.context import Context

GLOBAL_NOTES = 100
SCRATCH_NOTES = 1000
LABELLED = ("tags", "mark")  # empty unless the user or a language model gives them
_DESCRIBED = ("kind", "keywords", "subjects")
DERIVABLE = _DESCRIBED + LABELLED
_COPIED = tuple(name for name in Draft._fields if name not in ("files", "scope"))
# A change to one of these is a new version. They are what an editor shows, and could overwrite unawares.
_CONTENT = (
    *("title", "summary", "body", "kind", "tags", "when", "anchors"),
    *("scope", "pinned", "mark", "confidence", "expires"),
)
_PATTERN = lazy(r"[^#]*?(?:\*|\{[^{},/]*+,[^{}]*+\})")  # after a `#` comes a symbol, such as `operator*`
# Only this many of the stalest notes are weighed, so that a save costs the same in a store of any size.
_WEIGHED = 256


class Change:
    """One transaction on one store. `action` is the word for the log; bulk work passes None, and logs once."""

    def __init__(self, context: "Context", store: Store, tables: Tables) -> None:
        self.context = context
        self.store = store
        self.tables = tables
        self.notes: dict[str, Note] = {}  # those written, as they are now
        self.before: dict[str, Note | None] = {}  # of the team's: each as it was, to tell what its file must change
        self.removed: list[Note] = []
        self.afterwards: list[Callable[[], None]] = []  # for what must wait until this is committed
        self.events: list[Event] = []
        self.displaced: list[Note] = []  # filled in at the end

    def create(self, note: Note, action: str | None = "saved", history: Iterable[Note] = ()) -> Note:
        self.require_free_title(note)
        for version in history:
            self.tables.notes.add_version(version._replace(id=note.id))
        return self.put(note, action)

    def revise(self, before: Note, after: Note, action: str | None = "updated", updated: float | None = None) -> Note:
        """If what the note says has changed, the earlier version goes to its history."""
        if after.title != before.title or not before.is_live_at(clock.now()):
            self.require_free_title(after)
        if changed_fields(before, after):
            self.tables.notes.add_version(before)
            after = after._replace(version=before.version + 1, updated=updated or clock.now())
        return self.put(after, action)

    def archive(self, note: Note, status: Status = "forgotten", action: str = "archived") -> Note:
        return self.put(note._replace(status=status), action)

    def remove(self, note_id: str, action: str | None = None) -> None:
        self.removed += filter(None, [self.tables.notes.get(note_id)] if self.store.scope == "team" else [])
        remove_note(self.tables, note_id)
        self.notes.pop(note_id, None)
        self.log(action, note_id)

    def put(self, note: Note, action: str | None = None) -> Note:
        """Store a note as it is, with no check and no version."""
        if any(link.relation == "conflicts with" for link in note.links):
            note = conflicts.rechecked(self, note)
        if self.store.scope == "team":
            self.before.setdefault(note.id, self.tables.notes.get(note.id))
            note = on_any_branch(note)
        elif note.file and note.status in SEARCHABLE:
            note = note._replace(file="", file_text="")
        put_note(self.tables, note)
        self.notes[note.id] = note
        self.log(action, note.id)
        return note

    def log(self, action: str | None, subject: str = "") -> None:
        if action:
            self.events.append(event := self.context.event(action, subject))
            self.tables.events.add(event)

    def find(self, note_id: str) -> Note | None:
        """A note of this store, of any status."""
        return self.tables.notes.get(note_id) or self.archived_copy(note_id)

    def archived_copy(self, note_id: str) -> Note | None:
        """An archived team note has no file, so it waits in the user's own store."""
        if self.store.scope != "team":
            return None
        with self.context.store().read() as own:
            copy = own.notes.get(note_id)
        return copy._replace(scope="team") if copy and copy.file else None

    def unused_id(self) -> str:
        while self.tables.notes.row_of(note_id := new_id()) is not None:
            pass
        return note_id

    def rival(self, note: Note, *, among_archived: bool = False) -> Note | None:
        """Another note that holds this one's title, in the same folder."""
        now = clock.now()
        for other in self.tables.notes.titled(note.title):
            if other.file and self.store.scope != "team":  # an archived copy, whose title is the team's
                continue
            clashes = other.status != "superseded" if among_archived else note.is_live_at(now) and other.is_live_at(now)
            if clashes and other.id != note.id and other.folder == note.folder:
                return other
        return None

    def require_free_title(self, note: Note, *, among_archived: bool = False) -> None:
        if other := self.rival(note, among_archived=among_archived):
            raise Refusal(
                "conflict",
                f"note {other.id} ({other.status}) has that title; rename one of them first",
                f"笔记 {other.id}（{other.status}）已使用该标题，请先重命名其中之一",
            )


@contextlib.contextmanager
def changing(context: "Context", store: Store) -> Iterator[Change]:
    context.runtime.usage.flush(store)  # so that a note which was just used is not the one displaced
    with store.write() as tables:
        yield (change := Change(context, store, tables))
        if change.notes:
            # The notes that the log names are those that the user is working on.
            change.displaced = _make_room(tables, context.settings, {event.subject for event in change.events})
        if store.scope == "team" and context.team.write_files:
            context.team.write_files(change)
    for job in change.afterwards:
        job()
    for listener in context.listeners:
        listener(change)


def put_note(tables: Tables, note: Note) -> None:
    index_note(tables, tables.notes.put(note, merit(note)), note)


def remove_note(tables: Tables, note_id: str) -> None:
    """Take a note, its history and its search data out of a store."""
    row = tables.notes.row_of(note_id)
    if row is not None:
        tables.index.remove(row)
        tables.notes.remove(row)


def expire_notes(tables: Tables) -> None:
    for note in tables.notes.lapsed(clock.now()):
        put_note(tables, note._replace(status="expired"))


def unexpire_notes(tables: Tables) -> None:
    """Bring back what a wrong clock archived, unless its title has been saved again."""
    now = clock.now()
    for note in tables.notes.expired_early(now):
        if not any(other.is_live_at(now) and other.folder == note.folder for other in tables.notes.titled(note.title)):
            put_note(tables, note._replace(status="active"))


def changed_fields(before: Note, after: Note) -> set[str]:
    return {field for field in _CONTENT if getattr(before, field) != getattr(after, field)}


def revived(note: Note) -> Note:
    """The note, back in the working set. An expiry date that has passed would only archive it again."""
    now = clock.now()
    lapsed = note.expires is not None and note.expires <= now
    return note._replace(status="active", last_used=now, expires=None if lapsed else note.expires)


def on_any_branch(note: Note) -> Note:
    """A team note's file travels with its branch, so code that is missing here is not on another one."""
    return note._replace(anchors=tuple(anchor._replace(branch="") for anchor in note.anchors))


def in_use(note: Note) -> Note:
    """An imported note that the user saves or edits is one that they chose, and no longer the first to give way."""
    return note._replace(uses=1) if note.source.how == "import" and not note.uses else note


def blank_note(note_id: str) -> Note:
    return Note(note_id, "", "", derived=DERIVABLE)


def applied(context: "Context", note: Note, draft: Draft) -> Note:
    draft = with_patterns_as_cues(context, draft, () if "when" in note.derived else note.when)
    given: dict[str, Any] = {name: value for name in _COPIED if (value := getattr(draft, name)) is not None}
    after = note._replace(**given).claimed(given)
    if after.text != note.text:
        after = described(after)
    if after.text != note.text or draft.files is not None:
        after = after._replace(anchors=anchors_of(context, after, draft.files))
    return after


def with_patterns_as_cues(context: "Context", draft: Draft, present: tuple[str, ...] = ()) -> Draft:
    """A pattern in `files` names no one place, so it joins the draft's cues, or else the `present` ones."""
    patterns = [spec for spec in draft.files or () if _PATTERN().match(spec)]
    if not patterns:
        return draft
    cues = filter(None, (_pattern_from_the_root(context, pattern) for pattern in patterns))
    when = tuple(dict.fromkeys((*(present if draft.when is None else draft.when), *cues)))
    check_sizes(Draft(when=when))
    files = tuple(spec for spec in draft.files or () if spec not in patterns)
    return draft._replace(files=files, when=when or draft.when)


def _pattern_from_the_root(context: "Context", pattern: str) -> str:
    """Empty for a pattern of every file, which says nothing about when a note matters."""
    pattern, folder = pattern.replace("\\", "/").removeprefix("./"), context.subfolder
    if context.workspace and pattern.startswith(root := f"{context.workspace.root.as_posix()}/"):
        pattern = pattern.removeprefix(root)
    elif folder and not pattern.startswith(f"{folder}/"):
        pattern = posixpath.normpath(f"{folder}/{pattern}" if "/" in pattern else f"{folder}/**/{pattern}")
    return pattern if pattern.strip("*/.") else ""


def described(note: Note) -> Note:
    """Fill in the metadata that the user has not given."""
    from keepline.describe import describe  # slow to import, and most changes leave the text alone

    found = describe(note.title, note.summary, note.body)
    changes: dict[str, Any] = {name: getattr(found, name) for name in _DESCRIBED if name in note.derived}
    return note._replace(entities=found.entities, **changes)


def anchors_of(context: "Context", note: Note, files: tuple[str, ...] | None) -> tuple[Anchor, ...]:
    """A global note is read from every workspace, so it points into none."""
    if context.workspace is None or note.scope == "global":
        return ()
    return anchors_for(context.workspace, files, note.text, note.anchors)


def _make_room(tables: Tables, settings: Settings, spared: Collection[str]) -> list[Note]:
    """Displace the least important unpinned notes, never a `spared` one. They become `overflow`: search finds them."""
    expire_notes(tables)
    if tables.scope == "scratch":
        return _drop_least_recent(tables, spared)
    if tables.scope == "team":  # its size is the team's to decide
        return []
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
    # When only the bytes are over, a note with no body would make no room.
    by_count = extra_notes > 0
    limit, least_bytes = _WEIGHED + len(spared) + max(extra_notes, 0), 0 if by_count else 1
    displaced: list[Note] = []
    for row in _least_important(tables, limit, least_bytes):
        if (len(displaced) >= extra_notes) if by_count else (extra_bytes <= 0):
            break
        note = tables.notes.at_rows([row]).get(row)
        if note and note.id not in spared:
            tables.notes.put_standing(note := note._replace(status="overflow"))
            displaced.append(note)
            extra_bytes -= len(note.body.encode())
    return displaced


def _least_important(tables: Tables, limit: int, least_bytes: int) -> Iterator[int]:
    """Nobody chose an imported note, and its rule file still has it: until it is used, it gives way first."""
    now = clock.now()
    for unused_imports in (True, False):
        stalest = tables.notes.stalest(limit, least_bytes, unused_imports=unused_imports)
        weighed = [(weigh(merit, uses, now - last_used), row) for row, merit, uses, last_used in stalest]
        yield from (row for _, row in sorted(weighed))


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
