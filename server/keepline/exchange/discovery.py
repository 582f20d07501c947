"""Where other assistants keep rules and memories for a workspace. It looks only when the user asks."""

import json
import os
import re
from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlsplit
from urllib.request import url2pathname

import platformdirs

from keepline.exchange.ignoring import Rule, is_ignored, rules_in, rules_within
from keepline.model import Scope
from keepline.text.patterns import words
from keepline.wording import Refusal
from keepline.workspace.git import find_repository, resolved
from keepline.workspace.identity import Workspace
from keepline.workspace.tree import leads_out, read_text, tree_of

_IN_WORKSPACE = {
    "CLAUDE.md": "Claude Code rules",
    "CLAUDE.local.md": "Claude Code rules",
    ".claude/CLAUDE.md": "Claude Code rules",
    ".claude/rules": "Claude Code rules",
    "AGENTS.md": "AGENTS.md",
    "AGENTS.override.md": "AGENTS.md",
    "GEMINI.md": "Gemini rules",
    ".cursorrules": "Cursor rules",
    ".cursor/rules": "Cursor rules",
    ".github/copilot-instructions.md": "Copilot instructions",
    ".github/instructions": "Copilot instructions",
    ".windsurfrules": "Windsurf rules",
    ".windsurf/rules": "Windsurf rules",
    ".kiro/steering": "Kiro steering",
    ".clinerules": "Cline rules",
    "memory-bank": "Cline memory bank",
    ".serena/memories": "Serena memories",
    "memory.jsonl": "MCP memory server",
}
_NEVER_ENTERED = words(".git .hg .svn .keepline node_modules .venv venv __pycache__ .tox site-packages")
_MOST_FOLDERS = 50_000
_EDITORS = ("Code", "Code - Insiders", "VSCodium")
_COPILOT_MEMORIES = "[Gg]it[Hh]ub.copilot-chat/memory-tool/memories"


class Found(NamedTuple):
    path: Path
    kind: str


def discover(workspace: Workspace, client_folders: Sequence[Path]) -> list[Found]:
    """What could be imported. `client_folders` are an extension's own storage, which lies beside Copilot's."""
    root, repository = workspace.root, workspace.repository
    between = [parent for parent in reversed(workspace.folder.parents) if parent.is_relative_to(root)]
    folders = list(dict.fromkeys([root, *between, workspace.folder]))
    starts = {name.partition("/")[0] for name in _IN_WORKSPACE}
    below = [here for here, inner, names in islice(walk(root), _MOST_FOLDERS) if starts & {*inner, *names}]
    known = [Found(place / name, kind) for place in [*folders, *below] for name, kind in _IN_WORKSPACE.items()]
    if repository and repository.common_folder.name == ".git":
        folders.append(repository.common_folder.parent)  # a linked work tree shares the main one's memories
    candidates = [
        *known,
        *_claude_memories(folders),
        *_copilot_memories(folders, client_folders),
        *_lite_memories(folders),
    ]
    listed: dict[Path, Found] = {}
    for found in filter(lambda found: _holds_something(found.path), candidates):
        if not leads_out(root, found.path) and listed.keys().isdisjoint(resolved(found.path).parents):
            listed.setdefault(resolved(found.path), found)
    return list(listed.values())


def walk(
    folder: Path, on_error: Callable[[OSError], None] | None = None
) -> Iterator[tuple[Path, list[str], list[str]]]:
    """As `os.walk`, in order, without what git would ignore, unless that is a source like `CLAUDE.local.md`."""
    top, repository = resolved(folder), find_repository(resolved(folder), None)
    rules: list[Rule] = []
    if repository:
        above = [parent for parent in reversed(top.parents) if parent.is_relative_to(repository.root)]
        rules = rules_in(repository.common_folder / "info/exclude", repository.root)
        rules += [rule for parent in above for rule in rules_in(parent / ".gitignore", parent)]
        if any(is_ignored(each, rules, is_folder=True) for each in [*above, top][1:]):
            rules = []  # the user named this one
    inherited = {top: rules}
    for place, folders, names in os.walk(folder, onerror=on_error):
        here = top / Path(place).relative_to(folder)
        rules = inherited.pop(here) + (rules_in(here / ".gitignore", here) if ".gitignore" in names else [])
        others = [name for name in folders if repository and os.path.lexists(here / name / ".git")]
        folders[:] = _heeded(here, sorted({*folders} - _NEVER_ENTERED - {*others}), rules, are_folders=True)
        inherited |= {here / name: rules_within(here / name, rules) for name in folders}
        yield Path(place), folders, _heeded(here, sorted(names), rules, are_folders=False)


def scope_of(path: Path, root: Path | None) -> Scope:
    """Where a source's notes belong, unless they say so themselves. A work tree can give a folder any name."""
    is_copilots = path.match(f"globalStorage/{_COPILOT_MEMORIES}") and not tree_of(root, resolved(path))
    return "global" if is_copilots else "workspace"


def _heeded(here: Path, names: list[str], rules: list[Rule], *, are_folders: bool) -> list[str]:
    paths = (here / name for name in names)
    return [path.name for path in paths if not is_ignored(path, rules, is_folder=are_folders) or _is_known(path)]


def _is_known(path: Path) -> bool:
    """Whether it is a known source, lies in one, or is the folder that holds one."""
    spelt = f"{path.as_posix()}/"
    return any(f"/{name}/" in spelt or name.startswith(f"{path.name}/") for name in _IN_WORKSPACE)


def _claude_memories(folders: list[Path]) -> Iterator[Found]:
    home = Path(os.environ.get("CLAUDE_CONFIG_DIR") or Path.home() / ".claude")
    for folder in folders:
        yield Found(home / "projects" / re.sub(r"[^A-Za-z0-9]", "-", str(folder)) / "memory", "Claude Code memory")


def _copilot_memories(folders: list[Path], client_folders: Sequence[Path]) -> Iterator[Found]:
    settings = platformdirs.user_config_path(roaming=True)
    for user in [*(settings / editor / "User" for editor in _EDITORS), Path.home() / ".vscode-server/data/User"]:
        for memories in sorted(user.glob(f"workspaceStorage/*/{_COPILOT_MEMORIES}")):
            uri = _json_field(memories.parents[2] / "workspace.json", "folder")
            if _is_among(url2pathname(urlsplit(uri).path), folders):
                yield Found(memories, "Copilot memory")
        for memories in user.glob(f"globalStorage/{_COPILOT_MEMORIES}"):
            yield Found(memories, "Copilot memory (all workspaces)")
    for memories in (each for folder in client_folders for each in folder.parent.glob(_COPILOT_MEMORIES)):
        if scope_of(memories, None) == "global":
            yield Found(memories, "Copilot memory (all workspaces)")
        else:
            yield Found(memories / "repo", "Copilot memory")


def _lite_memories(folders: list[Path]) -> Iterator[Found]:
    for index in sorted(Path.home().glob(".dsh/lite-memory/*/index.json")):
        if _is_among(_json_field(index, "cwd"), folders):
            yield Found(index.parent, "dsh-lite-memory")


def _json_field(file: Path, key: str) -> str:
    try:
        return str(json.loads(read_text(file))[key])
    except (Refusal, ValueError, TypeError, KeyError, RecursionError):
        return ""


def _is_among(path: str, folders: list[Path]) -> bool:
    return path.isprintable() and Path(path).is_absolute() and resolved(Path(path)) in map(resolved, folders)


def _holds_something(path: Path) -> bool:
    try:
        return path.is_file() or any(path.iterdir())
    except OSError:
        return False
