"""Carries a change to the team's notes out to their files, before the cache commits it."""

import os
import re
from typing import NamedTuple

from keepline.formats import markdown
from keepline.formats.records import fingerprints_of
from keepline.formats.views import as_placed
from keepline.guard.screen import screen
from keepline.memory.change import Change
from keepline.memory.context import Context
from keepline.model import Note
from keepline.store.places import record_place
from keepline.store.team_files import TeamFile
from keepline.team import copies, reading
from keepline.team.cache import SEEN
from keepline.team.folder import FOLDER, MAX_FILES, too_many
from keepline.team.refreshing import digest_of
from keepline.team.rewording import as_written, rewritten
from keepline.titles import title_key
from keepline.wording import Phrase, Refusal
from keepline.workspace import tree

_ARCHIVED = ("forgotten", "superseded")  # an expired note's file stays: time alone must not change the tree


class Edit(NamedTuple):
    note: Note
    old: bytes  # empty if there is no file
    new: bytes  # empty if the file is to go


def write_files(change: Change) -> None:
    """All is checked before anything is written, and a file goes only when its text is safe elsewhere."""
    tables = change.tables
    edits = [edit for note in change.notes.values() if (edit := _planned(change, note))]
    edits += [Edit(note, _present(change, note), b"") for note in change.removed if note.file]
    if sum(not edit.old and bool(edit.new) for edit in edits) + tables.team_files.count() > MAX_FILES:
        raise too_many()
    restored = [note.id for note, old, new in edits if new and not old and change.archived_copy(note.id)]
    for edit in edits:
        if edit.new:
            _write(change, edit)
    for note_id in restored:
        copies.take_history(change, note_id)
    copies.drop_copies(change, restored)
    archived = [note for note, _, new in edits if not new and note.id in change.notes]
    copies.keep_copies(change.context, [[*tables.notes.versions(note.id), note] for note in archived])
    for note in archived:
        change.remove(note.id)
    for note, old, new in edits:
        if old and not new:
            copies.keep_head(change.context, note.id, reading.head_of(reading.text_of(old)))
            tree.remove(reading.path_of(change.context, note.file), old)
            tables.team_files.remove(note.file)
    if edits and change.store.path:
        tables.meta.set(SEEN, "")
        record_place(change.store.path, change.context.require_workspace().root, {})


def first_text(context: Context, note: Note, shared_before: Note | None = None) -> tuple[Note, str]:
    """A note that enters the team, with the name of its file, and what that file will hold."""
    note = _cleared(context, as_placed(context, note).claimed(["title", "summary"]), shared_before)
    note = note._replace(file=f"{FOLDER}/{markdown.file_name(note)}")
    return note, markdown.write(as_written(note), markdown.SHARED, over=note.file_text)


def _planned(change: Change, note: Note) -> Edit | None:
    before = change.before[note.id]
    if note.status in _ARCHIVED:
        old = _present(change, before) if before else b""
        return Edit(note._replace(file_text=_with_line_ends_of(old, reading.text_of(old))), old, b"")
    if before and any((event.action, event.subject) == ("confirmed", note.id) for event in change.events):
        before = _with_filed_fingerprints(change, before)
    if before and _fresh_text(before) == _fresh_text(note):
        return None  # a pin, a link or a label, which are this user's alone
    if not before or note.title != before.title:
        _require_free_title(change, note.title)
    old = _present(change, before) if before else b""
    note, text = _edited(change.context, before, note, old) if before else _arriving(change, note)
    read = reading.note_in(change.context, text)  # this also refuses what no colleague could read
    if "summary" in read.derived:
        note = note._replace(summary=read.summary)
    new = _with_line_ends_of(old or note.file_text.encode(), text).encode()
    return None if new == old else Edit(note._replace(file_text=""), old, new)


def _with_filed_fingerprints(change: Change, note: Note) -> Note:
    """The cache takes fingerprints for anchors that were written by hand. Other clones need them in the file."""
    filed = markdown.read(reading.loose_text(change.context, note.file)).get("fingerprints") or []
    if filed == fingerprints_of(note):
        return note
    return note._replace(anchors=tuple(anchor._replace(fingerprint="") for anchor in note.anchors))


def _edited(context: Context, before: Note, note: Note, file: bytes) -> tuple[Note, str]:
    note = _cleared(context, note, before)
    if note.text != before.text and note.source == before.source and note.source.how in ("team", "import"):
        note = note._replace(source=note.source._replace(how="edit"))  # it holds words of the user's from here on
    return note, rewritten(context, reading.text_of(file), before, note)


