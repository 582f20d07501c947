"""What recall showed lately, and by which cue. The log holds a cue's hash, which only the note can turn back."""

from typing import NamedTuple

from keepline import clock
from keepline.memory.context import Context
from keepline.model import ALWAYS, Event, Note
from keepline.recall.arrivals import PINNED, SHARED_WORDS
from keepline.recall.chats import digest

_DAYS = 7


class Recall(NamedTuple):
    event: Event
    note: Note
    cue: str | None  # None once the note has lost it


class Cost(NamedTuple):
    days: int
    shown: int  # lines
    notes: int
    held: int
    chars: int


def hashed(cue: str) -> str:
    return " ".join(digest(part)[:6] for part in cue.split(SHARED_WORDS))


def recalls(context: Context, limit: int) -> list[Recall]:
    """Newest first."""
    events = sorted(_events(context, limit), key=lambda event: -event.time)
    notes: dict[str, Note] = {}
    for store in context.stores():  # a note that was shared or moved has left the store that logged it
        with store.read() as tables:
            wanted = {event.subject for event in events} - notes.keys()
            notes |= {note.id: note for note in map(tables.notes.get, wanted) if note}
    found = [(event, notes[event.subject]) for event in events if event.subject in notes]
    return [Recall(event, note, cue_of(event, note)) for event, note in found[:limit]]


def lately(context: Context) -> Cost:
    events = [event for event in _events(context, -1) if clock.now() - event.time < _DAYS * clock.DAY]
    notes, held = {event.subject for event in events}, sum(event.action == "held" for event in events)
    return Cost(_DAYS, len(events), len(notes), held, sum(event.chars for event in events))


def cue_of(event: Event, note: Note) -> str | None:
    from keepline.cues.derived import derived_cues
    from keepline.cues.overlap import words_of

    for cue in (*note.when, *derived_cues(note), ALWAYS, PINNED, note.title):
        if hashed(cue) == event.cue:
            return cue
    words = {hashed(word): word for word in words_of(note).values()}
    return SHARED_WORDS.join(words[part] for part in event.cue.split() if part in words) or None


def _events(context: Context, limit: int) -> list[Event]:
    events: list[Event] = []
    for store in context.stores():
        context.settle(store)
        with store.read() as tables:
            events += tables.events.recalls(limit)
    return events
