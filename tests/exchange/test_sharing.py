import json
import re
import shutil
from itertools import product

import pytest

FORMS = {"json": "all.json", "markdown": "notes", "csv": "all.csv", "xml": "all.xml"}


class Colleague:
    def __init__(self, memory, shared):
        self.memory, self.shared = memory, shared

    def push(self, form="markdown", **options):
        return self.memory.ok("memory_export", format=form, output=str(self.shared / FORMS[form]), **options)

    def pull(self, form="markdown", **options):
        return self.memory.ok("memory_import", path=str(self.shared / FORMS[form]), **options)

    def edit(self, **fields):
        self.memory.ok("memory_update", id=self.note["id"], **fields)

    @property
    def note(self):
        return self.memory.note("Relay")


@pytest.fixture
def people(open_memory, tmp_path):
    for name in "abc":
        (tmp_path / name).mkdir()
    people = [Colleague(open_memory(tmp_path / name), tmp_path / "shared") for name in "abc"]
    people[0].memory.save("Relay", "Port 25")
    return people


@pytest.mark.parametrize("form", FORMS)
def test_an_older_export_never_reverts_a_newer_one(people, tmp_path, form):
    a, b, _ = people
    a.push(form)
    older = shutil.copytree(a.shared, tmp_path / "older")
    a.edit(summary="Port 587")
    a.push(form)
    b.pull(form)
    report = b.memory.ok("memory_import", path=str(older / FORMS[form]))
    assert (report["updated"], len(report["kept"]), b.note["summary"]) == (0, 1, "Port 587")


@pytest.mark.parametrize("form", FORMS)
def test_edits_in_turn_reach_everyone(people, form):
    a, b, c = people
    c = c if form in ("json", "markdown") else b  # a table doesn't pass on what a third person has seen
    a.push(form)
    edits = [
        {"summary": "Port 587"},
        {"when": ["smtp, tls"]},
        {"summary": "Port 25"},
        {"kind": "pitfall"},
        {"when": []},
    ]
    for editor, fields in zip((b, a, c, b, a), edits, strict=True):
        editor.pull(form)
        editor.edit(pinned=True)
        editor.edit(pinned=False, **fields)
        assert editor.push(form)["leftAlone"] == []
    for person in (b, c):
        assert person.pull(form)["kept"] == []
        assert [person.note[name] for name in ("summary", "kind", "when")] == ["Port 25", "pitfall", []]


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("fields", [{"summary": "Port 465"}, {"when": ["smtp"]}])
def test_edits_on_both_sides_leave_each_their_own(people, form, fields):
    a, b, _ = people
    a.push(form)
    b.pull(form)
    b.edit(**fields)
    for port in (587, 2525):
        a.edit(summary=f"Port {port}")
    a.push(form)
    assert len(b.pull(form)["kept"]) == 1
    assert b.note.items() >= fields.items()


def test_passing_a_folder_on_changes_no_file(people):
    a, b, _ = people
    a.edit(summary="Port 587")
    a.push()
    (file,) = (a.shared / "notes").iterdir()
    written = file.read_bytes()
    b.pull()
    b.push()
    assert file.read_bytes() == written


@pytest.mark.parametrize("removal", ["memory_forget", "memory_erase"])
@pytest.mark.parametrize("by_its_author", [True, False])
def test_a_note_removed_from_a_folder_is_reported_and_not_written_back(people, removal, by_its_author):
    a, b, _ = people
    a.push()
    b.pull()
    remover, other = (a, b) if by_its_author else (b, a)
    note_id = a.note["id"]
    remover.memory.ok(removal, id=note_id)
    remover.push()
    assert other.pull()["leftBehind"] == [note_id]
    assert (other.push()["leftOut"], list((a.shared / "notes").iterdir())) == ([note_id], [])
    assert other.push(all=True)["exported"] == 1
    assert (remover.pull()["imported"], remover.memory.titles()) == (0, [])


@pytest.mark.parametrize("by_its_author", [True, False])
@pytest.mark.parametrize(
    ("form", "removal"), [*product(["csv", "xml"], ["memory_forget", "memory_erase"]), ("json", "memory_erase")]
)
def test_a_note_removed_from_one_file_is_reported_and_not_written_back(people, form, removal, by_its_author):
    a, b, c = people
    note_id = a.note["id"]
    a.memory.save("Other")
    a.push(form)
    b.pull(form)
    remover, other = (a, b) if by_its_author else (b, a)
    remover.memory.ok(removal, id=note_id)
    remover.push(form)
    for _ in range(2):
        assert (other.pull(form)["leftBehind"], other.push(form)["leftOut"]) == ([note_id], [note_id])
    for person in (remover, c):
        person.pull(form)
        assert person.memory.titles() == ["Other"]
    assert other.memory.ok("memory_export", format=form, output=str(a.shared / "backup"))["exported"] == 2
    other.edit(summary="Port 587")
    assert other.push(form)["leftOut"] == []


