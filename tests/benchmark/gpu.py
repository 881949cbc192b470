"""The tool on a GPU, against the plain method and against compiling the originals alone."""

import shutil
import statistics
import tempfile
import time
from argparse import Namespace
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from programs import (
    LIVE,
    BenchmarkError,
    Run,
    certify,
    count_live,
    describe_device,
    evenly,
    every_case,
    probe,
    read_receipt,
    sample_corpus,
)
from rounds import figure, play, print_table, ratios, spread


class PlainMethod:
    """A tileiras run and a fresh process for each of a sample of a run's live mutants."""

    def __init__(self, receipt: Any, count: int, jobs: int, scratch: Path) -> None:
        live = [
            (case["file"], mutant)
            for case in receipt["cases"]
            for mutant in case["mutants"]
            if mutant["status"] in LIVE
        ]
        self.sample = evenly(live, count)
        self.jobs = jobs
        self.scratch = scratch
        self.originals = scratch / "originals"
        self.faults: set[str] = set()
        arch = receipt["device"]["arch"]
        with ThreadPoolExecutor(jobs) as threads:
            cases = {case for case, _ in self.sample}
            list(threads.map(lambda case: probe("prepare", arch, self.originals, case), cases))

    def judge(self, cache: str, case: str, mutant: Any) -> None:
        """What goes wrong is told once the figures are out."""
        try:
            finding = probe("plain", cache, case, mutant["id"])
        except BenchmarkError as error:
            self.faults.add(str(error))
            return
        if finding == "accepted" and mutant["status"] == "killed":
            self.faults.add(f"only the tool killed {mutant['id']}")

    def rate(self) -> float:
        """Mutants a second for each job that is busy, times the jobs, so that no tail counts."""
        cache = tempfile.mkdtemp(dir=self.scratch)
        shutil.copytree(self.originals, cache, dirs_exist_ok=True)

        def seconds_for(pair: tuple[str, Any]) -> float:
            start = time.monotonic()
            self.judge(cache, *pair)
            return time.monotonic() - start

        with ThreadPoolExecutor(self.jobs) as threads:
            return self.jobs / statistics.mean(threads.map(seconds_for, self.sample))


def compile_originals(receipt: Any, cases: list[Path], jobs: int) -> float:
    return float(probe("originals", receipt["device"]["arch"], jobs, *cases))


def print_whole_corpus(folder: Path, plain_rate: float, jobs: int) -> None:
    receipt = read_receipt(folder)
    is_fresh = not any(case["from_cache"] for case in receipt["cases"])
    if receipt["backend"] == "cpu" or not receipt["scope"]["all"] or not is_fresh:
        raise BenchmarkError(f"{folder} is not from `--all` on a GPU with an empty cache")
    rate = count_live(receipt) / receipt["seconds"]
    originals = compile_originals(receipt, every_case(), jobs)
    print(
        f"One run of `--all --backend {receipt['backend']}` on {receipt['device']['gpu']}:", end=" "
    )
    print(f"{len(receipt['cases'])} cases, {count_live(receipt):,} live mutants.\n")
    print_table(
        ("Measure", "Figure"),
        [
            ("Seconds, before the reports", figure(receipt["seconds"])),
            ("Rate over the plain method's, not paired", figure(rate / plain_rate)),
            ("Seconds in tileiras", figure(receipt["compiler_seconds"])),
            ("The same for the originals alone", figure(originals)),
            ("Their ratio", figure(receipt["compiler_seconds"] / originals)),
        ],
    )


def measure(options: Namespace, scratch: Path) -> None:
    deadline = time.monotonic() + options.seconds
    cases = sample_corpus(scratch, options.cases)

    def run_tool() -> Run:
        cache = tempfile.mkdtemp(dir=scratch)
        return certify(scratch, "--all", "--backend", "cuda", "-j", options.jobs, "--cache", cache)

    # This run is not timed: it names the live mutants, and brings the programs into memory.
    receipt = read_receipt(run_tool().folder)
    plain = PlainMethod(receipt, options.mutants or 2 * options.jobs, options.jobs, scratch)
    print(f"{describe_device(receipt)},", end=" ")
    print(f"`-j {options.jobs}`, empty caches. The tool judges the {count_live(receipt):,} live")
    print(
        f"mutants of {len(cases)} cases, and the plain method {len(plain.sample)} of those;",
        end=" ",
    )
    print(f"each sample is evenly spaced. The cases: {', '.join(case.stem for case in cases)}.\n")

    results: dict[str, list[Any]] = play(
        {
            "originals": lambda: compile_originals(receipt, cases, options.jobs),
            "control": run_tool,
            "tool": run_tool,
            "plain": plain.rate,
        },
        options.rounds,
        deadline,
    )
    rates = [run.live / run.seconds for run in results["tool"]]
    control = [run.live / run.seconds for run in results["control"]]
    compiling = [read_receipt(run.folder)["compiler_seconds"] for run in results["tool"]]
    print_table(
        ("Measure", f"Median (range) of {len(rates)} rounds"),
        [
            ("The tool, mutants a second", spread(rates)),
            ("The plain method, mutants a second", spread(results["plain"])),
            ("The tool's rate over the plain method's", spread(ratios(rates, results["plain"]))),
            ("Control: the tool's rate over its own", spread(ratios(rates, control))),
            ("Seconds in tileiras", spread(compiling)),
            ("The same over the originals'", spread(ratios(compiling, results["originals"]))),
        ],
    )
    if options.whole:
        print_whole_corpus(options.whole, statistics.median(results["plain"]), options.jobs)
    if plain.faults:
        raise BenchmarkError("\n".join(["the plain method went wrong:", *sorted(plain.faults)]))
