"""The model's part in tidying. With no model, no consent or no usable answer, tidy goes on without it."""

from collections.abc import Mapping, Sequence
from typing import Any

from keepline.guard.personal import find_personal_data
from keepline.llm.question import NoAnswer, Schema
from keepline.memory.context import Context
from keepline.memory.enrich.asking import ask
from keepline.memory.metadata.entities import entities_in
from keepline.memory.orders import is_order
from keepline.model import MAX_BODY, Note
from keepline.wording import Phrase, Refusal, clip, printable

_MERGING = """These notes say much the same. Give one field:
"body": one Markdown text that holds every fact in them, once. Copy commands, paths and numbers exactly. Add nothing."""
_JUDGING = """Do these two notes contradict each other? Give two fields:
"reason": one short sentence.
"verdict": "conflict" if both cannot be true at once, or else "compatible"."""
_VERDICTS = {
    "conflict": Phrase("the language model sees a conflict too", "语言模型也认为两者冲突"),
    "compatible": Phrase("the language model thinks both can be true", "语言模型认为两者可以同时成立"),
}
_TEXT: Schema = {"type": "string"}


def merged_text(context: Context, notes: Sequence[Note]) -> str | None:
    """One body for notes that are to be merged, provided that it drops no path, version or command of theirs."""
    if any(find_personal_data(note.text) for note in notes):
        return None  # the model would see markers, and write them back in place of what the user kept
    answer = _answer(context, _MERGING, notes, {"body": _TEXT})
    body = printable(answer["body"]).strip() if answer else ""
    needed = {word for note in notes for entity in entities_in(note.body) for word in entity.lower().split()}
    return body if 0 < len(body) <= MAX_BODY and all(word in body.lower() for word in needed) else None


def second_opinion(context: Context, first: Note, second: Note) -> Phrase | None:
    fields = {"reason": _TEXT, "verdict": {"type": "string", "enum": list(_VERDICTS)}}
    answer = _answer(context, _JUDGING, (first, second), fields)
    if answer is None:
        return None
    verdict, reason = _VERDICTS[answer["verdict"]], clip(answer["reason"], 120)
    return Phrase(f"{verdict.en}: {reason}", f"{verdict.zh}：{reason}") if reason and not is_order(reason) else verdict


def _answer(context: Context, task: str, notes: Sequence[Note], fields: Mapping[str, Schema]) -> dict[str, Any] | None:
    try:
        return ask(context, task, notes, fields) if context.settings.llm else None
    except (NoAnswer, Refusal):
        return None
