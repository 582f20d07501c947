"""Two people, two stores and real git."""

import subprocess

import pytest

from support import files_holding, keepline

CODE = "def total(items):\n    return sum(item.price for item in items)\n"


def test_edits_in_turn_reach_each_other(ann, bob):
    note_id = ann.share("Deploy day", "Tuesdays")
    ann.push()
    for editor, reader, day in (bob, ann, "Wednesdays"), (ann, bob, "Thursdays"), (bob, ann, "Fridays"):
        editor.pull()
        assert editor.save("Deploy day", day, scope="team") == note_id
        editor.push()
        reader.pull()
        assert reader.note(note_id)["summary"] == day
    assert ann.changes() == bob.changes() == ""


@pytest.mark.parametrize("removal", ["memory_forget", "memory_erase"])
def test_a_deletion_travels_and_does_not_come_back(ann, bob, removal):
    note_id = ann.share("Deploy day")
    ann.push()
    bob.pull()
    assert bob.found("deploy day") == ["Deploy day"]
    ann.ok(removal, id=note_id)
    ann.push()
    bob.pull()
    assert (bob.found("deploy day"), bob.call("memory_get", id=note_id)["code"]) == ([], "not_found")
    bob.share("Another")
    assert len(list(bob.folder.iterdir())) == 1


def test_an_editor_is_told_which_folders_to_watch(ann):
    assert ann.ok("memory_team")["folders"] == []
    ann.folder.mkdir(parents=True)
    assert ann.ok("memory_team")["folders"] == [ann.folder.as_uri()]
    (ann.folder / "ops").mkdir()
    (ann.folder / "ops/deploys.md").write_text("# Deploy day\n\nTuesdays\n")
    assert ann.ok("memory_team")["folders"] == [ann.folder.as_uri(), (ann.folder / "ops").as_uri()]


def test_separate_edits_of_one_note_merge(ann, bob):
    note_id = ann.share("Deploy day", "Tuesdays", body="First\n\nSecond\n\nThird", tags=["ops"])
    ann.push()
    bob.pull()
    ann.ok("memory_update", id=note_id, summary="Thursdays", tags=["ops", "release"])
    ann.push()
    bob.ok("memory_update", id=note_id, body="First\n\nSecond\n\nThird, and last")
    bob.commit()
    bob.pull()
    note = bob.note(note_id)
    assert (note["summary"], note["tags"], note["body"][-8:]) == ("Thursdays", ["ops", "release"], "and last")


def test_a_true_conflict_is_left_out_by_file_and_line_until_it_is_resolved(ann, bob):
    note_id, _ = ann.share("Deploy day", "Tuesdays"), ann.share("Mail relay")
    ann.push()
    bob.pull()
    file = bob.file(note_id)
    ann.ok("memory_update", id=note_id, summary="Thursdays")
    ann.push()
    bob.ok("memory_update", id=note_id, summary="Fridays")
    bob.commit()
    with pytest.raises(subprocess.CalledProcessError):
        bob.pull()
    conflicted = file.read_text()
    ((name, line, reason),) = bob.problems()
    assert (name, conflicted.splitlines()[line - 1], "merge" in reason) == (file.name, "<<<<<<< HEAD", True)
    assert (bob.team(), bob.found("deploy day")) == (["Mail relay"], [])
    assert bob.call("memory_update", id=note_id, summary="Mondays")["code"] == "not_found"
    refused = bob.call("memory_write", title="deploy day", summary="Mondays", scope="team")
    assert (refused["code"], file.name in refused["row"], "merge" in refused["row"]) == ("conflict", True, True)
    assert bob.call("memory_update", id=bob.note("Mail relay")["id"], title="Deploy day")["code"] == "conflict"
    assert (file.read_text(), len(list(bob.folder.iterdir()))) == (conflicted, 2)
    bob.git("checkout", "--theirs", file)
    assert (bob.note(note_id)["summary"], bob.problems()) == ("Thursdays", [])


def test_a_branch_switch_shows_that_branchs_notes_and_keeps_their_use(ann):
    shared = ann.share("Deploy day", "Tuesdays")
    ann.commit()
    ann.git("switch", "--create", "feature")
    added = ann.share("Feature flags", pinned=True)
    ann.ok("memory_update", id=shared, summary="Thursdays")
    ann.ok("memory_read", id=added)
    ann.commit()
    ann.git("switch", "main")
    assert (ann.team(), ann.note(shared)["summary"]) == (["Deploy day"], "Tuesdays")
    ann.git("switch", "feature")
    assert (ann.note(added)["uses"], ann.note(added)["pinned"], ann.note(shared)["summary"]) == (1, True, "Thursdays")


