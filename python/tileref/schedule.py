"""Runs the jobs of the library's schedule on worker processes. It decides nothing itself."""

import contextlib
import functools
import math
import threading
import time
from concurrent.futures import ThreadPoolExecutor, wait
from ctypes import c_char_p, c_void_p
from typing import Any

from tileref import library
from tileref.keys import Keys
from tileref.library import Log
from tileref.process import StoppedError, WorkerProcess, Workers
from tileref.progress import Display
from tileref.protocol import Reply, Request
from tileref.recorder import Recorder
from tileref.study import Study

PROGRESS_SECONDS = 0.2


class Schedule:
    def __init__(
        self,
        studies: list[Study],
        recorder: Recorder,
        workers: Workers,
        budget: float,
        replays: bool,
    ) -> None:
        """`budget` is in seconds, or 0 for no limit."""
        self.runs = 0
        self._studies = studies
        self._recorder = recorder
        self._workers = workers
        self._deadline = time.monotonic() + (budget or math.inf)
        self._keys: Keys | None = None
        self._lock = threading.Condition()  # notified when a result is recorded
        handles = library.array(c_void_p, [study.handle for study in studies])
        uses = [use for position, study in enumerate(studies) for use in study.uses(position)]
        self._handle = library.call(
            "schedule_create", *handles, *library.array(library.Use, uses), len(workers.all), budget
        )
        self.call("allow_poison")
        self.call("allow_replays" if replays else "allow_waiting")
        if not recorder.uses_schemata:
            self.call("forbid_schemata")

    def call(self, name: str, *arguments: Any) -> Any:
        with self._lock:
            return library.call(f"schedule_{name}", self._handle, *arguments)

    def use_cache(self, folder: bytes, device: int | None, keys: Keys) -> None:
        self._keys = keys
        joined = []
        for study in self._studies:
            for index in range(len(study.tests)):
                kinds = zip(
                    *(keys.of(test, study.function) for test in study.chain(index)), strict=True
                )
                joined.append(
                    library.Keys(*(" ".join([study.name, *each]).encode() for each in kinds))
                )
        self.call("use_keys", folder, device, library.array(library.Keys, joined)[0])

    def run(self, display: Display | None) -> None:
        progress = self.call("progress")
        needed = self._workers.all[: progress.total - progress.recalled]
        if needed:
            self._recorder.precompiler.release()
            if display:
                display.update(progress)
        self._steer_precompiler()
        with ThreadPoolExecutor(len(self._workers.all)) as threads:
            servers = [threads.submit(self._serve, *each) for each in enumerate(needed)]
            try:
                while wait(servers, PROGRESS_SECONDS).not_done:
                    self._steer_precompiler()
                    if display:
                        display.update(self.call("progress"))
            finally:
                self._workers.stop.set()
        for server in servers:
            server.result()

    def _steer_precompiler(self) -> None:
        with self._lock:
            self._recorder.precompiler.follow(self._handle)

    def _serve(self, worker: int, process: WorkerProcess) -> None:
        """It takes no job while its process starts, unless that job asked for a new one."""
        job = library.Job()
        with contextlib.suppress(StoppedError), contextlib.ExitStack() as cleanup:
            if not self._workers.are_kept:
                cleanup.callback(process.end)
            cleanup.callback(self._stop)
            process.await_start(self._deadline)
            while self._take_job(worker, job):
                if job.needs_new_worker:
                    process.renew()
                self.runs += 1
                self._record(worker, self._run_job(worker, job, process))
                process.await_start(self._deadline)

    def _stop(self) -> None:
        """A worker gets no job only once none is out, or there is no time left."""
        with self._lock:
            self._workers.stop.set()
            self._lock.notify_all()

    def _take_job(self, worker: int, job: library.Job) -> bool:
        with self._lock:
            while not self.call("next", worker, job):
                if self._workers.stop.is_set() or not self.call("is_busy"):
                    return False
                self._lock.wait(PROGRESS_SECONDS)
            self._lock.notify()  # there may be another
            return True

    def _record(self, worker: int, reply: Reply) -> None:
        if self._keys and not self._keys.are_true():
            self.call("freeze_cache")
        texts = [text and library.encode(text) for text in (reply.failure, reply.trouble)]
        result = library.Result(reply.passed, *texts, reply.is_last, reply.log)
        with self._lock:
            self.call("record_replays", worker, result, *library.array(Log, reply.replays))
            self._lock.notify()

    def _run_job(self, worker: int, job: library.Job, process: WorkerProcess) -> Reply:
        study, recorder = self._studies[job.study], self._recorder
        tests = study.chain(job.test)
        sites, logs = (c_char_p * Log.MAX_REPLAYS)(), (Log * Log.MAX_REPLAYS)()
        count = self.call("replays", worker, sites, logs)
        request = Request(
            *(study.script(tests), job.site, logs[:count], job.examines),
            *(self.call("terms", worker), recorder.exports_of(tests), recorder.first_scalars),
        )
        needs = [
            (kernel, site)
            for test in tests
            for function, kernel in test.launches
            for site in (sites[:count] or [job.site] if function == study.function else [None])
        ]
        is_compiled = functools.partial(recorder.precompiler.wait, needs)
        reply = process.run(request, job.seconds, self._deadline, is_compiled)
        reply.replays = reply.replays or request.replays
        return reply
