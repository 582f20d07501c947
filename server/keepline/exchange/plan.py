"""What an import would do to a store. It adds, and it updates only what nobody has touched since the last one."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from typing import Literal, NamedTuple

from keepline.cues.paths import is_only_for_paths
from keepline.exchange.free_titles import FreeTitles
from keepline.exchange.items import Item
from keepline.exchange.lineage import outcome_for
from keepline.exchange.stamps import Stamp, content_of, is_as_imported, is_undone, key_of, stamp_for, stamp_of
from keepline.model import SEARCHABLE, Note, new_id
from keepline.text.prose import is_unspaced
from keepline.text.terms import words_in

Outcome = Literal["created", "updated", "unchanged", "kept"]

_SAME_RULE = 0.6  # the share of words that a reworded rule has in common with its old self
_MOST_COMPARISONS = 250_000
_SCOPE_LINE = re.compile(r"\n\nApplies to: `.*`$")  # the first release's, which had no cues
_MOST_ON_A_LINE = 200  # notes from different files


class Step(NamedTuple):
    outcome: Outcome
    item: Item
    stamp: Stamp
    id: str
    title: str
    before: Note | None = None

    @property
    def key(self) -> str:
        """The same in a dry run and in the import that follows it."""
        return key_of(self.item, self.stamp)

    @property
    def writes(self) -> bool:
        return self.outcome in ("created", "updated")


class Planner:
    def __init__(self, notes: Iterable[Note], foreign_ids: set[str], history: Callable[[str], list[Note]]) -> None:
        """`foreign_ids` belong to the other scopes."""
        self._history = history
        self._by_id = {note.id: note for note in notes if not is_undone(note)}
        self._used_ids = foreign_ids | set(self._by_id)
        self._by_read: dict[str, str] = {}
        self._titles = FreeTitles(self._by_id.values())
        self._from_file: dict[tuple[str, str], dict[str, Note]] = defaultdict(dict)
        for note in self._by_id.values():
            if (stamp := stamp_of(note)).read:
                self._by_read[stamp.read] = note.id
                self._from_file[note.source.path, stamp.section][note.id] = note

    def plan(self, items: Sequence[Item]) -> list[Step]:
        stamps = [stamp_for(item) for item in items]
        # What has not changed is paired first, so that no changed item can take its note.
        reads = {stamp.read for stamp in stamps}
        for notes in self._from_file.values():
            for note in [note for note in notes.values() if stamp_of(note).read in reads]:
                del notes[note.id]
        self._titles.expect(items)
        earlier = self._earlier_notes(items, stamps)
        return [
            self._step(item, stamp, earlier.get(place))
            for place, (item, stamp) in enumerate(zip(items, stamps, strict=True))
        ]

    def left_behind(self, steps: Sequence[Step]) -> list[Note]:
        """Live notes from the same rule files that nothing in those files stands for any more."""
        files, matched = {step.item.file for step in steps if not step.item.note.id}, {step.id for step in steps}
        unclaimed = (notes for (file, _), notes in self._from_file.items() if file in files)
        return [
            note
            for notes in unclaimed
            for note in notes.values()
            if note.id not in matched and note.status in SEARCHABLE
        ]

    def _step(self, item: Item, stamp: Stamp, earlier: Note | None) -> Step:
        note = item.note
        if same := self._by_id.get(note.id):
            return self._revisit(
                item, stamp, same, outcome_for(item, stamp, same, self._history(same.id) if same.version > 1 else ())
            )
        known = self._by_read.get(stamp.read) if not note.id or note.id in self._used_ids else None
        if known := known or self._twin_of(note):
            return Step("unchanged", item, stamp, known, note.title)
        if earlier:
            self._by_read[stamp.read] = earlier.id
            untouched = is_as_imported(earlier) and earlier.status in SEARCHABLE
            return self._revisit(item, stamp, earlier, "updated" if untouched else "kept")
        note_id = note.id
        while not note_id or note_id in self._used_ids:
            note_id = new_id()
        self._used_ids.add(note_id)
        self._by_read[stamp.read] = note_id
        return Step("created", item, stamp, note_id, self._titles.claim(item, note_id))

    def _revisit(self, item: Item, stamp: Stamp, before: Note, outcome: Outcome) -> Step:
        same_name = stamp_of(before).name == stamp.name or outcome != "updated"
        title = before.title if same_name else self._titles.claim(item, before.id)
        return Step(outcome, item, stamp, before.id, title, before)

    def _twin_of(self, note: Note) -> str:
        """The id of a note that says just the same. An export's own notes are distinct, whatever they say."""
        others = self._titles.titled(note.title)
        twins = (
            other for other in others if other.folder == note.folder and content_of(other)[1:] == content_of(note)[1:]
        )
        return next((twin.id for twin in twins if (twin.id in self._by_id if note.id else _same_scope(twin, note))), "")

    def _earlier_notes(self, items: Sequence[Item], stamps: Sequence[Stamp]) -> dict[int, Note]:
        """For each changed item's place, the note that it made before: by its text, its title, or most of its words."""
        changed: dict[tuple[str, str], list[int]] = defaultdict(list)
        reads = set(self._by_read)
        for place, (item, stamp) in enumerate(zip(items, stamps, strict=True)):
            if not item.note.id and stamp.read not in reads:
                reads.add(stamp.read)
                changed[item.file, stamp.section].append(place)
        earlier = self._by_text({place: items[place] for places in changed.values() for place in places})
        for section, places in changed.items():
            notes = self._from_file[section]
            by_name = {stamp_of(note).name: note for note in notes.values()}
            for place in places:
                if place not in earlier and (note := by_name.pop(stamps[place].name, None)):
                    earlier[place] = notes.pop(note.id)
            reworded = [place for place in places if place not in earlier and items[place].passages]
            if 0 < len(reworded) * len(notes) <= _MOST_COMPARISONS:
                earlier |= self._by_words({place: items[place] for place in reworded}, list(notes.values()))
        return earlier

    def _by_text(self, items: dict[int, Item]) -> dict[int, Note]:
        """Notes whose source is as it was, but which another version of Keepline would name otherwise."""
        candidates = defaultdict(list)
        for note in (note for notes in self._from_file.values() for note in notes.values() if items):
            candidates[note.folder, note.source.line].append(note)
        paired = {}
        for place, item in items.items():
            notes, own = candidates[item.note.folder, item.line], _words(item.note.body)
            own |= set() if item.passages else _words(item.section)
            for note in sorted(notes[:_MOST_ON_A_LINE], key=lambda note: note.source.path != item.file):
                was = self._as_imported(note)
                is_copy = item.passages and own | _words(item.section) == _words(was.body) | _words(item.section)
                if (is_copy and (item.note.folder or _same_scope(was, item.note))) or (
                    note.source.path == item.file and own <= _words(was.text)
                ):
                    notes.remove(note)
                    paired[place] = self._from_file[note.source.path, stamp_of(note).section].pop(note.id)
                    break
        return paired

    def _by_words(self, items: dict[int, Item], notes: Sequence[Note]) -> dict[int, Note]:
        section = next(iter(items.values())).section
        words = {
            note.id: _words(_SCOPE_LINE.sub("", self._as_imported(note).body).removeprefix(section)) for note in notes
        }
        paired = {}
        for place, item in items.items():
            own = _words(item.note.body.removeprefix(section))
            share, note_id = max((len(own & other) / (len(own | other) or 1), key) for key, other in words.items())
            if share >= _SAME_RULE:
                paired[place] = self._by_id[note_id]
                del words[note_id]
            if not words:
                break
        return paired

    def _as_imported(self, note: Note) -> Note:
        versions = [note] if not note.source.digest or is_as_imported(note) else self._history(note.id)
        return next(filter(is_as_imported, reversed(versions)), note)


def _same_scope(stored: Note, read: Note) -> bool:
    """The same words are another rule in a file for other paths."""
    return stored.when == read.when or not (read.when or is_only_for_paths(stored.when))


def _words(text: str) -> frozenset[str]:
    return frozenset(part for word in words_in(text.lower()) for part in (word if is_unspaced(word) else [word]))
