"""A cue's words, found in order in prose or in a command.

The places of each term are the bits of one number, so a cue costs a few shifts a word, whatever the text holds.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from keepline.cues.commands import spelt_out, with_synonyms
from keepline.text import terms
from keepline.text.stemming import stem

_WORD = re.compile(r"\w+")
_SKIPPED = frozenset(("a", "an", "the", "my", "our", "your", "this", "that", "some", "s", "的", "了", "个", "一"))
_ARTICLES = frozenset(
    ("der", "die", "das", "den", "dem", "des", "ein", "eine", "einen", "le", "la", "les", "l", "un", "une", "du", "de",
     "d", "el", "los", "las", "una", "del", "o", "a", "os", "as", "um", "uma", "do", "da")
)  # fmt: skip
# How many terms may stand between two words of a cue.
_PROSE_GAP, _COMMAND_GAP, _CHARACTER_GAP = 2, 10, 2
# In a cue's stored form, what a term is to the one before it.
_JOINED, _NEXT_CHARACTER, _NEXT_SENTENCE = _TIES = ("+", "~", "^")
_STOPS, _CHINESE_PAUSES = tuple(".?!。？！"), tuple("，、；：")


class _Term(NamedTuple):
    text: str
    opens_word: bool  # a word is what spaces part
    opens_name: bool  # a name is what is left of a word between `/`, `.`, `:` and the like
    is_character: bool = False  # of a script without spaces


def form_of(cue: str) -> str:
    """What is stored of a cue: its terms, each marked with its tie to the one before, and its flags."""
    items: list[str] = []
    after_character = after_stop = False
    for word in _words_in([cue]):
        if flags := _flags_in(word):
            items += flags
            word = word.partition("=")[2]
        for term in _terms_in(word):
            is_run = term.is_character and after_character
            tie = "" if term.opens_word or term.is_character != after_character else _JOINED
            items.append((_NEXT_SENTENCE if after_stop else _NEXT_CHARACTER if is_run and tie else tie) + term.text)
            after_character, after_stop = term.is_character, False
        after_stop = bool(items) and (after_stop or word.endswith(_STOPS))
    return " ".join(items)


def foreign_form_of(cue: str, language: str) -> str:
    """A second form for a cue of plain words in another language, by its stems there. Empty for any other cue."""
    words = [word for word in cue.casefold().replace("'", " ").replace("’", " ").split() if word not in _ARTICLES]
    stems = [_foreign_terms(word, (language,)) for word in words if word.isalpha()]
    return " ".join(each[0] for each in stems) if len(stems) == len(words) and all(stems) else ""


def keys_of_form(form: str) -> list[str]:
    """Keys that every matching text has, the most telling first."""
    return sorted((item.lstrip("".join(_TIES)) for item in form.split()), key=len, reverse=True)


def size_of_form(form: str) -> float:
    """About how many words it has."""
    return sum(0.3 if item[0] == _NEXT_CHARACTER else 0.6 if item[0] == _JOINED else 1.0 for item in form.split())


class Passage:
    """A message, a command's output, or the words of one command."""

    def __init__(self, words: Sequence[str], *, is_command: bool = False, spoken: tuple[str, ...] = ()) -> None:
        self._is_command = is_command
        self._places: dict[str, int] = {}
        self._flags: set[str] = set()
        self._name_starts = self._word_ends = self._asides = 0
        place = 0
        words = _words_in(words)
        for number, word in enumerate(words):
            flags = _flags_in(word)
            self._flags.update(flags)
            # Alone, a word says little in a file's name or as a flag: `release` is not `cargo build --release`.
            is_aside = is_command and number > 0 and (flags or "/" in word or "\\" in word or "." in word)
            for term in _terms_in(word):
                bit = 1 << (place := place + 1)
                self._places[term.text] = self._places.get(term.text, 0) | bit
                self._name_starts |= bit * term.opens_name
                self._word_ends |= (bit >> 1) * term.opens_word
                self._asides |= bit * bool(is_aside)
            self._word_ends |= 1 << place
            for text in _foreign_terms(word, spoken) if spoken else ():
                self._places[text] = self._places.get(text, 0) | 1 << place
            if not is_command and word.endswith(_STOPS):
                place += _PROSE_GAP + 1
            place += word.endswith(_CHINESE_PAUSES)  # `部署` is not in `全部，署名`
        self._flags = with_synonyms(self._flags, words)

    @property
    def keys(self) -> Iterable[str]:
        return [*self._places, *self._flags]

    def has(self, form: str) -> bool:
        """Flags may stand anywhere. The other words keep their order, and the parts of each stay together."""
        items = [item for item in form.split() if item[0] != "-"]
        flags = [item for item in form.split() if item[0] == "-"]
        if not self._flags.issuperset(flags):
            return False
        if not items:
            return bool(flags)
        found = self._places.get(items[0].lstrip("".join(_TIES)), 0)
        if self._is_command:
            found &= self._name_starts & ~(self._asides if len(items) + len(flags) == 1 else 0)
        for item in items[1:]:
            if item[0] == _JOINED:
                found = found << 1 & self._places.get(item[1:], 0)
            elif item[0] == _NEXT_CHARACTER:
                found = _spread(found, _CHARACTER_GAP * (len(items) > 2)) & self._places.get(item[1:], 0)
            elif item[0] == _NEXT_SENTENCE:
                found = _spread(found, 2 * _PROSE_GAP + 1) & self._places.get(item[1:], 0)
            elif self._is_command:
                found = _spread(found, _COMMAND_GAP) & self._places.get(item, 0) & self._name_starts
            else:
                # A number is telling from further off, as the port in `ECONNREFUSED 127.0.0.1:5432`.
                gap = _COMMAND_GAP if item.isdigit() and len(item) > 2 else _PROSE_GAP
                found = _spread(found, gap) & self._places.get(item, 0)
        if self._is_command and any(item[0] not in (_JOINED, _NEXT_CHARACTER) for item in items[1:]):
            found &= self._word_ends  # `add index` is not `git add index.ts`
        return bool(found)


