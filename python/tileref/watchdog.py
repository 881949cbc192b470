"""Ends a test whose host code would not end under a mutant, such as a loop until convergence."""

import contextlib
import threading
from collections.abc import Callable, Iterator
from typing import NamedTuple

from tileref import clock
from tileref.library import Terms

POLL_SECONDS = 0.1
LEEWAY = 10  # times what a control took


class Effort(NamedTuple):
    launches: int = 0
    seconds: float = 0  # outside launches


class Watchdog:
    """It counts launches, and the time between them, from the mutant's first launch on."""

    def __init__(self, give_up: Callable[[str], None]) -> None:
        """`give_up` is called from another thread, with the evidence, and must end the process."""
        self._give_up = give_up
        self._lock = threading.Lock()
        self._limit: Effort | None = None
        self._launches = 0
        self._launch_start = self._origin = 0.0
        threading.Thread(target=self._watch, daemon=True).start()

    def reset(self) -> None:
        self._launches, self._origin = 0, clock.seconds()

    def start(self, terms: Terms, control: Effort) -> None:
        """Call it within a launch. The terms are of the ordinary run, and a rerun may do more: it
        runs earlier tests first, and ends every shared fixture. `control` shows how much more."""
        if not self._limit:
            self._launches, self._origin = 0, self._launch_start
            self._limit = Effort(
                max(terms.most_launches, LEEWAY * control.launches),
                max(terms.host_seconds, LEEWAY * control.seconds),
            )

    def stop(self) -> Effort:
        """Returns what was counted since the reset or the start."""
        with self._lock:
            self._limit = None
            return Effort(self._launches, clock.seconds() - self._origin)

    def excess(self) -> str | None:
        if self._limit and self._launches > self._limit.launches:
            return f"the test was still launching after {self._limit.launches} launches"
        return None

    @contextlib.contextmanager
    def launching(self) -> Iterator[None]:
        """The clock stops, since a launch has its own limits and may have to be compiled."""
        with self._lock:
            self._launches += 1
            self._launch_start = clock.seconds()
            try:
                yield
            finally:
                self._origin += clock.seconds() - self._launch_start

    def _watch(self) -> None:
        pause = threading.Event()  # tests may replace time.sleep
        while not pause.wait(POLL_SECONDS):
            with self._lock:
                if self._limit and clock.seconds() - self._origin > self._limit.seconds:
                    self._give_up(f"the test did not end in {self._limit.seconds:.0f} s")
