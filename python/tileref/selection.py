"""Whether pytest ran all of the project's tests, and if not, why."""

import fnmatch
import glob
import os
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

import pytest


class Selection:
    """A pytest plugin. Make it before collection."""

    def __init__(self, config: pytest.Config) -> None:
        self._config = config
        self._deselected = 0
        self._files: set[Path] = set()
        self._has_skipped_files = False
        self._skips: Counter[str] = Counter()  # of tests and files, by their reason

    def pytest_deselected(self, items: Sequence[pytest.Item]) -> None:
        self._deselected += len(items)

    def pytest_collectstart(self, collector: pytest.Collector) -> None:
        self._files.add(collector.path)

    def pytest_collectreport(self, report: pytest.CollectReport) -> None:
        self._has_skipped_files |= not report.passed
        self.pytest_runtest_logreport(report)

    def pytest_runtest_logreport(self, report: pytest.CollectReport | pytest.TestReport) -> None:
        if report.skipped and isinstance(report.longrepr, tuple):
            self._skips[report.longrepr[2].removeprefix("Skipped: ")] += 1

    def commonest_skip(self) -> list[str]:
        """A line, if anything was skipped. pytest gives the reasons only when it is asked to."""
        return [
            f"the commonest reason for a skip ({count} of {self._skips.total()}): {reason}"
            for reason, count in self._skips.most_common(1)
        ]

    def narrowing(self) -> str | None:
        """How tests were left out of the files that were asked for, or None."""
        config = self._config
        if self._deselected:
            return f"{self._deselected} {'was' if self._deselected == 1 else 'were'} deselected"
        if any("::" in argument for argument in config.args):
            return "only those that were named were run"
        if config.getoption("lf", False):
            return "only those that failed last time were run"
        return None

    def is_whole(self) -> bool:
        """Whether it is all that a bare `pytest` in the root folder would collect."""
        config = self._config
        if self.narrowing() or self._has_skipped_files:
            return False
        is_bare = (
            config.args_source != config.ArgsSource.ARGS
            and config.invocation_params.dir == config.rootpath
            and not (config.option.ignore or config.option.ignore_glob)
        )
        return is_bare or all(file in self._files for file in self._test_files())

    def python_files(self, top: Path) -> Iterator[Path]:
        """Those in the folders that pytest would search."""
        for folder, folders, files in os.walk(top):
            folders[:] = [
                each
                for each in folders
                if not _matches(each, self._config.getini("norecursedirs"))
                and not Path(folder, each, "pyvenv.cfg").exists()
            ]
            yield from (Path(folder, file) for file in files if file.endswith(".py"))

    def _test_files(self) -> Iterator[Path]:
        config = self._config
        patterns = config.getini("testpaths") or ["."]
        for name in (name for p in patterns for name in glob.glob(p, root_dir=config.rootpath)):
            if (config.rootpath / name).is_file():
                yield config.rootpath / name
            for file in self.python_files(config.rootpath / name):
                if _matches(file.name, config.getini("python_files")):
                    yield file


def _matches(name: str, patterns: list[str]) -> bool:
    return any(fnmatch.fnmatch(name, pattern) for pattern in patterns)
