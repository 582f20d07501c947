"""Tie a note to places in the work tree, and tell later whether those places still hold."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from keepline.model import MAX_ITEMS, Anchor
from keepline.wording import Phrase, Refusal, clip
from keepline.workspace.fingerprints import Code, Span
from keepline.workspace.git import read_small
from keepline.workspace.identity import Workspace
from keepline.workspace.mentions import mentioned
from keepline.workspace.open_folders import to_path
from keepline.workspace.symbols import find_definitions, first_use
from keepline.workspace.tree import exists, path_within, read_source

_LINES = re.compile(r"(.+?)(?::L?|#L)(\d{1,9})(?::\d+)?(?:\s*[-–]\s*L?(\d{1,9})(?::\d+)?)?")
_MOST_FORMER_PATHS = 8


class Verdict(NamedTuple):
    outdated: bool
    reason: Phrase | None


def anchors_for(
    workspace: Workspace, files: Sequence[str] | None, text: str, previous: tuple[Anchor, ...]
) -> tuple[Anchor, ...]:
    """The anchors of a note being saved: `files` (None keeps those it had), then the paths that its text mentions."""
    if files is None:
        given = [anchor for anchor in previous if not anchor.mentioned]
    else:
        given = _given(workspace, [spec.strip() for spec in files if spec.strip()], previous)
    in_text = list(mentioned(workspace, text, previous))
    # A client may send back all of a note's `files`. A mention among them stays one for as long as the text has it.
    anchors = {anchor.spec: anchor._replace(mentioned=False) for anchor in given if anchor not in in_text}
    covered = {path for anchor in anchors.values() for path in paths_of(anchor)}
    for anchor in in_text:
        if anchor.path not in covered and len(anchors) < MAX_ITEMS:
            anchors.setdefault(anchor.spec, anchor)
    return tuple(anchors.values())


def verdict(workspace: Workspace, anchors: Sequence[Anchor]) -> Verdict:
    """Judge anchors by the files as they are now. It is never stored, so it clears when the code comes back."""
    elsewhere = None
    for anchor in anchors:
        if any(_holds(workspace.root, anchor, path) for path in paths_of(anchor)):
            continue
        if not _is_on_another_branch(workspace, anchor):
            return Verdict(True, _fault(workspace.root, anchor))
        branch = clip(anchor.branch, 30)
        elsewhere = Phrase(f"anchored on branch {branch}", f"锚定在分支 {branch}")
    return Verdict(False, elsewhere)


def read_lines(workspace: Workspace, spec: str) -> str:
    """The text that `path:12-30`, `path#symbol` or `path` names."""
    anchor = _parse(workspace, spec.strip())
    content = read_source(workspace.root, anchor.path)
    shown = clip(spec, 60)
    if content is None:
        raise Refusal(
            "invalid",
            f"{shown} is missing, too large or not text; save the file, or give the note's text",
            f"{shown} 不存在、过大或不是文本；请先保存文件，或直接给出笔记内容",
        )
    lines = content.splitlines()
    span = _first_span(anchor, content) if anchor.symbol else anchor.lines or (1, len(lines))
    selected = b"\n".join(lines[span[0] - 1 : span[1]]) if span else b""
    if not selected.strip():
        raise Refusal(
            "invalid",
            f"there is no text at {shown}; save the file, or give the note's text",
            f"{shown} 处没有文字；请先保存文件，或直接给出笔记内容",
        )
    try:
        return selected.decode()
    except UnicodeDecodeError:
        raise Refusal(
            "invalid", f"{shown} is not in UTF-8; give the note's text", f"{shown} 不是 UTF-8 编码；请直接给出笔记内容"
        ) from None


def paths_of(anchor: Anchor) -> tuple[str, ...]:
    return anchor.path, *anchor.former_paths


def locate(anchor: Anchor, content: bytes) -> Span | None:
    """The lines of the anchored code in this content, or None if it is gone or rewritten."""
    code = Code(content)
    if not anchor.fingerprint:
        span = _first_span(anchor, content)
        return span if span and span[0] <= len(code) else None
    last_seen = anchor.lines or (1, 1)
    if not anchor.symbol:
        return code.find(anchor.fingerprint, last_seen)
    if definitions := find_definitions(content, anchor.symbol, anchor.path):
        return next((span for span in definitions if code.resembles(anchor.fingerprint, span)), None)
    was_one_line = last_seen[0] == last_seen[1]
    return code.find(anchor.fingerprint, last_seen) if was_one_line else None


def last_place(anchor: Anchor, content: bytes) -> Span:
    """Where code that no longer holds most likely stood."""
    code = Code(content)
    first, last = anchor.lines or (1, 1)
    span = _first_span(anchor, content) if anchor.symbol else code.successor(anchor.fingerprint, (first, last))
    end = max(len(code), 1)
    return span or (min(first, end), min(last, end))


def renamed(anchor: Anchor, moves: Sequence[tuple[str, str]]) -> Anchor:
    """After files or folders have moved. The old path stays too, for the branches that still have it."""
    paths = paths_of(anchor)
    moved = (new + path[len(old) :] for path in paths for old, new in moves if f"{path}/".startswith(f"{old}/"))
    path = next(moved, anchor.path)
    return anchor._replace(path=path, former_paths=tuple(old for old in paths if old != path)[:_MOST_FORMER_PATHS])


def renewed(workspace: Workspace, anchor: Anchor) -> Anchor | None:
    """The anchor on its code as that is now; on the whole file if its symbol is gone, and None if the file is."""
    present = [path for path in paths_of(anchor) if exists(workspace.root, path)]
    if not present:
        return anchor if _is_on_another_branch(workspace, anchor) else None
    path = next((path for path in present if _holds(workspace.root, anchor, path)), present[0])
    anchor = renamed(anchor, [(anchor.path, path)])
    content = _content(workspace.root, anchor, path)
    if content is not None and not anchor.symbol:
        anchor = anchor._replace(lines=locate(anchor, content) or last_place(anchor, content))
    anchor = _fingerprinted(workspace, anchor)
    return anchor if _holds(workspace.root, anchor, path) else anchor._replace(lines=None, symbol="", fingerprint="")


def _holds(root: Path, anchor: Anchor, path: str) -> bool:
    """Whether the anchor's code is in the file at `path`. A file that we won't open only has to exist."""
    content = _content(root, anchor, path)
    return exists(root, path) if content is None else locate(anchor, content) is not None


def _content(root: Path, anchor: Anchor, path: str) -> bytes | None:
    return read_source(root, path) if anchor.lines or anchor.symbol else None


def _fingerprinted(workspace: Workspace, anchor: Anchor) -> Anchor:
    """The anchor with a fingerprint of what its lines or symbol hold now, on this branch."""
    anchor = anchor._replace(fingerprint="", branch=workspace.head().branch)
    content = _content(workspace.root, anchor, anchor.path)
    span = None if content is None else _first_span(anchor, content)
    if content is None or span is None:
        return anchor
    return anchor._replace(lines=span, fingerprint=Code(content).fingerprint(span))


def _given(workspace: Workspace, specs: Sequence[str], previous: tuple[Anchor, ...]) -> list[Anchor]:
    """To name the same places again says that they hold as they are now. To add one says nothing of the others."""
    by_spec = {anchor._replace(path=path).spec: anchor for anchor in previous for path in anchor.former_paths}
    by_spec |= {anchor.spec: anchor for anchor in previous}
    anchors = [by_spec.get(spec) or _named(workspace, spec, by_spec) for spec in specs]
    return [_named_again(workspace, anchor) for anchor in anchors] if {*anchors} <= {*previous} else anchors


def _named(workspace: Workspace, spec: str, known_by_spec: Mapping[str, Anchor]) -> Anchor:
    named = _parse(workspace, spec)
    known = known_by_spec.get(named.spec)
    return known if known and not known.mentioned else _fingerprinted(workspace, named)


def _named_again(workspace: Workspace, known: Anchor) -> Anchor:
    """It keeps its fingerprint while that holds, since its lines may have moved."""
    still_holds = any(_holds(workspace.root, known, path) for path in paths_of(known))
    is_whole_file = not known.lines and not known.symbol
    present = next((path for path in paths_of(known) if exists(workspace.root, path)), None)
    if is_whole_file or present is None or (still_holds and known.fingerprint):
        return known
    if known.fingerprint and not known.symbol:
        return renewed(workspace, known) or known
    return _fingerprinted(workspace, renamed(known, [(known.path, present)]))


def _parse(workspace: Workspace, spec: str) -> Anchor:
    whole = None if spec.startswith("file:/") else _tree_path(workspace, spec)
    if whole and exists(workspace.root, whole):
        return Anchor(whole)  # Its name may hold a colon or a hash.
    name, lines, symbol = spec, None, ""
    if match := _LINES.fullmatch(spec):
        first, last = sorted((max(int(match[2]), 1), max(int(match[3] or match[2]), 1)))
        name, lines = match[1], (first, last)
    elif match := re.fullmatch(r"(.+)(?:#([^/]*)|(?<=\w)::([\w.:]+))", spec):
        name, symbol = match[1], (match[2] or match[3] or "").strip()
    if "*" in name:  # To match a pattern would be a scan, so it stands for the folder that it starts in.
        name, lines, symbol = re.sub(r"[^/\\]*[*{].*", "", name) or ".", None, ""
    path = _tree_path(workspace, name)
    if path is None:
        shown = clip(spec, 60)
        raise Refusal(
            "invalid",
            f"{shown} is outside the workspace; name it in the body, not in files",
            f"{shown} 不在工作区内；请写进正文，不要放在 files 里",
        )
    return Anchor(path, lines, symbol)


def _tree_path(workspace: Workspace, name: str) -> str | None:
    name = name.replace("\\", "/")
    if name.startswith("file:/") and (file := to_path(name)):
        name = file.as_posix()
    if name.startswith("~/"):
        return None
    path = path_within(workspace.root, workspace.folder / name)
    # A path copied from another note's `files` starts at the root.
    is_from_root = workspace.subfolder and name.startswith(f"{workspace.subfolder}/")
    if path and is_from_root and not exists(workspace.root, path) and exists(workspace.root, name):
        return path_within(workspace.root, workspace.root / name)
    return path


def _first_span(anchor: Anchor, content: bytes) -> Span | None:
    if not anchor.symbol:
        return anchor.lines or (1, 1)
    definitions = find_definitions(content, anchor.symbol, anchor.path)
    return definitions[0] if definitions else first_use(content, anchor.symbol)


def _is_on_another_branch(workspace: Workspace, anchor: Anchor) -> bool:
    """Once that branch has been merged and deleted, the code should be here."""
    if not workspace.repository or anchor.branch in ("", workspace.head().branch):
        return False
    git_folder, reference = workspace.repository.common_folder, f"refs/heads/{anchor.branch}"
    return exists(git_folder, reference) or f" {reference}\n" in read_small(git_folder / "packed-refs", 4 << 20)


def _fault(root: Path, anchor: Anchor) -> Phrase:
    path = next((path for path in paths_of(anchor) if exists(root, path)), None)
    name = clip((path or anchor.path).rpartition("/")[2], 30)
    if path is None:
        return Phrase(f"{name} is gone", f"{name} 已不存在")
    if not anchor.symbol:
        return Phrase(f"its lines in {name} changed", f"{name} 中的相关代码已改动")
    symbol = clip(anchor.symbol, 30)
    if find_definitions(read_source(root, path) or b"", anchor.symbol, path):
        return Phrase(f"{symbol} was rewritten", f"{symbol} 已被改写")
    return Phrase(f"{symbol} is gone from {name}", f"{name} 中已没有 {symbol}")
