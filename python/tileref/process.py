"""A worker process, as the pytest run sees it. One that is lost is replaced."""

import contextlib
import os
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from multiprocessing import Pipe
from pathlib import Path

from tileref import COMPILER_VARIABLE, WORKER_VARIABLE, heap
from tileref.protocol import Gpus, Reply, Request

START_SECONDS = 600
DYING_SECONDS = 10  # even a killed process does not end inside a driver that has hung
POLL_SECONDS = 0.05
# Workers share the processors, so their threads must not spin.
TUNING = {"OMP_WAIT_POLICY": "passive"}
# Such as -O and -W, which change what a test rejects. multiprocessing hands them on in this way.
PYTHON_FLAGS = subprocess._args_from_interpreter_flags()  # type: ignore[attr-defined]
# A worker asks to be killed when its parent ends, and Linux takes that to mean the parent's thread.
_LASTING_THREAD = ThreadPoolExecutor(1)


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
    def __init__(self, invocation: Invocation, log: Path, stop: threading.Event) -> None:
        """Its output goes to `log`, and its own files beside that."""
        self._invocation = invocation
        self._log = log
        self._stop = stop
        self._is_ready = False
        self._is_used = False  # it has been sent a request
        self._deadline = 0.0  # of the budget, on time.monotonic()
        self._process: subprocess.Popen[bytes] | None = None

    def run(
        self,
        request: Request,
        seconds: float,
        deadline: float,
        is_compiled: Callable[[float], bool],
    ) -> Reply:
        """As await_start, at first. `is_compiled` waits up to so many seconds for what the request
        needs."""
        self.await_start(deadline)
        while not is_compiled(POLL_SECONDS):
            self._check_stop()
        self._is_used = True
        with contextlib.suppress(OSError):  # a worker that has gone is noticed below
            self._connection.send(request)
        try:
            reply = self._receive(seconds)
        except StoppedError:
            self.end()  # or its reply would be taken for the next request's
            raise
        if reply.is_last:
            self.end()
        return reply

    def tell(self, gpus: Gpus) -> None:
        """Only if it has been started."""
        if self._process:
            with contextlib.suppress(OSError):
                self._connection.send(gpus)

    def renew(self) -> None:
        """The next request goes to a process that has run no test."""
        if self._is_used:
            self.end()

    def kill(self) -> None:
        """The process, and any compiler that it started."""
        if self._process:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(self._process.pid, signal.SIGKILL)

    def end(self) -> None:
        if self._process:
            self.kill()
            with contextlib.suppress(subprocess.TimeoutExpired):
                self._process.wait(DYING_SECONDS)
            self._connection.close()
            self._process = None

    def _check_stop(self) -> None:
        if self._stop.is_set() or time.monotonic() > self._deadline:
            raise StoppedError

    def start(self) -> None:
        """It collects the tests while this process goes on."""
        invocation = self._invocation
        program = f"import sys; sys.path[:] = {invocation.path!r}; import pytest; pytest.main()"
        self._connection, theirs = Pipe()
        self._is_ready = self._is_used = False
        with theirs, self._log.open("wb") as log:
            setting = {WORKER_VARIABLE: f"{theirs.fileno()}:{self._log.parent}"}
            setting["TMPDIR"] = str(self._log.parent)  # a killed process tidies nothing
            self._process = subprocess.Popen(
                [sys.executable, *PYTHON_FLAGS, "-c", program, *invocation.arguments],
                cwd=invocation.folder,
                env=invocation.environment | setting,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                pass_fds=[theirs.fileno()],
                start_new_session=True,
            )

    def await_start(self, deadline: float) -> None:
        """Starts it if need be. Raises StoppedError once the run is interrupted, or
        time.monotonic() passes the deadline."""
        self._deadline = deadline
        self._check_stop()
        if not self._process:
            _LASTING_THREAD.submit(self.start).result()
        if not self._is_ready and (trouble := self._receive(START_SECONDS).trouble):
            self.end()
            raise StartError(f"{trouble}\n{self._log.read_text(errors='replace')[-2000:]}")
        self._is_ready = True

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


class Workers:
    def __init__(self, invocation: Invocation, folder: Path, count: int) -> None:
        self.stop = threading.Event()
        self.are_kept = False  # for an audit, once the schedule is done
        environment = TUNING | heap.MALLOC_SETTINGS | invocation.environment
        invocation = replace(invocation, environment=environment)
        self.all = [WorkerProcess(invocation, folder / f"{i}.log", self.stop) for i in range(count)]

    def start_early(self) -> None:
        """Importing a large project takes seconds. But a user asks for only one worker if no two
        pytest processes may run at once."""
        for worker in self.all if len(self.all) > 1 else []:
            worker.start()

    def start_cuda(self, ordinals: list[int]) -> None:
        """That takes seconds too. It waits for the ordinary run's end, as it takes GPU memory."""
        gpus = Gpus(ordinals, Gpus.numbering_here(), os.environ.get(COMPILER_VARIABLE))
        for worker in self.all if ordinals else []:
            worker.tell(gpus)

    def end(self) -> None:
        for worker in self.all:
            worker.kill()
        for worker in self.all:
            worker.end()
