"""What two statements would disagree on, if they have one subject: a choice, an amount, a name, or yes against no."""

from collections.abc import Iterable, Sequence
from itertools import product
from typing import Literal, NamedTuple

from keepline.similarity.reading import Reading, Word, Words, quoted, read, weight_of
from keepline.similarity.vocabulary import lexicon
from keepline.text.numerals import Amount
from keepline.text.stemming import stem
from keepline.wording import Phrase

Kind = Literal[
    "tool", "choice", "amount", "denial", "part denial", "swapped name", "swapped words", "unclear swap", "other name"
]

# Of what one statement rules out, how much the other must state.
_WHOLE_DENIAL = 0.7
_PART_DENIAL = 0.45
# By weight.
_LEAST_KEPT = 1.5
_MOST_SWAPPED = 3
_OPENING = 2  # words, which are a sentence's subject


class Disagreement(NamedTuple):
    kind: Kind
    ours: Sequence[str]  # the first statement's words; none if it only has what the second rules out
    theirs: Sequence[str]
    terms: frozenset[str] = frozenset()  # those of the two values, which say nothing about the subject


def disagreement(first: Reading, second: Reading) -> Disagreement | None:
    """The surest one."""
    swap = _swap(first, second)
    found = _rivals(first, second) or _amounts(first, second) or _denial(first, second)
    if found and swap and swap.kind == "swapped name":  # "Debian 12" and "Rocky Linux 9"
        return found._replace(terms=found.terms | swap.terms)
    return found or swap or _other_names(first, second)


def reason_for(found: Disagreement, first: Reading, second: Reading) -> Phrase:
    ours, theirs = found.ours and quoted(first, *found.ours), found.theirs and quoted(second, *found.theirs)
    if ours and theirs:
        return Phrase(f"one says “{ours}” and the other “{theirs}”", f"一条说“{ours}”，另一条说“{theirs}”")
    if any(word in lexicon().denials | lexicon().bans for word in f"{ours or theirs}".lower().split()):
        return Phrase(f"only one says “{ours or theirs}”", f"只有一条说“{ours or theirs}”")
    return Phrase(f"only one rules out “{ours or theirs}”", f"只有一条排除了“{ours or theirs}”")


def opposed(first: Words, second: Words, groups: Iterable[frozenset[str]]) -> tuple[Word, Word] | None:
    """A member of one group from each side that the other side lacks."""
    ours, theirs = ({word.term: word for word in words} for words in (first, second))
    only_ours, only_theirs = ours.keys() - theirs.keys(), theirs.keys() - ours.keys()
    for group in groups if only_ours and only_theirs else ():
        if not group.isdisjoint(only_ours) and not group.isdisjoint(only_theirs):
            return ours[min(group & only_ours)], theirs[min(group & only_theirs)]
    return None


def unmatched(amounts: Sequence[Amount], others: Sequence[Amount]) -> list[Amount]:
    return [amount for amount in amounts if not any(amount.agrees_with(other) for other in others)]


def differing_parts(first: Words, second: Words) -> tuple[Words, Words]:
    """What is left of each without their common start and end."""
    while first and second and first[-1].term == second[-1].term:
        first, second = first[:-1], second[:-1]
    while first and second and first[0].term == second[0].term:
        first, second = first[1:], second[1:]
    return first, second


def _rivals(first: Reading, second: Reading) -> Disagreement | None:
    known = lexicon()
    if known.jobs.keys().isdisjoint(first.stated) or known.jobs.keys().isdisjoint(second.stated):
        return None
    ours, theirs = (
        [word for word in one.title + one.summary if word.term in one.stated and word.term in known.jobs]
        for one in (first, second)
    )
    if not (found := opposed(ours, theirs, known.tools + known.choices)):
        return None
    terms = frozenset(word.term for word in found)
    kind: Kind = "tool" if any(terms <= group for group in known.tools) else "choice"
    return Disagreement(kind, [found[0].spelling], [found[1].spelling], terms)


def _amounts(first: Reading, second: Reading) -> Disagreement | None:
    for one, other in product(unmatched(first.amounts, second.amounts), unmatched(second.amounts, first.amounts)):
        if one.measure == other.measure:  # "16 ms a frame" may well be "60 frames a second"
            return Disagreement("amount", [one.spelling], [other.spelling])
    return None


def _denial(first: Reading, second: Reading) -> Disagreement | None:
    if not (first.denials or second.denials) or (first.doubted & second.doubted) - lexicon().generic:
        return None
    denials = [
        (_stated_share(words, one, other), one is first, words)
        for one, other in ((first, second), (second, first))
        for words in one.denials
    ]
    share, is_ours, words = max(denials, key=lambda denial: denial[0], default=(0, False, ()))
    if share < _PART_DENIAL:
        return None
    what = [word.spelling for word in words]
    # A longer denial holds its subject too: "no releases on Fridays".
    terms = frozenset(word.term for word in words if weight_of(words) < 2)
    kind: Kind = "denial" if share >= _WHOLE_DENIAL else "part denial"
    return Disagreement(kind, what, (), terms) if is_ours else Disagreement(kind, (), what, terms)


