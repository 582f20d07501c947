"""Rows into records, one at a time, so that damage to one costs no other."""

import sqlite3
from collections.abc import Callable
from typing import Any, TypeVar

Record = TypeVar("Record")


class DamagedRecord(Exception):
    """The file holds something other than what was written."""


class Reader:
    """A damaged record is passed over, and noted."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection = connection
        self.met_damage = False

    def by_row(self, decode: Callable[[bytes], Record], source: str, *values: Any) -> dict[int, Record]:
        """`source` is the query from its table on. The text is taken as bytes, since damage need not be UTF-8."""
        records = {}
        for row, document in self._connection.execute(f"SELECT rowid, CAST(document AS BLOB) FROM {source}", values):
            try:
                records[row] = decode(document)
            except DamagedRecord:
                self.met_damage = True
        return records

    def all(self, decode: Callable[[bytes], Record], source: str, *values: Any) -> list[Record]:
        return list(self.by_row(decode, source, *values).values())
