"""Import and export. The readers and writers load only when called, since they are slow to import."""

from pathlib import Path
from typing import Any

from keepline.formats import values as read
from keepline.formats.values import expected
from keepline.memory.context import Context
from keepline.model import STORED_SCOPES, Scope
from keepline.operations.arguments import Arguments, Field
from keepline.operations.operation import Operation, Reply, row, with_remark
from keepline.wording import Phrase, Refusal, clip, counted, one_line
from keepline.workspace.open_folders import to_path

FORMATS = ("json", "markdown", "csv", "xml")


def import_(context: Context, arguments: Arguments) -> Reply:
    if arguments.get("undo"):
        return _undo(context, arguments)
    if not arguments.get("path"):
        return _importable(context, [_place(context, "look", each) for each in arguments.get("look") or ()])
    from keepline.exchange.importing import Choices, import_path
    from keepline.operations.import_reply import import_reply

    dry_run, exclude = bool(arguments.get("dryRun")), arguments.get("exclude") or ()
    choices = Choices(
        arguments.get("scope"), arguments.get("encoding"), exclude, dry_run, bool(arguments.get("backup"))
    )
    return import_reply(
        context, import_path(context, _place(context, "path", arguments["path"]), choices), dry_run=dry_run
    )


def export(context: Context, arguments: Arguments) -> Reply:
    from keepline.exchange.export import Format, export_store

    output = _place(context, "output", arguments["output"]) if arguments.get("output") else None
    scope: Scope = arguments.get("scope") or "workspace"
    form: Format = arguments.get("format") or "json"
    notes, content, left_alone, left_out = export_store(context, scope, form, output, bool(arguments.get("all")))
    outcome = row(f"exported {counted(notes, 'note')}", f"已导出 {notes} 条笔记")
    if output is None:
        return Reply(outcome, {"exported": notes, "content": content})
    outcome = with_remark(outcome, one_line(str(output)), one_line(str(output)))
    lines = [
        Phrase(
            f"{name} was changed there and is left alone; import the folder to take the change, or delete the file",
            f"{name} 在该文件夹中被改动过，未覆盖；可导入该文件夹以接受改动，或删除此文件",
        )
        for name in map(one_line, left_alone)
    ]
    lines += [
        Phrase(
            f"{note.id} {clip(note.title, 60)} was removed there and is left out; forget it, or export with --all",
            f"{note.id} {clip(note.title, 60)} 已在该处被移除，未写回；可将其归档，或加 --all 导出",
        )
        for note in left_out
    ]
    left = {"leftAlone": list(left_alone), "leftOut": [note.id for note in left_out]}
    return Reply(outcome, {"exported": notes, "output": str(output), **left}, lines)


def _undo(context: Context, arguments: Arguments) -> Reply:
    from keepline.exchange.undo import undo
    from keepline.operations.import_reply import undone_reply

    if arguments.get("path") or arguments.get("dryRun"):
        raise Refusal("invalid", "undo takes neither a path nor a dry run", "undo 不能与路径或试运行同时使用")
    return undone_reply(undo(context, arguments["undo"]))


def _import_id(name: str, value: Any) -> str | None:
    """`true`, and tidy's `["last"]`, mean the last import too."""
    if isinstance(value, bool):
        return "last" if value else None
    return next(iter(read.passages(name, value)), None)


def _importable(context: Context, client_folders: list[Path]) -> Reply:
    from keepline.exchange.discovery import discover, scope_of

    workspace = context.require_workspace()
    found = [
        {"path": _spelt_from(workspace.folder, path), "kind": kind, "scope": scope_of(path, workspace.root)}
        for path, kind in discover(workspace, client_folders)
    ]
    if found:
        outcome = row(
            f"{counted(len(found), 'source')} to import; give a path", f"找到 {len(found)} 处可导入，请给出路径"
        )
    else:
        outcome = row("no rule files or memories found; give a path", "未找到规则文件或其他记忆，请给出路径")
    lines = [one_line(f"- {source['path']} ({source['kind']})") for source in found]
    return Reply(outcome, {"imported": 0, "skipped": [], "found": found}, lines)


def _spelt_from(folder: Path, path: Path) -> str:
    return path.relative_to(folder).as_posix() if path.is_relative_to(folder) else str(path)


def _place(context: Context, name: str, spelling: str) -> Path:
    """A path or a file URI; a relative one starts at the caller's folder."""
    if spelling.lower().startswith("file:"):
        path = to_path(spelling)
    else:
        path = Path.home() / spelling[2:] if spelling.startswith(("~/", "~\\")) else Path(spelling)
    if path is None:
        raise expected(name, "a path or a file URI", "路径或 file URI")
    return path if path.is_absolute() else context.require_workspace().folder / path


_SCOPE = Field("scope", read.one_of(*STORED_SCOPES))
OPERATIONS = (
    Operation(
        "memory_import",
        import_,
        (
            Field("path", read.path),
            Field("dryRun", read.flag),
            _SCOPE,
            Field("encoding", read.text),
            Field("backup", read.flag),
            Field("look", read.passages),
            Field("exclude", read.texts),
            Field("undo", _import_id),
        ),
        Phrase("not imported", "未导入"),
        changes=True,
        slow=True,
    ),
    Operation(
        "memory_export",
        export,
        (Field("format", read.one_of(*FORMATS)), Field("output", read.path), Field("all", read.flag), _SCOPE),
        Phrase("not exported", "未导出"),
        slow=True,
    ),
)
