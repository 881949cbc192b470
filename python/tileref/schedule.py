"""Runs the jobs of the library's schedule on worker processes. It decides nothing itself."""

import contextlib
import functools
import threading
from concurrent.futures import ThreadPoolExecutor, wait
from ctypes import c_char_p, c_void_p
from typing import Any

from tileref import library
from tileref.keys import Keys
from tileref.process import StoppedError, WorkerProcess, Workers
from tileref.progress import Display
from tileref.protocol import Reply, Request
from tileref.recorder import Recorder
from tileref.study import Study

PROGRESS_SECONDS = 0.2


class Schedule:
    def __init__(
        self, studies: list[Study], recorder: Recorder, workers: Workers, budget: float
    ) -> None:
        """`budget` is in seconds, or 0 for no limit."""
        self.runs = 0
        self._studies = studies
        self._recorder = recorder
        self._workers = workers
        self._keys: Keys | None = None
        self._lock = threading.Lock()
        handles = library.array(c_void_p, [study.handle for study in studies])
        uses = [use for position, study in enumerate(studies) for use in study.uses(position)]
        self._handle = library.call(
            "schedule_create", *handles, *library.array(library.Use, uses), len(workers.all), budget
        )
        self.call("allow_poison")
        if not recorder.uses_schemata:
            self.call("forbid_schemata")

    def call(self, name: str, *arguments: Any) -> Any:
        with self._lock:
            return library.call(f"schedule_{name}", self._handle, *arguments)

    def use_cache(self, folder: bytes, device: int | None, keys: Keys) -> None:
        self._keys = keys
        texts = [
            " ".join([study.function.name, *map(keys.of, study.chain(index))]).encode()
            for study in self._studies
            for index in range(len(study.tests))
        ]
        self.call("use_cache", folder, device, library.array(c_char_p, texts)[0])

    def run(self, display: Display | None) -> None:
        self._steer_precompiler()
        with ThreadPoolExecutor(len(self._workers.all)) as threads:
            servers = [threads.submit(self._serve, *each) for each in enumerate(self._workers.all)]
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
        job = library.Job()
        with contextlib.suppress(StoppedError), contextlib.ExitStack() as cleanup:
            cleanup.callback(process.end)
            while self.call("next", worker, job):
                if job.needs_new_worker:
                    process.end()
                self.runs += 1
                reply = self._run_job(job, self.call("terms", worker), process)
                if self._keys and not self._keys.are_true():
                    self.call("freeze_cache")
                texts = [text and library.encode(text) for text in (reply.failure, reply.trouble)]
                self.call(
                    "record", worker, library.Result(reply.passed, *texts, reply.is_last, reply.log)
                )

    def _run_job(self, job: library.Job, terms: library.Terms, process: WorkerProcess) -> Reply:
        study, recorder = self._studies[job.study], self._recorder
        tests = study.chain(job.test)
        request = Request(
            *(study.script(job.test), job.site, job.examines, terms),
            *(recorder.exports_of(tests), recorder.first_scalars),
        )
        needs = [
            (kernel, job.site if function == study.function else None)
            for test in tests
            for function, kernel in test.launches
        ]
        is_compiled = functools.partial(recorder.precompiler.wait, needs)
        return process.run(request, job.seconds, job.budget, is_compiled)
