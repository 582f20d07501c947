"""Opening a SQLite file, waiting for its lock, and saying what went wrong."""

import contextlib
import math
import sqlite3
import threading
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TypeVar

from keepline.folders import changed_at, make_private, open_private
from keepline.store.reader import DamagedRecord
from keepline.wording import Refusal

LOCK_WAIT_SECONDS = 8.0
_LONGEST_WAIT_SECONDS = 60.0
BUSY_MILLISECONDS = 50
Outcome = TypeVar("Outcome")
STORAGE_ERRORS = (sqlite3.Error, DamagedRecord, OSError)
SQLITE_VERSION = sqlite3.sqlite_version
_PRAGMAS = (
    "synchronous = EXTRA",  # a commit survives a power cut
    "fullfsync = ON",  # on macOS too
    "secure_delete = ON",
    "temp_store = MEMORY",  # or notes could reach files that erasure doesn't know
    "cache_size = -1024",  # kilobytes, for each connection in the pool
)


_this_thread = threading.local()


@contextlib.contextmanager
def waiting_at_most(seconds: float) -> Iterator[None]:
    """Bound all the waits for locks together, for work that is of no use if it is late."""
    _this_thread.deadline = time.monotonic() + seconds
    try:
        yield
    finally:
        _this_thread.deadline = math.inf


def create_private(path: Path) -> None:
    """SQLite would create the file readable by all. Its journal takes the file's mode."""
    make_private(path.parent)
    with contextlib.suppress(FileExistsError):
        open(path, "xb", opener=open_private).close()


def connect(path: Path | None) -> sqlite3.Connection:
    """Open an existing file, or a database in memory.

    The rollback journal stays: WAL has a race that corrupts files before SQLite 3.51.3, and each process may link
    another version.
    """
    address = ":memory:" if path is None else _address(path)
    connection = sqlite3.connect(
        address, uri=True, timeout=BUSY_MILLISECONDS / 1000, isolation_level=None, check_same_thread=False
    )
    try:
        for pragma in _PRAGMAS:
            patiently(connection.execute, f"PRAGMA {pragma}")
    except BaseException:
        connection.close()
        raise
    return connection


def patiently(
    step: Callable[..., Outcome], *arguments: object, patience: float | None = None, file: Path | None = None
) -> Outcome:
    """Retry while the file is locked. SQLite's own wait backs off so far that busy writers would starve us.

    The lock has no queue, so one writer of many can be unlucky. While `file` keeps changing, the lock is not stuck.
    """
    since, changed = time.monotonic(), None
    last_moment = min(since + (patience or math.inf), getattr(_this_thread, "deadline", math.inf))
    while True:
        try:
            return step(*arguments)
        except sqlite3.OperationalError as error:
            if _code(error) != sqlite3.SQLITE_BUSY:
                raise
            if file and changed != (changed := changed_at(file)):
                since = time.monotonic()
                last_moment = min(last_moment, since + _LONGEST_WAIT_SECONDS)
            if time.monotonic() > min(since + LOCK_WAIT_SECONDS, last_moment):
                raise
            time.sleep(0.001)


def is_damage(error: BaseException) -> bool:
    return (
        isinstance(error, DamagedRecord)
        or _code(error) in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)
        or str(error).startswith(("Could not decode to UTF-8", "unsupported file format", "invalid fts5 file format"))
    )


def is_unwritable(error: BaseException) -> bool:
    codes = (sqlite3.SQLITE_READONLY, sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR)
    return isinstance(error, OSError) or _code(error) in codes


def is_held_open(error: BaseException) -> bool:
    """Whether Windows refused because another program has the file open."""
    return getattr(error, "winerror", None) in (32, 33)


def refusal_for(error: BaseException, path: Path | None) -> Refusal:
    code = _code(error)
    if code in (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED):
        return Refusal(
            "storage",
            f"another program has kept {path} locked; try again when it has finished",
            f"{path} 被其他程序长时间锁定，请稍后重试",
        )
    if isinstance(error, OSError) and is_held_open(error):
        return Refusal(
            "storage",
            f"another program has {error.filename} open; close it there, and try again",
            f"{error.filename} 正被其他程序打开，请先关闭再重试",
        )
    if code == sqlite3.SQLITE_FULL or getattr(error, "errno", None) == 28:
        return Refusal(
            "storage", f"the disk that holds {path} is full; free some space", f"{path} 所在的磁盘已满，请腾出空间"
        )
    if code in (sqlite3.SQLITE_READONLY, sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_PERM) or isinstance(error, OSError):
        cause = getattr(error, "strerror", None) or error
        return Refusal(
            "storage",
            f"{path} is read-only or out of reach ({cause}); check the folder's permissions",
            f"{path} 只读或无法访问（{cause}），请检查目录权限",
        )
    return Refusal(
        "storage",
        f"{path} could not be used ({error}); check that the disk is not full, then run `keepline doctor`",
        f"无法使用 {path}（{error}），请确认磁盘未满，再运行 `keepline doctor`",
    )


def _code(error: BaseException) -> int:
    return int(getattr(error, "sqlite_errorcode", 0)) & 0xFF


def _address(path: Path) -> str:
    # `mode=rw` never creates a file. An empty authority keeps a Windows share from being read as a host.
    posix = path.as_posix().replace("%", "%25").replace("?", "%3F").replace("#", "%23")
    return f"file://{posix if posix.startswith('/') else '/' + posix}?mode=rw"
