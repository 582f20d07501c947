import contextlib
import os
import random
import shutil
import sqlite3

import pytest

from keepline import clock
from keepline.store import backups, schema
from keepline.store.database import Store
from keepline.store.tables import Tables
from keepline.wording import Refusal
from support import files_holding

DAMAGE = {
    "cut in half": lambda data: data[: len(data) // 2],
    "header overwritten": lambda data: b"x" * 100 + data[100:],
    "first pages zeroed": lambda data: bytes(3 * 4096) + data[3 * 4096 :],
    "emptied": lambda data: b"",
}


@pytest.fixture
def bodies(memory):
    """Forty notes, of which the day's backup holds the first twenty."""
    saved = {}
    for number in range(40):
        body = f"Body{number} 正文 " * (number * 8)
        saved[memory.save(f"Note {number}", body=body)] = body
        if number == 19:
            memory.close()
            backups.discard_backups(memory.context.store().path)  # the first write may have started one already
            memory.context.store().back_up()
    memory.close()
    return saved


def stored(memory):
    return {note["id"]: note["body"] for note in memory.ok("memory_list", status="all")["notes"]}


def damage(memory, change):
    memory.close()
    path = memory.context.store().path
    path.write_bytes(broken := change(path.read_bytes()))
    return path, broken


@pytest.mark.parametrize("how", DAMAGE)
def test_damage_is_reported_set_aside_and_repaired(memory, bodies, how):
    path, broken = damage(memory, DAMAGE[how])
    refused = memory.call("memory_save", title="After", summary="The damage")
    assert (refused["code"], "damaged" in refused["row"]) == ("storage", True)
    assert [file.read_bytes() for file in backups.damaged_files(path)] == [broken]
    after = memory.save("After", "The damage")
    assert "damaged" in memory.ok("memory_search", query="after")["row"]

    assert memory.ok("memory_doctor", repair=True)["problems"] == []
    found = stored(memory)
    assert found.pop(after) == ""
    assert found.items() <= bodies.items()
    assert set(found) >= set(list(bodies)[:20] if how in ("cut in half", "emptied") else bodies)
    assert memory.found("body7")[0] == "Note 7"


def test_another_programs_writes_are_not_taken_for_damage(memory, open_memory, project):
    """Only SQLite 3.44 and later checks the search index."""
    memory.save("First")
    assert memory.found("first") == ["First"]
    other = open_memory(project)
    for number in range(8):
        other.save(f"Note {number}")
        assert memory.ok("memory_doctor")["problems"] == []
    assert len(memory.titles()) == 9


def test_random_damage_never_stops_a_repair(memory, bodies, tmp_path, long):
    folder, chance = memory.context.store().path.parent, random.Random(1)
    shutil.copytree(folder, tmp_path / "whole")

    def scribble(data):
        start = chance.randrange(len(data) - 600)
        return data[:start] + chance.randbytes(600) + data[start + 600 :]

    for _ in range(300 if long else 8):
        memory.close()
        shutil.rmtree(folder)
        shutil.copytree(tmp_path / "whole", folder)
        damage(memory, scribble)
        assert memory.ok("memory_doctor", repair=True)["problems"] == []
        found = stored(memory)
        assert found.items() >= set(list(bodies.items())[:20])
        assert len(found) >= 30


def test_erasing_reaches_a_file_that_was_set_aside(memory, bodies, home):
    damage(memory, DAMAGE["header overwritten"])
    memory.ok("memory_doctor", repair=True)
    memory.ok("memory_erase", id=list(bodies)[33])
    assert files_holding("Body33", home) == []
    assert len(stored(memory)) == 39


def test_a_deleted_store_comes_back_from_its_backup(memory, bodies):
    memory.context.store().path.unlink()
    assert "missing" in memory.ok("memory_doctor")["row"]
    assert memory.ok("memory_doctor", repair=True)["recovered"] == 20


def test_backups_are_daily_and_rotate(memory, travel):
    for day in range(8):
        for title in (f"Morning {day}", f"Evening {day}"):
            memory.save(title)
            memory.close()
        assert len(backups.backups(memory.context.store().path)) == min(day + 1, backups.KEPT_BACKUPS)
        travel(days=1)


def test_a_migration_is_backed_up_first_and_is_all_or_nothing(memory, monkeypatch):
    memory.save("Mail relay")
    memory.close()
    released = list(schema.MIGRATIONS)

    def add_table(connection):
        connection.execute("CREATE TABLE later (x)")

    monkeypatch.setattr(schema, "MIGRATIONS", [*released, add_table, add_table])  # the second one fails
    assert memory.call("memory_list")["code"] == "storage"
    monkeypatch.setattr(schema, "MIGRATIONS", [*released, add_table])
    assert memory.titles() == ["Mail relay"]
    assert any(f"format{len(released)}" in backup.name for backup in backups.backups(memory.context.store().path))


def test_a_garbled_column_name_is_damage_too(memory, bodies):
    damage(memory, lambda data: data.replace(b"merit REAL", b"merjt REAL"))
    assert "rebuilt" in memory.ok("memory_doctor", repair=True)["row"]
    assert stored(memory) == bodies


def test_a_note_that_only_a_damaged_file_holds_can_be_erased(memory, bodies, home):
    damage(memory, DAMAGE["header overwritten"])
    assert not memory.call("memory_search", query="body7")["ok"]
    memory.ok("memory_erase", id=list(bodies)[27])
    memory.close()
    assert (files_holding("Body27 ", home), len(stored(memory))) == ([], 39)


def test_a_missing_store_is_remarked_on_and_not_exported_as_empty(memory, bodies):
    memory.context.store().path.unlink()
    assert "is missing" in memory.ok("memory_search", query="body7")["row"]
    assert memory.call("memory_export")["code"] == "storage"


def test_an_erasure_that_fails_leaves_the_backups_and_one_that_is_done_says_so(memory, bodies, monkeypatch):
    def disk_is_full(*_):
        raise Refusal("storage", "the disk is full", "磁盘已满")

    with monkeypatch.context() as patch:
        patch.setattr(Tables, "clear", disk_is_full)
        assert not memory.call("memory_erase", all=True, scope="workspace")["ok"]
    assert backups.backups(memory.context.store().path)
    monkeypatch.setattr(Store, "compact", disk_is_full)
    assert memory.ok("memory_erase", id=next(iter(bodies)))["erased"] == 1
    assert "the disk is full" in memory.front.notices[-1]


def spoil(memory, table, record_id, how="substr(document, 1, length(document) - 9)"):
    memory.close()
    with contextlib.closing(sqlite3.connect(memory.context.store().path)) as connection, connection:
        connection.execute(f"UPDATE {table} SET document = {how} WHERE id = ?", (record_id,))


@pytest.mark.parametrize(
    "how",
    [
        "'{'",
        "CAST(x'ff' AS TEXT) || document",
        "json_set(document, '$.title', 5)",
        "json_set(document, '$.tags', 5)",
        "json_set(document, '$.updated', 1798582985662)",
        "json_set(document, '$.created', 'x')",
    ],
)
def test_one_damaged_record_costs_no_other_and_comes_back_from_a_backup(memory, bodies, open_memory, project, how):
    spoil(memory, "notes", list(bodies)[7], how)
    assert memory.found("body8")[0] == "Note 8"
    assert len(stored(memory)) == 39
    memory.save("After")
    assert "is damaged" in open_memory(project).ok("memory_search", query="after")["row"]
    report = memory.ok("memory_doctor", repair=True)
    assert (report["problems"], report["recovered"]) == ([], 1)
    assert stored(memory).items() >= bodies.items()


def test_a_damaged_record_with_no_backup_keeps_its_words_and_can_be_erased(memory, bodies, home):
    note_id, todo_id = list(bodies)[33], memory.ok("add_todo", content="Rotate")["id"]
    for table, record_id in (("notes", note_id), ("events", note_id), ("todos", todo_id)):
        spoil(memory, table, record_id)
    assert memory.ok("memory_doctor")["problems"]
    assert memory.ok("memory_log")["events"]
    assert memory.ok("memory_doctor", repair=True)["problems"] == []
    assert stored(memory) == bodies
    memory.ok("memory_erase", id=note_id)
    memory.close()
    assert files_holding("Body33 ", home) == []


def test_backups_and_expiry_recover_from_a_clock_that_ran_ahead(memory, travel):
    memory.save("Freeze", "Until the launch", expires=clock.to_iso(clock.now() + 30 * clock.DAY))
    travel(days=365)
    for day in range(5):
        travel(days=1)
        memory.save(f"Ahead {day}")
        memory.close()
    assert memory.found("freeze") == []
    travel(days=-369)
    assert memory.found("freeze") == ["Freeze"]
    memory.close()
    assert not backups.backup_is_due(memory.context.store().path)


@pytest.mark.skipif(os.name == "nt", reason="Windows removes no file that is open")
@pytest.mark.parametrize("how", ["deleted", "moved over", "copied over"])
def test_a_store_that_goes_or_goes_back_under_a_running_server_is_noticed_once(memory, home, tmp_path, how):
    memory.save("Relay", "Port 25")
    memory.close()
    path = memory.context.store().path
    older = shutil.copy(path, tmp_path / "older.db")
    memory.save("Relay", "Port 587")
    memory.close()
    assert "replaced" not in memory.ok("memory_list")["row"]
    shutil.rmtree(home) if how == "deleted" else (shutil.move if how == "moved over" else shutil.copy)(older, path)
    rows = [memory.ok("memory_search", query="relay")["row"] for _ in range(2)]
    assert ["deleted or replaced" in row for row in rows] == [True, False]
    assert len(memory.front.notices) == 1


def test_a_reader_elsewhere_makes_no_search_wait_behind_the_use_record(memory, monkeypatch):
    note_id = memory.save("Relay")
    memory.close()
    store = memory.context.store()
    monkeypatch.setattr("keepline.memory.upkeep._BRIEF_WAIT_SECONDS", 0.01)
    monkeypatch.setattr("keepline.store.connection.LOCK_WAIT_SECONDS", 3600)  # a wait would never end
    with contextlib.closing(sqlite3.connect(store.path, isolation_level=None)) as reader:
        reader.execute("BEGIN")
        reader.execute("SELECT * FROM notes").fetchall()
        for _ in range(2):
            assert memory.found("relay") == ["Relay"]
            memory.runtime.usage.flush(store)
    memory.close()
    assert memory.note(note_id)["uses"] == 2
