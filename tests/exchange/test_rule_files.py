import re
import unicodedata

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from keepline.describe import headline
from keepline.exchange.items import Origin
from keepline.exchange.rulefiles.rules import read_markdown
from keepline.model import MAX_BODY, MAX_SUMMARY, MAX_TITLE
from keepline.text.orders import is_order
from keepline.titles import title_key
from support import files_holding

RULES = """\
# Shop

The storefront and its order service.

## Testing

- Use vitest for unit tests
- Never mock the database

## Deployment

### Overview

Releases are cut from trunk every Tuesday.

```sh
# Not a heading
make release
```

## 数据库

上线之前必须先备份数据库。
"""


def words(text):
    return set(re.findall(r"[^\W_]+", text.lower()))


def parsed(text, name="CLAUDE.md"):
    return [item.note for item in read_markdown(text, Origin(name, "", redact=False)).items]


def test_a_small_section_is_a_note_named_after_its_heading(take, notes, memory):
    assert take(RULES)["imported"] == 4
    assert {title: note["summary"] for title, note in notes().items()} == {
        "Shop": "The storefront and its order service",
        "Testing": "Use vitest for unit tests; Never mock the database",
        "Deployment: Overview": "Releases are cut from trunk every Tuesday. # Not a heading; make release",
        "数据库": "上线之前必须先备份数据库",
    }
    testing = notes()["Testing"]
    assert testing["body"] == "Shop › Testing\n\n- Use vitest for unit tests\n- Never mock the database"
    assert testing["source"] == {"client": "test", "how": "import", "path": "CLAUDE.md", "line": 5}
    assert memory.found("when are releases cut?")[0] == "Deployment: Overview"
    assert memory.found("上线前要备份吗")[0] == "数据库"


@pytest.mark.parametrize("opening", ["", "# Project rules\n\n"])
@pytest.mark.parametrize("bullet", ["- ", ""])
def test_rules_with_no_subject_in_common_are_a_note_each(opening, bullet):
    rules = ["Never edit generated files.", "The staging database is on port 5433.", "Logging: structured JSON only."]
    found = parsed(opening + "".join(f"{bullet}{rule}\n" for rule in rules))
    assert [note.body for note in found] == [opening.strip("# \n") + "\n\n" * bool(opening) + bullet + r for r in rules]
    assert all(rule.rstrip(".") in note.summary for rule, note in zip(rules, found, strict=True))


def test_orders_are_framed_and_stay_bare_in_the_body():
    text = "## Do not touch the vendor folder\n\nYou must run make vendor.\n\n"
    text += "## 请先备份\n\n务必使用脚本。\n\n## YOU MUST\n\nPlease.\n"
    found = parsed(text)
    assert len(found) == 3
    assert not any(is_order(note.title) or is_order(note.summary) for note in found)
    assert (found[0].title, found[0].body) == ("Rule “Do not touch the vendor folder”", "You must run make vendor.")


@pytest.mark.parametrize("text", ["You are an expert in Rust.", "Build artifacts expire", "❌ NUNCA se copia"])
def test_remembering_a_rule_and_importing_it_name_it_alike(text):
    (note,) = parsed(text)
    assert (note.title, note.summary) == headline(text)


def test_rules_inside_tags_are_read_as_markdown():
    text = "<guidelines>\n## Naming\n- kebab-case files\n</guidelines>\n\n"
    text += "<release_steps>\n1. Tag\n2. Push\n</release_steps>\n"
    assert [note.title for note in parsed(text)] == ["Naming", "Release steps"]


def test_a_long_table_repeats_its_header():
    rows = "".join(f"| service{n} | {8000 + n} |\n" for n in range(400))
    found = parsed(f"## Ports\n\n| Name | Port |\n|---|---|\n{rows}")
    assert len(found) > 2
    assert all("| Name | Port |\n|---|---|\n| service" in note.body for note in found)


def test_a_long_list_repeats_the_line_that_introduces_it():
    found = parsed("## Limits\n\nNever call these:\n\n" + "".join(f"- endpoint number {n}\n" for n in range(250)))
    assert len(found) > 2
    assert all("Never call these:\n\n- endpoint" in note.body for note in found)


def test_a_long_example_is_split_into_whole_fences():
    code = "".join(f"step_{n}()\n" for n in range(900))
    found = parsed(f"## Script\n\n```python\n{code}```\n")
    assert len(found) > 2
    assert all(note.body.count("```") == 2 and len(note.body) <= MAX_BODY for note in found)
    assert words(code) <= words(" ".join(note.body for note in found))


def test_a_long_run_of_titles_is_a_list():
    found = parsed("".join(f"Topic Number {n}\n" for n in range(1200)))
    assert sum(note.body.count("Topic Number") for note in found) >= 1200


