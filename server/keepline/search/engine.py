"""One search over several stores: gather candidates by words and by meaning, rank them together, and gate them."""

import contextlib
from collections.abc import Iterable
from typing import TYPE_CHECKING

from keepline import clock
from keepline.model import SEARCHABLE, Note
from keepline.search import indexing, learning, ranking, terms
from keepline.search.importance import importance
from keepline.search.keywords import Keywords
from keepline.search.question import Question
from keepline.search.ranking import Candidate, Features, Weights
from keepline.search.ranking import Hit as Hit
from keepline.search.reading import Reading, read
from keepline.search.semantic import Semantic
from keepline.store.database import Store
from keepline.store.index import Sieve
from keepline.store.tables import Tables
from keepline.wording import Refusal

if TYPE_CHECKING:
    from keepline.search.meaning import Meaning

# Bonuses, in the score's own unit: a lead of 1 makes a note e times as likely to be the answer.
_EXACT_TITLE = 20.0
_LITERAL = 6.0
_LITERAL_WORD = 1.0
_PERIOD = 2.5
_LEARNT = 2.5
_FOLDER = 1.0
_KIND = 0.25
_IMPORTANCE = 0.3


def search(stores: Iterable[Store], question: Question, semantic: Semantic | None = None) -> list[Hit]:
    """The hits, best first; none when nothing is likely to answer."""
    stores = [store for store in stores if store.exists()]
    meaning = semantic.meaning_of(question.text, stores) if semantic else None
    weights = ranking.weights_for(meaning.model if meaning else ranking.KEYWORDS_ONLY)
    return ranking.gate(gather(stores, question, meaning, weights), weights, question.limit)


def gather(stores: Iterable[Store], question: Question, meaning: "Meaning | None", weights: Weights) -> list[Candidate]:
    """The leading candidates of all the stores, best first."""
    inquiry = _Inquiry(question, meaning, weights)
    candidates: list[Candidate] = []
    for store in stores:
        with store.read() as tables:
            state = tables.index.state()
            if not state.notes:
                continue
            if state.recipe >= indexing.RECIPE:
                candidates += inquiry.candidates(store, tables)
                continue
        # An old index still serves while the store cannot be written.
        with contextlib.suppress(Refusal), store.write() as tables:
            indexing.rebuild(tables)
        with store.read() as tables:
            candidates += inquiry.candidates(store, tables)
    return sorted(candidates, key=lambda candidate: (-candidate.score, -candidate.note.updated))


class _Inquiry:
    def __init__(self, question: Question, meaning: "Meaning | None", weights: Weights) -> None:
        self._question = question
        self._meaning = meaning
        self._weights = weights
        self._reading = read(question.text)
        self._now = clock.now()
        marks = (
            *map(indexing.tag_mark, question.tags),
            *([indexing.kind_mark(question.kind)] if question.kind else ()),
        )
        sieve = Sieve(marks, question.since, question.until)
        self._sieve = None if sieve == Sieve() else sieve

    def candidates(self, store: Store, tables: Tables) -> list[Candidate]:
        index, reading = tables.index, self._reading
        state = index.state()
        if not state.notes:
            return []
        keywords = Keywords(index, state, reading, self._sieve)
        by_rule = self._rows_by_rule(tables, keywords)
        rows = {*keywords.candidates(), *by_rule}
        likeness = self._meaning.compare(store, index, rows, self._sieve) if self._meaning else None
        rows.update(likeness.closest if likeness else ())
        if not rows:
            return []
        familiarity = learning.familiarity(tables, rows, reading)
        scored = []
        for row, entry in index.entries(rows).items():
            features = keywords.features(entry)
            if likeness:
                features |= likeness.features(row, features["share of the question"])
            score = ranking.weighed(self._weights.rank, features) + _LEARNT * familiarity.get(row, 0.0)
            # Only a note with every word can hold the question literally, and that takes its text to tell.
            promise = _LITERAL if features["share of the question"] > 0.99 else 0.0
            scored.append((score + by_rule.get(row, 0.0) + promise, row, score, features))
        scored.sort(key=lambda item: item[:2], reverse=True)

        found: list[Candidate] = []
        wanted = max(self._question.limit, 4) + 2
        # Reading a note costs more than scoring it, so only the leaders are read; some may have expired.
        while scored and len(found) < wanted:
            leaders, scored = scored[: wanted - len(found)], scored[wanted - len(found) :]
            notes = tables.notes.at_rows([row for _, row, _, _ in leaders])
            for _, row, score, features in leaders:
                if (note := notes.get(row)) and note.status_at(self._now) in SEARCHABLE:
                    found.append(
                        self._candidate(note, score, features | keywords.question_features, familiarity.get(row, 0.0))
                    )
        return found

    def _rows_by_rule(self, tables: Tables, keywords: Keywords) -> dict[int, float]:
        """Rows that the question's words might not single out, with the bonus that each can expect."""
        reading, sieve, matching = self._reading, self._sieve, tables.index.matching
        rows: dict[int, float] = {}
        if reading.period:
            start, end = reading.period
            marks, since, until = sieve or Sieve()
            period = Sieve(marks, max(start, since or start), end if until is None else min(end, until))
            groups = [keywords.terms] if keywords.terms else []
            rows |= dict.fromkeys(matching(groups, 12, period), _PERIOD)
        if reading.fillers and not keywords.terms:
            rows |= dict.fromkeys(matching([[term] for term in reading.fillers], 12, sieve), 0.0)
        return rows | dict.fromkeys(matching([[reading.title_term]], 12, sieve), _EXACT_TITLE)

    def _candidate(self, note: Note, score: float, features: Features, familiarity: float) -> Candidate:
        reading = self._reading
        bonuses = {"importance, recency and use": _IMPORTANCE * importance(note, self._now)}
        floor = ""
        if note.kind in reading.kinds:
            bonuses["kind asked for"] = _KIND
        if note.folder and f"{self._question.folder}/".startswith(f"{note.folder}/"):
            bonuses["caller's folder"] = _FOLDER
        elif note.folder:
            bonuses["another folder"] = -_FOLDER * 0.2
        if reading.period and any(
            reading.period[0] <= time < reading.period[1] for time in (note.updated, note.created)
        ):
            bonuses["time asked for"] = _PERIOD
            floor = "" if any(word.absent_mass >= 0.4 for word in reading.words) else "weak"
        if terms.exact_title(note.title) == reading.title_term:
            bonuses["exact title"] = _EXACT_TITLE
            floor = "confident"
        elif (features["share of the question"] > 0.3 or not reading.words) and _holds_literally(note, reading):
            # "ok" and "how" stand literally in many a note that has nothing to do with them.
            plain = self._question.text.strip("?.! ").isalpha() and not self._question.text.isupper()
            bonuses["literal match"] = _LITERAL_WORD if plain and reading.literal.isascii() else _LITERAL
            floor = "weak" if plain and not any(word.absent_mass >= 0.4 for word in reading.words) else "confident"
            if self._question.text.strip() in note.text:
                bonuses["same case"] = _KIND
        return Candidate(
            note,
            score + sum(bonuses.values()),
            features,
            bonuses | {"read after like questions": _LEARNT * familiarity},
            floor,
        )


def _holds_literally(note: Note, reading: Reading) -> bool:
    return reading.literal in terms.folded(" ".join((note.text, *note.tags)))
