"""The first, ordinary run of the tests: which of them pass, and what each launches."""

import contextlib
import json
import os
import re
import sys
from argparse import Namespace
from collections import Counter
from collections.abc import Collection, Generator, Hashable, Iterator
from pathlib import Path
from typing import Any

import pytest

from tileref import clock, interruptible, library, tunings
from tileref.call import Attempt, Call, Function, Problem, Signature
from tileref.enforcement import Enforcement
from tileref.launcher import Launcher, UnsupportedError
from tileref.names import name_test
from tileref.precompiler import Precompiler
from tileref.record import END, Effect, Given, Span, Test
from tileref.state import State
from tileref.tolerances import Tolerances

# To rank tests by cost without the compiler's time, which their first run also holds.
BYTES_A_SECOND = 1e9


class Recorder(Launcher):
    def __init__(
        self,
        options: Namespace,
        root: Path,
        cases: Path | None,
        state: State | None,
        enforcement: Enforcement,
    ) -> None:
        """With a `state`, it keeps all that reruns need. Defects are placed relative to `root`."""
        super().__init__(options)
        self.enforcement, self.contracts = enforcement, enforcement.contracts
        self.inspector: int = library.call(
            "inspector_create", library.encode(root), options.tileref_strict
        )
        self.tests: dict[str, Test] = {}
        self.outside = Test()  # gathers the launches outside any test
        self.unreadable: dict[Function, str] = {}  # why a launch that ran was not taken
        self.skipped: dict[str, UnsupportedError] = {}  # by test or file
        self.warnings: dict[str, None] = {}  # in order, and each once
        self.saved: dict[int, str] = {}
        self.tolerances = Tolerances()
        # A narrowed run needs few of the mutants.
        is_narrow = any(
            getattr(options, f"tileref_{name}", None) for name in ("mutant", "since", "shard")
        )
        self.uses_schemata = not options.tileref_no_schemata
        self.precompiler = Precompiler(self.cubins, speculates=not is_narrow)
        self._process = os.getpid()
        self._forked = self.folder / "forked"  # a line for each launch in a test's child
        self._forked.touch()
        self._tunings: dict[Problem, int] = {}
        # Their tests launch one function each, as far as is known, so no key needs their effects.
        self._lone_families: set[str] = set()
        self._cases = cases
        self._state = state
        self._test = self.outside
        self._span: Span = self.outside
        self._fixtures: dict[pytest.FixtureDef[object], Span] = {}
        self._follow_requests()

    def close(self) -> None:
        library.call("inspector_destroy", self.inspector)
        self.precompiler.close()
        super().close()

    def exports_of(self, tests: list[Test]) -> dict[Signature, Path]:
        """The bytecode of what these tests launch, where a worker can tell which is which."""
        exports = {self.exports[kernel] for test in tests for _, kernel in test.launches}
        counts = Counter(signature for signature, _ in exports)
        return {signature: path for signature, path in exports if counts[signature] == 1}

    def launched_in_forks(self) -> list[Function]:
        lines = sorted(set(self._forked.read_text().splitlines()))
        return [Function(*json.loads(line)) for line in lines]

    def launched_elsewhere(self) -> set[Function]:
        """Those with a launch that no test's record has."""
        outside = (function for function, _ in self.outside.launches)
        return {*outside, *self.launched_in_forks(), *self.unreadable}

    def passing_tests(self) -> list[Test]:
        return [test for test in self.tests.values() if test.passes]

    def launch(self, attempt: Attempt) -> None:
        __tracebackhide__ = True
        start = clock.seconds()
        if attempt.is_on_host:
            try:
                handle, launch, given = self._note(attempt.read())
                self._span.cost -= clock.seconds() - start
                outcome, source = library.Outcome(), self._source(attempt)
                interruptible.interpret(
                    handle, "inspector_run", self.inspector, handle, launch, source, outcome
                )
            except library.LibraryError as error:  # the test may go on without it
                self.leave_out(attempt.function, str(error))
                raise
            self.conclude(handle, outcome)
            self._note_effect(attempt.function, handle, launch, given)
            return
        try:
            handle, launch, given = self._note(attempt.read())
            if not _is_capturing_graph():
                library.call("inspector_try", self.inspector, handle, launch, self._source(attempt))
        except Exception as error:  # the front end may take it, and the test must go on
            self.forward(attempt.forward)
            self.leave_out(attempt.function, str(error))
        else:
            if library.call("kernel_has_assertion", handle) and not _is_capturing_graph():
                self.run(handle, launch)
            else:
                self.forward(attempt.forward)
            self._note_effect(attempt.function, handle, launch, given)
        self._span.cost -= clock.seconds() - start

    def leave_out(self, function: Function, cause: str) -> None:
        self.unreadable.setdefault(function, cause)

    def check(self, call: Call) -> None:
        __tracebackhide__ = True
        self.enforcement.check(call)

    def declare(self, kernel: int, call: Call) -> None:
        self.enforcement.declare(kernel, call)

    def settle_tuning(self, problem: Problem, best: int, working: Collection[int]) -> int:
        index = best
        if self._state and self.cache:
            index = tunings.settle(self.cache, problem, best, working)
        # A new dictionary, since earlier tests keep the old one. The latest choice is last.
        self._tunings = {key: kept for key, kept in self._tunings.items() if key != problem}
        self._tunings[problem] = index
        return index

    def note_skip(self, name: str, error: UnsupportedError) -> None:
        self.skipped.setdefault(name, error)
        self._test.has_failed = True

    def _source(self, attempt: Attempt) -> library.Source:
        return attempt.function.as_source(self._test.name)

    def _note(self, call: Call) -> tuple[int, library.Launch, Given | None]:
        __tracebackhide__ = True
        handle, launch = self.prepare(call)
        function, span = call.function, self._span
        if os.getpid() != self._process:
            with self._forked.open("a") as file:
                file.write(json.dumps(function) + "\n")
            return handle, launch, None
        span.launches[function, handle] += 1
        self.tolerances.note_launch()
        size = sum(view.size for view in call.views)
        span.size += size
        span.cost += size / BYTES_A_SECOND
        if self._state and launch.device and self.uses_schemata:
            self.precompiler.add(handle, launch.device)
        if call.gpu is not None and _is_capturing_graph():
            return handle, launch, None
        if self._state:
            library.call("kernel_record", handle, launch)
        given = None
        if self._state and not self.is_tearing_down:
            digest = self.digest(handle, launch, call)
            span.digests.add((function, digest))
            if self.cache and self._test.family not in self._lone_families:
                given = digest, self.digest_memory(handle, launch)
            span.allocations |= {
                (function, view.allocation[0], self._test.name) for view in call.views
            }
        if self._cases and handle not in self.saved:
            self._save(function, handle, launch)
        return handle, launch, given

    def _note_effect(
        self, function: Function, handle: int, launch: library.Launch, given: Given | None
    ) -> None:
        if given and given[1]:
            with contextlib.suppress(library.LibraryError):  # a fault is for the test to meet
                self._span.effects.append(
                    Effect(function, given, self.digest_memory(handle, launch))
                )

    def _save(self, function: Function, handle: int, launch: library.Launch) -> None:
        stem = re.sub(r"\W", "_", function.name, flags=re.ASCII)
        earlier = sum(name.partition("-")[0] == stem for name in self.saved.values())
        name = self.saved[handle] = f"{stem}-{earlier + 1}" if earlier else stem
        try:
            interruptible.interpret(
                handle, "kernel_save", handle, launch, library.encode(self._cases), name.encode()
            )
        except library.LibraryError as error:
            self.warnings[f"{name} was not saved: {error}"] = None

    def reach(self, stage: Hashable) -> None:
        if self._state:
            self._span.generators[stage] = self._state.save_generators()

    @contextlib.contextmanager
    def _within(self, span: Span) -> Iterator[None]:
        outer, self._span = self._span, span
        start = clock.seconds()
        try:
            yield
        finally:
            self._span = outer
            span.cost += clock.seconds() - start
            outer.cost -= clock.seconds() - start

    def _follow_requests(self) -> None:
        """No hook tells of a fixture that is already set up, and a test's list of names lacks those
        that are overridden or asked for by `getfixturevalue`."""
        find = pytest.FixtureRequest._get_active_fixturedef

        def find_and_note(request: pytest.FixtureRequest, name: str) -> Any:
            __tracebackhide__ = True
            fixturedef = find(request, name)
            if fixturedef in self._fixtures:
                self._span.fixtures.append(self._fixtures[fixturedef])
            return fixturedef

        self._patches.setattr(pytest.FixtureRequest, "_get_active_fixturedef", find_and_note)

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_protocol(self, item: pytest.Item) -> Generator[None, object, object]:
        test = self._test = Test(name=name_test(item), file=item.path)
        self.tests[test.name] = test
        if self._state:
            self._state.survey([getattr(item, "module", None)])
            test.arrays = self._state.save_arrays()
            test.routes = self._state.routes_by_address(test.arrays)
        try:
            with self._within(test):
                return (yield)
        finally:
            self._test = self.outside
            test.generators[END] = self._state.save_generators() if self._state else {}
            test.tunings = self._tunings
            test.absorb_fixtures()
            if not test.launches:
                test.generators, test.arrays = {}, {}
            elif len({function for function, _ in test.launches}) == 1:
                self._lone_families.add(test.family)
            else:
                self._lone_families.discard(test.family)

    @pytest.hookimpl(wrapper=True)
    def pytest_fixture_setup(
        self, fixturedef: pytest.FixtureDef[object]
    ) -> Generator[None, object, object]:
        span = self._fixtures[fixturedef] = Span()
        self._span.fixtures.append(span)
        with self._within(span):
            return (yield)

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        self._test.has_passed |= report.when == "call" and report.passed
        self._test.has_failed |= report.failed


def _is_capturing_graph() -> bool:
    """Memory cannot be read then, and the launch runs only when the graph is replayed."""
    cuda = sys.modules.get("torch.cuda")
    return bool(cuda and cuda.is_initialized() and cuda.is_current_stream_capturing())
