import pytest

from support import files_holding

TOKEN = "ghp_" + "aB3dE6gH9jK2mN5pQ8sT1vW4yZ7cF0hL3nR6"


def test_erasing_takes_the_text_out_of_every_file(memory, home, travel):
    kept = [memory.save(f"Other {n}", body="filler words " * 100) for n in range(30)]
    note_id = memory.save("Quokka plan", "About the xylograph", body="zeugma " * 500, tags=["wombat"])
    memory.ok("add_todo", content="Follow up", memoryId=note_id)
    for _ in range(2):
        travel(days=1)
        memory.found("xylograph zeugma")
        memory.ok("memory_read", id=note_id)
        memory.context.store().back_up()
        memory.save("Quokka plan", "About the second xylograph")
    assert len(files_holding("zeugma", home)) >= 3
    assert memory.ok("memory_erase", id=note_id)["erased"] == 1
    memory.found("xylograph")
    memory.close()
    for word in ("quokka", "xylograph", "zeugma", "wombat"):
        assert files_holding(word, home) == []
    assert memory.ok("memory_doctor", repair=True)["recovered"] == 0
    assert memory.ok("memory_list")["total"] == len(kept)
    assert memory.ok("list_todos")["todos"][0]["memoryId"] is None


def test_a_note_that_changed_scope_leaves_no_copy_behind(memory, home):
    note_id = memory.save("Plan", "About the xylograph")
    memory.context.store().back_up()
    memory.ok("memory_update", id=note_id, scope="global")
    memory.ok("memory_erase", id=note_id)
    assert files_holding("xylograph", home) == []


def test_erasing_all_clears_one_scope(memory, home):
    memory.save("Plan", "About the xylograph")
    memory.save("Mine", scope="global")
    memory.ok("add_todo", content="A xylograph todo")
    memory.ok("memory_suggest", title="Draft", summary="A xylograph draft")
    memory.context.store().back_up()
    assert memory.ok("memory_erase", all=True, scope="workspace")["erased"] == 1
    assert files_holding("xylograph", home) == []
    assert memory.titles(scope="global") == ["Mine"]


@pytest.mark.parametrize(
    "arguments", [{}, {"all": True}, {"all": True, "scope": "workspace"}, {"all": True, "scope": "global", "ids": "x"}]
)
def test_a_slip_erases_nothing(open_memory, project, tmp_path, arguments):
    memory = open_memory(project, tmp_path)
    memory.save("Plan")
    assert memory.call("memory_erase", **arguments)["code"] == "invalid"
    assert memory.titles() == ["Plan"]


def test_a_credential_reaches_no_file_by_any_way_in(memory, home):
    note_id = memory.save("Release")
    attempts = [
        ("memory_save", {"title": "A", "summary": "B", name: TOKEN})
        for name in ("title", "summary", "body", "tags", "files")
    ]
    attempts += [
        ("memory_suggest", {"title": "A", "summary": "B", "body": TOKEN}),
        ("memory_write", {"title": "A", "summary": TOKEN, "verbatim": True}),
        ("memory_remember", {"text": f"Push with {TOKEN}."}),
        ("memory_update", {"id": note_id, "keywords": [TOKEN]}),
        ("memory_edit", {"id": note_id, "markdown": f"# Release\n> Summary\n\n{TOKEN}"}),
        ("add_todo", {"content": f"Rotate {TOKEN}"}),
    ]
    for operation, arguments in attempts:
        result = memory.call(operation, **arguments)
        assert (result["code"], TOKEN in result["text"]) == ("secret", False)
    assert TOKEN not in memory.call("memory_read", id=TOKEN)["text"]
    memory.found(f"release {TOKEN}")
    memory.ok("memory_read", id=note_id)
    memory.close()
    assert files_holding(TOKEN[4:], home) == []
