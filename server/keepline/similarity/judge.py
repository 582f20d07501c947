"""How two statements relate. A conflict needs one subject and a disagreement; a duplicate, one subject and none.

In a store nearly every pair is unrelated, and many are close: "Staging port" and "Production port" are both true. So
signs of one subject are weighed against signs of two. `benchmarks/tidy_fit.py` fits the weights on whole stores.
"""

import json
import math
from collections.abc import Mapping
from functools import cache
from itertools import takewhile
from pathlib import Path
from typing import Literal, NamedTuple

from keepline.similarity.disagreement import (
    Disagreement,
    differing_parts,
    disagreement,
    opposed,
    own_names,
    reason_for,
    unmatched,
)
from keepline.similarity.reading import Reading, Words, read, weight_of
from keepline.similarity.vocabulary import lexicon
from keepline.text.numerals import Amount
from keepline.wording import Phrase

WEIGHTS = Path(__file__).with_name("weights.json")
_RELATED = 0.7  # what a related word counts for, beside the same word
_LEAST_ECHOED = 0.2  # a pair that shares less is not worth weighing
_SAME_CLAIM = 0.9  # how much two summaries of one matter echo of each other, added up
_MERE_HEADING = 2  # terms
_SMALL = {"0", "1", "2"}  # numbers that any two notes may share
_WHOLE_SENTENCE = 4  # by weight

Relation = Literal["duplicate", "conflict"]
Signs = dict[str, float]


class Likeness(NamedTuple):
    relation: Relation
    reason: Phrase
    score: float  # above 0, and the higher the surer


def judge(first: Reading, second: Reading, *, meaning: float | None = None, margin: float = 0) -> Likeness | None:
    """None for statements that are unrelated or distinct. `meaning` is the embedding model's closeness, from 0 to 1."""
    if not _echo_each_other(first, second) or (found := _main_signs(first, second, meaning)) is None:
        return None
    differing, signs = found
    weights = _weights()["conflict" if differing else "duplicate"]["words" if meaning is None else "meaning"]
    # Nearly every pair ends here, before the slower checks that can only count against it.
    if (score := _weighed(signs, weights) - margin) <= 0 or not are_candidates(first, second):
        return None
    if (score := score + _weighed(_signs_against(first, second, differing), weights)) <= 0:
        return None
    if differing:
        return Likeness("conflict", reason_for(differing, first, second), score)
    return Likeness("duplicate", Phrase("they seem to say the same", "内容似乎相同"), score)


def are_candidates(first: Reading, second: Reading) -> bool:
    """Whether they have something in common, and don't plainly name two things of one kind."""
    known = lexicon()
    return _echo_each_other(first, second) and not (
        opposed(_qualifying(first, second), _qualifying(second, first), known.qualifiers)
        or opposed(first.title + first.summary, second.title + second.summary, [known.environments])
        or (first.serials - second.serials and second.serials - first.serials)
        or (_labels(first, second) and _labels(second, first))
        or (_titles_contrast(first, second) and _fill_one_form(first, second))
        or (_topic(first, second) == _topic(second, first) == 1)
    )


def evidence(first: Reading, second: Reading, meaning: float | None) -> tuple[Disagreement | None, Signs] | None:
    """What they disagree on, and the signs of one subject or of two, in which those values have no part."""
    found = _main_signs(first, second, meaning) if are_candidates(first, second) else None
    return found and (found[0], found[1] | _signs_against(first, second, found[0]))


def titles_differ(first: Reading, second: Reading) -> bool:
    """Whether each title has a word that the other has nothing for."""
    ours, theirs = (frozenset().union(*(word.senses for word in one.title)) for one in (first, second))
    return bool(_own_words(first.title, theirs) and _own_words(second.title, ours))


def _echo_each_other(first: Reading, second: Reading) -> bool:
    sides = ((first.title + first.summary, second), (second.title + second.summary, first))
    return any(_echoes(words, other) >= max(_RELATED, _LEAST_ECHOED * weight_of(words)) for words, other in sides)


def _main_signs(first: Reading, second: Reading, meaning: float | None) -> tuple[Disagreement | None, Signs] | None:
    differing = disagreement(first, second)
    if differing and differing.kind == "unclear swap":
        return None
    least_said = min(len(each.terms) + len(each.amounts) for each in (first, second))
    if not differing and first.terms != second.terms and least_said <= _MERE_HEADING:
        return None  # too little to be the same claim
    if not differing and first.title_flags - second.title_flags and second.title_flags - first.title_flags:
        return None  # two of a program's options
    values = differing.terms if differing else frozenset()
    echoed, added, topics = map(sorted, zip(_side(first, second, values), _side(second, first, values), strict=True))
    is_titled = bool(first.title and second.title)
    theirs = {each.value for each in second.amounts}
    found = {
        "constant": 1.0,
        "less echoed": echoed[0],
        "more echoed": echoed[1],
        "shared amount": any(each.value not in _SMALL for each in first.amounts if each.value in theirs),
        "shared denial": is_titled and bool((first.doubted & second.doubted) - lexicon().generic),
        "both add words": math.log1p(added[0]),
        "one adds words": math.log1p(added[1]),
        "both add topics": topics[0],
        "one adds a topic": topics[1],
        "one adds an amount": not differing
        and bool(unmatched(first.amounts, second.amounts) or unmatched(second.amounts, first.amounts)),
        "no title": not is_titled,
    }
    if differing:
        found[differing.kind] = 1
    return differing, found if meaning is None else found | {"meaning": meaning}


