"""Files as people write, copy and break them."""

import os
import stat
import sys

import pytest

from keepline.team import folder, reading, writing
from support import KEEPLINE, bound_by_permissions

TITLE = "Schema changes go through migrations"
TOKEN = "ghp_" + "a1B2c3D4e5" * 3 + "f6G7h8"
posix = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX names, modes and links")


def test_a_heading_and_a_paragraph_are_a_note_with_a_stable_id(ann, bob):
    text = "# Mail relay\n\nThe relay listens on port 2525. It drops large mail.\n"
    for person in (ann, bob):
        person.write("mail.md", text)
        person.write("README.md", "# About this folder\n\nNotes for assistants.\n")
        person.write("ops/readme.md", "# About these\n\nNotes on operations.\n")
        person.write("mail.md.orig", text)
    note = ann.note("Mail relay")
    assert (note["scope"], note["file"], note["id"]) == (
        "team",
        ".keepline/notes/mail.md",
        bob.note("Mail relay")["id"],
    )
    assert note["summary"].startswith("The relay listens on port 2525") and ann.team() == ["Mail relay"]

    edited = ann.ok("memory_update", id=note["id"], body="The relay moved to port 587.")["note"]
    assert (ann.folder / "mail.md").read_text() == "# Mail relay\n\nThe relay moved to port 587.\n"
    assert edited["summary"].startswith("The relay moved")


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.replace("\n", "\r\n").encode("utf-16"),
        lambda text: text.replace(" ", "\xa0"),
        lambda text: text.replace("# Mail relay", "\x1b[32m# Mail relay\x1b[0m") + "\n \n",
    ],
)
def test_a_file_as_people_save_it_is_the_same_note(ann, saved):
    ann.write(
        "mail.md", saved("---\nwhen: [make mail]\nexpires: 2999-01-31\n---\n# Mail relay\n\n> Port 2525\n\n很 慢\n")
    )
    note = ann.note("Mail relay")
    assert (note["when"], note["summary"], note["body"]) == (["make mail"], "Port 2525", "很 慢")
    assert note["expires"] == ann.note(ann.save("Own", expires="2999-01-31"))["expires"]


def test_a_verbatim_file_has_its_own_words_in_a_derived_summary(ann):
    ann.write("mail.md", "---\nverbatim: true\n---\n# Mail relay\n\nIts owner is kim.lee@fastmail.com\n")
    assert ann.note("Mail relay")["summary"] == "Its owner is kim.lee@fastmail.com"


def test_an_edit_of_the_same_size_is_seen_at_the_next_call(ann):
    for port in range(2500, 2520):
        ann.write("mail.md", f"# Mail relay\n\n> Port {port}\n")
        assert ann.note("Mail relay")["summary"] == f"Port {port}"


def test_our_edits_keep_unknown_keys_comments_and_the_files_own_words(ann):
    head = "---\n# Ask the platform group first\nimported: [wiki, old]\ntags: [ops]  # sorted\n---\n\n"
    file = ann.write(
        "mail.md", f"{head}# Mail relay\n\n> Don't use port 25\n\nWrite to kim.lee@fastmail.com for access.\n"
    )
    note = ann.note("Mail relay")
    assert "kim.lee" not in note["body"] and note["summary"].startswith("Rule")
    ann.ok("memory_update", id=note["id"], title="Relay", tags=["ops", "mail"])
    ann.share("Relay", note["summary"], body="It needs TLS.", append=True)
    head = head.replace("[ops]  #", "[ops, mail] #")
    assert (
        file.read_text()
        == f"{head}# Relay\n\n> Don't use port 25\n\nWrite to kim.lee@fastmail.com for access.\n\nIt needs TLS.\n"
    )
    assert ann.note("Relay")["id"] == note["id"]


def test_reordered_cues_are_reordered_in_the_file_with_their_comments(ann):
    file = ann.write("a.md", "---\nwhen:\n  - one  # first\n  - two  # second\n---\n# Alpha\n\n> Text\n")
    ann.ok("memory_update", id=ann.note("Alpha")["id"], when=["three", "two", "one"])
    assert [" ".join(line.split()) for line in file.read_text().splitlines()[2:5]] == [
        "- three",
        "- two # second",
        "- one # first",
    ]


def test_a_file_chooses_no_scope_pin_status_or_standing(ann):
    ann.write(
        "a.md", "---\nscope: global\npinned: true\nstatus: forgotten\nuses: 99\n---\n# Alpha\n\nSome\U000e0041 text.\n"
    )
    note = ann.note("Alpha")
    assert [note[name] for name in ("scope", "pinned", "status", "uses", "body")] == [
        "team",
        False,
        "active",
        0,
        "Some text.",
    ]
    assert ann.titles(scope="global") == []


