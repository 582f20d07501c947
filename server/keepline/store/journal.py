"""Recalls that wait to enter a store's log.

A hook has no time for a durable write, and must not wait for a lock. So it appends a line to a file beside the store,
and a later call moves the lines in. They hold ids and hashes, never text.
"""

import contextlib
import os
from collections.abc import Iterable
from pathlib import Path

from keepline.folders import open_private
from keepline.model import Event
from keepline.store.documents import decode_event, encode
from keepline.store.reader import DamagedRecord

_MOST_BYTES = 256 * 1024
_CROWDED_BYTES = 32 * 1024


def append(store_file: Path, events: Iterable[Event]) -> bool:
    """Returns whether it is time to move the lines in. What can't be written is lost, as a use record may be."""
    lines = "".join(encode("event", event) + "\n" for event in events).encode()
    with contextlib.suppress(OSError), open(_beside(store_file), "ab", opener=open_private) as file:
        if file.tell() < _MOST_BYTES:
            file.write(lines)
        return file.tell() > _CROWDED_BYTES
    return False


def waiting(store_file: Path) -> list[Event]:
    return _events_in(_beside(store_file))


def take(store_file: Path) -> list[Event]:
    """The waiting events. The caller holds the store's write lock, so no other process takes them too."""
    taken = _beside(store_file) + "-taken"
    try:
        os.replace(_beside(store_file), taken)  # noqa: PTH105 - so that a hook which appends now starts a new file
    except OSError:
        return []
    events = _events_in(taken)
    with contextlib.suppress(OSError):
        os.unlink(taken)  # noqa: PTH108
    return events


def _beside(store_file: Path) -> str:
    return str(store_file).removesuffix(".db") + ".recalls"


def _events_in(path: str) -> list[Event]:
    events = []
    with contextlib.suppress(OSError), open(path, encoding="utf-8", errors="replace") as file:  # noqa: PTH123
        for line in file:
            with contextlib.suppress(DamagedRecord):  # a line that a crash cut short
                events.append(decode_event(line))
    return events
