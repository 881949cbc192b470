"""Runs the code of variants on the workers. Any thread may ask."""

import contextlib
import dataclasses
import queue
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from tileref import library
from tileref.audit.messages import MOST_EFFORT, Code, Manner, VariantReply, VariantRequest
from tileref.audit.variant import Base
from tileref.call import Function, Signature
from tileref.contracts import Sizes
from tileref.library import Log, Sighting, Terms
from tileref.process import WorkerProcess, Workers
from tileref.record import END
from tileref.recorder import Recorder
from tileref.study import Study

# After these a run has hung, and says nothing. A GPU's includes the compiler.
HOST_SECONDS, DEVICE_SECONDS, TIMES_THE_TEST = 60, 600, 100
MOST_LAUNCHES = 1000  # once a mutant has run, beyond TIMES_THE_TEST


class Run(NamedTuple):
    study: Study
    base: Base  # whose state it starts from
    code: Code
    case: int = 0
    reseeds: bool = False  # the generators start as that test left them, and give other data
    spares_device: bool = False  # the interpreter stands in for a GPU, so nothing is compiled
    compilable: frozenset[Signature] | None = None  # where it cannot; None for any specialisation
    poisons: bool = False


class Sitting:
    """Runs in one worker, one after the other."""

    def __init__(self, runner: "Runner", process: WorkerProcess) -> None:
        self._runner = runner
        self._process = process

    def control(self, run: Run, manner: Manner = Manner.PLAIN) -> VariantReply:
        return self._runner.note(self._send(run, None, [], manner))

    def rehearse(self, run: Run) -> VariantReply:
        """A vetted control that the runner does not note."""
        return self._send(run, None, [], Manner.VETTED)

    def kills(self, run: Run, site: bytes) -> bool:
        reply = self._send(run, site, [])
        has_run = library.call("log_read", reply.log).launches
        return bool(reply.failure and has_run and not reply.trouble)

    def replay(self, run: Run, sites: Sequence[bytes]) -> dict[bytes, Sighting]:
        """Runs the original, and examines each mutant on its launches. It gives nothing if the
        original does harm."""
        sightings: dict[bytes, Sighting] = {}
        for first in range(0, len(sites), Log.MAX_REPLAYS):
            logs = {site: Log() for site in sites[first : first + Log.MAX_REPLAYS]}
            for site, log in logs.items():
                library.call("log_open", log, site)
            reply = self._send(run, None, list(logs.values()))
            if passes(reply):
                sightings |= {
                    site: library.call("log_read", log)
                    for site, log in zip(logs, reply.replays, strict=True)
                }
        return {} if any(each.original_harms for each in sightings.values()) else sightings

    def _send(
        self, run: Run, site: bytes | None, replays: list[Log], manner: Manner = Manner.PLAIN
    ) -> VariantReply:
        recorder, test = self._runner.recorder, run.base.test
        script = run.study.script([test])
        if run.reseeds:
            ended = test.generators[END]
            states = {
                stage: {route: ended.get(route, state) for route, state in saved.items()}
                for stage, saved in test.generators.items()
            }
            start = dataclasses.replace(script.starts[0], generators=states)
            script = dataclasses.replace(script, starts=[start])
        slack = TIMES_THE_TEST * max(test.cost, 0)
        launches = MOST_LAUNCHES + TIMES_THE_TEST * test.launches.total()
        request = VariantRequest(
            script=script,
            site=site,
            replays=replays,
            examines=bool(replays),
            terms=Terms(run.poisons, launches, HOST_SECONDS + slack),
            exports=recorder.exports_of([test]),
            first_scalars=recorder.first_scalars,
            code=run.code,
            case=run.case,
            manner=manner,
            tolerated=run.base.defects,
            most_bytes=max(run.base.most_bytes, 2 * test.size),
            most_effort=max(MOST_EFFORT, 2 * run.base.effort),
            spares_device=run.spares_device,
            compilable=run.compilable,
        )
        seconds = (DEVICE_SECONDS if recorder.device else HOST_SECONDS) + slack * (1 + len(replays))
        reply = self._process.run(request, seconds, self._runner.deadline, lambda _: True)
        return reply if isinstance(reply, VariantReply) else VariantReply(trouble=reply.trouble)


def passes(reply: VariantReply) -> bool:
    """With the original, which it launched."""
    has_launched = library.call("log_read", reply.log).launches
    return bool(reply.passed and has_launched and not reply.trouble and not reply.is_last)


class Runner:
    def __init__(self, recorder: Recorder, workers: Workers, deadline: float) -> None:
        """`deadline` is on time.monotonic(). A run past it raises StoppedError."""
        self.recorder = recorder
        self.deadline = deadline
        self.is_on_device = bool(recorder.device)
        self.calls: set[tuple[Function, Sizes]] = set()  # of the variants that passed
        self.width = len(workers.all)
        # The last to be used has the kernels of the latest sizes.
        self._idle: queue.LifoQueue[WorkerProcess] = queue.LifoQueue()
        for process in reversed(workers.all):
            self._idle.put(process)

    def note(self, control: VariantReply) -> VariantReply:
        if passes(control):
            self.calls.update(control.launches.calls)
        return control

    @contextlib.contextmanager
    def sitting(self) -> Iterator[Sitting]:
        process = self._idle.get()
        try:
            yield Sitting(self, process)
        finally:
            self._idle.put(process)
