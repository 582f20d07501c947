"""A shortlist of the notes nearest to a vector, from one bit a dimension held in memory."""

import threading
import weakref
from collections.abc import Collection

import numpy as np
import numpy.typing as npt

from keepline.search.geometry import DIMENSIONS, Matrix
from keepline.search.passages import decode
from keepline.store.database import Store
from keepline.store.vectors import Vectors

_SHORTLIST = 200
_WORDS = DIMENSIONS // 64
_CHUNK = 32768  # passages at a time, so that the work stays in the processor's cache
_SETTLED_CENTRE = 2048


class Scanner:
    """Follows one store's vectors, whichever process wrote them. Replaced ones linger, and only cost a place."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._reset(epoch=None)

    def shortlist(self, vectors: Vectors, query: Matrix, allowed: Collection[int] | None = None) -> list[int]:
        with self._lock:
            self._follow(vectors)
            rows, bits, centre = self._rows[: self._count], self._bits[:, : self._count], self._centre
        if allowed is not None:
            kept = np.isin(rows, np.fromiter(allowed, np.int64))
            rows, bits = rows[kept], bits[:, kept]
        if len(rows) > _SHORTLIST:
            rows = rows[_nearest(bits, _signs(query[None] - centre))]
        return list(set(rows.tolist()))

    def refresh(self, vectors: Vectors) -> None:
        with self._lock:
            self._follow(vectors)

    def _follow(self, vectors: Vectors) -> None:
        _, epoch, last_entry = vectors.state()
        if (epoch, last_entry) == (self._epoch, self._last_entry):
            return
        # A centre taken from a few notes is taken again as the store grows. That also sheds what lingers.
        outgrown = self._count > 2 * self._first_count and self._first_count < 16 * _SETTLED_CENTRE
        if epoch != self._epoch or last_entry < self._last_entry or outgrown:
            self._reset(epoch)
        is_first = not self._count
        for batch in vectors.after(self._last_entry):
            passages, counts = decode([stored for _, stored in batch])
            if not self._count:
                # The model's vectors share a large common part, and signs tell little until it is taken away.
                self._centre = passages.mean(axis=0)
            self._append(np.repeat([row for row, _ in batch], counts), _signs(passages - self._centre))
        self._last_entry = last_entry
        self._first_count = self._count if is_first else self._first_count

    def _reset(self, epoch: int | None) -> None:
        self._epoch = epoch
        self._last_entry = self._count = self._first_count = 0
        self._rows = np.empty(0, np.int64)
        self._bits = np.empty((_WORDS, 0), np.uint64)
        self._centre: Matrix = np.zeros(DIMENSIONS, np.float32)

    def _append(self, rows: npt.NDArray[np.int64], bits: npt.NDArray[np.uint64]) -> None:
        end = self._count + len(rows)
        if end > len(self._rows):
            spare = end + end // 2 - len(self._rows)
            self._rows, self._bits = np.pad(self._rows, (0, spare)), np.pad(self._bits, ((0, 0), (0, spare)))
        self._rows[self._count : end], self._bits[:, self._count : end] = rows, bits
        self._count = end


class Scanners:
    def __init__(self) -> None:
        self._scanners: weakref.WeakKeyDictionary[Store, Scanner] = weakref.WeakKeyDictionary()

    def of(self, store: Store) -> Scanner:
        return self._scanners.get(store) or self._scanners.setdefault(store, Scanner())


def _signs(vectors: Matrix) -> npt.NDArray[np.uint64]:
    """A column of 64-bit words for each vector."""
    return np.packbits(vectors > 0, axis=1).view(np.uint64).T


def _nearest(bits: npt.NDArray[np.uint64], query: npt.NDArray[np.uint64]) -> npt.NDArray[np.intp]:
    distances = np.empty(bits.shape[1], np.uint16)
    for start in range(0, len(distances), _CHUNK):
        differing = np.bitwise_count(bits[:, start : start + _CHUNK] ^ query)
        differing.sum(axis=0, dtype=np.uint16, out=distances[start : start + _CHUNK])
    # Any part of the distances gives a bound that the nearest are within, and partitioning all of them is slow.
    bound = np.partition(distances[-_CHUNK:], _SHORTLIST)[_SHORTLIST]
    near = np.flatnonzero(distances <= bound)
    return near[np.argpartition(distances[near], _SHORTLIST)[:_SHORTLIST]]
