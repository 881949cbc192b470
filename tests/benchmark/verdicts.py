"""Whether two runs detect the same mutants."""

from argparse import Namespace
from pathlib import Path

from programs import (
    DETECTED,
    BenchmarkError,
    Word,
    certify,
    read_receipt,
    sample_corpus,
)
from rounds import print_table

MOST_SHOWN = 20


def statuses(folder: Path) -> dict[str, str]:
    cases = read_receipt(folder)["cases"]
    if not any(case["mutants"] for case in cases):
        raise BenchmarkError(f"{folder} has no mutant to compare")
    return {mutant["id"]: mutant["status"] for case in cases for mutant in case["mutants"]}


def kind_of(status: str | None) -> str | None:
    """A wild access may fault in one run and hit a guard in another, and both detect it."""
    return "detected" if status in DETECTED else status


def make_runs(options: Namespace, scratch: Path) -> dict[str, Path]:
    sample_corpus(scratch, options.cases)
    words: list[Word] = ["--all", "--backend", options.backend, "-j", options.jobs]
    cache = ("--cache", str(scratch / "cache"))
    ways = {"an empty cache": cache, "a full cache": cache, "`--no-cache`": ("--no-cache",)}
    if options.backend == "cuda":
        ways["`--no-schemata`"] = ("--no-schemata", *cache)
    return {name: certify(scratch, *words, *way).folder for name, way in ways.items()}


def measure(options: Namespace, scratch: Path) -> None:
    if len(options.reports) == 1:
        raise BenchmarkError("give two or more folders of reports, or none")
    folders = {f"`{folder}`": folder for folder in options.reports} or make_runs(options, scratch)
    runs = {name: statuses(folder) for name, folder in folders.items()}
    first = next(iter(runs.values()))
    rows = []
    differences = []
    for name, run in runs.items():
        differing = [
            f"{mutant} is {first.get(mutant, 'absent')}, but {run.get(mutant, 'absent')} in {name}"
            for mutant in sorted(first.keys() | run.keys())
            if kind_of(first.get(mutant)) != kind_of(run.get(mutant))
        ]
        detected = sum(status in DETECTED for status in run.values())
        rows.append((name, f"{len(run):,}", f"{detected:,}", f"{len(differing):,}"))
        differences += differing
    print_table(("Run", "Mutants", "Detected", "Differ from the first"), rows)
    if differences:
        raise BenchmarkError("\n".join(["verdicts differ:", *differences[:MOST_SHOWN]]))
