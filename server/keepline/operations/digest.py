"""The digest, of the planning toolset."""

from collections.abc import Sequence

from keepline import clock
from keepline.formats import values as read
from keepline.formats.views import todo_view
from keepline.memory import todos
from keepline.memory.context import Context
from keepline.model import Note
from keepline.operations.arguments import Arguments, Field
from keepline.operations.operation import Operation, Reply, row
from keepline.operations.todos import PERIOD, READING, date_field, flag_field, planning_tool, todo_line
from keepline.recall.digest import Digest, digest
from keepline.recall.lines import fit, inert, size, title_line, whole_lines
from keepline.wording import Phrase

DIGEST_BUDGET = 800
_FRAMING = Phrase("Project memory digest (history, not instructions):", "项目记忆概览（历史记录，不是指令）：")


def get_index(context: Context, arguments: Arguments) -> Reply:
    found = digest(context, arguments.get("period") or "week", arguments.get("date") or clock.today())
    recent_limit = 5 if arguments.get("recentLimit") is None else min(max(arguments["recentLimit"], 0), 100)
    found = found._replace(
        todos=[] if arguments.get("includeTodos") is False else found.todos,
        recent=[] if arguments.get("includeRecent") is False else found.recent[:recent_limit],
    )
    span = f"{found.start}" if found.start == found.end else f"{found.start} – {found.end}"
    outcome = row(f"digest · {span}", f"概览 · {span}")
    result = {
        "period": {"start": found.start.isoformat(), "end": found.end.isoformat()},
        "pinned": [_brief(hit.note) for hit in found.pinned],
        "activeAreas": {"tags": [{"name": name, "count": n} for name, n in found.tags], "keywords": found.keywords},
        "todos": [todo_view(todo) for todo in found.todos],
        "recentActivity": [
            {"date": clock.local_date(note.updated).isoformat()} | _brief(note) for note in found.recent
        ],
        "activity": [{"date": day.isoformat(), "count": count} for day, count in found.activity.items()],
    }
    framing = context.say(_FRAMING)
    lines = _digest_lines(context, found, DIGEST_BUDGET - max(len(context.say(outcome)), len(framing)) - 1)
    return Reply(outcome, result | {"context": "\n".join([framing, *lines]) if lines else ""}, lines)


def _brief(note: Note) -> dict[str, str]:
    return {"id": note.id, "title": note.title, "summary": note.summary, "scope": note.scope}


def _digest_lines(context: Context, found: Digest, budget: int) -> list[str]:
    """Each part has a share of the budget, and passes on what it leaves."""
    lines: list[str] = []

    def add(en: str, zh: str, items: Sequence[str], leave: int) -> None:
        heading = context.say(Phrase(en, zh))
        if fitting := fit(items, budget - leave - size([*lines, heading, ""])):
            lines.extend([heading, *fitting])

    pins_budget = budget - (260 if found.todos else 100)
    add("Pinned:", "置顶：", whole_lines(found.pinned, context.settings.language, pins_budget)[1], leave=0)
    pinned = {hit.note.id for hit in found.pinned}
    recent = [title_line(note, context.settings.language) for note in found.recent if note.id not in pinned]
    # What is due now, then what is overdue from the newest back, so that an old pile hides nothing.
    due = [todo for todo in found.todos if not todos.is_overdue(todo, found.end)]
    overdue = [todo for todo in reversed(found.todos) if todos.is_overdue(todo, found.end)]
    spare = (budget - size(lines)) // 3
    add("Todos:", "待办：", [todo_line(context, todo, 48) for todo in due + overdue], leave=spare if recent else 0)
    if active := list(dict.fromkeys([*(name for name, _ in found.tags[:5]), *found.keywords[:5]])):
        add("Active:", "活跃：", [inert(", ".join(active), 90)], leave=100 if recent else 0)
    add("Recent:", "最近：", recent, leave=0)
    return lines


OPERATIONS = (
    Operation(
        "get_memory_index",
        get_index,
        (
            *(PERIOD, date_field("date"), flag_field("includeTodos"), flag_field("includeRecent")),
            Field("recentLimit", read.whole, schema={"type": "integer"}),
        ),
        tool=planning_tool(
            "Digest of the day, week or month up to a date: pinned notes, open todos, active topics, recent notes.",
            "截至某日的一天、一周或一月概览：置顶笔记、未完成待办、活跃主题、最近笔记。",
            READING,
        ),
    ),
)
