"""Holds the ordinary run to the declared contracts."""

from collections import defaultdict
from collections.abc import Generator
from pathlib import Path

import pytest

from tileref import library
from tileref.call import Call, Function
from tileref.contracts import Contracts, Sizes
from tileref.literals import hard_coded
from tileref.names import decorated_in, table_names
from tileref.selection import Selection
from tileref.settings import Kernel, hint


class Enforcement:
    """A pytest plugin. A launch that breaks a contract fails its test, even one that catches the
    error or expects to fail. A bad contract ends the run."""

    def __init__(self, config: pytest.Config, contracts: Contracts, kernels: list[Kernel]) -> None:
        """`kernels` are those that have a table."""
        # Of the ordinary run, if there is a contract or an audit.
        self.launches: defaultdict[Function, set[Sizes]] = defaultdict(set)
        self.literals: dict[Function, set[str]] = {}  # the arguments that all of those hard-code
        self._test_files: set[Path] = set()
        self._config = config
        self.contracts = contracts
        self._kernels = kernels
        self._breaches: list[str] = []  # that no report has told of yet
        self._fault: str | None = None  # of a contract itself
        self._have_all_passed = True
        self._selection = Selection(config)
        config.pluginmanager.register(self._selection)

    def check(self, call: Call) -> None:
        __tracebackhide__ = True
        if not self._kernels and not self._config.known_args_namespace.tileref_audit:
            return
        function, sizes = call.function, Sizes.of(call)
        self.launches[function].add(sizes)
        if self._config.known_args_namespace.tileref_audit:
            literals = hard_coded(call, self._test_files)
            self.literals[function] = self.literals.get(function, literals) & literals
        try:
            breach = self.contracts.breach(function, sizes)
        except library.LibraryError as error:
            self._fault = breach = str(error)
        if breach:
            self._fail(function, breach)

    def declare(self, kernel: int, call: Call) -> None:
        __tracebackhide__ = True
        try:
            self.contracts.declare(kernel, call)
            return
        except library.LibraryError as error:
            self._fault = str(error)
        self._fail(call.function, self._fault)

    def _fail(self, function: Function, cause: str) -> None:
        __tracebackhide__ = True
        self._breaches.append(f"{cause} (the contract of {function.name})")
        pytest.fail(self._breaches[-1])

    def pytest_itemcollected(self, item: pytest.Item) -> None:
        self._test_files.add(item.path)

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_runtest_makereport(self) -> Generator[None, pytest.TestReport, pytest.TestReport]:
        report = yield
        if self._breaches and not report.failed:
            report.outcome, report.longrepr = "failed", self._breaches[0]
            vars(report).pop("wasxfail", None)
        self._breaches.clear()
        self._have_all_passed &= report.passed
        return report

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_protocol(self) -> Generator[None, object, object]:
        result = yield
        self._refuse_fault()
        return result

    @pytest.hookimpl(wrapper=True)
    def pytest_runtestloop(self) -> Generator[None, object, object]:
        result = yield
        self._refuse_fault()
        if self._kernels and self._saw_every_launch():
            self._refuse_unknown_kernels()
        return result

    def _refuse_fault(self) -> None:
        """A process of xdist's cannot end the run, so there the tests only fail."""
        if self._fault and not hasattr(self._config, "workerinput"):
            raise pytest.UsageError(self._fault)

    def _saw_every_launch(self) -> bool:
        config = self._config
        is_shared = hasattr(config, "workerinput") or config.pluginmanager.has_plugin("dsession")
        has_run = self._have_all_passed and not config.option.collectonly
        return has_run and not is_shared and self._selection.is_whole()

    def _refuse_unknown_kernels(self) -> None:
        known = list(self.launches)
        if self._unknown(known):
            files = self._selection.python_files(self._config.rootpath)
            known += [function for file in files for function in decorated_in(file)]
        for name, place in self._unknown(known):
            near = hint(name, [function.name for function in known])
            raise pytest.UsageError(
                f"{place}: no test launches a kernel '{name}', and no file defines one{near}"
            )

    def _unknown(self, known: list[Function]) -> list[Kernel]:
        names = {name for function in known for name in table_names(function)}
        return [each for each in self._kernels if each.name not in names]
