"""What is wrong in the team's files, by file and line: for `memory_team`, `keepline check` and diagnostics."""

import posixpath
import re
import unicodedata
from collections.abc import Callable, Hashable, Iterable, Iterator
from pathlib import PureWindowsPath
from typing import NamedTuple

from keepline import clock
from keepline.memory.context import Context
from keepline.model import Note
from keepline.store.team_files import TeamFile
from keepline.team import commits
from keepline.team.cache import caught_up
from keepline.team.folder import FOLDER
from keepline.team.reading import loose_text
from keepline.team.trust import is_trusted
from keepline.titles import title_key
from keepline.wording import Phrase, Refusal, clip
from keepline.workspace.anchors import path_like_words
from keepline.workspace.git_program import is_ignored
from keepline.workspace.places import Places
from keepline.workspace.tree import exists

_NOT_ON_WINDOWS = re.compile(r'(?i)[<>:"|?*\\\x00-\x1f]|[. ]/|/(?:con|prn|aux|nul|com[1-9]|lpt[1-9]) *(?:\.|/)')


class Problem(NamedTuple):
    file: str
    line: int
    reason: Phrase


class Survey(NamedTuple):
    notes: list[Note]
    problems: list[Problem]


def survey(context: Context) -> Survey:
    """It needs no trust: notes that are not trusted are read into memory, where no search looks."""
    try:
        store = context.team.store or caught_up(context, context.team_cache(on_disk=False))
    except Refusal as refusal:
        return Survey([], [Problem(FOLDER, 1, refusal.reason)])
    with store.read() as tables:
        files, notes = list(tables.team_files.all().values()), sorted(tables.notes.each(), key=lambda note: note.file)
    problems = [Problem(file.name, file.line, Phrase(file.en, file.zh)) for file in files if file.line]
    if context.team.refusal and is_trusted(context):
        problems.append(Problem(FOLDER, 1, context.team.refusal.reason))
    live = [note for note in notes if note.is_live_at(clock.now())]
    return Survey(live, sorted([*problems, *_clashes(context, files, live)]))


def outdated(context: Context, notes: Iterable[Note]) -> list[Problem]:
    """By the anchors that each file gives, which are the same in every clone."""
    places, found = Places(context.workspace), []
    for note in notes:
        for anchor in note.anchors:
            if not anchor.mentioned and (reason := places.of(anchor).verdict.reason):
                line = _line_of(context, note.file, re.escape(anchor.path))
                found.append(Problem(note.file, line, Phrase(f"outdated: {reason.en}", f"已过时：{reason.zh}")))
    return found


def stale_mentions(context: Context, notes: list[Note]) -> list[Problem]:
    """Paths that a note's text names, that were there when its file was last committed, and that have gone since.

    Most words that look like a missing path never were one, so only git's history can tell.
    """
    root, found = context.require_workspace().root, []
    written = commits.last_commits(root, "HEAD") if notes else {}
    for note in notes:
        commit, missing = written.get(note.file), _missing_paths(context, note)
        gone = commits.paths_in(root, commit, list(missing)) if commit and missing else []
        # An edit that is about to be committed answers it. An ignored path is one that is generated today.
        if (
            commit
            and gone
            and commits.text_in(root, commit, note.file).split() == loose_text(context, note.file).split()
        ):
            for path in (path for path in gone if not is_ignored(root, path)):
                name = clip(path, 120)
                reason = Phrase(f"outdated: it names {name}, which is gone", f"已过时：其中提到的 {name} 已不存在")
                found.append(Problem(note.file, _line_of(context, note.file, re.escape(missing[path])), reason))
    return found


def _missing_paths(context: Context, note: Note) -> dict[str, str]:
    """Each from the root, with the word that may mean it. `files` is judged apart, and its rule file may go."""
    root, source = context.require_workspace().root, note.source.path
    spared = {source, posixpath.basename(source), *(anchor.path for anchor in note.anchors)}
    missing: dict[str, str] = {}
    for word in path_like_words(note.text):
        paths = {posixpath.normpath(posixpath.join(folder, word)) for folder in (note.folder, "")}
        if not any(path in spared or exists(root, path) for path in paths):
            missing |= {path: word for path in paths if not (path.startswith("..") or PureWindowsPath(path).anchor)}
    return missing


def _clashes(context: Context, files: list[TeamFile], notes: list[Note]) -> Iterator[Problem]:
    """Each of these files is a note all the same."""
    holders = {file.note_id: file.name for file in files}
    for file in files:
        if file.claimed not in ("", file.note_id) and (other := _short(holders.get(file.claimed, ""))):
            reason = Phrase(
                f"{other} has the same id; remove this `id` line", f"{other} 使用了同一个 id；请删除这行 `id`"
            )
            yield Problem(file.name, _line_of(context, file.name, "^id *:"), reason)
        if _NOT_ON_WINDOWS.search(file.name):
            yield Problem(
                file.name, 1, Phrase("Windows forbids this name; rename it", "Windows 不允许这个文件名，请重命名")
            )
    for name, other in _repeats(
        [file.name for file in files], lambda name: unicodedata.normalize("NFC", name).casefold()
    ):
        reason = Phrase(
            f"on some disks {other} is the same name; rename one", f"在某些磁盘上它与 {other} 同名，请重命名其一"
        )
        yield Problem(name, 1, reason)
    titles = {note.file: (note.folder, title_key(note.title)) for note in notes}
    for name, other in _repeats(list(titles), titles.__getitem__):
        reason = Phrase(
            f"{other} has the same title; merge them, or retitle one", f"{other} 的标题相同；请合并，或修改其一"
        )
        yield Problem(name, _line_of(context, name, "^#+ "), reason)


def _repeats(names: list[str], key: Callable[[str], Hashable]) -> Iterator[tuple[str, str]]:
    first: dict[Hashable, str] = {}
    for name in sorted(names, key=lambda name: (len(name), name)):
        if (other := first.setdefault(key(name), name)) != name:
            yield name, _short(other)


def _short(name: str) -> str:
    return clip(name.removeprefix(f"{FOLDER}/"), 120)


def _line_of(context: Context, name: str, pattern: str) -> int:
    text = loose_text(context, name)
    found = re.search(pattern, text, re.MULTILINE)
    return text.count("\n", 0, found.start() if found else 0) + 1