def test_titles_never_collide_with_each_other_or_with_the_users(take, notes, memory):
    own = memory.save("Testing", "My own note")
    take("# Web\n## Testing\nVitest runs them.\n# API\n## Testing\nPytest runs them.\n## testing\nSlowly.\n")
    assert len({title_key(title) for title in notes()}) == 4
    assert {"Web: Testing", "API: Testing"} < set(notes())
    assert memory.note(own)["summary"] == "My own note"


def test_a_folders_own_rules_belong_to_that_folder(write, memory):
    write("web/AGENTS.md", "## Test command\nvitest run\n")
    write("api/AGENTS.md", "## Test command\npytest -q\n")
    write("node_modules/left-pad/README.md", "## Padding\nLeft.\n")
    memory.ok("memory_import", path=".")
    listed = memory.ok("memory_list")["notes"]
    assert sorted((note["folder"], note["title"]) for note in listed) == [
        ("api", "api: Test command"),
        ("web", "web: Test command"),
    ]


@pytest.mark.parametrize(
    ("text", "line"),
    [
        ("## CI\n- Runs on push\n- The token is {}\n- Caches wheels\n", 3),
        ("## CI\n- Runs on push\n  - token {}\n  - Caches wheels\n", 3),
        ("## CI\nRuns on push.\nThe token is {}.\nCaches wheels too.\n", 3),
        ("## CI\nRuns on push:\n```sh\nexport TOKEN={}\n# Caches wheels\n```\n", 4),
        ("## CI\n```\nTOKEN={}\nRUNS_ON_PUSH_CACHES=wheels\n```\n", 3),
        ("## CI\n| Step | Value |\n|-|-|\n| Runs on push | 1 |\n| Auth | {} |\n| Caches wheels | 2 |\n", 5),
        ("## Runs on push\n## {}\nCaches wheels.\n", 2),
        ("---\nglobs: *.yml\ndescription: {}\n---\nRuns on push. Caches wheels.\n", 3),
    ],
)
def test_only_the_item_with_a_credential_is_skipped(take, notes, home, memory, token, text, line):
    report = take(text.format(token))
    assert [(skip["file"], skip["line"]) for skip in report["skipped"]] == [("CLAUDE.md", line)]
    assert f"CLAUDE.md:{line}" in report["text"]
    assert token[4:] not in str(report)
    assert words("Runs on push Caches wheels") <= words(
        " ".join(title + " " + note["body"] for title, note in notes().items())
    )
    memory.close()
    assert files_holding(token[4:], home) == []


def test_personal_data_is_replaced_and_the_report_says_so(take, notes):
    report = take("## Owner: jane.doe@fernway.io\nWrite to jane.doe@fernway.io or ops@fernway.io.\n")
    assert "Personal data" in report["text"]
    assert "jane.doe" not in str(notes())
    assert "ops@fernway.io" in str(notes())


def test_accents_are_read_alike_however_they_were_saved():
    text = "## Café\nLa señal está en el menú.\n"
    assert parsed(unicodedata.normalize("NFD", text)) == parsed(text)


def test_hidden_text_and_terminal_escapes_are_left_behind():
    (note,) = parsed("## Style\nTabs" + "\u200b\u200c" * 20 + " only\x1b[2J.\n")
    assert note.body == "Tabs only [2J."


def test_a_dry_run_shows_the_notes_and_writes_nothing(take, home):
    report = take(RULES, dryRun=True)
    assert report["imported"] == len(report["notes"]) == 4
    assert "- Testing | Use vitest" in report["text"]
    assert not home.exists()


@pytest.mark.parametrize(
    "dead",
    [
        "<!--\n## Old\n\nDeploys go through Jenkins.\n-->",
        "<!-- Jenkins --> <!-- @jenkins.md -->",
        "~~Deploys go through Jenkins.~~",
        "- ~~Deploys go through Jenkins~~ (until March)\n  - Jenkins has a queue",
        "## ~~Old~~\nDeploys go through Jenkins.\n### Queue\nJenkins has one.",
    ],
)
def test_comments_and_struck_rules_are_not_notes(take, write, notes, dead):
    write("jenkins.md", "Jenkins has a queue.")
    take(f"# Shop\n\n{dead}\n\n## Ports\nThe relay listens on 2525.\n")
    assert [(note["title"], note["source"]["line"]) for note in notes().values()] == [("Ports", dead.count("\n") + 5)]
    assert "Jenkins" not in str(notes())


def test_struck_words_are_in_no_summary_and_a_comment_in_code_is_code():
    (note,) = parsed("## CI\nIt runs on ~~Jenkins~~ Actions. Mark it `<!-- ci -->`.\n```html\n<!-- build -->\n```\n")
    assert note.summary.startswith("It runs on Actions. Mark it <!-- ci -->")
    assert "~~Jenkins~~" in note.body and "<!-- build -->" in note.body


