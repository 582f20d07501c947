"""The records of our own exports, read back. Nothing in them is trusted: each field is checked and screened."""

import re
from pathlib import PureWindowsPath
from typing import Any, NamedTuple, get_args

from keepline import clock
from keepline.formats import values
from keepline.formats.fields import Fields, tree_path
from keepline.memory.change import DERIVABLE, anchors_of
from keepline.memory.context import Context
from keepline.model import (
    KINDS,
    MAX_SUMMARY,
    PERIODS,
    SCOPES,
    STATUSES,
    Anchor,
    Event,
    Link,
    Note,
    Relation,
    Source,
    Todo,
)
from keepline.wording import Phrase, Refusal, one_line

_MOST_MUTED = 200
_ONLY_IN_JSON = {"anchors", "derived", "source"}
_RELATIONS = {relation: relation for relation in get_args(Relation)}
_FLAT_ANCHOR = re.compile(r"(?P<path>.+?):(?P<first>\d+)-(?P<last>\d+)(?:#(?P<symbol>.+))? (?P<fingerprint>\S+)")


class Filed(NamedTuple):
    """A note as a file gives it. Its id, and any time that the file leaves out, are empty."""

    note: Note
    history: tuple[Note, ...]
    files: tuple[str, ...]  # anchors that are still to be looked for
    complete: bool = False  # it comes from a JSON export, with nothing left to derive


def read_note(record: Any, redact: bool, faults: dict[str, Phrase] | None = None) -> Filed:
    """The note's own text is still to be screened, like any draft's."""
    fields = Fields(record, redact, faults)
    note = _note(fields)
    versions = [_note(version) for version in fields.records("history")]
    history = tuple(
        version._replace(version=place) if not version.version else version for place, version in enumerate(versions, 1)
    )
    note = note._replace(version=max([note.version, 1, *(version.version + 1 for version in history)]))
    complete = set(fields.values) >= _ONLY_IN_JSON
    if note.anchors or complete:
        return Filed(note, history, (), complete)
    files = tuple(tree_path("files", file) for file in fields.texts("files"))
    known = (_flat_anchor(entry, redact) for entry in fields.texts("fingerprints"))
    return Filed(note._replace(anchors=tuple(each for each in known if each and each.spec in files)), history, files)


def anchored(context: Context, note: Note, files: tuple[str, ...]) -> Note:
    """With the anchors that a file's `files` and text name. Those whose fingerprints it gave are kept as given."""
    if context.workspace is None:
        return note._replace(anchors=())
    known = {anchor.spec: anchor for anchor in note.anchors}
    # A file's paths start at the work tree's root, wherever it is read from.
    specs = tuple(str(context.workspace.root / file) for file in files)
    found = anchors_of(context, note._replace(anchors=()), specs) if specs else anchors_of(context, note, None)
    # A rule file that names itself may well be deleted once it is imported, and its notes still hold.
    kept = (anchor for anchor in found if not anchor.mentioned or anchor.path != note.source.path)
    return note._replace(anchors=tuple(known.get(anchor.spec, anchor) for anchor in kept))


def derived_of(note: Note) -> tuple[str, ...]:
    """For a file with flat fields. Cues that Keepline filled in must not come back as ones that hold a call."""
    return ("when",) if note.when and "when" in note.derived else ()


def fingerprints_of(note: Note) -> list[str]:
    """For a file with flat fields: `path:first-last#symbol fingerprint`, by which another clone knows the same code."""
    return [
        f"{each.path}:{each.lines[0]}-{each.lines[1]}{'#' * bool(each.symbol)}{each.symbol} {each.fingerprint}"
        for each in note.anchors
        if each.lines and each.fingerprint and not each.mentioned
    ]


def import_of(note: Note) -> str:
    """For a team note's file: `path digest`, by which any clone's import knows the rule, and whether it was edited."""
    source = note.source
    is_in_the_tree = source.path and not PureWindowsPath(source.path).anchor
    return f"{source.path} {source.digest}" if is_in_the_tree and "." in source.digest else ""


