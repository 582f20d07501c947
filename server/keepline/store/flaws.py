"""Damaged records in a file that is otherwise sound."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from keepline.store.documents import decode_event, decode_note, decode_suggestion, decode_todo
from keepline.store.reader import DamagedRecord
from keepline.store.tables import Tables


class Damaged(NamedTuple):
    table: str
    row: int
    id: str
    document: bytes


def damaged_records(tables: Tables) -> list[Damaged]:
    """Reads every record."""
    note, found = partial(decode_note, scope=tables.scope), []
    decoders: dict[str, Callable[[bytes], object]] = {"notes": note, "versions": note, "todos": decode_todo}
    for table, decode in (decoders | {"events": decode_event, "suggestions": decode_suggestion}).items():
        query = f"SELECT rowid, id, coalesce(CAST(document AS BLOB), x'') FROM {table}"
        for row, record_id, document in tables.connection.execute(query):
            try:
                decode(document)
            except DamagedRecord:
                found.append(Damaged(table, row, record_id, document))
    return found


def discard(tables: Tables, record: Damaged) -> None:
    """A note's history stays."""
    if record.table == "notes":
        tables.index.remove(record.row)
        tables.connection.execute("DELETE FROM anchors WHERE row = ?", (record.row,))
    tables.connection.execute(f"DELETE FROM {record.table} WHERE rowid = ?", (record.row,))
