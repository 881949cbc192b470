"""A worker process, as the pytest run sees it. One that is lost is replaced."""

import contextlib
import os
import signal
import subprocess
import sys
import tempfile
import threading
import time
from dataclasses import dataclass
from multiprocessing import Pipe
from pathlib import Path

from tileref import WORKER_VARIABLE
from tileref.protocol import Reply, Request
from tileref.recorder import Recorder

START_SECONDS = 600
DYING_SECONDS = 10  # even a killed process does not end inside a driver that has hung
POLL_SECONDS = 0.2


class StoppedError(Exception):
    """The budget has ended, or the run was interrupted."""


class StartError(Exception):
    """A worker did not get as far as collecting the tests."""


@dataclass(frozen=True)
class Invocation:
    """How pytest was started, before any conftest.py changed the process."""

    arguments: tuple[str, ...]
    folder: Path
    environment: dict[str, str]
    path: list[str]


class WorkerProcess:
    def __init__(self, invocation: Invocation, recorder: Recorder, stop: threading.Event) -> None:
        self._invocation = invocation
        self._recorder = recorder
        self._stop = stop
        self._deadline = 0.0  # of the budget, on time.monotonic()
        self._process: subprocess.Popen[bytes] | None = None

    def run(self, request: Request, seconds: float, budget: float) -> Reply:
        """Raises StoppedError once the budget ends, or the run is interrupted."""
        self._deadline = time.monotonic() + budget
        self._check_stop()
        if not self._process:
            self._start()
        with contextlib.suppress(OSError):  # a worker that has gone is noticed below
            self._connection.send(request)
        reply = self._receive(seconds)
        if reply.is_last:
            self.end()
        return reply

    def end(self) -> None:
        """Ends the process, and any compiler that it started."""
        if self._process:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(self._process.pid, signal.SIGKILL)
            with contextlib.suppress(subprocess.TimeoutExpired):
                self._process.wait(DYING_SECONDS)
            self._connection.close()
            self._process = None

    def _check_stop(self) -> None:
        if self._stop.is_set() or time.monotonic() > self._deadline:
            raise StoppedError

    def _start(self) -> None:
        invocation = self._invocation
        program = f"import sys; sys.path[:] = {invocation.path!r}; import pytest; pytest.main()"
        self._connection, theirs = Pipe()
        with theirs, tempfile.TemporaryFile() as log:
            setting = {WORKER_VARIABLE: f"{theirs.fileno()}:{self._recorder.folder}"}
            setting["TMPDIR"] = str(self._recorder.folder)  # a killed process tidies nothing
            self._process = subprocess.Popen(
                [sys.executable, "-c", program, *invocation.arguments],
                cwd=invocation.folder,
                env=invocation.environment | setting,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                pass_fds=[theirs.fileno()],
                start_new_session=True,
            )
            theirs.close()
            with contextlib.suppress(OSError):
                self._connection.send(self._recorder.first_scalars)
            if trouble := self._receive(START_SECONDS).trouble:
                self.end()
                log.seek(0)
                raise StartError(f"{trouble}\n{log.read().decode(errors='replace')[-2000:]}")

    def _receive(self, seconds: float) -> Reply:
        start = time.monotonic()
        while not self._connection.poll(POLL_SECONDS):
            self._check_stop()
            if time.monotonic() - start > seconds:
                return Reply(trouble=f"it did not end in {seconds:.0f} s", is_last=True)
        try:
            reply: Reply = self._connection.recv()
        except (EOFError, OSError):
            return Reply(trouble="the worker process died", is_last=True)
        return reply
