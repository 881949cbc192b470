"""A second pytest process. It collects the same tests, then runs one at a time on request."""

import contextlib
import ctypes
import functools
import os
import signal
import sys
from argparse import Namespace
from collections.abc import Hashable, Iterator
from dataclasses import dataclass, field, replace
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any, NoReturn

import pytest

from tileref import COMPILER_VARIABLE, empties, heap, library
from tileref.call import Attempt, Call, Problem
from tileref.draws import Draws
from tileref.journal import Journal
from tileref.launcher import Launcher, UnsupportedError
from tileref.names import name_test
from tileref.others import Others, Tally
from tileref.protocol import Gpus, Reply, Request
from tileref.state import Saved, State
from tileref.watchdog import Effort, Watchdog

PR_SET_PDEATHSIG = 1
DRAWS_SHARE = 16  # random tensors are kept in one part in so many of the worker's memory


@dataclass
class Rerun:
    request: Request
    substitutes: bool  # the function's launches go to the library, on a GPU too
    reply: Reply
    control: Effort = field(default_factory=Effort)  # of the same tests, in this process
    has_substituted: bool = False
    has_run_mutant: bool = False
    digests: set[Hashable] = field(default_factory=set)  # up to the mutant's first launch
    others: Others = field(default_factory=Others)

    def follows_mutant(self) -> bool:
        return bool(self.request.site) and self.has_substituted

    def is_compared(self) -> bool:
        """With the ordinary run. Poison may change what a launch is given, which only a replay
        needs to know."""
        return bool(self.request.replays) or not self.request.terms.poisons

    def differs(self) -> bool:
        """Whether the original's part of it was not as in the ordinary run."""
        request = self.request
        if not self.is_compared() or self.reply.trouble:
            return False
        is_whole = not request.site and self.reply.passed and self.digests
        return (
            self.digests != request.script.digests
            if is_whole
            else bool(self.digests - request.script.digests)
        )


