"""What happens to a note after it is saved: read, edited, moved, archived and restored."""

import contextlib
from collections.abc import Collection
from typing import Any

from keepline import clock
from keepline.memory.change import anchors_of, applied, in_use, revived
from keepline.memory.checks import Checked, checked
from keepline.memory.context import Context, existing, note_is_archived
from keepline.memory.erasing import ChangedMeanwhile, erase_moved
from keepline.model import IN_THE_TREE, TEXT_FIELDS, Anchor, Draft, Note, Scope
from keepline.wording import Phrase, Refusal
from keepline.workspace.anchors import renamed

_RESTORED = (
    *("title", "summary", "body", "kind", "tags", "keywords", "subjects", "entities", "derived"),
    *("mark", "confidence", "verbatim", "when"),
)


def read(context: Context, note_id: str) -> Note:
    note = context.find(note_id)
    store = context.store(note.scope)
    if note.status_at(clock.now()) == "overflow":
        with contextlib.suppress(Refusal):  # a store that can't be written can still be read
            note = restore(context, note_id)
    event = context.event("read", note_id)
    context.runtime.usage.read(store, event)
    context.runtime.record_use_later(store)
    return note._replace(uses=note.uses + 1, last_used=event.time)


def forget(context: Context, note_id: str) -> Note:
    with context.change(context.find(note_id).scope) as change:
        note = existing(change.tables, note_id)
        return note if note.status == "forgotten" else change.archive(note)


def history(context: Context, note: Note, limit: int | None, offset: int) -> tuple[list[Note], int]:
    """One page of versions, counted back from the present one but listed oldest first, and how many there are."""
    with context.store(note.scope).read() as tables:
        total = tables.notes.count_versions(note.id) + 1
        wanted = total if limit is None else limit
        present = [existing(tables, note.id)] if wanted and not offset else []
        return tables.notes.versions(note.id, wanted - len(present), max(offset - 1, 0)) + present, total


def restore(context: Context, note_id: str, version: int | None = None) -> Note:
    """Make a note active again. Going back to a version makes a new one, so the history loses nothing."""
    found = context.find(note_id)
    # The undoing of a forget brings a team note's file back. Without trust, the note returns as the user's own.
    with context.change("team" if found.file and context.team.store else found.scope) as change:
        before = change.find(note_id) or existing(change.tables, note_id)
        after = revived(before)
        if version not in (None, before.version):
            is_here = found.scope == change.store.scope
            with contextlib.nullcontext(change.tables) if is_here else context.store().read() as tables:
                earlier = tables.notes.version(note_id, version or 0)
            if earlier is None:
                raise Refusal("not_found", f"the note has no version {version}", f"该笔记没有版本 {version}")
            after = after._replace(
                **{name: getattr(earlier, name) for name in _RESTORED}, anchors=_anchors_today(earlier, before)
            )
        change.revise(before, after, "restored")
    return change.notes[note_id]


def update(
    context: Context,
    note_id: str,
    draft: Draft,
    cleared: Collection[str] = (),
    if_version: int | None = None,
    *,
    keep_anchors: bool = False,
) -> tuple[Note, tuple[Phrase, ...]]:
    """Apply the user's edit, and return the note and what was redacted. `cleared` names fields of the note to reset."""
    found = context.find(note_id)
    if draft.scope == "scratch" and found.scope != "scratch":
        raise Refusal(
            "invalid",
            "scope scratch is lost at exit, so a kept note can't move there; forget or erase it instead",
            "scratch 范围在退出时即丢失，已保存的笔记不能移入；请改为归档或彻底删除",
        )
    if keep_anchors and draft.scope == "global" and any(not anchor.mentioned for anchor in found.anchors):
        raise Refusal(
            "anchored",
            "a global note points at no files, so this one would lose its anchors",
            "全局笔记不能关联文件，移过去会丢失这条笔记的锚点",
        )
    draft, redacted = _checked_edit(context, found, draft)
    source, target = context.store(found.scope), context.store(draft.scope or found.scope)
    with context.change(target) as change:
        with contextlib.nullcontext(change.tables) if target is source else source.read() as tables:
            before = existing(tables, note_id)
            versions = [] if target is source else tables.notes.versions(note_id)
        if if_version not in (None, before.version):
            raise Refusal(
                "conflict",
                f"the note was changed elsewhere and is now at version {before.version}; open it again",
                f"该笔记已在别处修改，现为版本 {before.version}；请重新打开",
            )
        after = _edited(context, as_moved(context, before, target.scope), draft, cleared)
        for earlier in versions:
            change.tables.notes.add_version(earlier)
        if target is not source or after.title != before.title:
            change.require_free_title(after, among_archived=True)
        change.revise(before, after)
    if target is not source:
        _finish_move(context, before, change.notes[note_id])
    return change.notes[note_id], redacted


def as_moved(context: Context, note: Note, scope: Scope) -> Note:
    if scope == note.scope:
        return note
    if scope == "team" and not note.is_live_at(clock.now()):
        raise note_is_archived()
    context.store(scope)  # refuses a scope that is out of reach
    folder = note.folder if note.scope in IN_THE_TREE else context.subfolder
    head = "" if note.file else note.file_text
    note = note._replace(scope=scope, folder=folder if scope in IN_THE_TREE else "", file="", file_text=head)
    return note._replace(
        anchors=anchors_of(context, note, None), status="active" if note.status == "overflow" else note.status
    )


def _finish_move(context: Context, original: Note, copy: Note) -> None:
    """The original goes once its copy is safe. If it was edited meanwhile, or its file can't go, the copy does."""
    try:
        erase_moved(context, original, context.store(copy.scope))
    except Refusal as refusal:
        has_file = original.scope == "team" and (context.require_workspace().root / original.file).exists()
        if has_file or isinstance(refusal, ChangedMeanwhile):
            erase_moved(context, copy, context.store(original.scope))
        raise


def _checked_edit(context: Context, note: Note, draft: Draft) -> Checked:
    if draft.verbatim is False and note.verbatim:
        texts = {name: getattr(note, name) for name in TEXT_FIELDS if getattr(draft, name) is None}
        draft = draft._replace(**texts)
    return checked(
        draft._replace(verbatim=note.verbatim if draft.verbatim is None else draft.verbatim), context.settings
    )


def _edited(context: Context, note: Note, draft: Draft, cleared: Collection[str]) -> Note:
    defaults: dict[str, Any] = {name: Note._field_defaults[name] for name in cleared if name != "body"}
    start = note._replace(**defaults).claimed(cleared)
    after = applied(context, start, draft._replace(body="") if "body" in cleared else draft)
    now = clock.now()
    unexpired = note.status == "expired" and (after.expires is None or after.expires > now)
    if unexpired or (after.status == "overflow" and after.pinned):
        after = after._replace(status="active")
    return in_use(after)._replace(last_used=now)


def _anchors_today(earlier: Note, current: Note) -> tuple[Anchor, ...]:
    """An earlier version's anchors know nothing of renames and moves since."""
    moves = [(old, anchor.path) for anchor in current.anchors for old in anchor.former_paths]
    return () if current.scope == "global" else tuple(renamed(anchor, moves) for anchor in earlier.anchors)
