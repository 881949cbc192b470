"""How far the mutants have got: a bar on a terminal, and a line now and then in a log."""

import time

import pytest

from tileref.library import Progress

BAR_WIDTH = 24
LOG_SECONDS = 15
CLEAR_LINE = "\r\033[K"


def describe(progress: Progress, seconds: float, budget_left: float) -> str:
    """`seconds` is what the mutants that were not recalled have taken."""
    text = f"{progress.done}/{progress.total} mutants: "
    text += f"{progress.detected} detected, {progress.survived} survived"
    judged = progress.done - progress.recalled
    if judged <= 0 or progress.done == progress.total:
        return text
    left = round(max(min(seconds / judged * (progress.total - progress.done), budget_left), 0))
    return f"{text}; about {left // 60}:{left % 60:02} left"


class Display:
    def __init__(self, terminal: pytest.TerminalReporter, deadline: float) -> None:
        self._terminal = terminal
        self._deadline = deadline
        self._has_bar = bool(terminal.isatty)
        self._start = self._last_line = time.monotonic()

    def open(self, progress: Progress) -> None:
        left = progress.total - progress.done
        recalled = f" ({progress.recalled} more are in the cache)" if progress.recalled else ""
        if left:
            self._terminal.line(f"\ntileref-mutate: running the tests on {left} mutants{recalled}")

    def update(self, progress: Progress) -> None:
        now = time.monotonic()
        text = describe(progress, now - self._start, self._deadline - now)
        if self._has_bar:
            filled = "#" * (BAR_WIDTH * progress.done // max(progress.total, 1))
            line = f"[{filled:.<{BAR_WIDTH}}] {text}"[: self._terminal._screen_width - 1]
            self._terminal.write(CLEAR_LINE + line, flush=True)
        elif now > self._last_line + LOG_SECONDS:
            self._last_line = now
            self._terminal.line(f"tileref-mutate: {text}")
            self._terminal.flush()

    def close(self) -> None:
        if self._has_bar:
            self._terminal.write(CLEAR_LINE, flush=True)
