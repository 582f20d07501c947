"""The user's own words, when a note's file goes without Keepline."""

import contextlib
import sqlite3

import pytest

from keepline.team import copies
from support import files_holding


def summaries(person, note_id):
    return [version["summary"] for version in person.ok("memory_history", id=note_id)["versions"]]


def shared_after_rewording(person):
    note_id = person.save("Deploy day", "Xylograph Tuesdays")
    person.save("Deploy day", "Thursdays", pinned=True)
    person.ok("memory_share", id=note_id)
    return note_id


@pytest.mark.parametrize("removal", [("clean", "-fd"), ("stash", "-u")])
def test_a_note_that_was_never_committed_is_archived_and_can_be_restored(ann, removal):
    text = ann.file(note_id := ann.share("Deploy day", body="After standup", when=["make deploy"])).read_text()
    ann.write()
    ann.git(*removal)
    assert (ann.team(), ann.found("deploy day"), ann.titles(status="archived")) == ([], [], ["Deploy day"])
    assert not ann.ok("memory_recall", command="make deploy")["hits"]
    ann.ok("memory_restore", id=note_id)
    assert (ann.file(note_id).read_text(), ann.titles(status="all")) == (text, [])


def test_a_note_comes_back_whole_with_its_branch(ann):
    ann.git("switch", "--create", "feature")
    note_id, _ = shared_after_rewording(ann), ann.share("All in git")
    history = summaries(ann, note_id)
    ann.commit()
    ann.git("switch", "main")
    assert (ann.found("deploy day"), ann.titles(status="all")) == ([], ["Deploy day"])
    assert summaries(ann, note_id) == history
    ann.git("switch", "feature")
    note = ann.note(note_id)
    assert (note["scope"], note["status"], note["pinned"]) == ("team", "active", True)
    assert (summaries(ann, note_id), ann.titles(status="all"), ann.changes()) == (history, [], "")


def test_a_colleagues_erasure_leaves_nothing_of_a_note_that_was_shared_as_it_was_written(ann, bob):
    ann.ok("memory_share", id=(note_id := ann.save("Deploy day")))
    ann.push()
    bob.pull()
    bob.ok("memory_erase", id=note_id)
    bob.push()
    ann.pull()
    assert ann.call("memory_get", id=note_id)["code"] == "not_found"


@pytest.mark.parametrize("how", ["by id", "all"])
def test_erasing_reaches_the_copy(ann, home, how):
    ann.file(note_id := shared_after_rewording(ann)).unlink()
    assert ann.ok("memory_erase", **({"id": note_id} if how == "by id" else {"all": True, "scope": "team"}))["erased"]
    ann.close()
    assert files_holding("xylograph", home) == []


def test_a_slip_in_the_file_costs_no_history(ann):
    text = (file := ann.file(note_id := shared_after_rewording(ann))).read_text()
    file.write_text(text.replace("id:", "tags: [a\nid:"))
    assert ann.team() == []
    assert ann.call("memory_restore", id=note_id)["code"] == "conflict"
    file.write_text(text.replace("Thursdays", "Fridays"))
    assert summaries(ann, note_id) == ["Xylograph Tuesdays", "Thursdays", "Thursdays", "Fridays"]


def test_a_removed_worktrees_note_is_archived_before_its_cache_goes(ann, worktree):
    first = worktree("one")
    first.share("Deploy day")
    first.close()
    ann.git("worktree", "remove", "--force", first.root)
    ann.ok("memory_team")
    assert ann.titles(status="archived") == ["Deploy day"]


def test_an_edit_through_keepline_makes_a_file_that_was_written_by_hand_the_users_own(ann):
    ann.write("mail.md", "# Mail relay\n\n> Port 25\n")
    ann.share("Mail relay", "Port 587")
    ann.git("clean", "-fd")
    assert [ann.note("Mail relay")[name] for name in ("status", "summary")] == ["forgotten", "Port 587"]


