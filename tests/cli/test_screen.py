"""What a person sees, through a real pseudo-terminal."""

import json
import shlex

import pytest
from rich.cells import cell_len

from support import repository

LONG = "Force pushing to the shared release and main branches of this repository, by anyone at all, is forbidden"
HOSTILE = "[bold red]x[/] [/nothing] [link=http://example.com]y[/link] :smile: \x1b]0;title\x07\x1b[2J\x9b31m"


def test_search_marks_its_words_and_cuts_nothing(memory, terminal, travel):
    travel(days=-3, hours=-1)
    memory.save("Protected branches", LONG, body="Ask first.\nA hotfix is the one exception.", scope="global")

    screen = terminal("search", "pushed", "branch", "hotfix")

    assert all(part in screen.text for part in (LONG, "global · 3d ago", "› A hotfix is the one exception."))
    assert screen.marked == ["branches", "pushing", "branches", "hotfix"]
    assert "Ask first" not in screen.text


def test_asking_what_is_remembered_lists_notes_and_says_that_there_are_more(memory, terminal):
    for number in range(11):
        memory.save(f"Note {number}")
    text = terminal("search", "what do you remember?").text
    assert ("10 hits" in text, "--limit 50" in text) == (True, True)


def test_chinese_is_marked_and_fits_the_width(memory, terminal, configure):
    configure('language = "zh"')
    summary = "上线之前必须先备份数据库，" * 8
    memory.save("上线流程", summary)

    screen = terminal("search", "怎么备份")

    assert set(screen.marked) == {"备份"}
    assert summary in screen.text.replace(" ", "")
    assert "工作区 · 刚刚" in screen.text
    assert max(map(cell_len, screen.lines)) <= 80


def test_list_has_every_scope_and_says_how_to_go_on(memory, terminal, travel):
    for title, scope in (("Oldest", "workspace"), ("Middle", "global"), ("Newest", "workspace")):
        memory.save(title, scope=scope)
        travel(hours=1)

    first, second = terminal("list", "--limit", 2).text, terminal("list", "--offset", 2).text

    assert first.index("Newest") < first.index("Middle")
    assert ("Oldest" in first, "keepline list --offset 2" in first) == (False, True)
    assert ("Oldest" in second, "Middle" in second) == (True, False)
    assert "Middle" not in terminal("list", "--scope", "workspace").text


def test_read_shows_the_body_as_written_with_cues_and_code(memory, terminal, project):
    (project / "app.py").write_text("retries = 3\n")
    command = "ssh -L 8443:localhost:8443 " + "x" * 80
    memory.save("Tunnel", body=f"<b>Not</b> *rendered*\n\n```\n{command}\n```", when=["ssh -L"], files=["app.py"])
    (project / "app.py").unlink()

    screen = terminal("read", "tunnel")

    assert {"<b>Not</b> *rendered*", command} <= {*screen.lines}
    assert all(part in screen.text for part in ("When ssh -L", "app.py is gone", "outdated", "keepline confirm"))


def test_stats_say_what_recall_showed_and_what_it_cost(memory, terminal):
    memory.save("Package manager", "pnpm, never npm", when=["npm install"])
    assert "keepline setup" in terminal("stats").text
    memory.ok("memory_recall", command="npm install lodash", chat="one")
    chars = memory.ok("memory_stats")["recall"]["chars"]

    text = terminal("stats").text

    assert f"1 note shown 1 time, for {chars} characters; 1 held a call" in text
    assert "Package manager npm install · held" in text
    assert "fileBytes" not in text


def test_a_cue_that_fired_is_listed_and_can_be_dropped(memory, terminal):
    note_id = memory.save("Package manager", "pnpm, never npm", when=["npx", "npm install"])
    memory.ok("memory_recall", command="npx prettier .")
    assert "Package manager npx" in terminal("recall").text
    assert "pnpm, never npm cue: npx" in terminal("recall", "--command", "npx tsc").text
    assert terminal("recall", "--drop", "package manager", "npx").code == 0
    assert memory.note(note_id)["when"] == ["npm install"]


