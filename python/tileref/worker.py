"""A second pytest process. It collects the same tests, then runs one at a time on request."""

import gc
import os
import random
import sys
from argparse import Namespace
from collections.abc import Sequence
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any, NoReturn

import pytest

from tileref import empties, library
from tileref.cutile import Call, Function
from tileref.journal import Journal
from tileref.launcher import Launcher, is_on_host
from tileref.protocol import Reply, Request


class Worker(Launcher):
    def __init__(self, options: Namespace, setting: str) -> None:
        descriptor, _, folder = setting.partition(":")
        super().__init__(options, Path(folder))
        os.set_inheritable(int(descriptor), False)
        self._connection = Connection(int(descriptor))
        self.first_scalars = self._connection.recv()
        self._request: Request | None = None
        self._reply = Reply()
        self._journal = Journal()
        empties.install()
        empties.use_poison(True)

    def launch(
        self, stream: object, grid: Sequence[int], kernel: Any, values: Any, options: dict[str, Any]
    ) -> None:
        if self._request and Function.of(kernel) == self._request.function:
            self._substitute(self._request, Call(kernel, grid, values))
        elif is_on_host(values):
            self.run(*self.prepare(Call(kernel, grid, values)))
        else:
            self.cutile_launch(stream, grid, kernel, values, **options)

    def _substitute(self, request: Request, call: Call) -> None:
        reply = self._reply
        if request.site:
            self._journal.note(call.views)
        try:
            self.run(*self.prepare(call), request.site, request.examines, reply.log)
        except library.LibraryError as error:
            reply.trouble = reply.trouble or str(error)
            raise
        finally:
            reply.is_last = reply.log.is_device_lost

    @pytest.hookimpl(tryfirst=True)
    def pytest_configure(self, config: pytest.Config) -> None:
        """Keeps off the files and the terminal of the run that started it."""
        config.option.basetemp = str(self.folder / "tests")
        config.option.log_file = os.devnull
        config.option.usepdb = config.option.trace = False
        config.option.tbstyle = "native"  # the cheapest to make

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        self._reply.passed |= report.when == "call" and report.passed
        if report.failed and not self._reply.failure:
            crash = getattr(report.longrepr, "reprcrash", None)
            lines = (crash.message if crash else report.longreprtext).splitlines()
            self._reply.failure = " ".join(" ".join(lines[:6]).split())[:200] or "it failed"

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtestloop(self, session: pytest.Session) -> NoReturn:
        items = {item.nodeid: item for item in session.items}
        gc.freeze()  # for tests that collect garbage: the imports then cost them nothing
        try:
            self._connection.send(Reply())
            while not self._reply.is_last:
                request = self._connection.recv()
                self._connection.send(self._rerun(request, items.get(request.test)))
        finally:
            os._exit(0)  # so that no plugin writes its reports

    def _rerun(self, request: Request, item: pytest.Item | None) -> Reply:
        if not item:
            return Reply(trouble="a second pytest process does not collect it")
        self.excuse_streams()
        _seed_generators()
        self._request, self._reply = request, Reply()
        # With no next item every fixture ends, so that no mutant's damage outlasts it there.
        item.ihook.pytest_runtest_protocol(item=item, nextitem=None)
        item._report_sections.clear()
        if not self._reply.is_last:
            self._journal.restore()
        self._reply.passed &= not self._reply.failure
        return self._reply


def _seed_generators() -> None:
    """A mutant and its control then see the same data."""
    random.seed(0)
    if numpy := sys.modules.get("numpy"):
        numpy.random.seed(0)
    if torch := sys.modules.get("torch"):
        torch.manual_seed(0)
