"""A title for each imported note that no other has, and that a row can tell from the others by its start."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from pathlib import PurePosixPath

from keepline.describe.headlines import warns
from keepline.exchange.items import Item
from keepline.memory.references import in_line
from keepline.model import MAX_TITLE, SEARCHABLE, Note
from keepline.text.prose import joined
from keepline.titles import title_key
from keepline.wording import clip

_IN_A_ROW = 36  # characters of a title that every row shows
_BEFORE_A_GAP = 14


class FreeTitles:
    def __init__(self, notes: Iterable[Note]) -> None:
        self._by_title: dict[str, list[Note]] = defaultdict(list)
        self._by_start: dict[str, dict[str, str]] = defaultdict(dict)  # the titles of live notes, by id
        self._folders: dict[str, set[str]] = defaultdict(set)
        self._numbers: Counter[str] = Counter()
        for note in notes:
            self._add(note)

    def titled(self, title: str) -> list[Note]:
        return self._by_title[title_key(title)]

    def expect(self, items: Iterable[Item]) -> None:
        """Where packages share a heading, the first of them should be named as well as the later ones."""
        for item in items:
            self._folders[title_key(item.note.title)].add(item.note.folder)

    def claim(self, item: Item, note_id: str) -> str:
        """Another memory's title is its author's own, and changes only if it is taken."""
        apart = (title for title in self._wordings(item, note_id) if not self._alike(title, note_id))
        titles = (title for each in (apart if item.passages else (), self._any(item)) for title in each)
        title = next(title for title in titles if self._is_free(title, item.note, note_id))
        self._add(item.note._replace(id=note_id, title=title, source=item.note.source._replace(path=item.file)))
        return title

    def _add(self, note: Note) -> None:
        self.titled(note.title).append(note)
        if note.status in SEARCHABLE:
            self._by_start[title_key(note.title[:_IN_A_ROW])][note.id] = note.title

    def _wordings(self, item: Item, note_id: str) -> Iterator[str]:
        title, folder = item.note.title, item.note.folder
        in_packages = [clip(joined(name, title), MAX_TITLE) for name in (folder.rpartition("/")[2], folder) if name]
        folders = self._folders[title_key(title)] | {other.folder for other in self.titled(title)}
        yield from in_packages if len(folders) > 1 else ()
        yield title
        yield from item.other_titles
        if self._is_in_another_file(item):
            name = clip(PurePosixPath(item.file).name, 24)
            yield from (f"{clip(title, MAX_TITLE - 30)} ({name})", clip(f"{name}: {title}", MAX_TITLE))
        yield from filter(None, [_with_a_gap(title, self._alike(title, note_id))])

    def _any(self, item: Item) -> Iterator[str]:
        title, key = item.note.title, title_key(item.note.title)
        yield from (title, *item.other_titles)
        stem = clip(title, MAX_TITLE - 50)
        if self._is_in_another_file(item):
            yield f"{stem} ({clip(PurePosixPath(item.file).name, 40)})"
        while True:
            self._numbers[key] += 1
            yield f"{stem} ({self._numbers[key] + 1})"

    def _is_in_another_file(self, item: Item) -> bool:
        return any(other.source.path != item.file for other in self.titled(item.note.title))

    def _alike(self, title: str, note_id: str) -> str:
        """Another note's title that starts the same, if there is one."""
        others = self._by_start[title_key(title[:_IN_A_ROW])].items()
        return next((other for key, other in others if key != note_id), "")

    def _is_free(self, title: str, note: Note, note_id: str) -> bool:
        others = [other for other in self.titled(title) if other.id != note_id]
        if note.id:
            # An export may hold archived notes, and notes of other folders, that share a title.
            live = [other for other in others if other.status in SEARCHABLE and other.folder == note.folder]
            return not live or note.status not in SEARCHABLE
        return not any(in_line(other.folder, note.folder) for other in others)


def _with_a_gap(title: str, other: str) -> str:
    """Without the middle of what the two have in common, unless that holds a negation."""
    shared = next((place for place, pair in enumerate(zip(title, other, strict=False)) if pair[0] != pair[1]), 0)
    start, end = title.rfind(" ", 0, _BEFORE_A_GAP + 1), title.rfind(" ", 0, shared)
    return f"{title[:start]}…{title[end:]}" if 0 < start < end and not warns(title[start : end + 1]) else ""
