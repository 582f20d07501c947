"""`when`, `append` and `replaces`, at each door that a note comes through."""

import pytest

from support import files_holding, keepline, repository

NOTE = {"title": "Package manager", "summary": "pnpm, never npm"}
CUES = ["npm install", "src/**/*.{ts,tsx}", "Cannot find module, exiting"]
TOKEN = "ghp_" + "a1B2c3D4e5" * 3 + "f6G7h8"


def cues(memory, note_id):
    return list(memory.context.find(note_id).when)


@pytest.mark.parametrize("door", ["memory_save", "memory_write", "memory_remember", "memory_update", "memory_suggest"])
def test_each_door_stores_cues_as_written_and_guards_them(memory, door):
    given = {"memory_remember": {"text": "pnpm it is"}, "memory_update": {"id": memory.save("Other")}}.get(door, NOTE)
    for bad, code in ([f"login {TOKEN}"], "secret"), (["x" * 201], "too_large"), (list(range(21)), "too_large"):
        assert memory.call(door, **given, when=bad)["code"] == code
    result = memory.ok(door, **given, when=CUES)
    if door == "memory_suggest":
        assert memory.ok("memory_pending")["suggestions"][0]["when"] == CUES
        result = memory.ok("memory_keep", suggestionId=result["suggestionId"])
    assert cues(memory, result.get("id") or given["id"]) == CUES


@pytest.mark.parametrize(
    ("given", "stored"), [("a, b，c", ["a, b，c"]), ('["a, b", "c"]', ["a, b", "c"]), ("[id].tsx", ["[id].tsx"])]
)
def test_a_bare_string_is_one_cue(memory, given, stored):
    assert cues(memory, memory.save("Alpha", when=given)) == stored


def test_cues_have_a_history_and_are_erased(memory, home):
    note_id = memory.save("Alpha", when=["xylograph push"])
    assert memory.ok("memory_save", title="Alpha", summary="A summary", when=[])["outcome"] == "unchanged"
    assert memory.ok("memory_update", id=note_id, when=None)["note"]["version"] == 2
    assert cues(memory, note_id) == []
    memory.ok("memory_restore", id=note_id, version=1)
    assert cues(memory, note_id) == ["xylograph push"]
    memory.ok("memory_erase", id=note_id)
    memory.close()
    assert files_holding("xylograph", home) == []


def test_a_pattern_in_files_is_a_cue_from_the_root(open_memory, project):
    (web := repository(project) / "web").mkdir()
    (project / "a.cc").write_text("int x;\n")
    at_root, in_web = open_memory(project), open_memory(web)
    note_id = at_root.save("Alpha", files=["**/*.sql", "a.cc", "db/{a,b}.py", "**/*"], when=["psql"])
    assert (cues(at_root, note_id), at_root.note(note_id)["files"]) == (["psql", "**/*.sql", "db/{a,b}.py"], ["a.cc"])
    given = ["*.css", "src\\*.ts", "../api/**", str(project / "docs" / "*.md")]
    assert cues(in_web, in_web.save("Bravo", files=given)) == ["web/**/*.css", "web/src/*.ts", "api/**", "docs/*.md"]
    assert cues(at_root, at_root.save("Charlie", files=["a.cc#operator*"])) == []


def test_always_works_at_once_in_a_workspace_note_or_from_the_user(memory):
    for result in (
        memory.ok("memory_save", **NOTE, when="always"),
        memory.ok("memory_write", **NOTE, when="always", scope="global"),
    ):
        assert cues(memory, result["id"]) == ["always"] and "every chat" in result["row"] and "asked" not in result


def test_a_models_global_always_waits_for_keep(memory, configure):
    configure("suggestions = false")
    asked = NOTE | {"when": ["Always", "npm"], "scope": "global"}
    memory.ok("memory_save", **asked)
    again = memory.ok("memory_save", **asked)
    assert (cues(memory, again["id"]), again["asked"]) == (["npm"], True)
    (waiting,) = memory.ok("memory_pending")["suggestions"]
    assert (waiting["suggestionId"], waiting["summary"]) == (again["suggestionId"], NOTE["summary"])
    assert "every chat of every project" in waiting["row"]

    assert memory.ok("memory_keep", suggestionId=waiting["suggestionId"])["id"] == again["id"]
    assert cues(memory, again["id"]) == ["npm", "always"]
    assert "asked" not in memory.ok("memory_save", **NOTE, scope="global", body="More")
    reworded = memory.ok("memory_save", title=NOTE["title"], summary="Other words", scope="global")
    assert (cues(memory, again["id"]), reworded["asked"]) == (["npm"], True)
    memory.ok("memory_erase", id=again["id"])
    assert memory.ok("memory_pending")["suggestions"] == []
    assert memory.call("memory_keep", suggestionId=reworded["suggestionId"])["code"] == "not_found"