def _arriving(change: Change, note: Note) -> tuple[Note, str]:
    """A note that was forgotten gets its own file back, comments and all."""
    copy = change.archived_copy(note.id)
    if copy and copy.file_text and _is_free(change, copy.file):
        text = copy.file_text.replace("\r\n", "\n")
        # Compared with what the file said, since the copy may have been edited in the archive.
        filed = reading.note_in(change.context, text)._replace(id=copy.id, source=copy.source)
        if _files_of(filed) == _files_of(copy):
            filed = filed._replace(anchors=copy.anchors)
        note = _cleared(change.context, note, copy)
        return note, rewritten(change.context, text, filed, note)
    note, text = first_text(change.context, note, copy)
    if not _is_free(change, note.file):
        raise Refusal("conflict", f"{note.file} is in the way; rename it", f"{note.file} 已存在，请先重命名")
    return note, text


def _files_of(note: Note) -> list[str]:
    return [anchor.path for anchor in note.anchors if not anchor.mentioned]


def _fresh_text(note: Note) -> str:
    return markdown.write(as_written(note), markdown.SHARED)


def _with_line_ends_of(file: bytes, text: str) -> str:
    return text.replace("\n", "\r\n") if b"\r\n" in file else text


def _present(change: Change, note: Note) -> bytes:
    """The file's content, which must be what the cache was made from."""
    known, data = change.tables.team_files.get(note.file), b""
    path = reading.path_of(change.context, note.file)
    if os.path.lexists(path):
        data = reading.bytes_of(change.context, note.file)
    if known is None or known.digest != digest_of(data):
        raise Refusal(
            "conflict",
            f"{note.file} has just been changed, and is left as it is; look at the note again",
            f"{note.file} 刚被改动过，未覆盖；请重新查看该笔记",
        )
    if not (os.access(path, os.W_OK) and os.access(path.parent, os.W_OK)):
        raise Refusal("storage", f"{note.file} is read-only", f"{note.file} 是只读的")
    return data


def _require_free_title(change: Change, title: str) -> None:
    """A file that is left out, as in a merge conflict, has no note in the cache, and will have again."""
    for file in change.tables.team_files.left_out():
        headings = re.findall(r"(?m)^# +(.*)", reading.loose_text(change.context, file.name))
        if title_key(title) in map(title_key, headings):
            raise Refusal(
                "conflict",
                f"{file.name} has that title, and must be put right first (line {file.line}: {file.en})",
                f"{file.name} 已使用该标题，请先修正该文件（第 {file.line} 行：{file.zh}）",
            )


def _is_free(change: Change, name: str) -> bool:
    """In any case of its letters, since a colleague's disk may not tell them apart."""
    return not (change.tables.team_files.has_alike(name) or os.path.lexists(reading.path_of(change.context, name)))


def _cleared(context: Context, note: Note, before: Note | None) -> Note:
    """Personal data enters the work tree only if the user insists, and then stays as written for everyone."""
    kinds = [kind for kind in _personal_data(note) if not (before and kind in _personal_data(before))]
    if kinds and not context.team.insisted:
        en, zh = ", ".join(kind.en for kind in kinds), "、".join(kind.zh for kind in kinds)
        raise Refusal(
            "personal",
            f"it holds personal data ({en}) that everyone with the repository would see; remove that, or insist",
            f"其中含有个人信息（{zh}），能访问仓库的人都会看到；请删除，或坚持共享",
        )
    return note._replace(verbatim=bool(kinds) or bool(before and note.verbatim))


def _personal_data(note: Note) -> tuple[Phrase, ...]:
    parts = (note.title, note.summary, note.body, *note.tags, *note.when)
    return tuple(dict.fromkeys(kind for part in parts for kind in screen("note", part, redact=True).redacted))


def _write(change: Change, edit: Edit) -> None:
    context, note = change.context, edit.note
    tree.write_bytes(reading.path_of(context, note.file), edit.new, over=edit.old)
    claimed = markdown.read(reading.text_of(edit.new)).get("id")
    known = change.tables.team_files.get(note.file) or TeamFile(
        note.file, claimed=note.id if claimed == note.id else ""
    )
    change.tables.team_files.put(known._replace(stamp="", digest=digest_of(edit.new), note_id=note.id))
    change.put(note)
