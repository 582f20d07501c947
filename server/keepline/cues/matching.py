"""The cues of one store that a step meets."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from keepline.cues import paths
from keepline.cues.step import Sort, Step, read_step
from keepline.store.cues import Entry
from keepline.store.tables import Tables

# Where a cue came from: the user or their assistant; a rule file's scope or enrichment; the note's own text.
WRITTEN, FILLED_IN, DERIVED = "written", "filled in", "derived"
ALWAYS_KEY = " always"
_IN_EVERY_CHAT = ("git", "ls")  # a note that mentions `git status` is not about it


class Match(NamedTuple):
    row: int
    cue: str
    origin: str
    sort: Sort  # of the sign that met it
    size: float  # how specific the cue is: 1 for a word or a top folder, more for a phrase or one file
    pattern: str = ""  # if it is a pattern for many files
    rivals: int = 0  # other notes with the same cue


def matches_in(tables: Tables, step: Step) -> list[Match]:
    keys = {key for _, path in step.paths for key in paths.keys_of_path(path)}
    keys.update(key for _, passage in step.passages for key in passage.keys)
    entries = tables.index.cues.under(keys) if keys else []
    patterns = [entry for entry in entries if entry.key.startswith("/")]
    found = [match for sort, path in step.paths for match in _by_path(patterns, sort, path)]
    if step.passages:
        found += _by_words([entry for entry in entries if not entry.key.startswith("/")], step)
    sharing = Counter(cue for _, cue in {(match.row, match.cue) for match in found})
    return [match._replace(rivals=sharing[match.cue] - 1) for match in found]


def written_in(tables: Tables, text: str) -> dict[int, str]:
    """The rows of the notes whose own cue a search's words meet, each with its most specific one."""
    found = matches_in(tables, read_step(lambda path: path.removeprefix("./"), message=text))
    return {match.row: match.cue for match in sorted(found, key=lambda match: match.size) if match.origin != DERIVED}


def always_rows(tables: Tables) -> list[int]:
    return [entry.row for entry in tables.index.cues.under([ALWAYS_KEY])]


def _by_path(entries: list[Entry], sort: Sort, path: str) -> Iterator[Match]:
    keys = set(paths.keys_of_path(path))
    met = [entry for entry in entries if entry.key in keys and _covers(entry.form, sort, path)]
    excepted = {entry.row for entry in met if entry.cue.startswith("!")}
    for entry in met:
        if entry.row not in excepted:
            is_one_file = paths.names_one_file(entry.form) and paths.matches(entry.form.removesuffix("/**"), path)
            size = 3.0 if is_one_file else 0.5 + 0.5 * min(paths.fixed_names(entry.form), 4)
            yield Match(entry.row, entry.cue, entry.origin, sort, size, "" if is_one_file else entry.form)


def _covers(pattern: str, sort: Sort, path: str) -> bool:
    if paths.matches(pattern, path):
        return True
    if sort not in ("message", "named"):
        return False
    # A folder is named for its files; and in a message, a file by its name alone.
    is_named = sort == "message" and f"/{pattern.removesuffix('/**')}".endswith(f"/{path.casefold()}")
    return is_named or paths.matches(pattern.removesuffix("/*/**"), path)


def _by_words(entries: list[Entry], step: Step) -> Iterator[Match]:
    from keepline.cues.words import size_of_form

    for (sort, passage), (_, text) in zip(step.passages, step.texts, strict=True):
        keys = set(passage.keys)
        for entry in entries:
            if entry.key in keys and passage.has(entry.form) and _is_meant(entry, sort, text.casefold()):
                yield Match(entry.row, entry.cue, entry.origin, sort, size_of_form(entry.form))


def _is_meant(entry: Entry, sort: Sort, text: str) -> bool:
    cue = entry.cue.casefold()
    if sort == "look":  # its other words are only what it is looking for
        program = text.split()[0]
        return cue.split()[0] == program and not (entry.origin == DERIVED and program in _IN_EVERY_CHAT)
    if sort == "sought":  # a name from the code, and not a command that it mentions
        return " " not in cue and not (entry.cue.isalpha() and entry.cue.islower()) and entry.origin != DERIVED
    # Its punctuation is all that tells `.env`, `build/` or `c++` from an everyday word, and a route from prose.
    is_marked_word = " " not in entry.form + cue and not cue.isalnum() and not cue.startswith("-")
    if is_marked_word or (cue.startswith(("/", "!")) and " " not in cue):
        return cue.strip("`'\"") in text
    # A program does not inflect its words: `logging` is not `docker logs`.
    return sort == "message" or not (cue.isalpha() and cue.isascii()) or cue in text
