"""Python handles no signal during a call of the library, so another thread makes a long one."""

import contextlib
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor


def run(work: Callable[[], None], stop: Callable[[], None]) -> None:
    """On Ctrl-C it calls `stop`, and raises that only once `work` has ended or can never begin."""
    turn = threading.RLock()

    def work_unless_too_late() -> None:
        if turn.acquire(blocking=False):
            try:
                work()
            finally:
                turn.release()

    with ThreadPoolExecutor(1) as thread:
        try:
            thread.submit(work_unless_too_late).result()
        except KeyboardInterrupt:
            while True:
                with contextlib.suppress(KeyboardInterrupt):  # the caller frees what `work` uses
                    stop()
                    turn.acquire()
                    break
            raise
