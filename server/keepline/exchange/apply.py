"""The note that a step of an import stores: the item, with all that its source left out filled in."""

from collections.abc import Mapping

from keepline import clock
from keepline.exchange.items import Item
from keepline.exchange.plan import Step
from keepline.exchange.stamps import stamped
from keepline.formats.records import anchored, derived_of
from keepline.memory.change import LABELLED, described
from keepline.memory.context import Context
from keepline.model import ALWAYS, TEXT_FIELDS, Note, Scope, Source, has_always


def note_for(context: Context, step: Step, scope: Scope, source: Source, ids: Mapping[str, str]) -> Note:
    """`ids` gives the id that each of an export's notes has here. Raises Refusal for a file outside the tree."""
    item = step.item
    given = item.note._replace(id=step.id, title=step.title, scope=scope)
    if step.before:
        note = _updated(step.before, given, item)
    else:
        links = tuple(link._replace(id=ids.get(link.id, link.id)) for link in given.links)
        note = _timed(given._replace(links=links, version=max(given.version, 1)))
        if item.complete:
            return note
        note = note.claimed(name for name in LABELLED if getattr(note, name) not in ((), None))
    note = described(note)
    if not step.before or not item.note.id:
        note = note._replace(source=source._replace(path=item.file, line=item.line))
    if item.files or not given.anchors:
        note = anchored(context, note, item.files)
    return stamped(note, step.stamp)


def _updated(before: Note, given: Note, item: Item) -> Note:
    exported = bool(item.note.id)
    taken = [*TEXT_FIELDS]
    if exported or given.tags or "tags" not in before.derived:
        taken.append("tags")
    if exported:
        taken += ["mark", "confidence", "expires", "verbatim"]
    if "kind" not in given.derived and (exported or "kind" in before.derived):
        taken.append("kind")
    changes = {name: getattr(given, name) for name in taken if getattr(given, name) != getattr(before, name)}
    after = before._replace(**changes).claimed(changes)
    if exported:
        kept = [cue for cue in before.when if has_always([cue]) and ALWAYS in item.withheld]
        after = after.claimed(["when"])
        after = after._replace(when=(*given.when, *kept), derived=(*after.derived, *derived_of(given)))
        # Where `files` decides, our own fingerprints serve for any that it lacks. A record made by hand has no time.
        known = before.anchors if item.files or not (given.anchors or given.updated) else ()
        return after._replace(anchors=(*known, *given.anchors), version=given.version, updated=given.updated)
    if "when" in before.derived or not before.when:  # cues that the user wrote stay
        after = after.claimed(["when"])
        after = after._replace(when=given.when, derived=(*after.derived, *["when"] * bool(given.when)))
    return after


def _timed(note: Note) -> Note:
    """A time that is left out follows from those given, so that an old note arrives old."""
    created = note.created or min(filter(None, (note.updated, note.last_used)), default=clock.now())
    updated = note.updated or created
    return note._replace(created=created, updated=updated, last_used=note.last_used or updated)
