"""Reads records straight from the pages of a file that SQLite itself refuses.

Every record is one JSON text at the end of a table row, so a leaf page is enough: neither the header, the schema nor
the tree above the page is needed. The layout is SQLite's documented file format.
"""

import contextlib
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from keepline.model import Event, Note, Scope, Todo
from keepline.store.documents import OPENING, decode_event, decode_note, decode_todo
from keepline.store.reader import DamagedRecord

_PAGE = 4096  # SQLite's default, which no store changes
_TABLE_LEAF = 13
_MOST_LOCAL = _PAGE - 35
_LEAST_LOCAL = (_PAGE - 12) * 32 // 255 - 23


class Salvage(NamedTuple):
    notes: list[Note]
    versions: list[Note]
    todos: list[Todo]
    events: list[Event]


def salvage(path: Path, scope: Scope) -> Salvage:
    """Never give this a file that SQLite has open: on POSIX, closing it would drop the process's locks."""
    found = Salvage([], [], [], [])
    for payload in _rows(path.read_bytes()):
        start = payload.rfind(OPENING.encode())  # inside a JSON string its quotes would be escaped
        if start < 0:
            continue
        with contextlib.suppress(DamagedRecord, UnicodeDecodeError):
            document = payload[start:].decode()
            match document.split('"', 4)[3:4]:
                case ["note"]:
                    found.notes.append(decode_note(document, scope))
                case ["version"]:
                    found.versions.append(decode_note(document, scope))
                case ["todo"]:
                    found.todos.append(decode_todo(document))
                case ["event"]:
                    found.events.append(decode_event(document))
    return found


def _rows(file: bytes) -> Iterator[bytes]:
    for page in range(_PAGE, len(file), _PAGE):
        if file[page] != _TABLE_LEAF:
            continue
        cells = min(int.from_bytes(file[page + 3 : page + 5]), _PAGE // 2)
        for pointer in range(page + 8, page + 8 + 2 * cells, 2):
            with contextlib.suppress(IndexError):
                yield _payload(file, page + int.from_bytes(file[pointer : pointer + 2]))


def _payload(file: bytes, cell: int) -> bytes:
    size, position = _varint(file, cell)
    _rowid, position = _varint(file, position)
    if size <= _MOST_LOCAL:
        return file[position : position + size]
    local = _LEAST_LOCAL + (size - _LEAST_LOCAL) % (_PAGE - 4)
    local = local if local <= _MOST_LOCAL else _LEAST_LOCAL
    pieces = [file[position : position + local]]
    link, visited = position + local, set()
    while (number := int.from_bytes(file[link : link + 4])) and number not in visited:
        visited.add(number)
        link = (number - 1) * _PAGE
        pieces.append(file[link + 4 : link + _PAGE])
    return b"".join(pieces)[:size]


def _varint(file: bytes, position: int) -> tuple[int, int]:
    value = 0
    for end in range(position, position + 9):
        value = value << 7 | file[end] & 0x7F
        if file[end] < 0x80:
            break
    return value, end + 1
