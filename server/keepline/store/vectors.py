"""Notes' embeddings, and the list of notes that still need theirs."""

import contextlib
import sqlite3
from collections.abc import Collection, Iterator

SCHEMA: tuple[str, ...] = (
    # Entries only ever grow, so a process can read just those that it has not seen.
    "CREATE TABLE vectors(entry INTEGER PRIMARY KEY AUTOINCREMENT, row INTEGER UNIQUE, stamp INTEGER, passages BLOB)",
    "CREATE TABLE unembedded(row INTEGER PRIMARY KEY, stamp INTEGER NOT NULL)",
    "CREATE TABLE vector_state(model TEXT NOT NULL, epoch INTEGER NOT NULL)",
    "INSERT INTO vector_state VALUES ('', random())",
)


class Vectors:
    """A stamp is a checksum of a note's text. It keeps a slow embedding from outliving the text it was made of."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection = connection

    def state(self) -> tuple[str, int, int]:
        """The model that made the vectors, a number that changes when they are dropped, and the last entry."""
        query = "SELECT model, epoch, (SELECT seq FROM sqlite_sequence WHERE name = 'vectors') FROM vector_state"
        model, epoch, last_entry = self._connection.execute(query).fetchall()[0]
        return model, epoch, last_entry or 0

    def adopt(self, model: str) -> None:
        """Have every note wait for this model, unless it is the one in use."""
        if self.state()[0] != model:
            self._connection.execute("INSERT OR IGNORE INTO unembedded SELECT row, stamp FROM vectors")
            self._connection.execute("DELETE FROM vectors")
            self._connection.execute("UPDATE vector_state SET model = ?, epoch = random()", (model,))

    def request(self, row: int, stamp: int) -> None:
        execute = self._connection.execute
        embedded = execute("SELECT stamp FROM vectors WHERE row = ?", (row,)).fetchall()
        if embedded != [(stamp,)]:
            if embedded:
                execute("DELETE FROM vectors WHERE row = ?", (row,))
            execute("INSERT OR REPLACE INTO unembedded VALUES (?, ?)", (row, stamp))

    def waiting(self, limit: int) -> dict[int, int]:
        """Stamps by row, newest note first."""
        return dict(self._connection.execute("SELECT row, stamp FROM unembedded ORDER BY row DESC LIMIT ?", (limit,)))

    def count_waiting(self) -> int:
        return int(self._connection.execute("SELECT count(*) FROM unembedded").fetchall()[0][0])

    def put(self, row: int, stamp: int, passages: bytes) -> bool:
        """Store an embedding, unless the note has changed or gone, or another process was quicker."""
        execute = self._connection.execute
        if not execute("DELETE FROM unembedded WHERE row = ? AND stamp = ?", (row, stamp)).rowcount:
            return False
        execute("INSERT OR REPLACE INTO vectors(row, stamp, passages) VALUES (?, ?, ?)", (row, stamp, passages))
        return True

    def at_rows(self, rows: Collection[int]) -> list[tuple[int, bytes]]:
        query = "SELECT row, passages FROM vectors WHERE row IN (SELECT value FROM json_each(?))"
        return self._connection.execute(query, (str(list(rows)),)).fetchall()

    def stored_bytes(self) -> int:
        return int(self._connection.execute("SELECT total(length(passages)) FROM vectors").fetchall()[0][0])

    def after(self, entry: int) -> Iterator[list[tuple[int, bytes]]]:
        """Batches of the rows and passages that were stored after an entry."""
        cursor = self._connection.execute("SELECT row, passages FROM vectors WHERE entry > ? ORDER BY entry", (entry,))
        with contextlib.closing(cursor):
            while batch := cursor.fetchmany(1024):
                yield batch

    def remove(self, row: int) -> None:
        self._connection.execute("DELETE FROM vectors WHERE row = ?", (row,))
        self._connection.execute("DELETE FROM unembedded WHERE row = ?", (row,))

    def clear(self) -> None:
        self._connection.execute("DELETE FROM vectors")
        self._connection.execute("DELETE FROM unembedded")
        self._connection.execute("UPDATE vector_state SET epoch = random()")
