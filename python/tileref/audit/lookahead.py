"""Vets variants on idle workers before they are asked for.

The search asks one question at a time, since each answer decides the next. A reply from here has
no effect until it is taken, so the number of workers changes no result.
"""

from collections.abc import Hashable
from concurrent.futures import Future, ThreadPoolExecutor

from tileref.audit.messages import VariantReply
from tileref.audit.runner import Run, Runner

FEWEST_WORKERS = 4  # with fewer, a wasted run would delay one that is needed


class Lookahead:
    def __init__(self, runner: Runner) -> None:
        self._runner = runner
        self._threads = ThreadPoolExecutor(max(runner.width // 2, 1))
        self._replies: dict[Hashable, Future[VariantReply]] = {}

    def wants(self, key: Hashable) -> bool:
        return self._runner.width >= FEWEST_WORKERS and key not in self._replies

    def begin(self, key: Hashable, run: Run) -> None:
        self._replies[key] = self._threads.submit(self._rehearse, run)

    def take(self, key: Hashable) -> VariantReply | None:
        """None unless that run has begun."""
        future = self._replies.pop(key, None)
        return future.result() if future and not future.cancel() else None

    def close(self) -> None:
        self._threads.shutdown(cancel_futures=True)

    def _rehearse(self, run: Run) -> VariantReply:
        with self._runner.sitting() as sitting:
            return sitting.rehearse(run)
