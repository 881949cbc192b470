"""What `--tileref-mutate` adds to a pytest command, with empty caches and on an unchanged rerun."""

import contextlib
import os
import shlex
import sys
import tempfile
from argparse import Namespace
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from xml.etree import ElementTree

from programs import (
    BUILD,
    LIVE,
    ROOT,
    BenchmarkError,
    Run,
    ending_of,
    next_folder,
    read_receipt,
    time_command,
)
from rounds import play, print_table, ratios, spread, tally, title

# Each names a cache: the plugin's, cuTile's, Triton's, Inductor's and the driver's.
CACHES = (
    "TILEREF_CACHE",
    "CUDA_TILE_CACHE_DIR",
    "TRITON_CACHE_DIR",
    "TORCHINDUCTOR_CACHE_DIR",
    "CUDA_CACHE_PATH",
)
PLUGIN = "tileref.plugin"
PREFIX = "--tileref-"
# These decide what is measured, so they are the benchmark's to give.
OWN_OPTIONS = ("mutate", "interpret", "backend", "out", "cache", "no-cache")
# Those that bear on the ordinary run, so that the plain one on the interpreter needs them too.
INTERPRETER_OPTIONS = ("arch", "work-limit")
GATE_FAILED = 1  # pytest's exit status for a survivor, as for a test that fails


@dataclass
class Pair:
    """A run with empty caches, and then the same command with the caches that it left."""

    first: Run
    rerun: Run


def option_name(word: str) -> str | None:
    return word.removeprefix(PREFIX).partition("=")[0] if word.startswith(PREFIX) else None


def split_words(words: list[str]) -> tuple[list[str], list[str]]:
    """Into pytest's own arguments, and the plugin's options."""
    options = [word for word in words if option_name(word)]
    for word, following in zip(words, [*words[1:], "-"], strict=False):
        if option_name(word) in OWN_OPTIONS:
            raise BenchmarkError(f"leave out {word}: the benchmark decides that")
        if option_name(word) and "=" not in word and not following.startswith("-"):
            raise BenchmarkError(f"write {word}={following}, or put {word} last if it has no value")
    return [word for word in words if not option_name(word)], options


def passing_tests(folder: Path) -> set[str]:
    """Refuses a run in which a test failed, or none passed."""
    results = folder / "tests.xml"
    tests = list(ElementTree.parse(results).iter("testcase")) if results.exists() else []
    endings = {
        f"{test.get('classname')}.{test.get('name')}": {each.tag for each in test} for test in tests
    }
    failed = [name for name, tags in endings.items() if tags & {"failure", "error"}]
    passed = {name for name, tags in endings.items() if "skipped" not in tags}
    if failed or not passed:
        cause = f"{failed[0]} failed" if failed else "no test passed"
        raise BenchmarkError(f"no ratio is given, since {cause}:\n{ending_of(folder)}")
    return passed


