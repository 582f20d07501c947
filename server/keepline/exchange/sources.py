"""From a path to its contents: which files are read, and as what. Nothing outside the given folder is."""

import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from keepline.describe.blocks import blocks_of, check_lines
from keepline.exchange import peers
from keepline.exchange.discovery import walk
from keepline.exchange.exported import confined, read_exported, read_markdown_export, read_sheet
from keepline.exchange.items import Contents, Origin, Skip
from keepline.exchange.rulefiles.live_text import without_comments
from keepline.exchange.rulefiles.rules import read_markdown
from keepline.exchange.rulefiles.scopes import is_per_folder, rule_scope
from keepline.formats import json_export, markdown, tabular
from keepline.formats.values import unreadable
from keepline.guard.credentials import find_credential
from keepline.memory.runtime import Advance
from keepline.text.front_matter import split_front_matter
from keepline.wording import Phrase, Refusal, one_line, storable
from keepline.workspace.git import resolved
from keepline.workspace.tree import held_link, leads_out, lies_within, read_text, tree_of

_MARKDOWN = (".md", ".mdc", ".mdx", ".markdown", ".cursorrules", ".clinerules", ".windsurfrules")
_DATA = (".json", ".jsonl")
_GRAPH = re.compile(r'\s*\{(?=[^\n]*"(?:entityType|relationType|observations)"\s*:)(?![^\n]*"(?:notes|entities)"\s*:)')
_OUR_JSON = re.compile(r'\s*\{\s*"format"\s*:\s*"keepline"')
_IMPORT = re.compile(r"(?<![^\s(])@([\w~./-][\w./-]*)")
_CODE_SPAN = re.compile(r"`[^`\n]*`")
_OUTSIDE = Phrase(
    "it leads out of the folder; import that file by its own path", "指向文件夹之外，请用该文件自己的路径导入"
)

_Queued = tuple[Path, tuple[str, ...]]  # a file, and the cues of the one that imports it


class Reading(NamedTuple):
    root: Path | None  # the work tree, which paths are shown relative to
    redact: bool
    encoding: str | None = None
    backup: bool = False  # the user vouches for the files


def read_path(path: Path, reading: Reading, advance: Advance) -> Contents:
    """A file that can't be read is a Refusal; within a folder it is reported, and the other files go in."""
    is_folder = os.path.isdir(path)  # noqa: PTH112 - Path.is_dir raises where it may not look
    bounds = path if is_folder else path.parent
    contents, seen = Contents(), set()
    try:
        _check_link(path, reading)
        files = list(_files_in(path, contents, reading)) if is_folder else [path]
    except Refusal as refusal:
        raise _about(path, reading, refusal) from None
    queue: list[_Queued] = [(file, ()) for file in files]
    for done, (file, cues) in enumerate(queue, 1):  # it grows as @imports are met, which come next
        if resolved(file) not in seen:
            seen.add(resolved(file))
            try:
                first = len(contents.items)
                queue[done:done] = _read_file(file, cues, bounds, reading, contents)
                if not reading.backup and tree_of(reading.root, resolved(file).parent):
                    contents.items[first:] = map(confined, contents.items[first:])
            except Refusal as refusal:
                if file == path:
                    raise _about(path, reading, refusal) from None
                contents.skipped.append(Skip(shown(file, reading.root), 0, refusal.reason))
        advance(done, len(queue))
    return contents


def shown(path: Path, root: Path | None) -> str:
    """A path for reports and notes' sources: the same however it was typed, and wherever the work tree is."""
    path = resolved(path.parent) / path.name
    text = (path.relative_to(resolved(root)) if root and path.is_relative_to(resolved(root)) else path).as_posix()
    text = one_line(storable(text))
    while finding := find_credential(text):
        text = text[: finding.start] + "…"
    return text


def _read_file(file: Path, cues: tuple[str, ...], bounds: Path, reading: Reading, contents: Contents) -> list[_Queued]:
    """Add one file to the contents, and return those that it imports."""
    text = read_text(file, reading.encoding)
    origin = _origin(resolved(file), reading)._replace(inherited=cues)
    suffix = file.suffix.lower()
    if suffix not in _MARKDOWN and _GRAPH.match(text):
        contents.add(peers.read_graph(peers.graph_lines(text), origin))
    elif suffix in _DATA or _OUR_JSON.match(text):
        contents.add(_read_json(file, text, origin))
    elif suffix in (".csv", ".tsv"):
        contents.add(read_sheet(origin, tabular.read_csv(text)))
    elif suffix == ".xml":
        contents.add(read_exported(origin, tabular.read_xml(text)))
    elif markdown.is_export(text):
        contents.add(read_markdown_export(origin, text))
    elif text.startswith(("%PDF-", "{\\rtf")):
        raise unreadable("it is a PDF or RTF document; save it as Markdown", "这是 PDF 或 RTF 文档，请另存为 Markdown")
    else:
        check_lines(text)
        contents.add(read_markdown(text, origin))
        if targets := list(_imports(without_comments(text), file, bounds, origin, contents)):
            cues = rule_scope(split_front_matter(text)[0], origin).cues
            return [(target, cues) for target in targets]
    return []


