"""The state of the stores: counts, health, repair, and following a folder that moved."""

import sys
from typing import Any

from keepline import __version__, folders
from keepline.formats import values as read
from keepline.formats.values import expected
from keepline.memory import relinking, repair, suggestions, todos
from keepline.memory.context import Context
from keepline.operations.arguments import Arguments, Field
from keepline.operations.operation import Operation, Reply, row, with_remark
from keepline.recall import history
from keepline.store import backups, places, schema
from keepline.store.connection import SQLITE_VERSION
from keepline.store.notices import unrepaired
from keepline.team.trust import is_trusted
from keepline.wording import Phrase, counted, for_shell, one_line, storable
from keepline.workspace.open_folders import to_path


def stats(context: Context, arguments: Arguments) -> Reply:
    stores, semantic = [*context.visible_stores(), *filter(None, [context.team.store])], context.semantic
    for store in stores:
        context.settle(store)
    tallies = {store.scope: repair.tallies(store) for store in stores if store.exists() or store is stores[0]}
    live = {scope: tally["active"].notes + tally["overflow"].notes for scope, tally in tallies.items()}
    own = tallies[stores[0].scope]
    result = {
        "notes": {status: tally.notes for status, tally in own.items()},
        "bytes": own["active"].bytes,
        "global": live.get("global", 0),
        "scratch": live.get("scratch", 0),
        "team": live.get("team", 0),
        "suggestions": len(suggestions.pending(context)),
        "todos": len(todos.listed(context, None, None, with_completed=False)) if context.workspace else 0,
        "fileBytes": repair.file_bytes(stores[0]),
        "recall": history.lately(context)._asdict(),
        "semantic": bool(semantic and semantic.loaded),
        "unembedded": semantic.unembedded(context.stores()) if semantic else 0,
    }
    return Reply(row(counted(sum(live.values()), "note"), f"{sum(live.values())} 条笔记"), result)


def doctor(context: Context, arguments: Arguments) -> Reply:
    stores = [store for store in context.visible_stores() if store.path]
    reports = list(map(repair.examine, stores))  # this sets aside what is damaged, so it comes before a repair
    recovered, was_damaged = 0, any(map(unrepaired, stores))
    if arguments.get("repair"):
        recovered = sum(repair.repair(context, store) for store in stores)
        reports = list(map(repair.examine, stores))
    problems = [*(report.problem for report in reports if report.problem), *context.runtime.configuration.problems]
    problems += _in_the_teams_files(context)
    sound = (
        row("the damaged store was rebuilt", "已重建损坏的记忆库") if was_damaged else row("all is well", "一切正常")
    )
    former = relinking.former_stores(context)
    remarks = [*problems, *map(_offer, former)]
    outcome = row(*remarks[0]) if remarks else sound
    if arguments.get("repair"):
        outcome = with_remark(outcome, f"recovered {counted(recovered, 'note')}", f"已找回 {recovered} 条笔记")
        if was_damaged:
            outcome = with_remark(
                outcome,
                "any that were newer than the last backup and on destroyed pages are lost",
                "晚于最近一次备份且位于损毁页上的笔记无法找回",
            )
    workspace = context.workspace
    result = {
        "versions": {
            "keepline": __version__,
            "python": sys.version.split()[0],
            "sqlite": SQLITE_VERSION,
            "format": schema.current_version(),
        },
        "folders": {
            "data": str(context.runtime.data_folder),
            "config": str(context.runtime.configuration.file.parent),
            "log": str(folders.log_file().parent),
            "model": str(folders.model_folder()),
        },
        "workspace": workspace
        and {
            "id": workspace.key,
            "folder": str(workspace.folder),
            "root": str(workspace.root),
            "why": context.say(workspace.why),
        },
        "stores": list(map(_store_view, reports)),
        "problems": list(map(context.say, problems)),
        "recovered": recovered,
        "former": [_former_view(context, each) for each in former],
    }
    return Reply(outcome, result, remarks[1:])


def relink(context: Context, arguments: Arguments) -> Reply:
    old_path = to_path(arguments["from"])
    if old_path is None:
        raise expected("from", "the folder's old path, in full", "目录原来的完整路径")
    moved = relinking.relink(context, old_path)
    return Reply(row(f"relinked {counted(moved, 'note')}", f"已迁入 {moved} 条笔记"), {"moved": moved})


def former_notes(context: Context, arguments: Arguments) -> Reply:
    former = relinking.former_stores(context)
    while former and arguments.get("dismiss"):
        places.decline(former.pop().file, context.require_workspace().key)
    offers = list(map(_offer, former)) or [Phrase("no earlier notes to offer", "没有可迁入的旧笔记")]
    return Reply(row(*offers[0]), {"former": [_former_view(context, each) for each in former]}, offers[1:])


def _offer(former: relinking.Former) -> Phrase:
    path = one_line(storable(str(former.path)))
    command = f"keepline relink {for_shell(path)}"
    return Phrase(
        f"{counted(former.notes, 'note')} may be this folder's ({former.why.en}); to take them, run `{command}`",
        f"有 {former.notes} 条笔记可能属于本目录（{former.why.zh}）；如需迁入，请运行 `{command}`",
    )


def _former_view(context: Context, former: relinking.Former) -> dict[str, Any]:
    return {"path": str(former.path), "notes": former.notes, "why": context.say(former.why)}


def _in_the_teams_files(context: Context) -> list[Phrase]:
    from keepline.team.problems import survey

    count = len(survey(context).problems) if is_trusted(context) else 0
    found = Phrase(
        f"{counted(count, 'problem')} in team notes; see `keepline team`",
        f"团队笔记有 {count} 个问题，见 `keepline team`",
    )
    return [found] if count else []


def _store_view(report: repair.Health) -> dict[str, Any]:
    store = report.store
    return {
        "scope": store.scope,
        "path": str(store.path),
        "healthy": report.problem is None,
        "notes": sum(tally.notes for tally in report.tallies.values()),
        "fileBytes": repair.file_bytes(store) if report.tallies else 0,
        "backups": len(backups.backups(store.path)) if store.path and report.tallies else 0,
    }


OPERATIONS = (
    Operation("memory_stats", stats),
    Operation("memory_doctor", doctor, (Field("repair", read.flag),), slow=True, when_disabled=True),
    Operation("memory_former", former_notes, (Field("dismiss", read.flag),)),
    Operation("memory_relink", relink, (Field("from", read.path, required=True),), changes=True),
)
