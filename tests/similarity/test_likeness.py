"""What a save says of notes that look alike, and how two statements are told apart."""

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from keepline.similarity.judge import judge
from keepline.similarity.reading import read
from keepline.text.numerals import take_amounts
from support import repository


def relation(first, second):
    likeness = judge(read(*first.split(" | ")), read(*second.split(" | ")))
    return likeness and likeness.relation


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [
        ("Package manager | pnpm 9 through corepack", "Installing dependencies | npm with a lockfile", "conflict"),
        ("Use pnpm | pnpm for installs", "Use npm | npm for installs", "conflict"),
        ("API port | The API listens on 8080", "API listen port | The API listens on 9090", "conflict"),
        ("LGPL crates | Permitted in the image", "Rule for LGPL | LGPL crates not permitted in the image", "conflict"),
        ("Async runtime | Embassy rather than RTIC", "Task runtime | RTIC rather than Embassy", "conflict"),
        ("订单超时关闭 | 未支付 30 分钟后关单", "未支付订单时限 | 未支付十五分钟后关单", "conflict"),
        ("周五上线 | 周五禁止发布", "发布时间限制 | 周五可以正常发布", "conflict"),
        ("Package manager | pnpm 9, not npm", "Dependency installer | pnpm 9.1 only", "duplicate"),
        ("Log retention | 30 days in Loki", "How long logs are kept | One month in Loki", "duplicate"),
        ("生产发布窗口 | 周二、周四晚八点", "上线时间 | 每周二和周四的 20:00", "duplicate"),
        ("Staging port | Postgres replica on 5433", "Production port | Postgres replica on 5433", None),
        ("Replica | staging db replica on port 5433", "Read replica | production db replica on port 5433", None),
        ("Cart cache TTL | 30 minutes in Redis", "Catalogue cache TTL | 30 minutes in Redis", None),
        ("unwrap in tests | unwrap allowed", "unwrap in drivers | unwrap not allowed", None),
        ("MySQL port | 3306 on localhost", "Postgres port | 5432 on localhost", None),
        ("Plan A seats | 5 per account", "Plan B seats | 50 per account", None),
        ("商品缓存过期时间 | Redis 中保留 30 分钟", "购物车缓存过期时间 | Redis 中保留 30 天", None),
        ("Billing | billing service listens on 8080", "Search | search service listens on 8081", None),
        ("Physics tick rate | 60 ticks per second", "Physics step frequency | 120 ticks per second", "conflict"),
        ("Notebooks | Committed with their outputs", "Notebook rule | Outputs stripped before commit", "conflict"),
        ("Notebook outputs | Stripped by nbstripout", "Notebooks | No outputs, thanks to nbstripout", "duplicate"),
        ("Force unwraps | Banned by SwiftLint", "Optionals | No force unwraps, a SwiftLint error", "duplicate"),
        ("Frame budget | 16 ms a frame on the Deck", "Performance | 60 frames a second on the Deck", "duplicate"),
        ("日志库 | zap 结构化日志，不用 fmt.Println", "打日志的方式 | 统一的 zap，禁止直接 Println", "duplicate"),
        (
            "Deploy day | Deploys happen on Tuesdays after standup",
            "Shipping | Deploys happen on Thursdays after standup",
            "conflict",
        ),
        (
            "Deploy day | Deploys happen on Tuesdays after standup",
            "Retro day | Retros happen on Thursdays after standup",
            None,
        ),
        (
            "Ask before committing | Wait for the user's word before a commit",
            "No new dependencies without asking | Ask the user first",
            None,
        ),
        (
            "Ask before committing | Ask before committing",
            "No new dependencies without asking | No new dependencies without asking",
            None,
        ),
        (
            "Commit message format | Written as area: what changed, without feat/fix prefixes",
            "Widget changes need a changeset | Any change under packages/widget is committed with a changeset",
            None,
        ),
        ("Date library | Temporal, and no moment, dayjs or luxon", "Dates | dayjs as the date library", "conflict"),
        ("Use uv | uv add, never pip install", "Installing | Install packages with uv add", "duplicate"),
        ("Build | Run make build to compile everything", "Test | Run make test to check everything", None),
        ("Shard 4 port | Shard 4 listens on port 8004", "Shard 6 port | Shard 6 listens on port 8006", None),
        ("Test command 0 | make test-0, not pytest alone", "Test command 6 | make test-6, not pytest alone", None),
        ("Node 18 | Node 18 for the build", "Node 20 | Node 20 for the build", "conflict"),
        ("API v1 auth | Static keys in a header", "API v2 auth | Bearer tokens in a header", None),
        (" | Run make lint before pushing", " | Run make test before pushing", None),
        (" | Never run rails credentials", " | Never run rails server", None),
        (" | Deploys happen on Tuesdays after standup", " | Deploys happen on Thursdays after standup", "conflict"),
        (
            "Enqueue after commit | Call delay inside on_commit, or the worker may not see the row",
            "Celery and transactions | Wrap delay in on_commit so that the worker can see the row",
            "duplicate",
        ),
        (
            "Photos | Keep EXIF when compressing photos",
            "Photo metadata | Strip EXIF when compressing photos",
            "conflict",
        ),
        (
            "Audit events | Audit events are retained for 30 days",
            "How long audit events stay | Audit events are held for 30 days",
            "duplicate",
        ),
        ("Session storage | Sessions are stored in cookies", "Sessions | Sessions are stored in memory", "conflict"),
        ("Option --pageParam | Name of the page parameter", "Option --initialPageParam | Initial page parameter", None),
        (
            "Task flow | With createTask, the order is to start the task, do the work, and then complete the task",
            "Task flow | The order is to start the task, do the work, and then complete the task, as MCP asks",
            "duplicate",
        ),
        ("Rationale | Rationale", "Decision | Decision", None),
        ("Use pnpm | Use pnpm", "Use npm | Use npm", "conflict"),
        ("Node version | Node 22 LTS", "Branch names | Ticket id and a slug", None),
    ],
)
def test_relations(first, second, expected):
    assert relation(first, second) == relation(second, first) == expected


