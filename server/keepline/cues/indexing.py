"""Keeps a store's index of cues in step with its notes."""

from collections.abc import Iterator

from keepline.cues import paths, words
from keepline.cues.derived import derived_cues
from keepline.cues.matching import ALWAYS_KEY, DERIVED, FILLED_IN, WRITTEN
from keepline.model import ALWAYS, Note
from keepline.store.cues import Cues
from keepline.text import languages

_MOST_FORMS = 160  # for one note: braces multiply them


def index_cues(index: Cues, row: int, note: Note, spoken: tuple[str, ...]) -> None:
    """`spoken` names the note's languages. A cue is often too short to tell its own."""
    origin = FILLED_IN if "when" in note.derived else WRITTEN
    cues = {**dict.fromkeys(derived_cues(note), DERIVED), **dict.fromkeys(note.when, origin)}
    entries = [(keys, row, cue, form, cues[cue]) for cue in reversed(cues) for keys, form in _forms(cue, cues[cue])]
    entries += [
        (words.keys_of_form(form), row, cue, form, origin)
        for cue in note.when
        for language in dict.fromkeys((*spoken, *languages.detect(cue)))
        if cue.casefold() != ALWAYS and (form := words.foreign_form_of(cue, language))
    ]
    for entry in entries[:_MOST_FORMS]:
        index.add(*entry)


def _forms(cue: str, origin: str) -> Iterator[tuple[list[str], str]]:
    """A cue that could be either a path or words is tried both ways."""
    if cue.casefold() == ALWAYS:
        yield [ALWAYS_KEY], ""
        return
    if paths.could_be_path(cue) or paths.could_be_path_with_spaces(cue):
        yield from ((paths.keys_of_pattern(pattern), pattern) for pattern in paths.patterns_of(cue.removeprefix("!")))
    is_pattern = paths.could_be_path(cue) and (cue.startswith(("/", "!")) or "*" in cue or "{" in cue)
    # `/api/users` may be a route, and `!important` a keyword.
    could_be_literal = origin == WRITTEN and set(cue).isdisjoint(".*{")
    if (could_be_literal or not is_pattern) and (form := words.form_of(cue)):
        yield words.keys_of_form(form), form
