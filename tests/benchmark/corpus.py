"""Whole runs on the interpreter, on two cores: its rate, its memory, the cache and many cases."""

import os
import shutil
from argparse import Namespace
from collections import Counter
from pathlib import Path

from programs import (
    BenchmarkError,
    Run,
    certify,
    evenly,
    read_receipt,
    sample_corpus,
)
from rounds import play, print_table, ratios, spread

CORES = 2
GROWTH = 10


def interpret(scratch: Path, cases: list[Path], cache: Path | None = None) -> Run:
    caching = ("--cache", str(cache)) if cache else ("--no-cache",)
    return certify(scratch, *cases, "--backend", "cpu", "-j", CORES, *caching)


def rerun_cases(run: Run) -> list[str]:
    return [case["name"] for case in read_receipt(run.folder)["cases"] if not case["from_cache"]]


def edit_one_kernel(scratch: Path, cases: list[Path], cache: Path, earlier: Run) -> str:
    """Adds a comment to the first kernel that only one case names."""
    paths = [
        Path(file["path"]).resolve()
        for case in read_receipt(earlier.folder)["cases"]
        for file in case["files"]
    ]
    kernel = next(
        path for path, uses in Counter(paths).items() if uses == 1 and path.suffix == ".mlir"
    )
    with kernel.open("a") as text:
        text.write("// Edited.\n")
    return f"{kernel.name} reruns {', '.join(rerun_cases(interpret(scratch, cases, cache)))}"


def measure_rate(options: Namespace, scratch: Path, cases: list[Path]) -> None:
    cache = scratch / "cache"
    first = interpret(scratch, cases, cache)
    results = play(
        {
            "control": lambda: interpret(scratch, cases),
            "fresh": lambda: interpret(scratch, cases),
            "rerun": lambda: interpret(scratch, cases, cache),
        },
        options.rounds,
    )
    fresh, reruns = results["fresh"], results["rerun"]
    if any(rerun_cases(run) for run in reruns):
        raise BenchmarkError("an unchanged case was run again")
    live = first.live
    control = ratios((run.seconds for run in fresh), (run.seconds for run in results["control"]))
    print(f"{len(cases)} cases with {live:,} live mutants, on {CORES} cores, reports included.\n")
    print_table(
        ("Measure", f"Median (range) of {len(fresh)} rounds"),
        [
            ("No cache, mutants a second", spread(live / r.seconds for r in fresh)),
            (
                "The same, a second of processor time",
                spread(live / r.processor_seconds for r in fresh),
            ),
            ("Peak memory, MB", spread(r.peak_megabytes for r in fresh)),
            ("Control: its time over its own", spread(control)),
            ("Unchanged rerun, seconds", spread(r.seconds for r in reruns)),
            ("The same, processor time", spread(r.processor_seconds for r in reruns)),
            ("An edit to one kernel", edit_one_kernel(scratch, cases, cache, first)),
        ],
    )


def copy_case(case: Path, number: int) -> Path:
    """A copy under another name has other data, and may have survivors."""
    return Path(shutil.copy(case, case.with_stem(f"{case.stem}_copy{number}")))


def measure_growth(options: Namespace, scratch: Path, cases: list[Path]) -> None:
    few = evenly(cases, max(1, len(cases) // GROWTH))
    many = few + [copy_case(case, number) for case in few for number in range(1, GROWTH)]
    results = play(
        {
            "control": lambda: interpret(scratch, few).processor_seconds,
            "few": lambda: interpret(scratch, few).processor_seconds,
            "many": lambda: interpret(scratch, many).processor_seconds,
        },
        options.rounds,
    )
    growth = ratios(results["many"], results["few"])
    print_table(
        ("Processor time", f"Median (range) of {len(growth)} rounds"),
        [
            (f"{len(many)} cases over {len(few)}", spread(growth)),
            (
                f"Control: {len(few)} over {len(few)}",
                spread(ratios(results["few"], results["control"])),
            ),
        ],
    )


def measure(options: Namespace, scratch: Path) -> None:
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:CORES])
    cases = sample_corpus(scratch, options.cases)
    measure_rate(options, scratch, cases)
    measure_growth(options, scratch, cases)