def test_a_model_cannot_keep_its_own_suggestion_of_a_global_always(memory):
    memory.ok("memory_suggest", **NOTE, when=["always"], scope="global")
    saved = memory.ok("memory_save", **NOTE)
    assert (memory.note(saved["id"])["scope"], cues(memory, saved["id"])) == ("global", [])


def test_append_adds_once_and_within_the_limit(memory):
    note_id = memory.save("Style", body="- One", tags=["a"], when=["lint"], append=True)
    more = {"title": "Style", "summary": "A summary", "append": True}
    outcomes = [memory.ok("memory_save", **more, body="- Two", tags=["b"], when=["fmt"])["outcome"] for _ in "12"]
    memory.ok("memory_write", **more, body="Why: taste.")
    assert memory.call("memory_save", **more, body="x " * 2040)["code"] == "too_large"
    note = memory.note(note_id)
    assert outcomes == ["updated", "unchanged"]
    assert (note["body"], note["tags"], cues(memory, note_id)) == (
        "- One\n- Two\n\nWhy: taste.",
        ["a", "b"],
        ["lint", "fmt"],
    )


@pytest.mark.parametrize("scope", ["workspace", "global"])
def test_replaces_supersedes_a_note_undoably(memory, scope):
    old = memory.save("Deploy day", "Deploys happen on Tuesdays", scope=scope)
    new = memory.ok("memory_save", title="Release day", summary="Deploys happen on Thursdays", replaces=old)
    assert (new["row"], new["replaced"], new["similar"]) == (
        'memory · saved "Release day" · replaces "Deploy day"',
        old,
        [],
    )
    assert (memory.note(old)["status"], memory.found("deploys")) == ("superseded", ["Release day"])
    assert memory.note(new["id"])["links"] == [{"relation": "supersedes", "id": old, "title": "Deploy day"}]
    memory.ok("memory_restore", id=old)
    assert sorted(memory.found("deploys")) == ["Deploy day", "Release day"]


def test_replaces_passes_on_the_cues_of_a_note_unless_it_has_its_own(memory):
    saved = memory.ok("memory_save", **NOTE, replaces=memory.save("Installs", "npm", when=CUES))
    assert (cues(memory, saved["id"]), "that note's cues: npm install" in saved["text"]) == (CUES, True)
    assert memory.ok("memory_recall", chat="c", command="npm install")["hold"]
    assert cues(memory, memory.save("Bun", when=["bun add"], replaces=saved["id"])) == ["bun add"]


def test_a_model_gets_no_global_always_by_replacing_a_note_that_has_it(memory):
    old = memory.ok("memory_write", title="Tone", summary="Brief", scope="global", when=["always"])["id"]
    saved = memory.ok("memory_save", **NOTE, scope="global", replaces=old)
    assert (cues(memory, saved["id"]), saved["asked"]) == ([], True)


def test_replaces_loses_nothing_by_mistake(memory):
    note_id = memory.save("Alpha")
    assert memory.call("memory_save", **NOTE, replaces="nosuchid")["code"] == "not_found"
    assert memory.call("memory_save", **NOTE, replaces=note_id, scope="scratch")["code"] == "invalid"
    assert memory.save("Alpha", "Reworded", replaces=note_id) == note_id
    assert memory.titles() == ["Alpha"]


def test_the_command_line_takes_cues(memory, project):
    assert keepline("save", "Alpha", "A summary", "--when", "a, b", "--body", "One", cwd=project).returncode == 0
    assert (
        keepline("save", "Alpha", "A summary", "--when", "c", "--body", "Two", "--append", cwd=project).returncode == 0
    )
    note = memory.note("Alpha")
    assert (cues(memory, note["id"]), note["body"]) == (["a, b", "c"], "One\n\nTwo")
