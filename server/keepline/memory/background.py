"""Work that a call starts and its reply should not wait for."""

import threading
from collections.abc import Callable, Hashable

_GATHER_SECONDS = 0.25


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
