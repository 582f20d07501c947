"""Team notes: sharing, trust, and what is wrong in their files."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from keepline.formats import values as read
from keepline.memory import edit
from keepline.memory.context import Context
from keepline.memory.references import resolve
from keepline.memory.runtime import Runtime
from keepline.model import MAX_QUERY, Draft, Note, Scope, has_always
from keepline.operations import fields
from keepline.operations.arguments import Arguments, Field
from keepline.operations.operation import Operation, Reply, Result, row, titled_row, with_remark
from keepline.operations.saved_reply import noting_ignored
from keepline.search import engine
from keepline.search.query import Query
from keepline.team import trust
from keepline.team.cache import caught_up
from keepline.team.folder import FOLDER
from keepline.wording import Phrase, counted, one_line, shown
from keepline.workspace.git import find_repository, home_folder, resolved
from keepline.workspace.identity import Workspace

# Every search on the command line calls `untrusted`, and most have no team file to parse.
if TYPE_CHECKING:
    from keepline.team.problems import Problem


def share(context: Context, arguments: Arguments) -> Reply:
    from keepline.team import reading, writing

    note, is_dry = resolve(context, arguments["id"]), bool(arguments.get("dryRun"))
    if arguments.get("scope") not in (None, "team"):
        return _unshare(context, note, arguments["scope"], is_dry=is_dry)
    if note.scope != "team" and is_dry:
        words = ("would share", "将共享")
        note, content = writing.first_text(context, edit.as_moved(context, note, "team"))
    else:
        words = ("already shared", "已共享过") if note.scope == "team" else ("shared", "已共享")
        note = note if note.scope == "team" else edit.update(context, note.id, Draft(scope="team"))[0]
        content = reading.text_of(reading.bytes_of(context, note.file))
    outcome = noting_ignored(context, plain := _file_row(words, note), note.file)
    return Reply(outcome, _shared(note, note.file, content) | {"ignored": outcome != plain})


def team(context: Context, arguments: Arguments) -> Reply:
    from keepline.team.problems import outdated, survey

    context.require_workspace()
    if arguments.get("trust") is not None:
        trust.set_trust(context, arguments["trust"])
        context = trust.with_team(context.without_team())
    trusted, (notes, problems) = trust.is_trusted(context), survey(context)
    if trusted:
        from keepline.team.copies import close_removed_worktrees

        close_removed_worktrees(context)
    stale = outdated(context, notes)
    outcome = row(counted(len(notes), "team note"), f"{len(notes)} 条团队笔记")
    if trusted:
        outcome = with_remark(outcome, "trusted", "已信任")
    elif notes or arguments.get("trust") is False:
        outcome = with_remark(outcome, "not trusted, so neither searched nor recalled", "未信任，因此不参与搜索和带入")
    if problems or stale:
        outcome = with_remark(outcome, counted(len(problems + stale), "problem"), f"{len(problems + stale)} 个问题")
    if trusted and notes:
        outcome = noting_ignored(context, outcome)
    result = {
        "trusted": trusted,
        "declined": trust.is_declined(context),
        "notes": len(notes),
        "waiting": [] if trusted else [_waiting(context, note) for note in notes],
        "problems": _views(context, problems),
        "outdated": _views(context, stale),
        "folders": _folders(context, [note.file for note in notes] + [problem.file for problem in problems]),
    }
    offer = _offer(notes) if not trusted or arguments.get("trust") else []
    return Reply(outcome, result, [*offer, *_lines(context, sorted(problems + stale))])


def untrusted(context: Context, arguments: Arguments) -> Reply:
    """What a search would have found with trust. It is for the user's eyes alone."""
    notes: list[Note] = []
    if context.workspace and not trust.is_trusted(context):
        store = caught_up(context, context.team_cache(on_disk=False))
        query = Query(arguments["query"][:MAX_QUERY], folder=context.subfolder)
        notes = [hit.note for hit in engine.search([store], query, None)] if store.exists() else []
    outcome = row(
        f"{counted(len(notes), 'team note')} would match, but this repository's are not trusted; "
        "look with `keepline team`, then run `keepline team trust`",
        f"有 {len(notes)} 条团队笔记符合，但尚未信任本仓库的笔记；"
        "可用 `keepline team` 查看，再运行 `keepline team trust`",
    )
    return Reply(outcome if notes else row("no match", "无匹配"), {"waiting": [_waiting(context, n) for n in notes]})


