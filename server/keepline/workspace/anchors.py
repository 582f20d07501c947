"""Tie a note to places in the work tree: those given in `files`, and the paths that its text mentions."""

import os
import re
from collections.abc import Iterator, Mapping, Sequence

from keepline.model import MAX_ITEMS, Anchor
from keepline.wording import Refusal, clip
from keepline.workspace.identity import Workspace
from keepline.workspace.open_folders import to_path
from keepline.workspace.places import Places
from keepline.workspace.tree import exists, path_within

_LINES = r"(.+?)(?::L?|#L)(\d{1,9})(?::\d+)?(?:\s*[-–]\s*L?(\d{1,9})(?::\d+)?)?"
_PATH_LIKE = r"[\w.@+~$\[\]/\\-]+"
_QUOTED = r"[`\"「“]([^`\"「」“”\n]{3,200})[`\"」”]"
# Any other word needs a slash or an extension: "the tests" is not the folder of that name.
_BARE_NAMES = ("Dockerfile", "Gemfile", "Jenkinsfile", "Justfile", "Makefile", "Procfile", "Rakefile", "CODEOWNERS")
_MOST_TRIED = 60


def anchors_for(
    workspace: Workspace, files: Sequence[str] | None, text: str, previous: tuple[Anchor, ...]
) -> tuple[Anchor, ...]:
    """The anchors of a note being saved: `files` (None keeps those it had), then the paths that its text mentions."""
    if files is None:
        given = [anchor for anchor in previous if not anchor.mentioned]
    else:
        given = _given(workspace, [spec.strip() for spec in files if spec.strip()], previous)
    in_text = list(_mentioned(workspace, text, previous))
    # A client may send back all of a note's `files`. A mention among them stays one for as long as the text has it.
    anchors = {anchor.spec: anchor._replace(mentioned=False) for anchor in given if anchor not in in_text}
    covered = {path for anchor in anchors.values() for path in anchor.paths}
    for anchor in in_text:
        if anchor.path not in covered and len(anchors) < MAX_ITEMS:
            anchors.setdefault(anchor.spec, anchor)
    return tuple(anchors.values())


def read_lines(workspace: Workspace, spec: str) -> str:
    """The text that `path:12-30`, `path#symbol` or `path` names."""
    anchor = _parse(workspace, spec.strip())
    code = Places(workspace).code(anchor.path)
    shown = clip(spec, 60)
    if code is None:
        raise Refusal(
            "invalid",
            f"{shown} is missing, too large or not text; save the file, or give the note's text",
            f"{shown} 不存在、过大或不是文本；请先保存文件，或直接给出笔记内容",
        )
    lines = code.content.splitlines()
    span = code.named_span(anchor) if anchor.symbol else anchor.lines or (1, len(lines))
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


def renamed(anchor: Anchor, moves: Sequence[tuple[str, str]]) -> Anchor:
    """After files or folders have moved."""
    moved = (new + path[len(old) :] for path in anchor.paths for old, new in moves if f"{path}/".startswith(f"{old}/"))
    return anchor.moved_to(next(moved, anchor.path))


def renewed(workspace: Workspace, anchor: Anchor) -> Anchor | None:
    """The anchor on its code as that is now; on the whole file if the code is gone, and None if the file is."""
    places = Places(workspace)
    anchor, (_, fault) = places.of(anchor)
    path = next(filter(places.exists, anchor.paths), None)
    if path is None:
        return anchor if places.is_on_another_branch(anchor) else None
    anchor = anchor.moved_to(path)
    if fault and anchor.fingerprint and not anchor.symbol and (code := places.code(path)):
        anchor = anchor._replace(lines=code.successor(anchor))
    anchor = _fingerprinted(workspace, places, anchor)
    return anchor if places.held_at(anchor, path) else anchor._replace(lines=None, symbol="", fingerprint="")


def _fingerprinted(workspace: Workspace, places: Places, anchor: Anchor) -> Anchor:
    """The anchor with a fingerprint of what its lines or symbol hold now, on this branch."""
    anchor = anchor._replace(fingerprint="", branch=workspace.head().branch)
    code = places.code(anchor.path) if anchor.lines or anchor.symbol else None
    span = code and code.named_span(anchor)
    return anchor._replace(lines=span, fingerprint=code.fingerprint(span)) if code and span else anchor


