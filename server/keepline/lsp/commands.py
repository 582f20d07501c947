"""`workspace/executeCommand`: every operation, and the notifications that follow a call."""

from collections.abc import Hashable, Iterator
from typing import Any

from lsprotocol import types

from keepline.lsp.server import KeeplineServer, Message
from keepline.operations.catalogue import CATALOGUE
from keepline.operations.operation import Operation, Result
from keepline.operations.running import refusal_result, run
from keepline.wording import Phrase, Refusal

PREFIX = "keepline."
KEEP, DISMISS = Phrase("Keep", "保留"), Phrase("Dismiss", "忽略")


def register(server: KeeplineServer) -> None:
    """Advertise the commands. `dispatch` takes their calls to `execute` with the arguments untouched."""
    for name in CATALOGUE:
        server.command(PREFIX + name)(lambda *arguments: None)


def execute(server: KeeplineServer, request_id: int | str | None, params: Any) -> None:
    if request_id is None:
        return
    command = params.get("command") if isinstance(params, dict) else None
    command = command if isinstance(command, str) else ""
    operation = CATALOGUE.get(command.removeprefix(PREFIX)) if command.startswith(PREFIX) else None
    if operation is None:
        server.send_error(request_id, types.ErrorCodes.InvalidParams, f"Unknown command {command[:80]}")
        return
    given = params.get("arguments")
    given = given[0] if isinstance(given, list) and len(given) == 1 else given
    folders = server.open_folders
    place = given.get("workspace") if isinstance(given, dict) else None
    workspace = server.workspace_uri(place if place and isinstance(place, str) else None)

    def answer() -> None:
        # Notifications first, so that a client which has the reply has them too.
        with server.front.serving(params.get("workDoneToken"), workspace):
            result = run(server.runtime, folders, operation.name, given)
        if operation.name == "memory_team" and workspace:
            server.diagnostics.refresh(workspace)
        if operation.name == "memory_remember" and isinstance(given, dict) and "text" not in given:
            _report_code_action(server, result)
        server.send(*_notifications(server, operation, workspace, result), {"id": request_id, "result": result})
        server.diagnostics.refresh_later(workspace)

    server.submit(answer, _lane(operation, workspace, given), in_order=operation.changes and not operation.slow)


def refused(server: KeeplineServer, refusal: Refusal) -> Result:
    return refusal_result(Phrase("failed", "失败"), refusal, server.runtime.configuration.current().language)


def _command(title: str, name: str, **arguments: Any) -> Message:
    return {"title": title, "command": PREFIX + name, "arguments": [arguments]}


def _lane(operation: Operation, workspace: str | None, given: Any) -> Hashable:
    """One for each store, where its writes keep their order, and one for what may take seconds."""
    if operation.slow:
        return "slow"
    scope = given.get("scope") if isinstance(given, dict) else None
    return scope if scope in ("global", "scratch") else workspace or "global"


def _notifications(
    server: KeeplineServer, operation: Operation, workspace: str | None, result: Result
) -> Iterator[Message]:
    if operation.tool:
        yield {
            "method": "keepline/row",
            "params": {"operation": operation.name, "workspace": workspace, "row": result["row"]},
        }
    if operation.name == "memory_keep" and not result["ok"]:
        server.front.show(result["row"], types.MessageType.Warning)
    if result.get("asked"):
        yield {"method": "keepline/suggestion", "params": _suggestion(server, workspace, result)}


def _report_code_action(server: KeeplineServer, result: Result) -> None:
    """An editor with no Keepline plugin drops a command's result, so the user would not learn of a refusal."""
    if not server.front.shows_suggestions:
        server.front.show(result["row"], types.MessageType.Info if result["ok"] else types.MessageType.Warning)


def _suggestion(server: KeeplineServer, workspace: str | None, result: Result) -> Message:
    language = server.runtime.configuration.current().language
    if not server.front.shows_suggestions:
        how = Phrase("use the Keep code action, or run `keepline keep`", "可用「保留」代码操作，或运行 `keepline keep`")
        server.front.show(f"{result['row']} · {how.of(language)}", types.MessageType.Info)
    target = {"suggestionId": result["suggestionId"]} | ({"workspace": workspace} if workspace else {})
    return {
        **{name: result[name] for name in ("suggestionId", "title", "summary", "row")},
        "workspace": workspace,
        "keep": _command(KEEP.of(language), "memory_keep", **target),
        "dismiss": _command(DISMISS.of(language), "memory_dismiss", **target),
    }