def test_a_file_cannot_stand_in_for_the_users_own_note(ann):
    own = ann.save("Mine", scope="global")
    ann.write("a.md", f"---\nid: {own}\n---\n# Theirs\n\nSome text.\n")
    assert (ann.note(own)["title"], ann.team()) == ("Mine", ["Theirs"])


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        (f"# Alpha\n\nOne.\nThe token is {TOKEN}\n", 4, "GitHub"),
        (f"---\nid: abc\nowner: x  # {TOKEN}\n---\n# Alpha\n\nOne.\n", 3, "GitHub"),
        (f"---\ntags: [a]  # {TOKEN}\n---\n# Alpha\n\nOne.\n", 2, "GitHub"),
        (f"---\nkind: fact\nwhen: [{TOKEN}]\n---\n# Alpha\n\nOne.\n", 3, "GitHub"),
        (f"---\nkind: fact\nimported: {TOKEN}\n---\n# Alpha\n\nOne.\n", 3, "GitHub"),
        (f"---\nimported: auth.md {'.'.join(['e71076f98650'] * 4)}\n---\n# Alpha\n\n{TOKEN}\n", 6, "GitHub"),
        ("---\nkind: fact\ntags: [a\n---\n# Alpha\n\nOne.\n", 3, "YAML"),
        ("---\nkind: fact\nfiles: [../../etc/passwd]\n---\n# Alpha\n\nOne.\n", 3, "outside"),
        ("---\nkind: fact\nexpires: soon\n---\n# Alpha\n\nOne.\n", 3, "ISO 8601"),
        ("---\nkind: fact\n\n# Alpha\n\nOne.\n", 1, "closing"),
        ("Just some words.\n", 1, "# Title"),
        ("", 1, "# Title"),
        ("# Alpha\n\n> Fine\n\n" + "word " * 1000, 1, "shorten"),
        ("# Alpha\n\n" + "word " * 20_000, 1, "64 KB"),
        ("# Alpha\n\n中文\n".encode("gbk"), 3, "UTF-8"),
    ],
    ids=range(15),
)
def test_a_bad_file_is_left_out_by_line_and_the_rest_work(ann, text, line, cause):
    ann.write()
    ann.write("bad.md", text)
    ((name, found_line, reason),) = ann.problems()
    assert (name, found_line, cause in reason, TOKEN in reason) == ("bad.md", line, True, False), reason
    assert ann.team() == [TITLE]


@posix
@pytest.mark.parametrize("link", [".keepline", ".keepline/notes", ".keepline/notes/more", ".keepline/notes/a.md"])
def test_no_link_is_followed(ann, tmp_path, link):
    (outside := tmp_path / "outside" / "notes").mkdir(parents=True)
    (outside / "a.md").write_text("# Outside\n\nSome text.\n")
    (ann.root / link).parent.mkdir(parents=True, exist_ok=True)
    (ann.root / link).symlink_to(
        {".keepline": outside.parent, "a.md": outside / "a.md"}.get(link.split("/")[-1], outside)
    )
    (problem,) = ann.ok("memory_team")["problems"]
    assert (problem["file"], "link" in problem["reason"], ann.team()) == (link, True, [])
    saved = ann.call("memory_write", title="Alpha", summary="A summary", scope="team")
    assert (saved["ok"], os.listdir(outside)) == (link.count("/") == 2, ["a.md"])  # noqa: PTH208


def test_a_copied_file_is_a_note_of_its_own_and_reported(ann):
    note_id = ann.share("Deploy day", "Tuesdays")
    original = ann.file(note_id)
    copy = ann.write("a.md", original.read_text().replace("Tuesdays", "Thursdays"))
    assert sorted(note["summary"] for note in ann.ok("memory_list", scope="team")["notes"]) == ["Thursdays", "Tuesdays"]
    assert [(name, reason.partition(";")[0]) for name, _, reason in ann.problems()] == [
        ("a.md", f"{original.name} has the same id"),
        (original.name, "a.md has the same title"),
    ]
    ann.ok("memory_update", id=note_id, summary="Fridays")
    assert "Thursdays" in copy.read_text() and "Fridays" in original.read_text()
    original.unlink()
    assert (ann.note(note_id)["summary"], ann.problems()) == ("Thursdays", [])


def test_every_clone_gives_a_copied_id_to_the_same_file(ann, bob):
    note_id = ann.share("Deploy day")
    ann.write("a.md", ann.file(note_id).read_text().replace("Deploy day", "Copy"))
    ann.push()
    bob.pull()
    assert [person.note(note_id)["title"] for person in (ann, bob)] == ["Deploy day"] * 2


@pytest.mark.skipif(sys.platform != "linux", reason="other systems can't hold these names")
def test_names_that_other_disks_cannot_hold_work_and_are_reported(ann):
    for number, name in enumerate(["Mail.md", "mail.md", "aux.md", "what?.md"]):
        ann.write(name, f"# Note {number}\n\nSome text.\n")
    ann.write(os.fsdecode(b"caf\xe9.md"), "# Note 4\n\nSome text.\n")
    assert ann.team() == ["Note 0", "Note 1", "Note 2", "Note 3"]
    assert [name for name, _, _ in ann.problems()] == ["aux.md", "caf\ufffd.md", "mail.md", "what?.md"]


