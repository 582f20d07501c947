"""What a `.gitignore` leaves out. Libraries make a regular expression of each line, which a repository can stall."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from keepline.cues.paths import covers
from keepline.workspace.git import read_small


class Rule(NamedTuple):
    base: Path
    segments: list[str]
    only_folders: bool
    is_exception: bool


def rules_in(file: Path, base: Path) -> list[Rule]:
    lines = (line.rstrip(" \r") for line in read_small(file, 1 << 20).lstrip("\ufeff").split("\n"))
    return [_rule(line, base) for line in lines if line.strip("!/") and not line.startswith("#")]


def is_ignored(path: Path, rules: Sequence[Rule], *, is_folder: bool) -> bool:
    """The last rule that names it decides. The folders above it are not judged."""
    for base, segments, only_folders, is_exception in reversed(rules):
        if (is_folder or not only_folders) and covers(segments, path.parts[len(base.parts) :]):
            return not is_exception
    return False


def rules_within(folder: Path, rules: list[Rule]) -> list[Rule]:
    """All that an ignored folder holds is ignored."""
    return [_rule("*", folder)] if is_ignored(folder, rules, is_folder=True) else rules


def _rule(line: str, base: Path) -> Rule:
    pattern = line.removeprefix("!").rstrip("/")
    pattern = re.sub(r"\\(.)", lambda escaped: f"[{escaped[1]}]" if escaped[1] in "*?[" else escaped[1], pattern)
    segments = pattern.removeprefix("/").split("/") if "/" in pattern else ["**", pattern]
    if segments[-1] == "**":  # what is in a folder, and not the folder itself
        segments.append("*")
    return Rule(base, segments, line.endswith("/"), line.startswith("!"))