def _given(workspace: Workspace, specs: Sequence[str], previous: tuple[Anchor, ...]) -> list[Anchor]:
    """To name the same places again says that they hold as they are now. To add one says nothing of the others."""
    places = Places(workspace)
    by_spec = {anchor._replace(path=path).spec: anchor for anchor in previous for path in anchor.former_paths}
    by_spec |= {anchor.spec: anchor for anchor in previous}
    if not {*specs} <= by_spec.keys():  # a note's view gives the present lines, and a client may send those back
        by_spec |= {places.of(anchor).anchor.spec: anchor for anchor in previous}
    anchors = [by_spec.get(spec) or _named(workspace, places, spec, by_spec) for spec in specs]
    return [_named_again(workspace, places, anchor) for anchor in anchors] if {*anchors} <= {*previous} else anchors


def _named(workspace: Workspace, places: Places, spec: str, known_by_spec: Mapping[str, Anchor]) -> Anchor:
    named = _parse(workspace, spec)
    known = known_by_spec.get(named.spec)
    return known if known and not known.mentioned else _fingerprinted(workspace, places, named)


def _named_again(workspace: Workspace, places: Places, known: Anchor) -> Anchor:
    """It keeps its fingerprint while that holds, since its lines may have moved."""
    present = next(filter(places.exists, known.paths), None)
    if known.spec == known.path or present is None or (known.fingerprint and not places.of(known).verdict.reason):
        return known
    if known.fingerprint and not known.symbol:
        again = renewed(workspace, known)
        return again if again and again.lines else known
    return _fingerprinted(workspace, places, known.moved_to(present))


def _parse(workspace: Workspace, spec: str) -> Anchor:
    whole = None if spec.startswith("file:/") else _tree_path(workspace, spec)
    if whole and exists(workspace.root, whole):
        return Anchor(whole)  # Its name may hold a colon or a hash.
    name, lines, symbol = spec, None, ""
    if match := re.fullmatch(_LINES, spec):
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


def _mentioned(workspace: Workspace, text: str, previous: tuple[Anchor, ...]) -> Iterator[Anchor]:
    """A path that the text named before stays anchored though its file has gone: that is what makes it outdated."""
    known = {path: anchor for anchor in previous if anchor.mentioned for path in anchor.paths}
    for name in path_like_words(text):
        # What the name meant before comes first, since the note may now be edited from another folder.
        ending = "/" + name.removeprefix("./").strip("/")
        if meant := [anchor for old, anchor in known.items() if f"/{workspace.root.as_posix()}/{old}".endswith(ending)]:
            yield from meant
        elif path := _existing_path(workspace, name):
            yield known.get(path) or Anchor(path, branch=workspace.head().branch, mentioned=True)


def _existing_path(workspace: Workspace, name: str) -> str | None:
    for base in dict.fromkeys((workspace.folder, workspace.root)):
        spelt = os.path.normpath(f"{base}/{name}" if not name.startswith("/") else name)
        # A cheap first sieve, since most words with a dot in them are not files.
        if spelt.startswith(str(workspace.root)) and os.path.lexists(spelt):
            path = path_within(workspace.root, base / name)
            if path and path != "." and ".git" not in path.split("/") and exists(workspace.root, path):
                return path
    return None


def path_like_words(text: str) -> list[str]:
    # Chinese runs straight into a path, with no space; but a path may be Chinese too. So cut the text both ways.
    words = re.findall(_PATH_LIKE, text, re.ASCII) + ([] if text.isascii() else re.findall(_PATH_LIKE, text))
    trimmed = (word.replace("\\", "/").lstrip("[").rstrip(".]") for word in words + re.findall(_QUOTED, text))
    names = (word for word in trimmed if word in _BARE_NAMES or re.search(r"\.[^\W\d]|\w/", word))
    return [name for name in dict.fromkeys(names) if not name.startswith("//")][:_MOST_TRIED]
