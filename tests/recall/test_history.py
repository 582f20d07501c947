"""What recall showed, what it cost, and dropping a cue."""

import json

from support import files_holding, keepline


def test_a_recall_counts_as_use_and_is_logged_with_its_cue_and_cost(memory, open_memory, project):
    note_id = memory.save("Package manager", "pnpm, never npm", when=["npm install", "package.json"])
    held = memory.ok("memory_recall", chat="a", command="npm i")
    shown = memory.ok("memory_recall", chat="b", read="package.json")
    other = open_memory(project)
    assert other.note(note_id)["uses"] == 2
    recalls = other.ok("memory_recalled")["recalls"]
    assert sorted((each["cue"], each["held"], each["derived"]) for each in recalls) == [
        ("npm install", True, False),
        ("package.json", False, False),
    ]
    assert {event["cue"] for event in other.ok("memory_log")["events"]} == {"npm install", "package.json", None}
    chars = len(held["context"] + shown["context"])
    assert other.ok("memory_stats")["recall"] == {"days": 7, "shown": 2, "notes": 1, "held": 1, "chars": chars}
    assert memory.note(note_id)["uses"] == 2


def test_the_command_line_shows_what_would_arrive_without_counting_it(memory, project):
    note_id = memory.save("Package manager", "pnpm, never npm", when=["npm install", "package.json", "add dependency"])
    printed = keepline("recall", "--command", "npm i lodash", cwd=project).stdout
    assert printed.endswith(f"- {note_id} Package manager | pnpm, never npm\n  cue: npm install\n")
    assert "held once" in printed
    assert "cue: package.json" in keepline("recall", "--edit", "package.json", cwd=project).stdout
    result = json.loads(keepline("recall", "add", "a", "dependency", "--json", cwd=project).stdout)
    assert result["hits"] == [{"id": note_id, "title": "Package manager", "cue": "add dependency"}]
    assert (memory.note(note_id)["uses"], memory.ok("memory_recalled")["recalls"]) == (0, [])
    memory.ok("memory_recall", command="npm i")
    assert "Package manager ← npm install" in keepline("recall", cwd=project).stdout


def test_piped_stats_have_the_cost_and_a_piped_log_has_the_cue(memory, project):
    memory.save("Package manager", when=["npm install"])
    cost = len(memory.ok("memory_recall", command="npm i")["context"])
    memory.ok("memory_stats")
    assert ["recall.chars", str(cost)] in map(str.split, keepline("stats", cwd=project).stdout.splitlines())
    assert keepline("log", cwd=project).stdout.splitlines()[2].endswith("Package manager  npm install")


def test_any_cue_that_fired_in_vain_can_be_dropped(memory, brought):
    memory.save("Written", "Avoid `make clean`", when=["make clean"])
    memory.save("Quoted", "Avoid `tox reset now`")
    memory.save("Invoice numbering", "Each invoice has a sequence of its own")
    for step in ({"command": "make clean"}, {"command": "tox reset now"}, {"read": "invoice.py"}):
        (hit,) = memory.ok("memory_recall", **step)["hits"]
        assert [each["cue"] for each in memory.ok("memory_recalled")["recalls"] if each["id"] == hit["id"]] == [
            hit["cue"]
        ]
        memory.ok("memory_drop_cue", id=hit["id"], cue=hit["cue"])
        assert brought(**step) == []
    assert memory.call("memory_drop_cue", id=memory.save("Other"), cue="quokka")["code"] == "not_found"


def test_a_recall_is_still_listed_once_its_note_is_shared(memory):
    note_id = memory.save("Package manager", when=["npm install"])
    memory.ok("memory_recall", command="npm i")
    memory.ok("memory_share", id=note_id)
    assert [(each["id"], each["cue"]) for each in memory.ok("memory_recalled")["recalls"]] == [(note_id, "npm install")]


def test_erasure_leaves_no_cue_behind(memory, home):
    note_id = memory.save("Rule", when=["quokka deploy", "wombat/**"])
    memory.ok("memory_recall", chat="c", command="quokka deploy")
    memory.ok("memory_erase", id=note_id)
    assert files_holding("quokka", home) == files_holding("wombat", home) == []
    assert memory.ok("memory_recalled")["recalls"] == []
