"""Carry out what the user decided about proposals: apply, ignore, or undo either."""

from collections.abc import Collection, Sequence
from itertools import combinations

from keepline.memory.context import Context
from keepline.memory.drafting import described
from keepline.memory.lifecycle import require_free_title
from keepline.memory.tidy.merging import merged
from keepline.memory.tidy.proposals import Proposal, pair_key
from keepline.memory.working_set import make_room
from keepline.memory.writing import put_note, revise, revived
from keepline.model import SEARCHABLE, Link, Note
from keepline.store.database import Store
from keepline.store.tables import Tables
from keepline.store.tidy import Change, Decision
from keepline.wording import Refusal, clip

_MERGED_FIELDS = ("body", "tags", "anchors", "keywords", "subjects", "entities")
_MERGED_FIELDS += ("folder", "pinned", "verbatim", "mark", "expires")


def apply(context: Context, proposals: Sequence[Proposal], keep: Collection[str] = ()) -> list[Proposal]:
    """Apply each proposal whose notes are still as it found them, and return those. A note in `keep` stays."""
    chosen = [_with_keeper(proposal, keep) for proposal in proposals]
    introductions = {proposal.id: _introduction(context, proposal) for proposal in chosen}
    done = []
    for scope in dict.fromkeys(proposal.notes[0].scope for proposal in chosen):
        with context.store(scope).write() as tables:
            ours = [proposal for proposal in chosen if proposal.notes[0].scope == scope]
            done += [proposal for proposal in ours if _apply(context, tables, proposal, introductions[proposal.id])]
            make_room(tables, context.settings, {proposal.notes[0].id for proposal in ours})
    return done


def ignore(context: Context, proposals: Sequence[Proposal]) -> None:
    """Stop proposing these, until one of their notes changes."""
    for scope in dict.fromkeys(proposal.notes[0].scope for proposal in proposals):
        with context.store(scope).write() as tables:
            for proposal in (each for each in proposals if each.notes[0].scope == scope):
                keys = [pair_key(*pair) for pair in combinations(proposal.notes, 2)] or [proposal.id]
                tables.tidy.ignore(proposal.id, keys)


def is_decided(context: Context, proposal_id: str) -> bool:
    return _deciding_store(context, proposal_id) is not None


def undo(context: Context, proposal_ids: Sequence[str]) -> None:
    """Bring back the notes that these proposals archived, or propose ignored ones again."""
    stores = {proposal_id: _deciding_store(context, proposal_id) for proposal_id in proposal_ids}
    for proposal_id, store in stores.items():
        if store is None:
            name = clip(proposal_id, 8) if len(proposal_id) <= 8 else "…"
            raise Refusal(
                "not_found", f"proposal {name} was not applied or ignored", f"提议 {name} 未被应用或忽略，无需撤销"
            )
    for store in filter(None, dict.fromkeys(stores.values())):
        with store.write() as tables:
            decisions = filter(None, map(tables.tidy.applied, stores))
            for decision in sorted(decisions, key=lambda each: each.order, reverse=True):
                _undo(context, tables, decision)
            for proposal_id in stores:
                tables.tidy.remove(proposal_id)


def _deciding_store(context: Context, proposal_id: str) -> Store | None:
    for store in context.stores():
        with store.read() as tables:
            if tables.tidy.knows(proposal_id):
                return store
    return None


def _with_keeper(proposal: Proposal, keep: Collection[str]) -> Proposal:
    return proposal._replace(notes=tuple(sorted(proposal.notes, key=lambda note: note.id not in keep)))


def _introduction(context: Context, proposal: Proposal) -> str:
    """Asked for before the write lock is taken, since an LLM may take its time."""
    if proposal.kind != "duplicate" or not context.settings.llm:
        return ""
    from keepline.memory.enrich import merged_text

    return merged_text(context, proposal.notes) or ""


def _apply(context: Context, tables: Tables, proposal: Proposal, introduction: str) -> bool:
    notes = [
        note
        for seen in proposal.notes
        if (note := tables.notes.get(seen.id)) and note.version == seen.version and note.status in SEARCHABLE
    ]
    if len(notes) < len(proposal.notes):
        return False
    losers, change = notes, None
    if proposal.has_keeper:
        keeper, *losers = notes
        if proposal.kind == "conflict":
            after = keeper._replace(links=(*keeper.links, Link("supersedes", losers[0].id)))
            losers = [losers[0]._replace(links=(*losers[0].links, Link("conflicts with", keeper.id)))]
        elif whole := merged(keeper, losers, introduction):
            after = described(whole)
        else:
            return False
        is_active = any(note.status == "active" for note in notes)
        after = after._replace(links=tuple(dict.fromkeys(after.links)), status="active" if is_active else after.status)
        after = revise(tables, keeper, after)
        change = Change(keeper.id, keeper.version, after.version, after.uses - keeper.uses)
        tables.events.add(context.event("merged" if proposal.kind == "duplicate" else "settled", keeper.id))
    for loser in losers:
        put_note(tables, loser._replace(status="superseded", links=tuple(dict.fromkeys(loser.links))))
        tables.events.add(context.event("superseded", loser.id))
    tables.tidy.record(proposal.id, change, [loser.id for loser in losers])
    return True


def _undo(context: Context, tables: Tables, decision: Decision) -> None:
    involved = {*decision.losers, *([decision.keeper.id] if decision.keeper else [])}
    if decision.keeper and (keeper := tables.notes.get(decision.keeper.id)):
        revise(tables, keeper, _unlinked(_unmerged(tables, keeper, decision.keeper), involved))
    for loser in filter(None, map(tables.notes.get, decision.losers)):
        if loser.status == "superseded":
            require_free_title(tables, loser, among_archived=False)
            loser = revived(loser)._replace(last_used=loser.last_used)
            tables.events.add(context.event("restored", loser.id))
        put_note(tables, _unlinked(loser, involved))
    make_room(tables, context.settings, involved)


def _unmerged(tables: Tables, keeper: Note, change: Change) -> Note:
    """A keeper that was edited after the merge keeps its text: the edit is the user's, and can't be told from the rest."""
    keeper = keeper._replace(uses=max(keeper.uses - change.uses_added, 0))
    versions = {note.version: note for note in (*tables.notes.versions(keeper.id), keeper)}
    before, after = versions.get(change.version_before), versions.get(change.version_after)
    if before is None or after is None or before is after or after.body != keeper.body:
        return keeper
    untouched = [name for name in _MERGED_FIELDS if getattr(keeper, name) == getattr(after, name)]
    return keeper._replace(**{name: getattr(before, name) for name in untouched})


def _unlinked(note: Note, others: Collection[str]) -> Note:
    return note._replace(links=tuple(link for link in note.links if link.id not in others))
