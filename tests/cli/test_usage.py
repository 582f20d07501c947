"""Finding one's way: the bare command, help, slips, and naming a note."""

import shlex

import pytest

from keepline.cli.help import GROUPS
from keepline.cli.parser import NAMES, command_named, parse
from keepline.wording import for_shell


def test_the_bare_command_shows_the_state_and_what_is_of_use_in_it(run, project):
    empty = run()
    assert all(part in empty for part in (str(project), "0 notes", "keepline import", "keepline setup"))
    assert "keepline pending" not in empty

    run("save", "Tone", "Short answers", "--scope", "global")
    run("suggest", "Flaky test", "A frozen clock")
    busy = run("--workspace", str(project))
    assert all(part in busy for part in ("1 global", "1 suggestion to keep", "keepline search"))
    assert "keepline import" not in busy
    assert run("--json")["global"] == 1


def test_the_bare_command_offers_the_notes_of_a_renamed_folder(run, tmp_path):
    old, new = tmp_path / "old name", tmp_path / "new name"
    old.mkdir()
    (old / "app.py").write_text("print()\n")
    run("save", "Mail relay", "Port 2525", "--workspace", str(old))
    old.rename(new)
    assert f"keepline relink {for_shell(str(old))}  bring 1 note" in run("--workspace", str(new))


def test_help_has_every_command_in_one_group_and_fits_the_screen(run):
    grouped = [name for names in GROUPS.values() for name in names]
    assert sorted(grouped) == sorted(NAMES)
    overview = run("--help")
    assert all(f"\n  {name} " in overview for name in NAMES)
    assert max(map(len, overview.splitlines())) <= 80
    assert run("help", "save") == run("save", "--help")
    assert 'examples:\n  keepline save "' in run("help", "save")


def test_help_and_slips_follow_the_language(run, configure):
    configure('language = "zh"')
    assert "查找笔记\n  status" in run("--help")
    assert "归档笔记" in run("forget", "--help")
    assert "你是不是想用" in run("serach", code=2)


@pytest.mark.parametrize("name", NAMES)
def test_every_example_parses(name):
    for example in command_named(name).examples:
        words = shlex.split(example.partition(" < ")[0].partition(" > ")[0])
        assert parse([name, *words]).command.name == name


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("serach x", "keepline search"),
        ("LIST", "keepline list"),
        ("rm x", "keepline forget\n  keepline erase"),
        ("help serach", "keepline search"),
        ("--verison", "keepline --version"),
        ("--json list", "keepline list --json"),
        ("list --limt 3", "--limit"),
        ("list --lim=3", "--limit"),
        ("list -json", "--json"),
        ("save OnlyATitle --tags x", "--tag"),
        ("list --status forgoten", "forgotten"),
        ("todo ad x", "add"),
        ("setup cluade", "claude-code"),
    ],
)
def test_a_slip_gets_a_suggestion(run, typed, meant):
    assert f"Did you mean this?\n  {meant}\n" in run(*typed.split(), code=2)


@pytest.mark.parametrize("typed", ["xyzzy", "list --xyzzy", "list --status xyzzy", "read -- --jsno two"])
def test_a_word_like_nothing_gets_no_guess(run, typed):
    assert "Did you mean" not in run(*typed.split(), code=2)


def test_a_title_or_a_prefix_goes_wherever_an_id_does(run, memory):
    note_id = memory.save("Package manager", "pnpm 9")
    for name in ("package MANAGER", note_id[:4]):
        for command in (["read"], ["update", "--pin"], ["history"], ["confirm"], ["forget"], ["restore"]):
            assert "Package manager" in run(command[0], name, *command[1:])
    run("todo", "add", "Upgrade", "--note", "Package manager")
    assert memory.ok("list_todos")["todos"][0]["memoryId"] == note_id
    run("todo", "done", "upgrade")
    run("suggest", "Staging port", "Staging is on 8443")
    assert "Staging port" in run("keep", "staging port")
    run("save", "Installer", "Bun", "--replaces", "Package manager")
    assert memory.titles(status="superseded") == ["Package manager"]


def test_erase_takes_a_title_but_no_prefix(run, terminal, memory):
    note_id = memory.save("Package manager")
    run("erase", note_id[:7], "--yes", code=1)
    assert terminal("erase", note_id[:7], keys=["y"]).code == 1
    assert terminal("erase", "Package manager", keys=["y"]).code == 0
    assert memory.titles(status="all") == []


def test_several_notes_are_forgotten_and_restored_at_once(run, memory):
    first = memory.save("First")
    memory.save("Second")
    memory.save("Third")
    assert run("forget", first, "Nothing", "Second", "First", code=1).count("archived") == 2
    assert memory.titles() == ["Third"]
    assert [result["title"] for result in run("restore", "First", "Second", "--json")["results"]] == ["First", "Second"]
    assert "one note" in run("restore", "First", "Second", "--version", "1", code=2)


def test_a_name_that_fits_two_notes_stops_the_command_before_it_acts(run, memory):
    ids = memory.save("Tone"), memory.save("Tone", scope="global")
    memory.save("Other")
    refusal = run("forget", "Other", "Tone", code=1)
    assert all(note_id in refusal for note_id in ids)
    assert memory.titles(status="archived", scope="all") == []
