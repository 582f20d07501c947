"""The keyword index. It holds terms that `search` has prepared, and all of it can be rebuilt from the notes."""

import json
import sqlite3
from collections.abc import Collection, Sequence
from typing import NamedTuple

from keepline.store import cues, feedback, vectors

# Raise this whenever the same note would get other terms or cues. A store made under a lower one is indexed anew.
RECIPE = 4

# FTS5 splits at spaces alone: whatever else is in a term is part of it.
_PUNCTUATION = r"!#$%&()*+,-./:;<=>?@[\]^_{|}~"

SCHEMA: tuple[str, ...] = (
    "CREATE TABLE entries(row INTEGER PRIMARY KEY, title TEXT, summary TEXT, body TEXT, marks TEXT)",
    f"""CREATE VIRTUAL TABLE terms USING fts5(
        title, summary, body, marks, content = entries, content_rowid = row, detail = none, columnsize = 0,
        tokenize = "ascii tokenchars '{_PUNCTUATION}'"
    )""",
    # Each save adds a segment, and each look-up visits them all, so merge early.
    "INSERT INTO terms(terms, rank) VALUES ('crisismerge', 2)",
    "CREATE TABLE vocabulary(word TEXT PRIMARY KEY) WITHOUT ROWID",
    "CREATE TABLE index_state(recipe INTEGER, notes INTEGER, length INTEGER, words INTEGER)",
    "INSERT INTO index_state VALUES (0, 0, 0, 0)",
    *vectors.SCHEMA,
    *feedback.SCHEMA,
)

# Starts a term that names a trait of its note, such as its language. A search first asks which ones the store has.
TRAIT = "~="

_read_array = json.JSONDecoder().raw_decode


class Entry(NamedTuple):
    """A note's terms. Each field is a list with a space before and after every term."""

    title: str
    summary: str
    body: str
    marks: str = ""  # terms that find the note but are not its words

    @property
    def length(self) -> int:
        return len(self.title) + len(self.summary) + len(self.body)


class State(NamedTuple):
    recipe: int  # the version of the code that made the terms
    notes: int
    length: int  # of all entries together
    words: int  # in the vocabulary, counting only those made of letters

    @property
    def is_stale(self) -> bool:
        return self.recipe < RECIPE and self.notes > 0


class Sieve(NamedTuple):
    """What a note must satisfy besides its words."""

    marks: tuple[str, ...] = ()
    since: float | None = None
    until: float | None = None


# Every group must match, each by any of its terms.
Groups = Sequence[Collection[str]]