def test_team_notes_are_offered_until_trusted_and_marked_afterwards(terminal, project):
    folder = repository(project) / ".keepline" / "notes"
    folder.mkdir(parents=True)
    (folder / "tabs.md").write_text("---\nwhen: always\n---\n\n# Indentation\n\nTabs in every file.\n")

    assert "keepline team 1 team note to look at and trust" in terminal().text
    assert "keepline team trust" in terminal("search", "indentation").text
    assert "Indentation · always: in every chat Tabs in every file" in terminal("team").text
    assert "Indentation" not in terminal("list").text
    terminal("team", "trust")
    assert "team · " in terminal("list").text
    assert "1 shared with the team" in terminal().text


def test_a_long_command_is_not_folded(run, terminal, tmp_path):
    old = tmp_path / ("a-long-name-" * 8)
    old.mkdir()
    (old / "app.py").write_text("print()\n")
    run("save", "Mail relay", "Port 2525", "--workspace", str(old))
    assert f"  keepline relink {old}" in terminal("--workspace", old.rename(tmp_path / "new")).lines


def test_the_digest_has_every_pinned_note_whole(memory, terminal):
    for number in range(12):
        memory.save(f"Rule {number}", f"{LONG} ({number})", pinned=True)
    text = terminal("digest").text
    assert all(f"{LONG} ({number})" in text for number in range(12))


@pytest.mark.parametrize(
    "command",
    [
        "",
        "list",
        "search smile",
        "read {id}",
        "history {id}",
        "digest",
        "todo",
        "tidy --list",
        "stats",
        "log",
        "recall",
    ],
)
def test_stored_text_is_only_text(memory, terminal, command):
    note = {"body": HOSTILE, "tags": ["[/tag]"], "when": ["[/cue] x"], "pinned": True, "files": ["gone.py"]}
    note_id = memory.save(HOSTILE, HOSTILE, **note)
    memory.ok("add_todo", content=HOSTILE)
    memory.ok("memory_recall", start=True)

    screen = terminal(*command.format(id=note_id).split())

    assert screen.code == 0, screen.raw
    assert all(part in screen.text for part in ("[bold red]x[/] [/nothing]", ":smile:"))
    assert not {"\x1b", "\x07", "\x9b"} & {*screen.text}


@pytest.mark.parametrize("variables", [{"NO_COLOR": "1"}, {"TERM": "dumb"}])
def test_colour_can_be_turned_off(memory, terminal, variables):
    memory.save("Protected branches", LONG)
    coloured, plain = terminal("search", "branches"), terminal("search", "branches", **variables)
    assert ("\x1b[" in coloured.raw, "\x1b" in plain.raw) == (True, False)
    assert plain.text == coloured.text


def test_json_is_plain_in_a_terminal(memory, terminal):
    memory.save("Protected branches", LONG)
    assert json.loads(terminal("search", "branches", "--json").raw)["hits"][0]["title"] == "Protected branches"


def test_only_long_output_is_paged_and_a_missing_pager_loses_nothing(memory, terminal, tmp_path):
    for number in range(10):
        memory.save(f"Note {number}")
    paged = tmp_path / "paged"
    pager = f"cat > {shlex.quote(str(paged))}"

    assert "Note 0" in terminal("list", PAGER=pager).text
    assert not paged.exists()
    assert terminal("list", rows=12, PAGER=pager).text == ""
    assert "Note 0" in paged.read_text()
    assert "Note 0" in terminal("list", rows=12, PAGER="no-such-pager").text
    assert terminal("list", rows=12, PAGER="true").code == 0


def test_the_list_of_sources_ends_with_a_command_that_works(project, terminal, run):
    (project / "AGENTS.md").write_text("## Invoices\n\nInvoices are rendered by the wkhtmltopdf worker.\n")
    offered = terminal("import").lines[-1].partition(": keepline ")[2]
    assert "wkhtmltopdf" in run(*shlex.split(offered))
    assert "--dry-run" not in run("import")
