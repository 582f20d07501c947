"""Suggestions: drafts that wait on disk, and become notes only when the user keeps them."""

import hashlib

from keepline import clock
from keepline.memory.change import anchors_of, with_patterns_as_cues
from keepline.memory.checks import checked
from keepline.memory.context import Context
from keepline.memory.references import in_line, same_title
from keepline.memory.upkeep import has_lapsed, sweep
from keepline.model import ALWAYS, MAX_ITEMS, SEARCHABLE, Draft, Note, Suggestion, has_always, new_id
from keepline.store.database import Store
from keepline.store.tables import Tables
from keepline.titles import title_key
from keepline.wording import Phrase, Refusal, shown

_LAST_ASKED = "suggested_at"  # one suggestion in an interval, and another as soon as one is kept


def suggest(context: Context, draft: Draft) -> Suggestion | Phrase:
    """The waiting suggestion, or the reason why the user was not asked."""
    draft = with_patterns_as_cues(context, checked(draft, context.settings, by_model=True).draft)
    scope, title = draft.scope or "workspace", draft.title or ""
    context.store(scope)  # refuses now what Keep would refuse later
    if not context.settings.suggestions:
        return Phrase("suggestions are turned off", "建议功能已关闭")
    if reason := _already_a_note(context, title):
        return reason
    anchors = anchors_of(context, Note("", title, draft.summary or "", draft.body or "", scope=scope), draft.files)
    digest = _title_digest(title)
    with context.change(store_of(context)) as change:
        tables, hours = change.tables, context.settings.suggestion_hours
        states = {earlier.state for earlier in tables.suggestions.titled(digest) if not has_lapsed(earlier)}
        if "dismissed" in states:
            return Phrase("the user dismissed this title", "用户已忽略过这个标题")
        if "waiting" in states:
            return Phrase("this title is already waiting", "这个标题已在等待确认")
        # abs: a clock that was once far ahead must not silence suggestions for years.
        if abs(clock.now() - float(tables.meta.get(_LAST_ASKED) or 0)) < hours * clock.HOUR:
            return Phrase(f"one was made in the last {hours:g} hours", f"{hours:g} 小时内已建议过一次")
        suggestion = Suggestion(
            new_id(), digest, clock.now(), "waiting", draft._replace(files=None), anchors, context.subfolder
        )
        tables.suggestions.put(suggestion)
        tables.meta.set(_LAST_ASKED, str(clock.now()))
        change.log("suggested", suggestion.id)
    return suggestion


def ask_for_always(context: Context, note: Note) -> Suggestion:
    """The user asked for this save, so no limit applies. It names the note and holds none of its text."""
    asking = Suggestion(new_id(), "", clock.now(), note_id=note.id)
    with context.change(store_of(context)) as change:
        for earlier in change.tables.suggestions.waiting():
            if earlier.note_id == note.id:
                change.tables.suggestions.remove(earlier.id)
        change.tables.suggestions.put(asking)
        change.log("suggested", asking.id)
    return asking


def draft_of(context: Context, suggestion: Suggestion) -> Draft | None:
    """What Keep would save. None if it is decided, or asks for `always` on a note that has gone."""
    if suggestion.state != "waiting" or not suggestion.note_id:
        return suggestion.draft
    with context.store("global").read() as tables:
        note = tables.notes.get(suggestion.note_id)
    if note is None or not note.is_live_at(clock.now()):
        return None
    when = note.when if has_always(note.when) else (*note.when[: MAX_ITEMS - 1], ALWAYS)
    return Draft(note.title, note.summary, note.body, scope="global", when=when)


def pending(context: Context) -> list[Suggestion]:
    store = store_of(context)
    if not store.exists():
        return []
    with store.read() as tables:
        waiting = tables.suggestions.waiting()
    if any(map(has_lapsed, waiting)):
        sweep(store)
    drafted = (each._replace(draft=draft_of(context, each)) for each in waiting if not has_lapsed(each))
    return [suggestion for suggestion in drafted if suggestion.draft]


def waiting_for(context: Context, title: str) -> Suggestion | None:
    store = store_of(context)
    if not store.exists():
        return None
    with store.read() as tables:
        titled = tables.suggestions.titled(_title_digest(title))
    waiting = (found for found in titled if found.state == "waiting" and not has_lapsed(found))
    return next((found for found in waiting if in_line(found.folder, context.subfolder)), None)


def mark_kept(context: Context, suggestion: Suggestion, note_id: str) -> None:
    with context.change(store_of(context)) as change:
        change.tables.suggestions.put(Suggestion(suggestion.id, "", suggestion.created, "kept", note_id=note_id))
        change.tables.meta.set(_LAST_ASKED, "0")
        change.log("kept", note_id)


def dismiss(context: Context, suggestion_id: str) -> None:
    with context.change(store_of(context)) as change:
        suggestion = find(change.tables, suggestion_id)
        if suggestion.state == "waiting":
            dismissed = Suggestion(suggestion.id, suggestion.title_digest, suggestion.created, "dismissed")
            change.tables.suggestions.put(dismissed)
            change.log("dismissed", suggestion.id)
    if suggestion.state == "kept":
        raise _already_kept(context, suggestion.note_id)


def store_of(context: Context) -> Store:
    return context.store("workspace" if context.workspace else "global")


def find(tables: Tables, suggestion_id: str) -> Suggestion:
    if (suggestion := tables.suggestions.get(suggestion_id)) and not has_lapsed(suggestion):
        return suggestion
    raise Refusal(
        "not_found",
        "that suggestion is no longer waiting; a draft is dropped after 7 days",
        "这条建议已不在等待确认；草稿在 7 天后即被删除",
    )


def _already_kept(context: Context, note_id: str) -> Refusal:
    for store in context.stores():
        with store.read() as tables:
            note = tables.notes.get(note_id)
        if note and note.is_live_at(clock.now()):
            title = shown(note.title)
            return Refusal(
                "conflict",
                f'it was already kept as "{title}"; forget that note instead',
                f"它已保留为「{title}」，请改为归档该笔记",
            )
    return Refusal(
        "conflict", "it was kept, and its note has since been archived or erased", "它曾被保留，对应的笔记已归档或删除"
    )


def _already_a_note(context: Context, title: str) -> Phrase | None:
    for store in context.stores():
        with store.read() as tables:
            note = same_title(tables, title, context.subfolder)
        if note and note.status in SEARCHABLE and note.scope != "scratch":
            return Phrase(f"already saved as {note.id}", f"已存为 {note.id}")
        if note and note.status in ("forgotten", "superseded"):
            return Phrase("the user archived this title", "用户已归档过这个标题")
    return None


def _title_digest(title: str) -> str:
    """A dismissed title must be recognised, and yet be gone from the disk."""
    return hashlib.sha256(title_key(title).encode()).hexdigest()[:24]
