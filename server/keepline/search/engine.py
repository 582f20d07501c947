"""One search over several stores: gather candidates by words and by meaning, rank them together, and gate them."""

import math
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, NamedTuple

from keepline import clock
from keepline.cues.matching import written_in
from keepline.model import Note
from keepline.search import bonuses, indexing, learning, ranking
from keepline.search.keywords import SHARE_FOUND, Keywords
from keepline.search.query import Query, Reading, is_bag, read
from keepline.search.query_time import Period, split_period
from keepline.search.ranking import Candidate, Weights
from keepline.search.ranking import Hit as Hit
from keepline.search.semantic.service import Semantic
from keepline.store.database import Store
from keepline.store.index import Index, Sieve, State
from keepline.store.tables import Tables

if TYPE_CHECKING:
    from keepline.search.semantic.features import Meaning

MOST_COUNTED = 1000
_ROWS_BY_RULE = 12


def search(stores: Iterable[Store], query: Query, semantic: Semantic | None = None) -> list[Hit]:
    """The hits, best first; none when nothing is likely to answer."""
    meaning = semantic.meaning_of(query.text) if semantic and not _asks_only_when(query.text) else None
    weights = ranking.weights_for(meaning.model if meaning else ranking.KEYWORDS_ONLY)
    if is_bag(query.text):
        weights = weights._replace(margin=ranking.BAG_MARGIN)
    return ranking.gate(gather(stores, query, meaning, weights), weights, query.limit)


def count_more(stores: Iterable[Store], query: Query, hits: Sequence[Hit]) -> int:
    """How many notes the limit left out that match as well as a good hit does, up to `MOST_COUNTED`."""
    if len(hits) < query.limit:
        return 0
    period = split_period(query.text)[1]
    last = next((hit for hit in reversed(hits) if not hit.weak), hits[0])
    sieve = _sieve_of(query, period if bonuses.IN_PERIOD in last.explanation else None)
    if not last.terms and not period:  # it was found by meaning alone
        return 0
    more = 0
    for store in stores:
        with store.read() as tables:
            if not (rows := set(tables.index.matching(last.terms, MOST_COUNTED + len(hits), sieve))):
                continue
            passed = [*(hit.note for hit in hits if hit.note.scope == store.scope), *tables.notes.lapsed(clock.now())]
            more += len(rows - {tables.notes.row_of(note.id) for note in passed})
    return min(more, MOST_COUNTED)


def gather(stores: Iterable[Store], query: Query, meaning: "Meaning | None", weights: Weights) -> list[Candidate]:
    """The leading candidates of all the stores, best first. With a margin that has no end, all of them."""
    inquiry = _Inquiry(query, meaning, weights)
    candidates: list[Candidate] = []
    for store in stores:
        with store.read() as tables:
            state = tables.index.state()
            if not state.is_stale:
                candidates += inquiry.candidates(store, tables, state)
                continue
        indexing.renew(store)
        with store.read() as tables:
            candidates += inquiry.candidates(store, tables, tables.index.state())
    return sorted(candidates, key=lambda candidate: (-candidate.score, -candidate.note.updated))


def _sieve_of(query: Query, period: Period | None = None) -> Sieve | None:
    marks = (*map(indexing.tag_mark, query.tags), *map(indexing.kind_mark, filter(None, [query.kind])))
    since, until = query.since, query.until
    if period:
        since, until = max(period[0], since or 0), period[1] if until is None else min(period[1], until)
    return Sieve(marks, since, until) if marks or since is not None or until is not None else None


def _asks_only_when(text: str) -> bool:
    """A time is matched against dates. By meaning, it would find any note that speaks of time."""
    return split_period(text)[1] is not None and not read(text).has_subject


class _Scored(NamedTuple):
    hope: float  # the score, if the rules turn out as they promise
    row: int
    score: float
    features: dict[str, float]


