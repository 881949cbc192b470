"""Measures the figures of docs/reference/performance.md, and prints Markdown.

It needs tileref-mutate and benchmark-probe in build/, or in $TILEREF_BUILD. The part `pytest` uses
this checkout's plugin, with the libtileref.so that is there.
"""

import argparse
import os
import shlex
import sys
import tempfile
from pathlib import Path

import corpus
import gpu
import plugin
import slow
import unrolled
import verdicts
from programs import PROBE, PROGRAM, BenchmarkError, describe_host

import kernels

PARTS = {
    "gpu": gpu,
    "corpus": corpus,
    "kernels": kernels,
    "pytest": plugin,
    "slow": slow,
    "unrolled": unrolled,
    "verdicts": verdicts,
}


def positive(word: str) -> int:
    if int(word) <= 0:
        raise ValueError(word)
    return int(word)


def read_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="scripts/benchmark", description=__doc__)
    choices = parser.add_subparsers(dest="part", required=True)
    parts = {name: choices.add_parser(name, help=part.__doc__) for name, part in PARTS.items()}

    def count(names: str, flag: str, meaning: str, default: int | None = None) -> None:
        for name in names.split():
            parts[name].add_argument(
                flag, type=positive, default=default, metavar="N", help=meaning
            )

    count("gpu pytest slow", "--rounds", "paired rounds; 4 by default", 4)
    count("corpus kernels unrolled", "--rounds", "paired rounds; 6 by default", 6)
    count("gpu", "--cases", "evenly spaced cases of the corpus; 16 by default", 16)
    count("corpus verdicts", "--cases", "evenly spaced cases of the corpus; all by default")
    count(
        "gpu slow verdicts", "--jobs", "one for each core by default", len(os.sched_getaffinity(0))
    )
    count("gpu", "--mutants", "that the plain method judges; twice the jobs by default")
    count("gpu", "--seconds", "begin no pair of rounds that would end later; 60 by default", 60)
    count("kernels", "--elements", "outputs of each kernel; a million by default", 1_000_000)
    count("unrolled", "--taps", "of a filter, 8 ops each; 2,500 by default", 2500)
    parts["gpu"].add_argument(
        "--whole", type=Path, metavar="DIR", help="the reports of `--all` here, with an empty cache"
    )
    for name in ("pytest", "slow"):
        parts[name].add_argument("--once", action="store_true", help="one round, with no control")
        parts[name].add_argument(
            "--keep", type=Path, metavar="DIR", help="keep each run's log and reports here"
        )
    parts["pytest"].add_argument(
        "--backend",
        choices=("cpu", "cuda"),
        required=True,
        help="plain has no plugin on cuda, and is --tileref-interpret on cpu",
    )
    parts["pytest"].add_argument(
        "--python",
        default=sys.executable,
        metavar="PATH",
        help="the one that has pytest and cuTile",
    )
    parts["pytest"].add_argument(
        "words",
        nargs="*",
        metavar="ARG",
        help="after --: pytest's arguments, and the plugin's options as --tileref-NAME=VALUE",
    )
    parts["slow"].add_argument(
        "case", type=Path, nargs="?", default=slow.CASE, help="wide_attention.yaml by default"
    )
    parts["verdicts"].add_argument("--backend", choices=("cpu", "cuda"), default="cpu")
    parts["verdicts"].add_argument(
        "reports", type=Path, nargs="*", metavar="DIR", help="compare these, and run nothing"
    )
    return parser.parse_args()


def main() -> None:
    options = read_options()
    if not (PROGRAM.exists() and PROBE.exists()):
        sys.exit("benchmark: first run scripts/build build -DBUILD_TESTING=ON")
    print(
        f"`{shlex.join(['scripts/benchmark', *sys.argv[1:]])}` on {describe_host()}.\n", flush=True
    )
    try:
        with tempfile.TemporaryDirectory(prefix="tileref-benchmark-") as scratch:
            PARTS[options.part].measure(options, Path(scratch))
    except (BenchmarkError, OSError) as error:
        sys.exit(f"benchmark: {error}")


if __name__ == "__main__":
    main()