def read_import(record: Any) -> Source:
    """Other tools write this key too, and what they put there is passed over."""
    path, _, digest = str(record.get("imported")).rpartition(" ")
    fields = Fields({"how": "team", "path": path, "digest": digest}, redact=False)
    return _source(fields) if fields.shaped("digest") else Source(how="team")


def read_todo(record: Any, redact: bool) -> Todo:
    fields = Fields(record, redact)
    content = fields.label("content", MAX_SUMMARY)
    if not content.strip():
        raise _missing("content")
    day = values.day("periodDate", spelt[:10]) if (spelt := fields.text("periodDate")) else clock.today()
    return Todo(
        fields.shaped("id"),
        content,
        fields.choice("period", PERIODS),
        day.isoformat(),
        fields.time("createdAt") or clock.now(),
        fields.time("completedAt"),
        fields.shaped("memoryId", "id") or None,
    )


def read_event(record: Any, redact: bool) -> Event:
    fields = Fields(record, redact)
    moment, action = fields.time("time"), one_line(fields.label("action"))
    if moment is None or not action:
        raise _missing("action" if moment else "time")
    return Event(moment, action, one_line(fields.label("client")), one_line(fields.label("subject")))


def _note(fields: Fields) -> Note:
    title, summary, kind = (
        one_line(fields.text("title")),
        one_line(fields.text("summary")),
        fields.text("kind").strip().lower(),
    )
    if not title or not summary:
        raise _missing("summary" if title else "title")
    left_out = tuple(name for name in DERIVABLE if not fields.values.get(name))
    derived = tuple(name for name in fields.texts("derived") if name in Note._fields)
    return Note(
        fields.shaped("id"),
        title,
        summary,
        fields.text("body"),
        kind if kind in KINDS else "note",
        fields.texts("tags"),
        fields.derived("keywords") if "keywords" in derived else fields.texts("keywords"),
        fields.derived("subjects") if "subjects" in derived else fields.texts("subjects"),
        fields.derived("entities"),
        derived if set(fields.values) >= _ONLY_IN_JSON else tuple(dict.fromkeys(left_out + derived)),
        fields.choice("scope", SCOPES),
        tree_path("folder", fields.text("folder")),
        fields.choice("status", STATUSES),
        fields.flag("pinned"),
        # In an export `importance` is the computed one, and `mark` the one that was given.
        fields.fraction("mark" if "mark" in fields.values else "importance"),
        fields.fraction("confidence"),
        fields.flag("verbatim"),
        fields.deadline("expires"),
        tuple(map(_anchor, fields.records("anchors"))),
        tuple(_links(fields)),
        _source(fields.record("source")) if "source" in fields.values else Source(),
        fields.count("version"),
        fields.count("uses"),
        fields.time("created") or 0.0,
        fields.time("updated") or 0.0,
        fields.time("lastUsed") or 0.0,
        when=fields.cues("when"),
        muted=fields.derived("muted")[:_MOST_MUTED],
    )


def _anchor(fields: Fields) -> Anchor:
    return Anchor(
        tree_path("files", fields.text("path")),
        fields.lines("lines"),
        fields.label("symbol"),
        fields.shaped("fingerprint"),
        tuple(tree_path("files", path) for path in fields.texts("formerPaths")),
        fields.label("branch"),
        fields.flag("mentioned"),
    )


def _flat_anchor(entry: str, redact: bool) -> Anchor | None:
    found = _FLAT_ANCHOR.fullmatch(entry[:4096])
    return found and _anchor(Fields(found.groupdict() | {"lines": [found["first"], found["last"]]}, redact))


def _links(fields: Fields) -> list[Link]:
    """A mention is not stored: it follows from the body."""
    pairs = [(link.text("relation"), link.shaped("id")) for link in fields.records("links")]
    return [Link(_RELATIONS[relation], other) for relation, other in pairs if relation in _RELATIONS and other]


def _source(fields: Fields) -> Source:
    client, how, path = (one_line(fields.label(name)) for name in ("client", "how", "path"))
    return Source(client, how, fields.shaped("commit"), path, fields.count("line"), fields.shaped("digest"))


def _missing(name: str) -> Refusal:
    return Refusal("invalid", f"{name} is missing", f"缺少 {name}")
