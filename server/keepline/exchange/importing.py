"""Import: read everything first, so that a file which can't be read changes nothing; then write in short turns."""

import time
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from keepline.exchange.apply import note_for
from keepline.exchange.checks import admit
from keepline.exchange.discovery import scope_of
from keepline.exchange.exported import privileges
from keepline.exchange.items import Contents, Item, Skip
from keepline.exchange.plan import Planner, Step
from keepline.exchange.prompt_advice import Advice, advice_on
from keepline.exchange.removals import follow_removals, without_erased
from keepline.exchange.sources import Reading, read_path
from keepline.exchange.stamps import is_undone, stamp_of
from keepline.exchange.undo import Written, record
from keepline.memory.change import Change
from keepline.memory.context import Context
from keepline.memory.erasing import erase
from keepline.model import SEARCHABLE, Event, Note, Scope, Todo, new_id
from keepline.store.database import Store
from keepline.store.lists import MAX_EVENTS
from keepline.wording import Phrase, Refusal

_BATCH = 250
# Long enough for another process, which polls for the lock, to get its turn between two of ours.
_PAUSE_SECONDS = 0.03
_RACED = Phrase("its note changed during the import; import again", "导入期间对应的笔记有变动，请重新导入")


class Imported(NamedTuple):
    steps: list[Step]
    skipped: list[Skip]
    displaced: list[Note]
    todos: int
    redacted: int
    to_global: int
    left_behind: list[Note]
    archived: list[Note]  # as they were where the export came from
    own_copies: list[Note]
    withheld: list[Item]
    excluded: int
    advice: Advice
    unjudged: list[str]
    id: str  # for undoing it; empty if it wrote no note


class Choices(NamedTuple):
    scope: Scope | None = None  # with none, an export's notes return to the scope that they came from
    encoding: str | None = None
    exclude: Collection[str] = ()  # keys of steps
    dry_run: bool = False
    backup: bool = False  # the user's own, to be restored whole wherever it lies


def import_path(context: Context, path: Path, choices: Choices) -> Imported:
    scope, encoding = choices.scope, choices.encoding
    root = context.workspace.root if context.workspace else None
    with context.progress(Phrase("Reading", "正在读取")) as advance:
        reading = Reading(root, context.settings.personal_data == "redact", encoding, choices.backup)
        contents = read_path(path, reading, advance)
        items = admit(contents, context.settings, advance)
    if not items and not contents.todos and contents.skipped and not any(skip.line for skip in contents.skipped):
        file, _, reason = contents.skipped[0]
        raise Refusal("invalid", f"{file}: {reason.en}", f"{file}：{reason.zh}")
    by_scope: dict[Scope, list[Item]] = defaultdict(list)
    usual = scope_of(path, root)
    withheld = _deprived(context, items, {"global"} if scope else set())
    if choices.backup and not choices.dry_run:
        _drop_confined_copies(context, items)
    for item in items if scope else _without_own_global(context, items):
        by_scope[scope or ("global" if item.note.scope == "global" else usual)].append(item)
    plans: dict[Scope, list[Step]] = {}
    left_behind = []
    stored: dict[str, Note] = {}
    for each, its in by_scope.items():
        notes = _notes_of(context, each)
        its = its if choices.backup else without_erased(context.store(each), its, contents)
        plans[each], left = _plan(context, context.store(each), its, notes.values())
        left_behind += left
        stored |= notes
    excluded = _leave_out(plans, set(choices.exclude))
    home = context.store(scope or ("global" if list(plans) == ["global"] else "workspace"))
    ids = {step.item.note.id: step.id for plan in plans.values() for step in plan if step.item.note.id}
    todos, events = _news(context, home, contents, ids)
    displaced, archived = [], []
    written: dict[Scope, Written] = defaultdict(dict)
    try:
        for each, plan in plans.items() if not choices.dry_run else ():
            displaced += _write(context, context.store(each), plan, ids, contents, written[each])
        for store in (store for store in context.stores() if store.scope in ("workspace", "global")):
            removed = follow_removals(
                context, store, path, plans.get(store.scope, ()), contents, dry_run=choices.dry_run
            )
            archived += removed.archived
            left_behind += removed.left_behind
            for note in removed.archived:
                written[store.scope].setdefault(note.id, (note.version, note.version))
    finally:  # an import that was interrupted can be undone too
        import_id = record(context, written) if any(written.values()) and not choices.dry_run else ""
    if not choices.dry_run:
        _write_records(context, home, todos, events)
    to_global = sum(step.outcome == "created" for step in plans.get("global", ()))
    steps = [step for plan in plans.values() for step in plan]
    return Imported(
        steps=steps,
        skipped=sorted(set(contents.skipped)),
        displaced=displaced,
        todos=len(todos),
        redacted=contents.redacted,
        to_global=to_global,
        left_behind=left_behind,
        archived=archived,
        own_copies=_own_copies(context, plans.get("team", ())),
        withheld=withheld,
        excluded=excluded,
        advice=advice_on(steps, stored, context.settings.language),
        unjudged=contents.unjudged,
        id=import_id,
    )


