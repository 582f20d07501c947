"""Which notes a step brings, how strongly, and which of them may hold it."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from keepline import clock
from keepline.cues import paths
from keepline.cues.matching import DERIVED, WRITTEN, Match
from keepline.cues.overlap import Overlap, terms_of, words_of
from keepline.model import Note
from keepline.recall.chats import Chat
from keepline.recall.leads import LEAST_ODDS, Leads
from keepline.store.tables import Tables

PINNED = "pinned"  # stands as the cue of a pinned note at the start
SHARED_WORDS = ", "  # between the words of a cue that is only what a step and a note have in common
DORMANT_AFTER = 90 * clock.DAY

_LEAST_ODDS_BESIDE_CUES = 0.3  # a note with cues has said when it matters, so shared words count for less
_MOST_GUESSES = 2
_FREE_READS = 3
_MOST_READ = 200


class Arrival(NamedTuple):
    note: Note
    cue: str
    rank: float = 0.0
    holding_cues: tuple[str, ...] = ()  # its written cues that the call about to be made meets
    is_derived: bool = False
    is_by_reading: bool = False


def arrivals_in(tables: Tables, leads: Leads, chat: Chat) -> tuple[list[Arrival], set[str]]:
    """With them, the ids of the notes that a message has words in common with."""
    matches: dict[int, list[Match]] = {}
    for match in sorted(leads.matches, key=_rank, reverse=True):
        matches.setdefault(match.row, []).append(match)
    _, likely, related = leads
    rows = {*list(matches)[:_MOST_READ], *related, *(each.row for each in likely)}
    now = clock.now()
    notes = {
        row: note
        for row, note in tables.notes.at_rows(rows).items()
        if note.is_live_at(now) and not chat.has_seen(note.id)
    }
    by_cue = {
        row: _arrival(note, heeded)
        for row, note in notes.items()
        if (heeded := [match for match in matches.get(row, ()) if _is_heeded(match, note, chat, row in related)])
    }
    guesses = _guesses(((each, notes[each.row]) for each in likely if each.row in notes.keys() - by_cue), chat)
    best = sorted({guess.note.id: guess for guess in sorted(guesses, key=_by_rank)}.values(), key=_by_rank)
    return [*by_cue.values(), *best[-_MOST_GUESSES:]], {notes[row].id for row in related if row in notes}


def is_at_hand(note: Note) -> bool:
    """In the working set, and used lately."""
    return note.status != "overflow" and clock.now() - note.last_used < DORMANT_AFTER


def _is_heeded(match: Match, note: Note, chat: Chat, is_related: bool) -> bool:
    """Once the task is known, a pattern for many files may wait for a second sign, if the note has another way in."""
    if match.origin == DERIVED and match.sort == "message" and match.size <= 1:
        return False
    has_task = chat.has_task or match.sort == "message"
    if not (match.pattern and has_task) or is_related or chat.relates_to(note.id) or paths.is_only_for_paths(note.when):
        return True
    if paths.is_sweeping(match.pattern):
        return False
    # A long chat reads far more files than it changes, and an edit can still be held.
    return not (match.origin == WRITTEN and match.sort == "read" and chat.notes_by_reading >= _FREE_READS)


def _arrival(note: Note, matches: list[Match]) -> Arrival:
    best = matches[0]
    holding = [match.cue for match in matches if match.origin == WRITTEN and match.sort in ("command", "named", "edit")]
    is_by_reading = all(match.sort == "read" for match in matches)
    return Arrival(note, best.cue, _rank(best), tuple(holding), best.origin == DERIVED, is_by_reading)


def _rank(match: Match) -> float:
    """The most specific cue first, and of equals, one that no other note has."""
    return min(match.size, 4) - 2 * (match.origin == DERIVED) - min(match.rivals, 9) / 100


def _by_rank(arrival: Arrival) -> float:
    return arrival.rank


def _guesses(overlaps: Iterable[tuple[Overlap, Note]], chat: Chat) -> Iterator[Arrival]:
    for overlap, note in overlaps:
        odds = overlap.odds(is_related=chat.relates_to(note.id))
        if note.when and (overlap.sort not in ("message", "output") or paths.is_only_for_paths(note.when)):
            continue
        if odds > (_LEAST_ODDS_BESIDE_CUES if note.when else LEAST_ODDS) and is_at_hand(note):
            shared = sorted(overlap.rarities, key=overlap.rarities.__getitem__, reverse=True)
            yield from by_shared_words(note, shared, odds / 100 - 2)


def by_shared_words(note: Note, shared: list[str], rank: float) -> Iterator[Arrival]:
    """The cue is in the note's own words, so that a step's are never stored. Those that were dropped don't count."""
    words, muted = words_of(note), terms_of(" ".join(note.muted))
    cue = SHARED_WORDS.join([words[term] for term in shared if term in words and term not in muted][:4])
    if cue or not note.muted:
        yield Arrival(note, cue or note.title, rank, is_derived=True)
