"""Labelled data for the search benchmarks, and notes to pad a store with."""

import ast
import itertools
import json
import random
import sysconfig
import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

DATA = Path(__file__).parent / "data"
NOTES_FILES = [DATA / "notes-dev.json", DATA / "notes-more.json"]
OFF_TOPIC, ON_TOPIC = "none_far", "none_near"

Fields = dict[str, Any]  # the arguments of a save


class Query(NamedTuple):
    text: str
    type: str
    relevant: frozenset[str] = frozenset()


class Workspace(NamedTuple):
    name: str
    language: str
    notes: dict[str, Fields]
    queries: list[Query]


def load(path: Path) -> list[Workspace]:
    """A labelled notes file, LoCoMo, XQuAD, or a folder with the `.po` files of a translated Python FAQ."""
    if path.is_dir():
        return _python_faq(path)
    data = json.loads(path.read_text(encoding="utf-8"))
    if isinstance(data, list):
        return [_locomo(sample) for sample in data]
    if "workspaces" in data:
        return [_labelled(workspace) for workspace in data["workspaces"]]
    return [_xquad(path.stem, data["data"])]


def withheld(xquad: Workspace) -> Workspace:
    """With every sixth article, of five paragraphs. Questions on the others are off topic."""
    notes = {key: note for key, note in xquad.notes.items() if int(key) // 5 % 6 == 4}
    queries = [query if query.relevant <= notes.keys() else Query(query.text, OFF_TOPIC) for query in xquad.queries]
    return xquad._replace(notes=notes, queries=queries)


def strays() -> list[Query]:
    """Queries that no project note answers: other subjects, and the small talk of a chat."""
    data = json.loads((DATA / "notes-strays.json").read_text(encoding="utf-8"))
    return [Query(text, kind) for kind in (OFF_TOPIC, ON_TOPIC) for text in data[kind]]


def _labelled(workspace: dict[str, Any]) -> Workspace:
    notes = {note["key"]: {name: note[name] for name in note if name != "key"} for note in workspace["notes"]}
    queries = [Query(query["text"], query["type"], frozenset(query["relevant"])) for query in workspace["queries"]]
    return Workspace(workspace["name"], workspace["language"], notes, queries)


def _locomo(sample: dict[str, Any]) -> Workspace:
    """A note for each observation. Some questions of categories 1 to 4 have none, and so cannot be answered."""
    notes, keys_by_turn = {}, {}
    for session in sample["observation"].values():
        for text, turns in itertools.chain.from_iterable(session.values()):
            key = f"o{len(notes)}"
            notes[key] = {"title": f"Observation {len(notes)}", "summary": text}
            for turn in turns if isinstance(turns, list) else turns.split(","):
                keys_by_turn.setdefault(turn.strip(), []).append(key)
    queries = [
        Query(
            qa["question"], "question", frozenset(key for turn in qa["evidence"] for key in keys_by_turn.get(turn, []))
        )
        for qa in sample["qa"]
        if qa["category"] <= 4 and qa["evidence"]
    ]
    return Workspace(sample["sample_id"], "en", notes, queries)


def _xquad(name: str, articles: list[dict[str, Any]]) -> Workspace:
    paragraphs = [paragraph for article in articles for paragraph in article["paragraphs"]]
    notes = {str(number): _answer(number, paragraph["context"]) for number, paragraph in enumerate(paragraphs)}
    queries = [
        Query(qa["question"], "question", frozenset([str(number)]))
        for number, paragraph in enumerate(paragraphs)
        for qa in paragraph["qas"]
    ]
    return Workspace(name, name.rpartition(".")[2], notes, queries)


def _python_faq(folder: Path) -> list[Workspace]:
    """Each answer is a note that does not hold its question. Each question is asked in both languages."""
    entries: list[list[tuple[str, str]]] = []
    for file in sorted(folder.glob("*.po")):
        for english, translated in _messages(file):
            if english.endswith("?") and len(english) < 140 and ". " not in english:
                entries.append([])
            if entries:
                entries[-1].append((english, translated or english))
    entries = [entry for entry in entries if len(entry) > 1]
    workspaces = []
    for side, language in enumerate(("en", "zh")):
        notes, queries = {}, []
        for number, (question, *answer) in enumerate(entries):
            notes[str(number)] = _answer(number, "\n\n".join(paragraph[side] for paragraph in answer))
            queries.append(Query(question[side], "faq", frozenset([str(number)])))
            queries.append(Query(question[1 - side], "faq_cross_language", frozenset([str(number)])))
        workspaces.append(Workspace(f"python-faq-{language}", language, notes, queries))
    return workspaces


def _messages(file: Path) -> Iterator[tuple[str, str]]:
    for block in file.read_text(encoding="utf-8").split("\n\n")[1:]:
        texts: list[str] = []
        for line in block.splitlines():
            if line.startswith(("msgid", "msgstr")):
                texts.append("")
            if texts and not line.startswith("#"):
                texts[-1] += ast.literal_eval(line[line.index('"') :])
        if len(texts) == 2:
            yield texts[0], texts[1]


def _answer(number: int, text: str) -> Fields:
    return {"title": f"Answer {number}", "summary": "On: " + " ".join(text[:60].split()), "body": text[:4096]}


def docstring_notes(count: int) -> list[Fields]:
    """Real prose about software that answers none of the queries: docstrings of Python's standard library."""
    library = Path(sysconfig.get_path("stdlib"))
    notes: dict[str, Fields] = {}
    for file in sorted(library.rglob("*.py")):
        if {"site-packages", "test", "tests"} & set(file.relative_to(library).parts):
            continue
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(file.read_bytes())
        for node in ast.walk(tree):
            if isinstance(node, ast.FunctionDef | ast.ClassDef) and (text := ast.get_docstring(node)):
                summary, _, body = text.partition("\n")
                title = f"{file.stem} {node.name.strip('_')}"
                notes[title.lower()] = {"title": title, "summary": "On: " + summary[:100], "body": body.strip()[:200]}
    return random.Random(0).sample(list(notes.values()), min(count, len(notes)))


_AREAS = "billing search mail media audit ledger export signup catalog gateway fleet tenant survey forum wallet".split()  # noqa: SIM905
_PARTS = "service worker queue cache index client scheduler proxy importer dashboard bucket replica".split()  # noqa: SIM905
_TOPICS = "timeout owner port quota retries rollout alerts schema region runbook batching logging".split()  # noqa: SIM905
_CHINESE = "结算 检索 邮件 审计 账本 导出 注册 目录 租户 问卷 论坛 钱包 调度 看板 副本 配额".split()  # noqa: SIM905


def templated_notes() -> Iterator[Fields]:
    """Endless notes made of few words, which is the hard case for an index. One in five is Chinese."""
    choose = random.Random(0)
    for number in itertools.count():
        area, part, topic = choose.choice(_AREAS), choose.choice(_PARTS), choose.choice(_TOPICS)
        other, value = choose.choice(_AREAS), choose.randrange(10, 9999)
        if number % 5:
            summary = f"{topic.title()} of the {area} {part}, set to {value}"
            body = f"Agreed with the {other} team. The value is in config/{area}/{part}.yaml and needs a restart."
        else:
            first, second, third = choose.sample(_CHINESE, 3)
            summary, body = f"{first}{second}模块的参数为 {value}", f"与{third}小组确认过，修改后需要重启。"
        yield {"title": f"{area.title()} {part} {topic} {number}", "summary": summary, "body": body}


def padding(kind: str, count: int) -> dict[str, Fields]:
    """`templated` notes, or `prose`, of which there are about 7,000."""
    notes = docstring_notes(count) if kind == "prose" else itertools.islice(templated_notes(), count)
    return {f"padding {number}": fields for number, fields in enumerate(notes)}