def _deprived(context: Context, items: Sequence[Item], moot: set[str]) -> list[Item]:
    """Those that lose something that their file asked for. A note that has it here already keeps it."""
    asking = [item for item in items if set(item.withheld) - moot]
    for store in context.stores() if asking else ():
        with store.read() as tables:
            here = [(item, tables.notes.get(item.note.id)) for item in asking]
        asking = [item for item, note in here if not note or set(item.withheld) - moot - set(privileges(note))]
    return asking


def _notes_of(context: Context, scope: Scope) -> dict[str, Note]:
    """A forgotten team note waits in the user's own store, and must not be imported again either."""
    with context.store(scope).read() as tables:
        notes = {note.id: note for note in tables.notes.each()}
    if scope != "team":
        return notes
    with context.store().read() as tables:
        return {note.id: note for note in tables.notes.each(("forgotten", "superseded")) if note.file} | notes


def _own_copies(context: Context, steps: Sequence[Step]) -> list[Note]:
    """What an earlier import of the same files left in the user's own store, and the team now has too."""
    if not steps:
        return []
    shared = {(step.item.file, step.stamp.section) for step in steps if not step.item.note.id}
    with context.store().read() as tables:
        return [note for note in tables.notes.each(SEARCHABLE) if (note.source.path, stamp_of(note).section) in shared]


def _without_own_global(context: Context, items: Sequence[Item]) -> list[Item]:
    """A note that may not go to `global`, but is there already, needs no copy in the workspace."""
    with context.store("global").read() as tables:
        return [item for item in items if "global" not in item.withheld or tables.notes.row_of(item.note.id) is None]


def _drop_confined_copies(context: Context, items: Sequence[Item]) -> None:
    """If a backup was first imported like any other file, its lesser copies make way for the whole notes."""
    if context.workspace:
        with context.store().read() as tables:
            pairs = [(item.note, tables.notes.get(item.note.id)) for item in items if privileges(item.note)]
        if lesser := [
            copy.id
            for note, copy in pairs
            if copy
            and (copy.version, copy.updated) == (note.version, note.updated)
            and privileges(copy) != privileges(note)
        ]:
            erase(context, context.store(), lesser, moved=True)


def _leave_out(plans: dict[Scope, list[Step]], keys: set[str]) -> int:
    """A key that fits nothing may stand for a note that has changed since the user declined it."""
    if not keys:
        return 0
    if keys - {step.key for plan in plans.values() for step in plan}:
        raise Refusal(
            "conflict",
            "exclude names a note that is not in the file, which may have changed; preview the import again",
            "exclude 指定的笔记不在文件中，文件可能已有改动，请重新预览",
        )
    left_out = {step.id for plan in plans.values() for step in plan if step.writes and step.key in keys}
    for plan in plans.values():
        plan[:] = [step for step in plan if step.id not in left_out]
    return len(left_out)


def _plan(context: Context, store: Store, items: list[Item], notes: Iterable[Note]) -> tuple[list[Step], list[Note]]:
    items = [item._replace(note=item.note._replace(scope=store.scope)) for item in items]
    if store.scope == "global":
        items = [item._replace(note=item.note._replace(folder="", anchors=()), files=()) for item in items]
    foreign_ids: set[str] = set()
    for other in context.stores():
        if other is not store:
            with other.read() as tables:
                foreign_ids |= {item.note.id for item in items if tables.notes.row_of(item.note.id) is not None}

    def history(note_id: str) -> list[Note]:
        with store.read() as tables:
            return tables.notes.versions(note_id)

    planner = Planner(notes, foreign_ids, history)
    steps = planner.plan(items)
    return steps, planner.left_behind(steps)


