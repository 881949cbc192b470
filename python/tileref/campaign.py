"""The mutation run: it follows the ordinary one, and adds its findings to pytest's summary."""

import math
import os
import time
from collections.abc import Generator
from ctypes import c_void_p

import pytest

from tileref import library
from tileref.process import Invocation, StartError, WorkerProcess
from tileref.recorder import Recorder
from tileref.schedule import Schedule
from tileref.study import Settings, Study, find_targets

MOST_DEFAULT_JOBS = 8
PROOF_SHARE = 0.25  # of the budget


def read_waivers(config: pytest.Config) -> list[tuple[str, str]]:
    waivers = []
    for line in config.getini("tileref_waivers"):
        mutant, *reason = line.split(maxsplit=1)
        if mutant.count("/") != 2 or not reason:
            raise pytest.UsageError(f"tileref_waivers: '{line}' is not a mutant's id and a reason")
        waivers.append((mutant, reason[0]))
    return waivers


class Campaign:
    def __init__(self, config: pytest.Config, recorder: Recorder, invocation: Invocation) -> None:
        self._config = config
        self._recorder = recorder
        self._invocation = invocation
        processors = len(os.sched_getaffinity(0))
        self._jobs: int = config.option.tileref_jobs or min(processors, MOST_DEFAULT_JOBS)
        self._budget: float = config.option.tileref_budget or math.inf
        self._settings = Settings(
            invocation.folder, read_waivers(config), config.inipath, self._jobs
        )
        self._schedule: Schedule | None = None
        self._studies: list[Study] = []
        self._lines: list[str] = []
        self._is_clean = False

    @pytest.hookimpl(wrapper=True)
    def pytest_runtestloop(self, session: pytest.Session) -> Generator[None, object, object]:
        result = yield
        if not self._config.option.collectonly:
            self._run()
            session.testsfailed += not self._is_clean
        return result

    def pytest_terminal_summary(self, terminalreporter: pytest.TerminalReporter) -> None:
        if self._lines:
            terminalreporter.section("tileref-mutate")
            terminalreporter.line("\n".join(self._lines))

    def _run(self) -> None:
        start = time.monotonic()
        is_interrupted = True
        try:
            self._plan(start)
            self._judge(start)
            is_interrupted = False
        except StartError as error:
            self._recorder.omissions[f"the mutants, since no worker starts: {error}"] = None
            is_interrupted = False
        finally:
            self._conclude(time.monotonic() - start, is_interrupted)

    def _plan(self, start: float) -> None:
        for test in self._recorder.tests.values():
            if test.has_failed and test.launches:
                self._recorder.omissions[f"{test.name}: it does not pass"] = None
        targets = find_targets(self._recorder)
        for index, target in enumerate(targets):
            left = start + PROOF_SHARE * self._budget - time.monotonic()
            seconds = 0 if math.isinf(left) else max(left / (len(targets) - index), 1e-3)
            self._studies.append(Study(target, self._settings, seconds))

    def _judge(self, start: float) -> None:
        left = max(start + self._budget - time.monotonic(), 1e-9)
        self._schedule = Schedule(self._studies, self._jobs, left)
        terminal = self._config.pluginmanager.get_plugin("terminalreporter")
        if terminal and (count := self._schedule.call("remaining")):
            terminal.ensure_newline()
            terminal.line(f"\ntileref-mutate: running the tests on {count} mutants")
        self._schedule.run(lambda stop: WorkerProcess(self._invocation, self._recorder, stop))

    def _note_omissions(self, schedule: Schedule) -> None:
        for test in sorted(self._recorder.tests):
            if why := schedule.call("complaint", library.encode(test)):
                self._lines.append(f"left out: {test}: {library.decode(why)}")
        if late := schedule.call("remaining"):
            budget = f"--tileref-budget is {self._budget:g} s"
            self._lines.append(f"left out: {late} mutants, for want of time ({budget})")

    def _conclude(self, seconds: float, is_interrupted: bool) -> None:
        if self._studies:
            self._report(seconds, is_interrupted)
        else:
            self._lines.append("no passing test launches a cuTile kernel, so nothing was mutated")
        self._lines += [f"left out: {text}" for text in self._recorder.omissions]
        if self._schedule:
            self._note_omissions(self._schedule)
            self._schedule.call("destroy")
        for study in self._studies:
            study.close()

    def _report(self, seconds: float, is_interrupted: bool) -> None:
        option = self._config.option
        folder = self._invocation.folder / option.tileref_out
        has_terminal = self._config.pluginmanager.has_plugin("terminalreporter")
        options = library.ReportOptions(
            folder=library.encode(folder),
            device=next(iter(self._recorder.devices.values()), None),
            is_partial=bool(option.tileref_mutator or self._recorder.omissions),
            is_interrupted=is_interrupted,
            colour=has_terminal and self._config.get_terminal_writer().hasmarkup,
            seconds=seconds,
        )
        studies = library.array(c_void_p, [study.handle for study in self._studies])
        summary = library.Summary()
        try:
            library.call("report", *studies, options, summary)
            self._is_clean = summary.is_clean
            ending = f"reports are in {option.tileref_out}"
        except library.LibraryError as error:
            ending = f"error: the reports were not written: {error}"
        self._lines.append(library.decode(library.take_text(summary.findings)).rstrip())
        runs = self._schedule.runs if self._schedule else 0
        self._lines.append(f"{runs} runs of tests in {seconds:.1f} s; {ending}")
