"""Recall: the notes that a chat should see without asking, what it showed lately, and dropping a cue."""

from typing import Any

from keepline import clock
from keepline.formats import values as read
from keepline.memory.context import Context
from keepline.operations.arguments import Arguments, Field
from keepline.operations.operation import Operation, Reply, row, titled_row, with_remark
from keepline.recall.recalling import Request, recall
from keepline.wording import counted, shown, storable

_NAMED = 3


def recall_notes(context: Context, arguments: Arguments) -> Reply:
    given = {_SPELLINGS.get(name, name): value for name, value in arguments.items() if value is not None}
    recalled = recall(context, Request(**given))
    if recalled is None:
        return Reply(row("no match", "无匹配"), {"context": "", "hits": [], "hold": False})
    from keepline.recall.lines import inert

    text = "\n".join(recalled.context)
    hits = [{"id": each.note.id, "title": each.note.title, "cue": each.cue} for each, _ in recalled.lines]
    result = {"context": text, "hits": hits, "hold": recalled.hold}
    outcome = row(f"recalled {len(hits)} · {len(text)} chars", f"带入 {len(hits)} 条 · 引用 {len(text)} 字")
    if recalled.hold:
        outcome = with_remark(outcome, "held once", "已暂停一次")
    titles, rest = [inert(hit["title"], 40) for hit in hits[:_NAMED]], "…" * (len(hits) > _NAMED)
    en, zh = ", ".join(f'"{title}"' for title in titles), "".join(f"「{title}」" for title in titles)
    return Reply(with_remark(outcome, en + rest, zh + rest), result, recalled.context)


def recalled_lately(context: Context, arguments: Arguments) -> Reply:
    from keepline.recall.arrivals import PINNED
    from keepline.recall.history import recalls

    views = [
        {
            "time": clock.to_iso(event.time),
            "id": note.id,
            "title": note.title,
            "cue": cue,
            "derived": cue is not None and cue != PINNED and cue not in note.when,
            "held": event.action == "held",
            "client": event.client,
            "chars": event.chars,
        }
        for event, note, cue in recalls(context, 50 if arguments.get("limit") is None else arguments["limit"])
    ]
    return Reply(row(counted(len(views), "recall"), f"{len(views)} 次带入"), {"recalls": views})


def drop_cue(context: Context, arguments: Arguments) -> Reply:
    from keepline.formats.views import note_view
    from keepline.recall.dropping import without_cue

    note = without_cue(context, arguments["id"], arguments["cue"])
    cue = shown(arguments["cue"])
    outcome = titled_row(f'dropped the cue "{cue}" from', f"已去掉线索「{cue}」：", note.title)
    return Reply(outcome, {"note": note_view(context, note)})


def _paths(name: str, value: Any) -> tuple[str, ...]:
    """One bare string is one path, whatever commas it has."""
    paths = [value] if isinstance(value, str) else [] if value == {} else value
    if not isinstance(paths, list) or not all(isinstance(path, str | None) for path in paths):
        raise read.expected(name, "a list of paths", "路径列表")
    return tuple(map(storable, filter(None, paths)))


_SPELLINGS = {"mayHold": "may_hold", "onlyHold": "only_hold", "dryRun": "dry_run"}
_RECALL_FIELDS = (
    *(Field(name, read.raw_text) for name in ("message", "chat", "command", "output")),
    *(Field(name, _paths) for name in ("read", "edit")),
    *(Field(name, read.flag) for name in ("start", "resumed", *_SPELLINGS)),
)
_CUE_FIELDS = (Field("id", read.text, required=True), Field("cue", read.text, required=True))

OPERATIONS = (
    Operation("memory_recall", recall_notes, _RECALL_FIELDS),
    Operation("memory_recalled", recalled_lately, (Field("limit", read.count),)),
    Operation("memory_drop_cue", drop_cue, _CUE_FIELDS, changes=True),
)
