"""Export: a store as one document, or as a folder of Markdown."""

import contextlib
import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Literal, NamedTuple

from keepline import clock
from keepline.exchange.exported import read_markdown_export
from keepline.exchange.items import Item, Origin
from keepline.exchange.lineage import follows, revision_of
from keepline.exchange.removals import missed_at, record_export
from keepline.folders import make_private
from keepline.formats import json_export, markdown, tabular
from keepline.formats.records import derived_of, fingerprints_of
from keepline.formats.views import as_placed, note_view, todo_view
from keepline.memory.context import Context
from keepline.model import Event, Note, Scope, Todo
from keepline.store.notices import unrepaired
from keepline.wording import Phrase, Refusal
from keepline.workspace import tree
from keepline.workspace.git import resolved

Format = Literal["json", "markdown", "csv", "xml"]


class Exported(NamedTuple):
    notes: int
    content: str = ""  # when there is no output path
    left_alone: tuple[str, ...] = ()  # files in the folder that were edited there, and so were not replaced
    left_out: tuple[Note, ...] = ()  # notes that were removed there


class _Snapshot(NamedTuple):
    notes: list[Note]
    history: dict[str, list[Note]]
    todos: list[Todo]
    events: list[Event]


def export_store(
    context: Context, scope: Scope, form: Format, output: Path | None, everything: bool = False
) -> Exported:
    snapshot = _snapshot(context, scope)
    now = clock.now()
    # Markdown is for sharing, so what the user has forgotten stays behind.
    notes = [as_placed(context, note) for note in snapshot.notes if form != "markdown" or note.is_live_at(now)]
    if output is None:
        return Exported(len(notes), _document(context, notes, snapshot, form))
    output = tree.unlinked(context.workspace and context.workspace.root, output)
    _check_output(context, output)
    store = context.store(scope)
    left_out = tuple(missed_at(context, store, output, notes)) if not everything else ()
    left_out = tuple(note for note in left_out if not os.path.lexists(output / markdown.file_name(note)))
    notes = [note for note in notes if note not in left_out]
    if form == "markdown" and (output.suffix.lower() != ".md" or os.path.isdir(output)):  # noqa: PTH112 - it never raises
        left_alone = _write_folder(context, notes, snapshot, output)
        record_export(context, store, output, [note.id for note in notes])
        return Exported(len(notes), "", left_alone, left_out)
    if os.path.exists(output) and not output.is_file():  # noqa: PTH110
        raise Refusal("invalid", f"{output} is not a file; give a file's name", f"{output} 不是文件，请给出文件名")
    document = _document(context, notes, snapshot, form)
    # Without the mark, Excel reads UTF-8 as the system's legacy encoding.
    encoding = "utf-8-sig" if form == "csv" and not document.isascii() else "utf-8"
    tree.write_bytes(output, document.encode(encoding), private=True)
    if form != "json":  # whose log says what was removed
        record_export(context, store, output, [note.id for note in notes if note.is_live_at(now)])
    return Exported(len(notes), left_out=left_out)


def _snapshot(context: Context, scope: Scope) -> _Snapshot:
    store = context.store(scope)
    if not store.exists() and (problem := unrepaired(store)):
        raise Refusal("storage", *problem)  # or an empty export might replace a good one
    context.settle(store)
    consents = []
    if scope != "global":  # Consent covers every workspace, and is logged in the global store.
        with context.store("global").read() as tables:
            consents = tables.events.latest(action_prefix="consent")[::-1]
    with store.read() as tables:
        notes = list(tables.notes.each())
        history = {note.id: tables.notes.versions(note.id) for note in notes if note.version > 1}
        return _Snapshot(notes, history, tables.todos.all(), [*consents, *tables.events.latest()[::-1]])


def _document(context: Context, notes: Sequence[Note], snapshot: _Snapshot, form: Format) -> str:
    if form == "markdown":
        return markdown.write_bundle([_file_of(note, snapshot) for note in notes])
    if form != "json":
        rows = [
            note_view(context, note)
            | {
                "derived": derived_of(note),
                "fingerprints": fingerprints_of(note),
                "follows": follows(note, snapshot.history.get(note.id, ())),
            }
            for note in notes
        ]
        return tabular.write_csv(rows) if form == "csv" else tabular.write_xml(rows)

    def record(note: Note) -> dict[str, Any]:
        return {**note_view(context, note), **json_export.hidden_fields(note)}

    records = [record(note) | {"history": list(map(record, snapshot.history.get(note.id, ())))} for note in notes]
    return json_export.write_json(records, list(map(todo_view, snapshot.todos)), snapshot.events)


def _check_output(context: Context, output: Path) -> None:
    for store in context.visible_stores():
        if store.path and output == resolved(store.path):
            raise Refusal(
                "invalid", f"{output} is the store itself; choose another path", f"{output} 是记忆库本身，请换一个路径"
            )


def _write_folder(context: Context, notes: Sequence[Note], snapshot: _Snapshot, folder: Path) -> tuple[str, ...]:
    """Replace or remove only files that say what a note of this store says, or once said."""
    with contextlib.suppress(OSError):  # the first file says why
        make_private(folder)
    known = {note.id: [note, *snapshot.history.get(note.id, ())] for note in snapshot.notes}
    erased = {event.subject for event in snapshot.events if event.action == "erased"} - set(known)
    wanted = {markdown.file_name(note): note for note in notes}
    settled, left_alone, followed = set(), [], {}
    for file in sorted(folder.glob("*.md")):
        content, item = _exported_in(file)
        ours = wanted.get(file.name)
        if item and _is_ours(file, item.note, known.get(item.note.id, ()), erased):
            followed[item.note.id] = item.follows
            if ours is None:
                tree.remove(file, content)
            elif _is_current(content, item, ours, snapshot):
                settled.add(file.name)
        elif ours or (item and item.note.id in known):
            left_alone.append(file.name)
    due = [(name, note) for name, note in wanted.items() if name not in settled and name not in left_alone]
    with context.progress(Phrase("Exporting", "正在导出")) as advance:
        for done, (name, note) in enumerate(due, 1):
            tree.write_bytes(folder / name, _file_of(note, snapshot, followed.get(note.id, ())).encode(), private=True)
            advance(done, len(due))
    return tuple(left_alone)


def _file_of(note: Note, snapshot: _Snapshot, followed: Sequence[str] = ()) -> str:
    return markdown.write(note, markdown.EXPORT, follows(note, snapshot.history.get(note.id, ()), followed))


def _is_current(content: bytes, item: Item, note: Note, snapshot: _Snapshot) -> bool:
    """A later version that says the same is a colleague's, and may know more."""
    if revision_of(item.note) == revision_of(note) and item.note.version > note.version:
        return True
    return tree.text_of(content) == _file_of(note, snapshot, item.follows).replace("\r\n", "\n")


def _is_ours(file: Path, note: Note, versions: Sequence[Note], erased: set[str]) -> bool:
    # A copy under another name is the user's.
    named_by_us = file.name.endswith(f"-{note.id}.md")
    return named_by_us and (note.id in erased or revision_of(note) in map(revision_of, versions))


def _exported_in(file: Path) -> tuple[bytes, Item | None]:
    with contextlib.suppress(Refusal):
        if markdown.is_export(text := tree.text_of(content := tree.read_bytes(file))):
            items = read_markdown_export(Origin("", "", redact=False), text).items
            return content, items[0] if len(items) == 1 else None
    return b"", None
