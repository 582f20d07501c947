"""What the user decided about tidy's proposals. It holds ids and version numbers, never a note's text."""

import json
import sqlite3
from typing import NamedTuple

SCHEMA: tuple[str, ...] = (
    "CREATE TABLE tidy_ignored (proposal TEXT PRIMARY KEY) WITHOUT ROWID",
    """CREATE TABLE tidy_applied (
        proposal TEXT PRIMARY KEY, time REAL NOT NULL, kind TEXT NOT NULL, changes TEXT NOT NULL
    ) WITHOUT ROWID""",
)


class Change(NamedTuple):
    """What applying a proposal did to one note."""

    id: str
    version_before: int
    version_after: int


class Applied(NamedTuple):
    proposal: str
    time: float
    kind: str
    changes: tuple[Change, ...]


class TidyRecords:
    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection = connection

    def ignored(self) -> set[str]:
        return {proposal for (proposal,) in self._connection.execute("SELECT proposal FROM tidy_ignored")}

    def ignore(self, proposal: str) -> None:
        self._connection.execute("INSERT OR IGNORE INTO tidy_ignored VALUES (?)", (proposal,))

    def applied(self, proposal: str) -> Applied | None:
        query = "SELECT time, kind, changes FROM tidy_applied WHERE proposal = ?"
        row = self._connection.execute(query, (proposal,)).fetchone()
        return Applied(proposal, row[0], row[1], tuple(Change(*each) for each in json.loads(row[2]))) if row else None

    def record(self, applied: Applied) -> None:
        values = (applied.proposal, applied.time, applied.kind, json.dumps(applied.changes))
        self._connection.execute("INSERT OR REPLACE INTO tidy_applied VALUES (?, ?, ?, ?)", values)

    def remove(self, proposal: str) -> None:
        self._connection.execute("DELETE FROM tidy_applied WHERE proposal = ?", (proposal,))
        self._connection.execute("DELETE FROM tidy_ignored WHERE proposal = ?", (proposal,))

    def clear(self) -> None:
        self._connection.execute("DELETE FROM tidy_applied")
        self._connection.execute("DELETE FROM tidy_ignored")
