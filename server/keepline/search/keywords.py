"""Finds one store's candidates for a question by its words, and measures how well each matches."""

import heapq
import math
from typing import NamedTuple

from keepline.search import spelling, terms
from keepline.search.postings import Postings
from keepline.search.reading import Reading, Word
from keepline.store.index import Entry, Index, Sieve, State

_CANDIDATES = 12
_MOST_REPAIRS = 6


class _Sought(NamedTuple):
    """A word of the question as this store knows it."""

    word: Word
    weight: float
    gains: list[tuple[str, str, float]]  # each term that stands for it, the same between spaces, and its worth


class Keywords:
    def __init__(self, index: Index, state: State, reading: Reading, sieve: Sieve | None) -> None:
        self._index = index
        self._reading = reading
        self._sieve = sieve
        self._postings = Postings(index, state.notes, sieve)
        self._usual_length = state.length / state.notes
        self._repairs_left = _MOST_REPAIRS
        words = reading.words
        wanted = {term for word in words for term, _ in ((word.term, 1), *word.substitutes, *word.last_resorts)}
        self._known = index.known(wanted)
        weighed = [self._weigh(word) for word in words]
        self._sought = [sought for sought in weighed if sought.gains]
        self.terms = [term for sought in self._sought for term, _, _ in sought.gains]
        self._total = sum(sought.weight for sought in weighed) or 1.0
        self._foreign = sum(sought.weight for sought in weighed if not sought.word.term.isascii()) / self._total
        # Neither the share of the question that matches nor the sheer amount tells alone, so features lie between.
        self._scale = max(self._total, 1.0) ** -0.5
        self.question_features = {
            "question length": math.log1p(self._total),
            "words new to the store": 1 - sum(sought.gains[0][2] for sought in self._sought) / self._total,
            "store size": math.log10(state.notes),
        }

    def candidates(self) -> list[int]:
        """The rows that hold most of the question, best first."""
        postings = self._postings
        postings.complete(self.terms)
        scores: dict[int, float] = {}
        for sought in self._sought:
            gains: dict[int, float] = {}
            for term, _, gain in reversed(sought.gains):
                gains.update(dict.fromkeys(postings.rows(term), gain))
            term, _, gain = sought.gains[0]
            if len(postings.rows(term)) > _CANDIDATES:
                titled = self._index.matching([[terms.in_title(term)]], 8 * _CANDIDATES, self._sieve)
                gains.update(dict.fromkeys(titled, gain * 1.4))
            for row, gain in gains.items():
                scores[row] = scores.get(row, 0.0) + gain
        best = heapq.nlargest(_CANDIDATES, zip(scores.values(), scores, strict=True))
        return [row for score, row in best if score >= best[0][0] * 0.3]

    def features(self, entry: Entry) -> dict[str, float]:
        title, summary, body, _ = entry
        saturation = 0.5 + 1.0 * entry.length / self._usual_length
        found = in_title = in_summary = frequency = words = title_words = identifier = 0.0
        for word, _, gains in self._sought:
            matched = titled = False
            for term, spaced, gain in gains:
                if spaced in title:
                    count = 2.5
                    if not titled:
                        titled = True
                        in_title += gain
                        title_words += gain / gains[0][2]
                elif matched:
                    continue
                else:
                    count = 0.0
                if not matched:
                    summarised = spaced in summary
                    if count := count + 1.5 * summarised + body.count(spaced):
                        matched = True
                        found += gain
                        in_summary += gain * summarised
                        frequency += gain * count / (count + saturation)
                        words += word.mass
                        identifier = max(identifier, gain) if word.identifier and term == word.term else identifier
        text = title + summary + body
        neighbours = self._reading.neighbours
        scale = self._scale
        return {
            "share of the question": found / self._total,
            "words found": found * scale,
            "word frequency": frequency * scale,
            "words in the title": in_title * scale,
            "words in the summary": in_summary * scale,
            "share of the title": min(1.0, title_words / max(title.count(" ") - title.count("~") - 1, 1)),
            "number of words": math.log1p(words),
            "words side by side": sum([pair in text for pair in neighbours]) / (len(neighbours) + 1) ** 0.5,
            "identifier": identifier,
            "other script": self._foreign if text.isascii() else 0.0,
        }

    def _weigh(self, word: Word) -> _Sought:
        postings = self._postings
        is_known = word.term in self._known and postings.count(word.term) > 0
        options = [(word.term, 1.0)] if is_known else list(word.last_resorts)
        options = [option for option in (*options, *word.substitutes) if option[0] in self._known]
        if not options and word.spelling and self._repairs_left:
            self._repairs_left -= 1
            options = spelling.repairs(self._index, word.spelling, word.term)
        rarity = postings.rarity(postings.count(word.term)) if is_known else 1.0
        mass = word.mass if is_known else word.absent_mass
        gains = [
            (term, f" {term} ", mass * credit * min(rarity, postings.rarity(count)))
            for term, credit in options
            if (count := postings.count(term))
        ]
        gains.sort(key=lambda option: -option[2])
        return _Sought(word, mass * rarity, gains if mass else [])