class _Inquiry:
    def __init__(self, query: Query, meaning: "Meaning | None", weights: Weights) -> None:
        self._query = query
        self._meaning = meaning
        self._weights = weights
        self._readings: dict[frozenset[str], Reading] = {}  # by the languages of a store
        self._now = clock.now()
        self._sieve = _sieve_of(query)

    def candidates(self, store: Store, tables: Tables, state: State) -> list[Candidate]:
        if not state.notes:
            return []
        traits = tables.index.traits()
        reading = self._reading_for(traits - {indexing.HAS_CUES})
        keywords = Keywords(tables.index, state, reading, self._sieve)
        cued = self._cued(tables) if indexing.HAS_CUES in traits else {}
        titled = tables.index.matching([[reading.title_term]], max(_ROWS_BY_RULE, self._query.limit), self._sieve)
        promised = self._rows_by_rule(tables.index, reading, keywords, titled) | dict.fromkeys(cued, math.inf)
        rows = [*promised, *keywords.candidates(self._query.limit)]
        by_meaning = self._meaning.compare(store, tables, rows, self._sieve) if self._meaning else None
        rows = list(set(rows) if by_meaning is None else by_meaning)
        if not rows:
            return []
        familiarity = learning.familiarity(tables, rows, reading)
        scored = []
        entries = tables.index.entries(rows)
        for row, entry in entries.items():
            features = keywords.features(entry)
            if by_meaning:
                features |= by_meaning[row]
            score = ranking.weighed(self._weights.rank, features)
            hope = score + promised.get(row, 0.0) + bonuses.LEARNT * familiarity.get(row, 0.0)
            scored.append(_Scored(hope + bonuses.LITERAL * (features[SHARE_FOUND] > 0.99), row, score, features))
        candidates = []
        for (_, row, score, features), note in self._leaders(tables, sorted(scored, reverse=True), len(cued)):
            match = bonuses.Match(
                features[SHARE_FOUND], keywords.shared(entries[row]), cued.get(row, ""), row in titled
            )
            extras, grant = bonuses.rule_on(note, self._query, reading, match, self._now)
            if row in familiarity:
                extras["read after like questions"] = bonuses.LEARNT * familiarity[row]
            features |= keywords.question_features
            candidates.append(Candidate(note, score + sum(extras.values()), features, extras, grant, match.words))
        return candidates

    def _reading_for(self, languages: frozenset[str]) -> Reading:
        if languages not in self._readings:
            self._readings[languages] = read(self._query.text, tuple(sorted(languages)))
        return self._readings[languages]

    def _cued(self, tables: Tables) -> dict[int, str]:
        """The newest rows with a cue of their own that the query meets, each with that cue."""
        cues = written_in(tables, self._query.text)
        rows = tables.index.sifted(cues, self._sieve) if cues and self._sieve else cues
        return {row: cues[row] for row in sorted(rows)[-max(_ROWS_BY_RULE, self._query.limit) :]}

    def _rows_by_rule(self, index: Index, reading: Reading, keywords: Keywords, titled: list[int]) -> dict[int, float]:
        """Rows that the question's words might not single out, with the bonus that each can expect."""
        sieve = self._sieve
        rows = dict.fromkeys(titled, bonuses.EXACT_TITLE)
        if reading.period:
            period = _sieve_of(self._query, reading.period)
            groups = [keywords.terms] if keywords.terms and reading.has_subject else []
            rows = dict.fromkeys(index.matching(groups, _ROWS_BY_RULE, period), bonuses.PERIOD) | rows
        if reading.fillers and not reading.has_subject:
            groups = [[term] for term in (*reading.fillers, *keywords.terms)]
            rows = dict.fromkeys(index.matching(groups, _ROWS_BY_RULE, sieve), 0.0) | rows
        return rows

    def _leaders(self, tables: Tables, scored: list[_Scored], cued: int) -> list[tuple[_Scored, Note]]:
        """Reading a note costs more than scoring it, so only those that may be shown are read."""
        leaders: list[tuple[_Scored, Note]] = []
        most = len(scored) if math.isinf(self._weights.margin) else max(self._query.limit, ranking.RIVALS) + cued
        while scored and (wanted := most - len(leaders)):
            bar = (leaders[0][0] if leaders else scored[0]).score - self._weights.margin - bonuses.MOST_UNFORESEEN
            batch = [leader for leader in scored[:wanted] if leader.hope >= bar]
            if not batch:
                break
            scored = scored[len(batch) :]
            notes = tables.notes.at_rows([leader.row for leader in batch])
            leaders += [
                (leader, note) for leader in batch if (note := notes.get(leader.row)) and note.is_live_at(self._now)
            ]
        return leaders