class Worker(Launcher):
    def __init__(self, options: Namespace, setting: str, state: State) -> None:
        ctypes.CDLL(None).prctl(PR_SET_PDEATHSIG, signal.SIGKILL)
        descriptor, _, folder = setting.partition(":")
        super().__init__(options, Path(folder))
        os.set_inheritable(int(descriptor), False)
        self._connection = Connection(int(descriptor))
        self._state = state
        self._rerun: Rerun | None = None
        self._items: dict[str, pytest.Item] = {}
        self._generators: dict[Hashable, Saved] = {}  # of the test that is running
        self._controls: dict[tuple[str, ...], Effort] = {}  # the latest, by its tests
        self._tally = Tally()
        self._journal = Journal()
        self._watchdog = Watchdog(self._give_up)
        Draws(heap.share(options.tileref_jobs) // DRAWS_SHARE).install()

    def launch(self, attempt: Attempt) -> None:
        __tracebackhide__ = True
        rerun = self._rerun
        with self._watchdog.launching():
            if rerun and (excess := self._watchdog.excess()):
                self._note_hang(rerun.reply, excess)
                pytest.fail(excess)
            try:
                if not self._takes(attempt):
                    self.forward(attempt.forward)
            except library.LibraryError as error:
                if rerun:
                    rerun.reply.trouble = rerun.reply.trouble or str(error)
                raise

    def _takes(self, attempt: Attempt) -> bool:
        """Makes the launch, unless it is the front end's to make. Once a kernel may be given what a
        mutant wrote, only the library's instrumented form of it is safe on a GPU."""
        __tracebackhide__ = True
        rerun = self._rerun
        is_ours = attempt.is_on_host or bool(rerun and rerun.has_substituted)
        if rerun and attempt.function != rerun.request.script.function:
            rerun.others.note_attempt(rerun.follows_mutant())
        try:
            call = attempt.read()
            handle, launch = self.prepare(call)
        except Exception:  # as in the ordinary run
            if is_ours:
                raise
            return False
        if rerun:
            self._journal.note(call.views)
            self._note_given(rerun, handle, launch, call)
            if rerun.substitutes and call.function == rerun.request.script.function:
                self._substitute(rerun, handle, launch)
                return True
        if is_ours or library.call("kernel_has_assertion", handle):
            log = library.Log()
            try:
                self.run(handle, launch, log=log)
            finally:
                if rerun:
                    rerun.reply.is_last |= log.is_device_lost
            return True
        return False

    def _note_given(self, rerun: Rerun, handle: int, launch: library.Launch, call: Call) -> None:
        request = rerun.request
        digest = functools.cache(lambda: self.digest(handle, launch, call))
        memory = functools.partial(self.digest_memory, handle, launch)
        if call.function != request.script.function:
            rerun.others.match(request.script, call.function, lambda: (digest(), memory()))
            return
        if rerun.is_compared() and not (rerun.has_run_mutant or self.is_tearing_down):
            rerun.digests.add(digest())
        if rerun.others.launches and request.terms.poisons and not request.site:
            for word in digest()[0], memory():
                library.call("log_note_intake", rerun.reply.log, word)

    def _substitute(self, rerun: Rerun, handle: int, launch: library.Launch) -> None:
        __tracebackhide__ = True
        request, reply = rerun.request, rerun.reply
        rerun.has_substituted = True
        try:
            if reply.replays:
                self.replay(handle, launch, reply.replays, request.examines, reply.log)
            else:
                outcome = self.run(handle, launch, request.site, request.examines, reply.log)
                rerun.has_run_mutant |= outcome.ran_mutant
        finally:
            reply.is_last |= reply.log.is_device_lost
            if request.site:
                self._watchdog.start(request.terms, rerun.control)

    def recall_tuning(self, problem: Problem) -> int | None:
        """A project may reuse a choice for other shapes, so the function's latest stands in."""
        tunings = self._rerun.request.script.tunings if self._rerun else {}
        alike = [index for (function, _), index in tunings.items() if function == problem[0]]
        return tunings.get(problem, alike[-1] if alike else None)

    def note_skip(self, name: str, error: UnsupportedError) -> None:
        if self._rerun:
            self._rerun.reply.trouble = self._rerun.reply.trouble or error.cause

    def _note_hang(self, reply: Reply, evidence: str) -> None:
        library.call("log_note", reply.log, library.Log.HUNG)
        reply.passed, reply.failure = False, evidence

    def _give_up(self, evidence: str) -> None:
        if self._rerun:
            self._note_hang(self._rerun.reply, evidence)
            self._rerun.reply.is_last = True
            self._connection.send(self._rerun.reply)
        os._exit(0)

    def reach(self, stage: Hashable) -> None:
        if stage in self._generators:
            self._state.restore_generators(self._generators[stage])

    @pytest.hookimpl(tryfirst=True)
    def pytest_configure(self, config: pytest.Config) -> None:
        """Keeps off the files and the terminal of the run that started it."""
        config.option.basetemp = str(self.folder / "tests")
        config.option.log_file = os.devnull
        config.option.usepdb = config.option.trace = False
        config.option.tbstyle = "native"  # the cheapest to make

    @pytest.hookimpl(tryfirst=True, optionalhook=True)
    def pytest_timeout_set_timer(self) -> bool:
        """Turns pytest-timeout off, or a verdict would depend on the compiler and the load."""
        return True

    def pytest_exception_interact(self, call: pytest.CallInfo[Any]) -> None:
        """Workers share the memory, so a lack of it says nothing of a mutant."""
        if self._rerun and call.excinfo and call.excinfo.typename.endswith("MemoryError"):
            self._rerun.reply.trouble = "it ran out of memory; try fewer --tileref-jobs"
            self._rerun.reply.is_last = True

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        reply = self._rerun.reply if self._rerun else Reply()
        reply.passed |= report.when == "call" and report.passed
        if report.failed and not reply.failure:
            crash = getattr(report.longrepr, "reprcrash", None)
            lines = (crash.message if crash else report.longreprtext).splitlines()
            reply.failure = " ".join(" ".join(lines[:6]).split())[:200] or "it failed"

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtestloop(self, session: pytest.Session) -> NoReturn:
        self._items = {name_test(item): item for item in session.items}
        self._state.survey(getattr(item, "module", None) for item in session.items)
        module_count = heap.freeze_imports()
        try:
            reply = Reply()
            self._connection.send(reply)
            while not reply.is_last:
                request = self._connection.recv()
                if isinstance(request, Gpus):
                    self._start_cuda(request)
                    continue
                reply = self._serve(request)
                self._connection.send(reply)
                if len(sys.modules) > module_count:
                    module_count = heap.freeze_imports()
        finally:
            os._exit(0)  # so that no plugin writes its reports

    def _start_cuda(self, gpus: Gpus) -> None:
        """Not if a test has yet to choose the GPUs. A failure is left for a launch to meet."""
        if gpus.numbering != Gpus.numbering_here():
            return
        if gpus.compiler:
            os.environ.setdefault(COMPILER_VARIABLE, gpus.compiler)
        for ordinal in gpus.ordinals:
            try:
                library.call("device_prepare", self.open_device(ordinal))
            except library.LibraryError:
                library.call("device_close", self.devices.pop(ordinal, None))

    def _serve(self, request: Request) -> Reply:
        if any(start.test not in self._items for start in request.script.starts):
            return Reply(trouble="a second pytest process does not collect it")
        self.first_scalars |= request.first_scalars
        self.lent_exports = request.exports
        start = Reply(log=request.terms.log, replays=list(request.replays))
        rerun = self._repeat(Rerun(request, True, start))
        reply, differs = rerun.reply, rerun.differs()
        # The library's build of the original may round otherwise than the front end's, and so hand
        # other bytes to a later launch. That is no fault of the test's.
        if differs and self.devices and not reply.is_last:
            plain = replace(request, site=None)
            differs = self._repeat(Rerun(plain, False, Reply())).differs()
        if differs:
            library.call("log_note", reply.log, library.Log.OTHER_BYTES)
        if differs and not request.replays:
            reply.is_last = True
            reply.trouble = (
                f"its rerun gives {request.script.function.name} other bytes than the ordinary "
                "run did; make its data within the test, from a fixed seed"
            )
        return reply

    def _repeat(self, rerun: Rerun) -> Rerun:
        script, reply = rerun.request.script, rerun.reply
        empties.use_poison(rerun.request.terms.poisons)
        tests = tuple(start.test for start in script.starts)
        rerun.control = self._controls.get(tests, Effort())
        self._rerun = rerun
        self._watchdog.reset()
        for index, start in enumerate(script.starts):
            self._state.restore_arrays(start.arrays, script.handed_on if index else set())
            self._generators = start.generators
            reply.passed, reply.failure = False, None
            item = self._items[start.test]
            # After the last, every fixture ends, so that no mutant's damage outlasts it there.
            following = [self._items[each.test] for each in script.starts[index + 1 :]]
            with _as_new(item):
                item.ihook.pytest_runtest_protocol(item=item, nextitem=next(iter(following), None))
            if reply.is_last:
                break
        effort = self._watchdog.stop()
        if not rerun.request.site:
            self._controls[tests] = effort
        self._rerun = None
        if not reply.is_last:
            self._journal.restore()
            heap.release_cached()
            for device in self.devices.values():
                library.call("device_trim", device)
        reply.passed &= not reply.failure
        if event := self._tally.add(rerun.request, rerun.others, reply):
            library.call("log_note", reply.log, event)
        return rerun


@contextlib.contextmanager
def _as_new(item: pytest.Item) -> Iterator[None]:
    """pytest runs an item once, so it keeps a test's `self` and clears a doctest's globals."""
    if isinstance(item, pytest.DoctestItem):
        names = item.dtest.globs
    else:
        names = getattr(getattr(item, "instance", None), "__dict__", {})
    before = dict(names)
    with contextlib.chdir(os.curdir):
        yield
    names.clear()
    names.update(before)
    item._report_sections.clear()
