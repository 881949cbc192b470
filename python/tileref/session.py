"""Gives this pytest process its part: the run that the user started, or one of its workers."""

import os

import pytest

from tileref import library, protocol
from tileref.campaign import Campaign
from tileref.process import Invocation
from tileref.recorder import Recorder
from tileref.study import Settings, find_targets
from tileref.worker import Worker


class Session:
    def __init__(self, recorder: Recorder, invocation: Invocation) -> None:
        self._recorder = recorder
        self._invocation = invocation

    def pytest_configure(self, config: pytest.Config) -> None:
        if config.option.tileref_mutate:
            config.pluginmanager.register(Campaign(config, self._recorder, self._invocation))

    def pytest_sessionfinish(self) -> None:
        settings = Settings(self._invocation.folder, [], None, 1)
        for target in find_targets(self._recorder) if self._recorder.saved else ():
            try:
                library.call("study_save_aliases", target.options(settings, 0))
            except library.LibraryError as error:
                self._recorder.warnings[f"the cases of {target.name} have no aliases: {error}"] = (
                    None
                )

    def pytest_terminal_summary(self, terminalreporter: pytest.TerminalReporter) -> None:
        for text in self._recorder.warnings:
            terminalreporter.line(f"tileref: warning: {text}")
        if folder := terminalreporter.config.option.tileref_save_cases:
            terminalreporter.line(f"tileref: the cases are in {folder}")


def start(config: pytest.Config, environment: dict[str, str], path: list[str]) -> None:
    options = config.known_args_namespace
    for glob in options.tileref_mutator:
        try:
            library.call("mutator_check", library.encode(glob))
        except library.LibraryError as error:
            raise pytest.UsageError(f"--tileref-mutator: {error}") from None
    if setting := os.environ.pop(protocol.VARIABLE, None):
        config.pluginmanager.register(Worker(options, setting))
        return
    folder = config.invocation_params.dir
    cases = folder / options.tileref_save_cases if options.tileref_save_cases else None
    recorder = Recorder(options, cases)
    config.add_cleanup(recorder.close)
    config.pluginmanager.register(recorder)
    # pytest takes an option's value for a test if that path exists, as it may by then.
    roots = [f"--rootdir={config.rootpath}", *(["-c", config.inipath] if config.inipath else [])]
    arguments = tuple(map(str, [*roots, *config.invocation_params.args]))
    invocation = Invocation(arguments, folder, environment, path)
    config.pluginmanager.register(Session(recorder, invocation))