def _foreign_terms(word: str, spoken: tuple[str, ...]) -> list[str]:
    return [f"{language[:3]}.{root}" for language in spoken for _, root in terms.foreign_stems(word, language)[-1:]]


def _words_in(texts: Iterable[str]) -> list[str]:
    """Chinese puts no space after its punctuation."""
    text = " ".join(texts)
    return spelt_out((text if text.isascii() else re.sub("(?<=[。？！，、；：])", " ", text)).split())


def _spread(places: int, gap: int) -> int:
    following = 0
    for distance in range(1, gap + 2):
        following |= places << distance
    return following


def _flags_in(word: str) -> list[str]:
    """`-rf` is `-r` and `-f`. A short flag's case matters. The `.` of `git add .` is as telling as a flag."""
    if word.strip("`'\"") in (".", "./"):
        return ["-."]
    name = word.strip("`'\",.").partition("=")[0]
    if not name.startswith("-") or not name.lstrip("-")[:1].isalpha():
        return []
    if len(name) <= 4 and name[1:].isalpha():
        return ["-" + letter for letter in name[1:]]
    return ["--" + name.lstrip("-").casefold()]


def _terms_in(word: str) -> Iterator[_Term]:
    if word.casefold() in _SKIPPED:
        return
    opens_word = True
    for match in _WORD.finditer(word):
        before = word[match.start() - 1 : match.start()]
        opens_name = opens_word or before != "-"
        opens_word = opens_word or before in "@=(,;"
        for text, is_character in _split(match[0]):
            if text not in _SKIPPED or not (is_character or before == "'"):
                yield _Term(text, opens_word, opens_name or is_character, is_character)
                opens_word, opens_name = False, is_character


def _split(name: str) -> Iterator[tuple[str, bool]]:
    if name.isascii():
        yield from ((stem(part), False) for part in terms.parts(name))
        return
    for piece in terms.pieces(name):
        if isinstance(piece, str):
            yield from ((character, True) for character in piece)
        else:
            yield from ((text, False) for text in piece.stems or [filler[1:] for filler in piece.fillers])
