"""Where git says that a missing file went. Only confirm and tidy ask: running git costs more than a search."""

from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path

from keepline.model import Anchor
from keepline.workspace.git_program import ask_git
from keepline.workspace.identity import Workspace
from keepline.workspace.places import Places
from keepline.workspace.tree import exists

_MOST_STEPS = 8
_RENAMES = ("-M", "--diff-filter=R", "--name-status", "-z")


def moves_of(workspace: Workspace, places: Places, anchors: Iterable[Anchor]) -> tuple[tuple[str, str], ...]:
    """The old and new path of each anchored file or folder that is gone, if its move was staged or committed."""
    return tuple({each.path: new for each in anchors if (new := _new_path(workspace, places, each))}.items())


def _new_path(workspace: Workspace, places: Places, anchor: Anchor) -> str | None:
    repository = workspace.repository
    if not repository or any(map(places.exists, anchor.paths)) or places.is_on_another_branch(anchor):
        return None
    try:
        state = workspace.head().commit, (repository.git_folder / "index").stat().st_mtime_ns
    except OSError:
        return None
    root, path = workspace.root, anchor.path
    for _ in range(_MOST_STEPS):
        moved = _moved(path, _git(root, state, "diff-index", "--cached", *_RENAMES, "HEAD"))
        if not moved and (commit := _git(root, state, "rev-list", "-1", "HEAD", "--", path).strip()):
            moved = _moved(path, _git(root, state, "diff-tree", "-r", "--no-commit-id", *_RENAMES, commit))
        if not moved or exists(root, moved):
            return moved
        path = moved
    return None


def _moved(path: str, listing: str) -> str | None:
    """A folder has moved if all of its files that were renamed went to one place."""
    fields = listing.split("\0")
    targets = {
        new.removesuffix(old[len(path) :]) if new.endswith(old[len(path) :]) else None
        for old, new in zip(fields[1::3], fields[2::3], strict=False)
        if f"{old}/".startswith(f"{path}/")
    }
    return targets.pop() if len(targets) == 1 else None


@lru_cache(maxsize=256)
def _git(root: Path, state: object, *arguments: str) -> str:
    """An editor tidies on every focus, so an answer lasts as long as `state`."""
    return ask_git(root, *arguments)
