"""Saving: a new title makes a note, and a known one updates it."""

import contextlib
from collections.abc import Iterator
from typing import Literal, NamedTuple

from keepline import clock
from keepline.memory import conflicts, edit, suggestions
from keepline.memory.change import Change, applied, blank_note, changed_fields, in_use, revived
from keepline.memory.checks import checked
from keepline.memory.context import Context
from keepline.memory.references import same_title
from keepline.memory.upkeep import sweep
from keepline.model import IN_THE_TREE, Anchor, Draft, Link, Note, Suggestion, has_always
from keepline.similarity import Lookalike, lookalikes, say_the_same
from keepline.titles import title_key
from keepline.wording import Phrase, Refusal


class Manner(NamedTuple):
    """All that a save says besides the note itself."""

    how: str = "save"  # for the note's source
    by_model: bool = False
    append: bool = False
    replaces: str | None = None
    derived: tuple[str, ...] = ()  # the draft's fields that Keepline wrote rather than the user
    anchors: tuple[Anchor, ...] = ()  # those of a suggestion, fixed when it was made


class Saved(NamedTuple):
    note: Note
    outcome: Literal["created", "updated", "unchanged"]
    before: Note | None = None
    restored: bool = False
    displaced: tuple[Note, ...] = ()
    similar: tuple[Lookalike, ...] = ()
    redacted: tuple[Phrase, ...] = ()
    draft: Draft = Draft()
    passed_over: Draft | None = None  # the suggestion that this save settled in other words
    replaced: Note | None = None
    team_namesake: Note | None = None  # it has this title too, and was left alone
    always_withheld: bool = False
    asking: Suggestion | None = None  # whose Keep would grant that `always`


def save(context: Context, draft: Draft, manner: Manner) -> Saved:
    draft, redacted = checked(draft, context.settings, by_model=manner.by_model)
    suggestion = None if draft.scope == "scratch" else suggestions.waiting_for(context, draft.title or "")
    waiting = suggestion.draft if suggestion else None
    if suggestion and waiting and title_key(waiting.summary or "") == title_key(draft.summary or ""):
        # The user answered "keep it", and the assistant need not repeat the whole draft.
        given = {name: value for name, value in draft._asdict().items() if value is not None}
        # Only a save that names the team may write its files.
        draft, waiting = (
            waiting._replace(scope=None if waiting.scope == "team" else waiting.scope)._replace(**given),
            None,
        )
        manner = manner._replace(anchors=() if draft.files or draft.scope == "global" else suggestion.anchors)
    old = _replaceable(context, manner.replaces, draft) if manner.replaces else None
    with context.change(draft.scope or "workspace") as change:
        saved = _write(change, draft, manner, context.subfolder, old)
    if old and old.scope != saved.note.scope:  # only once its successor is safe
        with context.change(old.scope) as elsewhere:
            saved = saved._replace(replaced=_superseded(elsewhere, old.id))
    if suggestion:
        suggestions.mark_kept(context, suggestion, saved.note.id)
    return _beside_others(context, saved)._replace(
        note=change.notes[saved.note.id],
        team_namesake=_team_namesake(context, saved.note),
        redacted=redacted,
        passed_over=waiting,
        displaced=tuple(change.displaced),
        asking=suggestions.ask_for_always(context, saved.note) if saved.always_withheld else None,
    )


def keep(context: Context, suggestion_id: str) -> Saved:
    """Save a waiting suggestion. If this fails, it is still waiting."""
    sweep(store := suggestions.store_of(context))
    with store.read() as tables:
        suggestion = suggestions.find(tables, suggestion_id)
    if suggestion.state == "dismissed":
        raise Refusal("not_found", "that suggestion was dismissed", "这条建议已被忽略")
    if not (draft := suggestions.draft_of(context, suggestion)):
        return _kept_again(context, suggestion.note_id)
    with context.change(draft.scope or "workspace") as change:
        saved = _write(change, draft, Manner("keep", anchors=suggestion.anchors), suggestion.folder)
    suggestions.mark_kept(context, suggestion, saved.note.id)
    saved = _beside_others(context, saved)
    return saved._replace(note=change.notes[saved.note.id], displaced=tuple(change.displaced))


def save_under_new_title(context: Context, draft: Draft) -> Saved:
    """Save a draft whose title and summary were derived. The user never chose that title, so it replaces no note."""
    title, number = draft.title or "", 1
    with context.store(draft.scope or "workspace").read() as tables:
        while (taken := same_title(tables, title, context.subfolder)) and taken.body != draft.body:
            number += 1
            title = f"{draft.title} ({number})"
    return save(context, draft._replace(title=title), Manner("remember", derived=("title", "summary")))


def _write(change: Change, draft: Draft, manner: Manner, folder: str, old: Note | None = None) -> Saved:
    """Store a draft that has passed its checks, in the place of `old`."""
    context, scope, now = change.context, change.tables.scope, clock.now()
    folder = folder if scope in IN_THE_TREE else ""
    before = same_title(change.tables, draft.title or "", folder)
    if before and before.file and scope != "team":  # a team note's archived copy, whose id its file may still have
        before = None
    if before:
        # The deeper folder claims the user's note, so that its siblings then get notes of their own.
        folder = max(before.folder, folder, key=len) if scope == "workspace" else before.folder
        start = in_use(revived(before))._replace(folder=folder)
        note = applied(
            context, start, (_appended(context, before, draft) if manner.append else draft)._replace(title=None)
        )
    else:
        blank = blank_note(change.unused_id())._replace(
            scope=scope, folder=folder, source=context.source(manner.how), created=now, updated=now, last_used=now
        )
        note = applied(context, blank, draft)
        note = note._replace(derived=note.derived + manner.derived, anchors=manner.anchors or note.anchors)
    if old and old.id != note.id:
        note = _as_successor(note, old)
    if withheld := manner.by_model and _is_new_to_every_chat(note, before):
        note = note._replace(when=tuple(cue for cue in note.when if not has_always([cue])))
    replaced = _superseded(change, old.id) if old and old.id != note.id else None
    if before is None:
        saved = Saved(change.create(note), "created")
    elif before.is_live_at(now) and not changed_fields(before, note):
        # To claim what was derived would write it into a team note's file, though nothing has changed.
        saved = Saved(
            change.put(note._replace(derived=before.derived) if scope == "team" else note), "unchanged", before
        )
    else:
        saved = Saved(change.revise(before, note), "updated", before, restored=not before.is_live_at(now))
    similar = () if saved.outcome == "unchanged" else tuple(lookalikes(change.tables, saved.note))
    return saved._replace(draft=draft, similar=similar, replaced=replaced, always_withheld=withheld)


