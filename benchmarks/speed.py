"""Runs Keepline beside an empty pygls server and other memory servers, and prints each ratio with its target.

    python benchmarks/speed.py [--reference DIR] [--memory-service PROGRAM] [--model DIR]

The servers take turns, call by call, so that a busy moment on the machine costs them all alike. Linux only.
"""

import argparse
import contextlib
import itertools
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

import search_data
import speed_peers
from keepline.lsp.client import Client, connect
from search_data import Fields

EMPTY_SERVER = [sys.executable, str(Path(__file__).with_name("speed_empty_server.py"))]
LABELLED = search_data.load(search_data.NOTES_FILES[0])[0]
QUERIES = [query.text for query in LABELLED.queries] * 3
NEW_NOTES = [
    note | {"title": f"New: {note['title']}"} for note in search_data.load(search_data.NOTES_FILES[0])[1].notes.values()
]
STARTS = 15


class Workbench:
    """A store of real notes and padding, with the default settings."""

    def __init__(self, root: Path, count: int, model: Path | None = None) -> None:
        self.folder = Path(tempfile.mkdtemp(dir=root))
        prose = search_data.padding("prose", count // 2).values()
        templated = search_data.padding("templated", count - len(prose) - len(LABELLED.notes)).values()
        self.notes: list[Fields] = [*LABELLED.notes.values(), *prose, *templated]
        models = model or self.folder / "no-model"
        self.environment = os.environ | {"KEEPLINE_HOME": str(self.folder / "home"), "KEEPLINE_MODEL_DIR": str(models)}
        export = self.folder / "notes.json"
        export.write_text(json.dumps({"format": "keepline", "version": 1, "notes": self.notes}))
        self.command("import", str(export))
        if model:
            self.command("reindex")

    def command(self, *arguments: str) -> None:
        program = str(Path(sys.executable).with_name("keepline"))
        subprocess.run([program, *arguments], cwd=self.folder, env=self.environment, check=True, capture_output=True)

    def server(self, command: Sequence[str] = ()) -> contextlib.AbstractContextManager[Client]:
        return connect([self.folder], self.environment, command)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--reference", type=Path, help="the folder of @modelcontextprotocol/server-memory")
    parser.add_argument("--memory-service", type=Path, help="mcp-memory-service's `memory` program")
    parser.add_argument("--model", type=Path, help="Keepline's model folder (see `keepline doctor`)")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        root = Path(scratch)
        against_the_empty_server(Workbench(root, 200))
        against_the_reference(Workbench(root, 2000), options.reference)
        against_a_tenth(Workbench(root, 10_000), Workbench(root, 1000))
        if options.model:
            with_the_model(Workbench(root, 2000, options.model), options.memory_service)


def against_the_empty_server(bench: Workbench) -> None:
    with bench.server() as ours, bench.server(EMPTY_SERVER) as empty:
        report("Search, 200 notes / empty round trip", 4, *medians(QUERIES, searching(ours), searching(empty)))
    with contextlib.ExitStack() as running:  # so that stopping a server is not timed
        spawn, command, empty_start = medians(
            QUERIES[:STARTS],
            lambda query: searching(running.enter_context(bench.server()))(query),
            lambda query: bench.command("search", query),
            lambda query: running.enter_context(bench.server(EMPTY_SERVER)),
            pause=0.4,
        )
    report("Spawn to first result / empty start", 1.25, spawn, empty_start)
    report("`keepline search` / empty start", 0.35, command, empty_start)


def against_the_reference(bench: Workbench, package: Path | None) -> None:
    with bench.server() as ours:
        if package:
            with speed_peers.reference_server(package, bench.folder) as peer:
                peer.tool("create_entities", speed_peers.as_entities(bench.notes))
                searches = medians(QUERIES, searching(ours), lambda query: peer.tool("search_nodes", {"query": query}))
                saves = medians(
                    NEW_NOTES, saving(ours), lambda note: peer.tool("create_entities", speed_peers.as_entities([note]))
                )
            report("Search, 2,000 notes / reference server", 1, *searches)
            report("Durable save, 2,000 notes / reference server", 1, *saves)
        else:
            medians(QUERIES, searching(ours))
            medians(NEW_NOTES, saving(ours))
        report_memory("Resident memory, 2,000 notes", 60, ours)
        report_idle(ours)


def against_a_tenth(large: Workbench, small: Workbench) -> None:
    with large.server() as many, small.server() as few:
        report("Search, 10,000 notes / 1,000", 3, *medians(QUERIES, searching(many), searching(few)))
        report("Save, 10,000 notes / 1,000", 3, *medians(NEW_NOTES, saving(many), saving(few)))


def with_the_model(bench: Workbench, program: Path | None) -> None:
    with bench.server() as ours:
        searching(ours)("load the model")
        if not any(time.sleep(0.1) or ours.call("memory_stats")["semantic"] for _ in range(600)):
            raise SystemExit("The model did not load; see `keepline model status`")
        if program:
            with speed_peers.memory_service(program, bench.folder) as peer:
                for note in bench.notes:
                    peer.tool(
                        "memory_store", {"content": "\n".join(note[part] for part in ("title", "summary", "body"))}
                    )
                searches = medians(QUERIES, searching(ours), lambda query: peer.tool("memory_search", {"query": query}))
            report("Search with the model, 2,000 notes / mcp-memory-service", 0.5, *searches)
        else:
            medians(QUERIES, searching(ours))
        report_memory("Resident memory with the model, 2,000 notes", 260, ours)
        report_idle(ours)


def searching(server: Client) -> Callable[[str], None]:
    return lambda query: _succeeded(server.call("memory_search", query=query))


def saving(server: Client) -> Callable[[Fields], None]:
    return lambda note: _succeeded(server.call("memory_save", **note))


def medians(inputs: Sequence[Any], *contenders: Callable[[Any], object], pause: float = 0) -> list[float]:
    """Each contender's median time in milliseconds."""
    times: list[list[float]] = [[] for _ in contenders]
    for given, (taken, contender) in itertools.product(inputs, list(zip(times, contenders, strict=True))):
        time.sleep(pause)
        started = time.perf_counter()
        contender(given)
        taken.append((time.perf_counter() - started) * 1e3)
    return list(map(statistics.median, times))


def report(measure: str, target: float, ours: float, theirs: float) -> None:
    _print(measure, f"{ours / theirs:.2f}× ({ours:.2f} / {theirs:.2f} ms)", f"{target}×", ours / theirs <= target)


def report_memory(measure: str, target: int, server: Client) -> None:
    (kilobytes,) = _status(server, "status", "VmRSS")
    _print(measure, f"{kilobytes / 1024:.0f} MB", f"{target} MB", kilobytes / 1024 <= target)


def report_idle(server: Client) -> None:
    time.sleep(2)
    before = sum(_status(server, "task/*/status", "voluntary_ctxt_switches"))
    time.sleep(5)
    woken = sum(_status(server, "task/*/status", "voluntary_ctxt_switches")) - before
    _print("Wake-ups in 5 idle seconds", str(woken), "0", woken == 0)


def _status(server: Client, files: str, name: str) -> Iterator[int]:
    for file in Path(f"/proc/{server.process.pid}").glob(files):
        yield from (int(line.split()[1]) for line in file.read_text().splitlines() if line.startswith(f"{name}:"))


def _print(measure: str, figure: str, target: str, met: bool) -> None:
    print(f"{measure:<58}{figure:<32}target {target:<8}{'met' if met else 'MISSED'}", flush=True)


def _succeeded(result: dict[str, Any]) -> None:
    if not result["ok"]:
        raise RuntimeError(result["row"])


if __name__ == "__main__":
    main()
