"""A disk or a lock that refuses: a clear refusal, nothing overwritten, and recovery once the cause is gone."""

import contextlib
import sqlite3
import sys

import pytest

from keepline.store.connection import connect, patiently
from support import KEEPLINE, bound_by_permissions

NOTE = {"title": "Second", "summary": "Written under a fault", "body": "words " * 600}


@pytest.fixture
def store_file(memory):
    memory.save("Mail relay")
    memory.close()
    return memory.context.store().path


@contextlib.contextmanager
def locked(store_file):
    with contextlib.closing(sqlite3.connect(store_file, isolation_level=None)) as other:
        other.execute("BEGIN IMMEDIATE")
        yield


def assert_refused_then_recovers(server, words, lift):
    refused = server.call("memory_save", **NOTE)
    assert refused["code"] == "storage"
    assert words in refused["row"]
    assert server.call("memory_search", query="mail relay")["hits"]
    lift()
    assert server.call("memory_save", **NOTE)["outcome"] == "created"
    assert server.call("memory_doctor")["problems"] == []


@pytest.mark.skipif(sys.platform != "linux", reason="it limits another process's file size")
def test_a_full_disk(store_file, start_server, project):
    import resource

    server = start_server(project)

    def limit(size):
        resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (size, resource.RLIM_INFINITY))

    limit(8192)
    assert_refused_then_recovers(server, "full", lambda: limit(resource.RLIM_INFINITY))


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no mode bits")
def test_a_read_only_folder(store_file, start_server, project):
    command = bound_by_permissions([*KEEPLINE, "lsp"])

    def allow(folder_mode, file_mode):
        store_file.parent.chmod(folder_mode)
        store_file.chmod(file_mode)

    allow(0o500, 0o400)
    assert_refused_then_recovers(start_server(project, command=command), "read-only", lambda: allow(0o700, 0o600))


def test_a_lock_held_too_long(store_file, memory, monkeypatch):
    suggestion_id = memory.ok("memory_suggest", title="Draft", summary="Waiting")["suggestionId"]
    memory.close()
    with locked(store_file), monkeypatch.context() as patch:
        patch.setattr("keepline.store.connection.LOCK_WAIT_SECONDS", 0.1)
        refused = memory.call("memory_keep", suggestionId=suggestion_id)
    assert (refused["code"], "locked" in refused["row"]) == ("storage", True)
    assert memory.ok("memory_keep", suggestionId=suggestion_id)["outcome"] == "created"


def test_a_writer_waits_its_turn_while_others_commit(store_file, monkeypatch):
    monkeypatch.setattr("keepline.store.connection.LOCK_WAIT_SECONDS", 0.01)
    with contextlib.closing(connect(store_file)) as ours, contextlib.closing(connect(store_file)) as others:
        others.execute("PRAGMA locking_mode = EXCLUSIVE")  # so that we lose every race
        turns = [1, 2, 3, 4]

        def try_again():
            if turns:
                others.execute("INSERT INTO meta VALUES (?, '')", (f"turn {turns.pop()}",))
            else:
                others.close()
            ours.execute("BEGIN IMMEDIATE")

        patiently(try_again, file=store_file)
        assert ours.in_transaction and not turns


def test_a_call_that_waits_holds_up_no_other(store_file, start_server, project):
    server = start_server(project)
    with locked(store_file):
        command = {"command": "keepline.memory_save", "arguments": [NOTE]}
        server.send({"id": "waiting", "method": "workspace/executeCommand", "params": command})
        assert server.call("memory_search", query="mail relay")["hits"]
        assert server.call("memory_list")["total"] == 1
        assert server.call("memory_save", **NOTE, scope="global")["ok"]
        assert not any(message.get("id") == "waiting" for message in server.received)
    assert server.reply_to("waiting")["result"]["outcome"] == "created"


def test_a_store_from_a_newer_version_is_left_untouched(store_file, memory):
    def set_version(number):
        with contextlib.closing(sqlite3.connect(store_file)) as other:
            (before,) = other.execute("PRAGMA user_version").fetchone()
            other.execute(f"PRAGMA user_version = {number}")
        return before

    ours, written = set_version(999), store_file.read_bytes()
    for operation, arguments in (
        ("memory_save", NOTE),
        ("memory_search", {"query": "mail"}),
        ("memory_erase", {"all": True, "scope": "workspace"}),
    ):
        refused = memory.call(operation, **arguments)
        assert (refused["code"], "newer version" in refused["row"]) == ("storage", True)
    assert store_file.read_bytes() == written
    set_version(ours)
    assert memory.found("mail relay") == ["Mail relay"]


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no mode bits")
def test_every_file_is_for_its_owner_alone(store_file, home):
    paths = [home, *home.rglob("*")]
    assert any(path.parent.name == "backups" for path in paths)
    assert [path for path in paths if path.stat().st_mode & 0o077] == []
