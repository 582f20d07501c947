"""What git's history knows of the team's files. Without git, or outside a repository, it knows nothing."""

from pathlib import Path

from keepline.team.folder import FOLDER
from keepline.workspace.git_program import ask_git

_LOG = ("log", "--format=%H", "--name-only", "-z", "--relative", "--root", "--no-renames", "--no-follow")


def last_commits(root: Path, *revisions: str) -> dict[str, str]:
    """For each file, the latest of these commits that changed it."""
    found: dict[str, str] = {}
    commit = ""
    for field in ask_git(root, *_LOG, *revisions, "--", FOLDER).split("\0"):
        if (name := field.lstrip("\n")).startswith(FOLDER):
            found.setdefault(name, commit)
        else:
            commit = name
    return found


def paths_in(root: Path, commit: str, paths: list[str]) -> list[str]:
    """Those of these files and folders that the commit has."""
    listed = ask_git(root, "ls-tree", "-t", "--name-only", "-z", commit, "--", *paths).split("\0")
    return [path for path in paths if path in listed]


def text_in(root: Path, commit: str, name: str) -> str:
    return ask_git(root, "cat-file", "blob", f"{commit}:./{name}")
