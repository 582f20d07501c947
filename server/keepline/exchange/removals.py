"""Notes that were forgotten or erased on the other side of an export, and must not come back unasked.

A file that is gone says nothing by itself. So a store remembers which of its notes each export has held.
JSON has a log instead.
"""

import json
import os
from collections.abc import Collection, Iterable, Sequence
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from keepline.exchange.items import Contents, Item, Skip
from keepline.exchange.lineage import revision_of
from keepline.exchange.plan import Step
from keepline.exchange.sources import shown
from keepline.memory.context import Context
from keepline.memory.upkeep import if_writable
from keepline.model import SEARCHABLE, Event, Note
from keepline.store.database import Store
from keepline.store.tables import Tables
from keepline.wording import Phrase
from keepline.workspace.git import resolved

_KEY = "exports"
_REMEMBERED = 20
_WITHOUT_A_LOG = (".md", ".csv", ".xml")
_ERASED = Phrase("that note was erased; --backup brings it back", "该笔记已被彻底删除；如需找回，请使用 --backup")

# For each export's path, its notes' ids. Each has 0, or its version at the time when it was missed there.
_Ledger = dict[str, dict[str, int]]


class Removed(NamedTuple):
    archived: list[Note]  # here too
    left_behind: list[Note]  # for the user to decide on


def without_erased(store: Store, items: Sequence[Item], contents: Contents) -> list[Item]:
    with store.read() as tables:
        erased = {event.subject for event in tables.events.latest(action_prefix="erased") if event.subject}
        erased = {note_id for note_id in erased if tables.notes.row_of(note_id) is None}
    contents.skipped += [Skip(item.file, item.line, _ERASED) for item in items if item.note.id in erased]
    return [item for item in items if item.note.id not in erased]


def follow_removals(
    context: Context, store: Store, path: Path, steps: Sequence[Step], contents: Contents, *, dry_run: bool
) -> Removed:
    """After an import's notes are written, and before its log is."""
    present = {item.note.id for item in contents.items}
    with store.read() as tables:
        gone, told = _archived_there(tables, steps, contents.events)
        before = _ledger(tables)
        ledger = _with_sightings(before, tables, [step.item for step in steps if step.id == step.item.note.id], path)
        erased = sorted({event.subject for event in contents.events if event.action == "erased"} - present)
        missed = [(_place(context, path), note_id) for note_id in erased]
        # A table has no log to say when a note was archived, so the user decides.
        missed += [(step.item.file, step.id) for step in gone if not step.item.complete]
        for place, note_id in dict.fromkeys(_missing(context, ledger, path, present, contents.skipped) + missed):
            note = tables.notes.get(note_id)
            if note and note.status in SEARCHABLE:
                seen = ledger.setdefault(place, {})
                seen[note_id] = seen.get(note_id) or note.version
                told.append(note)
            else:
                ledger.get(place, {}).pop(note_id, None)
    archived = [
        step.before._replace(status=step.item.note.status) for step in gone if step.before and step.item.complete
    ]
    if not dry_run and (archived or ledger != before):
        with context.change(store) as change:
            change.tables.meta.set(_KEY, json.dumps(ledger))
            for note in archived:
                if current := change.tables.notes.get(note.id):
                    change.put(current._replace(status=note.status))
    return Removed(archived, told)


def missed_at(context: Context, store: Store, path: Path, notes: Iterable[Note]) -> list[Note]:
    """The notes that an import found gone from this export, unless they have been edited since."""
    with store.read() as tables:
        seen = _ledger(tables).get(_place(context, path), {})
    return [note for note in notes if seen.get(note.id) == note.version]


def record_export(context: Context, store: Store, path: Path, ids: Collection[str]) -> None:
    def add(tables: Tables) -> None:
        ledger, place = _ledger(tables), _place(context, path)
        if (seen := ledger.get(place, {}) | dict.fromkeys(ids, 0)) != ledger.get(place):
            # Each day's backup may have a name of its own. One in which a note was missed is being shared.
            idle = [name for name, its in ledger.items() if name != place and not any(its.values())]
            ledger = {name: its for name, its in ledger.items() if name not in idle[:-_REMEMBERED]}
            ledger.pop(place, None)
            tables.meta.set(_KEY, json.dumps(ledger | {place: seen}))

    if ids:
        if_writable(store, add)


def _archived_there(tables: Tables, steps: Sequence[Step], log: Sequence[Event]) -> tuple[list[Step], list[Note]]:
    """Those that are here as they were when they were archived there, and those edited or restored here since."""
    gone = [step for step in steps if step.item.note.status in ("forgotten", "superseded")]
    gone = [step for step in gone if step.before and step.before.status in SEARCHABLE]
    there = {event.subject: event.time for event in log if event.action in ("archived", "superseded")}
    events = tables.events.latest()[::-1] if gone else []
    here = {event.subject: event.time for event in events if event.action in ("restored", "updated")}
    archived, told = [], []
    for step in gone:
        assert step.before
        theirs = step.item.note
        is_same = step.outcome == "updated" or revision_of(theirs) == revision_of(step.before)
        if is_same and here.get(step.id, 0) <= there.get(step.id, theirs.updated + 1):
            archived.append(step)
        else:
            told.append(step.before)
    return archived, told


def _with_sightings(before: _Ledger, tables: Tables, items: Sequence[Item], path: Path) -> _Ledger:
    ledger = {place: dict(seen) for place, seen in before.items()}
    if not before and os.path.isdir(path):  # noqa: PTH112 - 0.1 kept no ledger, but a note names its file
        for note in tables.notes.each(SEARCHABLE):
            if note.source.path.endswith(f"-{note.id}.md"):
                ledger.setdefault(str(PurePosixPath(note.source.path).parent), {})[note.id] = 0
    for file in {item.file for item in items} & before.keys():
        if len(before[file]) > 1 and not any(item.note.id in before[file] for item in items):
            del ledger[file]  # another export has been given its name
    for item in items:
        if item.file.endswith(_WITHOUT_A_LOG) or item.note.id in ledger.get(item.file, ()):
            is_alone = item.file.endswith(f"-{item.note.id}.md")
            ledger.setdefault(str(PurePosixPath(item.file).parent) if is_alone else item.file, {})[item.note.id] = 0
    return ledger


def _missing(
    context: Context, ledger: _Ledger, path: Path, present: set[str], skipped: Sequence[Skip]
) -> list[tuple[str, str]]:
    """Each export at or under `path`, with each id that it no longer has. A note that can't be read is still there."""
    root, imported = context.workspace.root if context.workspace else Path(), _place(context, path)
    missing = []
    for place, seen in ledger.items():
        if not (root / place).is_relative_to(root / imported) or any(skip.file == place for skip in skipped):
            continue
        if place == imported or not place.endswith(_WITHOUT_A_LOG):
            named = {file.stem.rpartition("-")[2] for file in (root / place).glob("*.md")}
            missing += [(place, note_id) for note_id in seen if note_id not in present and note_id not in named]
    return missing


def _place(context: Context, path: Path) -> str:
    return shown(resolved(path), context.workspace and context.workspace.root)


def _ledger(tables: Tables) -> _Ledger:
    return dict(json.loads(tables.meta.get(_KEY) or "{}"))
