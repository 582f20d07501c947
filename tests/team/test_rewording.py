"""What an edit through Keepline leaves alone in a file."""

import pytest

from support import keepline

TITLE, SUMMARY = "# Use [pnpm](https://pnpm.io)\n", "> [!WARNING]\n> Never npm:\n> - it ignores the lock file\n"
BODY = "Ask jane.doe@gmail.com first.\n\nVersion 9.\n"
FILE = "\n".join([TITLE, SUMMARY, BODY])


@pytest.mark.parametrize(
    ("change", "old", "new"),
    [
        ({"body": "Ask [email] first.\n\nVersion 10."}, "Version 9", "Version 10"),
        ({"title": "Package manager"}, TITLE, "# Package manager\n"),
        ({"summary": "Always pnpm"}, SUMMARY, "> Always pnpm\n"),
    ],
)
def test_only_what_was_edited_changes(ann, change, old, new):
    file = ann.write(text=FILE)
    ann.ok("memory_update", id=ann.note(ann.team()[0])["id"], **change)
    assert file.read_text() == FILE.replace(old, new)


def test_going_back_to_a_version_brings_back_the_committed_words(ann):
    ann.write(text=FILE)
    ann.commit()
    note_id = ann.note(ann.team()[0])["id"]
    ann.ok("memory_update", id=note_id, body="Version 10.")
    ann.ok("memory_restore", id=note_id, version=1)
    assert ann.changes() == ""


def test_a_new_tag_and_a_colleagues_new_cue_merge(ann, bob):
    note_id = ann.share("Mail relay")
    ann.push()
    bob.pull()
    ann.ok("memory_update", id=note_id, tags=["mail"])
    bob.ok("memory_update", id=note_id, when=["sendmail"])
    ann.push()
    bob.commit()
    bob.pull()
    assert (bob.note(note_id)["tags"], bob.note(note_id)["when"]) == (["mail"], ["sendmail"])


def test_confirming_an_anchor_that_was_written_by_hand_lets_every_clone_check_it(ann):
    (code := ann.root / "pay.py").write_text("def pay(total):\n    fee = total * 2\n    return charge(fee)\n")
    file = ann.write(text="---\nfiles: [pay.py#pay]\n---\n# Payments\n\nThey are doubled.\n")
    note_id = ann.note("Payments")["id"]
    ann.ok("memory_confirm", id=note_id)
    confirmed = file.read_text()
    ann.ok("memory_confirm", id=note_id)
    assert (file.read_text(), keepline("check", cwd=ann.root).returncode) == (confirmed, 0)
    code.write_text("def pay(order, *, dry=False):\n    with ledger.open() as book:\n        book.post(order)\n")
    assert keepline("check", cwd=ann.root).returncode == 1
