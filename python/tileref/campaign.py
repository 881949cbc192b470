"""The mutation run: it follows the ordinary one, and adds its findings to pytest's summary."""

import gc
import math
import os
import time
from collections.abc import Generator, Iterator
from ctypes import c_void_p
from pathlib import Path

import pytest

from tileref import interruptible, library, omissions
from tileref.audit.audit import Audit
from tileref.audit.layout import Layout
from tileref.keys import Keys
from tileref.omissions import Omission
from tileref.process import Invocation, StartError, Workers
from tileref.progress import Display
from tileref.project import Project
from tileref.recorder import Recorder
from tileref.schedule import Schedule
from tileref.scope import Scope
from tileref.selection import Selection
from tileref.stamp import Stamp
from tileref.study import Study, Target, find_targets

MOST_DEFAULT_JOBS = 8


class Campaign:
    def __init__(
        self,
        config: pytest.Config,
        recorder: Recorder,
        invocation: Invocation,
        project: Project,
        scope: Scope,
    ) -> None:
        self._project = project
        self._config = config
        self._recorder = recorder
        self._invocation = invocation
        processors = len(os.sched_getaffinity(0))
        jobs: int = config.option.tileref_jobs or min(processors, MOST_DEFAULT_JOBS)
        self._threads: int = config.option.tileref_jobs or processors
        self._budget: float = config.option.tileref_budget or math.inf
        self._scope = scope
        if recorder.cache:
            scope.use_cache(recorder.cache)
        self._workers = Workers(invocation, recorder.folder, jobs)
        self._workers.are_kept = config.option.tileref_audit
        self._audit: Audit | None = None
        self._schedule: Schedule | None = None
        self._studies: list[Study] = []
        self._omissions: list[Omission] = []
        self._lines: list[str] = []
        self._selection = Selection(config)
        config.pluginmanager.register(self._selection)
        config.pluginmanager.register(recorder.tolerances)
        self._folder = library.encode(invocation.folder / config.option.tileref_out)

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_runtestloop(self, session: pytest.Session) -> Generator[None, object, object]:
        """However it ends, but for bad usage, the reports say what was done."""
        if self._config.option.collectonly:
            return (yield)
        start, is_interrupted, is_refused = None, True, False
        stamp = Stamp(self._recorder.cache, session)
        try:
            needs_workers = self._config.option.tileref_audit or not stamp.holds(self._project)
            if session.items and not session.testsfailed and needs_workers:
                self._workers.start_early()
            if not needs_workers:
                self._recorder.precompiler.hold()
            gc.freeze()  # so that the imports cost nothing to a test that collects garbage
            result = yield
            start = time.monotonic()
            self._workers.start_cuda(list(self._recorder.devices))
            self._plan(start + self._budget)
            self._judge(start + self._budget, stamp)
            if self._config.option.tileref_audit:
                self._run_audit(session.items)
            is_interrupted = False
            return result
        except pytest.UsageError:
            is_refused = True
            raise
        finally:
            self._workers.end()
            self._recorder.precompiler.close()
            if not start:
                self._omissions.append(Omission("the mutants", "the tests did not finish", True))
            seconds = time.monotonic() - start if start else 0
            session.testsfailed += is_refused or not self._conclude(seconds, is_interrupted)
            self._close()

    def pytest_terminal_summary(self, terminalreporter: pytest.TerminalReporter) -> None:
        if self._lines:
            terminalreporter.section("tileref-mutate")
            terminalreporter.line("\n".join(self._lines))

    def _plan(self, deadline: float) -> None:
        tests = self._recorder.tests.values()
        # A test that did not pass may have stopped short of some kernel or specialisation.
        is_whole = all(test.passes for test in tests) and self._selection.is_whole()
        files = self._selection.python_files(self._config.rootpath)
        targets = find_targets(self._recorder, files, is_whole)
        interruptible.run(lambda: self._open_studies(targets, is_whole, deadline), self._scope.stop)
        self._scope.check_mutants(self._handles())
        self._state_tolerances()
        for file, line, name in omissions.never_launched(self._recorder, self._project):
            path = library.encode(os.path.relpath(file, self._invocation.folder))
            library.call(
                "settings_list_unlaunched", self._scope.handle, library.encode(name), path, line
            )
        plugins = self._config.pluginmanager.list_name_plugin()
        conftests = {Path(name) for name, _ in plugins if name.endswith("conftest.py")}
        self._scope.add_test_files(conftests | {test.file for test in tests})

    def _open_studies(self, targets: list[Target], is_whole: bool, deadline: float) -> None:
        for target in targets:
            options = target.options(
                self._invocation.folder, self._threads, library.seconds_until(deadline)
            )
            try:
                self._studies.append(Study(target, options, self._scope))
            except library.LibraryError as error:
                raise pytest.UsageError(str(error)) from None
            if not is_whole:
                library.call("study_narrow", self._studies[-1].handle)

    def _state_tolerances(self) -> None:
        for study in self._studies:
            for index, test in enumerate(study.tests):
                for each in self._recorder.tolerances.of_test.get(test.name, ()):
                    library.call("study_add_tolerance", study.handle, index, each.for_library())

    def _handles(self) -> tuple[object, int]:
        return library.array(c_void_p, [study.handle for study in self._studies])

    def _judge(self, deadline: float, stamp: Stamp) -> None:
        self._schedule = Schedule(
            *(self._studies, self._recorder, self._workers, library.seconds_until(deadline)),
            replays=not self._config.option.tileref_no_replay,
        )
        recorder = self._recorder
        if recorder.cache and self._studies:
            tests, elsewhere = list(recorder.tests.values()), recorder.launched_elsewhere()
            keys = Keys(self._config, self._project, tests, elsewhere, recorder.contracts.clauses)
            if keys.are_true():
                self._schedule.use_cache(recorder.cache, recorder.device, keys)
        terminal = self._config.pluginmanager.get_plugin("terminalreporter")
        display = Display(terminal, deadline) if terminal else None
        try:
            if display:
                display.open(self._schedule.call("progress"))
            self._schedule.run(display)
        except StartError as error:
            self._omissions.append(Omission("the mutants", f"no worker starts: {error}", True))
            return
        finally:
            if display:
                display.close()
        progress = self._schedule.call("progress")
        if progress.done < progress.total or time.monotonic() > deadline:
            budget = f"--tileref-budget is {self._budget:g} s"
            resumes = "; run it again to go on" if recorder.cache else ""
            self._lines.append(f"the run stopped for want of time ({budget}){resumes}")
        else:
            stamp.renew(self._project)

    def _run_audit(self, items: list[pytest.Item]) -> None:
        """It has a budget of its own."""
        if terminal := self._config.pluginmanager.get_plugin("terminalreporter"):
            terminal.line("tileref-mutate: varying the tests")
            terminal.flush()
        root = self._config.rootpath
        layout = Layout(
            self._invocation.folder,
            self._scope.settings_file or root / "pyproject.toml",
            list(self._selection.python_files(root)),
        )
        self._audit = Audit(self._recorder, self._workers, layout, self._budget)
        self._audit.run(self._studies, items, {name for name, _, _ in self._left_out()})

    def _left_out(self) -> Iterator[Omission]:
        if narrowing := self._selection.narrowing():
            yield Omission("some tests", narrowing)
        yield from omissions.of_ordinary_run(self._recorder)
        for test in sorted(self._recorder.tests):
            if why := self._schedule and self._schedule.call("complaint", library.encode(test)):
                yield Omission(test, library.decode(why))
        yield from self._omissions

    def _conclude(self, seconds: float, is_interrupted: bool) -> bool:
        """Writes the reports, and returns whether the run is clean."""
        option = self._config.option
        if not self._studies and not is_interrupted:
            self._lines.append("no passing test launches a kernel, so nothing was mutated")
            self._lines += self._selection.commonest_skip()
        has_terminal = self._config.pluginmanager.has_plugin("terminalreporter")
        options = library.ReportOptions(
            folder=self._folder,
            device=self._recorder.device,
            is_partial=bool(option.tileref_mutator or self._selection.narrowing()),
            is_interrupted=is_interrupted,
            colour=has_terminal and self._config.get_terminal_writer().hasmarkup,
            seconds=seconds,
        )
        left_out = [
            library.Omission(library.encode(name), library.encode(cause), fails)
            for name, cause, fails in self._left_out()
        ]
        summary = library.Summary()
        try:
            library.call(
                "report_omitting",
                *self._handles(),
                *library.array(library.Omission, left_out),
                self._scope.handle,
                self._recorder.inspector,
                options,
                summary,
            )
            ending = f"reports are in {option.tileref_out}"
        except library.LibraryError as error:
            summary.is_clean = False
            ending = f"error: the reports were not written: {error}"
        self._lines.append(library.decode(library.take_text(summary.findings)).rstrip())
        runs = self._schedule.runs if self._schedule else 0
        recalled = self._schedule.call("progress").recalled if self._schedule else 0
        cached = f", {recalled} verdicts from the cache" if recalled else ""
        seconds -= self._audit.seconds if self._audit else 0
        self._lines.append(f"{runs} runs of tests in {seconds:.1f} s{cached}; {ending}")
        self._lines += self._audit.conclude(option.tileref_out) if self._audit else []
        return bool(summary.is_clean)

    def _close(self) -> None:
        if self._schedule:
            self._schedule.call("destroy")
        for study in self._studies:
            study.close()