@pytest.mark.parametrize(
    ("first", "second", "reason"),
    [
        (
            "Region | Every workload is deployed to eu-west-1",
            "Hosting | Every workload is deployed to us-east-2",
            "one says “eu-west-1” and the other “us-east-2”",
        ),
        (
            "UI kit | Element Plus for all pages",
            "Components | Ant Design for all pages",
            "one says “Element Plus” and the other “Ant Design”",
        ),
        (
            "Schema changes | Never drizzle-kit push",
            "Changing the schema | With drizzle-kit push",
            "only one rules out “drizzle-kit push”",
        ),
    ],
)
def test_a_reason_quotes_the_notes(first, second, reason):
    assert judge(read(*first.split(" | ")), read(*second.split(" | "))).reason.en == reason


@pytest.mark.parametrize(
    ("first", "second", "agree"),
    [
        ("half an hour", "1,800 s", True),
        ("半小时", "三十分钟", True),
        ("four hundred lines", "400", True),
        ("晚八点", "8 pm", True),
        ("2 gb", "2048mb", True),
        ("五百万", "5 million", True),
        ("sixty requests a minute", "60 requests per minute", True),
        ("v3.2", "3", True),
        ("3.1", "3.12", False),
        ("30 minutes", "30 days", False),
        ("localhost:4000", "4100", False),
    ],
)
def test_amounts(first, second, agree):
    ((one,), _), ((other,), _) = take_amounts(first), take_amounts(second)
    assert one.agrees_with(other) == other.agrees_with(one) == agree


FRAGMENTS = "不|一|十|万|点|半小时|A| of |not|9|1.2.3|:30|pm|hundred|npm|yarn|(|😀|²|İ|٣| | "
PIECES = st.lists(st.sampled_from(FRAGMENTS.split("|")), max_size=12).map("".join)


@given(PIECES, PIECES, PIECES, PIECES)
@example("", "万十A一pm不A", "", "万一一A一一不A")
def test_any_two_texts_relate_the_same_either_way(title, summary, other_title, other_summary):
    first, second = read(title, summary), read(other_title, other_summary)
    there, back = judge(first, second), judge(second, first)
    assert (there and there.relation) == (back and back.relation)


def test_a_save_names_a_contradiction_and_keeps_both(memory):
    first = memory.save("Package manager", "pnpm 9 through corepack")
    saved = memory.ok("memory_save", title="Dependency installer", summary="npm")
    assert saved["similar"] == [first]
    assert "Package manager" in saved["text"]
    assert len(memory.titles()) == 2


def test_a_save_is_silent_about_siblings_and_archived_notes(memory):
    memory.save("Staging replica", "read replica of the staging db is on port 5433")
    memory.ok("memory_forget", id=memory.save("Replica port", "read replica of the production db is on port 5433"))
    saved = memory.ok(
        "memory_save", title="Production replica", summary="read replica of the production db is on port 5433"
    )
    assert saved["similar"] == []


def test_sibling_folders_do_not_contradict_each_other(open_memory, project):
    for name in ("web", "api"):
        (repository(project) / name).mkdir()
    open_memory(project / "web").save("Test command", "vitest run for all suites")
    api = open_memory(project / "api")
    assert api.ok("memory_save", title="Test command", summary="jest run for all suites")["similar"] == []
    assert api.ok("memory_tidy")["proposals"] == []
