"""What lives as long as the process: settings, open stores, the embedding model and background work."""

import contextlib
import os
import sys
import threading
import time
import zlib
from collections.abc import Callable, Collection, Hashable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from keepline import diagnostics, folders
from keepline.settings import Configuration
from keepline.store.database import Store
from keepline.store.places import MAIN_TREE, global_file, place_of, record_place, team_cache, workspace_file
from keepline.wording import Phrase, Refusal
from keepline.workspace.identity import Workspace, identify, traits_of

if TYPE_CHECKING:
    from keepline.memory.usage import Usage
    from keepline.search.semantic.service import Semantic

Advance = Callable[[int, int], None]  # done, total
_GATHER_SECONDS = 0.25


class Front:
    """What the rules may ask of whoever is serving the user. The defaults suit a front with no screen of its own."""

    #: The process serves one call and exits, so nothing can be left to load in the background.
    one_shot = False
    lends_model = False

    def notify(self, message: str) -> None:
        """Tell the user something that is not the reply to a call."""
        print(f"keepline: {message}", file=sys.stderr)

    @contextlib.contextmanager
    def progress(self, title: str) -> Iterator[Advance]:
        yield lambda done, total: None

    def announce_change(self, folder: Path | None) -> None:
        """Notes, suggestions or todos have changed."""

    def complete(self, system: str, prompt: str, timeout: float) -> str:
        """Ask the editor's own language model, where `lends_model` says that there is one."""
        raise NotImplementedError


class Background:
    """One thread, alive only while there is work. Jobs are gathered briefly, so a burst of calls costs one write."""

    def __init__(self, on_error: Callable[[Exception], None]) -> None:
        self._on_error = on_error
        self._lock = threading.Lock()
        self._jobs: dict[Hashable, Callable[[], None]] = {}
        self._thread: threading.Thread | None = None
        self._closing = threading.Event()

    def submit(self, key: Hashable, job: Callable[[], None]) -> None:
        """A job replaces one with the same key that has not started."""
        with self._lock:
            self._jobs[key] = job
            if self._thread is None:
                self._thread = threading.Thread(target=self._work, name="keepline-background", daemon=True)
                self._thread.start()

    def finish(self, patience: float) -> None:
        self._closing.set()
        if thread := self._thread:
            thread.join(patience)

    def _work(self) -> None:
        while True:
            self._closing.wait(_GATHER_SECONDS)
            with self._lock:
                jobs, self._jobs = self._jobs, {}
                if not jobs:
                    self._thread = None
                    return
            for job in jobs.values():
                try:
                    job()
                except Exception as error:
                    self._on_error(error)


class Runtime:
    def __init__(self, client: str, front: Front | None = None) -> None:
        self.client = client
        self.front = front or Front()
        self.data_folder = folders.data_folder()
        self.configuration = Configuration(folders.config_file(), self.notify)
        self.background = Background(self._background_failed)
        self.scratch = Store(None, "scratch")
        self.global_store = Store(global_file(self.data_folder), "global", self._after_write)
        self._lock = threading.Lock()
        self._workspaces: dict[tuple[Path, str], tuple[Workspace, object]] = {}
        self._stores: dict[str, Store] = {}
        self._roots: dict[Store, Path] = {}
        self._notified: set[Phrase] = set()
        self._usage: Usage | None = None
        self._semantic: Semantic | None = None

    @property
    def usage(self) -> "Usage":
        from keepline.memory.usage import Usage  # most hooks use no note

        with self._lock:
            self._usage = self._usage or Usage()
            return self._usage

    @property
    def semantic(self) -> "Semantic":
        from keepline.search.semantic.service import Semantic  # a hook needs none of it

        with self._lock:
            self._semantic = self._semantic or Semantic(self.notify, self.progress)
            return self._semantic

    def workspace(self, folder: Path, identity: str) -> Workspace:
        with self._lock:
            known, stamp = self._workspaces.get((folder, identity), (None, None))
            # A folder that was moved while it is open keeps the identity that it had.
            if known and (known.stamp() == stamp or not folder.is_dir()):
                return known
            workspace = identify(folder, identity, self.last_root)
            self._workspaces[folder, identity] = workspace, workspace.stamp()
            return workspace

    def last_root(self, key: str) -> Path | None:
        return place_of(workspace_file(self.data_folder, key))

    def store_of(self, key: str, root: Path | None = None) -> Store:
        """A workspace's store. `root` is the folder that it now serves, if it serves one."""
        with self._lock:
            if key not in self._stores:
                self._stores[key] = Store(workspace_file(self.data_folder, key), "workspace", self._after_write)
            if root:
                self._roots[self._stores[key]] = root
            return self._stores[key]

    def team_cache(self, workspace: Workspace, *, on_disk: bool) -> Store:
        """It has no backups, since its files are the truth. The main work tree's follows a repository that moves."""
        root, repository = workspace.root, workspace.repository
        is_main = repository is not None and repository.git_folder == repository.common_folder
        tree = MAIN_TREE if is_main else f"{zlib.crc32(os.fsencode(root)):08x}"
        with self._lock:
            if (name := f"{workspace.key}/{tree}/{on_disk}") not in self._stores:
                self._stores[name] = Store(
                    team_cache(self.data_folder, workspace.key, tree) if on_disk else None, "team"
                )
            self._roots[self._stores[name]] = root
            return self._stores[name]

    def notify(self, message: Phrase) -> None:
        """Tell the user, once."""
        if message not in self._notified:
            self._notified.add(message)
            self.front.notify(message.of(self.configuration.current().language))

    def progress(self, title: Phrase) -> contextlib.AbstractContextManager[Advance]:
        return self.front.progress(title.of(self.configuration.current().language))

    def record_use_later(self, store: Store) -> None:
        self.background.submit(("use", store), lambda: self.usage.flush(store))

    def release(self, closed: Collection[Path]) -> None:
        """Close the stores that served only these folders, after the background work that waits for them."""

        def close_stores() -> None:
            with self._lock:
                self._workspaces = {key: known for key, known in self._workspaces.items() if key[0] not in closed}
                roots = {workspace.root for workspace, _ in self._workspaces.values()}
                keys = {workspace.key for workspace, _ in self._workspaces.values()}
                idle = [
                    key
                    for key, store in self._stores.items()
                    if key not in keys and self._roots.get(store) not in roots
                ]
                stores = [self._stores.pop(key) for key in idle]
            for store in stores:
                self.usage.release(store)
                self._roots.pop(store, None)
                store.release()

        self.background.submit(close_stores, close_stores)

    def close(self, patience: float = 1.0) -> None:
        """Finish what can be finished in `patience` seconds. All that was acknowledged is on disk already."""
        deadline = time.monotonic() + patience
        if self._semantic:
            self._semantic.close(patience / 2)  # first, since its last write may leave background work
        self.background.finish(max(deadline - time.monotonic(), 0))
        for store in (self.global_store, *self._stores.values()):
            store.close()

    def _after_write(self, store: Store) -> None:
        from keepline.memory.upkeep import keep_up

        def upkeep() -> None:
            if store.path and store.exists() and store in self._roots:
                with contextlib.suppress(OSError):  # the folder has moved since
                    record_place(store.path, self._roots[store], traits_of(self._roots[store]))
            keep_up(store)

        self.background.submit(("upkeep", store), upkeep)

    def _background_failed(self, error: Exception) -> None:
        if isinstance(error, Refusal):
            self.notify(error.reason)
        else:
            diagnostics.log_failure("background work", error)