def test_each_worktree_shows_its_own_checkout_under_one_trust(ann, worktree, home):
    note_id = ann.share("Deploy day", "Xylograph Tuesdays")
    ann.commit()
    other = worktree("feature")
    other.ok("memory_update", id=note_id, summary="Xylograph Thursdays")
    other.share("Feature flags")
    assert (ann.team(), ann.note(note_id)["summary"]) == (["Deploy day"], "Xylograph Tuesdays")
    assert other.team() == ["Deploy day", "Feature flags"]

    assert "git's history still has" in ann.ok("memory_erase", id=note_id)["row"]
    assert files_holding("xylograph", home) == []
    assert (ann.team(), other.note(note_id)["summary"]) == ([], "Xylograph Thursdays")


def test_a_removed_worktrees_cache_goes_when_the_next_is_made(ann, worktree, home):
    ann.share("Deploy day")
    ann.commit()
    for branch in ("one", "two"):
        other = worktree(branch)
        assert other.team() == ["Deploy day"]
        other.close()
        ann.git("worktree", "remove", other.root)
    assert len(list(home.glob("workspaces/*/team/*/notes.db"))) == 2


def test_an_untrusted_clone_is_silent_until_the_user_trusts_it(ann, clone, tmp_path):
    note_id = ann.share("Xylograph deploys", when=["always", "make deploy"])
    ann.push()
    eve = clone("eve", trusted=False)

    def heard():
        calls = ({"start": True}, {"command": "make deploy"}, {"message": "xylograph deploys"})
        recalled = [eve.ok("memory_recall", **call)["context"] for call in calls]
        return [
            bool(each)
            for each in (eve.found("xylograph"), eve.team(), eve.call("memory_read", id=note_id)["ok"], *recalled)
        ]

    report = eve.ok("memory_team")
    assert (report["trusted"], report["declined"], report["notes"]) == (False, False, 1)
    assert 'always): "Xylograph deploys"' in report["text"] and report["waiting"][0]["always"]
    assert not any(heard())
    for door in ("memory_save", "memory_suggest", "memory_write"):
        refused = eve.call(
            door, title="Mine", summary="A summary", scope="team", **({"trust": True} if door != "memory_write" else {})
        )
        assert (refused["code"], "keepline team trust" in refused["row"]) == ("untrusted", True)
    assert eve.call("memory_share", id=eve.save("Mine"))["code"] == "untrusted"
    assert eve.call("memory_team", fromModel={"trust": True})["code"] == "invalid"
    assert (files_holding("xylograph", tmp_path / "home-eve"), eve.changes()) == ([], "")

    assert eve.ok("memory_team", trust=True)["trusted"] and all(heard())
    assert eve.ok("memory_team", trust=False)["declined"] and not any(heard())


def test_sharing_a_repositorys_first_note_is_trust_but_only_from_the_user(clone):
    ann = clone("ann", trusted=False)
    assert ann.call("memory_save", title="Alpha", summary="A summary", scope="team")["code"] == "untrusted"
    note_id = ann.save("Alpha")
    ann.ok("memory_share", id=note_id, dryRun=True)
    assert (ann.ok("memory_team")["trusted"], ann.changes()) == (False, "")
    ann.ok("memory_share", id=note_id)
    ann.save("Bravo", scope="team")
    assert (ann.ok("memory_team")["trusted"], ann.team()) == (True, ["Alpha", "Bravo"])


@pytest.mark.parametrize("reason", ["the user said no", "another branch has notes"])
def test_sharing_where_there_are_no_notes_is_not_always_trust(clone, reason):
    ann = clone("ann", trusted=False)
    if reason == "the user said no":
        ann.ok("memory_team", trust=False)
    else:
        ann.git("checkout", "-b", "theirs")
        ann.write()
        ann.commit()
        ann.git("checkout", "main")
    assert ann.call("memory_share", id=ann.save("Mine"))["code"] == "untrusted"
    assert (ann.ok("memory_team")["trusted"], ann.changes(), ann.titles()) == (False, "", ["Mine"])


