"""The notes that apply to a file, each at its present lines."""

from pathlib import Path
from typing import NamedTuple

from keepline import clock
from keepline.memory.context import Context
from keepline.model import Anchor, Note
from keepline.workspace.places import Places, Verdict
from keepline.workspace.tree import path_within


class Placed(NamedTuple):
    note: Note
    lines: tuple[int, int]  # the first line for a note on the whole file; where its code last was for an outdated one
    verdict: Verdict = Verdict()


def notes_in(context: Context, file: Path) -> list[Placed]:
    """The notes anchored in a file or on a folder above it, top to bottom. The file is read only if one needs it."""
    path = path_within(context.require_workspace().root, file)
    inherited = notes_in(context.outer, file) if context.outer else []
    if path is None:
        return inherited
    now, places = clock.now(), Places(context.workspace)
    notes: list[Note] = []
    for store in context.stores():
        if store.scope != "global":
            with store.read() as tables:
                notes += [note for note in tables.notes.applying_to(path) if note.is_live_at(now)]
    placed = filter(None, (_placed(places, path, note, anchor) for note in notes for anchor in note.anchors))
    distinct = {(each.note.id, each.lines): each for each in (*inherited, *placed)}
    return sorted(distinct.values(), key=lambda each: each.lines)


def _placed(places: Places, path: str, note: Note, anchor: Anchor) -> Placed | None:
    if path not in anchor.paths:
        # Many notes mention `src/` in passing, and would all crowd the top of every file.
        is_above = not anchor.mentioned and any(path.startswith(f"{folder}/") for folder in anchor.paths)
        return Placed(note, (1, 1)) if is_above else None
    code = None if anchor.spec == anchor.path else places.code(path)
    first, last = anchor.lines or (1, 1)
    if code is None:
        return Placed(note, (first, last))
    if lines := code.locate(anchor):
        return Placed(note, lines)
    verdict, end = places.of(anchor).verdict, max(code.length, 1)
    # With no fault found, the code lives on under the file's other name.
    return (
        Placed(note, code.successor(anchor) or (min(first, end), min(last, end)), verdict) if verdict.reason else None
    )
