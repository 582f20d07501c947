"""Prints what the guard catches, what it wrongly stops, and how long it takes.

    python benchmarks/guard_accuracy.py [--verbose] [FOLDER ...]

Each FOLDER holds Markdown or reStructuredText with no real secrets; its paragraphs are counted for false alarms.
"""

import argparse
import json
import re
import statistics
import time
from collections import Counter
from pathlib import Path
from types import ModuleType

import guard_cases
import guard_cases_second
import guard_cases_third
from keepline.guard.credentials import find_credential
from keepline.guard.personal import find_personal_data
from keepline.guard.screen import screen

SEEDS = range(100)
HOSTILE = (
    "a",
    "aB3",
    "1 ",
    "+1",
    "a@",
    "a.",
    "sk-",
    "eyJa-",
    "://a:",
    "password ",
    "token=a",
    "密码是",
    "mysql ",
    "Name: A",
)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folders", nargs="*", type=Path)
    parser.add_argument("--verbose", action="store_true", help="show each miss and false alarm")
    arguments = parser.parse_args()
    for cases in (guard_cases, guard_cases_second, guard_cases_third):
        report_cases(cases, arguments.verbose)
    personal = guard_cases_second.personal()
    kept = [note for note, part in personal if part in screen("body", note, redact=True).text]
    print(f"personal data: {len(personal) - len(kept)} of {len(personal)} replaced", *kept, sep="\n  ")
    for folder in arguments.folders:
        report_prose(folder, arguments.verbose)
    report_speed()


def report_cases(cases: ModuleType, verbose: bool) -> None:
    notes = [pair for seed in SEEDS for pair in cases.secrets(seed)]
    missed = [(kind, note) for kind, note in notes if not find_credential(note)]
    harmless = cases.harmless()
    alarms = [note for note in harmless if find_credential(note) or find_personal_data(note)]
    print(
        f"{cases.__name__}: {1 - len(missed) / len(notes):.1%} refused ({len(notes) // len(SEEDS)} kinds, "
        f"{len(SEEDS)} draws each); {len(alarms)} of {len(harmless)} harmless notes refused or altered"
    )
    if verbose:
        for kind, count in Counter(kind for kind, _ in missed).most_common():
            print(f"  missed {count} x {kind}: {dict(missed)[kind][:150]!r}")
        for note in alarms:
            print(f"  false alarm: {note!r}")


def report_prose(folder: Path, verbose: bool) -> None:
    files = [path for path in sorted(folder.rglob("*")) if path.suffix in (".md", ".mdc", ".rst") and path.is_file()]
    texts = (path.read_text(encoding="utf-8", errors="replace") for path in files)
    paragraphs = dict.fromkeys(part for text in texts for part in re.split(r"\n\s*\n", text) if part.strip())
    refused = [(text, finding) for text in paragraphs if (finding := find_credential(text))]
    altered = [(text, findings[0]) for text in paragraphs if (findings := find_personal_data(text))]
    print(
        f"{folder}: {len(paragraphs)} paragraphs in {len(files)} files; {len(refused)} refused, {len(altered)} altered"
    )
    if verbose:
        for text, (kind, start, end) in refused + altered:
            print(f"  {kind.en}: {text[max(start - 60, 0) : start]!r} {text[start:end][:60]!r}")


def report_speed() -> None:
    workspaces = json.loads((Path(__file__).parent / "data" / "notes-dev.json").read_text(encoding="utf-8"))[
        "workspaces"
    ]
    notes = [f"{note['title']}\n{note['summary']}\n{note['body']}" for each in workspaces for note in each["notes"]]
    times = sorted(min(seconds(note) for _ in range(5)) * 1000 for note in notes)
    print(f"an ordinary note: median {statistics.median(times):.3f} ms, slowest of {len(times)} {times[-1]:.3f} ms")
    for size in (4_000, 40_000):
        worst, piece = max((seconds(piece * (size // len(piece))), piece) for piece in HOSTILE)
        print(f"{size} hostile characters: at worst {worst * 1000:.0f} ms ({piece!r} repeated)")


def seconds(text: str) -> float:
    start = time.process_time()
    find_credential(text)
    find_personal_data(text)
    return time.process_time() - start


if __name__ == "__main__":
    main()
