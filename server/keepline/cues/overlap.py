"""Notes that share rare words with a step: the last resort, for a note whose cues say nothing of it."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, NamedTuple

from keepline.cues.paths import is_generic_name
from keepline.cues.step import Sort, Step
from keepline.store.index import Entry, Index
from keepline.text import languages, stopwords, terms
from keepline.text.patterns import lazy

if TYPE_CHECKING:
    from keepline.model import Note

RELATED = "related to the task"
# Log-odds that the note is wanted. `benchmarks/recall_fit.py` makes them.
WEIGHTS = {
    "constant": -3.52,
    "words in the title": 0.85,
    "words in the summary": 1.08,
    "rarest word": 2.11,
    "length of the step": -0.53,
    "program in the headline": 0.29,
    RELATED: 0.84,
}
_MOST_TERMS = 48
_MOST_CANDIDATES = 20
_COMMON = 8  # a word that more notes have than this says little
_CHINESE_BREAK = lazy("|".join(word for word in stopwords.CHINESE if len(word) > 1 or word in "的了"))
_RUNNERS = frozenset(("run", "exec", "npx", "bunx", "uvx", "dlx", "python", "python3", "bundle", "manage.py"))

_Terms = dict[str, tuple[str, ...]]  # each term, with those that may stand for it


class Overlap(NamedTuple):
    row: int
    sort: Sort
    rarities: dict[str, float]  # of the shared terms, from 0 to 1 for one that no other note has
    features: dict[str, float]

    @property
    def relates_to_the_task(self) -> bool:
        """A message has a word that no other note has, or two that few have."""
        return self.sort == "message" and sum(self.rarities.values()) >= 0.95

    def odds(self, *, is_related: bool) -> float:
        features = self.features | {RELATED: is_related}
        return sum(weight * features[name] for name, weight in WEIGHTS.items())


def overlaps_in(index: Index, step: Step) -> list[Overlap]:
    found: list[Overlap] = []
    for sort, texts, programs in _signs(step):
        wanted = _terms(texts, _spoken(texts[0], index) if sort == "message" else None)
        program_terms = _terms(programs)
        holders = _rare_terms(index, wanted)
        if not holders:
            continue
        scale = math.log(min(index.state().notes, 100) + 10)
        rarities = {term: 1 - math.log(len(rows)) / scale for term, rows in holders.items()}
        totals: Counter[int] = Counter()
        for term, rows in holders.items():
            totals.update(dict.fromkeys(rows, rarities[term]))
        for row, entry in index.entries([row for row, _ in totals.most_common(_MOST_CANDIDATES)]).items():
            shared = {term: rarity for term, rarity in rarities.items() if row in holders[term]}
            # "Add lodash" has nothing in common with a note on adding migrations.
            if sort != "message" or not all(map(terms.is_action, shared)):
                found.append(Overlap(row, sort, shared, _features(entry, shared, wanted, program_terms)))
    return found


def terms_of(text: str) -> list[str]:
    return list(_terms([text], languages.detect(text)))


def words_of(note: "Note") -> dict[str, str]:
    """A note's terms, each with the word that first gave it."""
    words: dict[str, str] = {}
    for piece in terms.pieces(" ".join((note.text, *note.tags, *(anchor.path for anchor in note.anchors)))):
        if isinstance(piece, str):
            words |= {pair: pair for pair in terms.pairs(piece)}
        else:
            for stem, spelling in zip(piece.stems, piece.spellings, strict=True):
                words.setdefault(stem, spelling)
    return words


def _signs(step: Step) -> Iterator[tuple[Sort, list[str], list[str]]]:
    """For each sort of sign, its telling words, and the programs among them. Of a path, only the end tells."""
    yield from ((sort, [text], []) for sort, text in step.texts if sort in ("message", "output"))
    commands = [[word.rpartition("/")[2] for word in text.split()] for sort, text in step.texts if sort == "command"]
    if commands:
        yield "command", [" ".join(words) for words in commands], [" ".join(_programs(words)) for words in commands]
    if files := [path.split("/")[-2:] for sort, path in step.paths if sort in ("read", "edit")]:
        names = [name.rpartition(".")[0] or name for names in files for name in names]
        yield "read", [name for name in names if not is_generic_name(name)], []


def _programs(words: list[str]) -> list[str]:
    """What a command runs: its program and subcommand, or what a runner is given."""
    plain = [word for word in words if not word.startswith("-") and "=" not in word]
    start = max((place + 1 for place, word in enumerate(plain[:4]) if word in _RUNNERS), default=0)
    program, subcommand = plain[start : start + 1], plain[start + 1 : start + 2]
    return program + [word for word in subcommand if "." not in word and not is_generic_name(word)]


def _spoken(message: str, index: Index) -> tuple[str, ...]:
    """A message is often too short to tell its language, so those of the store's notes count too."""
    own = languages.detect(message)
    return own + languages.among(index.traits()) if own or not languages.is_english(message) else ()


def _terms(texts: Iterable[str], spoken: tuple[str, ...] | None = None) -> _Terms:
    """`spoken` is None for what is no prose.

    The lexicon takes too long to load for a hook, but it names each concept after its commonest English word.
    """
    wanted: _Terms = {}
    text = "\n".join(texts)
    passed = stopwords.FRAMING | terms.foreign_fillers(text, spoken or ())
    if spoken is not None and (spoken := languages.with_russian(spoken, text)):
        from keepline.text.framing import is_framing

        passed |= {word for word in map(terms.folded, terms.words_in(text)) if is_framing(word, spoken)}
    for piece in terms.pieces(text):
        if isinstance(piece, str):
            wanted |= {pair: (pair,) for pair in _telling_pairs(piece)}
            continue
        for word, stem in zip(piece.spellings, piece.stems, strict=True):
            if word not in passed and not word.isdigit() and len(word) > 1:
                wanted[stem] = (stem, "~" + word.removesuffix("s"))
    return wanted


def _telling_pairs(run: str) -> Iterator[str]:
    """Not those that have a part of a filler word, or nothing but particles."""
    stretches = _CHINESE_BREAK().split(run)
    for stretch in stretches:
        if len(stretch) > 1 or len(stretches) == 1:
            for pair in terms.pairs(stretch):
                if pair not in stopwords.CHINESE_FRAMING and not all(each in stopwords.CHINESE for each in pair):
                    yield pair


def _rare_terms(index: Index, wanted: _Terms) -> dict[str, list[int]]:
    """The rows that hold each term which few hold. Of a long text, both ends are looked up."""
    groups = list(wanted.items())
    groups = groups if len(groups) <= _MOST_TERMS else groups[: _MOST_TERMS // 2] + groups[-_MOST_TERMS // 2 :]
    known = index.known([term for _, group in groups for term in group])
    holders = {term: index.matching([group], _COMMON + 1) for term, group in groups if known.intersection(group)}
    return {term: rows for term, rows in holders.items() if 0 < len(rows) <= _COMMON}


def _features(entry: Entry, shared: dict[str, float], wanted: _Terms, programs: _Terms) -> dict[str, float]:
    def weight_in(field: str, among: _Terms) -> float:
        return sum(
            rarity for term, rarity in shared.items() if any(f" {each} " in field for each in among.get(term, ()))
        )

    return {
        "constant": 1.0,
        "words in the title": weight_in(entry.title, wanted),
        "words in the summary": weight_in(entry.summary, wanted),
        "rarest word": max(shared.values()),
        "length of the step": math.log(len(wanted)),
        "program in the headline": max(weight_in(entry.title, programs), weight_in(entry.summary, programs)),
    }
