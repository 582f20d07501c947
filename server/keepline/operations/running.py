"""Runs an operation for any front. Whatever happens, the caller gets a result."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, Literal

from keepline import diagnostics, folders
from keepline.formats.values import expected, path
from keepline.memory.context import Context
from keepline.memory.runtime import Runtime
from keepline.operations.arguments import Arguments, read_arguments
from keepline.operations.catalogue import CATALOGUE
from keepline.operations.operation import Operation, Reply, Result, row, with_remark
from keepline.store.notices import loss, unrepaired
from keepline.team.trust import for_sharing, with_team
from keepline.wording import Language, Phrase, Refusal, one_line
from keepline.workspace.open_folders import OpenFolders

if TYPE_CHECKING:
    from keepline.memory.change import Change

Caller = Literal["user", "model"]
_NOT_FOR_A_MODEL = ("workspace", "pinned", "fromModel")


def run(runtime: Runtime, open_folders: OpenFolders, name: str, given: Any, caller: Caller = "user") -> Result:
    """`given` is the caller's argument object, as it came. A bridge may put a model's input under `fromModel`."""
    operation = CATALOGUE[name]
    settings = runtime.configuration.current()
    language = settings.language
    try:
        given = _object(given) if caller == "user" else {"fromModel": given}
        if "fromModel" in given:
            given = _from_model(operation, given["fromModel"]) | given
            del given["fromModel"]
        if not (settings.enabled or operation.when_disabled):
            raise Refusal(
                "disabled", "Keepline is turned off; set enabled to true", "Keepline 已关闭；请把 enabled 设为 true"
            )
        context = context_for(runtime, open_folders, given.get("workspace"))
        arguments = read_arguments(operation.fields, given, strict=operation.tool is None)
        if operation.changes and operation.tool is None and _may_share(name, arguments, context):
            context = for_sharing(context, insisted=bool(arguments.get("insist") or arguments.get("verbatim")))
        reply = _reply(operation, context, arguments)
        # Whichever call met the damage, perhaps a silent one, every row says so until the notes are back.
        damage = next(filter(None, map(unrepaired, context.visible_stores())), None)
        for notice in filter(None, map(loss, context.visible_stores())):
            runtime.front.notify((damage := notice).of(language))
    except Refusal as refusal:
        return refusal_result(operation.failure, refusal, language)
    except Exception as error:
        diagnostics.log_failure(name, error)
        return refusal_result(operation.failure, _unexpected(error), language)
    first = (with_remark(reply.row, *damage) if damage and not operation.when_disabled else reply.row).of(language)
    lines = [line.of(language) if isinstance(line, Phrase) else line for line in reply.lines]
    return {"ok": True, "row": first, "text": "\n".join([first, *lines]), **reply.fields}


def context_for(runtime: Runtime, open_folders: OpenFolders, place: Any = None) -> Context:
    """The context of a call that names `place`: a URI or path in an open folder, or None for the first."""
    settings = runtime.configuration.current()
    place = None if place is None or place == "" else path("workspace", place)
    folder = open_folders.choose(place)
    workspace = runtime.workspace(folder, settings.identity) if folder else None
    guessed = place is None and len(open_folders.paths) > 1
    context = Context(runtime, settings, workspace, guessed, listeners=(_embed, _enrich, _announce))
    if workspace and any(runtime.store_of(key).exists() for key, _ in workspace.former_keys):
        from keepline.memory.relinking import adopt_former_stores

        adopt_former_stores(context)
    return _with_others(context) if settings.enabled else context


def _with_others(context: Context) -> Context:
    """With the notes of the team, and of a submodule's parent."""
    parent = context.workspace and context.workspace.outer
    return with_team(context)._replace(outer=parent and _with_others(context._replace(workspace=parent)))


def _reply(operation: Operation, context: Context, arguments: Arguments) -> Reply:
    try:
        return operation.handler(context, arguments)
    except Refusal as refusal:
        if refusal.code == "not_found" and arguments.get("id") and context.outer:
            return _reply(operation, context.outer, arguments)
        raise


def refusal_result(failure: Phrase, refusal: Refusal, language: Language) -> Result:
    reason = refusal.reason
    line = one_line(row(f"{failure.en}: {reason.en}", f"{failure.zh}：{reason.zh}").of(language))
    return {"ok": False, "code": refusal.code, "row": line, "text": line}


def _object(given: Any) -> dict[str, Any]:
    if not (given is None or given == [] or isinstance(given, Mapping)):
        raise expected("the argument", "one object", "一个对象")
    return dict(given or {})


def _from_model(operation: Operation, given: Any) -> dict[str, Any]:
    if operation.tool is None:
        raise Refusal("invalid", f"{operation.name} is for the user alone", f"{operation.name} 仅供用户调用")
    return {name: value for name, value in _object(given).items() if name not in _NOT_FOR_A_MODEL}


def _may_share(name: str, arguments: Arguments, context: Context) -> bool:
    """An edit names its scope inside its Markdown, and a share need not name it."""
    return name in ("memory_share", "memory_edit") or arguments.get("scope") == "team" or context.team.store is not None


def _embed(change: "Change") -> None:
    if change.notes and (semantic := change.context.semantic) and semantic.loaded:
        semantic.wake([change.store])


def _enrich(change: "Change") -> None:
    """Only notes that the user is working on: an import is not sent to a language model unasked."""
    for event in change.events if change.context.settings.llm else ():
        if event.action in ("saved", "updated", "restored") and event.subject in change.notes:
            from keepline.enrich.labelling import enrich_later

            enrich_later(change.context, change.notes[event.subject])


def _announce(change: "Change") -> None:
    workspace = change.context.workspace
    change.context.runtime.front.announce_change(workspace.folder if workspace else None)


def _unexpected(error: Exception) -> Refusal:
    cause = (error.strerror if isinstance(error, OSError) else None) or type(error).__name__
    return Refusal(
        "storage",
        f"unexpected error ({cause}); see {folders.log_file()}",
        f"意外错误（{cause}），详见 {folders.log_file()}",
    )
