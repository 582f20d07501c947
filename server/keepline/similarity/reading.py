"""Reduce a note's title and summary to what it is about, what it states and what it rules out."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache
from operator import attrgetter
from typing import NamedTuple

from keepline.similarity import vocabulary
from keepline.similarity.vocabulary import lexicon
from keepline.text.chinese import is_chinese
from keepline.text.lexicon import chinese_concepts, english_concepts
from keepline.text.numerals import Amount, take_amounts
from keepline.text.stemming import stem
from keepline.text.terms import folded, parts, terms_of, words_in
from keepline.wording import clip

_FRAME = re.compile(r"Rule “|(?:规则|ルール)「")
_SENTENCE_END = re.compile(r"[;()!?。“”「」]|[.:](?: |$)| but | so | since | because | [-–—] |但是?|因为|所以")
_CAPITALISED = re.compile(rf"\b(?!^A |(?<=[.:] )A )(?:{'|'.join(vocabulary.CAPITALISED)})\b", re.ASCII)
_IDENTIFIER = re.compile(r".[A-Z]|\w[./_:]\w|[a-z]-?\d")
_FLAG = re.compile(r"(?<![\w-])--[A-Za-z][\w-]++")
_PROPER_NAME = re.compile(r"(?<=[^\s.:;!?“「(\"])\s*\b([A-Z][a-z]{2,})\b", re.ASCII)
_PREPOSITION = re.compile(r" (?:for|in|on|of|at|to|under|during) ")
_UNSPACED_FROM = "\u2e80"
_LONGEST_WORD = 5
_LONGEST_QUOTE = 48
_NUMBERED = re.compile(r"([^\W\d]++)[ #-]{0,2}(\d++)(?:$| ([^\W\d]++))")
_LONGEST_LABEL = 2  # terms
_LIST_ITEM = 3  # words
_WEIGHT: Callable[["Word"], float] = attrgetter("weight")


class Word(NamedTuple):
    term: str  # empty for a filler
    spelling: str
    senses: frozenset[str]  # its term, its concepts, and the jobs that it is one choice for
    weight: float  # less for a generic word, a lone Chinese character or a part of a path


Words = Sequence[Word]


class Reading(NamedTuple):
    text: str
    title: tuple[Word, ...]  # with its head noun last: "unwrap in tests" is read as "tests unwrap"
    summary: tuple[Word, ...]
    terms: frozenset[str]
    senses: frozenset[str]
    stated: frozenset[str]  # the terms that are not ruled out
    denials: tuple[tuple[Word, ...], ...]  # each thing that is ruled out, with no "unless" or "until"
    doubted: frozenset[str]  # every term under a denial of any kind
    approves: bool  # its summary starts with "Allowed" or "Required", and so speaks of its title
    names: tuple[str, ...]  # its paths, identifiers and proper names
    amounts: tuple[Amount, ...]
    title_numbers: tuple[Amount, ...]  # those of a title that is no sentence
    serials: frozenset[str]  # those of them that only number it, as in "Shard 4"
    title_flags: frozenset[str]

    @property
    def is_chinese(self) -> bool:
        return is_chinese(self.text)

    def rules_out(self, other: "Reading") -> bool:
        return not (self.terms - self.stated).isdisjoint(other.stated)


class _Stretch(NamedTuple):
    words: tuple[Word, ...]
    is_denied: bool = False
    is_conditional: bool = False


@lru_cache(maxsize=1024)
def read(title: str, summary: str) -> Reading:
    known = lexicon()
    title, summary = _FRAME.sub("", title), _FRAME.sub("", summary)
    if summary.startswith(opening := title.rstrip("…”」. ")) and len(terms_of(opening)) > _LONGEST_LABEL:
        title = ""  # it was cut from the summary, and names no subject
    (title_amounts, heading), (amounts, rest) = take_amounts(_plain(title)), take_amounts(_plain(summary))
    is_sentence = any(word in known.denials or word in known.verbs for word in heading.split())
    if not is_sentence:
        heading = "; ".join(reversed(_PREPOSITION.split(heading, maxsplit=1)))
    subject, claim = list(_stretches(heading)), list(_stretches(rest))
    first_word = rest.partition(" ")[0]
    if first_word in known.bans | known.removals:  # "Force unwrapping: banned outside tests"
        subject = [each._replace(is_denied=True) for each in subject]
    words = [word for each in subject + claim for word in each.words]
    said = {word.term for each in claim if not each.is_denied for word in each.words}
    doubted = frozenset(word.term for each in subject + claim if each.is_denied for word in each.words)
    terms = frozenset(word.term for word in words)
    return Reading(
        text=f"{summary}\n{title}",
        title=tuple(word for each in subject for word in each.words),
        summary=tuple(word for each in claim for word in each.words),
        terms=terms,
        senses=frozenset().union(*(word.senses for word in words)),
        stated=terms - (doubted - said),
        denials=tuple(each.words for each in claim + subject if each.is_denied and not each.is_conditional),
        doubted=doubted,
        approves=first_word in known.permissions or first_word == "required",
        names=_names(f"{summary}. {title}" if is_sentence else summary),
        amounts=(*amounts, *title_amounts),
        title_numbers=() if is_sentence else tuple(title_amounts),
        serials=frozenset() if is_sentence else _serials(title),
        title_flags=frozenset(_FLAG.findall(title)),
    )


def _serials(title: str) -> frozenset[str]:
    """Not a version, as in "Node 20", nor a count, as in "Retry 3 times"."""
    known = lexicon()
    return frozenset(
        number
        for before, number, after in _NUMBERED.findall(title.casefold())
        if before not in known.versioned and known.jobs.keys().isdisjoint(terms_of(before)) and not after.endswith("s")
    )


def quoted(reading: Reading, *spellings: str) -> str:
    """The note's own text from the first of these words to the last, where that can be found."""
    first, last = (
        "|".join(map(re.escape, (each, *(phrase for phrase, word in vocabulary.PHRASES.items() if word == each))))
        for each in (spellings[0], spellings[-1])
    )
    rest = f".{{0,{_LONGEST_QUOTE}}}?(?:{last})" if spellings[1:] else ""
    pattern = rf"(?:[\w@./-]*[@./_-])?(?<![a-z])(?:{first}){rest}(?:[\w./-]*\w)?"
    found = re.search(pattern, reading.text, re.ASCII | re.IGNORECASE)
    return clip(found[0] if found else ("" if reading.is_chinese else " ").join(spellings), _LONGEST_QUOTE)


