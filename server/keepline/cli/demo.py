"""`keepline demo`: a chat's worth of calls over LSP, with the rows that the user would see."""

import os
import tempfile
from pathlib import Path
from typing import Any

from keepline.lsp.client import Client, connect


def play() -> int:
    with tempfile.TemporaryDirectory(prefix="keepline-demo-") as throwaway:
        project = Path(throwaway, "shop")
        project.mkdir()
        environment = os.environ | {"KEEPLINE_HOME": str(Path(throwaway, "home"))}
        with connect([project], environment, initializationOptions={"semantic": False}) as client:
            _chat(client)
    return 0


def _chat(client: Client) -> None:
    saved = _turn(
        "You: remember that we use pnpm, never npm",
        client.call(
            "memory_save",
            title="Package manager",
            summary="pnpm 9 through corepack, never npm",
            when=["npm install", "yarn add"],
        ),
    )
    held = _turn(
        "Next week, you: add lodash. The assistant is about to run `npm i lodash`",
        client.call("memory_recall", chat="next week", command="npm i lodash"),
    )
    if not held["hold"]:
        raise SystemExit(1)
    if client.call("memory_recall", chat="next week", command="pnpm add lodash")["hold"]:
        raise SystemExit(1)
    print("That command never ran. The assistant runs `pnpm add lodash`, which goes through\n")
    _turn(
        "The assistant has just fixed a flaky test, and thinks it will matter again",
        client.call(
            "memory_suggest",
            title="Flaky checkout test",
            summary="A clock that must be frozen near midnight",
            body="checkout.spec.ts fails from 23:00 to 01:00 unless it calls vi.useFakeTimers().",
        ),
    )
    (suggestion,) = (sent["params"] for sent in client.received if sent.get("method") == "keepline/suggestion")
    _turn("You click Keep", client.execute(suggestion["keep"]))
    found = _turn(
        "You, in a new chat: why is the checkout test flaky?",
        client.call("memory_search", query="why is the checkout test flaky?"),
    )
    _turn(
        "The summary is not enough, so the assistant reads",
        client.call("memory_read", id=found["hits"][0]["id"]),
        whole=True,
    )
    _turn("You: what is the capital of France?", client.call("memory_search", query="what is the capital of France?"))
    _turn("You: forget the pnpm note", client.call("memory_forget", id=saved["id"]))


def _turn(cue: str, result: dict[str, Any], *, whole: bool = False) -> dict[str, Any]:
    shown = result["text"] if whole or "hits" in result else result["row"]
    print(cue, *(f"    {line}" for line in shown.splitlines()), "", sep="\n")
    if not result["ok"]:
        raise SystemExit(1)
    return result
