"""The autotuner's choices, kept from run to run.

Its timings are noisy, and each configuration is another kernel. So a new choice in every run would
make every cached verdict useless.
"""

import contextlib
import os
from collections.abc import Collection
from pathlib import Path

from tileref.cutile import Problem
from tileref.keys import hash_of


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