def _stated_share(denied: Words, one: Reading, other: Reading) -> float:
    telling = [word for word in denied if word.term not in lexicon().generic]
    said = other.summary + (other.title if other.approves else ())  # otherwise a word in a title is only a topic
    if len(telling) == 1 and stem(telling[0].spelling) not in {stem(word.spelling) for word in said}:
        return 0
    stated = [word for word in telling if word.term in other.stated]
    if any(word.term in lexicon().jobs and word.term not in other.stated for word in telling):
        return 0  # "never pip install" has no quarrel with "install with uv"
    is_news = any(word.term not in one.stated for word in stated) or len(stated) == len(telling) > 1
    return weight_of(stated) / weight_of(telling) if is_news and weight_of(stated) >= 1 else 0


def _swap(first: Reading, second: Reading) -> Disagreement | None:
    """The same sentence but for a word or two, where a paraphrase would have changed more."""
    for one, other in ((first.summary, second.summary), (first.title, second.summary), (first.summary, second.title)):
        ours, theirs = differing_parts(one, other)
        if weight_of(one) - weight_of(ours) < _LEAST_KEPT or max(map(weight_of, (ours, theirs))) > _MOST_SWAPPED:
            continue
        mine, yours = _new_words(ours, first, other), _new_words(theirs, second, one)
        is_named = _has_name(mine, first) and _has_name(yours, second)
        is_of_summaries = one is first.summary and other is second.summary
        if not is_named and not (is_of_summaries and _are_values(mine, yours, first, second)):
            continue
        kind: Kind = "swapped name" if is_named else "swapped words"
        # With no title, "run make lint" and "run make test" could be two steps, or two answers to one question.
        is_subject = min(one.index(mine[0]), other.index(yours[0])) < _OPENING
        if not (first.title and second.title) and (not is_named or is_subject):
            kind = "unclear swap"
        terms = _untitled([*mine, *yours], first, second)
        return Disagreement(kind, [word.spelling for word in mine], [word.spelling for word in yours], terms)
    return None


def _new_words(part: Words, reading: Reading, other_sentence: Words) -> Words:
    known = {word.term for word in other_sentence}
    return [word for word in part if word.term in reading.stated and word.term not in known]


def _has_name(words: Words, reading: Reading) -> bool:
    """Any Latin word stands out as a name in Chinese."""
    named = {word.term for name in reading.names for word in read("", name).summary}
    return any(word.term in named or (word.spelling.isascii() and reading.is_chinese) for word in words)


def _are_values(mine: Words, yours: Words, first: Reading, second: Reading) -> bool:
    """Two words for one thing are not, and nor are verbs, among which writers pick freely: "kept" or "retained"."""
    return (
        sum(max(word.weight, 0.5) for word in (*mine, *yours)) <= _MOST_SWAPPED
        and all(
            any(word.term not in other.terms for word in words)
            and words[0].term not in lexicon().generic
            and not words[-1].spelling.endswith(("ed", "ing", "ly"))
            for words, other in ((mine, second), (yours, first))
        )
        and not any(one.senses & other.senses for one, other in product(mine, yours))
    )


def _other_names(first: Reading, second: Reading) -> Disagreement | None:
    if not (first.names and second.names):
        return None
    ours, theirs = (
        next((name for name in own_names(one, other) if read("", name).terms <= one.stated), None)
        for one, other in ((first, second), (second, first))
    )
    if not ours or not theirs or _is_acronym_beside_code(ours, theirs) or _is_acronym_beside_code(theirs, ours):
        return None
    terms = _untitled(read("", ours).summary + read("", theirs).summary, first, second)
    return Disagreement("other name", [ours], [theirs], terms)


def _is_acronym_beside_code(one: str, other: str) -> bool:
    """Such as "MCP" and `createTask`, which can't be two answers to one question."""
    return one.isalpha() and one.isupper() and not (other.isalnum() and other[0].isupper())


def own_names(one: Reading, other: Reading) -> list[str]:
    """Two paths or addresses differ even if they are made of the same words."""
    text = other.text.lower()
    return [
        name
        for name in one.names
        if read("", name).terms - other.terms or (("/" in name or "." in name) and name.lower() not in text)
    ]


def _untitled(words: Words, first: Reading, second: Reading) -> frozenset[str]:
    """What a title names is a subject, not a value: "Build: make build" and "Test: make test"."""
    return frozenset(word.term for word in words) - {word.term for word in first.title + second.title}
