"""Prints what the guard catches, what it wrongly stops, and how long it takes.

    python benchmarks/guard_accuracy.py [--verbose] [FOLDER ...]

Each FOLDER holds Markdown or reStructuredText with no real secrets; its paragraphs are counted for false alarms.
"""

import argparse
import json
import re
import statistics
import time
from collections.abc import Callable, Sequence
from pathlib import Path

import guard_cases
from guard_notes import filled, personal_part, templates
from keepline.guard.credentials import find_credential
from keepline.guard.personal import find_personal_data
from keepline.guard.screen import screen

Draws = Sequence[str]  # one case, with different random values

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
    "key\n",
    "with aB3",
)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folders", nargs="*", type=Path)
    parser.add_argument("--verbose", action="store_true", help="show each miss and false alarm")
    arguments = parser.parse_args()
    samples = zip(*([note for _, note in guard_cases.secrets(seed)] for seed in SEEDS), strict=True)
    measures: list[tuple[str, list[Draws], Callable[[str], bool]]] = [
        ("guard_cases, credentials missed", list(samples), is_missed),
        ("guard_cases, harmless notes refused or altered", [[note] for note in guard_cases.harmless()], is_stopped),
        ("guard_notes, credentials missed", drawn("credentials"), is_missed),
        ("guard_notes, harmless notes refused or altered", drawn("harmless"), is_stopped),
        ("guard_notes, personal data left in", [[line] for line in lines_in("personal")], is_left_in),
    ]
    for name, cases, is_wrong in measures:
        report(name, cases, is_wrong, arguments.verbose)
    for folder in arguments.folders:
        report_prose(folder, arguments.verbose)
    report_speed()


def report(name: str, cases: list[Draws], is_wrong: Callable[[str], bool], verbose: bool) -> None:
    wrong = [list(filter(is_wrong, draws)) for draws in cases]
    share = statistics.mean(len(notes) / len(draws) for notes, draws in zip(wrong, cases, strict=True))
    print(f"{name}: {share:.2%} of {len(cases)} cases")
    if verbose:
        for notes in sorted(filter(None, wrong), key=len, reverse=True):
            print(f"  {len(notes)} x {notes[0][:150]!r}")


def is_missed(note: str) -> bool:
    return not find_credential(note)


def is_stopped(note: str) -> bool:
    return bool(find_credential(note) or find_personal_data(note))


def is_left_in(template: str) -> bool:
    return personal_part(template) in screen("body", filled(template, 0), redact=True).text


def lines_in(folder: str) -> list[str]:
    return [line for lines in templates(folder).values() for line in lines]


def drawn(folder: str) -> list[Draws]:
    return [[filled(line, seed) for seed in (SEEDS if "«" in line else [0])] for line in lines_in(folder)]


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
