"""Other memory servers, driven over MCP on stdio."""

import contextlib
import json
import os
import subprocess
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from search_data import Fields

_OFFLINE = {"DO_NOT_TRACK": "1", "HF_HUB_OFFLINE": "1", "ORT_DISABLE_TELEMETRY": "1"}


class Peer:
    def __init__(self, process: "subprocess.Popen[str]") -> None:
        self.process = process
        self._last_id = 0
        client = {"name": "benchmark", "version": "0"}
        self._request("initialize", {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client})
        self._send({"method": "notifications/initialized"})

    def tool(self, name: str, arguments: Mapping[str, Any]) -> Any:
        result = self._request("tools/call", {"name": name, "arguments": arguments})
        if result.get("isError"):
            raise RuntimeError(f"{name}: {result}")
        return result

    def _request(self, method: str, params: Mapping[str, Any]) -> Any:
        self._last_id += 1
        self._send({"id": self._last_id, "method": method, "params": params})
        assert self.process.stdout is not None
        for line in self.process.stdout:
            if line.startswith("{") and (message := json.loads(line)).get("id") == self._last_id:
                return message["result"]
        raise EOFError("the peer has stopped")

    def _send(self, message: Mapping[str, Any]) -> None:
        print(json.dumps({"jsonrpc": "2.0", **message}), file=self.process.stdin, flush=True)


@contextlib.contextmanager
def reference_server(package: Path, home: Path) -> Iterator[Peer]:
    command = ["node", str(package / "dist" / "index.js")]
    with _started(command, home, {"MEMORY_FILE_PATH": str(home / "memory.jsonl")}) as peer:
        yield peer


def as_entities(notes: Sequence[Fields]) -> dict[str, Any]:
    entities = [{"name": n["title"], "entityType": "note", "observations": [n["summary"], n["body"]]} for n in notes]
    return {"entities": entities}


@contextlib.contextmanager
def memory_service(program: Path, home: Path) -> Iterator[Peer]:
    """On all-MiniLM-L6-v2, the model that it uses by default."""
    from huggingface_hub import hf_hub_download

    folder = home / ".cache" / "mcp_memory" / "onnx_models" / "all-MiniLM-L6-v2" / "onnx"
    folder.mkdir(parents=True)
    for name in ("onnx/model.onnx", "tokenizer.json"):
        (folder / Path(name).name).symlink_to(hf_hub_download("Xenova/all-MiniLM-L6-v2", name))
    settings = {
        "MCP_MEMORY_USE_ONNX": "1",
        "MCP_MEMORY_ONNX_ALLOW_DOWNLOAD": "0",
        "MCP_MDNS_ENABLED": "false",
        "MCP_HTTP_ENABLED": "false",
        "MCP_SEMANTIC_DEDUP_ENABLED": "false",  # or it would refuse many of the notes as alike
    }
    with _started([str(program), "server"], home, settings) as peer:
        yield peer


@contextlib.contextmanager
def _started(command: Sequence[str], home: Path, settings: Mapping[str, str]) -> Iterator[Peer]:
    environment = {"PATH": os.environ["PATH"], "HOME": str(home), **_OFFLINE, **settings}
    pipe, quiet = subprocess.PIPE, subprocess.DEVNULL
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=quiet, env=environment, encoding="utf-8") as process:
        try:
            yield Peer(process)
        finally:
            process.kill()
