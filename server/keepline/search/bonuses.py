"""What rules add to a fitted score. A lead of 1 makes a note about e times as likely to be the answer."""

from collections.abc import Collection, Mapping
from typing import NamedTuple

from keepline.model import Note
from keepline.search.importance import importance
from keepline.search.query import Query, Reading, Word, stages_in
from keepline.search.ranking import Grant
from keepline.text import terms

IN_PERIOD = "time asked for"
EXACT_TITLE = 30.0
LITERAL = 8.0
PERIOD = 4.0
LEARNT = 4.0
CUE = 4.0
_LITERAL_WORD = 1.0
_SAME_CASE = 3.0
_FOLDER = 1.5
_IMPORTANCE = 0.5
_KIND = 0.3
# What a note may gain that cannot be told before it is read.
MOST_UNFORESEEN = _FOLDER + _IMPORTANCE + _KIND


class Match(NamedTuple):
    """What a note has of a query."""

    share: float
    words: Mapping[Word, str]  # each with the note's term for it
    cue: str  # one of the note's own, if the query meets it
    has_title_term: bool  # so its title is most likely the query


class Ruling(NamedTuple):
    bonuses: dict[str, float]
    grant: Grant


def rule_on(note: Note, query: Query, reading: Reading, match: Match, now: float) -> Ruling:
    bonuses = {"importance, recency and use": _IMPORTANCE * importance(note, now)}
    grant = Grant.NONE
    if note.kind in reading.kinds:
        bonuses["kind asked for"] = _KIND
    if note.folder and query.folder:
        is_callers = f"{query.folder}/".startswith(f"{note.folder}/")
        bonuses["caller's folder"] = _FOLDER if is_callers else -_FOLDER / 2
    if reading.period and any(reading.period[0] <= time < reading.period[1] for time in (note.updated, note.created)):
        bonuses[IN_PERIOD] = PERIOD
        grant = Grant.NONE if reading.has_subject else Grant.WEAK
    if match.cue:
        bonuses[f"cue “{match.cue}”"] = CUE
    if _is_about_another_stage(note, reading):
        grant = grant or (Grant.WEAK if match.cue else Grant.DOUBT)
    elif match.cue:
        grant = Grant.CUED
    elif _shares_no_subject(reading, match.words):
        grant = grant or Grant.DOUBT
    is_title = match.has_title_term and terms.bare(note.title) == reading.literal
    if is_title or _holds_literally(note, reading, match.share):
        typed = query.text.strip()
        # "ok" and "go on" stand in many a note that has nothing to do with them.
        is_plain = typed.isascii() and typed.strip("?.!").replace(" ", "").isalpha() and not typed.isupper()
        is_small_talk = (is_plain or not typed.isascii()) and not reading.has_subject and reading.literal.count(" ") < 3
        if grant is not Grant.CUED:
            grant = Grant.WEAK if is_small_talk and not is_title else Grant.CONFIDENT
        if is_title:
            bonuses["exact title"] = EXACT_TITLE
        else:
            bonuses["literal match"] = _LITERAL_WORD if is_plain and reading.literal.count(" ") < 2 else LITERAL
        if not is_plain and typed.isascii() and typed in note.text:
            bonuses["same case"] = _SAME_CASE
    return Ruling(bonuses, grant)


def _shares_no_subject(reading: Reading, shared: Collection[Word]) -> bool:
    """A note on adding a migration has half of "add lodash", and nothing of what it is about."""
    return reading.is_specific and bool(shared) and not any(word.is_specific for word in shared)


def _is_about_another_stage(note: Note, reading: Reading) -> bool:
    """A question on production matches the note on staging in every other word, and its answer is the wrong one."""
    if not reading.stages:
        return False
    headline = stages_in(f"{note.title} {note.summary}".casefold())
    return bool(headline) and not reading.stages & (headline | stages_in(note.body.casefold()))


def _holds_literally(note: Note, reading: Reading, share_found: float) -> bool:
    """`port` is in `support` too, so some of the words must have matched as words."""
    if reading.words and share_found < (0.9 if reading.literal.isalpha() and reading.literal.isascii() else 0.2):
        return False
    return reading.literal in terms.folded(" ".join((note.text, *note.tags)))
