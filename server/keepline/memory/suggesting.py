"""Suggestions: drafts that wait on disk, and become notes only when the user keeps them."""

import contextlib

from keepline import clock
from keepline.memory import gate
from keepline.memory.checks import checked
from keepline.memory.context import Context
from keepline.memory.drafting import anchors_of
from keepline.memory.saving import Saved, follow_up, write_draft
from keepline.memory.upkeep import has_lapsed, sweep
from keepline.memory.writing import same_title
from keepline.model import SEARCHABLE, Draft, Note, Suggestion, new_id
from keepline.store.tables import Tables
from keepline.wording import Phrase, Refusal


def suggest(context: Context, draft: Draft) -> Suggestion | Phrase:
    """The waiting suggestion, or the reason why the user was not asked."""
    draft = checked(draft, context.settings).draft
    scope, title = draft.scope or "workspace", draft.title or ""
    context.store(scope)  # refuses now what Keep would refuse later
    if not context.settings.suggestions:
        return Phrase("suggestions are turned off", "建议功能已关闭")
    if reason := _already_a_note(context, title):
        return reason
    anchors = anchors_of(context, Note("", title, draft.summary or "", draft.body or "", scope=scope), draft.files)
    digest = gate.title_digest(title)
    with gate.suggestion_store(context).write() as tables:
        states = {earlier.state for earlier in tables.suggestions.titled(digest) if not has_lapsed(earlier)}
        if "dismissed" in states:
            return Phrase("the user dismissed this title", "用户已忽略过这个标题")
        if "waiting" in states:
            return Phrase("this title is already waiting", "这个标题已在等待确认")
        if not gate.is_open(tables, hours := context.settings.suggestion_hours):
            return Phrase(f"one was made in the last {hours:g} hours", f"{hours:g} 小时内已建议过一次")
        suggestion = Suggestion(
            new_id(), digest, clock.now(), "waiting", draft._replace(files=None), anchors, context.subfolder
        )
        tables.suggestions.put(suggestion)
        gate.close(tables)
        tables.events.add(context.event("suggested", suggestion.id))
    return suggestion


def pending(context: Context) -> list[Suggestion]:
    store = gate.suggestion_store(context)
    if not store.exists():
        return []
    with store.read() as tables:
        waiting = tables.suggestions.waiting()
    if any(map(has_lapsed, waiting)):
        sweep(store)
    return [suggestion for suggestion in waiting if not has_lapsed(suggestion)]


def keep(context: Context, suggestion_id: str) -> Saved:
    """If this fails, the suggestion is still waiting."""
    store = gate.suggestion_store(context)
    sweep(store)
    context.runtime.usage.flush(store)
    saved = None
    with store.write() as tables:
        suggestion = _find(tables, suggestion_id)
        if suggestion.state == "dismissed":
            raise _gone()
        if draft := suggestion.draft:
            target = context.store(draft.scope or "workspace")
            with contextlib.nullcontext(tables) if target is store else target.write() as destination:
                saved = write_draft(context, destination, draft, "keep", suggestion.folder, anchors=suggestion.anchors)
            gate.mark_kept(context, tables, suggestion, saved.note.id)
    if saved is None:
        return Saved(context.find(suggestion.note_id), "unchanged")
    follow_up(context, saved.note)
    return saved


def dismiss(context: Context, suggestion_id: str) -> None:
    store = gate.suggestion_store(context)
    with store.write() as tables:
        suggestion = _find(tables, suggestion_id)
        if suggestion.state == "kept":
            raise Refusal(
                "conflict",
                f"it was already kept as note {suggestion.note_id}; forget that note instead",
                f"它已保留为笔记 {suggestion.note_id}，请改为归档该笔记",
            )
        if suggestion.state == "waiting":
            tables.suggestions.put(Suggestion(suggestion.id, suggestion.title_digest, suggestion.created, "dismissed"))
            tables.events.add(context.event("dismissed", suggestion.id))


def _already_a_note(context: Context, title: str) -> Phrase | None:
    for store in context.stores():
        with store.read() as tables:
            note = same_title(tables, title, context.subfolder)
        if note and note.status in SEARCHABLE and note.scope != "scratch":
            return Phrase(f"already saved as {note.id}", f"已存为 {note.id}")
        if note and note.status in ("forgotten", "superseded"):
            return Phrase("the user archived this title", "用户已归档过这个标题")
    return None


def _find(tables: Tables, suggestion_id: str) -> Suggestion:
    if (suggestion := tables.suggestions.get(suggestion_id)) and not has_lapsed(suggestion):
        return suggestion
    raise _gone()


def _gone() -> Refusal:
    return Refusal(
        "not_found",
        "no suggestion with that suggestionId is waiting; it may have been dismissed, or be over 7 days old",
        "没有这个 suggestionId 的待确认建议；它可能已被忽略或已超过 7 天",
    )
