"""A guess, before any test runs, at whether the cache will settle every mutant.

Workers that start early would then only slow the tests. A wrong guess costs time, and no verdict.
"""

import contextlib
import os
from pathlib import Path

import pytest

from tileref.keys import deciding_options, hash_of
from tileref.project import Project


class Stamp:
    """An empty file in the cache, as old as the start of the last whole run of the same tests."""

    def __init__(self, cache: bytes | None, session: pytest.Session) -> None:
        config, tests = session.config, [item.nodeid for item in session.items]
        name = hash_of(config.rootpath, tests, *deciding_options(config.option))
        self._path = cache and Path(os.fsdecode(cache), "stamps", name)

    def holds(self, project: Project) -> bool:
        """Whether no module of the project has been edited since."""
        with contextlib.suppress(OSError):
            if self._path:
                stamped = self._path.stat().st_mtime_ns
                return all(path.stat().st_mtime_ns <= stamped for path in project.modules(set()))
        return False

    def renew(self, project: Project) -> None:
        with contextlib.suppress(OSError):
            if self._path:
                self._path.parent.mkdir(parents=True, exist_ok=True)
                self._path.touch()
                os.utime(self._path, ns=(project.start, project.start))