def _signs_against(first: Reading, second: Reading, differing: Disagreement | None) -> Signs:
    values = differing.terms if differing else frozenset()
    names = ((name, other) for one, other in ((first, second), (second, first)) for name in own_names(one, other))
    return {
        "one adds a name": any(read("", name).terms - other.terms - values for name, other in names),
        "titles contrast": _titles_contrast(first, second),
    }


def _side(one: Reading, other: Reading, values: frozenset[str]) -> tuple[float, float, float]:
    """The share of one statement that the other echoes, how much its summary adds, and how much its topic does."""
    words = [word for word in {word.term: word for word in one.title + one.summary}.values() if word.term not in values]
    said = {word.term for word in one.summary}
    added = weight_of([word for word in _own_words(words, other.senses) if word.term in said])
    return _echoed(words, other), added, _topic(one, other, values)


def _weighed(signs: Signs, weights: Signs) -> float:
    return sum([weights.get(name, 0) * value for name, value in signs.items() if value])


@cache
def _weights() -> Mapping[str, Mapping[str, Signs]]:
    return dict(json.loads(WEIGHTS.read_text(encoding="utf-8")))


def _topic(one: Reading, other: Reading, values: frozenset[str] = frozenset()) -> float:
    """1 if the other lacks a word of its subject: one in both title and summary, or with no title, its first."""
    said = {word.term for word in one.summary} - values
    subject = [word for word in one.title or one.summary[: 1 + one.is_chinese] if word.term in said]
    return min(weight_of(_own_words(subject, other.senses)), 1)


def _labels(one: Reading, other: Reading) -> list[Amount]:
    """The numbers that set its title apart, as in "API v1" and "API v2". One that its summary repeats is a value."""
    return [each for each in unmatched(one.title_numbers, other.amounts) if one.amounts.count(each) == 1]


def _qualifying(one: Reading, other: Reading) -> Words:
    return [word for word in one.title if word.term not in other.terms]


def _echoed(words: Words, other: Reading) -> float:
    """The share of these words that the other has too, or has a word for. A share of very few words counts for less."""
    return _echoes(words, other) / (weight_of(words) + 1)


def _echoes(words: Words, other: Reading) -> float:
    echoes = [word for word in words if not word.senses.isdisjoint(other.senses)]
    return sum([word.weight * (1 if word.term in other.terms else _RELATED) for word in echoes])


def _titles_contrast(first: Reading, second: Reading) -> bool:
    """Whether the titles qualify one thing in two ways, as "Cart cache TTL" and "Catalogue cache TTL" do."""
    known = lexicon()
    frame = {word.term for word in first.title} & {word.term for word in second.title}
    ours, theirs = differing_parts(first.title, second.title)
    is_reversed = first.rules_out(second) and second.rules_out(first)  # "A, not B" and "B, not A"
    if not frame or not ours or not theirs or is_reversed:
        return False
    is_head = first.title[-1].term != second.title[-1].term
    if len(ours) == len(first.title):  # they share only some middle: "PC frame target" and "Switch frame rate"
        ours, theirs = (list(takewhile(lambda word: word.term not in frame, words)) for words in (ours, theirs))
    elif opposed(ours, theirs, known.tools + known.choices):
        return not is_head  # "MySQL port" is not "Postgres port", but "npm for installs" denies "pnpm for installs".
    elif is_head and not known.aspects.isdisjoint((ours[-1].term, theirs[-1].term)):
        echoed = _echoed(first.summary, second) + _echoed(second.summary, first)
        return echoed < _SAME_CLAIM and {*first.names}.isdisjoint(second.names)
    echoes = (
        frame.union(*(word.senses for word in other.title + other.summary if word.term not in frame))
        for other in (second, first)
    )
    return all(
        any(word.senses.isdisjoint(echoed) and word.term not in known.generic - known.aspects for word in part)
        for part, echoed in zip((ours, theirs), echoes, strict=True)
    )


def _fill_one_form(first: Reading, second: Reading) -> bool:
    """Whether only the titles can say what each is about. A whole sentence that both have says that itself."""
    ours, theirs = differing_parts(first.summary, second.summary)
    kept = weight_of(first.summary) - weight_of(ours)
    is_same = not (ours or theirs) and [each[:2] for each in first.amounts] == [each[:2] for each in second.amounts]
    if is_same and kept + len(first.amounts) >= _WHOLE_SENTENCE:
        return False
    return min(weight_of(ours), weight_of(theirs)) <= min(kept, 2)


def _own_words(words: Words, others: frozenset[str]) -> Words:
    generic = lexicon().generic
    return [word for word in words if word.term not in generic and word.senses.isdisjoint(others)]