def _read_json(file: Path, text: str, origin: Origin) -> Contents:
    if not text.strip():
        raise unreadable("it is empty", "文件为空")
    document = json_export.parse_json(text)
    if isinstance(document, dict) and isinstance(document.get("entries"), list | dict):
        return peers.read_lite_memory(document, file.parent, origin)
    # The memory server's graph as its `read_graph` tool prints it, or its lines wrapped up as a list.
    lists = document if isinstance(document, dict) else {"": document}
    graph = [key for key in ("", "entities", "relations") if isinstance(lists.get(key), list)]
    if any(peers.is_graph_record(record) for key in graph for record in lists[key][:1]):
        lines = json_export.lines_of_elements(text)
        return peers.read_graph([pair for key in graph for pair in zip(lines[key], lists[key], strict=True)], origin)
    return read_exported(origin, **json_export.read_json(document, text))


def _origin(file: Path, reading: Reading) -> Origin:
    folder = ""
    if reading.root and is_per_folder(file.name) and lies_within(file, reading.root):
        parts = file.parent.relative_to(resolved(reading.root)).parts
        folder = "" if any(part.startswith(".") for part in parts) else storable("/".join(parts))
    return Origin(shown(file, reading.root), folder, reading.redact, reading.encoding)


def _files_in(folder: Path, contents: Contents, reading: Reading) -> Iterator[Path]:
    def report(error: OSError) -> None:
        reason = Phrase(f"it can't be read ({error.strerror})", f"无法读取（{error.strerror}）")
        if Path(error.filename) == folder:
            raise unreadable(*reason)
        contents.skipped.append(Skip(shown(Path(error.filename), reading.root), 0, reason))

    for here, folders, names in walk(folder, report):
        if "index.json" in names and _is_lite_index(here / "index.json"):
            folders[:] = sorted(set(folders) - {"entries", "archive"})  # the index's reader takes those
        # Copilot's memories are free text under any name.
        free_text = "memory-tool" in here.parts or here.name == ".clinerules"
        wanted = [name for name in names if free_text or name.lower().endswith(_MARKDOWN + _DATA)]
        for name in [*wanted, *folders]:
            path = here / name
            if not lies_within(path, folder) or (path.is_symlink() and leads_out(reading.root, path)):
                contents.skipped.append(Skip(shown(path, reading.root), 0, _OUTSIDE))
            elif name not in folders and (not name.lower().endswith(_DATA) or _is_a_memory(path)):
                yield path


def _is_a_memory(file: Path) -> bool:
    """Most JSON in a folder is somebody else's, and no concern of ours even if it is broken."""
    text = _text_or_nothing(file)
    return bool(_GRAPH.match(text) or _OUR_JSON.match(text)) or _is_lite_index(file)


def _is_lite_index(file: Path) -> bool:
    if file.name != "index.json":
        return False
    text = _text_or_nothing(file)
    return '"entries"' in text and ('"cwd"' in text or file.with_name("entries").is_dir())


def _text_or_nothing(file: Path) -> str:
    try:
        return read_text(file)
    except Refusal:
        return ""


def _check_link(path: Path, reading: Reading) -> None:
    """A cloned repository's CLAUDE.md could be a link to any file of the user's."""
    is_stray = not os.path.isdir(path) and not held_link(reading.root, path) and not lies_within(path, path.parent)  # noqa: PTH112
    if is_stray or leads_out(reading.root, path):
        raise unreadable(
            "it is a link that leads out of its folder; import what it points at by its own path",
            "这是指向文件夹之外的链接，请用它所指向的路径导入",
        )


def _imports(text: str, file: Path, bounds: Path, origin: Origin, contents: Contents) -> Iterator[Path]:
    """`@docs/testing.md` is an import, but `@scope/package`, and anything in code, is not."""
    in_tree = () if Path(origin.file).is_absolute() else resolved(file).parents[: origin.file.count("/")]
    project = next((up.parent for up in in_tree if up.name == ".cursor"), None)  # where Cursor's names start
    for block in blocks_of(text) if _IMPORT.search(text) else ():
        for name in _IMPORT.findall(_CODE_SPAN.sub("", block.text)) if block.shape != "code" else ():
            name = name.rstrip(".")
            if not name.lower().endswith((*_MARKDOWN, ".txt")):
                continue
            target, within = resolved(file).parent / name, bounds
            if project and os.path.lexists(project / name) and not os.path.lexists(target):
                target, within = project / name, project
            if name.startswith("~") or not lies_within(target, within):
                contents.skipped.append(
                    Skip(origin.file, block.line, Phrase(f"@import: {_OUTSIDE.en}", f"@import {_OUTSIDE.zh}"))
                )
            elif block.shape == "mark" or os.path.lexists(target):
                yield target


def _about(path: Path, reading: Reading, refusal: Refusal) -> Refusal:
    name = shown(path, reading.root)
    return Refusal(refusal.code, f"{name}: {refusal.reason.en}", f"{name}：{refusal.reason.zh}")
