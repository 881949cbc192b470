"""The autotuner's choices, kept from run to run.

Its timings are noisy, and each configuration is another kernel. So a new choice in every run would
make every cached verdict useless.
"""

import contextlib
import os
from collections.abc import Collection
from pathlib import Path

from tileref.arrays import view_of
from tileref.call import Function, Problem, leaves
from tileref.keys import hash_of


def problem_of(function: Function, values: object) -> Problem:
    views = filter(None, map(view_of, leaves(values)))
    return function, repr([(view.type, view.shape) for view in views])


def settle(cache: bytes, problem: Problem, best: int, working: Collection[int]) -> int:
    """Returns the earlier choice if that still works, or else keeps and returns the best."""
    function, arrays = problem
    path = Path(os.fsdecode(cache), "tunings", hash_of(function.file, function.name, arrays))
    with contextlib.suppress(OSError, ValueError):
        if (kept := int(path.read_text())) in working:
            return kept
    with contextlib.suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(str(best))
    return best
