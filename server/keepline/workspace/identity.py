"""Which workspace a folder belongs to.

A repository carries a marker file inside `.git`: a random id, and the place where that id was given. Found in another
place, the marker was either moved or copied there, and the two must be told apart.
"""

import contextlib
import importlib
import json
import os
import sys
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from keepline.folders import changed_at
from keepline.maybe import Maybe
from keepline.wording import Phrase
from keepline.workspace.git import Head, Repository, find_repository, home_folder, read_small, resolved

# As the standard library's `random` does: hashlib loads OpenSSL, which takes a hook a tenth of its time.
try:
    sha256 = importlib.import_module("_sha2" if sys.version_info >= (3, 12) else "_sha256").sha256
except ImportError:
    from hashlib import sha256

_MARKER = "keepline-id"
_TREE = "keepline-tree"
LastRoot = Callable[[str], Path | None]  # the work tree that the store with this key last served


class Workspace(NamedTuple):
    key: str  # names the store's folder
    folder: Path  # the caller's, resolved
    root: Path  # the work tree, or the folder itself outside git
    repository: Repository | None
    why: Phrase
    # Where notes may have been saved before `git init`: each key, and the subfolder that its notes are about.
    former_keys: tuple[tuple[str, str], ...] = ()
    witnesses: tuple[str, ...] = ()  # files whose coming or going may make the folder another workspace
    outer: Maybe["Workspace"] = None  # for a submodule: its parent, seen from the same folder

    @property
    def subfolder(self) -> str:
        return "/".join(self.folder.parts[len(self.root.parts) :])

    def head(self) -> Head:
        return self.repository.head() if self.repository else Head()

    def stamp(self) -> list[int | None]:
        return list(map(changed_at, self.witnesses))


class _Marker(NamedTuple):
    key: str
    place: str
    inode: int  # of the git folder: a rename keeps it, and a copy does not


def identify(folder: Path, identity: str, last_root: LastRoot = lambda key: None) -> Workspace:
    folder, home = resolved(folder), home_folder()
    repository, plain_key = find_repository(folder, home), path_key(folder)
    if identity == "folder" and repository:
        # Not the plain key, or a process with the default setting would take these notes for the repository's.
        why = Phrase('identity = "folder"', 'identity = "folder"')
        return Workspace(f"{plain_key}f", folder, folder, repository, why, ((plain_key, ""),))
    if identity != "folder" and (trees := _jj_trees(folder, repository, home)):
        root, first = trees
        key = _by_git(first, find_repository(first, home), last_root).key
        why = Phrase(f"the jj repository at {first}", f"位于 {first} 的 jj 仓库")
        workspace = Workspace(key, folder, root, None, why, (), (str(first / ".git" / _MARKER),))
    else:
        workspace = _by_git(folder, repository, last_root)
    if workspace.repository and (parent := workspace.repository.parent(home)):
        workspace = workspace._replace(outer=_seen_from(folder, identify(parent.root, identity, last_root)))
    former = dict(workspace.former_keys) | {plain_key: workspace.subfolder}
    return workspace._replace(former_keys=tuple(item for item in former.items() if item[0] != workspace.key))


def traits_of(root: Path) -> dict[str, str]:
    """What a folder can still be known by after a rename, or after it is cloned anew."""
    repository = find_repository(root, home_folder())
    remote = repository.setting("url") if repository else ""
    return {
        "inode": str(root.stat().st_ino),
        "git": str(repository.common_folder) if repository else "",
        "remote": remote and _digest(remote.encode()),  # an address may hold a password
    }


def holds_key(git_folder: Path, key: str) -> bool:
    marker = _read_marker(git_folder)
    return marker is not None and marker.key == key


def _seen_from(folder: Path, workspace: Workspace) -> Workspace:
    return workspace._replace(folder=folder, outer=workspace.outer and _seen_from(folder, workspace.outer))


def _by_git(folder: Path, repository: Repository | None, last_root: LastRoot) -> Workspace:
    if repository is None:
        why = Phrase("a folder outside git", "不在 git 仓库内的目录")
        witnesses = tuple(str(place / ".git" / "HEAD") for place in (folder, *folder.parents))
        return Workspace(path_key(folder), folder, folder, None, why, (), witnesses)
    root, git_folder, by_path = repository.root, repository.common_folder, path_key(_main_tree(repository))
    if not _is_its_tree(repository, last_root):
        why = Phrase(
            "a folder whose .git names another work tree's repository; for a moved worktree, run `git worktree repair`",
            "其 .git 指向另一个工作区的仓库；如果是移动过的 worktree，请运行 `git worktree repair`",
        )
        return Workspace(
            path_key(root), folder, root, None, why, (), (str(root / ".git"), str(repository.git_folder / "gitdir"))
        )
    if key := _repository_key(git_folder):
        why = Phrase(f"the git repository at {git_folder}", f"位于 {git_folder} 的 git 仓库")
    else:
        key, why = by_path, Phrase("a read-only git repository, known by its path", "只读的 git 仓库，按路径识别")
    return Workspace(key, folder, root, repository, why, ((by_path, ""),), (str(git_folder / _MARKER),))


