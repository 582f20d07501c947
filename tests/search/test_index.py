"""The index as derived data, and search in a store too large to read whole."""

import zlib
from pathlib import Path

import pytest

from keepline import clock
from keepline.memory.change import put_note
from keepline.model import Note
from keepline.search import indexing
from keepline.search.neighbours import neighbours
from keepline.text import lexicon
from keepline.text.stemming import stem
from support import files_holding

AREAS = ("billing", "ledger", "signup", "catalog", "survey")
PARTS = ("importer", "replica", "bucket", "scheduler", "dashboard", "webhook", "sidecar")


@pytest.fixture
def crowded(memory):
    """The notes that tests look for are the oldest, behind 2,000 that share their words."""
    notes = [
        Note("oldest", "Ledger signup sidecar bucket", "A service like no other"),
        Note("titled", "Service", "Nothing more"),
        Note("rare", "Quokka", "The billing service importer", kind="pitfall"),
        *(Note(f"q{number}", f"Quokka {number}", "Another service") for number in range(40)),
        *(
            Note(f"n{number}", f"Entry {number}", f"The {AREAS[number % 5]} {PARTS[number % 7]} service")
            for number in range(2000)
        ),
    ]
    with memory.context.store().write() as tables:
        for note in notes:
            put_note(tables, note._replace(last_used=clock.now(), updated=clock.now()))
    return memory


def test_a_crowded_store(crowded):
    def first(query, **filters):
        return crowded.ok("memory_search", query=query, **filters)["hits"][0]["id"]

    assert first("bucket for the signup ledger sidecar") == "oldest"
    assert first("service") == "titled"
    assert first("importer of quokka billing") == "rare"
    assert first("billing service", kind="pitfall") == "rare"
    assert first("entry 7") == "n7"
    unbounded = crowded.ok("memory_search", query="service", limit=9999)
    assert len(unbounded["hits"]) <= 6
    assert unbounded["chars"] <= 400
    assert "no match" in crowded.ok("memory_search", query="what is the capital of France")["row"]

    with crowded.context.store().read() as tables:
        again = Note("new", "Ledger signup sidecar bucket", "The same service again")
        assert neighbours(tables, again, 3)[0].id == "oldest"
        assert "oldest" not in [note.id for note in neighbours(tables, tables.notes.get("oldest"), 3)]


def test_an_index_from_an_older_release_is_rebuilt(memory, monkeypatch):
    with monkeypatch.context() as older:
        older.setattr(indexing, "RECIPE", indexing.RECIPE - 1)
        older.setattr(lexicon, "english_concepts", lambda stems: ())
        memory.save("Rollback", "Previous image")
        assert memory.found("回滚") == []
    memory.save("Unrelated", "Saved after the upgrade")
    assert memory.found("回滚") == ["Rollback"]


def test_a_changed_lexicon_needs_a_new_recipe():
    text = Path(lexicon.__file__).with_name("lexicon.txt").read_text(encoding="utf-8")
    assert (indexing.RECIPE, zlib.crc32(text.encode())) == (4, 2233224518)


def test_reindexing_restores_a_lost_index(memory):
    memory.save("Mail relay", "Port 2525")
    with memory.context.store().write() as tables:
        tables.index.clear()
    assert memory.found("relay") == []
    assert memory.ok("memory_reindex")["embedded"] == 0
    assert memory.found("relay") == ["Mail relay"]


def test_erasing_leaves_no_term_behind(memory, home):
    note_id = memory.save("Codename", "xylograph")
    memory.save("Codename", "quetzalcoatl")
    memory.save("Survivor", "Hydration mismatch")
    memory.ok("memory_erase", id=note_id)
    assert files_holding("ylograph", home) == files_holding("uetzalcoatl", home) == []
    assert memory.found("hydartion") == ["Survivor"]


@pytest.mark.parametrize(
    "words",
    [
        "migrate migrates migrated migrating migration migrations",
        "cache caches cached caching",
        "retry retries retried retrying",
        "run runs running ran",
        "dependency dependencies",
        "deploy deploys deployed deployment",
        "serialize serialise serialization serializer",
        "add added adding",
    ],
)
def test_forms_of_a_word_share_a_stem(words):
    assert len(set(map(stem, words.split()))) == 1


@pytest.mark.parametrize(("one", "other"), [("pip", "pipe"), ("string", "str"), ("server", "serve"), ("tls", "tl")])
def test_different_words_do_not(one, other):
    assert stem(one) != stem(other)
