"""Each folder here holds a store that a release wrote, and that release's export of it. Never change one."""

import json
import shutil
from pathlib import Path

import pytest

from keepline import clock
from keepline.store import schema
from support import KEEPLINE, bound_by_permissions

FIXTURES = sorted(Path(__file__).parent.glob("format-*"))
COMPUTED = {"importance"}


def assert_holds(now, then):
    """A later release may add fields, and must keep every one that there was."""
    if isinstance(then, dict):
        for name in then.keys() - COMPUTED:
            assert_holds(now[name], then[name])
    elif isinstance(then, list):
        for pair in zip(now, then, strict=True):
            assert_holds(*pair)
    else:
        assert now == then


def test_every_format_has_a_fixture():
    assert [fixture.name for fixture in FIXTURES] == [f"format-{n + 1}" for n in range(schema.current_version())]


@pytest.mark.parametrize("fixture", FIXTURES, ids=lambda fixture: fixture.name)
def test_a_released_store_opens_whole(fixture, memory, project, monkeypatch):
    then = json.loads((fixture / "export.json").read_text(encoding="utf-8"))
    monkeypatch.setattr(clock, "now", lambda: clock.from_iso(then["notes"][-1]["updated"]) + 60)
    (project / "relay.py").write_text("PORT = 2525\n\n\ndef send():\n    return PORT\n")
    path = memory.context.store().path
    path.parent.mkdir(parents=True)
    shutil.copy(fixture / "notes.db", path)

    assert_holds(json.loads(memory.ok("memory_export")["content"]), then)
    assert (memory.found("备份"), memory.found("mail relay")) == (["上线流程"], ["Mail relay port"])
    (waiting,) = memory.ok("memory_pending")["suggestions"]
    assert memory.ok("memory_keep", suggestionId=waiting["suggestionId"])["title"] == "Flaky test"
    assert memory.ok("memory_save", title="package manager", summary="pnpm 10")["outcome"] == "updated"
    assert memory.ok("memory_doctor")["problems"] == []


@pytest.mark.parametrize(("folder_mode", "file_mode"), [(0o500, 0o400), (0o500, 0o600), (0o700, 0o400)])
def test_an_older_store_that_is_read_only_can_be_read(memory, project, start_server, folder_mode, file_mode):
    command, path = bound_by_permissions([*KEEPLINE, "lsp"]), memory.context.store().path
    path.parent.mkdir(parents=True)
    shutil.copy(FIXTURES[0] / "notes.db", path)
    path.chmod(file_mode)
    path.parent.chmod(folder_mode)
    server, then = start_server(project, command=command), json.loads((FIXTURES[0] / "export.json").read_bytes())

    assert [hit["title"] for hit in server.call("memory_search", query="mail relay")["hits"]] == ["Mail relay port"]
    assert "Mail relay port" in server.call("memory_recall", message="mail relay")["context"]
    assert server.call("memory_export")["exported"] == len(then["notes"])
    assert "read-only" in server.call("memory_save", title="Later", summary="A note")["row"]
    assert path.read_bytes() == (FIXTURES[0] / "notes.db").read_bytes()
    assert not list(path.parent.glob("backups/*"))
    path.parent.chmod(0o700)
    path.chmod(0o600)
    assert server.call("memory_save", title="Later", summary="A note")["ok"]
