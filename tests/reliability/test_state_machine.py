"""Any sequence of operations leaves the store as a plain dictionary would be."""

import itertools
from dataclasses import dataclass, field

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule, run_state_machine_as_test

from support import Memory

MAX_NOTES = 3
TITLES = st.sampled_from(["alpaca", "bittern", "caribou", "dugong", "ermine", "ferret"])
SUMMARIES = st.sampled_from(["One way", "Another way", "第三种"])
BODIES = st.sampled_from([None, "A body", "另一段"])


@dataclass
class Expected:
    id: str
    versions: list = field(default_factory=list)  # of (title, summary, body)
    forgotten: bool = False

    def becomes(self, *content):
        if self.versions[-1:] != [content]:
            self.versions.append(content)


class Machine(RuleBasedStateMachine):
    def __init__(self, folder):
        super().__init__()
        folder.mkdir()
        self.folder, self.memory = folder, Memory(folder)
        self.notes, self.dismissed = {}, set()
        self.waiting, self.gate_open = None, True

    def teardown(self):
        self.memory.close()

    def written(self, result, title, summary, body):
        note = self.notes.setdefault(title, Expected(result["id"]))
        assert note.id == result["id"]
        note.becomes(title, summary, body or (note.versions[-1][2] if note.versions else ""))
        note.forgotten = False

    @rule(title=TITLES, summary=SUMMARIES, body=BODIES)
    def save(self, title, summary, body):
        self.written(self.memory.ok("memory_save", title=title, summary=summary, body=body), title, summary, body)
        if self.waiting and self.waiting[1] == title:
            self.waiting, self.gate_open = None, True

    @rule(title=TITLES, summary=SUMMARIES)
    def suggest(self, title, summary):
        result = self.memory.ok("memory_suggest", title=title, summary=summary)
        assert result["asked"] == (self.gate_open and title not in self.notes and title not in self.dismissed)
        if result["asked"]:
            self.waiting, self.gate_open = (result["suggestionId"], title, summary), False

    @precondition(lambda self: self.waiting)
    @rule(keep=st.booleans())
    def decide(self, keep):
        (suggestion_id, title, summary), self.waiting, self.gate_open = self.waiting, None, keep
        result = self.memory.ok("memory_keep" if keep else "memory_dismiss", suggestionId=suggestion_id)
        if keep:
            self.written(result, title, summary, None)
        else:
            self.dismissed.add(title)

    @precondition(lambda self: self.notes)
    @rule(data=st.data(), operation=st.sampled_from(["forget", "restore", "erase", "read"]))
    def act_on_a_note(self, data, operation):
        title = data.draw(st.sampled_from(sorted(self.notes)))
        self.memory.ok(f"memory_{operation}", id=self.notes[title].id)
        if operation == "erase":
            assert self.memory.call("memory_read", id=self.notes.pop(title).id)["code"] == "not_found"
        elif operation != "read":
            self.notes[title].forgotten = operation == "forget"

    @precondition(lambda self: self.notes)
    @rule(data=st.data(), new_title=TITLES)
    def rename(self, data, new_title):
        title = data.draw(st.sampled_from(sorted(self.notes)))
        result = self.memory.call("memory_update", id=self.notes[title].id, title=new_title)
        assert result.get("code") == ("conflict" if new_title in self.notes.keys() - {title} else None)
        if result["ok"]:
            note = self.notes[new_title] = self.notes.pop(title)
            note.becomes(new_title, *note.versions[-1][1:])

    @rule(title=TITLES)
    def search(self, title):
        findable = title in self.notes and not self.notes[title].forgotten
        assert (title in self.memory.found(title)) == findable

    @rule()
    def restart(self):
        self.memory.close()
        self.memory = Memory(self.folder)

    @invariant()
    def the_store_matches(self):
        listed = self.memory.ok("memory_list", status="all")["notes"]
        assert {note["id"]: note["status"] == "forgotten" for note in listed} == {
            note.id: note.forgotten for note in self.notes.values()
        }
        assert sum(note["status"] == "active" for note in listed) <= MAX_NOTES
        for note in self.notes.values():
            versions = self.memory.ok("memory_history", id=note.id)["versions"]
            assert [(version["title"], version["summary"], version["body"]) for version in versions] == note.versions
        assert len(self.memory.ok("memory_pending")["suggestions"]) == bool(self.waiting)


def test_operations_match_a_plain_model(tmp_path, configure, long):
    configure(f"max_notes = {MAX_NOTES}")
    folders = (tmp_path / f"run{number}" for number in itertools.count())
    how_long = settings(max_examples=500 if long else 25, stateful_step_count=30)
    run_state_machine_as_test(lambda: Machine(next(folders)), settings=how_long)
