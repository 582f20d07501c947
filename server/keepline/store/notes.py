"""Notes, their earlier versions, and the paths that they are anchored in."""

import json
import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import accumulate
from typing import Any, NamedTuple

from keepline.model import STATUSES, Note, Scope, Status
from keepline.store.documents import decode_note, encode
from keepline.store.reader import Reader
from keepline.titles import title_key

_COLUMNS = "id, title_key, folder, status, kind, pinned, updated, last_used, uses, expires, body_bytes, merit, document"
_LIVE = "status IN ('active', 'overflow')"
# A quotation mark in a note's own text is escaped, so only its source can match.
UNUSED_IMPORT = """uses = 0 AND instr(document, '"how":"import"')"""
_LIVE_BETWEEN = f"notes INDEXED BY live_by_time WHERE {_LIVE} AND updated >= ? AND updated < ?"


class Tally(NamedTuple):
    notes: int
    bytes: int


class Usefulness(NamedTuple):
    """What decides whether a note stays in the working set, without the cost of reading it."""

    row: int
    merit: float
    uses: int
    last_used: float


class Notes:
    def __init__(self, connection: sqlite3.Connection, scope: Scope, reader: Reader) -> None:
        self._connection = connection
        self._reader = reader
        self._decode = partial(decode_note, scope=scope)

    def get(self, note_id: str) -> Note | None:
        return next(iter(self._where("id = ?", note_id)), None)

    def starting_with(self, prefix: str) -> list[Note]:
        """A few of the notes whose id starts so."""
        return self._where("id >= ?1 AND id < ?1 || '~' LIMIT 5", prefix)

    def row_of(self, note_id: str) -> int | None:
        found = self._connection.execute("SELECT row FROM notes WHERE id = ?", (note_id,)).fetchone()
        return int(found[0]) if found else None

    def at_rows(self, rows: Iterable[int]) -> dict[int, Note]:
        listed = json.dumps([int(row) for row in rows])
        return self._reader.by_row(self._decode, "notes WHERE row IN (SELECT value FROM json_each(?))", listed)

    def titled(self, title: str) -> list[Note]:
        """Notes of any status that have this title, the latest first."""
        return self._where("title_key = ? ORDER BY updated DESC", title_key(title))

    def each(self, statuses: Sequence[Status] = STATUSES) -> Iterator[Note]:
        return (note for _, note in self.each_row(statuses))

    def each_row(self, statuses: Sequence[Status] = STATUSES) -> Iterator[tuple[int, Note]]:
        """Oldest first. It reads a page at a time, so the caller may write as it goes."""
        query = f"SELECT row FROM notes WHERE row > ? AND +status IN ({_marks(statuses)}) ORDER BY row LIMIT 500"
        last = 0
        while page := [row for (row,) in self._connection.execute(query, (last, *statuses))]:
            last = page[-1]
            yield from sorted(self.at_rows(page).items())

    def page(
        self, statuses: Sequence[Status], kind: str | None, tags: Sequence[str], limit: int, offset: int
    ) -> tuple[list[Note], int]:
        """One page of the matching notes, newest first, and how many match."""
        matching = f"status IN ({_marks(statuses)}) AND kind = coalesce(?, kind)"
        newest_first = f"{matching} ORDER BY updated DESC, row DESC"
        if tags:
            tagged = [note for note in self._where(newest_first, *statuses, kind) if note.has_tags(tags)]
            return tagged[offset : offset + limit], len(tagged)
        (total,) = self._connection.execute(
            f"SELECT count(*) FROM notes WHERE {matching}", (*statuses, kind)
        ).fetchone()
        return self._where(f"{newest_first} LIMIT ? OFFSET ?", *statuses, kind, limit, offset), total

    def applying_to(self, path: str) -> list[Note]:
        """Live notes anchored in this file, or on a folder above it other than the root."""
        paths = list(accumulate(path.split("/"), "{}/{}".format))
        return self._where(f"row IN (SELECT row FROM anchors WHERE path IN ({_marks(paths)})) AND +{_LIVE}", *paths)

    def anchored_under(self, path: str) -> list[Note]:
        """Notes of any status anchored in this file, or anywhere in this folder."""
        # "0" is the character after "/".
        return self._where(
            "row IN (SELECT row FROM anchors WHERE path = ?1 OR path >= ?1 || '/' AND path < ?1 || '0')", path
        )

    def pinned(self) -> list[Note]:
        return self._where(f"{_LIVE} AND pinned = 1 ORDER BY updated DESC")

    def worthiest(self, limit: int) -> list[Note]:
        """Notes of the working set: the pinned, then those used last."""
        return self._where("status = 'active' ORDER BY pinned DESC, last_used DESC LIMIT ?", limit)

    def changed_between(self, start: float, end: float, limit: int) -> list[Note]:
        """Newest first."""
        query = f"SELECT row FROM {_LIVE_BETWEEN} ORDER BY updated DESC LIMIT ?"
        return self._where(f"row IN ({query}) ORDER BY updated DESC, row DESC", start, end, limit)

    def count_changed_between(self, start: float, end: float, now: float) -> int:
        query = f"SELECT count(*) FROM {_LIVE_BETWEEN} AND (expires ISNULL OR expires > ?)"
        return int(self._connection.execute(query, (start, end, now)).fetchone()[0])

    def lapsed(self, moment: float) -> list[Note]:
        return self._reader.all(
            self._decode, f"notes INDEXED BY notes_by_expiry WHERE {_LIVE} AND expires <= ?", moment
        )

    def expired_early(self, moment: float) -> list[Note]:
        """Those that were archived by a clock that ran ahead."""
        return self._where("status = 'expired' AND expires > ?", moment)

    def stalest(self, limit: int, least_bytes: int = 0, *, unused_imports: bool = False) -> list[Usefulness]:
        """The active, unpinned notes that have gone longest without use."""
        found = self._connection.execute(
            "SELECT row, merit, uses, last_used FROM notes WHERE status = 'active' AND pinned = 0"
            f" AND {UNUSED_IMPORT if unused_imports else 1} AND body_bytes >= ? ORDER BY last_used, row LIMIT ?",
            (least_bytes, limit),
        )
        return list(map(Usefulness._make, found))

    def tallies(self) -> dict[Status, Tally]:
        found = self._connection.execute("SELECT status, notes, bytes FROM tallies")
        return {status: Tally(notes, size) for status, notes, size in found}

    def searchable_count(self) -> int:
        return int(self._connection.execute(f"SELECT sum(notes) FROM tallies WHERE {_LIVE}").fetchone()[0])

    def put(self, note: Note, merit: float) -> int:
        """Insert or replace a note, and return its row. `memory.change` indexes it too."""
        values = (
            *(note.id, title_key(note.title), note.folder, note.status, note.kind, note.pinned, note.updated),
            *(note.last_used, note.uses, note.expires, len(note.body.encode()), merit, encode("note", note)),
        )
        row = self.row_of(note.id)
        if row is None:
            inserted = self._connection.execute(f"INSERT INTO notes ({_COLUMNS}) VALUES ({_marks(values)})", values)
            row = inserted.lastrowid or 0
        else:
            self._connection.execute(
                f"UPDATE notes SET ({_COLUMNS}) = ({_marks(values)}) WHERE row = ?", (*values, row)
            )
            self._connection.execute("DELETE FROM anchors WHERE row = ?", (row,))
        if note.anchors:
            paths = {path for anchor in note.anchors for path in anchor.paths}
            self._connection.executemany("INSERT INTO anchors VALUES (?, ?)", [(path, row) for path in paths])
        return row

    def put_standing(self, note: Note) -> None:
        """Store a change of use, or a move between active and overflow, which no index depends on."""
        self._connection.execute(
            "UPDATE notes SET status = ?, last_used = ?, uses = ?, document = ? WHERE id = ?",
            (note.status, note.last_used, note.uses, encode("note", note), note.id),
        )

    def remove(self, row: int) -> None:
        self._connection.execute("DELETE FROM versions WHERE id = (SELECT id FROM notes WHERE row = ?)", (row,))
        self._connection.execute("DELETE FROM anchors WHERE row = ?", (row,))
        self._connection.execute("DELETE FROM notes WHERE row = ?", (row,))

    def clear(self) -> None:
        for table in ("versions", "anchors", "notes"):
            self._connection.execute(f"DELETE FROM {table}")

    def add_version(self, note: Note) -> None:
        self._connection.execute(
            "INSERT OR IGNORE INTO versions VALUES (?, ?, ?)", (note.id, note.version, encode("version", note))
        )

    def versions(self, note_id: str, limit: int = -1, offset: int = 0) -> list[Note]:
        """The earlier versions, oldest first. `limit` and `offset` count back from the latest."""
        source = "versions WHERE id = ? ORDER BY version DESC LIMIT ? OFFSET ?"
        return self._reader.all(self._decode, source, note_id, limit, offset)[::-1]

    def version(self, note_id: str, number: int) -> Note | None:
        return next(
            iter(self._reader.all(self._decode, "versions WHERE id = ? AND version = ?", note_id, number)), None
        )

    def count_versions(self, note_id: str) -> int:
        return int(self._connection.execute("SELECT count(*) FROM versions WHERE id = ?", (note_id,)).fetchone()[0])

    def _where(self, condition: str, *values: Any) -> list[Note]:
        return self._reader.all(self._decode, f"notes WHERE {condition}", *values)


def _marks(values: Sequence[object]) -> str:
    return ", ".join("?" * len(values))