def _write(
    context: Context, store: Store, plan: list[Step], ids: dict[str, str], contents: Contents, written: Written
) -> list[Note]:
    """Steps that could not be carried out leave the plan, and are reported."""
    places = [place for place, step in enumerate(plan) if step.writes]
    if not places:
        return []
    source, failed, displaced, released = context.source("import"), set(), [], 0.0
    with context.progress(Phrase("Importing", "正在导入")) as advance:
        for start in range(0, len(places), _BATCH):
            notes = {}
            for place in places[start : start + _BATCH]:
                try:
                    notes[place] = note_for(context, plan[place], store.scope, source, ids)
                except Refusal as refusal:
                    contents.skipped.append(Skip(plan[place].item.file, plan[place].item.line, refusal.reason))
                    failed.add(place)
            time.sleep(max(released + _PAUSE_SECONDS - time.monotonic(), 0))
            with context.change(store) as change:
                for place, note in notes.items():
                    if not _store(change, plan[place], note):
                        contents.skipped.append(Skip(plan[place].item.file, plan[place].item.line, _RACED))
                        failed.add(place)
                if not start:
                    change.log("imported")
            for place in notes.keys() - failed:
                step = plan[place]
                written[step.id] = (step.before.version if step.before else 0, change.notes[step.id].version)
            displaced += change.displaced
            released = time.monotonic()
            advance(min(start + _BATCH, len(places)), len(places))
    plan[:] = [step for place, step in enumerate(plan) if place not in failed]
    return displaced


def _store(change: Change, step: Step, note: Note) -> bool:
    """False if another process got there between the plan and now."""
    stored = change.tables.notes.get(note.id)
    if stored and is_undone(stored):
        change.remove(stored.id)
        stored = None
    if change.rival(note) and (stored is None or stored.title != note.title):
        return False
    if step.before:
        if stored is None or stored.version != step.before.version or stored.status not in SEARCHABLE:
            return False
        standing = {name: getattr(stored, name) for name in ("status", "pinned", "uses", "last_used")}
        _revise(change, stored, note._replace(**standing), step.item.history)
        return True
    if stored is None:
        change.create(note, None, step.item.history)
    return stored is None


def _revise(change: Change, stored: Note, note: Note, history: Sequence[Note]) -> None:
    """An export's version, time and history are kept, so that the next edit on either side is seen to follow."""
    is_later = note.version > stored.version and note.updated > stored.updated
    undated = note._replace(version=stored.version, updated=stored.updated)
    written = change.revise(stored, undated, None, note.updated if is_later else None)
    if note.version > written.version:
        for version in history:
            if stored.version < version.version < note.version:
                change.tables.notes.add_version(version._replace(id=note.id))
        change.put(written._replace(version=note.version))


def _news(context: Context, store: Store, contents: Contents, ids: dict[str, str]) -> tuple[list[Todo], list[Event]]:
    """The todos and log lines that the store does not have yet."""
    if not contents.todos and not contents.events:
        return [], []
    with store.read() as tables:
        stored, logged = tables.todos.all(), set(tables.events.latest())
    with context.store("global").read() as tables:
        logged |= set(tables.events.latest(action_prefix="consent"))
    known = {todo.id for todo in stored} | {todo.content for todo in stored}
    todos = [
        todo._replace(id=todo.id or new_id(), note_id=ids.get(todo.note_id or "", todo.note_id))
        for todo in contents.todos
        if (todo.id or todo.content) not in known
    ]
    # In a full log these would be dropped at once, and be new again at every import.
    horizon = min(event.time for event in logged) if len(logged) >= MAX_EVENTS - 100 else 0.0
    events = [
        _as_history(event) for event in contents.events[-MAX_EVENTS:] if event not in logged and event.time >= horizon
    ]
    return todos, [event for event in events if event not in logged]


def _as_history(event: Event) -> Event:
    """Consent is given on this machine or not at all, and the log must not suggest otherwise."""
    return event._replace(action=f"imported {event.action}") if event.action.lower().startswith("consent") else event


def _write_records(context: Context, store: Store, todos: Sequence[Todo], events: Sequence[Event]) -> None:
    if todos or events:
        with context.change(store) as change:
            for todo in todos:
                change.tables.todos.put(todo)
            for event in events:
                change.tables.events.add(event)
