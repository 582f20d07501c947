"""A rule file imported as team notes."""

from support import keepline

RULES = "## Testing\nVitest runs the unit tests.\n\n## Ports\nThe mail relay of the shop listens on 2525.\n"


def take(person, text=RULES, **options):
    (person.root / "AGENTS.md").write_text(text)
    return person.ok("memory_import", **{"path": "AGENTS.md", "scope": "team"} | options)


def test_a_changed_rule_rewrites_its_file(ann):
    take(ann)
    ann.commit()
    assert take(ann, RULES.replace("2525", "587"))["updated"] == 1
    assert (len(ann.changes().splitlines()), "587" in ann.file("Ports").read_text()) == (2, True)


def test_colleagues_who_import_a_changed_file_in_turn_update_its_notes(ann, bob):
    take(ann)
    for person, port in (bob, "587"), (ann, "465"), (bob, "25"):
        (ann if person is bob else bob).push()
        person.pull()
        report = take(person, RULES.replace("2525", port))
        assert (report["imported"], report["updated"], report["kept"]) == (1, 1, [])
        assert person.note("Ports")["body"].endswith(f"listens on {port}.")
    assert take(bob, RULES.partition("## Ports")[0])["leftBehind"] == [bob.note("Ports")["id"]]


def test_the_rule_file_can_be_deleted_once_it_is_imported(ann, bob):
    take(ann, f"# AGENTS.md\n\n{RULES}")
    ann.push()
    bob.pull()
    assert ("AGENTS.md" in bob.note("Ports")["body"], bob.note("Ports")["files"]) == (True, [])
    bob.git("rm", "AGENTS.md")
    assert (bob.note("Ports")["outdated"], keepline("check", cwd=bob.root).returncode) == (False, 0)


def test_a_rule_file_outside_the_work_tree_is_not_named(ann, tmp_path):
    (file := tmp_path / "private-rules.md").write_text(RULES)
    ann.ok("memory_import", path=str(file), scope="team")
    assert "private-rules" not in ann.file("Ports").read_text()


def test_files_that_were_cleaned_away_are_imported_again(ann):
    take(ann, RULES.replace("2525", "587"))
    take(ann)
    ann.git("clean", "-fd")
    assert (ann.titles(status="all"), take(ann)["imported"]) == ([], 2)


def test_a_colleagues_import_keeps_a_note_that_was_edited(ann, bob):
    take(ann)
    ann.file("Ports").write_text(ann.file("Ports").read_text() + "\nIt needs TLS.\n")
    ann.push()
    bob.pull()
    report = take(bob, RULES.replace("2525", "587") + "## Style\nTabs.\n")
    assert (report["imported"], report["unchanged"], [each["title"] for each in report["kept"]]) == (1, 1, ["Ports"])
    assert bob.team() == ["Ports", "Style", "Testing"]


def test_undoing_removes_the_files_and_a_forgotten_note_stays_forgotten(ann):
    take(ann)
    ann.ok("memory_import", undo="last")
    assert list(ann.root.glob(".keepline/notes/*.md")) == []
    assert take(ann)["imported"] == 2
    ann.ok("memory_forget", id=ann.note("Ports")["id"])
    assert (take(ann)["imported"], ann.team()) == (0, ["Testing"])


def test_a_dry_run_writes_no_file(ann):
    assert [note["scope"] for note in take(ann, dryRun=True)["notes"]] == ["team", "team"]
    assert not ann.folder.exists()


def test_copies_from_an_earlier_import_of_ones_own_are_named(ann):
    take(ann, scope="workspace")
    assert len(take(ann)["ownCopies"]) == 2


def test_importing_the_work_tree_leaves_the_teams_notes_alone(ann):
    ann.share("Deploy day")
    ann.write()
    assert ann.ok("memory_import", path=".", dryRun=True)["notes"] == []
