"""Lists of notes, and the access log."""

from typing import Any

from keepline import clock
from keepline.formats import values as read
from keepline.formats.views import note_view
from keepline.memory.context import Context, Team
from keepline.model import SCOPES, SEARCHABLE, STATUSES, Status
from keepline.operations import fields
from keepline.operations.arguments import Arguments, Field
from keepline.operations.operation import Operation, Reply, row, with_remark
from keepline.recall.history import cue_of
from keepline.wording import counted
from keepline.workspace.open_folders import to_path

_STATUSES: dict[str, tuple[Status, ...]] = {status: (status,) for status in STATUSES}
_STATUSES |= {
    "live": SEARCHABLE,
    "archived": tuple(each for each in STATUSES if each not in SEARCHABLE),
    "all": STATUSES,
}


def list_notes(context: Context, arguments: Arguments) -> Reply:
    scope, statuses = arguments.get("scope"), _STATUSES[arguments.get("status") or "active"]
    if scope == "team" and context.workspace and context.team == Team():
        outcome = row("no trusted team notes; see `keepline team`", "没有已信任的团队笔记，见 `keepline team`")
        return Reply(outcome, {"notes": [], "total": 0})
    limit, offset = 100 if arguments.get("limit") is None else arguments["limit"], arguments.get("offset") or 0
    stores = context.searched_stores() if scope == "all" else [context.store(scope or "workspace")]
    skipped = offset if len(stores) == 1 else 0  # of several stores, any may hold the whole page
    notes, total = [], 0
    for store in stores:
        context.settle(store)
        with store.read() as tables:
            page, matching = tables.notes.page(
                statuses, arguments.get("kind"), arguments.get("tags") or (), limit + offset - skipped, skipped
            )
        notes += page
        total += matching
    notes = sorted(notes, key=lambda note: -note.updated)[offset - skipped :][:limit]
    amount = str(total) if len(notes) == total else f"{len(notes)}/{total}"
    outcome = row(counted(total, "note").replace(str(total), amount), f"{amount} 条笔记")
    if scope in (None, "workspace") and (inherited := _inherited(context)):
        outcome = with_remark(
            outcome, f"{inherited} in the parent repository (scope all)", f"上级仓库另有 {inherited} 条（范围 all）"
        )
    return Reply(outcome, {"notes": [note_view(context.home_of(note), note) for note in notes], "total": total})


def _inherited(context: Context) -> int:
    """How many notes a submodule's searches find besides its own."""
    count = 0
    for store in {*context.searched_stores()} - {*context.stores()} if context.outer else ():
        with store.read() as tables:
            count += tables.notes.searchable_count()
    return count


def anchored(context: Context, arguments: Arguments) -> Reply:
    from keepline.recall.anchored import notes_in

    file = to_path(arguments["file"]) or context.require_workspace().folder / arguments["file"]
    notes = [
        note_view(context.home_of(note), note) | {"lines": list(lines)} for note, lines, _ in notes_in(context, file)
    ]
    return Reply(row(f"{counted(len(notes), 'note')} in this file", f"此文件有 {len(notes)} 条笔记"), {"notes": notes})


def log(context: Context, arguments: Arguments) -> Reply:
    limit = 100 if arguments.get("limit") is None else arguments["limit"]
    events: list[dict[str, Any]] = []
    for store in context.stores():
        context.settle(store)
        with store.read() as tables:
            for event in tables.events.latest(limit):
                note = tables.notes.get(event.subject)
                view = {"time": clock.to_iso(event.time), "action": event.action, "client": event.client}
                cue = cue_of(event, note) if note and event.cue else None
                events.append(view | {"subject": event.subject, "title": note and note.title, "cue": cue})
    events = sorted(events, key=lambda event: event["time"], reverse=True)[:limit]
    return Reply(row(counted(len(events), "event"), f"{len(events)} 条记录"), {"events": events})


_LIMIT = Field("limit", read.count)
_LIST_FIELDS = (
    Field("status", read.one_of(*_STATUSES)),
    *(
        Field("scope", read.one_of(*SCOPES, "all")),
        Field("kind", fields.known_kind),
        fields.TAGS,
        _LIMIT,
        Field("offset", read.count),
    ),
)

OPERATIONS = (
    Operation("memory_list", list_notes, _LIST_FIELDS),
    Operation("memory_anchored", anchored, (Field("file", read.path, required=True),)),
    Operation("memory_log", log, (_LIMIT,)),
)
