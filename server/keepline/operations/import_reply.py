"""The report that closes an import."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

from keepline.describe.headlines import warns
from keepline.exchange.importing import Imported
from keepline.exchange.items import Passage
from keepline.exchange.plan import Step
from keepline.exchange.prompt_advice import Placed
from keepline.exchange.undo import Undone
from keepline.memory.context import Context
from keepline.operations.operation import Reply, row, with_remark
from keepline.operations.saved_reply import noting_ignored
from keepline.wording import Phrase, clip, counted

_LISTED = 200  # lines of each list in `text`; the fields hold all
_STAYING_LISTED = 50  # nothing needs to be done about these

Line = str | Phrase


def import_reply(context: Context, imported: Imported, *, dry_run: bool) -> Reply:
    steps, counts = imported.steps, Counter(step.outcome for step in imported.steps)
    reference, cued, staying = imported.advice
    fields: dict[str, Any] = {
        "imported": counts["created"] + counts["updated"],
        "updated": counts["updated"],
        "unchanged": counts["unchanged"],
        "kept": [_entry(step) for step in steps if step.outcome == "kept"],
        "skipped": [skip._asdict() | {"reason": context.say(skip.reason)} for skip in imported.skipped],
        "leftBehind": [note.id for note in imported.left_behind],
        "archived": [note.id for note in imported.archived],
        "ownCopies": [note.id for note in imported.own_copies],
        "withheld": [
            {"file": item.file, "line": item.line, "title": item.note.title, "dropped": list(item.withheld)}
            for item in imported.withheld
        ],
        "todos": imported.todos,
        "displaced": [note.id for note in imported.displaced],
        "excluded": imported.excluded,
        "importId": imported.id or None,
        "lookupChars": _size([*reference, *cued]),
        "cuedChars": _size(cued),
        "alwaysChars": _size(staying),
        "lookup": [_passage(*each) | {"cued": False} for each in reference]
        + [_passage(*each) | {"cued": True} for each in cued],
        "always": [_passage(*each) for each in staying],
        "unjudged": imported.unjudged,
    }
    lines = [*_problems(imported, fields), *_prompt_advice(imported, fields)]
    if dry_run:
        planned = [step for step in steps if step.writes]
        fields["notes"] = [_entry(step) | _preview(step) for step in planned]
        previews = [f"- {clip(step.title, 80)} | {clip(step.item.note.summary, 120)}" for step in planned]
        lines += _listing(Phrase("Notes that would be written:", "将写入的笔记："), previews)
    outcome = _row(imported, fields, dry_run=dry_run)
    if any(step.item.note.scope == "team" for step in steps):
        outcome = noting_ignored(context, outcome)
    return Reply(outcome, fields, lines)


def undone_reply(undone: Undone) -> Reply:
    archived, reverted = len(undone.archived), len(undone.reverted)
    outcome = row(f"import undone: {counted(archived, 'note')} archived", f"已撤销导入：归档 {archived} 条笔记")
    if reverted:
        outcome = with_remark(outcome, f"{reverted} put back as before", f"{reverted} 条恢复原状")
    lines = _listing(
        Phrase("Changed since the import, and so left as they are:", "导入之后有改动，保持不变："),
        [f"- {note.id} {clip(note.title, 80)}" for note in undone.kept],
    )
    kept = [{"id": note.id, "title": note.title} for note in undone.kept]
    return Reply(outcome, {"imported": 0, "skipped": [], "undone": archived + reverted, "kept": kept}, lines)


def _row(imported: Imported, fields: dict[str, Any], *, dry_run: bool) -> Phrase:
    notes = fields["imported"]
    verb = Phrase("would import", "将导入") if dry_run else Phrase("imported", "已导入")
    outcome = row(f"{verb.en} {counted(notes, 'note')}", f"{verb.zh} {notes} 条笔记")
    if not (
        imported.steps
        or imported.skipped
        or imported.todos
        or imported.excluded
        or imported.left_behind
        or imported.withheld
    ):
        return with_remark(outcome, "there are no rules or notes in it", "其中没有规则或笔记")
    remarks = (
        (fields["updated"], "{} of them updated", "其中更新 {} 条"),
        (imported.to_global, "{} into global", "{} 条写入 global"),
        (imported.todos, counted(imported.todos, "todo"), "{} 条待办"),
        (fields["unchanged"], "{} unchanged", "{} 条无变化"),
        (len(fields["kept"]), "{} kept as you left them", "{} 条保留你的改动"),
        (len(imported.archived), "{} archived as in the export", "{} 条随导出文件归档"),
        (len(imported.left_behind), "{} no longer there", "{} 条在来源中已不存在"),
        (len(imported.withheld), "{} not made global, pinned or always", "{} 条未设为 global、置顶或 always"),
        (imported.excluded, "{} left out", "排除 {} 条"),
        (len(imported.skipped), "{} skipped", "跳过 {} 处"),
    )
    for number, en, zh in remarks:
        if number:
            outcome = with_remark(outcome, en.format(number), zh.format(number))
    return outcome


def _problems(imported: Imported, fields: dict[str, Any]) -> Iterator[Line]:
    yield from _listing(
        Phrase("Skipped:", "已跳过："),
        [f"- {_position(skip['file'], skip['line'])}: {clip(skip['reason'], 300)}" for skip in fields["skipped"]],
    )
    yield from _listing(
        Phrase("Changed or archived here, and so not updated:", "已在此处修改或归档，未更新："),
        [_titled_line(step) for step in imported.steps if step.outcome == "kept"],
    )
    yield from _listing(
        Phrase(
            "No longer in the file, but still notes; forget any that are untrue:",
            "文件中已没有，但笔记仍在；不再成立的请归档：",
        ),
        [f"- {note.id} {clip(note.title, 80)}" for note in imported.left_behind],
    )
    yield from _listing(
        Phrase(
            "You imported these for yourself before; forget any that you don't want twice:",
            "这些内容你之前已为自己导入过；不需要重复的请归档：",
        ),
        [f"- {note.id} {clip(note.title, 80)}" for note in imported.own_copies],
    )
    yield from _listing(
        Phrase("Archived where the export was made, and so here too:", "已在导出方归档，此处也随之归档："),
        [f"- {note.id} {clip(note.title, 80)}" for note in imported.archived],
    )
    yield from _listing(
        Phrase(
            "A file in a work tree can't make a note global, pinned or always; "
            "to restore your own backup whole, import it again with --backup. Dropped:",
            "工作区中的文件不能把笔记设为 global、置顶或 always；"
            "如需完整恢复自己的备份，请加 --backup 重新导入。已略去：",
        ),
        [
            f"- {_position(item.file, item.line)} {clip(item.note.title, 80)}: {', '.join(item.withheld)}"
            for item in imported.withheld
        ],
    )
    if imported.redacted:
        yield Phrase(
            f"Personal data was replaced by markers in {counted(imported.redacted, 'place')}.",
            f"{imported.redacted} 处个人信息已替换为标记。",
        )
    if displaced := len(imported.displaced):
        yield Phrase(
            f"The working set is full: {counted(displaced, 'note')} moved to overflow, where search still finds them.",
            f"工作集已满：{displaced} 条笔记转入 overflow，仍可被检索到。",
        )


def _prompt_advice(imported: Imported, fields: dict[str, Any]) -> Iterator[Line]:
    lookup, cued, total = fields["lookupChars"], fields["cuedChars"], fields["lookupChars"] + fields["alwaysChars"]
    yield from _listing(
        Phrase(
            "Keepline can't judge the language of these files, and takes all of their text for instructions:",
            "Keepline 无法判断以下文件所用的语言，因此将其全部内容视为指令：",
        ),
        [f"- {file}" for file in imported.unjudged],
    )
    if lookup:
        yield Phrase(
            f"{lookup:,} of {total:,} characters could leave the prompt.",
            f"共 {total} 字，其中 {lookup} 字可以移出提示词。",
        )
    yield from _listing(
        Phrase("This is reference text, which search finds:", "以下是参考内容，可通过检索找到："),
        _quoted(imported.advice.reference),
    )
    yield from _listing(
        Phrase(
            f"These rules ({cued:,} characters) come back whole when a file in their scope is read or edited."
            " That needs recall turned on (keepline setup); without it they must stay:",
            f"以下规则（{cued} 字）会在读取或编辑其范围内的文件时完整出现。"
            "这需要开启 recall（keepline setup），否则仍须保留：",
        ),
        _quoted(imported.advice.cued),
    )
    yield from _listing(
        Phrase("These may be instructions, and should stay in the prompt:", "以下内容可能是指令，应留在提示词中："),
        _quoted(sorted(imported.advice.staying, key=lambda placed: not warns(placed[1].quote))),  # bans first
        _STAYING_LISTED,
    )


def _size(passages: Sequence[Placed]) -> int:
    return sum(len(passage.text) for _, passage in passages)


def _quoted(passages: Sequence[Placed]) -> list[str]:
    return [f"- {_position(step.item.file, passage.line)} {passage.quote}" for step, passage in passages]


def _passage(step: Step, passage: Passage) -> dict[str, Any]:
    return _entry(step) | {"line": passage.line, "rule": passage.quote}


def _preview(step: Step) -> dict[str, Any]:
    note = step.item.note
    shown = {name: getattr(note, name) for name in ("summary", "body", "kind", "scope")}
    return {"key": step.key, "outcome": step.outcome, "when": list(note.when), **shown}


def _listing(heading: Phrase, lines: Sequence[Line], most: int = _LISTED) -> list[Line]:
    more = len(lines) - most
    rest = [Phrase(f"… and {more} more", f"……另有 {more} 条")] if more > 0 else []
    return [heading, *lines[:most], *rest] if lines else []


def _entry(step: Step) -> dict[str, Any]:
    return {"file": step.item.file, "line": step.item.line, "title": step.title}


def _titled_line(step: Step) -> str:
    return f"- {_position(step.item.file, step.item.line)} {clip(step.title, 80)}"


def _position(file: str, line: int) -> str:
    return f"{file}:{line}" if line else file
