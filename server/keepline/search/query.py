"""A query, and how search reads it: its words and what each is worth, its literal form, and what else it asks for."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import Literal, NamedTuple

from keepline.search.query_time import Period, split_period, without_activity
from keepline.text import languages, lexicon, stopwords, terms
from keepline.text.patterns import lazy
from keepline.text.stemming import stem

SMALLEST_BAG = 4
# A pasted log or a long message is judged by its start and its end.
_MOST_WORDS = 96
_SYNONYM = 0.7
_HALF = 0.6
_COMPOUND, _SHORTEST_COMPOUND = 1.5, 10  # a long German word is mostly two nouns
_CHARACTER = 0.3
_FRAMING_MASSES = (0.35, 0.15)
_DOUBTFUL_MASSES = (0.15, 0.05)
_NUMERONYM = lazy(r"[a-z]\d{1,2}[a-z]")  # the 8 of k8s is no number
_FRAMING = frozenset(map(stem, stopwords.FRAMING)) | stopwords.CHINESE_FRAMING
_CHINESE_STOPWORD = lazy("|".join(stopwords.CHINESE))
_KIND_CUES = {
    "procedure": ("how do ", "how to ", "how can ", "how should ", "steps", "怎么", "如何", "步骤", "流程"),
    "pointer": ("where ", "where's ", "在哪", "哪里", "位置"),
    "pitfall": ("why ", "fail", "error", "broke", "crash", "为什么", "为啥", "报错", "失败", "坑"),
    "credential_hint": ("credential", "password", "token", "secret", "凭据", "密码", "密钥", "账号"),
    "convention": ("convention", "rule", "should ", "allowed", "规范", "约定"),
    "preference": ("prefer", "do we use", "偏好", "喜欢"),
}
_STAGE_CUES = {
    "production": r"(?<![a-z-])prod(?:uction)?(?![a-z])|(?<!非)生产(?![者力])|(?<![水在曲主])线上",
    "staging": r"(?<![a-z-])staging(?! area)|预发|测试环境",
}

# What is known of a character: it is in a lexicon word, in a stopword, a stopword by itself, or none of these.
_Role = Literal["listed", "stop", "particle", "free"]


class Query(NamedTuple):
    text: str
    limit: int = 4
    kind: str | None = None
    tags: tuple[str, ...] = ()  # a note needs each of them, or a child of it
    since: float | None = None  # bounds on when a note was last changed
    until: float | None = None
    folder: str = ""  # the caller's place in the work tree


class Word(NamedTuple):
    term: str
    mass: float = 1.0  # how much of a word it is
    absent_mass: float = 1.0  # the same, in a store that has never seen it
    substitutes: tuple[tuple[str, float], ...] = ()  # other terms, and the credit that each earns
    last_resorts: tuple[tuple[str, float], ...] = ()  # the same, only in a store that has never seen it
    spelling: str = ""  # as typed, if it could be a typo
    identifier: bool = False
    forms: tuple[str, ...] = ()  # its terms in other languages, each as good as `term`
    root: str = ""  # its shortest stem in those

    @property
    def is_specific(self) -> bool:
        """Whether it names a subject, rather than frames a question or says what to do."""
        return self.absent_mass > _FRAMING_MASSES[1] and self.term not in _FRAMING and not terms.is_action(self.term)


class Reading(NamedTuple):
    words: tuple[Word, ...]
    neighbours: tuple[str, ...]  # terms that stand side by side, as an index entry would spell them
    fillers: tuple[str, ...]  # stopwords and symbols, to look for when there is nothing else
    literal: str
    title_term: str
    kinds: frozenset[str]
    stages: frozenset[str]
    period: Period | None
    spoken: tuple[str, ...]  # the languages besides English that it may be in
    is_foreign: bool  # in an alphabet, but not English
    is_specific: bool  # as one of its words is
    has_subject: bool  # more than the words that frame any question


def read(text: str, spoken: tuple[str, ...] = ()) -> Reading:
    """`spoken` names the languages of a store's notes. A query is often too short to tell its own."""
    subject, period = split_period(text)
    if period and not (of_time_alone := _read(text, without_activity(subject), period, spoken)).has_subject:
        return of_time_alone
    return _read(text, subject, period, spoken)


def is_bag(text: str) -> bool:
    """Whether it lists keywords, as a model does for all the subjects of a task, rather than asks one thing."""
    chunks = text.casefold().split()
    fillers = sum(chunk in stopwords.ENGLISH for chunk in chunks)
    return len(chunks) - fillers >= SMALLEST_BAG and fillers <= len(chunks) / 5 and "?" not in text and "？" not in text


def stages_in(folded: str) -> frozenset[str]:
    return frozenset(stage for stage, cue in _STAGE_CUES.items() if re.search(cue, folded))


def _read(text: str, subject: str, period: Period | None, spoken: tuple[str, ...]) -> Reading:
    words: list[Word] = []
    sequence: list[str] = []
    fillers: list[str] = []
    own = languages.detect(subject)
    spoken = own + spoken if own or (spoken and not languages.is_english(subject)) else ()
    foreign_fillers = terms.foreign_fillers(subject, own)
    for piece in terms.pieces(subject):
        if isinstance(piece, str):
            words += _unspaced_words(piece)
            sequence += terms.pairs(piece)
            fillers += terms.pairs(piece)
        elif own and piece.spellings and foreign_fillers.issuperset(piece.spellings):
            fillers += piece.stems
        else:
            words += _token_words(piece)
            sequence += piece.stems
            fillers += piece.fillers
    if spoken:
        words = _in_languages(words, subject, spoken)
    if others := languages.with_russian(spoken, subject):
        words = _with_framing(words, others)
    unique = list({word.term: word for word in _with_english_concepts(words)}.values())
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
        frozenset(kind for kind, cues in _KIND_CUES.items() for cue in cues if cue in literal),
        stages_in(literal),
        period,
        spoken,
        bool(own) or languages.RUSSIAN in others,
        any(word.is_specific for word in unique),
        any(word.absent_mass >= 0.3 for word in unique),
    )


