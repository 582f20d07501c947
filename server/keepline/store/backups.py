"""The other files beside a store: its backups, and damaged files that were set aside."""

import contextlib
import os
import sqlite3
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path

from keepline import clock
from keepline.store.connection import connect, create_private, is_damage, is_held_open, patiently
from keepline.store.reader import DamagedRecord

KEPT_BACKUPS = 5
_FLAWED = ".flawed"
# Search data is rebuilt from these, and a suggestion's draft must not outlive it.
_BACKED_UP = ("notes", "versions", "todos", "events")


def backups(store_file: Path) -> list[Path]:
    """Oldest first. One that is dated after today was made by a clock that ran ahead, and so before any since."""
    today = _stamp()[:8]
    return sorted(_named(store_file.parent / "backups", ".db"), key=lambda backup: backup.name[:8] <= today)


def damaged_files(store_file: Path) -> list[Path]:
    """Those that were set aside and still wait for a repair."""
    return _named(store_file.parent, ".damaged")


def is_flawed(store_file: Path) -> bool:
    """Whether some process has met a damaged record in a store that is otherwise sound."""
    return Path(f"{store_file}{_FLAWED}").exists()


def is_plainly_well(store_file: Path) -> bool:
    """Whether nothing beside it hints at damage or loss. Every call asks, so this is one look at the folder."""
    folder, name = os.path.split(store_file)
    try:
        names = os.listdir(folder)  # noqa: PTH208
    except OSError:
        return True
    return name in names and not any(each.endswith((".damaged", _FLAWED)) for each in names)


def mark_flawed(store_file: Path) -> None:
    with contextlib.suppress(OSError):
        create_private(Path(f"{store_file}{_FLAWED}"))


def keep_fragments(store_file: Path, documents: Sequence[bytes]) -> None:
    """What is left of damaged records, for a person to read. The store is then no longer flawed."""
    if documents:
        create_private(kept := store_file.with_name(f"records-{_stamp()}-{os.urandom(2).hex()}.salvaged"))
        kept.write_bytes(b"\n".join(documents))
    Path(f"{store_file}{_FLAWED}").unlink(missing_ok=True)


def backup_is_due(store_file: Path) -> bool:
    today = _stamp()[:8]
    return not any(backup.name.startswith(today) for backup in backups(store_file))


def back_up(store_file: Path, label: str = "daily") -> None:
    """Copy the records. The caller holds the store's write lock."""
    folder = store_file.parent / "backups"
    unfinished = _discard_unfinished(store_file)
    create_private(unfinished)
    try:
        with contextlib.closing(connect(unfinished)) as connection:
            connection.execute("ATTACH ? AS store", (str(store_file),))
            connection.execute("BEGIN")
            for table in _BACKED_UP:
                patiently(connection.execute, f"CREATE TABLE {table} AS SELECT id, document FROM store.{table}")
            connection.execute("COMMIT")
        unfinished.replace(folder / f"{_stamp()}-{label}.db")
    finally:
        _discard_unfinished(store_file)
    # Until a repair, the old backups may be the only copy of what the damaged file held.
    if not damaged_files(store_file) and not is_flawed(store_file):
        for old in [backup for backup in backups(store_file) if backup.stem.endswith("daily")][:-KEPT_BACKUPS]:
            old.unlink()


def before_migration(store_file: Path, version: int) -> None:
    if version > 0:
        back_up(store_file, f"format{version}")
    elif store_file.stat().st_size > 0:
        raise DamagedRecord("the file is not a store")
    elif backups(store_file) and not damaged_files(store_file):
        raise DamagedRecord("the file is empty, though it once had notes")


def scrub(store_file: Path, ids: Iterable[str]) -> None:
    """Remove these records from every backup. The caller holds the store's write lock."""
    _discard_unfinished(store_file)
    rows = [(record_id,) for record_id in ids]
    for backup in backups(store_file):
        try:
            with contextlib.closing(connect(backup)) as connection:
                for table in _BACKED_UP:
                    connection.executemany(f"DELETE FROM {table} WHERE id = ?", rows)
                if connection.total_changes:
                    connection.execute("VACUUM")
        except sqlite3.DatabaseError as error:
            if not is_damage(error) and "no such table" not in str(error):
                backup.rename(backup)  # SQLite does not say when another program holds the file, and this does
                raise
            backup.unlink()


def discard_broken(store_file: Path) -> None:
    """Nothing can be taken out of a damaged file, so erasure removes it whole."""
    for suffix in (".damaged", ".salvaged", ".damaged-journal", _FLAWED):
        for path in _named(store_file.parent, suffix):
            path.unlink()


def discard_backups(store_file: Path) -> None:
    for path in _named(store_file.parent / "backups", ""):
        path.unlink()


def set_aside(store_file: Path, still_damaged: Callable[[], bool]) -> None:
    target = store_file.with_name(f"{store_file.stem}-{_stamp()}-{os.urandom(2).hex()}.damaged")
    # Windows moves no open file, so there a move needs no lock, and ours would be in the way.
    lock = contextlib.nullcontext() if os.name == "nt" else _writers_out(store_file)
    with lock, contextlib.suppress(FileNotFoundError):
        if not still_damaged():  # another process got here first
            return
        try:
            store_file.rename(target)
        except PermissionError as error:
            if not is_held_open(error):
                raise
            _copy_and_empty(store_file, target)
        Path(f"{store_file}-journal").rename(f"{target}-journal")


def _copy_and_empty(store_file: Path, target: Path) -> None:
    """For a file that an editor's server holds open. That server then finds an empty store, as after a move."""
    create_private(target)
    with _writers_out(store_file), store_file.open("r+b") as file, target.open("wb") as copy:
        copy.write(file.read())
        copy.flush()
        os.fsync(copy.fileno())
        file.truncate(0)


@contextlib.contextmanager
def _writers_out(store_file: Path) -> Iterator[None]:
    """Wait out any writer, so that its journal is not left beside the next store. A bad header gives no lock."""
    with contextlib.ExitStack() as held:
        with contextlib.suppress(sqlite3.Error):
            connection = held.enter_context(contextlib.closing(connect(store_file)))
            patiently(connection.execute, "BEGIN EXCLUSIVE")
        yield


def _discard_unfinished(store_file: Path) -> Path:
    unfinished = store_file.parent / "backups" / "unfinished"
    for path in (unfinished, unfinished.with_name("unfinished-journal")):
        path.unlink(missing_ok=True)
    return unfinished


def _named(folder: Path, suffix: str) -> list[Path]:
    try:
        return sorted(folder / name for name in os.listdir(folder) if name.endswith(suffix))  # noqa: PTH208
    except (FileNotFoundError, NotADirectoryError):
        return []


def _stamp() -> str:
    return time.strftime("%Y%m%d-%H%M%S", time.localtime(clock.now()))
