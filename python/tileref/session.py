"""Gives this pytest process its part: the run that the user started, or one of its workers."""

import gc
import json
import os
import signal
import threading

import pytest

from tileref import CONTRACTS_VARIABLE, WORKER_VARIABLE, empties, front_ends, library
from tileref.audit.worker import AuditWorker
from tileref.campaign import Campaign
from tileref.contracts import Contracts
from tileref.defects import Defects
from tileref.emulation.backend import Backend
from tileref.enforcement import Enforcement
from tileref.process import Invocation
from tileref.project import Project
from tileref.recorder import Recorder
from tileref.scope import Scope
from tileref.settings import Clause, Settings
from tileref.stages import Stages
from tileref.state import State, seed_global_generators
from tileref.study import find_targets
from tileref.worker import Worker

ENDING_SIGNALS = (signal.SIGTERM, signal.SIGHUP)


class Session:
    def __init__(
        self,
        recorder: Recorder,
        invocation: Invocation,
        project: Project | None,
        scope: Scope | None,
    ) -> None:
        """It mutates if it has a `project` and a `scope`."""
        self._project = project
        self._scope = scope
        self._recorder = recorder
        self._invocation = invocation

    def pytest_configure(self, config: pytest.Config) -> None:
        if self._project and self._scope:
            campaign = Campaign(
                config, self._recorder, self._invocation, self._project, self._scope
            )
            config.pluginmanager.register(campaign)
        else:
            config.pluginmanager.register(Defects(self._recorder.inspector))

    def pytest_sessionfinish(self) -> None:
        for target in find_targets(self._recorder, [], True) if self._recorder.saved else ():
            try:
                library.call("study_save_aliases", target.options(self._invocation.folder))
            except library.LibraryError as error:
                self._recorder.warnings[f"the cases of {target.name} have no aliases: {error}"] = (
                    None
                )

    def pytest_terminal_summary(self, terminalreporter: pytest.TerminalReporter) -> None:
        for text in self._recorder.warnings:
            terminalreporter.line(f"tileref: warning: {text}")
        if folder := terminalreporter.config.option.tileref_save_cases:
            terminalreporter.line(f"tileref: the cases are in {folder}")


def _interrupt_on_signals(config: pytest.Config) -> None:
    """A request to end is then as Ctrl-C is: reports are written, and workers and files go."""
    process = os.getpid()

    def interrupt(number: int, _: object) -> None:
        if os.getpid() == process:
            raise KeyboardInterrupt(signal.Signals(number).name)
        # A process that a test forked ends as it would have.
        signal.signal(number, signal.SIG_DFL)
        signal.raise_signal(number)

    def restore() -> None:
        for number in numbers:
            signal.signal(number, signal.SIG_DFL)

    if threading.current_thread() is threading.main_thread():
        numbers = [n for n in ENDING_SIGNALS if signal.getsignal(n) == signal.SIG_DFL]
        config.add_cleanup(restore)
        for number in numbers:
            signal.signal(number, interrupt)


def start(
    config: pytest.Config, settings: Settings, environment: dict[str, str], path: list[str]
) -> None:
    options, folder = config.known_args_namespace, config.invocation_params.dir
    setting = os.environ.pop(WORKER_VARIABLE, None)
    contracts = Contracts(settings.clauses)
    try:
        contracts.check_syntax()
    except library.LibraryError as error:
        raise pytest.UsageError(str(error)) from None
    scope = Scope(config, settings) if options.tileref_mutate and not setting else None
    if scope and not (options.collectonly or options.help):
        try:
            library.call("report_clear", library.encode(folder / options.tileref_out), scope.handle)
        except library.LibraryError as error:
            raise settings.refuse("out", error) from None
    for glob in options.tileref_mutator:
        try:
            library.call("mutator_check", library.encode(glob))
        except library.LibraryError as error:
            raise settings.refuse("mutator", error) from None
    state, patches = State(), pytest.MonkeyPatch()
    config.add_cleanup(patches.undo)
    if options.tileref_mutate:
        seed_global_generators()
        empties.install()
        config.add_cleanup(gc.unfreeze)  # the imports, for a caller that outlives pytest
    if setting:
        worker = (AuditWorker if options.tileref_audit else Worker)(options, setting, state)
        clauses = json.loads(os.environ.pop(CONTRACTS_VARIABLE))
        worker.contracts = Contracts(Clause(*each) for each in clauses)
        front_ends.install(patches, worker, lambda *_: None)
        config.pluginmanager.register(worker)
        config.pluginmanager.register(Backend(options, worker))
        config.pluginmanager.register(Stages(state, worker.reach))
        return
    _interrupt_on_signals(config)
    cases = folder / options.tileref_save_cases if options.tileref_save_cases else None
    enforcement = Enforcement(config, contracts, settings.kernels)
    config.pluginmanager.register(enforcement)
    recorder = Recorder(
        options, folder, cases, state if options.tileref_mutate else None, enforcement
    )
    config.add_cleanup(recorder.close)
    project = Project(config) if scope else None
    front_ends.install(patches, recorder, project.note_kernel if project else lambda *_: None)
    config.pluginmanager.register(recorder)
    backend = Backend(options, recorder)
    config.add_cleanup(backend.close)
    config.pluginmanager.register(backend)
    config.pluginmanager.register(Stages(state, recorder.reach))
    # pytest takes an option's value for a test if that path exists, as it may by then.
    roots = [f"--rootdir={config.rootpath}", *(["-c", config.inipath] if config.inipath else [])]
    arguments = tuple(map(str, [*roots, *settings.words, *config.invocation_params.args]))
    environment = environment | {CONTRACTS_VARIABLE: json.dumps(settings.clauses)}
    invocation = Invocation(arguments, folder, environment, path)
    config.pluginmanager.register(Session(recorder, invocation, project, scope))