def _token_words(token: terms.Token) -> list[Word]:
    if token.wholes and _NUMERONYM().fullmatch(token.wholes[0]):
        return [Word(token.wholes[0])]
    if token.wholes:
        whole, share = token.wholes[0], 1 / (len(token.stems) + 1) ** 0.5
        parts = [Word(term, share, share, ((whole, 1.0),)) for term in token.stems]
        wholes = [Word(term, 0.6, 0.4, identifier=len(term) >= 8) for term in token.wholes]
        return wholes + parts
    return [
        Word(term, *_FRAMING_MASSES) if term in _FRAMING else Word(term, spelling=spelling)
        for spelling, term in zip(token.spellings, token.stems, strict=True)
    ]


def _in_languages(words: list[Word], text: str, spoken: tuple[str, ...]) -> list[Word]:
    doubtful = terms.foreign_fillers(text, spoken)
    stems: dict[str, dict[str, str]] = {}
    for language in dict.fromkeys(spoken):
        for spelling, foreign in terms.foreign_stems(text, language):
            stems.setdefault(stem(spelling), {})[terms.in_language(foreign, language)] = foreign

    def read_word(word: Word) -> Word:
        # In a query of no known language, "die" or "bin" may be English, so it counts for little rather than nothing.
        if len(words) > 1 and word.spelling in doubtful:
            return Word(word.term, *_DOUBTFUL_MASSES)
        forms = stems.get(word.term, {})
        root = min(forms.values(), key=len, default="")
        # German joins its nouns, and a note may have them apart.
        cuts = range(4, len(root) - 3) if "german" in spoken else ()
        halves = [(terms.in_language(half, "german"), _HALF) for cut in cuts for half in (root[:cut], root[cut:])]
        mass = word.mass * (_COMPOUND if halves and len(root) >= _SHORTEST_COMPOUND else 1)
        return word._replace(mass=mass, forms=tuple(forms), root=root, last_resorts=(*word.last_resorts, *halves))

    return list(map(read_word, words))


def _with_framing(words: list[Word], spoken: tuple[str, ...]) -> list[Word]:
    from keepline.text.framing import is_framing

    return [
        Word(word.term, *_FRAMING_MASSES, forms=word.forms) if is_framing(word.spelling, spoken) else word
        for word in words
    ]


def _with_english_concepts(words: list[Word]) -> list[Word]:
    words = list(words)
    for start, end, concepts in lexicon.english_concepts([word.term for word in words]):
        for position in range(start, end):
            word = words[position]
            words[position] = word._replace(substitutes=word.substitutes + _synonyms(concepts), spelling="")
    return words


def _unspaced_words(run: str) -> list[Word]:
    """With no spaces to go by, a pair of characters is surely a word if the lexicon has it, and else perhaps one."""
    if len(run) == 1 and run not in stopwords.CHINESE:
        concepts = [concept for _, _, concepts in lexicon.chinese_concepts(run) for concept in concepts]
        return [Word(run, substitutes=_synonyms(tuple(concepts)))]
    roles: list[_Role] = ["free"] * len(run)
    for found in _CHINESE_STOPWORD().finditer(run):
        roles[found.start() : found.end()] = ["stop"] * len(found[0]) if len(found[0]) > 1 else ["particle"]
    known = list(_claim_known_words(run, roles))
    taken = {word.term for word in known}
    return known + [word for word in _guessed_words(run, roles) if word.term not in taken]


def _claim_known_words(run: str, roles: list[_Role]) -> Iterator[Word]:
    """The words of the lexicon, then those that only frame a question. It marks their characters in `roles`."""
    reached = 0
    for start, end, concepts in lexicon.chinese_concepts(run):
        if start < reached or set(roles[start:end]) == {"stop"}:
            continue
        parts, mass = terms.pairs(run[start:end]), 0.5
        if end - start > 1:
            roles[start:end] = ["listed"] * (end - start)
            reached, mass = end, 1 / len(parts) ** 0.5
        yield from (Word(part, mass, mass, _synonyms(concepts)) for part in parts)
    for start, pair in enumerate(terms.pairs(run)):
        if pair in stopwords.CHINESE_FRAMING and "listed" not in roles[start : start + 2]:
            roles[start : start + 2] = ["stop", "stop"]
            yield Word(pair, *_FRAMING_MASSES)


def _guessed_words(run: str, roles: list[_Role]) -> Iterator[Word]:
    for start, pair in enumerate(terms.pairs(run)):
        both = roles[start : start + 2]
        if "stop" in both or "的" in pair or "了" in pair or set(both) == {"particle"}:
            continue
        if both == ["free", "free"] and not _is_hiragana(pair[1]):
            yield Word(pair, 0.7, 0.4, last_resorts=((pair[0], _CHARACTER), (pair[1], _CHARACTER)))
        else:  # it probably straddles two words, so it costs nothing where no note has it
            yield Word(pair, 0.35, 0.0)
    for position, character in enumerate(run):
        if roles[position] == "free" and roles[max(position - 1, 0) : position + 2].count("free") == 1:
            yield Word(character, _CHARACTER, _CHARACTER)


def _synonyms(concepts: tuple[str, ...]) -> tuple[tuple[str, float], ...]:
    return tuple([(concept, _SYNONYM) for concept in concepts])


def _is_hiragana(character: str) -> bool:
    """Japanese writes its endings and particles in hiragana."""
    return "\u3041" <= character <= "\u3096"
