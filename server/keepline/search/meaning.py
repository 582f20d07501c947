"""How near a store's notes are to a question, by the embedding model."""

import math
from collections.abc import Sequence

import numpy as np

from keepline.search.encoder import Encoder
from keepline.search.passages import decode, embed_note
from keepline.search.scan import Scanners
from keepline.store.database import Store
from keepline.store.index import Sieve
from keepline.store.tables import Tables

_CANDIDATES = 10
# While notes wait for their vectors, a search embeds the start of this many keyword candidates for itself.
_STAND_INS = 6
_STAND_IN_BODY = 400


class Meaning:
    def __init__(self, encoder: Encoder, scanners: Scanners, text: str) -> None:
        self.model = encoder.model.name
        self._encoder = encoder
        self._scanners = scanners
        self._vector = encoder.embed([text])[0]

    def compare(
        self, store: Store, tables: Tables, rows: Sequence[int], sieve: Sieve | None
    ) -> dict[int, dict[str, float]]:
        """Features by row, of the nearest notes and of the given ones, which come best first."""
        stored = self._stored(store, tables, rows, sieve)
        if not stored:
            return {}
        passages, counts = decode(list(stored.values()))
        cosines = passages @ self._vector
        starts = np.cumsum(counts) - counts
        headline, opening = cosines[starts], cosines[starts + (np.array(counts) > 1)]
        best = np.maximum.reduceat(cosines, starts)
        nearest = np.argsort(-(opening + best))[:_CANDIDATES].tolist()
        crowd = float(best[nearest[1:] or nearest].mean())
        wanted = {*rows}
        return {
            row: {
                "meaning of the headline": float(headline[at]),
                "meaning of the opening": float(opening[at]),
                "meaning of the best passage": float(best[at]),
                "number of passages": math.log(max(counts[at], 2) / 2),
                "meaning of the runners-up": crowd,
            }
            for at, row in enumerate(stored)
            if row in wanted or at in nearest
        }

    def _stored(self, store: Store, tables: Tables, rows: Sequence[int], sieve: Sieve | None) -> dict[int, bytes]:
        index = tables.index
        stored: dict[int, bytes] = {}
        if index.vectors.state()[0] == self.model:
            allowed = index.matching([], -1, sieve) if sieve else None
            shortlist = self._scanners.of(store).shortlist(index.vectors, self._vector, allowed)
            stored.update(index.vectors.at_rows({*shortlist, *rows}))
        if waiting := [row for row in dict.fromkeys(rows) if row not in stored][:_STAND_INS]:
            for row, note in tables.notes.at_rows(waiting).items():
                stored[row] = embed_note(self._encoder, note._replace(body=note.body[:_STAND_IN_BODY]))
        return stored
