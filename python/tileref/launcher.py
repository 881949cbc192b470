"""Takes the launches that the front ends catch."""

import os
import re
import sys
import tempfile
import threading
from abc import ABC, abstractmethod
from argparse import Namespace
from collections.abc import Callable, Collection, Generator, Hashable
from ctypes import c_char_p, c_uint64
from pathlib import Path
from typing import Any, ClassVar

import pytest
from _pytest.outcomes import Failed, Skipped

from tileref import COMPILER_VARIABLE, library
from tileref.call import (
    Attempt,
    Call,
    Constant,
    Function,
    Problem,
    Scalars,
    Signature,
    flatten,
    leaves,
)
from tileref.contracts import Contracts, Sizes
from tileref.library import Outcome
from tileref.names import name_test
from tileref.record import Digest


class KernelError(RuntimeError):
    """A kernel faulted, failed an assertion or would not end."""


class BreachError(Failed):
    """A launch broke its kernel's contract, so the test fails."""


class UnsupportedError(Skipped):
    """The interpreter cannot run this, so the test is skipped with this cause.

    That holds even if the error never reaches pytest: a thread may end with it, or the test may
    catch it or wrap it in another.
    """

    unreported: ClassVar[list["UnsupportedError"]] = []

    def __init__(self, cause: str, function: Function | None = None) -> None:
        """`function` is the kernel that was being launched, if any."""
        super().__init__(cause, allow_module_level=True)
        self.cause = cause
        self.function = function
        self.unreported.append(self)

    @classmethod
    def take_first(cls) -> "UnsupportedError | None":
        """Of those that were raised since the last call."""
        first = cls.unreported[0] if cls.unreported else None
        cls.unreported.clear()
        return first


def _cache_folder(options: Namespace) -> bytes | None:
    if options.tileref_no_cache:
        return None
    if options.tileref_cache:
        return library.encode(os.path.abspath(options.tileref_cache))
    default = library.call("cache_folder")
    return os.path.abspath(library.take_text(default)) if default else None


def _open_kernel(options: library.KernelOptions, launch: library.Launch) -> int:
    try:
        return int(library.call("kernel_open", options, launch))
    except library.LibraryError as error:  # the user will never see that file
        place = rf"^{re.escape(library.decode(options.path))}[:\d]*: "
        raise library.LibraryError(re.sub(place, "", str(error))) from None


