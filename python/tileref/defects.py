"""The defects of a run that mutates nothing. In any other, they are among its findings."""

from typing import Any

import pytest

from tileref import library


class Defects:
    """A pytest plugin. Under xdist, each process hands its own to the first."""

    def __init__(self, inspector: int) -> None:
        self._inspector = inspector
        self._entries: dict[str, str] = {}  # by their first lines
        self._is_clean = True

    def _add(self, text: str, is_clean: bool) -> None:
        for entry in text.split("\n\n")[:-1]:
            self._entries.setdefault(entry.partition("\n")[0], entry)
        self._is_clean &= is_clean

    @pytest.hookimpl(optionalhook=True)
    def pytest_testnodedown(self, node: Any) -> None:
        self._add(*getattr(node, "workeroutput", {}).get("tileref_defects", ("", True)))

    def pytest_sessionfinish(self, session: pytest.Session) -> None:
        config = session.config
        has_terminal = config.pluginmanager.has_plugin("terminalreporter")
        colour = has_terminal and config.get_terminal_writer().hasmarkup
        summary = library.call("inspector_summary", self._inspector, colour)
        own = library.decode(library.take_text(summary.findings)), summary.is_clean
        getattr(config, "workeroutput", {})["tileref_defects"] = own
        self._add(*own)
        if not self._is_clean and session.exitstatus == pytest.ExitCode.OK:
            session.exitstatus = pytest.ExitCode.TESTS_FAILED

    def pytest_terminal_summary(self, terminalreporter: pytest.TerminalReporter) -> None:
        if self._entries:
            terminalreporter.section("tileref-mutate")
            terminalreporter.line("\n\n".join(self._entries.values()))
        if not self._is_clean:
            terminalreporter.line("\na certain defect fails this strict run", red=True)
