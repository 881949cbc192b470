"""Python handles no signal during a call of the library, so another thread makes a long one."""

import contextlib
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from tileref import library


def run(work: Callable[[], None], stop: Callable[[], None]) -> None:
    """If a signal's handler raises, as Ctrl-C's does, it calls `stop`, and raises that only once
    `work` has ended or can never begin."""
    turn = threading.RLock()

    def work_unless_too_late() -> None:
        if turn.acquire(blocking=False):
            try:
                work()
            finally:
                turn.release()

    with ThreadPoolExecutor(1) as thread:
        try:
            failure = thread.submit(work_unless_too_late).exception()
        except BaseException:
            while True:
                with contextlib.suppress(KeyboardInterrupt):  # the caller frees what `work` uses
                    stop()
                    turn.acquire()
                    break
            raise
    if failure:
        raise failure


def interpret(kernel: int, name: str, *arguments: Any) -> None:
    """Calls a function of the library that runs this kernel on the interpreter."""
    try:
        run(lambda: library.call(name, *arguments), lambda: library.call("kernel_stop", kernel))
    finally:
        library.call("kernel_resume", kernel)
