"""A case whose kernel is slow to compile, on a GPU with an empty cache."""

import os
import tempfile
from argparse import Namespace
from pathlib import Path

from programs import BenchmarkError, Run, certify, describe_device, next_folder, read_receipt
from rounds import play, print_table, ratios, spread, tally, title

CASE = Path(__file__).parent / "cases/wide_attention.yaml"


def measure(options: Namespace, scratch: Path) -> None:
    def run_tool(name: str) -> Run:
        cache = tempfile.mkdtemp(dir=scratch)
        words = (options.case, "--backend", "cuda", "-j", options.jobs, "--cache", cache)
        run = certify(scratch, *words, keep=options.keep and next_folder(options.keep, name))
        if not run.live:
            raise BenchmarkError("no time is given, since no mutant ran")
        return run

    variants = {"tool": lambda: run_tool("tool")}
    if not options.once:
        variants["control"] = lambda: run_tool("control")
    results = play(variants, 1 if options.once else options.rounds)
    runs = results["tool"]
    receipts = [read_receipt(run.folder) for run in runs]
    seconds = [run.seconds for run in runs]
    cores = len(os.sched_getaffinity(0))
    rows = [
        ("Seconds from start to exit", spread(seconds)),
        ("Seconds in tileiras, summed", spread(each["compiler_seconds"] for each in receipts)),
        ("Processor seconds, tileiras included", spread(run.processor_seconds for run in runs)),
        (f"Cores kept busy, of {cores}", spread(run.cores for run in runs)),
        ("Mutants judged", tally(run.live for run in runs)),
        ("Mutants skipped", tally(each["summary"]["skipped"] for each in receipts)),
    ]
    if not options.once:
        control = ratios((run.seconds for run in results["control"]), seconds)
        rows.insert(1, ("Control: that time over itself", spread(control)))
    print(f"{describe_device(receipts[0])}, `-j {options.jobs}`, `{options.case.name}`.\n")
    print_table(("Measure", title(options.once, len(runs))), rows)
