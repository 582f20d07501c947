"""Each folder here holds a store that a release wrote, and that release's export of it. Never change one."""

import json
import shutil
from pathlib import Path

import pytest

from keepline import clock
from keepline.store import schema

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
