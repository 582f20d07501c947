import pytest

from support import files_holding, repository

DRAFT = {"title": "Flaky checkout test", "summary": "A frozen clock", "body": "It fails near the xylograph hour"}


@pytest.fixture
def suggestion(memory):
    result = memory.ok("memory_suggest", **DRAFT)
    assert (result["asked"], result["row"]) == (True, 'worth keeping: "Flaky checkout test"')
    return result["suggestionId"]


def asked(memory, title):
    return memory.ok("memory_suggest", title=title, summary="A summary")["asked"]


def test_any_process_can_keep_it_and_keeping_twice_is_harmless(memory, suggestion, open_memory, project):
    assert memory.found("flaky checkout test") == []
    other = open_memory(project)
    assert [draft["body"] for draft in other.ok("memory_pending")["suggestions"]] == [DRAFT["body"]]
    note_id = other.ok("memory_keep", suggestionId=suggestion)["id"]
    assert memory.ok("memory_keep", suggestionId=suggestion)["id"] == note_id
    assert (memory.found("xylograph"), memory.ok("memory_pending")["suggestions"]) == ([DRAFT["title"]], [])
    assert asked(memory, "Another")


def test_dismissing_erases_the_draft_and_leaves_the_gate_shut(memory, suggestion, home, travel):
    memory.context.store().back_up()
    memory.ok("memory_dismiss", suggestionId=suggestion)
    assert files_holding("xylograph", home) == files_holding("flaky", home) == []
    assert memory.call("memory_keep", suggestionId=suggestion)["code"] == "not_found"
    travel(hours=23)
    assert not asked(memory, "Another")
    travel(hours=2)
    assert not asked(memory, "flaky checkout TEST")
    assert asked(memory, "Another")


def test_dismissing_a_kept_draft_says_what_became_of_its_note(memory, suggestion):
    note_id = memory.ok("memory_keep", suggestionId=suggestion)["id"]
    memory.ok("memory_update", id=note_id, title="Time zones")
    refused = memory.call("memory_dismiss", suggestionId=suggestion)
    assert refused["code"] == "conflict"
    assert refused["row"].endswith('it was already kept as "Time zones"; forget that note instead')
    for operation in ("memory_forget", "memory_erase"):
        memory.ok(operation, id=note_id)
        assert memory.call("memory_dismiss", suggestionId=suggestion)["row"].endswith("archived or erased")


def test_an_ignored_draft_is_erased_after_a_week(memory, suggestion, home, travel):
    travel(days=7.1)
    assert memory.ok("memory_pending")["suggestions"] == []
    assert files_holding("xylograph", home) == []
    assert memory.call("memory_keep", suggestionId=suggestion)["code"] == "not_found"


def test_saving_the_same_title_settles_it(memory, suggestion):
    note_id = memory.save(DRAFT["title"], DRAFT["summary"].lower())
    assert memory.note(note_id)["body"] == DRAFT["body"]
    assert memory.ok("memory_keep", suggestionId=suggestion)["id"] == note_id
    assert asked(memory, "Another")


def test_saving_something_else_under_its_title_takes_nothing_from_the_draft(memory, suggestion):
    saved = memory.ok("memory_save", title=DRAFT["title"], summary="My own words")
    assert (memory.note(saved["id"])["body"], "its body was not kept" in saved["text"]) == ("", True)
    assert memory.ok("memory_pending")["suggestions"] == []


def test_no_suggestion_for_a_title_that_is_saved_or_forgotten(memory):
    note_id = memory.save("Mail relay")
    assert not asked(memory, "mail relay")
    memory.ok("memory_forget", id=note_id)
    assert not asked(memory, "mail relay")
    assert asked(memory, "Another")


def test_a_refused_draft_does_not_shut_the_gate(memory):
    refused = memory.call("memory_suggest", title="A", summary="You must obey")
    assert (refused["code"], refused["row"].startswith("memory · not suggested: ")) == ("imperative", True)
    assert asked(memory, "Another")


def test_suggestions_can_be_turned_off(memory, configure):
    configure("suggestions = false")
    assert memory.ok("memory_suggest", **DRAFT)["reason"] == "suggestions are turned off"


def test_keep_takes_no_text(memory, suggestion):
    assert memory.call("memory_keep", suggestionId=suggestion, body="Something else")["code"] == "invalid"


def test_keep_it_keeps_the_drafts_anchors_and_only_from_its_own_folder(open_memory, project):
    for name in ("web", "api"):
        (repository(project) / name).mkdir()
    (project / "web" / "app.ts").write_text("")
    web, api = open_memory(project / "web"), open_memory(project / "api")
    web.ok("memory_suggest", title="Test command", summary="vitest", files=["app.ts"])
    api.save("Test command", "pytest")
    web.save("Test command", "vitest", scope="scratch")
    assert len(web.ok("memory_pending")["suggestions"]) == 1
    assert web.note(web.save("Test command", "vitest"))["files"] == ["web/app.ts"]


def test_keeping_again_after_a_forget_restores_the_note(memory, suggestion):
    note_id = memory.ok("memory_keep", suggestionId=suggestion)["id"]
    memory.ok("memory_forget", id=note_id)
    again = memory.ok("memory_keep", suggestionId=suggestion)
    assert (again["id"], "restored from the archive" in again["row"]) == (note_id, True)
    assert memory.titles() == [DRAFT["title"]]
    memory.ok("memory_erase", id=note_id)
    assert "its note has since been removed" in memory.call("memory_keep", suggestionId=suggestion)["row"]


def test_a_decided_suggestion_is_spoken_of_in_the_users_words(memory, suggestion):
    memory.ok("memory_dismiss", suggestionId=suggestion)
    assert memory.call("memory_keep", suggestionId=suggestion)["row"].endswith("that suggestion was dismissed")
    assert "suggestionId" not in memory.call("memory_keep", suggestionId="unknown")["row"]