class Index:
    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection = connection
        self.cues = cues.Cues(connection)
        self.vectors = vectors.Vectors(connection)
        self.learnt = feedback.Learnt(connection)

    def state(self) -> State:
        return State(*self._connection.execute("SELECT recipe, notes, length, words FROM index_state").fetchall()[0])

    def put(self, row: int, entry: Entry, recipe: int) -> None:
        self.withdraw(row)
        execute = self._connection.execute
        execute("INSERT INTO entries VALUES (?, ?, ?, ?, ?)", (row, *entry))
        execute("INSERT INTO terms(rowid, title, summary, body, marks) VALUES (?, ?, ?, ?, ?)", (row, *entry))
        words = set(f"{entry.title}{entry.summary}{entry.body}".split())
        new_words = words - self.known(words)
        self._connection.executemany("INSERT INTO vocabulary VALUES (?)", zip(new_words))
        execute(
            "UPDATE index_state SET recipe = CASE notes WHEN 0 THEN ?1 ELSE min(recipe, ?1) END,"
            " notes = notes + 1, length = length + ?2, words = words + ?3",
            (recipe, entry.length, sum(map(str.isalpha, new_words))),
        )

    def withdraw(self, row: int) -> None:
        """Take a note's terms and cues out, and leave its vectors and learning."""
        self.cues.remove(row)
        execute = self._connection.execute
        for fields in execute("SELECT title, summary, body, marks FROM entries WHERE row = ?", (row,)).fetchall():
            execute(
                "INSERT INTO terms(terms, rowid, title, summary, body, marks) VALUES ('delete', ?, ?, ?, ?, ?)",
                (row, *fields),
            )
            execute("DELETE FROM entries WHERE row = ?", (row,))
            execute("UPDATE index_state SET notes = notes - 1, length = length - ?", (Entry(*fields).length,))

    def remove(self, row: int) -> None:
        self.withdraw(row)
        self.vectors.remove(row)
        self.learnt.remove(row)

    def purge(self) -> None:
        """Leave no word of a removed note in the file. FTS5 only marks deletions until it merges."""
        execute = self._connection.execute
        execute("INSERT INTO terms(terms) VALUES ('rebuild')")
        execute("CREATE VIRTUAL TABLE IF NOT EXISTS temp.live_terms USING fts5vocab(main, terms, row)")
        execute("DELETE FROM vocabulary WHERE word NOT IN (SELECT term FROM temp.live_terms)")
        words = sum(word.isalpha() for (word,) in execute("SELECT word FROM vocabulary"))
        execute("UPDATE index_state SET words = ?", (words,))

    def clear_terms(self) -> None:
        execute = self._connection.execute
        self.cues.clear()
        execute("DELETE FROM entries")
        execute("INSERT INTO terms(terms) VALUES ('delete-all')")
        execute("DELETE FROM vocabulary")
        execute("UPDATE index_state SET notes = 0, length = 0, words = 0")

    def clear(self) -> None:
        self.clear_terms()
        self.vectors.clear()
        self.learnt.clear()

    def known(self, words: Collection[str]) -> set[str]:
        """Those of the words that a note has, or once had."""
        query = "SELECT group_concat(word, ' ') FROM json_each(?) CROSS JOIN vocabulary ON word = value"
        (found,) = self._connection.execute(query, (json.dumps(list(words), ensure_ascii=False),)).fetchall()[0]
        return set(found.split(" ")) if found else set()

    def traits(self) -> frozenset[str]:
        """Those that a note has, or once had."""
        found = self._connection.execute(f"SELECT word FROM vocabulary WHERE word GLOB '{TRAIT}*'")
        return frozenset(word.removeprefix(TRAIT) for (word,) in found)

    def words_like(self, initial: str, patterns: tuple[str, str, str]) -> list[str]:
        """Known words with this first letter that fit one of the GLOB patterns."""
        found = self._connection.execute(
            "SELECT word FROM (SELECT word FROM vocabulary WHERE word >= ?1 || 'a' AND word < ?1 || '{' LIMIT 20000)"
            " WHERE word GLOB ?2 OR word GLOB ?3 OR word GLOB ?4",
            (initial, *patterns),
        )
        return [word for (word,) in found]

    def words_ending(self, prefix: str, ending: str) -> list[str]:
        """Known words with this prefix, then three letters or more, then this ending."""
        found = self._connection.execute(
            "SELECT word FROM (SELECT word FROM vocabulary WHERE word > ?1 AND word < ?1 || '{' LIMIT 20000)"
            " WHERE word GLOB ?1 || '???*' || ?2",
            (prefix, ending),
        )
        return [word for (word,) in found]

    def matching(self, groups: Groups, limit: int, sieve: Sieve | None = None) -> list[int]:
        """The rows of the newest notes that match, in no set order. A limit of -1 is none."""
        if sieve:
            groups = [*groups, *((mark,) for mark in sieve.marks)]
        dates, bounds = _dates(sieve)
        if not groups:
            query = f"SELECT row FROM notes CROSS JOIN entries USING (row) WHERE 1{dates} ORDER BY updated DESC LIMIT ?"
            return self._rows(query, *bounds, limit)
        source = "terms CROSS JOIN notes ON notes.row = terms.rowid" if dates else "terms"
        query = f"SELECT terms.rowid AS row FROM {source} WHERE terms MATCH ?{dates} ORDER BY terms.rowid DESC LIMIT ?"
        # Terms hold no quotation marks, so nothing in one is read as syntax.
        expression = " AND ".join(['("' + '" OR "'.join(group) + '")' for group in groups])
        return self._rows(query, expression, *bounds, limit)

    def sifted(self, rows: Collection[int], sieve: Sieve) -> list[int]:
        dates, bounds = _dates(sieve)
        marks = " AND instr(marks, ?)" * len(sieve.marks)
        query = "SELECT row FROM json_each(?) CROSS JOIN entries ON entries.row = value CROSS JOIN notes USING (row)"
        values = (json.dumps(list(rows)), *(f" {mark} " for mark in sieve.marks), *bounds)
        return self._rows(f"{query} WHERE 1{marks}{dates}", *values)

    def last_row(self) -> int:
        return int(self._connection.execute("SELECT coalesce(max(row), 0) FROM entries").fetchall()[0][0])

    def entries(self, rows: Collection[int]) -> dict[int, Entry]:
        query = f"SELECT row, title, summary, body FROM entries WHERE row IN ({','.join('?' * len(rows))})"
        found = self._connection.execute(query, tuple(rows))
        return {row: Entry(title, summary, body) for row, title, summary, body in found}

    def _rows(self, query: str, *values: object) -> list[int]:
        # As one value, since Python gives up its lock and takes it again for every row that it fetches.
        (rows,) = self._connection.execute(f"SELECT json_group_array(row) FROM ({query})", values).fetchall()[0]
        return _read_array(rows)[0]  # type: ignore[no-any-return]


def _dates(sieve: Sieve | None) -> tuple[str, tuple[float, ...]]:
    if sieve is None or (sieve.since is None and sieve.until is None):
        return "", ()
    return " AND updated BETWEEN ? AND ?", (sieve.since or 0.0, float("inf") if sieve.until is None else sieve.until)
