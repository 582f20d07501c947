"""Any sequence of operations leaves the stores and the team's files as a plain dictionary would be."""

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
STEP_FOR_CUE = {
    "frobnicate push": {"command": "cd web && frobnicate push --all"},
    "quuxctl apply": {"command": "quuxctl apply"},
    "ledger/**": {"edit": ["ledger/a.sql"]},
}
CUE = st.sampled_from(list(STEP_FOR_CUE))
CUES = st.none() | st.lists(CUE, min_size=1, unique=True)
CHATS = map(str, itertools.count())


@dataclass
class Expected:
    id: str
    versions: list = field(default_factory=list)  # of (title, summary, body, cues)
    forgotten: bool = False
    shared: bool = False  # once forgotten, it is an archived copy that a restore shares again

    @property
    def scope(self):
        return "team" if self.shared and not self.forgotten else "workspace"

    @property
    def is_copy(self):
        return self.shared and self.forgotten

    def becomes(self, *content):
        if self.versions[-1:] != [content]:
            self.versions.append(content)


class Machine(RuleBasedStateMachine):
    def __init__(self, folder):
        super().__init__()
        folder.mkdir()
        self.folder, self.memory = folder, Memory(folder)
        self.memory.ok("memory_team", trust=True)
        self.notes, self.dismissed = {}, set()
        self.waiting, self.gate_open = None, True

    def teardown(self):
        self.memory.close()

    def written(self, result, title, summary, body, when=None):
        note = self.notes.setdefault(title, Expected(result["id"]))
        assert note.id == result["id"]
        *_, old_body, old_cues = note.versions[-1] if note.versions else ("", [])
        note.becomes(title, summary, body or old_body, when or old_cues)
        note.shared, note.forgotten = result["file"] is not None, False

    def scope_of(self, title):
        return self.notes[title].scope if title in self.notes else "workspace"

    def was_shared(self, title):
        return title in self.notes and self.notes[title].shared

    def in_the_team(self):
        return sorted(title for title in self.notes if self.scope_of(title) == "team")

    @rule(title=TITLES, summary=SUMMARIES, body=BODIES, when=CUES, scope=st.sampled_from(["workspace", "team"]))
    def save(self, title, summary, body, when, scope):
        if title in self.notes and self.notes[title].is_copy:
            return  # an archived copy leaves its title free for a second note, which this model can't hold
        scope = self.scope_of(title) if title in self.notes else scope
        result = self.memory.ok("memory_save", title=title, summary=summary, body=body, when=when, scope=scope)
        self.written(result, title, summary, body, when)
        if self.waiting and self.waiting[1] == title:
            self.waiting, self.gate_open = None, True

    @rule(title=TITLES, summary=SUMMARIES)
    def suggest(self, title, summary):
        result = self.memory.ok("memory_suggest", title=title, summary=summary)
        assert result["asked"] == (self.gate_open and title not in self.notes and title not in self.dismissed)
        if result["asked"]:
            self.waiting, self.gate_open = (result["suggestionId"], title, summary), False

    @precondition(lambda self: self.waiting and not self.was_shared(self.waiting[1]))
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
        namesake = self.notes.get(new_title) if new_title != title else None
        if namesake and (namesake.is_copy or namesake.scope != self.scope_of(title)):
            return  # nor can it hold a title that two scopes, or a note and an archived copy, share
        result = self.memory.call("memory_update", id=self.notes[title].id, title=new_title)
        assert result.get("code") == ("conflict" if new_title in self.notes.keys() - {title} else None)
        if result["ok"]:
            note = self.notes[new_title] = self.notes.pop(title)
            note.becomes(new_title, *note.versions[-1][1:])

    @precondition(lambda self: self.notes)
    @rule(data=st.data())
    def share_or_unshare(self, data):
        note = self.notes[data.draw(st.sampled_from(sorted(self.notes)))]
        result = self.memory.call("memory_share", id=note.id, scope="workspace" if note.scope == "team" else "team")
        assert result["ok"] != note.forgotten
        if result["ok"]:
            note.shared = not note.shared
            note.versions.append(note.versions[-1])

    @precondition(lambda self: self.in_the_team())
    @rule(data=st.data(), summary=st.none() | SUMMARIES)
    def a_colleague_edits_or_deletes_a_file(self, data, summary):
        title = data.draw(st.sampled_from(self.in_the_team()))
        _, old_summary, *rest = self.notes[title].versions[-1]
        file = self.folder / self.memory.note(self.notes[title].id)["file"]
        if summary:
            file.write_bytes(file.read_bytes().replace(f"> {old_summary}".encode(), f"> {summary}".encode()))
            self.notes[title].becomes(title, summary, *rest)
        else:
            file.unlink()
            self.notes[title].forgotten = True  # git never had it, so the user's words are archived

    def cued_by(self, cue):
        return {note.id for note in self.notes.values() if cue in note.versions[-1][3] and not note.forgotten}

    def recalled_by(self, cue, **arguments):
        result = self.memory.ok("memory_recall", **STEP_FOR_CUE[cue], **arguments)
        return {hit["id"] for hit in result["hits"]}, result["hold"]

    @rule(cue=CUE)
    def recall_in_a_new_chat(self, cue):
        chat, cued = next(CHATS), self.cued_by(cue)
        assert self.recalled_by(cue, chat=chat) == (cued, bool(cued))
        assert self.recalled_by(cue, chat=chat) == (set(), False)

    @precondition(lambda self: self.in_the_team())
    @rule(cue=CUE)
    def withdraw_trust_and_give_it_again(self, cue):
        shared = {self.notes[title].id for title in self.in_the_team()}
        self.memory.ok("memory_team", trust=False)
        assert self.recalled_by(cue) == (self.cued_by(cue) - shared, False)
        self.memory.ok("memory_team", trust=True)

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
        shared = self.memory.ok("memory_list", status="all", scope="team")["notes"]
        assert sorted((note["id"], note["scope"], note["status"] == "forgotten") for note in listed + shared) == sorted(
            (note.id, note.scope, note.forgotten) for note in self.notes.values()
        )
        assert {self.folder / note["file"] for note in shared} == set(self.folder.glob(".keepline/notes/*"))
        assert sum(note["status"] == "active" for note in listed) <= MAX_NOTES
        for note in self.notes.values():
            versions = self.memory.ok("memory_history", id=note.id)["versions"]
            assert [(each["title"], each["summary"], each["body"], each["when"]) for each in versions] == note.versions
        assert all(self.recalled_by(cue) == (self.cued_by(cue), False) for cue in STEP_FOR_CUE)
        assert len(self.memory.ok("memory_pending")["suggestions"]) == bool(self.waiting)


def test_operations_match_a_plain_model(tmp_path, configure, long):
    configure(f"max_notes = {MAX_NOTES}")
    folders = (tmp_path / f"run{number}" for number in itertools.count())
    how_long = settings(max_examples=500 if long else 25, stateful_step_count=30)
    run_state_machine_as_test(lambda: Machine(next(folders)), settings=how_long)
