"""One call's view of the memory: its settings, its workspace and the stores that it may see."""

import contextlib
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, NamedTuple

from keepline import clock
from keepline.maybe import Maybe
from keepline.memory.runtime import Advance, Runtime
from keepline.settings import Settings
from keepline.store.database import Store
from keepline.store.tables import Tables
from keepline.wording import Phrase, Refusal, clip
from keepline.workspace.identity import Workspace

if TYPE_CHECKING:  # a hook that meets no note loads none of these
    from keepline.memory.change import Change
    from keepline.model import Event, Note, Scope, Source
    from keepline.search.semantic.service import Semantic


class Team(NamedTuple):
    """The team's notes, as one call has them. `team/` fills this in."""

    store: Store | None = None  # only if they are trusted
    write_files: Callable[["Change"], None] | None = None  # called before a change to them commits
    refusal: Refusal | None = None  # what keeps trusted notes out
    insisted: bool = False  # the user lets personal data into the work tree


class Context(NamedTuple):
    runtime: Runtime
    settings: Settings
    workspace: Workspace | None
    guessed: bool = False  # several folders are open, and the call named none
    listeners: Sequence[Callable[["Change"], None]] = ()  # told of each change, once it is committed
    team: Team = Team()
    outer: Maybe["Context"] = None  # in a submodule: its parent's, whose notes are found here too

    @property
    def subfolder(self) -> str:
        return self.workspace.subfolder if self.workspace else ""

    @property
    def semantic(self) -> "Semantic | None":
        return self.runtime.semantic if self.settings.semantic else None

    def say(self, phrase: Phrase) -> str:
        return phrase.of(self.settings.language)

    def require_workspace(self) -> Workspace:
        if self.workspace is None:
            raise Refusal(
                "no_workspace",
                'no folder is open; open one, or use scope "global"',
                "没有打开目录；请先打开目录，或使用 global 范围",
            )
        return self.workspace

    def store(self, scope: "Scope" = "workspace") -> Store:
        if scope == "workspace":
            workspace = self.require_workspace()
            return self.runtime.store_of(workspace.key, workspace.root)
        if scope == "team":
            self.require_workspace()
            if self.team.store is None:
                raise self.team.refusal or not_trusted()
            return self.team.store
        return self.runtime.global_store if scope == "global" else self.runtime.scratch

    def team_cache(self, *, on_disk: bool = True) -> Store:
        return self.runtime.team_cache(self.require_workspace(), on_disk=on_disk)

    def without_team(self) -> "Context":
        return self._replace(team=Team())

    def at_the_root(self) -> "Context":
        """For paths that are spelt from the work tree's root, whichever folder called."""
        return self._replace(workspace=self.workspace and self.workspace._replace(folder=self.workspace.root))

    def visible_stores(self) -> list[Store]:
        """The user's own, which are backed up and repaired."""
        others = [self.runtime.global_store, self.runtime.scratch]
        return [self.store(), *others] if self.workspace else others

    def stores(self) -> list[Store]:
        """Those that have been written to. The team's comes first: a file that is back outranks its archived copy."""
        return [store for store in (self.team.store, *self.visible_stores()) if store and store.exists()]

    def searched_stores(self) -> list[Store]:
        return list(dict.fromkeys([*self.stores(), *(self.outer.searched_stores() if self.outer else ())]))

    def home_of(self, note: "Note") -> "Context":
        """The context whose store holds a note that was found, and whose work tree it points into."""
        for store in self.stores() if self.outer else ():
            with store.read() as tables:
                if tables.notes.row_of(note.id) is not None:
                    return self
        return self.outer.home_of(note) if self.outer else self

    def find(self, note_id: str) -> "Note":
        for store in self.stores():
            with store.read() as tables:
                if note := tables.notes.get(note_id):
                    return self.runtime.usage.counted(store, note)
        raise no_such_note(note_id)

    def change(self, where: "Scope | Store" = "workspace") -> contextlib.AbstractContextManager["Change"]:
        from keepline.memory.change import changing

        return changing(self, self.store(where) if isinstance(where, str) else where)

    def settle(self, store: Store) -> None:
        """Bring a store up to date before looking at it as a whole. One that can't be written is shown as it is."""
        from keepline.memory.upkeep import sweep

        self.runtime.usage.flush(store)
        sweep(store)

    def event(self, action: str, subject: str = "") -> "Event":
        from keepline.model import Event

        return Event(clock.now(), action, self.runtime.client, subject)

    def source(self, how: str) -> "Source":
        from keepline.model import Source

        return Source(self.runtime.client, how, self.workspace.head().commit if self.workspace else "")

    def progress(self, title: Phrase) -> contextlib.AbstractContextManager[Advance]:
        return self.runtime.progress(title)


def not_trusted() -> Refusal:
    return Refusal(
        "untrusted",
        "the user has not trusted this repository's team notes; they can run `keepline team trust`, "
        "or the note can stay in scope workspace",
        "用户尚未信任本仓库的团队笔记；可运行 `keepline team trust`，或把笔记留在 workspace 范围",
    )


def existing(tables: Tables, note_id: str) -> "Note":
    """Read a note again under the write lock, since another process may have changed or erased it."""
    if note := tables.notes.get(note_id):
        return note
    raise no_such_note(note_id)


def no_such_note(note_id: str) -> Refusal:
    # What was passed may be anything at all, so only something shaped like an id is echoed.
    if len(note_id) > 8:
        return Refusal("not_found", "there is no such note; search for it first", "没有这条笔记，请先搜索")
    name = clip(note_id, 8)
    return Refusal(
        "not_found", f"no note has the id {name}; search for it first", f"没有 id 为 {name} 的笔记，请先搜索"
    )


def note_is_archived() -> Refusal:
    return Refusal("invalid", "the note is archived; restore it first", "该笔记已归档，请先恢复")
