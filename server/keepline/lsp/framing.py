"""Messages on a byte stream.

pygls's own reader misses a lower-case header, trusts any length and drops requests that it can't parse, so this one
stands in front of it.
"""

import threading
from collections.abc import Iterator
from typing import BinaryIO, NamedTuple

MAX_MESSAGE_BYTES = 8 * 1024 * 1024
# Past this a length is surely a mistake, and waiting for that many bytes would swallow every later message.
_MAX_SKIPPED_BYTES = 512 * 1024 * 1024
_MAX_HEADER_BYTES = 4096
_CHUNK = 64 * 1024


class BrokenFraming(Exception):
    """The stream can't be followed any further."""


class Oversized(NamedTuple):
    """The two ends of a message that was skipped, which may still hold its id."""

    start: bytes
    end: bytes


def messages(stream: BinaryIO) -> Iterator[bytes | Oversized]:
    while (length := _read_length(stream)) is not None:
        if length > MAX_MESSAGE_BYTES:
            yield _skip(stream, length)
        elif len(body := stream.read(length)) == length:
            yield body
        else:
            return


class Writer:
    """Whole messages from any thread. A client that has gone is noticed by the reader, not here."""

    def __init__(self, stream: BinaryIO) -> None:
        self._stream = stream
        self._lock = threading.Lock()

    def write(self, data: bytes) -> None:
        with self._lock:
            try:
                self._stream.write(data)
                self._stream.flush()
            except (OSError, ValueError):
                return

    def close(self) -> None:
        """The stream stays open for replies that are still on their way."""


def framed(body: str) -> bytes:
    data = body.encode()
    return b"Content-Length: %d\r\n\r\n%s" % (len(data), data)


def _read_length(stream: BinaryIO) -> int | None:
    length, has_headers = None, False
    while line := stream.readline(_MAX_HEADER_BYTES):
        name, colon, value = line.partition(b":")
        if not line.strip():
            if length is not None:
                return length
            if has_headers:
                raise BrokenFraming("a message has no Content-Length")
        elif not colon or not line.endswith(b"\n") or not name.strip().replace(b"-", b"").isalnum():
            raise BrokenFraming("a header line is malformed")
        elif name.strip().lower() == b"content-length":
            length = _usable_length(value.strip())
        has_headers = has_headers or bool(colon)
    return None


def _usable_length(digits: bytes) -> int:
    if not digits.isdigit() or int(digits) > _MAX_SKIPPED_BYTES:
        raise BrokenFraming("a Content-Length is not a usable number")
    return int(digits)


def _skip(stream: BinaryIO, length: int) -> Oversized:
    start = end = stream.read(_CHUNK)
    length -= len(start)
    while length and (chunk := stream.read(min(length, _CHUNK))):
        end, length = end[-256:] + chunk, length - len(chunk)
    return Oversized(start[:256], end[-256:])
