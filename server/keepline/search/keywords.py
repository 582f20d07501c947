"""Finds one store's candidates for a question by its words, and measures how well each matches."""

import math
from typing import NamedTuple

from keepline.search import spelling
from keepline.search.postings import Gain, Postings
from keepline.search.query import Reading, Word
from keepline.store.index import Entry, Index, Sieve, State

SHARE_FOUND = "share of the question"
IN_TITLE = "words in the title"

_MOST_REPAIRS = 6
_MOST_NOTES_FITTED = _MOST_WORDS_FITTED = 10_000
# How many times a word counts in the title and in the summary, against once in the body.
_TITLE_COUNT, _SUMMARY_COUNT = 2.5, 1.5
# The gate's allowance for other languages is fitted on Chinese, whose guessed words thin out a match more than
# inflection does.
_ALPHABETIC = 0.6


class _Sought(NamedTuple):
    """A word of the question as this store knows it."""

    word: Word
    weight: float
    gains: list[Gain]  # best first


class Keywords:
    def __init__(self, index: Index, state: State, reading: Reading, sieve: Sieve | None) -> None:
        self._index = index
        self._neighbours = reading.neighbours
        self._postings = Postings(index, state.notes, sieve)
        self._usual_length = state.length / state.notes
        self._spoken = reading.spoken
        self._repairs_left = self._compounds_left = _MOST_REPAIRS
        self._known = index.known(
            {term for word in reading.words for term, _ in ((word.term, 1), *word.substitutes, *word.last_resorts)}
            | {form for word in reading.words for form in word.forms}
        )
        weighed = [self._weigh(self._in_commonest_form(word) if word.forms else word) for word in reading.words]
        self._sought = [sought for sought in weighed if sought.gains]
        self._spaced = [(word, [(f" {term} ", worth) for term, worth in gains]) for word, _, gains in self._sought]
        self._total = sum([sought.weight for sought in weighed]) or 1.0
        self._findable = sum([sought.gains[0].worth for sought in self._sought])
        self._foreign = sum([sought.weight for sought in weighed if not sought.word.term.isascii()]) / self._total
        self.terms = [gain.term for sought in self._sought for gain in sought.gains]
        # Chance matches grow with how much a store talks about, more than with how many notes it has.
        breadth = math.log10(min(max(state.words, 20), _MOST_WORDS_FITTED))
        self.question_features = {
            "question length": math.log1p(self._total),
            "words new to the store": 1 - self._findable / self._total,
            "question not in English": _ALPHABETIC if reading.is_foreign else self._foreign,
            "store size": math.log10(min(state.notes, _MOST_NOTES_FITTED)),
            "store breadth": breadth,
            "store breadth squared": breadth**2,
        }

    def candidates(self, limit: int) -> list[int]:
        """The rows that hold most of the question, best first."""
        return self._postings.best_rows([sought.gains for sought in self._sought], limit)

    def features(self, entry: Entry) -> dict[str, float]:
        title, summary, body, _ = entry
        text = title + summary + body
        saturation = 0.5 + len(text) / self._usual_length
        found = in_title = in_summary = frequency = words = best_in_title = title_words = identifier = 0.0
        for word, gains in self._spaced:
            for term, worth in gains:
                if term in text:
                    is_in_summary = term in summary
                    count = _TITLE_COUNT * (term in title) + _SUMMARY_COUNT * is_in_summary + body.count(term)
                    found += worth
                    in_summary += worth * is_in_summary
                    frequency += worth * count / (count + saturation)
                    words += word.mass
                    identifier = max(identifier, worth * word.identifier)
                    break
            else:
                continue
            for term, worth in gains:
                if term in title:
                    in_title += worth
                    best_in_title = max(best_in_title, worth)
                    title_words += worth / gains[0][1]
                    break
        # Neither the share of the question that matches nor the sheer amount tells alone, so these lie between.
        scale = max(self._total, 1.0) ** -0.5
        title_length = title.count(" ") - title.count("~") - 1  # concepts are not words of it
        return {
            SHARE_FOUND: found / self._total,
            "words found": found * scale,
            "word frequency": frequency * scale,
            IN_TITLE: in_title * scale,
            "words in the summary": in_summary * scale,
            "share of the title": title_words / max(title_length, title_words, 1),
            "number of words": math.log1p(words),
            "words side by side": sum(map(text.__contains__, self._neighbours)) / (len(self._neighbours) + 1) ** 0.5,
            "identifier": identifier,
            "best word in the title": best_in_title,
            "share of the known words": found and found / self._findable,
            "English note, other question": self._foreign if text.isascii() else 0.0,
            "English question, other note": 0.0 if text.isascii() else 1 - self._foreign,
        }

    def shared(self, entry: Entry) -> dict[Word, str]:
        """The query's words that a note has, each with the term that it has for it."""
        text = entry.title + entry.summary + entry.body
        return {word: term[1:-1] for word, gains in self._spaced for term, _ in reversed(gains) if term in text}

    def _in_commonest_form(self, word: Word) -> Word:
        known = [term for term in (word.term, *word.forms) if term in self._known]
        best, *others = sorted(known, key=self._postings.count, reverse=True) or [word.term]
        return word._replace(term=best, substitutes=(*((term, 1.0) for term in others), *word.substitutes))

    def _weigh(self, word: Word) -> _Sought:
        postings = self._postings
        count = postings.count(word.term) if word.term in self._known else 0
        mass, rarity = (word.mass, postings.rarity(count)) if count else (word.absent_mass, 1.0)
        weight = mass * rarity
        if not weight:
            return _Sought(word, 0.0, [])
        others = word.substitutes if count else word.substitutes + word.last_resorts
        options = [(term, credit) for term, credit in others if term in self._known]
        if count and postings.is_common(word.term):  # it finds notes enough, so its stand-ins need not be looked up
            gains = [Gain(term, weight * credit * 0.8) for term, credit in options]
        else:
            if not (count or options) and word.spelling and self._repairs_left:
                self._repairs_left -= 1
                options = spelling.repairs(self._index, word.spelling, word.root or word.term, self._spoken)
            if not count and word.root and "german" in self._spoken and self._compounds_left:
                self._compounds_left -= 1
                options += spelling.compounds(self._index, word.root)
            gains = [
                Gain(term, mass * credit * min(rarity, postings.rarity(holders)))
                for term, credit in options
                if (holders := postings.count(term))
            ]
        gains.sort(key=lambda gain: -gain.worth)
        return _Sought(word, weight, [Gain(word.term, weight), *gains] if count else gains)