def test_the_digest_marks_team_notes(ann):
    ann.share("Deploy day", pinned=True)
    ann.share("Mail relay")
    for text in (ann.ok("get_memory_index")["text"], keepline("digest", cwd=ann.root).stdout):
        lines = [line for line in text.splitlines() if "Deploy day" in line or "Mail relay" in line]
        assert len(lines) >= 2 and all("(team)" in line for line in lines)


def test_using_a_note_never_dirties_the_tree(ann, travel, configure):
    configure("max_notes = 1")
    (ann.root / "cart.py").write_text(CODE)
    ann.write()
    note_id = ann.share("Totals", files=["cart.py:1-2"], when=["pytest"], expires="2999-01-01")
    ann.share("Code freeze", expires=ann.ok("get_memory_index")["period"]["end"])
    (ann.root / "cart.py").write_text("import os\n\n" + CODE)
    ann.commit()
    stamps = [file.stat().st_mtime_ns for file in ann.folder.iterdir()]
    travel(days=400)
    for name in ann.team():
        ann.ok("memory_read", id=ann.ok("memory_search", query=name)["hits"][0]["id"])
    assert ann.ok("memory_recall", chat="c", command="npx drizzle-kit push")["hold"]
    ann.ok("memory_update", id=note_id, pinned=True)
    ann.share("Totals")
    for operation in ("memory_tidy", "get_memory_index", "memory_stats", "memory_reindex", "memory_log", "memory_team"):
        ann.ok(operation)
    ann.ok("memory_doctor", repair=True)
    assert ann.team() == ["Schema changes go through migrations", "Totals"]
    ann.close()
    assert (ann.changes(), [file.stat().st_mtime_ns for file in ann.folder.iterdir()]) == ("", stamps)


def test_a_colleagues_copy_points_at_the_same_code_and_goes_outdated_with_it(ann, bob):
    (ann.root / "cart.py").write_text(CODE)
    note_id = ann.save("Totals", files=["cart.py:1-2"])
    (ann.root / "cart.py").write_text("import os\n\n\n" + CODE)
    ann.ok("memory_share", id=note_id)
    (ann.root / "cart.py").write_text("import os\nimport re\n\n\n" + CODE)
    ann.push()
    bob.pull()
    assert bob.note(note_id)["files"] == ["cart.py:5-6"]
    bob.git("switch", "--create", "rewrite")
    (bob.root / "cart.py").write_text("import os\nimport re\n\n\nclass Other:\n    pass\n")
    assert bob.note(note_id)["outdated"]
    assert [each["file"] for each in bob.ok("memory_team")["outdated"]] == [bob.note(note_id)["file"]]
    bob.ok("memory_confirm", id=note_id, files=["cart.py#Other"])
    bob.commit()
    assert "cart.py#Other" in bob.file(note_id).read_text() and not bob.note(note_id)["outdated"]


def test_a_crlf_checkout_reads_the_same_and_stays_crlf(ann, clone):
    note_id = ann.share("Deploy day", body="One\n\nTwo", tags=["ops"])
    ann.push()
    win = clone("win", "--config", "core.autocrlf=true")
    assert win.note(note_id)["body"] == "One\n\nTwo"
    win.ok("memory_update", id=note_id, tags=["ops", "release"])
    win.ok("memory_forget", id=note_id)
    win.ok("memory_restore", id=note_id)
    data = win.file(note_id).read_bytes()
    assert data.count(b"\n") == data.count(b"\r\n") > 5


def test_imported_scopes_never_hold_in_a_colleagues_clone(ann, bob):
    (ann.root / "db.mdc").write_text("---\nglobs: db/**/*.sql\n---\n# Migrations\n\nEach migration has a down step.\n")
    assert ann.ok("memory_import", path="db.mdc", scope="team")["imported"] == 1
    ann.push()
    bob.pull()
    for person in (ann, bob):
        recalled = person.ok("memory_recall", chat="c", edit=["db/v1/a.sql"])
        assert (len(recalled["hits"]), recalled["hold"]) == (1, False)
        assert person.ok("memory_import", path="db.mdc", scope="team")["imported"] == 0
        assert person.changes() == ""


def test_a_moved_file_is_the_same_note(ann):
    note_id = ann.share("Deploy day", pinned=True)
    ann.commit()
    (ann.folder / "ops").mkdir()
    ann.git("mv", ann.file(note_id), ann.folder / "ops" / "deploy.md")
    note = ann.note(note_id)
    assert (note["file"], note["pinned"], note["version"], ann.problems()) == (
        ".keepline/notes/ops/deploy.md",
        True,
        1,
        [],
    )