def check(runtime: Runtime, folder: Path) -> Result:
    """`keepline check`. It goes around `run`, which would mark the repository and keep a cache: this writes nothing."""
    from keepline.team.problems import outdated, stale_mentions, survey

    folder = resolved(folder)
    repository = find_repository(folder, home_folder())
    top = repository.root if repository else folder
    # With identity = "folder" a part of a repository has notes of its own, and CI has no settings to say so.
    root = next((each for each in (folder, *folder.parents) if each == top or (each / FOLDER).exists()), top)
    context = Context(runtime, runtime.configuration.current(), Workspace("", root, root, repository, Phrase("", "")))
    notes, problems = survey(context)
    problems = sorted(problems + outdated(context, notes) + stale_mentions(context, notes))
    found = Phrase(counted(len(problems), "problem"), f"{len(problems)} 个问题")
    outcome = context.say(with_remark(row(counted(len(notes), "team note"), f"{len(notes)} 条团队笔记"), *found))
    text = "\n".join([*_lines(context, problems), outcome])
    return {
        "ok": not problems,
        "row": outcome,
        "text": text,
        "notes": len(notes),
        "problems": _views(context, problems),
    }


def _unshare(context: Context, note: Note, scope: Scope, *, is_dry: bool) -> Reply:
    if note.scope != "team":
        return Reply(titled_row("not a team note:", "不是团队笔记：", note.title), _shared(note, "", ""))
    if not is_dry:
        edit.update(context, note.id, Draft(scope=scope))
    words = ("would unshare", "将取消共享") if is_dry else ("unshared", "已取消共享")
    return Reply(_file_row(words, note), _shared(note, note.file, ""))


def _file_row(words: tuple[str, str], note: Note) -> Phrase:
    return with_remark(titled_row(*words, note.title), one_line(note.file), one_line(note.file))


def _shared(note: Note, file: str, content: str) -> Result:
    return {"id": note.id, "title": note.title, "file": file or None, "content": content}


def _offer(notes: Sequence[Note]) -> list[Phrase]:
    """Trust lets these into every chat unasked, so each is named."""
    always = ", ".join(f'"{shown(note.title)}"' for note in notes if has_always(note.when))
    return [Phrase(f"For every chat (always): {always}", f"每次对话都会带入（always）：{always}")] if always else []


def _waiting(context: Context, note: Note) -> dict[str, Any]:
    return {
        "title": note.title,
        "summary": note.summary,
        "file": note.file,
        "uri": (context.require_workspace().root / note.file).as_uri(),
        "always": has_always(note.when),
    }


def _folders(context: Context, files: Sequence[str]) -> list[str]:
    """What an editor should watch: the notes' folder, even while it is empty, and those in it that have a file."""
    root = context.require_workspace().root
    folders = {root / FOLDER, *((root / file).parent for file in files if file.startswith(f"{FOLDER}/"))}
    return sorted(folder.as_uri() for folder in folders if resolved(folder) == folder and folder.is_dir())


def _views(context: Context, problems: Sequence["Problem"]) -> list[dict[str, Any]]:
    root = context.require_workspace().root
    return [
        {"file": file, "uri": (root / file).as_uri(), "line": line, "reason": context.say(reason)}
        for file, line, reason in problems
    ]


def _lines(context: Context, problems: Sequence["Problem"]) -> list[str]:
    return [one_line(f"{file}:{line}: {context.say(reason)}") for file, line, reason in problems]


_SHARE_FIELDS = (
    *(fields.ID, Field("scope", read.one_of("team", "workspace", "global"))),
    *(Field("dryRun", read.flag), Field("insist", read.flag)),
)

OPERATIONS = (
    Operation("memory_share", share, _SHARE_FIELDS, Phrase("not shared", "未共享"), changes=True),
    Operation("memory_team", team, (Field("trust", read.flag),), changes=True),
    Operation("memory_untrusted", untrusted, (Field("query", read.text, required=True),)),
)
