"""The part that a test's other kernels have in one of its reruns.

The smaller that is, the more edits to them its verdict outlasts in the cache.
"""

from collections.abc import Callable
from dataclasses import dataclass

from tileref.call import Function
from tileref.library import Log
from tileref.protocol import Script
from tileref.record import Given


@dataclass
class Others:
    launches: int = 0
    unmatched: int = 0  # of those that the mutant may have had a part in, to the ordinary run's

    def note_attempt(self, follows_mutant: bool) -> None:
        self.launches += 1
        self.unmatched += follows_mutant

    def match(self, script: Script, function: Function, given: Callable[[], Given]) -> None:
        """For a launch that follows the mutant. Once one is unmatched, no more are hashed."""
        if self.unmatched == 1 and script.others and (function, given()) in script.others:
            self.unmatched = 0

    def event(self, script: Script, control: "Others", has_failed: bool) -> int | None:
        """What to note in the log. A test whose `control` launches less than its ordinary run did
        keeps results, so another kernel may have had a part without being launched."""
        if has_failed and not self.launches and control.launches >= script.other_launches:
            return Log.NO_OTHERS
        return None if self.unmatched else Log.OTHERS_AS_BEFORE
