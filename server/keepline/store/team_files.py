"""What the cache of team notes knows of each file. In every other store the table is empty."""

import sqlite3
from typing import NamedTuple

SCHEMA = (
    """CREATE TABLE team_files (
        name TEXT PRIMARY KEY, stamp TEXT NOT NULL, digest TEXT NOT NULL, claimed TEXT NOT NULL, note_id TEXT NOT NULL,
        line INTEGER NOT NULL, en TEXT NOT NULL, zh TEXT NOT NULL) WITHOUT ROWID""",
    "CREATE INDEX team_files_by_note ON team_files (note_id)",
)


class TeamFile(NamedTuple):
    name: str  # from the work tree's root
    stamp: str = ""  # its times and size when it was read
    digest: str = ""
    claimed: str = ""  # the id that it gives
    note_id: str = ""  # the id that its note has; empty if it is no note
    line: int = 0  # then where and why, in both languages
    en: str = ""
    zh: str = ""


class TeamFiles:
    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection = connection

    def all(self) -> dict[str, TeamFile]:
        return {file.name: file for file in self._where("1")}

    def get(self, name: str) -> TeamFile | None:
        return next(iter(self._where("name = ?", name)), None)

    def of_note(self, note_id: str) -> TeamFile | None:
        return next(iter(self._where("note_id = ?", note_id)), None)

    def left_out(self) -> list[TeamFile]:
        """Those that were read, and are no notes."""
        return self._where("line AND digest != ''")

    def has_alike(self, name: str) -> bool:
        return bool(self._where("name = ? COLLATE NOCASE", name))

    def count(self) -> int:
        return int(self._connection.execute("SELECT count(*) FROM team_files").fetchone()[0])

    def notes_without_a_file(self) -> list[str]:
        found = self._connection.execute("SELECT id FROM notes EXCEPT SELECT note_id FROM team_files")
        return [note_id for (note_id,) in found]

    def put(self, file: TeamFile) -> None:
        self._connection.execute("INSERT OR REPLACE INTO team_files VALUES (?, ?, ?, ?, ?, ?, ?, ?)", file)

    def remove(self, name: str) -> None:
        self._connection.execute("DELETE FROM team_files WHERE name = ?", (name,))

    def forget_note(self, note_id: str) -> None:
        self._connection.execute("DELETE FROM team_files WHERE note_id = ?", (note_id,))

    def _where(self, condition: str, *values: str) -> list[TeamFile]:
        return list(
            map(TeamFile._make, self._connection.execute(f"SELECT * FROM team_files WHERE {condition}", values))
        )
