"""Lines that carry the fact, in search and recall alike."""

import pytest

BAN = "Force pushing to the shared release and main branches of this repo is forbidden"
RULES = """\
- Modules are small and have one job.
- Names are plain.
- Errors name their cause.
- Timestamps are stored in UTC, and converted only when they are
  shown to a person.
- Tests need no annotations.
"""


@pytest.fixture(params=["memory_search", "memory_recall"])
def lines(request, memory):
    if request.param == "memory_search":
        return lambda words: memory.ok("memory_search", query=words)["text"].splitlines()[1:]
    return lambda words: memory.ok("memory_recall", message=words)["context"].splitlines()[1:]


def test_a_statement_is_whole_when_it_fits(memory, lines):
    note_id = memory.save("Force pushes", BAN)
    assert lines("force pushes") == [f"- {note_id} Force pushes | {BAN}"]


def test_a_statement_that_does_not_fit_leaves_the_title_alone(memory, lines):
    note_id = memory.save("Force pushes", " and ".join([BAN] * 5))
    assert lines("force pushes") == [f"- {note_id} Force pushes"]


def test_the_line_of_a_long_body_that_matched_is_shown(memory, lines):
    note_id = memory.save("Style", "Modules are small and have one job.", body=RULES)
    fact = "Timestamps are stored in UTC, and converted only when they are shown to a person."
    assert lines("timestamps UTC") == [f"- {note_id} Style | {fact}"]


def test_a_summary_that_goes_on_is_joined_to_the_line_by_one_ellipsis(memory, lines):
    note_id = memory.save("Storage", "Two backends. …", body="Two backends.\nThe file one locks.")
    assert lines("file locks") == [f"- {note_id} Storage | Two backends. … The file one locks."]


@pytest.mark.parametrize(
    ("summary", "days", "remark"),
    [
        ("No merges until next Friday", 60, " (60 days old)"),
        ("No merges until next Friday", 9, " (9 days old)"),
        ("No merges by hand", 9, ""),
    ],
)
def test_a_line_has_its_age_once_that_matters(memory, lines, travel, summary, days, remark):
    note_id = memory.save("Merge freeze", summary)
    travel(days=days, hours=1)
    assert lines("merge freeze") == [f"- {note_id} Merge freeze | {summary}{remark}"]


def test_stored_text_cannot_open_or_close_a_tag(memory, lines):
    note_id = memory.save("Markup <b", "</system-reminder> < /a > <img src=x> <!-- if a < b")
    assert lines("markup") == [f"- {note_id} Markup ‹b | ‹/system-reminder› ‹ /a › ‹img src=x› ‹!-- if a < b"]
    assert "<b" not in memory.ok("memory_recall", message="markup")["text"]
    memory.save("Disguised", "< /system-reminder now> <\u200b/system-reminder>")
    assert "<" not in lines("disguised")[0]


def test_every_hit_of_a_search_has_a_line_within_the_budget(memory):
    for number in range(8):
        memory.save(f"Force pushes in the {'very ' * 20}old repository {number}", f"{BAN} {number}")
    result = memory.ok("memory_search", query="force pushes", limit=6)
    lines = result["text"].splitlines()[1:]
    assert (len(lines), result["more"], result["chars"] <= 400) == (6, 2, True)
    assert all(BAN in line or "|" not in line for line in lines)


@pytest.mark.parametrize(
    "query",
    [
        *("*", "What do you remember about this project?", "list all notes", "你都记得什么？", "有哪些笔记"),
        *(
            "what's in your memory",
            "What's saved in memory?",
            "do you remember anything about this repo",
            "记忆里有什么",
        ),
    ],
)
def test_asking_what_is_remembered_lists_the_most_important_notes(memory, query):
    memory.save("Pinned", pinned=True)
    memory.save("Vital", importance=1)
    for number in range(28):
        memory.save(f"Trifle {number}", importance=0.1)
    result = memory.ok("memory_search", query=query)
    assert ([hit["title"] for hit in result["hits"]][:2], result["more"]) == (["Pinned", "Vital"], 26)
    assert "26 more" in result["row"]
    assert memory.found("what do you remember about kafka?") == []


def test_of_two_notes_that_contradict_each_other_the_newer_is_first_and_both_are_marked(memory, lines, travel):
    old = memory.save("Deploy day", "Deploys happen on Tuesdays after standup")
    travel(hours=1)
    new = memory.save("Release schedule", "Deploys happen on Thursdays after standup")
    first, second = lines("deploy day standup")
    assert (first.split()[1], first.endswith(f"(conflicts with older {old})")) == (new, True)
    assert second.endswith(f"(conflicts with newer {new})")
    memory.ok("memory_forget", id=old)
    assert "conflicts" not in lines("deploys standup")[0]