class Command:
    """The user's command, in each of its forms. Each run has a folder for its log and reports."""

    def __init__(self, options: Namespace, scratch: Path) -> None:
        self.words, self.options = split_words(options.words)
        self.python: str = options.python
        self.backend: str = options.backend
        self.scratch = scratch
        self.folder: Path = options.keep or scratch
        self.passed: set[str] = set()  # the same in every run

    def warm_up(self) -> None:
        """Brings the modules into memory, so that the first timed run is not charged for that."""
        command = [self.python, "-m", "pytest", "--collect-only", *self._plain(), *self.words]
        with self._empty_caches() as environment:
            time_command(command, next_folder(self.scratch, "collection"), environment)

    def without_mutants(self, name: str) -> Pair:
        return self._twice(name, self._plain())

    def with_mutants(self) -> Pair:
        words = self._with_plugin("--tileref-mutate", "--tileref-budget=0", *self.options)
        return self._twice("mutate", words)

    def _plain(self) -> list[str]:
        if self.backend == "cuda":
            return ["-p", f"no:{PLUGIN}"]
        options = [word for word in self.options if option_name(word) in INTERPRETER_OPTIONS]
        return self._with_plugin("--tileref-interpret", *options)

    def _with_plugin(self, *options: str) -> list[str]:
        return ["-p", PLUGIN, f"--tileref-backend={self.backend}", *options]

    @contextlib.contextmanager
    def _empty_caches(self) -> Iterator[dict[str, str]]:
        paths = [str(ROOT / "python"), *filter(None, [os.environ.get("PYTHONPATH")])]
        with tempfile.TemporaryDirectory(dir=self.scratch) as caches:
            yield os.environ | {
                "PYTHONPATH": os.pathsep.join(paths),
                "TILEREF_LIBRARY": str(BUILD / "libtileref.so"),
                **{variable: f"{caches}/{variable}" for variable in CACHES},
            }

    def _twice(self, name: str, words: list[str]) -> Pair:
        with self._empty_caches() as environment:
            return Pair(*(self._run(each, words, environment) for each in (name, f"{name}-rerun")))

    def _run(self, name: str, words: list[str], environment: dict[str, str]) -> Run:
        folder = next_folder(self.folder, name)
        mutates = "--tileref-mutate" in words
        places = [f"--junit-xml={folder}/tests.xml", *[f"--tileref-out={folder}"] * mutates]
        command = [self.python, "-m", "pytest", *words, *places, *self.words]
        run, status = time_command(command, folder, environment)
        print(f"{folder.name}: {run.seconds:.1f} s", file=sys.stderr, flush=True)
        if status not in (0, GATE_FAILED):
            raise BenchmarkError(
                f"{shlex.join(command)} exited with {status}:\n{ending_of(folder)}"
            )
        passed = passing_tests(folder)
        self.passed = self.passed or passed
        if uneven := passed ^ self.passed:
            raise BenchmarkError(f"no ratio is given, since only some runs passed {min(uneven)}")
        if mutates:
            check_work(run)
        return run


def check_work(run: Run) -> None:
    """Work left undone would flatter the time, so it is owned up to."""
    if not run.live:
        raise BenchmarkError(f"no ratio is given, since no mutant ran:\n{ending_of(run.folder)}")
    if read_receipt(run.folder)["summary"]["skipped"]:
        print(f"**{run.folder.name} skipped mutants, so it did less work.**\n")


def count(runs: list[Run], *statuses: str) -> str:
    return tally(
        sum(read_receipt(run.folder)["summary"][each] for each in statuses) for run in runs
    )


def differences(above: list[Run], below: list[Run]) -> list[float]:
    return [a.seconds - b.seconds for a, b in zip(above, below, strict=True)]


def measure(options: Namespace, scratch: Path) -> None:
    command = Command(options, scratch)
    command.warm_up()
    variants = {
        "plain": lambda: command.without_mutants("plain"),
        "mutate": command.with_mutants,
    }
    if not options.once:
        variants = {"control": lambda: command.without_mutants("control"), **variants}
    results = play(variants, 1 if options.once else options.rounds)
    first = {name: [pair.first for pair in pairs] for name, pairs in results.items()}
    rerun = {name: [pair.rerun for pair in pairs] for name, pairs in results.items()}
    plain = [run.seconds for run in first["plain"]]
    added = differences(first["mutate"], first["plain"])
    rows = [
        ("Plain, seconds", spread(plain)),
        ("Seconds that the mutants add", spread(added)),
        ("The same over plain", spread(ratios(added, plain))),
        ("Cores that the run with mutants keeps busy", spread(r.cores for r in first["mutate"])),
        ("Plain again, with full caches, seconds", spread(r.seconds for r in rerun["plain"])),
        (
            "Seconds that an unchanged rerun adds to that",
            spread(differences(rerun["mutate"], rerun["plain"])),
        ),
        ("Tests that pass", f"{len(command.passed):,}"),
        ("Mutants judged", count(first["mutate"], *LIVE)),
        ("Survivors among them", count(first["mutate"], "survived")),
        ("Mutants skipped", count(first["mutate"], "skipped")),
    ]
    if not options.once:
        control = ratios((run.seconds for run in first["control"]), plain)
        rows.insert(3, ("Control: plain over itself", spread(control)))
    meaning = "has no plugin" if options.backend == "cuda" else "is `--tileref-interpret`"
    print(f"Plain {meaning}, and its caches are empty.\n")
    print_table(("Measure", title(options.once, len(plain))), rows)
