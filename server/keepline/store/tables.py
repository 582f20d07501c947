"""What a transaction can reach. A table of records is loaded when first used, since most hooks read only the index."""

import sqlite3
from functools import cached_property
from typing import TYPE_CHECKING

from keepline.store.index import Index
from keepline.store.reader import Reader

if TYPE_CHECKING:
    from keepline.model import Scope
    from keepline.store.lists import Events, Suggestions, Todos
    from keepline.store.notes import Notes
    from keepline.store.team_files import TeamFiles
    from keepline.store.tidy import TidyRecords


class Tables:
    def __init__(self, connection: sqlite3.Connection, scope: "Scope") -> None:
        self.connection = connection
        self.scope: Scope = scope
        self.reader = Reader(connection)
        self.index = Index(connection)
        self.meta = Meta(connection)

    @cached_property
    def notes(self) -> "Notes":
        from keepline.store.notes import Notes

        return Notes(self.connection, self.scope, self.reader)

    @cached_property
    def suggestions(self) -> "Suggestions":
        from keepline.store.lists import Suggestions

        return Suggestions(self.connection, self.reader)

    @cached_property
    def todos(self) -> "Todos":
        from keepline.store.lists import Todos

        return Todos(self.connection, self.reader)

    @cached_property
    def events(self) -> "Events":
        from keepline.store.lists import Events

        return Events(self.connection, self.reader)

    @cached_property
    def tidy(self) -> "TidyRecords":
        from keepline.store.tidy import TidyRecords

        return TidyRecords(self.connection)

    @cached_property
    def team_files(self) -> "TeamFiles":
        from keepline.store.team_files import TeamFiles

        return TeamFiles(self.connection)

    def clear(self) -> None:
        """Everything but the record of consent."""
        for table in (self.notes, self.index, self.tidy, self.suggestions, self.todos, self.events):
            table.clear()
        self.index.purge()


class Meta:
    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection = connection

    def get(self, key: str) -> str | None:
        found = self._connection.execute("SELECT value FROM meta WHERE key = ?", (key,)).fetchone()
        return str(found[0]) if found else None

    def set(self, key: str, value: str) -> None:
        self._connection.execute("INSERT OR REPLACE INTO meta VALUES (?, ?)", (key, value))
