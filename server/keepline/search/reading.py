"""A question's text as the words to look for."""

import re
from functools import cache
from itertools import pairwise
from typing import NamedTuple

from keepline.search import intent, lexicon, stopwords, terms
from keepline.search.stemming import stem

# A pasted log or a long message is judged by its start and its end.
_MOST_WORDS = 96
_SYNONYM = 0.7
_CHARACTER = 0.3
_FRAMING = frozenset(map(stem, stopwords.FRAMING))


class Word(NamedTuple):
    term: str
    mass: float = 1.0  # how much of a word it is
    absent_mass: float = 1.0  # the same, in a store that has never seen it
    substitutes: tuple[tuple[str, float], ...] = ()  # other terms, and the credit that each earns
    last_resorts: tuple[tuple[str, float], ...] = ()  # the same, only in a store that has never seen it
    spelling: str = ""  # as typed, if it could be a typo
    identifier: bool = False


class Reading(NamedTuple):
    words: tuple[Word, ...]
    neighbours: tuple[str, ...]  # terms that stand side by side, as an index entry would spell them
    fillers: tuple[str, ...]  # stopwords and symbols, to look for when there is nothing else
    literal: str
    title_term: str
    kinds: frozenset[str]
    period: tuple[float, float] | None
    has_subject: bool  # more than the words that frame any question


def read(text: str) -> Reading:
    subject, period = intent.split_period(text)
    words: list[Word] = []
    sequence: list[str] = []
    fillers: list[str] = []
    for piece in terms.pieces(subject):
        if isinstance(piece, str):
            words += _unspaced_words(piece)
            sequence += terms.pairs(piece)
            fillers += terms.pairs(piece)
        else:
            words += _token_words(piece)
            sequence += piece.stems
            fillers += piece.fillers
    unique = list({word.term: word for word in _with_concepts(words)}.values())
    if len(unique) > _MOST_WORDS:
        unique = unique[: _MOST_WORDS // 2] + unique[-_MOST_WORDS // 2 :]
    sought = {word.term for word in unique}
    neighbours = {f" {a} {b} " for a, b in pairwise(sequence) if a in sought and b in sought}
    literal = terms.bare(text)
    return Reading(
        tuple(unique),
        tuple(neighbours),
        tuple(dict.fromkeys(fillers))[:8],
        literal,
        terms.exact_title(text),
        intent.wanted_kinds(literal),
        period,
        any(word.absent_mass >= 0.3 for word in unique),
    )


def _token_words(token: terms.Token) -> list[Word]:
    if token.wholes:
        whole, share = token.wholes[0], 1 / (len(token.stems) + 1) ** 0.5
        parts = [Word(term, share, share, ((whole, 1.0),)) for term in token.stems]
        wholes = [Word(term, 0.6, 0.4, identifier=len(term) >= 8) for term in token.wholes]
        return wholes + parts
    return [
        Word(term, 0.35, 0.15) if term in _FRAMING else Word(term, spelling=spelling)
        for spelling, term in zip(token.spellings, token.stems, strict=True)
    ]


def _with_concepts(words: list[Word]) -> list[Word]:
    for start, end, concepts in lexicon.english_concepts([word.term for word in words]):
        for position in range(start, end):
            word = words[position]
            substitutes = (*word.substitutes, *((concept, _SYNONYM) for concept in concepts))
            words[position] = word._replace(substitutes=substitutes, spelling="")
    return words


def _unspaced_words(run: str) -> list[Word]:
    """With no spaces to go by, a pair of characters is surely a word if the lexicon has it, and else perhaps one."""
    if len(run) == 1 and run not in stopwords.CHINESE:
        return [Word(run, substitutes=_synonyms(next(lexicon.chinese_concepts(run), (0, 0, ()))[2]))]
    words: list[Word] = []
    roles = ["free"] * len(run)
    for found in _chinese_stopwords().finditer(run):
        roles[found.start() : found.end()] = ["stop" if len(found[0]) > 1 else "particle"] * len(found[0])
    reached = 0
    for start, end, concepts in lexicon.chinese_concepts(run):
        if start < reached or set(roles[start:end]) == {"stop"}:
            continue
        if end - start > 1:
            roles[start:end], reached = ["listed"] * (end - start), end
        parts = terms.pairs(run[start:end])
        mass = 0.5 if end - start == 1 else 1 / len(parts) ** 0.5
        words += [Word(part, mass, mass, _synonyms(concepts)) for part in parts]
    listed = {word.term for word in words}
    for start, pair in enumerate(terms.pairs(run)):
        both = roles[start : start + 2]
        if pair in listed or "stop" in both or "的" in pair or "了" in pair or set(both) == {"particle"}:
            continue
        if both == ["free", "free"] and not _is_hiragana(pair[1]):
            words.append(Word(pair, 0.7, 0.4, last_resorts=((pair[0], _CHARACTER), (pair[1], _CHARACTER))))
        else:
            words.append(Word(pair, 0.35, 0.0))
    for position, character in enumerate(run):
        if roles[position] == "free" and roles[max(position - 1, 0) : position + 2].count("free") == 1:
            words += [] if character in listed else [Word(character, 0.3, 0.3)]
    return words


def _synonyms(concepts: tuple[str, ...]) -> tuple[tuple[str, float], ...]:
    return tuple((concept, _SYNONYM) for concept in concepts)


def _is_hiragana(character: str) -> bool:
    """Japanese writes its endings and particles in hiragana."""
    return "\u3041" <= character <= "\u3096"


@cache
def _chinese_stopwords() -> re.Pattern[str]:
    return re.compile("|".join(stopwords.CHINESE))
