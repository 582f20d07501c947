"""What a chat has been shown, so that a note comes once and a call is held once.

Each chat has a small file of ids and hashes, which hooks that run side by side append to. It is not in a store, since
a chat sees several, and a hook must not wait for a lock.
"""

import contextlib
import os
import time
import zlib
from collections.abc import Collection, Iterable
from pathlib import Path

from keepline import clock, folders

_MOST_CHATS = 200
_LIFE = 14 * clock.DAY
_MOST_BYTES = 128 * 1024
# A file's marks are the ids of the notes shown, and these.
_TASK = "*"  # the chat has had a message
_RELATED, _BY_READING = "?", "<"  # before an id


def digest(text: str) -> str:
    return f"{zlib.crc32(text.encode(errors='replace')):08x}"


class Chat:
    """With no name, nothing is remembered beyond this call."""

    def __init__(self, data_folder: Path, name: str | None) -> None:
        self._file = data_folder / "chats" / (digest(name) + digest(name[::-1])) if name else None
        self._marks = {mark for line in self._lines() for mark in line}
        self._unwritten: set[str] = set()

    def has_seen(self, note_id: str) -> bool:
        return note_id in self._marks

    def has_held(self, cue_or_call: str) -> bool:
        return _held(cue_or_call) in self._marks

    def relates_to(self, note_id: str) -> bool:
        return _RELATED + note_id in self._marks

    @property
    def relates_to_any(self) -> bool:
        return any(mark.startswith(_RELATED) for mark in self._marks)

    @property
    def has_task(self) -> bool:
        return _TASK in self._marks

    @property
    def notes_by_reading(self) -> int:
        return sum(mark.startswith(_BY_READING) for mark in self._marks)

    def hear(self, related: Iterable[str], *, is_message: bool) -> None:
        """Take note of the notes that the chat has had a sign of. The next `record` writes it."""
        self._unwritten |= {*(_RELATED + note_id for note_id in related), *[_TASK] * is_message} - self._marks

    def pass_over(self, note_ids: Iterable[str]) -> None:
        self._marks.update(note_ids)

    def forget(self) -> None:
        self._marks = set()
        if self._file:
            with contextlib.suppress(OSError):
                self._file.unlink()

    def record(
        self, shown: Collection[str] = (), by_reading: Iterable[str] = (), held: Iterable[str] = ()
    ) -> set[str] | None:
        """Returns those of the shown notes that another process recorded first; None if nothing could be recorded."""
        marks = [*shown, *(_BY_READING + note_id for note_id in by_reading), *map(_held, held), *self._unwritten]
        if self._file is None or not marks:
            return None
        signature = "@" + os.urandom(4).hex()
        try:
            if not self._file.exists():
                folders.make_private(self._file.parent)
                _drop_old_chats(self._file.parent)
            with open(self._file, "ab", opener=folders.open_private) as file:
                if file.tell() > _MOST_BYTES:
                    return None
                file.write(" ".join(["\n" + signature, *marks]).encode(errors="replace"))
        except OSError:
            return None
        earlier: set[str] = set()
        for line in self._lines():
            if line[:1] == [signature]:
                return earlier.intersection(shown)
            earlier.update(line)
        return None

    def _lines(self) -> list[list[str]]:
        try:
            return [line.split() for line in self._file.read_text("utf-8", "replace").split("\n")] if self._file else []
        except OSError:
            return []


def _held(cue_or_call: str) -> str:
    return "!" + digest(cue_or_call)[:5]  # too short to test a guess at a command against


def _drop_old_chats(folder: Path) -> None:
    with contextlib.suppress(OSError), os.scandir(folder) as entries:  # another process may be at it too
        files = sorted(((entry.stat().st_mtime, entry.path) for entry in entries), reverse=True)
        for place, (changed, path) in enumerate(files):
            if place >= _MOST_CHATS or time.time() - changed > _LIFE:
                os.unlink(path)  # noqa: PTH108