def weight_of(words: Words) -> float:
    return sum(map(_WEIGHT, words))


def rivals_of(reading: Reading) -> list[str]:
    """The alternatives to a tool that the note names."""
    groups = (group - {term} for term in sorted(reading.stated) for group in lexicon().tools if term in group)
    return sorted(next(groups, ()))


def _plain(text: str) -> str:
    text = folded(_CAPITALISED.sub(lambda match: vocabulary.CAPITALISED[match[0]], text))
    for phrase, word in vocabulary.PHRASES.items():
        if phrase in text:
            text = text.replace(phrase, word)
    return text


def _names(text: str) -> tuple[str, ...]:
    identifiers = [word for word in words_in(text) if word.isascii() and _IDENTIFIER.search(word)]
    names = dict.fromkeys(identifiers + _PROPER_NAME.findall(text))
    return tuple(name for name in names if lexicon().terms.get(name.lower()) != "")


def _stretches(text: str) -> Iterator[_Stretch]:
    """The text's words in order, parted where a denial starts or ends."""
    known = lexicon()
    for sentence in _SENTENCE_END.split(text):
        clauses = [[word for run in words_in(clause) for word in _words(run)] for clause in re.split("[,、]", sentence)]
        is_conditional = any(word.spelling in known.conditions for clause in clauses for word in clause)
        is_list = "、" in sentence or any(word.spelling in known.alternations for word in clauses[-1])
        runs_on = False
        for clause in clauses:
            spellings = [word.spelling for word in clause]
            denied = _denied_places(spellings)
            if not denied and runs_on and (len(clause) <= _LIST_ITEM or known.alternations.intersection(spellings)):
                denied = range(len(clause))  # "no dayjs, moment or luxon"
            runs_on = is_list and bool(denied)
            if not denied:
                yield _Stretch(_content(clause))
                continue
            denials = sum(word in known.denials for word in spellings)
            yield _Stretch(_content(clause[: denied.start]))
            for item in _items(clause[denied.start : denied.stop]):
                yield _Stretch(item, True, denials + is_conditional > 1)
            yield _Stretch(_content(clause[denied.stop :]))


def _denied_places(clause: list[str]) -> range:
    known = lexicon()
    if "off" not in clause and all(words.isdisjoint(clause) for words in (known.denials, known.removals, known.bans)):
        return range(len(clause), len(clause))

    def first(words: Iterable[str]) -> int:
        return next((place for place, word in enumerate(clause) if word in words), len(clause))

    denial, removal, ban = first(known.denials), first(known.removals), first(known.bans)
    is_refused = any(word.isascii() and word in known.permissions for word in clause[denial + 1 : denial + 2])
    if is_refused or ban < len(clause) or (clause[-1:] == ["off"] and denial == len(clause)):
        return range(first(("by",)))  # "X not allowed", "X banned by Y"
    if removal < denial:
        return range(removal if removal or len(clause) == 1 else len(clause))
    return range(denial, len(clause))


def _items(words: Words) -> Iterator[tuple[Word, ...]]:
    start = 0
    for end in [*(place for place, word in enumerate(words) if word.spelling in lexicon().alternations), len(words)]:
        if item := _content(words[start:end]):
            yield item
        start = end


def _content(words: Words) -> tuple[Word, ...]:
    return tuple([word for word in words if word.term])


@lru_cache(maxsize=4096)
def _words(run: str) -> tuple[Word, ...]:
    """An identifier is cut into its parts; unspaced text at the longest known word, and otherwise into characters."""
    if run < _UNSPACED_FROM:
        spellings = [run] if run.isalnum() else parts(run.removesuffix("'s"))
        share = min(1, 2 / max(len(spellings), 1))
        return tuple(_word(each, _english_concepts(each), share) for each in spellings)
    known = lexicon().terms
    concepts = {run[start:end]: found for start, end, found in chinese_concepts(run)}
    words = []
    while run:
        beginnings = (run[:length] for length in range(_LONGEST_WORD, 1, -1))
        spelling = next((each for each in beginnings if each in known or each in concepts), run[0])
        words.append(_word(spelling, concepts.get(spelling, ()), 0.5 if len(spelling) == 1 else 1))
        run = run[len(spelling) :]
    return tuple(words)


def _english_concepts(word: str) -> list[str]:
    return [concept for _, _, concepts in english_concepts([stem(word)]) for concept in concepts]


def _word(spelling: str, concepts: Iterable[str], weight: float) -> Word:
    known = lexicon()
    term = known.terms.get(spelling)
    if term is None:
        term = known.terms.get(stem(spelling)) or stem(spelling)
    senses = frozenset((term, *concepts, *known.jobs.get(term, ())))
    return Word(term, spelling, senses, weight / 2 if term in known.generic else weight)