def _appended(context: Context, note: Note, draft: Draft) -> Draft:
    """The draft that adds to a note's body, tags and cues. A call that is repeated adds nothing twice."""
    old, new = note.body.rstrip(), (draft.body or "").strip("\n").rstrip()
    same_list = old.rpartition("\n")[2].lstrip()[:2] == new[:2] and new[:2] in ("- ", "* ")
    is_there = not new or f"\n{new}\n" in f"\n{old}\n"
    body = note.body if is_there else ("\n" if same_list else "\n\n").join(filter(None, (old, new)))
    tags, when = (
        tuple(dict.fromkeys((*getattr(note, name), *added))) if added and name not in note.derived else added
        for name, added in (("tags", draft.tags), ("when", draft.when))
    )
    # The parts have passed, but the whole may be too long, or spell a credential.
    checked(Draft(body=body, tags=tags, when=when, verbatim=True), context.settings)
    return draft._replace(body=body, tags=tags, when=when)


def _is_new_to_every_chat(note: Note, before: Note | None) -> bool:
    """Whether it would put words into every chat of every project that the user has not agreed to have there."""
    agreed = before and before.is_live_at(clock.now()) and has_always(before.when) and before.summary == note.summary
    return note.scope == "global" and has_always(note.when) and not agreed


def _replaceable(context: Context, note_id: str, draft: Draft) -> Note:
    old = context.find(note_id)
    if draft.scope == "scratch" and old.scope != "scratch":
        raise Refusal(
            "invalid",
            "a scratch note is lost at exit, so it can't replace a kept one",
            "scratch 笔记在退出时即丢失，不能取代已保存的笔记",
        )
    if old.scope == "team" and draft.scope != "team":
        raise Refusal(
            "invalid",
            f'{old.id} is a team note, which only a save with scope "team" can replace',
            f"{old.id} 是团队笔记，只有 scope 为 team 的保存才能取代它",
        )
    return old


def _as_successor(note: Note, old: Note) -> Note:
    """With no cues of its own it takes the old note's: the moment at which the matter comes up has not changed."""
    if old.when and not note.when:
        derived = (*note.claimed(["when"]).derived, *["when"] * ("when" in old.derived))
        note = note._replace(when=old.when, derived=derived)
    return note._replace(links=tuple(dict.fromkeys((*note.links, Link("supersedes", old.id)))))


def _superseded(change: Change, note_id: str) -> Note | None:
    note = change.tables.notes.get(note_id)
    return change.archive(note, "superseded", "superseded") if note and note.is_live_at(clock.now()) else None


def _kept_again(context: Context, note_id: str) -> Saved:
    try:
        note = context.find(note_id)
    except Refusal as refusal:
        if refusal.code != "not_found":
            raise
        raise Refusal(
            "not_found", "it was kept, and its note has since been removed", "它曾被保留，但对应的笔记已被删除"
        ) from None
    if note.is_live_at(clock.now()):
        return Saved(note, "unchanged")
    return Saved(edit.restore(context, note_id), "updated", restored=True)


def _team_namesake(context: Context, note: Note) -> Note | None:
    if context.team.store and note.scope in ("workspace", "global"):
        with contextlib.suppress(Refusal), context.team.store.read() as tables:  # the note is saved all the same
            return same_title(tables, note.title, context.subfolder)
    return None


def _beside_others(context: Context, saved: Saved) -> Saved:
    """Once it is committed: add its lookalikes in other stores, and link it to those that it contradicts."""
    similar = [*_namesakes(context, saved), *saved.similar]
    for store in context.stores() if saved.outcome != "unchanged" else ():
        if {store.scope, saved.note.scope} == {"workspace", "team"}:
            with contextlib.suppress(Refusal), store.read() as tables:
                similar += lookalikes(tables, saved.note)
    similar = list({each.note.id: each for each in similar}.values())
    conflicts.mark(context, saved.note, [each.note for each in similar if each.relation == "conflict"])
    return saved._replace(similar=tuple(similar))


def _namesakes(context: Context, saved: Saved) -> Iterator[Lookalike]:
    """A correction that names no scope makes a new note beside the global one, and search then finds both."""
    note = saved.note
    for store in context.stores() if saved.outcome == "created" else ():
        if store.scope in ("workspace", "global") and note.scope not in (store.scope, "scratch"):
            other = None
            with contextlib.suppress(Refusal), store.read() as tables:  # the note is saved, whatever ails this store
                other = same_title(tables, note.title, context.subfolder)
            if other and other.is_live_at(clock.now()):
                reason = Phrase(f"the same title in scope {other.scope}", f"{other.scope} 范围内的同名笔记")
                yield Lookalike(other, "duplicate" if say_the_same(note, other) else "conflict", reason)
