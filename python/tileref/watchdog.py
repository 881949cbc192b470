"""Ends a test whose host code would not end under a mutant, such as a loop until convergence."""

import contextlib
import threading
from collections.abc import Callable, Iterator
from time import monotonic

from tileref.library import Terms

POLL_SECONDS = 0.1


class Watchdog:
    """It counts launches, and the time between them, from the mutant's first launch on."""

    def __init__(self, give_up: Callable[[str], None]) -> None:
        """`give_up` is called from another thread, with the evidence, and must end the process."""
        self._give_up = give_up
        self._lock = threading.Lock()
        self._terms: Terms | None = None
        self._launches = 0
        self._launch_start = self._deadline = 0.0
        threading.Thread(target=self._watch, daemon=True).start()

    def start(self, terms: Terms) -> None:
        """Call it within a launch."""
        if not self._terms:
            self._terms, self._launches = terms, 0
            self._deadline = self._launch_start + terms.host_seconds

    def stop(self) -> None:
        with self._lock:
            self._terms = None

    def excess(self) -> str | None:
        if self._terms and self._launches > self._terms.most_launches:
            return f"the test was still launching after {self._terms.most_launches} launches"
        return None

    @contextlib.contextmanager
    def launching(self) -> Iterator[None]:
        """The clock stops, since a launch has its own limits and may have to be compiled."""
        with self._lock:
            self._launches += 1
            self._launch_start = monotonic()
            try:
                yield
            finally:
                self._deadline += monotonic() - self._launch_start

    def _watch(self) -> None:
        pause = threading.Event()  # tests may replace time.sleep
        while not pause.wait(POLL_SECONDS):
            with self._lock:
                if self._terms and monotonic() > self._deadline:
                    self._give_up(f"the test did not end in {self._terms.host_seconds:.0f} s")
