"""Another program acts in the middle of work that spans two stores."""

import contextlib
import sqlite3
from itertools import permutations

import pytest

from keepline.memory import edit, save
from support import repository


@pytest.fixture
def pair(open_memory, project):
    one, other = open_memory(repository(project)), open_memory(project)
    one.ok("memory_team", trust=True)
    return one, other


@pytest.fixture
def once_copied(monkeypatch):
    """Runs a job when a move has written its copy, and has yet to remove the original."""

    def run(job):
        finish = edit._finish_move

        def interrupted(*arguments):
            monkeypatch.setattr(edit, "_finish_move", finish)
            job()
            finish(*arguments)

        monkeypatch.setattr(edit, "_finish_move", interrupted)

    return run


def everything(memory):
    notes = memory.ok("memory_list", scope="all", status="all")["notes"]
    return [(note["scope"], note["status"], note["body"]) for note in notes]


# Another call meets the team's note first, then the workspace's, then the global one.
@pytest.mark.parametrize(
    ("source", "target", "ends_in"),
    [
        ("workspace", "global", "workspace"),
        ("team", "workspace", "team"),
        ("workspace", "team", "team"),
        ("global", "workspace", "workspace"),
    ],
)
def test_an_edit_in_the_middle_of_a_move_stands(pair, once_copied, source, target, ends_in):
    mover, other = pair
    note_id = mover.save("Deploy day", body="Monday", scope=source)
    once_copied(lambda: other.ok("memory_update", id=note_id, body="Friday"))
    moved = mover.call("memory_update", id=note_id, scope=target)
    assert moved.get("code") == (None if ends_in == target else "conflict")
    assert everything(mover) == [(ends_in, "active", "Friday")]


@pytest.mark.parametrize(("source", "target"), list(permutations(["workspace", "global", "team"], 2)))
def test_a_note_that_is_forgotten_in_the_middle_of_a_move_is_not_lost(pair, once_copied, source, target):
    mover, other = pair
    note_id = mover.save("Deploy day", body="Monday", scope=source)
    once_copied(lambda: other.ok("memory_forget", id=note_id))
    mover.call("memory_update", id=note_id, scope=target)
    assert {body for _, _, body in everything(mover)} == {"Monday"}


@pytest.mark.parametrize("scope", ["team", "global"])
def test_the_same_move_made_twice_at_once_leaves_one_note(pair, once_copied, scope):
    mover, other = pair
    note_id = mover.save("Deploy day", body="Monday")
    once_copied(lambda: other.ok("memory_update", id=note_id, scope=scope))
    mover.ok("memory_update", id=note_id, scope=scope)
    assert everything(mover) == [(scope, "active", "Monday")]


@pytest.mark.parametrize("how", ["share", "keep"])
def test_the_users_store_is_free_while_the_teams_is_written(pair, monkeypatch, how):
    """Forgetting a team note holds the team's lock and waits for this one."""
    memory, _ = pair
    note_id = memory.save("Deploy day")
    waiting = memory.ok("memory_suggest", title="Flaky test", summary="Freeze the clock", scope="team")
    module, name = (edit, "_edited") if how == "share" else (save, "_write")
    step, locked = getattr(module, name), []

    def probing(*arguments):
        with contextlib.closing(sqlite3.connect(memory.context.store().path, timeout=30)) as other:
            locked.append(other.execute("BEGIN IMMEDIATE"))
        return step(*arguments)

    monkeypatch.setattr(module, name, probing)
    memory.ok(f"memory_{how}", **({"id": note_id} if how == "share" else {"suggestionId": waiting["suggestionId"]}))
    assert len(locked) == len(memory.titles(scope="team")) == 1
