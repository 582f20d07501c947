"""Which notes have which terms, at a cost that hardly grows with the store.

Only the newest notes of a common term are read. Older ones are reached through a rarer term, or through several
common terms together.
"""

import math
from collections.abc import Sequence

from keepline.store.index import Index, Sieve

_LONGEST_LIST = 300
_MOST_COMMON_TERMS = 6
# A tiny store says little about how rare a word is, so count as if it had this many more notes.
_UNSEEN_NOTES = 12


class Postings:
    def __init__(self, index: Index, notes: int, sieve: Sieve | None = None) -> None:
        self._index = index
        self._notes = notes
        self._sieve = sieve
        self._rows: dict[str, list[int]] = {}
        self._counts: dict[str, float] = {}
        self._cut_short: set[str] = set()

    def rows(self, term: str) -> list[int]:
        if term not in self._rows:
            self._read(term)
        return self._rows[term]

    def count(self, term: str) -> float:
        if term not in self._counts:
            self._read(term)
        return self._counts[term]

    def rarity(self, count: float) -> float:
        """Inverse document frequency, scaled so that a term of a single note has 1."""
        notes = self._notes + _UNSEEN_NOTES
        return math.log(1 + (notes - count + 0.5) / (count + 0.5)) / math.log(1 + (notes - 0.5) / 1.5)

    def complete(self, terms: Sequence[str]) -> None:
        """Add to each common term's list the older notes that stand a chance."""
        common = sorted(self._cut_short.intersection(terms), key=self._counts.__getitem__)[:_MOST_COMMON_TERMS]
        if not common:
            return
        rare = [term for term in terms if term not in self._cut_short]
        found = {term: set(self._rows[term]) for term in common}
        if rare:
            for term in common:
                found[term].update(self._index.matching([rare, [term]], 4 * _LONGEST_LIST, self._sieve))
        # Again without the rarest, which may be a word that the right note lacks.
        for chain in (common, common[1:]):
            for length in range(2, len(chain) + 1):
                rows = self._index.matching([[term] for term in chain[:length]], _LONGEST_LIST, self._sieve)
                for term in chain[:length]:
                    found[term].update(rows)
                if len(rows) <= 8:
                    break
        self._rows.update((term, list(rows)) for term, rows in found.items())

    def _read(self, term: str) -> None:
        rows = self._index.matching([[term]], _LONGEST_LIST)
        self._counts[term] = len(rows)
        if len(rows) == _LONGEST_LIST:
            density = len(rows) / (self._index.last_row() - rows[-1] + 1)
            self._counts[term] = max(len(rows), density * self._notes)
        if self._sieve:
            rows = self._index.matching([[term]], _LONGEST_LIST, self._sieve)
        if len(rows) == _LONGEST_LIST:
            self._cut_short.add(term)
        self._rows[term] = rows
