"""Tie a note to places in the work tree, and tell later whether those places still hold."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from keepline.model import MAX_ITEMS, Anchor
from keepline.wording import Phrase, Refusal, clip
from keepline.workspace.fingerprints import Code, Span
from keepline.workspace.identity import Workspace
from keepline.workspace.symbols import find_definitions, first_use
from keepline.workspace.tree import exists, path_within, read_source

_LINES = re.compile(r"(.+?)(?::L?|#L)(\d{1,9})(?::\d+)?(?:\s*[-–]\s*L?(\d{1,9})(?::\d+)?)?")
_PATH_LIKE = r"[\w.@+~$\[\]/\\-]+"
_BARE_NAMES = ("Dockerfile", "Gemfile", "Jenkinsfile", "Justfile", "Makefile", "Procfile", "Rakefile", "CODEOWNERS")
_MOST_MENTIONS_TRIED = 60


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
        given = [_given(workspace, spec.strip(), previous) for spec in files if spec.strip()]
    anchors = {anchor.spec: anchor for anchor in given if not anchor.mentioned}
    covered = {path for anchor in anchors.values() for path in paths_of(anchor)}
    for anchor in _mentioned(workspace, text, previous):
        if anchor.path not in covered and len(anchors) < MAX_ITEMS:
            anchors.setdefault(anchor.spec, anchor)
    return tuple(anchors.values())


def verdict(workspace: Workspace, anchors: Sequence[Anchor]) -> Verdict:
    """Judge anchors by the files as they are now. It is never stored, so it clears when the code comes back."""
    elsewhere = None
    for anchor in anchors:
        if any(holds(workspace.root, anchor, path) for path in paths_of(anchor)):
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
    return _decode(selected, content)


def paths_of(anchor: Anchor) -> tuple[str, ...]:
    return anchor.path, *anchor.former_paths


def holds(root: Path, anchor: Anchor, path: str) -> bool:
    """Whether the anchor's code is in the file at `path`. A file that we won't open only has to exist."""
    content = read_source(root, path) if anchor.lines or anchor.symbol else None
    return exists(root, path) if content is None else locate(anchor, content) is not None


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


def pinned_to_code(workspace: Workspace, anchor: Anchor) -> Anchor:
    """The anchor with a fingerprint of what its lines or symbol hold now, on this branch."""
    anchor = anchor._replace(fingerprint="", branch=workspace.head().branch)
    content = read_source(workspace.root, anchor.path) if anchor.lines or anchor.symbol else None
    span = None if content is None else _first_span(anchor, content)
    if content is None or span is None:
        return anchor
    return anchor._replace(lines=span, fingerprint=Code(content).fingerprint(span))


def _given(workspace: Workspace, spec: str, previous: tuple[Anchor, ...]) -> Anchor:
    """A place named again keeps its fingerprint while that holds, since its lines may have moved."""
    known = next((anchor for anchor in previous if anchor.spec == spec), None)
    if known is None:
        named = _parse(workspace, spec)
        known = next((anchor for anchor in previous if anchor.spec == named.spec and not anchor.mentioned), None)
        if known is None:
            return pinned_to_code(workspace, named)
    still_holds = any(holds(workspace.root, known, path) for path in paths_of(known))
    is_whole_file = not known.lines and not known.symbol
    if is_whole_file or not exists(workspace.root, known.path) or (still_holds and known.fingerprint):
        return known
    return pinned_to_code(workspace, known)


def _parse(workspace: Workspace, spec: str) -> Anchor:
    whole = _tree_path(workspace, spec)
    if whole and exists(workspace.root, whole):
        return Anchor(whole)  # Its name may hold a colon or a hash.
    name, lines, symbol = spec, None, ""
    if match := _LINES.fullmatch(spec):
        first, last = sorted((max(int(match[2]), 1), max(int(match[3] or match[2]), 1)))
        name, lines = match[1], (first, last)
    elif match := re.fullmatch(r"(.+)(?:#([^/]*)|(?<=\w)::([\w.:]+))", spec):
        name, symbol = match[1], (match[2] or match[3] or "").strip()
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
    if name.startswith("~/"):
        return None
    path = path_within(workspace.root, workspace.folder / name)
    # A path copied from another note's `files` starts at the root.
    is_from_root = workspace.subfolder and name.startswith(f"{workspace.subfolder}/")
    if path and is_from_root and not exists(workspace.root, path) and exists(workspace.root, name):
        return path_within(workspace.root, workspace.root / name)
    return path


def _mentioned(workspace: Workspace, text: str, previous: tuple[Anchor, ...]) -> Iterator[Anchor]:
    """A path that the text already named stays anchored though its file has gone: that is what makes it outdated."""
    known = {path: anchor for anchor in previous if anchor.mentioned for path in paths_of(anchor)}
    for name in _path_like_words(text):
        bases = dict.fromkeys((workspace.folder, workspace.root))
        present = (base / name for base in bases if Path(name).is_absolute() or _is_entry(base / name))
        paths = (path_within(workspace.root, path) for path in present if path.is_relative_to(workspace.root))
        path = next((path for path in paths if path and exists(workspace.root, path)), None)
        tail = "/" + name.removeprefix("./").rstrip("/")
        before = known.get(path or "") or next((known[old] for old in known if f"/{old}".endswith(tail)), None)
        if before:
            yield before
        elif path and path != "." and ".git" not in path.split("/"):
            yield Anchor(path, branch=workspace.head().branch, mentioned=True)


def _is_entry(path: Path) -> bool:
    """A cheap first sieve, since most words with a dot in them are not files."""
    try:
        path.lstat()
    except (OSError, ValueError):
        return False
    return True


def _path_like_words(text: str) -> list[str]:
    # Chinese runs straight into a path, with no space; but a path may be Chinese too. So cut the text both ways.
    words = re.findall(_PATH_LIKE, text, re.ASCII) + ([] if text.isascii() else re.findall(_PATH_LIKE, text))
    words += re.findall(r"[`\"「“]([^`\"「」“”\n]{3,200})[`\"」”]", text)
    trimmed = (word.replace("\\", "/").lstrip("[").rstrip(".]") for word in words)
    names = (
        word
        for word in trimmed
        if word in _BARE_NAMES or (re.search(r"\.[^\W\d]|\w/", word) and not word.startswith("//"))
    )
    return list(dict.fromkeys(names))[:_MOST_MENTIONS_TRIED]


def _first_span(anchor: Anchor, content: bytes) -> Span | None:
    if not anchor.symbol:
        return anchor.lines or (1, 1)
    definitions = find_definitions(content, anchor.symbol, anchor.path)
    return definitions[0] if definitions else first_use(content, anchor.symbol)


def _is_on_another_branch(workspace: Workspace, anchor: Anchor) -> bool:
    return bool(anchor.branch) and anchor.branch != workspace.head().branch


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


def _decode(selected: bytes, content: bytes) -> str:
    try:
        return selected.decode()
    except UnicodeDecodeError:
        from charset_normalizer import from_bytes

        guess = from_bytes(content).best()
        return selected.decode(guess.encoding if guess else "utf-8", "replace")