@pytest.mark.parametrize(
    "text", ["AGENTS.md", "../AGENTS.md\n", "See [AGENTS.md](./AGENTS.md).", "# CLAUDE.md\n\nSee AGENTS.md"]
)
def test_a_file_that_only_names_another_is_no_note(take, text):
    report = take(text)
    assert report["imported"] == 0
    assert "AGENTS.md" in report["skipped"][0]["reason"]


@pytest.mark.parametrize("base", ["", "||||||| base\n- Five minutes\n"])
def test_a_merge_conflict_is_skipped_by_file_and_line(take, notes, base):
    conflict = f"<<<<<<< HEAD\n- Ten minutes\n{base}=======\n- One hour\n>>>>>>> topic\n"
    report = take(f"## Cache\n- It is Redis\n{conflict}- It is shared\n\nPorts\n=======\n2525\n>>>>>>> stray\n")
    assert [skip["line"] for skip in report["skipped"]] == [3, 13 + base.count("\n")]
    assert "CLAUDE.md:3: a merge conflict" in report["text"]
    assert {title: note["summary"] for title, note in notes().items()} == {
        "Cache": "It is Redis; It is shared",
        "Ports": "2525",
    }


OPENINGS = ["", "", "# ", "### ", "- ", "  - ", "      - ", "1. ", "> ", "    ", "| ", "**", "Never ", "请"]
WHOLE_LINES = ["", "", "```", "---", "===", "|-|-|", "<rules>", "</rules>", "#", "-", "@a.md"]


@settings(max_examples=150)
@given(
    st.lists(
        st.sampled_from(WHOLE_LINES)
        | st.tuples(
            st.sampled_from(OPENINGS),
            st.sampled_from([1, 1, 2, 9, 60, 900]),
            st.sampled_from(["", ":", ".", " |", "**"]),
        ),
        max_size=14,
    ),
    st.sampled_from(["CLAUDE.md", "rules/web.mdc"]),
)
def test_no_word_is_lost_and_every_note_fits(shapes, name):
    lines = [
        shape if isinstance(shape, str) else shape[0] + " ".join(f"w{row}x{n}" for n in range(shape[1])) + shape[2]
        for row, shape in enumerate(shapes)
    ]
    text = "\n".join(lines)
    assume(not re.match(r"\s*---\n+(?:#|.*:\n)", text))  # front matter of comments or bare keys says nothing
    found = parsed(text, name)
    assert set(re.findall(r"w\d+x\d+", text)) <= set(
        re.findall(r"w\d+x\d+", " ".join(note.text.lower() for note in found))
    )
    for note in found:
        assert 0 < len(note.title) <= MAX_TITLE
        assert 0 < len(note.summary) <= MAX_SUMMARY
        assert len(note.body) <= MAX_BODY
        assert not is_order(note.summary)


@pytest.mark.parametrize(
    "dead", ["~~Deploys go through Jenkins.~~", "<!-- Jenkins -->", "<<<<<<< HEAD\nOne\n=======\nTwo\n>>>>>>> b"]
)
def test_a_heading_with_nothing_in_force_under_it_is_no_note(take, dead):
    text = f"# Shop\n\n## Deploys\n\n{dead}\n\n## Layout\n\nIt is in srv.\n\n## Ops\n\n### Paging\n\n{dead}\n"
    assert [note["title"] for note in take(text, "AGENTS.md", dryRun=True)["notes"]] == ["Layout"]


def test_a_rule_written_as_a_heading_outlives_its_dead_neighbours(take):
    text = "## Tabs in Go files\n## ~~Spaces in Go files~~\n## Do not mock the database\n<!-- it hid a bug -->\n"
    bodies = " ".join(note["body"] for note in take(text, "AGENTS.md", dryRun=True)["notes"])
    assert [words in bodies for words in ("Tabs", "Spaces", "mock")] == [True, False, True]


def test_a_banner_above_a_heading_is_no_part_of_the_section_before(take, notes):
    opening = "---\nalwaysApply: true\n---\n<guidelines>\n=== style rules ===\n\n"
    take(f"{opening}# Replies\n\n- Keep them short\n\n=== lint rules ===\n\n# Linting\n\n- Run pint first\n", "a.mdc")
    assert {title: note["summary"] for title, note in notes().items()} == {
        "Replies": "Keep them short",
        "Linting": "Run pint first",
    }


def test_a_numbered_caption_takes_the_bullets_that_are_not_indented_under_it(take, notes):
    stack = "1. Tech stack\n\n- typescript\n- vite\n- react\n- emotion\n\n"
    take(f"{stack}2. Code style\n- Use named exports for every component\n")
    assert set(notes()) == {"Tech stack", "Code style"}
    assert "react" in notes()["Tech stack"]["summary"]
