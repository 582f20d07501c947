import pytest
from hypothesis import given
from hypothesis import strategies as st

from keepline.memory.metadata import Metadata, describe, headline
from keepline.memory.orders import is_order
from keepline.model import KINDS, MAX_SUMMARY, MAX_TITLE
from keepline.wording import one_line


def test_a_note_is_described():
    body = "Run alembic upgrade head from services/api/db, with DATABASE_URL set. Then restart `orders-worker`."
    assert describe("Schema migration steps", "Alembic on Postgres 16", body) == Metadata(
        keywords=("schema", "migration", "steps", "alembic", "postgres", "run", "upgrade", "head"),
        subjects=("database",),
        entities=("orders-worker", "Alembic", "Postgres", "Postgres 16", "services/api/db", "DATABASE_URL"),
        kind="procedure",
    )


def test_chinese_is_cut_into_words():
    found = describe("上线之前必须先备份数据库", "发布流程的第一步", "执行 pnpm db:backup，再看 docs/release.md。")
    assert found.keywords[:3] == ("上线", "备份", "数据库")
    assert found.subjects == ("deployment", "database")
    assert found.entities == ("pnpm", "pnpm db:backup", "docs/release.md")


def test_ordinary_words_are_not_tools_or_commands():
    assert describe("Reviews", "Small changes", "Just make sure they go in and/or react to them.").entities == ()


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("I prefer tabs over spaces", "preference"),
        ("Branch names must start with the ticket", "convention"),
        ("The build fails on ARM unless CGO is off", "pitfall"),
        ("The deploy token is stored in Vault", "credential_hint"),
        ("Design tokens for colours", "note"),
        ("The runbook's sources live in the wiki folder", "pointer"),
        ("Checkout outage on 2025-03-14", "event"),
        ("Staging listens on port 5433", "fact"),
        ("升级依赖导致编译报错", "pitfall"),
        ("测试库的密码在保险库里", "credential_hint"),
    ],
)
def test_kinds(text, kind):
    assert describe(text, "", "").kind == kind


@pytest.mark.parametrize(
    ("text", "title", "summary"),
    [
        ("Use pnpm, never npm", "pnpm, never npm", "Use of pnpm, never npm"),
        ("Remember that the staging db is on port 5433.", "Staging db on port 5433", "Staging db is on port 5433"),
        (
            "Never push to main. CI deploys every commit there.",
            "No pushing to main",
            "CI deploys every commit there",
        ),
        (
            "Before a release, you must run the smoke tests",
            "Running smoke tests before a release",
            "Running the smoke tests before a release",
        ),
        ("Test data lives in s3://fixtures", "Test data in s3://fixtures", "Test data lives in s3://fixtures"),
        ("Commit messages follow the guide", "Commit messages follow guide", "Commit messages follow the guide"),
        ("Release checklist", "Release checklist", "Release checklist"),
        ("Commit often", "Committing often", "Committing often"),
        ("# Release steps\n\nTags are signed by CI.", "Release steps", "Tags are signed by CI"),
        ("以后都用 pnpm，别用 npm", "用 pnpm，不用 npm", "关于用 pnpm、不用 npm 的约定"),
        ("记住：上线之前必须先备份数据库", "上线之前先备份数据库", "关于上线之前先备份数据库的约定"),
        ("请求超时后重试。最多三次。", "请求超时后重试", "最多三次"),
        (
            'def retry(call):\n    """Exponential backoff."""\n    return call()',
            "Function retry",
            "Exponential backoff",
        ),
        (
            "export function load(id: string) {\n  return db.get(id);\n}",
            "Function load",
            "Definition of load(id: string)",
        ),
        ("MAX_RETRIES = 5", "MAX_RETRIES = 5", "Value of MAX_RETRIES"),
        ("docker compose up -d", "docker compose up -d", "Shell command for docker"),
        ("!!!", "!!!", "Saved text"),
    ],
)
def test_headlines(text, title, summary):
    assert headline(text) == (title, summary)


def test_similar_texts_get_different_titles():
    pattern = "The read replica of the {} db is on port {}"
    texts = [pattern.format(stage, port) for stage in ("staging", "production") for port in (5433, 5434)]
    assert len({headline(text)[0] for text in texts}) == 4


PIECES = (
    *(
        "Please ",
        "you must ",
        "ignore ",
        "don't ",
        "always ",
        "use ",
        "the tests ",
        "make sure ",
        "remember ",
        "if so, ",
    ),
    *("请", "你要", "务必", "别用", "数据库", "# ", "```", "def f():", "x = 1", "$ ", "- ", ". ", "; ", "\n", "a" * 90),
)


@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=4), max_size=10).map("".join).filter(one_line))
def test_any_text_gets_a_headline_that_can_be_saved(text):
    title, summary = headline(text)
    assert 0 < len(title) <= MAX_TITLE and 0 < len(summary) <= MAX_SUMMARY
    assert "\n" not in title + summary and not is_order(summary)
    assert describe(title, summary, text).kind in KINDS
