"""One store: a SQLite file that several processes and threads may use at once."""

import contextlib
import os
import sqlite3
import threading
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from keepline.store import backups, schema
from keepline.store.connection import (
    BUSY_MILLISECONDS,
    STORAGE_ERRORS,
    connect,
    create_private,
    is_damage,
    is_unwritable,
    patiently,
    refusal_for,
)
from keepline.store.reader import DamagedRecord
from keepline.store.tables import Tables
from keepline.wording import Refusal

if TYPE_CHECKING:
    from keepline.model import Scope

_BEGIN_ALONE = "BEGIN EXCLUSIVE"
_WRITES = "writes"


class Store:
    """A missing file reads as an empty store, and is created by the first write."""

    def __init__(self, path: Path | None, scope: "Scope", on_write: Callable[["Store"], None] | None = None) -> None:
        self.path = path
        self.scope: Scope = scope
        self._on_write = on_write
        self._lock = threading.RLock()
        self._in_memory: Tables | None = None
        self._idle: list[Tables] = []
        self._released = False
        self._inode: int | None = None
        self._writes = -1  # the file's count of them, when it was last seen
        self._went_back = False
        self.swept_at = 0.0

    def exists(self) -> bool:
        return self._in_memory is not None if self.path is None else self._file_inode() is not None

    def take_loss(self) -> bool:
        """Whether the file has gone, or an older one has taken its place, since this was last asked."""
        lost = self._went_back or (self._writes >= 0 and not self.exists())
        if lost:
            self._went_back, self._writes = False, -1
        return lost

    def read(self) -> contextlib.AbstractContextManager[Tables]:
        """One consistent view. Keep it short, since writers wait for it, and open no write inside it."""
        return self._transaction("BEGIN")

    @contextlib.contextmanager
    def write(self, patience: float | None = None) -> Iterator[Tables]:
        """All or nothing, and on disk when it returns. With `patience`, it waits only so long, and nobody behind it."""
        with self._transaction(_BEGIN_ALONE if patience else "BEGIN IMMEDIATE", patience) as tables:
            changes = tables.connection.total_changes
            yield tables
            if tables.connection.total_changes != changes:
                tables.meta.set(_WRITES, str(_writes_to(tables) + 1))
        if self._on_write:
            self._on_write(self)

    def back_up(self) -> None:
        """Make today's backup, unless there is one."""
        if self.path and self.exists() and backups.backup_is_due(self.path):
            # Under the write lock, so that an erasure cannot miss a backup that is being made.
            with self._transaction("BEGIN IMMEDIATE"):
                if backups.backup_is_due(self.path):
                    backups.back_up(self.path)

    def compact(self) -> None:
        """Rewrite the file, so that nothing deleted lingers in the unused parts of its pages."""
        with self._borrowed(create=False) as tables:
            patiently(tables.connection.execute, "VACUUM")

    def check(self) -> None:
        """Read every page and record. Damage is dealt with as by any other call."""
        from keepline.store.flaws import damaged_records

        with Store(None, self.scope).read() as fresh:
            expected = schema.columns(fresh.connection)
        with self.read() as tables:
            # SQLite checks the search index against what this connection last saw of it. A look-up renews that.
            tables.index.matching([["any"]], 1)
            (verdict,) = tables.connection.execute("PRAGMA integrity_check(1)").fetchone()
            if verdict != "ok":
                raise DamagedRecord(verdict)
            if not expected <= schema.columns(tables.connection):
                raise DamagedRecord("a table or a column is missing")
            tables.reader.met_damage = bool(damaged_records(tables))

    def close(self) -> None:
        with self._lock:
            while self._idle:
                self._idle.pop().connection.close()

    def release(self) -> None:
        """Close it for good. Work that was queued for it still runs, but leaves no connection open."""
        self._released = True
        self.close()

    @contextlib.contextmanager
    def _transaction(self, begin: str, patience: float | None = None) -> Iterator[Tables]:
        with self._borrowed(create=begin != "BEGIN") as borrowed:
            tables = borrowed
            try:
                tables = self._begin(borrowed, begin, patience)
                if is_file := self.path is not None and tables is not self._in_memory:
                    self._went_back |= (writes := _writes_to(tables)) < self._writes
                    self._writes = writes
                yield tables
                if tables.reader.met_damage and self.scope not in ("workspace", "global"):
                    raise DamagedRecord("a cache is made anew")
                writes = _writes_to(tables) if is_file and begin != "BEGIN" else -1
                patiently(tables.connection.execute, "COMMIT")
                self._writes = max(self._writes, writes)
            finally:
                if tables.reader.met_damage and self.path:
                    tables.reader.met_damage = False
                    backups.mark_flawed(self.path)
                if tables is not borrowed:
                    tables.connection.close()
                if borrowed.connection.in_transaction:
                    with contextlib.suppress(sqlite3.Error):  # never hide the first error
                        borrowed.connection.execute("ROLLBACK")

    def _begin(self, tables: Tables, begin: str, patience: float | None = None) -> Tables:
        """The version is read under every lock, since another process may have migrated the file meanwhile."""
        connection = tables.connection
        step = _begin_alone if begin == _BEGIN_ALONE else sqlite3.Connection.execute
        patiently(step, connection, begin, patience=patience, file=self.path)
        version = patiently(schema.stored_version, connection, file=self.path)
        if version == schema.current_version():
            return tables
        if version > schema.current_version():
            raise Refusal(
                "storage",
                f"{self.path} is from a newer version of Keepline and was left untouched; upgrade to use it",
                f"{self.path} 来自更新版本的 Keepline，未作改动；请先升级",
            )
        connection.execute("ROLLBACK")
        try:
            self._migrate(connection)
        except STORAGE_ERRORS as error:
            if begin != "BEGIN" or not is_unwritable(error):
                raise
            tables = Tables(_migrated_copy(connection), self.scope)
        return self._begin(tables, begin, patience)

    def _migrate(self, connection: sqlite3.Connection) -> None:
        patiently(connection.execute, "BEGIN IMMEDIATE")
        version = schema.stored_version(connection)
        if version < schema.current_version():
            if self.path and self.exists():
                connection.execute(f"PRAGMA user_version = {version}")  # a read-only file fails here, before a backup
                backups.before_migration(self.path, version)
            schema.migrate(connection)
        patiently(connection.execute, "COMMIT")

    @contextlib.contextmanager
    def _borrowed(self, *, create: bool) -> Iterator[Tables]:
        """A connection that no other thread is using. Storage errors leave as refusals."""
        path, inode = self.path, None
        try:
            inode = self._file_inode()
            if path and inode is None and create:
                create_private(path)
                inode = self._file_inode()
            if path is None or inode is None:
                with self._lock:
                    self._in_memory = self._in_memory or Tables(connect(None), self.scope)
                    yield self._in_memory
                return
            tables = self._take(inode)
            # A connection to a read-only file stays read-only, even after the file is made writable.
            reusable = tables is not None or os.access(path, os.W_OK)
            tables = tables or Tables(connect(path), self.scope)
            try:
                yield tables
            finally:
                self._give_back(tables, inode if reusable else None)
        except STORAGE_ERRORS as error:
            self.close()
            if path and is_damage(error):
                raise self._set_aside(path, inode) from error
            raise refusal_for(error, path) from error

    def _take(self, inode: int) -> Tables | None:
        with self._lock:
            if inode != self._inode:  # the file was set aside or replaced
                self.close()
                self._inode = inode
            return self._idle.pop() if self._idle else None

    def _give_back(self, tables: Tables, inode: int | None) -> None:
        with self._lock:
            if inode == self._inode and not (self._released or tables.connection.in_transaction):
                self._idle.append(tables)
            else:
                tables.connection.close()

    def _set_aside(self, path: Path, inode: int | None) -> Refusal:
        self._writes = -1
        try:
            backups.set_aside(path, still_damaged=lambda: self._file_inode() == inode)
        except OSError as error:
            return Refusal(
                "storage",
                f"{path} is damaged and could not be set aside ({error.strerror}); close other editors, "
                "then run `keepline doctor --repair`",
                f"{path} 已损坏且无法移开（{error.strerror}），请关闭其他编辑器后运行 `keepline doctor --repair`",
            )
        return Refusal(
            "storage",
            f"the {self.scope} store was damaged and has been set aside; "
            "run `keepline doctor --repair` to bring its notes back, and try again",
            "记忆库已损坏并已另存，请运行 `keepline doctor --repair` 找回笔记后重试",
        )

    def _file_inode(self) -> int | None:
        try:
            return None if self.path is None else os.stat(self.path).st_ino  # noqa: PTH116 - on every call's path
        except (FileNotFoundError, NotADirectoryError):
            return None


def _begin_alone(connection: sqlite3.Connection, begin: str) -> object:
    """While SQLite waits for one reader to leave, it shuts out all others. So this fails at once, to be tried again."""
    connection.execute("PRAGMA busy_timeout = 0")
    try:
        return connection.execute(begin)
    finally:
        connection.execute(f"PRAGMA busy_timeout = {BUSY_MILLISECONDS}")


def _migrated_copy(connection: sqlite3.Connection) -> sqlite3.Connection:
    """In memory, for one read of an older store that can't be written."""
    connection.rollback()
    copy = connect(None)
    connection.execute("BEGIN")
    patiently(schema.stored_version, connection)  # takes the lock, for which a backup would wait without end
    connection.backup(copy)
    schema.migrate(copy)
    return copy


def _writes_to(tables: Tables) -> int:
    count = tables.meta.get(_WRITES) or ""
    return int(count) if count.isdecimal() else 0
