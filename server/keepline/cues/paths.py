"""Path patterns, as in `.gitignore` and with `{a,b}`, without regard to case.

A repository supplies patterns, so none is turned into one regular expression, which could take exponential time.
Patterns and paths are compared a segment at a time.
"""

import re
from collections.abc import Iterator, Sequence

ANY_PATH = "/"  # the key of a pattern with no fixed name or extension
_MOST_ALTERNATIVES = 64
_DEEP = "**"
# ruff: noqa: SIM905
# Folders that hold much of a project's code, and the languages that whole projects are written in.
_GENERIC_NAMES = frozenset(
    """
    src source app apps lib libs packages crates internal pkg core common server client backend frontend web mobile
    main index java kotlin test tests spec specs __tests__
    """.split()
)
_LANGUAGES = frozenset("py js jsx ts tsx go rs java kt scala rb php cs swift c cc cpp h vue svelte dart ex".split())
_NAMES_LIKE_PATHS = frozenset("node.js next.js nuxt.js nest.js vue.js react.js three.js d3.js ci/cd i/o a/b".split())


def could_be_path(cue: str) -> bool:
    cue = cue.replace(", ", ",") if "{" in cue else cue
    return " " not in cue or ("/" in cue and cue.index("/") < cue.index(" "))


def could_be_path_with_spaces(cue: str) -> bool:
    """As `My Docs/**` or `Release Notes.md`. Such a cue is more often words."""
    return ("*" in cue or cue[:1].isupper()) and cue.count(" ") <= 3 and is_plainly_path(cue.rpartition(" ")[2])


def is_plainly_path(cue: str) -> bool:
    """Whether nobody would mean it as words."""
    if cue.casefold() in _NAMES_LIKE_PATHS:
        return False
    return could_be_path(cue) and bool(re.search(r"[/*]|^\.\w|\.[a-z][a-z0-9]{0,4}$", cue))


def is_only_for_paths(cues: Sequence[str]) -> bool:
    """Whether a note with these cues is about some files, and no other work."""
    return bool(cues) and all(map(is_plainly_path, cues))


def has_wildcard(text: str) -> bool:
    return "*" in text or "?" in text or "[" in text


def patterns_of(cue: str) -> list[str]:
    """One pattern for each alternative in braces, spelt from the root, and ending in `**` if it covers a folder."""
    if cue.startswith("!"):  # an exception covers nothing
        return []
    cue = cue.casefold() if "/" in cue else cue.casefold().replace("\\", "/")
    return list(dict.fromkeys(filter(None, map(_from_the_root, alternatives(cue)))))


def keys_of_pattern(pattern: str) -> list[str]:
    """Keys that every matching path has, the most telling first."""
    segments = pattern.split("/")
    keys = ["/" + segment for segment in reversed(segments) if not has_wildcard(segment)]
    extensions = [segment.rpartition(".")[2] for segment in segments if "." in segment]
    return keys + ["/*." + extension for extension in extensions if not has_wildcard(extension)] or [ANY_PATH]


def keys_of_path(path: str) -> Iterator[str]:
    yield ANY_PATH
    for name in path.casefold().split("/"):
        yield "/" + name
        if "." in name:
            yield "/*." + name.rpartition(".")[2]


def matches(pattern: str, path: str) -> bool:
    return covers(pattern.split("/"), path.casefold().split("/"))


def covers(segments: Sequence[str], names: Sequence[str]) -> bool:
    """Only the latest `**` is ever made to take more names, since it can take whatever an earlier one could."""
    segment = name = 0
    retry = None
    while name < len(names):
        if segment < len(segments) and segments[segment] == _DEEP:
            segment += 1
            retry = segment, name
        elif segment < len(segments) and _is_named(names[name], segments[segment]):
            segment, name = segment + 1, name + 1
        elif retry:
            segment, name = retry = retry[0], retry[1] + 1
        else:
            return False
    return all(rest == _DEEP for rest in segments[segment:])


def names_one_file(pattern: str) -> bool:
    name = pattern.removesuffix("/**").rpartition("/")[2]
    return not name.startswith("*") and ("." in name or not pattern.endswith(_DEEP))


def is_generic_name(name: str) -> bool:
    return name.casefold() in _GENERIC_NAMES


def is_sweeping(pattern: str) -> bool:
    """Whether most work meets it, as with `**/*.py` or `tests/**`."""
    return all(
        segment in ("*", _DEEP)
        or is_generic_name(segment)
        or (segment[0] == "*" and segment.rpartition(".")[2] in _LANGUAGES)
        for segment in pattern.split("/")
    )


def fixed_names(pattern: str) -> int:
    """A pattern's breadth is judged from its shape, since no tree is scanned."""
    return sum(not segment.startswith("*") for segment in pattern.split("/"))


def _is_named(name: str, segment: str) -> bool:
    if name == segment or segment == "*":  # `[id]` is also a real folder's name
        return True
    if not has_wildcard(segment):
        return False
    start, *middle, end = segment.split("*") if "*" in segment else ("?", "")
    if not middle and not has_wildcard(start + end):  # the usual shape needs nothing compiled
        return len(name) >= len(start + end) and name.startswith(start) and name.endswith(end)
    from fnmatch import fnmatchcase  # it never backtracks over a star

    return fnmatchcase(name, segment.replace("[^", "[!"))


def _from_the_root(pattern: str) -> str:
    segments = [segment for segment in pattern.split("/") if segment not in ("", ".")]
    if not segments:
        return ""
    is_bare_word = "/" not in pattern and not has_wildcard(pattern)
    if "/" not in pattern.rstrip("/"):
        segments.insert(0, _DEEP)
    if segments[-1] == _DEEP:
        segments[-1:] = ["*", _DEEP]
    elif not is_bare_word:
        segments += ["*", _DEEP] if pattern.endswith("/") else [_DEEP]
    return "/".join(segments)


def alternatives(pattern: str) -> list[str]:
    done: list[str] = []
    waiting = [pattern]
    while waiting and len(done) < _MOST_ALTERNATIVES:
        text = waiting.pop()
        if group := "{" in text and re.search(r"\{([^{},]*+,[^{}]*+)\}", text):
            before, after = text[: group.start()], text[group.end() :]
            waiting += [before + choice.strip() + after for choice in reversed(group[1].split(","))]
        else:
            done.append(text)
    return done
