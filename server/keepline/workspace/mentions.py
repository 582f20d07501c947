"""The paths of the work tree that a note's text names."""

import os
import re
from collections.abc import Iterator

from keepline.model import Anchor
from keepline.workspace.identity import Workspace
from keepline.workspace.tree import exists, path_within

_PATH_LIKE = r"[\w.@+~$\[\]/\\-]+"
_QUOTED = r"[`\"「“]([^`\"「」“”\n]{3,200})[`\"」”]"
# Any other word needs a slash or an extension: "the tests" is not the folder of that name.
_BARE_NAMES = ("Dockerfile", "Gemfile", "Jenkinsfile", "Justfile", "Makefile", "Procfile", "Rakefile", "CODEOWNERS")
_MOST_TRIED = 60


def mentioned(workspace: Workspace, text: str, previous: tuple[Anchor, ...]) -> Iterator[Anchor]:
    """A path that the text named before stays anchored though its file has gone: that is what makes it outdated."""
    known = {path: anchor for anchor in previous if anchor.mentioned for path in (*anchor.former_paths, anchor.path)}
    for name in _path_like_words(text):
        # What the name meant before comes first, since the note may now be edited from another folder.
        ending = "/" + name.removeprefix("./").strip("/")
        if meant := [anchor for old, anchor in known.items() if f"/{workspace.root.as_posix()}/{old}".endswith(ending)]:
            yield from meant
        elif path := _existing_path(workspace, name):
            yield known.get(path) or Anchor(path, branch=workspace.head().branch, mentioned=True)


def _existing_path(workspace: Workspace, name: str) -> str | None:
    for base in dict.fromkeys((workspace.folder, workspace.root)):
        spelt = os.path.normpath(f"{base}/{name}" if not name.startswith("/") else name)
        # A cheap first sieve, since most words with a dot in them are not files.
        if spelt.startswith(str(workspace.root)) and os.path.lexists(spelt):
            path = path_within(workspace.root, base / name)
            if path and path != "." and ".git" not in path.split("/") and exists(workspace.root, path):
                return path
    return None


def _path_like_words(text: str) -> list[str]:
    # Chinese runs straight into a path, with no space; but a path may be Chinese too. So cut the text both ways.
    words = re.findall(_PATH_LIKE, text, re.ASCII) + ([] if text.isascii() else re.findall(_PATH_LIKE, text))
    trimmed = (word.replace("\\", "/").lstrip("[").rstrip(".]") for word in words + re.findall(_QUOTED, text))
    names = (word for word in trimmed if word in _BARE_NAMES or re.search(r"\.[^\W\d]|\w/", word))
    return [name for name in dict.fromkeys(names) if not name.startswith("//")][:_MOST_TRIED]