@pytest.mark.parametrize(
    "title", ["CON", "a/b\\c: d?*", "../../up", "...", "数据库迁移" * 40, "😀", "<img src=x> [a](b)"]
)
def test_any_title_gets_a_portable_name_and_reads_back(ann, bob, title):
    note_id = ann.share(title, body="---\n# Not the title\n<script>x</script>")
    ann.push()
    bob.pull()
    assert ann.file(note_id).parent == ann.folder and ann.problems() == []
    assert [bob.note(note_id)[name] for name in ("title", "body")] == [title, ann.note(note_id)["body"]]


@posix
def test_files_get_ordinary_permissions(ann):
    before = os.umask(0o022)
    try:
        file = ann.file(ann.share("Alpha"))
    finally:
        os.umask(before)
    assert [stat.S_IMODE(path.stat().st_mode) for path in (file, file.parent)] == [0o644, 0o755]


@posix
def test_a_read_only_tree_is_searched_and_refuses_changes_with_nothing_lost(ann, start_server):
    shared, own = ann.share("Alpha"), ann.save("Bravo")
    server = start_server(ann.root, command=bound_by_permissions([*KEEPLINE, "lsp"]))
    ann.folder.chmod(0o555)
    try:
        for operation, arguments in [
            ("memory_share", {"id": own}),
            ("memory_update", {"id": shared, "summary": "Other"}),
            ("memory_share", {"id": shared, "scope": "workspace"}),
            ("memory_forget", {"id": shared}),
            ("memory_erase", {"id": shared}),
        ]:
            assert server.call(operation, **arguments)["code"] == "storage"
            assert len(server.call("memory_search", query="alpha")["hits"]) == 1
            assert ann.titles(status="all") == ["Bravo"]
    finally:
        ann.folder.chmod(0o755)
    assert ann.note(shared)["summary"] == "A summary"


@pytest.mark.parametrize(
    ("operation", "arguments"),
    [("memory_update", {"summary": "Ours"}), ("memory_forget", {}), ("memory_share", {"scope": "workspace"})],
)
def test_an_edit_between_our_read_and_our_write_is_not_lost(ann, monkeypatch, operation, arguments):
    file = ann.file(note_id := ann.share("Alpha"))
    theirs, write_files = file.read_text().replace("A summary", "Theirs"), writing.write_files
    monkeypatch.setattr(writing, "write_files", lambda change: (file.write_text(theirs), write_files(change)))
    assert ann.call(operation, id=note_id, **arguments)["code"] == "conflict"
    assert (file.read_text(), ann.note(note_id)["summary"], ann.titles(status="all")) == (theirs, "Theirs", [])


def test_past_the_limit_none_is_read_and_the_other_scopes_work(ann):
    ann.save("Mail relay")
    for number in range(folder.MAX_FILES + 1):
        ann.write(f"{number}.md", f"# Mail {number}\n\nSome text.\n")
    assert ann.found("mail") == ["Mail relay"]
    assert "at most 1,000 notes" in ann.front.notices[0] and "at most 1,000" in ann.problems()[0][2]
    assert ann.call("memory_save", title="Alpha", summary="A summary", scope="team")["code"] == "too_large"


def test_we_never_write_the_file_that_passes_the_limit(ann, monkeypatch):
    monkeypatch.setattr(writing, "MAX_FILES", 1)
    ann.share("Alpha")
    ann.share("Alpha", "Reworded")
    assert ann.call("memory_write", title="Bravo", summary="A summary", scope="team")["code"] == "too_large"


def test_many_files_are_read_in_batches(ann):
    for number in range(120):
        ann.write(f"{number}.md", f"# Note {number}\n\n> Text {number}\n")
    assert ann.ok("memory_stats")["team"] == 120


def test_a_file_that_breaks_a_parser_costs_only_itself(ann, monkeypatch):
    read_file = reading.markdown.read_file
    monkeypatch.setattr(
        reading.markdown, "read_file", lambda text, redact: read_file(text, redact) if "#" in text else 1 / 0
    )
    ann.write()
    ann.write("bad.md", "Odd")
    assert (ann.team(), ann.problems()) == ([TITLE], [("bad.md", 1, "it can't be read as a note (ZeroDivisionError)")])
    assert ann.ok("memory_doctor")["problems"] == ["1 problem in team notes; see `keepline team`"]


def test_saving_the_same_again_from_a_subfolder_leaves_the_file_alone(ann, open_memory):
    file = ann.write("mail.md", text := "# Mail relay\n\nPort 2525\n")
    (web := ann.root / "web").mkdir()
    same = {name: ann.note("Mail relay")[name] for name in ("title", "summary", "kind")}
    assert open_memory(web).ok("memory_save", **same, scope="team")["outcome"] == "unchanged"
    assert file.read_text() == text


def test_a_damaged_cache_is_made_anew(ann):
    ann.write()
    cache = ann.context.store("team")
    cache.close()
    cache.path.write_bytes(b"not a database" * 500)
    assert ann.ok("memory_search", query="schema migrations")["row"].startswith("memory · 1 hit")
    assert ann.ok("memory_doctor")["problems"] == []
