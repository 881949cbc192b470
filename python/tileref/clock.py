"""The time, for code that runs within a test. Tests replace the functions of `time`, and freezegun
replaces `time.monotonic` under every name that a module has for it."""

import functools
import time

seconds = functools.partial(time.clock_gettime, time.CLOCK_MONOTONIC)
