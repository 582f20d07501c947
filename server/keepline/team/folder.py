"""What is in `.keepline/notes/`, by `stat` alone. Every call looks, so nothing is opened and little is imported."""

import contextlib
import os
import stat
import zlib
from collections.abc import Iterator
from itertools import islice
from operator import attrgetter
from pathlib import Path

from keepline.wording import Refusal

FOLDER = ".keepline/notes"
MAX_FILES = 1000
_MAX_ENTRIES = 5 * MAX_FILES
_READ_ME = frozenset(("README.md", "Readme.md", "readme.md"))  # a word to whoever browses the folder

Stamp = tuple[int, int, int]  # when its content and its inode last changed, and its size
Listing = dict[str, Stamp]  # by path from the work tree's root
_Statuses = dict[str, os.stat_result]  # by name
_mode_of = attrgetter("st_mode")
_stamp_of = attrgetter("st_mtime_ns", "st_ctime_ns", "st_size")


def listing(root: Path) -> Listing:
    """The notes' files. A link, or a folder that can't be read, is listed too, and reading it says what is wrong."""
    found: Listing = {}
    for folder, statuses in _walk(root):
        if statuses is None:
            found[folder] = (0, 0, 0)
        else:
            found |= {f"{folder}/{name}": _stamp_of(each) for name, each in statuses.items() if _is_listed(name, each)}
    if len(found) > MAX_FILES:
        raise too_many()
    return found


def summary(root: Path) -> str:
    """The same in every process, for as long as nothing in the folder changes. It is quicker than a listing."""
    parts = [FOLDER]  # never empty, which in a cache stands for unknown
    for folder, statuses in _walk(root):
        names = zlib.crc32(os.fsencode("/".join([folder, *(statuses or ())])))
        parts.append(f"{names} {statuses is None or hash(tuple(map(_stamp_of, statuses.values())))}")
    return " ".join(parts)


def too_many() -> Refusal:
    return Refusal(
        "too_large",
        f"{FOLDER} may hold at most {MAX_FILES:,} notes, and past that none is read; remove some",
        f"{FOLDER} 最多容纳 {MAX_FILES} 条笔记，超出后全部不读取；请删除一些",
    )


def _walk(root: Path) -> Iterator[tuple[str, _Statuses | None]]:
    """Each folder, with what it holds. With None, it is a link or can't be read."""
    for name in (os.path.dirname(FOLDER), FOLDER):  # noqa: PTH120
        try:
            status = os.lstat(f"{root}/{name}")
        except OSError:
            return
        if not _is_folder(status):
            if not stat.S_ISREG(status.st_mode):
                yield name, None
            return
    waiting, room = [FOLDER], _MAX_ENTRIES
    while waiting:
        folder = waiting.pop()
        try:
            statuses = _statuses(f"{root}/{folder}", room)
        except OSError:
            yield folder, None
            continue
        room -= len(statuses)
        if any(map(stat.S_ISDIR, set(map(_mode_of, statuses.values())))):  # seldom so
            waiting += [f"{folder}/{name}" for name, status in statuses.items() if _is_folder(status)]
        yield folder, statuses


def _statuses(folder: str, most: int) -> _Statuses:
    """By descriptor where the system allows it, since each `stat` then has no path to walk."""
    with contextlib.ExitStack() as stack:
        place: str | int = folder
        if os.scandir in os.supports_fd:
            stack.callback(os.close, place := os.open(folder, os.O_RDONLY | getattr(os, "O_DIRECTORY", 0)))
        entries = list(islice(stack.enter_context(os.scandir(place)), most + 1))
        if len(entries) > most:
            raise too_many()
        statuses = {}
        for entry in entries:
            if (name := entry.name)[0] != ".":  # editors keep their lock files so
                try:
                    statuses[name] = entry.stat(follow_symlinks=False)
                except FileNotFoundError:
                    continue
        return statuses


def _is_listed(name: str, status: os.stat_result) -> bool:
    if name in _READ_ME:
        return False
    return name.endswith((".md", ".MD")) if stat.S_ISREG(status.st_mode) else not _is_folder(status)


def _is_folder(status: os.stat_result) -> bool:
    """A junction on Windows is a folder to `stat`, and a link all the same."""
    return stat.S_ISDIR(status.st_mode) and getattr(status, "st_reparse_tag", 0) != 0xA0000003
