"""The things Keepline remembers. All are immutable; change one with `_replace`."""

import os
from collections.abc import Iterable
from typing import Literal, NamedTuple, get_args

Scope = Literal["workspace", "global", "scratch", "team"]
Status = Literal["active", "overflow", "forgotten", "expired", "superseded"]
Relation = Literal["supersedes", "merged from", "conflicts with"]
Period = Literal["day", "week", "month"]

SCOPES: tuple[Scope, ...] = get_args(Scope)
STORED_SCOPES: tuple[Scope, ...] = ("workspace", "global", "team")  # scratch ends with its process
IN_THE_TREE: tuple[Scope, ...] = ("workspace", "team")  # their notes each belong to a folder of it
STATUSES: tuple[Status, ...] = get_args(Status)
SEARCHABLE: tuple[Status, ...] = ("active", "overflow")
TEXT_FIELDS = ("title", "summary", "body")
PERIODS: tuple[Period, ...] = get_args(Period)
KINDS = ("preference", "convention", "procedure", "pointer", "pitfall", "credential_hint", "event", "fact", "note")

MAX_TITLE = 200
MAX_SUMMARY = 500
MAX_BODY = 4096
MAX_QUERY = 2000
MAX_ITEMS = 20
MAX_CUE = 200

ALWAYS = "always"  # the cue for the start of every chat

_ID_LETTERS = "abcdefghjkmnpqrstuvwxyz"
_ID_CHARACTERS = _ID_LETTERS + "123456789"


class Anchor(NamedTuple):
    """A place in the work tree. Paths use `/` and are relative to the tree's root."""

    path: str
    lines: tuple[int, int] | None = None
    symbol: str = ""
    fingerprint: str = ""  # of the anchored code, never its text
    former_paths: tuple[str, ...] = ()
    branch: str = ""
    mentioned: bool = False  # found in the note's text, not given in `files`

    @property
    def spec(self) -> str:
        """The anchor as `files` spells it."""
        if self.symbol:
            return f"{self.path}#{self.symbol}"
        if self.lines is None:
            return self.path
        first, last = self.lines
        return f"{self.path}:{first}" if first == last else f"{self.path}:{first}-{last}"

    @property
    def paths(self) -> tuple[str, ...]:
        return self.path, *self.former_paths

    def moved_to(self, path: str) -> "Anchor":
        """The last few old paths stay too, for the branches that still have them."""
        return self._replace(path=path, former_paths=tuple(old for old in self.paths if old != path)[:8])


class Link(NamedTuple):
    relation: Relation
    id: str


class Source(NamedTuple):
    client: str = ""
    how: str = "save"  # or keep, remember, import, merge, team, edit
    commit: str = ""
    path: str = ""  # an imported note's file and line
    line: int = 0
    digest: str = ""  # of what was imported, to tell the user's edits from the file's


class Note(NamedTuple):
    id: str
    title: str
    summary: str
    body: str = ""
    kind: str = "note"
    tags: tuple[str, ...] = ()
    keywords: tuple[str, ...] = ()
    subjects: tuple[str, ...] = ()
    entities: tuple[str, ...] = ()
    derived: tuple[str, ...] = ()  # fields that the user left to Keepline, which may fill in or improve them
    scope: Scope = "workspace"
    folder: str = ""  # where in the work tree it was saved from; "" is the root
    status: Status = "active"
    pinned: bool = False
    mark: float | None = None  # the importance that was given, as opposed to the one computed
    confidence: float | None = None
    verbatim: bool = False  # the user keeps its personal data as written
    expires: float | None = None
    anchors: tuple[Anchor, ...] = ()
    links: tuple[Link, ...] = ()
    source: Source = Source()
    version: int = 1
    uses: int = 0
    created: float = 0.0
    updated: float = 0.0
    last_used: float = 0.0
    when: tuple[str, ...] = ()  # its cues, as written. In `derived`, they are a rule file's scope or a model's guess
    muted: tuple[str, ...] = ()  # cues that the user dropped, which its text must not give again
    file: str = ""  # a team note's, from the work tree's root. Its archived copy keeps it
    file_text: str = ""  # in that copy, what the file held; in an unshared note, what stood above its title

    @property
    def text(self) -> str:
        return f"{self.title}\n{self.summary}\n{self.body}"

    def has_tags(self, wanted: Iterable[str]) -> bool:
        """Whether it has all of these tags. A parent tag matches its children."""
        own = [tag.casefold() + "/" for tag in self.tags]
        return all(any(tag.startswith(parent.casefold().rstrip("/") + "/") for tag in own) for parent in wanted)

    def claimed(self, fields: Iterable[str]) -> "Note":
        """With these fields marked as the user's, which Keepline then leaves alone."""
        given = set(fields)
        return self._replace(derived=tuple(name for name in self.derived if name not in given))

    def disputes(self, other: "Note") -> bool:
        """Whether a contradiction between the two is on record. Either note drops its link when that is settled."""
        return Link("conflicts with", other.id) in self.links and any(link.id == self.id for link in other.links)

    def status_at(self, moment: float) -> Status:
        """No timer marks a note expired, so its stored status may lag behind its date."""
        lapsed = self.expires is not None and self.expires <= moment
        return "expired" if lapsed and self.status in SEARCHABLE else self.status

    def is_live_at(self, moment: float) -> bool:
        """Neither archived nor past its expiry date, so that search finds it."""
        return self.status_at(moment) in SEARCHABLE


class Draft(NamedTuple):
    """What a caller asks to store. A field that is None was left out, and keeps its value in an update."""

    title: str | None = None
    summary: str | None = None
    body: str | None = None
    kind: str | None = None
    tags: tuple[str, ...] | None = None
    keywords: tuple[str, ...] | None = None
    subjects: tuple[str, ...] | None = None
    files: tuple[str, ...] | None = None
    scope: Scope | None = None
    pinned: bool | None = None
    mark: float | None = None
    confidence: float | None = None
    expires: float | None = None
    verbatim: bool | None = None
    when: tuple[str, ...] | None = None


class Suggestion(NamedTuple):
    id: str
    title_digest: str
    created: float
    state: Literal["waiting", "kept", "dismissed"] = "waiting"
    draft: Draft | None = None  # only while it waits
    anchors: tuple[Anchor, ...] = ()  # fixed when it is made, since it may be kept from another folder
    folder: str = ""
    note_id: str = ""


class Todo(NamedTuple):
    id: str
    content: str
    period: Period
    period_date: str  # the ISO date that was given, anywhere within the period
    created: float
    completed: float | None = None
    note_id: str | None = None


class Event(NamedTuple):
    """A line of the access log. It names notes by id, so it holds none of their text."""

    time: float
    action: str
    client: str
    subject: str = ""  # a note's or a suggestion's id, or the endpoint that consent is about
    cue: str = ""  # of a recall: hashes of the cue that fired
    chars: int = 0  # and what its line cost


def has_always(cues: Iterable[str] | None) -> bool:
    return any(cue.casefold() == ALWAYS for cue in cues or ())


def new_id() -> str:
    return id_from(os.urandom(8))


def id_from(noise: bytes) -> str:
    """Eight characters, starting with a letter so that nothing reads it as a number."""
    first, *rest = noise[:8]
    return _ID_LETTERS[first % len(_ID_LETTERS)] + "".join(_ID_CHARACTERS[byte % 32] for byte in rest)