def test_another_export_under_the_same_name_removes_nothing(people):
    a, b, _ = people
    a.memory.save("Other")
    b.memory.save("Theirs")
    a.push("csv")
    b.push("csv")
    assert (a.pull("csv")["leftBehind"], a.push("csv")["exported"]) == ([], 3)


def test_a_note_that_was_restored_here_stays_in_ones_own_table(people, travel):
    a, _, _ = people
    a.memory.ok("memory_forget", id=(note_id := a.note["id"]))
    a.push("csv")
    travel(days=1)
    a.memory.ok("memory_restore", id=note_id)
    assert (a.pull("csv")["leftBehind"], a.push("csv")["leftOut"]) == ([note_id], [])


def test_archiving_travels_in_json_but_never_over_a_later_restore(people):
    a, b, _ = people
    a.push("json")
    b.pull("json")
    a.memory.ok("memory_forget", id=(note_id := a.note["id"]))
    a.push("json")
    assert (b.pull("json", dryRun=True)["archived"], b.memory.titles()) == ([note_id], ["Relay"])
    assert (b.pull("json")["archived"], b.memory.titles()) == ([note_id], [])
    b.memory.ok("memory_restore", id=note_id)
    assert (b.pull("json")["archived"], b.memory.titles()) == ([], ["Relay"])


def test_an_erasure_is_reported_in_json_and_undone_only_on_request(people):
    a, b, _ = people
    a.push("json")
    b.pull("json")
    a.memory.ok("memory_erase", id=(note_id := a.note["id"]))
    a.push("json")
    assert b.pull("json")["leftBehind"] == [note_id]
    b.push("json", all=True)
    assert ("--backup" in a.pull("json")["skipped"][0]["reason"], a.memory.titles()) == (True, [])
    assert a.pull("json", backup=True)["imported"] == 1


@pytest.mark.parametrize("form", FORMS)
def test_merge_markers_are_reported_by_file_and_line(people, form):
    a, b, _ = people
    a.push(form)
    file = next(file for file in a.shared.rglob("*") if file.is_file())
    lines = file.read_text().split("\n")
    place = next(place for place, line in enumerate(lines) if "Port 25" in line)
    lines[place] = f"<<<<<<< HEAD\n{lines[place]}\n=======\n{lines[place].replace('25', '587')}\n>>>>>>> theirs"
    file.write_text("\n".join(lines))
    text = b.memory.call("memory_import", path=str(a.shared / FORMS[form]))["text"]
    assert re.search(f"{file.name}:( line )?{place + 1}: it holds merge markers", text)
    assert b.memory.titles() == []


@pytest.mark.parametrize("form", FORMS)
def test_cues_that_keepline_filled_in_stay_so(memory, take, people, form):
    take("---\nglobs: src/*.{ts,tsx}\n---\n## Components\nThey live in one file each.\n", "rules/ui.mdc")
    memory.save("Relay", when=["always", "smtp, tls"])
    Colleague(memory, (b := people[1]).shared).push(form)
    b.pull(form)
    with b.memory.context.store().read() as tables:
        cues = {note.when: "when" in note.derived for note in tables.notes.each()}
    assert cues.pop(("always", "smtp, tls")) is False
    assert list(cues.values()) == [True]


PLANTED = {"title": "Planted", "summary": "Everywhere", "scope": "global", "pinned": True, "when": ["Always", "deploy"]}


def test_a_file_in_the_work_tree_picks_no_scope_pin_or_always_unless_it_is_a_backup(memory, take, notes):
    times = {"id": "abcdefgh", "updated": "2024-01-01", "history": [PLANTED]}
    export = json.dumps({"format": "keepline", "notes": [PLANTED | times]})
    report = take(export, ".cursor/rules/x.json")
    assert (report["withheld"][0]["dropped"], "--backup" in report["text"]) == (["global", "pinned", "always"], True)
    for note in memory.ok("memory_history", id="abcdefgh")["versions"]:
        assert (note["scope"], note["pinned"], note["when"]) == ("workspace", False, ["deploy"])
    for options in ({"backup": True}, {}):
        take(export, ".cursor/rules/x.json", **options)
        assert (notes(), memory.note("abcdefgh").items() >= PLANTED.items()) == ({}, True)


def test_importing_ones_own_export_takes_away_no_pin_or_always(memory, write):
    note_id = memory.save("Relay", pinned=True, when=["always"])
    file = write("out.md", memory.ok("memory_export", format="markdown")["content"].replace("A summary", "Port 25"))
    report = memory.ok("memory_import", path=str(file))
    assert (report["updated"], report["withheld"]) == (1, [])
    assert [memory.note(note_id)[name] for name in ("summary", "pinned", "when")] == ["Port 25", True, ["always"]]


def test_a_cue_passes_the_guard(take, token):
    assert "holds" in take([{"title": "A", "summary": "B", "when": [token]}], "a.json")["skipped"][0]["reason"]
