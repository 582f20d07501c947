"""Scores search on labelled data, through the operations that an editor calls.

    python benchmarks/search_quality.py [--model] [--pad N [--prose]] [--replay] [--withhold]
        [--baseline NAME] [DATA ...]

DATA is a labelled notes file, locomo10.json, an XQuAD file, or the faq/ folder of python-docs-zh-cn.
"""

import argparse
import contextlib
import json
import os
import re
import sqlite3
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from statistics import fmean
from typing import Any

import search_data
from keepline.memory.runtime import Front, Runtime
from keepline.operations.running import run
from keepline.text import chinese, languages, lexicon, stopwords, terms
from keepline.workspace.open_folders import OpenFolders
from search_data import Fields, Workspace
from search_scoring import Outcome, by_type, figures, line


class Bench:
    """A throwaway Keepline with one workspace."""

    def __init__(self, runtime: Runtime, folder: Path) -> None:
        self.runtime = runtime
        self.folders = OpenFolders([folder])

    def call(self, operation: str, **arguments: Any) -> dict[str, Any]:
        result = run(self.runtime, self.folders, operation, arguments)
        if not result["ok"]:
            raise SystemExit(result["row"])
        return result

    def save(self, notes: dict[str, Fields]) -> dict[str, str]:
        """Keys by id. A note that is refused is reported, and its queries count as misses."""
        keys = {}
        for key, fields in notes.items():
            result = run(self.runtime, self.folders, "memory_save", fields)
            if result["ok"]:
                keys[result["id"]] = key
            elif not key.startswith("padding"):
                print(f"  {key}: {result['row']}", file=sys.stderr)
        return keys


@contextlib.contextmanager
def open_bench(*, with_model: bool) -> Iterator[Bench]:
    with tempfile.TemporaryDirectory() as home:
        os.environ["KEEPLINE_HOME"] = home
        Path(home, "config.toml").write_text(f"semantic = {str(with_model).lower()}\nmax_notes = 0\nmax_bytes = 0\n")
        Path(home, "project").mkdir()
        with contextlib.closing(Runtime("benchmark", Front())) as runtime:
            if with_model and not runtime.semantic.load():
                raise SystemExit("no model is installed; run `keepline model download`")
            yield Bench(runtime, Path(home, "project"))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", nargs="*", type=Path, default=search_data.NOTES_FILES)
    parser.add_argument("--model", action="store_true", help="search with the installed model")
    parser.add_argument("--pad", type=int, default=0, metavar="N", help="add N other notes to each store")
    parser.add_argument("--prose", action="store_true", help="pad with Python's docstrings, not from templates")
    parser.add_argument("--replay", action="store_true", help="measure what is learnt from reading hits")
    parser.add_argument("--withhold", action="store_true", help="of XQuAD, store a sixth; the rest is off topic")
    parser.add_argument("--json", action="store_true", help="print a line of JSON for each data set")
    parser.add_argument("--baseline", choices=("bm25", "no-lexicon", "as-english"), help="score a simpler search")
    options = parser.parse_args()
    if options.baseline == "no-lexicon":
        lexicon._lines = tuple
    if options.baseline == "as-english":
        languages.detect, languages.is_cyrillic, chinese._simplifications = lambda _: (), lambda _: False, dict
    padding = search_data.padding("prose" if options.prose else "templated", options.pad)
    for path in options.data:
        outcomes: list[Outcome] = []
        firsts: list[tuple[bool, ...]] = []
        for workspace in search_data.load(path):
            workspace = search_data.withheld(workspace) if options.withhold else workspace
            if options.baseline == "bm25":
                outcomes += score_bm25(workspace)
                continue
            with open_bench(with_model=options.model) as bench:
                keys = bench.save(workspace.notes | padding)
                bench.call("memory_reindex")
                outcomes += score(bench, workspace, keys)
                firsts += replay(bench, workspace, keys) if options.replay else []
        if options.json:
            print(json.dumps(figures(outcomes) | by_type(outcomes)))
            continue
        print(line(path.name, figures(outcomes)))
        print(line("  by type", by_type(outcomes)))
        if firsts:
            shares = [100 * fmean(column) for column in zip(*firsts, strict=True)]
            names = ("same before", "same after", "reworded before", "reworded after")
            print(line("  hit@1 on replay", dict(zip(names, shares, strict=True))))


def score(bench: Bench, workspace: Workspace, keys: dict[str, str]) -> Iterator[Outcome]:
    for query in workspace.queries:
        result = bench.call("memory_search", query=query.text)
        shown = [frozenset(keys[hit["id"]] for hit in result["hits"] if hit["weak"] == weak) for weak in (False, True)]
        yield Outcome(workspace.language, query, *shown, len(result["text"]))


def score_bm25(workspace: Workspace) -> Iterator[Outcome]:
    """FTS5's own stemmer and ranking, with no gate. Filler words are dropped, and Chinese is cut into pairs."""

    def words(text: str) -> list[str]:
        runs = re.findall(r"[\u3400-\u9fff]+|[^\W_\u3400-\u9fff]+", text.lower())
        return [word for run in runs for word in (terms.pairs(run) if chinese.is_chinese(run) else [run])]

    with contextlib.closing(sqlite3.connect(":memory:")) as database:
        database.execute("CREATE VIRTUAL TABLE notes USING fts5(key UNINDEXED, text, tokenize = 'porter unicode61')")
        for key, note in workspace.notes.items():
            text = " ".join((note["title"], note["summary"], note.get("body", ""), *note.get("tags", ())))
            database.execute("INSERT INTO notes VALUES (?, ?)", (key, " ".join(words(text))))
        for query in workspace.queries:
            sought = " OR ".join(f'"{word}"' for word in words(query.text) if word not in stopwords.ENGLISH) or '""'
            rows = database.execute("SELECT key FROM notes(?) ORDER BY rank LIMIT 4", (sought,))
            yield Outcome(workspace.language, query, frozenset(key for (key,) in rows), frozenset(), 0)


def replay(bench: Bench, workspace: Workspace, keys: dict[str, str]) -> list[tuple[bool, ...]]:
    """Ask every query and read its right hit. Is the right note then first more often, also with a word left out?"""
    queries = [query for query in workspace.queries if query.relevant]
    reworded = [query._replace(text=_without_last_word(query.text)) for query in queries]

    def firsts(asked: list[search_data.Query]) -> list[bool]:
        tops = [bench.call("memory_browse", query=query.text, limit=1)["notes"] for query in asked]
        return [bool(top) and keys[top[0]["id"]] in query.relevant for top, query in zip(tops, asked, strict=True)]

    before = firsts(queries), firsts(reworded)
    for query in queries:
        hits = bench.call("memory_search", query=query.text)["hits"]
        if right := [hit["id"] for hit in hits if keys[hit["id"]] in query.relevant]:
            bench.call("memory_read", id=right[0])
    return list(zip(before[0], firsts(queries), before[1], firsts(reworded), strict=True))


def _without_last_word(text: str) -> str:
    return text.rpartition(" ")[0] or text[:-2] or text


if __name__ == "__main__":
    main()