class Launcher(ABC):
    """Owns the library's kernels and devices. A subclass says what a launch does."""

    def __init__(self, options: Namespace, folder: Path | None = None) -> None:
        self.find_compiler: Callable[[], str] | None = None  # the tileiras that a front end uses
        self.is_emulating = False  # PyTorch's GPU
        self.untimed: dict[str, None] = {}  # the kernels that were tuned on the host, in order
        self.devices: dict[int, int] = {}
        # A mutant that freezes a scalar must be the same in every specialisation and process.
        self.first_scalars: Scalars = {}
        self.is_tearing_down = False
        self.contracts = Contracts()
        self.cache = _cache_folder(options)
        self._backend, self._arch = options.tileref_backend, options.tileref_arch
        self._mutators = [library.encode(glob) for glob in options.tileref_mutator]
        self._pins = ", ".join(options.tileref_pin).encode()
        self._work_limit: int = options.tileref_work_limit
        self._kernels: dict[Hashable, int] = {}
        # A key may hold only an object's address, which no other object must then get.
        self._constants: list[object] = []
        self._folder = tempfile.TemporaryDirectory(prefix="tileref-", dir=folder)
        # Workers find the precompiler's cubins there, so there must be one even with no cache.
        self.cubins = self.cache or library.encode(folder or self.folder)
        self.exports: dict[int, tuple[Signature, Path]] = {}  # of each kernel
        self.lent_exports: dict[Signature, Path] = {}  # another process's, for the test in hand
        self._lock = threading.RLock()  # autograd launches from threads of its own
        self._patches = pytest.MonkeyPatch()

    @property
    def folder(self) -> Path:
        return Path(self._folder.name)

    @property
    def device(self) -> int | None:
        """The first GPU that was used."""
        return next(iter(self.devices.values()), None)

    def close(self) -> None:
        self._patches.undo()
        for kernel in self._kernels.values():
            library.call("kernel_close", kernel)
        for device in self.devices.values():
            library.call("device_close", device)
        self.contracts.close()
        self._kernels.clear()
        self.devices.clear()
        self._folder.cleanup()

    def take(self, attempt: Attempt) -> None:
        __tracebackhide__ = True
        with self._lock:
            self.launch(attempt)

    def forward(self, launch: Callable[[], object]) -> None:
        """Every launch that a front end makes by itself goes through here."""
        __tracebackhide__ = True
        launch()

    def check_backend(self, is_on_host: bool) -> None:
        __tracebackhide__ = True
        if self._backend == "cuda" and is_on_host:
            raise ValueError("with --tileref-backend=cuda, the arrays of a launch must be on a GPU")
        if self._backend == "cpu" and not is_on_host:
            raise UnsupportedError("only PyTorch's arrays on a GPU can be emulated")

    def leave_out(self, function: Function, cause: str) -> None:  # noqa: B027
        """Hears of a launch that its front end ran, and the plugin could not read."""

    def recall_tuning(self, problem: Problem) -> int | None:
        """The index of the configuration to take, or None if the autotuner is to search."""
        return None

    def settle_tuning(self, problem: Problem, best: int, working: Collection[int]) -> int:
        """Hears what the autotuner found, and returns the index of the configuration to take."""
        return best

    @abstractmethod
    def launch(self, attempt: Attempt) -> None: ...

    @abstractmethod
    def note_skip(self, name: str, error: UnsupportedError) -> None:
        """Hears of the test, or the file of tests, that the error ended."""

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_runtest_makereport(
        self, item: pytest.Item, call: pytest.CallInfo[None]
    ) -> Generator[None, pytest.TestReport, pytest.TestReport]:
        report = yield
        error = UnsupportedError.take_first()
        if call.excinfo and isinstance(call.excinfo.value, UnsupportedError):
            error = call.excinfo.value  # a shared fixture raises it again for each of its users
        if error:
            path, line, _ = item.reportinfo()
            report.outcome = "skipped"
            report.longrepr = str(path), (line or 0) + 1, f"Skipped: {error.cause}"
            vars(report).pop("wasxfail", None)
            self.note_skip(name_test(item), error)
        return report

    @pytest.hookimpl(wrapper=True, specname="pytest_fixture_setup")
    def pytest_fixture_setup_or_skip(
        self, fixturedef: pytest.FixtureDef[object], request: Any
    ) -> Generator[None, object, object]:
        """A fixture that hid the error has no true value, for this test or a later one."""
        earlier = len(UnsupportedError.unreported)
        try:
            return (yield)
        finally:
            for error in UnsupportedError.unreported[earlier:]:
                fixturedef.cached_result = None, fixturedef.cache_key(request), (error, None)
                raise error

    def pytest_collectreport(self, report: pytest.CollectReport) -> None:
        if error := UnsupportedError.take_first():
            self.note_skip(report.nodeid, error)

    def prepare(self, call: Call) -> tuple[int, library.Launch]:
        __tracebackhide__ = True
        self.check(call)
        device = None if call.gpu is None else self.open_device(call.gpu)
        launch = call.launch(device)
        key = call.specialisation()
        if key not in self._kernels:
            arch = library.call("device_arch", device).decode() if device else None
            arch = arch or self._arch
            signature = call.function, *key[1:]
            path = self.lent_exports.get(signature)
            if not path:
                # A process that a test forks has the same folder.
                path = self.folder / f"{os.getpid()}-{len(self._kernels)}.kernel"
                path.write_bytes(call.export(arch))
            mutators = library.array(c_char_p, self._mutators)
            options = library.KernelOptions(
                library.encode(path), call.opt_level(arch), *mutators, self._pins
            )
            first = call.first_launch(device, self.first_scalars)
            kernel = self._kernels[key] = _open_kernel(options, first)
            self._constants += [p for p in flatten(call.parameters) if isinstance(p, Constant)]
            library.call("kernel_limit_work", kernel, self._work_limit)
            self.exports[kernel] = signature, path
            self.declare(kernel, call)
        return self._kernels[key], launch

    def check(self, call: Call) -> None:
        """A rerun's launches may differ from the ordinary run's, once a mutant has run."""
        __tracebackhide__ = True
        if self.contracts.clauses and (
            breach := self.contracts.breach(call.function, Sizes.of(call))
        ):
            raise BreachError(breach)

    def declare(self, kernel: int, call: Call) -> None:
        self.contracts.declare(kernel, call)

    def digest(self, kernel: int, launch: library.Launch, call: Call) -> Digest:
        """Of what the original is given, its constants included."""
        digest = c_uint64()
        library.call("kernel_digest", kernel, launch, digest)
        constants = [value for value in leaves(call.values) if isinstance(value, int | float | str)]
        return digest.value, repr(constants)

    def digest_memory(self, kernel: int, launch: library.Launch) -> int:
        """Of the rest that the original can reach, or 0 if that is not all that it depends on."""
        digest = c_uint64()
        library.call("kernel_digest_memory", kernel, launch, digest)
        return digest.value

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_teardown(self) -> Generator[None, object, object]:
        """Shared fixtures end after every rerun, so these launches are not the ordinary run's."""
        self.is_tearing_down = True
        try:
            return (yield)
        finally:
            self.is_tearing_down = False

    def run(
        self,
        kernel: int,
        launch: library.Launch,
        site: bytes | None = None,
        examines: bool = False,
        log: library.Log | None = None,
    ) -> Outcome:
        __tracebackhide__ = True
        outcome = Outcome()
        library.call(
            "kernel_substitute", kernel, site, examines, launch, log or library.Log(), outcome
        )
        self.conclude(kernel, outcome)
        return outcome

    def replay(
        self,
        kernel: int,
        launch: library.Launch,
        replays: list[library.Log],
        examines: bool,
        log: library.Log,
    ) -> None:
        """Runs the original, after the mutant of each of those logs, which it replaces."""
        __tracebackhide__ = True
        outcome, (logs, count) = Outcome(), library.array(library.Log, replays)
        try:
            library.call("kernel_replay", kernel, logs, count, examines, launch, log, outcome)
        finally:
            replays[:] = logs
        self.conclude(kernel, outcome)

    def conclude(self, kernel: int, outcome: Outcome) -> None:
        """Raises KernelError or UnsupportedError unless the kernel finished."""
        __tracebackhide__ = True
        (function, *_), _ = self.exports[kernel]
        evidence = library.decode(outcome.evidence)
        if outcome.ending == Outcome.PAST_WORK_LIMIT:
            raise UnsupportedError(
                f"a launch of {function.name} is past the interpreter's limit of "
                f"{self._work_limit} lanes of work; --tileref-work-limit=0 lifts it",
                function,
            )
        if outcome.ending == Outcome.UNSUPPORTED:
            cause = f"the interpreter cannot run {function.name}: {evidence}"
            raise UnsupportedError(cause, function)
        sys.stdout.write(library.decode(outcome.printed))
        if outcome.ending != Outcome.FINISHED:
            raise KernelError(evidence)

    def open_device(self, ordinal: int) -> int:
        if ordinal not in self.devices:
            if self.find_compiler and COMPILER_VARIABLE not in os.environ:
                self._patches.setenv(COMPILER_VARIABLE, self.find_compiler())
            self.devices[ordinal] = library.call("device_open", ordinal, self.cubins)
        return self.devices[ordinal]
