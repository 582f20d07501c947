"""The small tables of records: suggestions, todos and the log."""

import sqlite3

from keepline.model import Event, Suggestion, Todo
from keepline.store.documents import decode_event, decode_suggestion, decode_todo, encode
from keepline.store.reader import Reader

MAX_EVENTS = 5000


class _Table:
    def __init__(self, connection: sqlite3.Connection, reader: Reader) -> None:
        self._connection = connection
        self._reader = reader


class Suggestions(_Table):
    def get(self, suggestion_id: str) -> Suggestion | None:
        return next(iter(self._where("id", suggestion_id)), None)

    def waiting(self) -> list[Suggestion]:
        return self._where("state", "waiting")

    def titled(self, title_digest: str) -> list[Suggestion]:
        return self._where("title_digest", title_digest)

    def put(self, suggestion: Suggestion) -> None:
        self._connection.execute(
            "INSERT OR REPLACE INTO suggestions VALUES (?, ?, ?, ?)",
            (suggestion.id, suggestion.title_digest, suggestion.state, encode("suggestion", suggestion)),
        )

    def remove(self, suggestion_id: str) -> None:
        self._connection.execute("DELETE FROM suggestions WHERE id = ?", (suggestion_id,))

    def clear(self) -> None:
        self._connection.execute("DELETE FROM suggestions")

    def _where(self, column: str, value: str) -> list[Suggestion]:
        return self._reader.all(decode_suggestion, f"suggestions WHERE {column} = ? ORDER BY rowid", value)


class Todos(_Table):
    def get(self, todo_id: str) -> Todo | None:
        return next(iter(self._reader.all(decode_todo, "todos WHERE id = ?", todo_id)), None)

    def all(self) -> list[Todo]:
        return self._reader.all(decode_todo, "todos ORDER BY rowid")

    def put(self, todo: Todo) -> None:
        self._connection.execute(
            "INSERT INTO todos VALUES (?, ?) ON CONFLICT (id) DO UPDATE SET document = excluded.document",
            (todo.id, encode("todo", todo)),
        )

    def clear(self) -> None:
        self._connection.execute("DELETE FROM todos")


class Events(_Table):
    """The access log. It is bounded, except for consent, and for erasures, which keep an import from undoing them."""

    def add(self, event: Event) -> None:
        added = self._connection.execute(
            "INSERT INTO events (id, action, document) VALUES (?, ?, ?)",
            (event.subject, event.action, encode("event", event)),
        )
        if added.lastrowid and added.lastrowid % 100 == 0:
            self._connection.execute(
                "DELETE FROM events WHERE row <= ? AND action NOT LIKE 'consent%' AND action != 'erased'",
                (added.lastrowid - MAX_EVENTS + 100,),
            )

    def latest(self, limit: int = -1, action_prefix: str = "") -> list[Event]:
        """Newest first."""
        source = "events WHERE action LIKE ? || '%' ORDER BY row DESC LIMIT ?"
        return self._reader.all(decode_event, source, action_prefix, limit)

    def recalls(self, limit: int) -> list[Event]:
        """Newest first."""
        return self._reader.all(
            decode_event, "events WHERE instr(document, '\"cue\":') ORDER BY row DESC LIMIT ?", limit
        )

    def clear(self) -> None:
        self._connection.execute("DELETE FROM events WHERE action NOT LIKE 'consent%'")