def test_an_archived_copy_leaves_its_title_free_for_the_users_own_notes(ann):
    shared = ann.share("Deploy day", "Tuesdays")
    ann.commit()
    ann.ok("memory_forget", id=shared)
    ann.git("checkout", ".")
    own = ann.save("Deploy day", "Fridays")
    for title in ("Other", "Deploy day"):
        ann.ok("memory_update", id=own, title=title)
    assert [ann.note(each)["summary"] for each in (shared, own)] == ["Tuesdays", "Fridays"]


def test_the_cache_is_not_locked_while_a_copy_waits_for_the_users_store(ann, monkeypatch):
    cache, keep_copies, free = ann.context.team_cache(), copies.keep_copies, []
    ann.file(ann.share("Deploy day")).unlink()

    def probing(*arguments):
        with contextlib.closing(sqlite3.connect(cache.path, timeout=30)) as other:
            free.append(other.execute("BEGIN IMMEDIATE"))
        keep_copies(*arguments)

    monkeypatch.setattr(copies, "keep_copies", probing)
    assert (ann.titles(status="archived"), len(free)) == (["Deploy day"], 1)


def test_an_edit_of_an_archived_copy_is_in_the_file_that_a_restore_writes(ann):
    (ann.root / "mail.py").write_text("def send():\n    pass\n")
    text = "---\n# Ask first\ntags: [ops]\nfiles: [mail.py#send]\n---\n\n# Mail relay\n\n> Port 25\n"
    file, note_id = ann.write("mail.md", text), ann.note("Mail relay")["id"]
    ann.ok("memory_forget", id=note_id)
    ann.ok("memory_update", id=note_id, summary="Port 587", tags=["mail"])
    ann.ok("memory_restore", id=note_id)
    assert file.read_text() == text.replace("25", "587").replace("ops", "mail")


@pytest.mark.parametrize("how", ["under its name", "with its id"])
def test_another_file_does_not_take_a_forgotten_notes_place(ann, how):
    front = "---\nid: abcd2345\n---\n" * (how == "with its id")
    ann.write("deploy.md", f"{front}# Deploy\n\nBy rsync.\n")
    old, text = ann.note("Deploy")["id"], f"{front}# Helm releases\n\nBy a chart.\n"
    if front:
        file = ann.write("deploy copy.md", text)
    ann.ok("memory_forget", id=old)
    if not front:
        file = ann.write("deploy.md", text)
    new = ann.note("Helm releases")["id"]
    file.write_text(text.replace("chart", "Helm chart"))
    assert (ann.note("Helm releases")["id"], ann.note(old)["title"]) == (new, "Deploy")
    ann.ok("memory_restore", id=old)
    assert ann.team() == ["Deploy", "Helm releases"]
    ann.ok("memory_forget", id=old)
    ann.ok("memory_erase", id=old)
    assert (ann.team(), "Helm chart" in file.read_text()) == (["Helm releases"], True)


def test_erasing_names_a_file_that_it_leaves(ann):
    file = ann.file(note_id := ann.share("Deploy day"))
    file.write_text(file.read_text() + "<<<<<<< HEAD\n")
    assert f"{file.name} has changed since, and stays" in ann.ok("memory_erase", id=note_id)["row"]


def test_a_note_that_is_shared_again_has_its_comments_and_other_keys(ann):
    head = "---\n# after the March incident\nowner: dba\ntags: [old]\n---\n<!-- reviewed yearly -->\n"
    ann.write("mail.md", f"{head}# Mail relay\n\nIt listens on 2525.\n")
    note_id = ann.ok("memory_share", id="Mail relay", scope="workspace")["id"]
    ann.ok("memory_update", id=note_id, body="It listens on 587.", tags=[])
    text = ann.ok("memory_share", id=note_id)["content"]
    assert text.startswith(head.replace("tags: [old]", f"id: {note_id}") + "# Mail relay\n")
    assert (ann.note(note_id)["body"], ann.problems()) == ("It listens on 587.", [])
