"""The protocol: paired rounds in alternating order, of which none is dropped."""

import statistics
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import TypeVar

Result = TypeVar("Result")


def play(
    variants: Mapping[str, Callable[[], Result]], rounds: int, deadline: float = float("inf")
) -> dict[str, list[Result]]:
    """Runs each variant once a round, forwards and then backwards.

    A pair of rounds that would end after the deadline, on time.monotonic(), is not begun.
    """
    results: dict[str, list[Result]] = {name: [] for name in variants}
    start = time.monotonic()
    for done in range(rounds):
        now = time.monotonic()
        if done > 0 and done % 2 == 0 and now + 2 * (now - start) / done > deadline:
            break
        for name in list(variants)[:: -1 if done % 2 else 1]:
            results[name].append(variants[name]())
    return results


def ratios(above: Iterable[float], below: Iterable[float]) -> list[float]:
    return [a / b for a, b in zip(above, below, strict=True)]


def figure(value: float) -> str:
    return f"{value:,.0f}" if abs(value) >= 100 else f"{value:#.3g}"


def spread(values: Iterable[float]) -> str:
    """The median, then the range."""
    ordered = sorted(values)
    if len(ordered) == 1:
        return figure(ordered[0])
    return f"{figure(statistics.median(ordered))} ({figure(ordered[0])} to {figure(ordered[-1])})"


def tally(counts: Iterable[int]) -> str:
    """A count that should be the same in every round, or else its range."""
    least, *others = sorted(set(counts))
    return f"{least:,} to {others[-1]:,}" if others else f"{least:,}"


def title(is_once: bool, rounds: int) -> str:
    return "One round, with no control" if is_once else f"Median (range) of {rounds} rounds"


def print_table(heading: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    print("| " + " | ".join(heading) + " |")
    print("|" + "---|" * len(heading))
    for row in rows:
        print("| " + " | ".join(row) + " |")
    print(flush=True)
