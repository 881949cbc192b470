"""The part that a test's other kernels have in one of its reruns.

The smaller that is, the more edits to them its verdict outlasts in the cache.
"""

from collections.abc import Callable, Hashable
from dataclasses import dataclass

from tileref.call import Function
from tileref.library import Log
from tileref.protocol import Reply, Request, Script
from tileref.record import Given


@dataclass
class Others:
    """Their launches in one rerun."""

    launches: int = 0
    unmatched: int = 0  # to the ordinary run's, of those that the mutant may have had a part in

    def note_attempt(self, follows_mutant: bool) -> None:
        self.launches += 1
        self.unmatched += follows_mutant

    def match(self, script: Script, function: Function, given: Callable[[], Given]) -> None:
        """Once one launch is left unmatched, no more are hashed."""
        if self.unmatched == 1 and script.others and (function, given()) in script.others:
            self.unmatched = 0


class Tally:
    """Counts them over a process's reruns. If the numbers vary, the project keeps results from run
    to run, and so a kernel may have a part in one without being launched in it."""

    def __init__(self) -> None:
        self._launches: dict[Hashable, int] = {}
        self._keeps_results = False

    def add(self, request: Request, others: Others, reply: Reply) -> int | None:
        """Returns the event to note in the rerun's log, if any."""
        script, count = request.script, others.launches
        tests = tuple(start.test for start in script.starts)
        key = script.function, tests, request.site, request.terms.poisons
        self._keeps_results |= self._launches.setdefault(key, count) != count
        self._keeps_results |= reply.passed and count != script.other_launches
        if self._keeps_results or others.unmatched:
            return None
        return Log.NO_OTHERS if reply.failure and not count else Log.OTHERS_AS_BEFORE