def _is_its_tree(repository: Repository, last_root: LastRoot) -> bool:
    """An archive can hold a `.git` that names any project's git folder, and would be given that project's notes."""
    if named := repository.named_tree():
        return named == repository.root
    # With no way back, the git folder belongs to the first tree that came to it, for as long as that one uses it.
    record, marker = repository.git_folder / _TREE, _read_marker(repository.git_folder)
    owner = Path(recorded) if (recorded := read_small(record)) else marker and last_root(marker.key)
    other = find_repository(owner, None) if owner else None
    if other and other.root != repository.root and other.git_folder == repository.git_folder:
        return False
    if repository.setting("bare") == "true" and other and other.root != repository.root:
        return other.common_folder != repository.common_folder
    if recorded != str(repository.root):
        with contextlib.suppress(OSError):
            record.write_bytes(os.fsencode(repository.root))
    return True


def _jj_trees(folder: Path, repository: Repository | None, home: Path | None) -> tuple[Path, Path] | None:
    """The jj workspace around a folder, and its repository's first one. None where git tells as much."""
    for root in (folder, *folder.parents):
        if (home and home.is_relative_to(root)) or (repository and not root.is_relative_to(repository.root)):
            break
        if pointer := read_small(root / ".jj" / "repo"):
            store = resolved(root / ".jj" / pointer)
            if store.parts[-2:] != (".jj", "repo") or not os.path.isdir(store):  # noqa: PTH112 - it never raises
                break
            first = find_repository(store.parent.parent, home)
            # A pointer that came with a clone could name any project.
            if repository and (
                (first and first.common_folder == repository.common_folder) or repository.may_track(".jj")
            ):
                break
            return root, store.parent.parent
        if not repository and os.path.isdir(root / ".jj" / "repo"):  # noqa: PTH112
            return root, root
    return None


def _digest(data: bytes) -> str:
    return str(sha256(data).hexdigest()[:20])


def path_key(folder: Path) -> str:
    return _digest(os.fsencode(os.path.normcase(folder)))


def _main_tree(repository: Repository) -> Path:
    common = repository.common_folder
    return common.parent if common.name == ".git" else common


def _repository_key(git_folder: Path) -> str | None:
    marker = _read_marker(git_folder)
    try:
        here = _Marker("", str(git_folder), git_folder.stat().st_ino)
        if marker is None:
            return _claim(git_folder, here._replace(key=os.urandom(10).hex()))
        if marker[1:] == here[1:]:
            return marker.key
        key = _key_of_copy(marker, here) if _is_copy(marker, here) else marker.key
    except OSError:
        return None
    with contextlib.suppress(OSError):
        _written_beside(git_folder, here._replace(key=key)).replace(git_folder / _MARKER)
    return key


def _is_copy(marker: _Marker, here: _Marker) -> bool:
    """It is a copy if the original still stands, renamed or not. Otherwise it was moved, perhaps across disks."""
    if marker.inode == here.inode:
        return False
    former = Path(marker.place)
    if marker.place != here.place and holds_key(former, marker.key):
        return True
    with contextlib.suppress(OSError):
        for neighbour in former.parent.parent.iterdir():
            git_folder = neighbour / former.name
            if holds_key(git_folder, marker.key) and git_folder.stat().st_ino == marker.inode:
                return True
    return False


def _key_of_copy(marker: _Marker, here: _Marker) -> str:
    # Derived, not random, so that processes which meet the copy at the same moment agree.
    return _digest(json.dumps([marker.key, here.place, here.inode]).encode())


def _claim(git_folder: Path, marker: _Marker) -> str:
    """Write the first marker. Of several processes that start together, one wins and the rest adopt its id."""
    target = git_folder / _MARKER
    draft = _written_beside(git_folder, marker)
    try:
        os.link(draft, target)
    except OSError:  # it exists, or the file system has no links
        if _read_marker(git_folder) is None:
            draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)
    return (_read_marker(git_folder) or marker).key


def _written_beside(git_folder: Path, marker: _Marker) -> Path:
    draft = git_folder / f"{_MARKER}.{os.urandom(4).hex()}"
    try:
        with draft.open("w", encoding="utf-8") as file:
            json.dump(marker._asdict(), file)
            file.flush()
            os.fsync(file.fileno())
    except OSError:
        with contextlib.suppress(OSError):
            draft.unlink()
        raise
    return draft


def _read_marker(git_folder: Path) -> _Marker | None:
    try:
        marker = _Marker(**json.loads(read_small(git_folder / _MARKER)))
        # The key becomes a folder's name.
        return marker if marker.key.isascii() and marker.key.isalnum() and isinstance(marker.place, str) else None
    except (ValueError, TypeError, AttributeError):
        return None
