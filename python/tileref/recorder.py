"""The first, ordinary run of the tests: which of them pass, and what each launches."""

import re
import time
from argparse import Namespace
from collections import Counter
from collections.abc import Generator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import pytest

from tileref import library
from tileref.cutile import Call, Function
from tileref.launcher import Launcher, is_on_host

# To rank tests by cost without the compiler's time, which their first run also holds.
BYTES_A_SECOND = 1e9


@dataclass
class Test:
    __test__ = False
    name: str
    launches: Counter[tuple[Function, int]] = field(default_factory=Counter)  # of each kernel
    cost: float = 0  # in seconds
    size: int = 0  # of the arrays in all its launches, in bytes
    has_passed: bool = False
    has_failed: bool = False


class Recorder(Launcher):
    def __init__(self, options: Namespace, cases: Path | None) -> None:
        super().__init__(options)
        self.tests: dict[str, Test] = {}
        self.omissions: dict[str, None] = {}  # in order, and each once
        self.warnings: dict[str, None] = {}
        self.saved: dict[int, str] = {}
        self._cases = cases
        self._test = Test("")  # gathers the launches outside any test
        self._fixtures: dict[str, Counter[tuple[Function, int]]] = {}

    def passing_tests(self) -> list[Test]:
        return [test for test in self.tests.values() if test.has_passed and not test.has_failed]

    def launch(
        self, stream: object, grid: Sequence[int], kernel: Any, values: Any, options: dict[str, Any]
    ) -> None:
        __tracebackhide__ = True
        start = time.monotonic()
        if is_on_host(values):
            handle, launch = self._note(Call(kernel, grid, values))
            self._test.cost -= time.monotonic() - start
            outcome = self.run(handle, launch)
            if outcome.evidence:
                access = library.decode(outcome.evidence)
                self.warnings[f"{Function.of(kernel).name}, in {self._test.name}: {access}"] = None
            return
        try:
            self._note(Call(kernel, grid, values))
        except Exception as error:  # cuTile may still take it, and the test must go on as it would
            name = Function.of(kernel).name if hasattr(kernel, "_pyfunc") else repr(kernel)
            self.omissions[f"launches of {name}: {error}"] = None
        self.cutile_launch(stream, grid, kernel, values, **options)
        self._test.cost -= time.monotonic() - start

    def _note(self, call: Call) -> tuple[int, library.Launch]:
        handle, launch = self.prepare(call)
        function = Function.of(call.kernel)
        self._test.launches[function, handle] += 1
        size = sum(view.size for view in call.views)
        self._test.size += size
        self._test.cost += size / BYTES_A_SECOND
        library.call("kernel_record", handle, launch)
        if self._cases and handle not in self.saved:
            self._save(function, handle, launch)
        return handle, launch

    def _save(self, function: Function, handle: int, launch: library.Launch) -> None:
        stem = re.sub(r"\W", "_", function.name, flags=re.ASCII)
        earlier = sum(name.partition("-")[0] == stem for name in self.saved.values())
        name = self.saved[handle] = f"{stem}-{earlier + 1}" if earlier else stem
        try:
            library.call("kernel_save", handle, launch, library.encode(self._cases), name.encode())
        except library.LibraryError as error:
            self.warnings[f"{name} was not saved: {error}"] = None

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_protocol(self, item: pytest.Item) -> Generator[None, object, object]:
        self.excuse_streams()
        outside, self._test = self._test, self.tests.setdefault(item.nodeid, Test(item.nodeid))
        try:
            return (yield)
        finally:
            # A shared fixture launches once, but runs again for each test that is rerun.
            for name in getattr(item, "fixturenames", ()):
                self._test.launches |= self._fixtures.get(name, Counter())
            self._test = outside

    @pytest.hookimpl(wrapper=True)
    def pytest_fixture_setup(
        self, fixturedef: pytest.FixtureDef[object]
    ) -> Generator[None, object, object]:
        before = self._test.launches.copy()
        try:
            return (yield)
        finally:
            self._fixtures[fixturedef.argname] = self._test.launches - before

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        self._test.cost += report.duration
        self._test.has_passed |= report.when == "call" and report.passed
        self._test.has_failed |= report.failed or hasattr(report, "wasxfail")
