"""Running the built programs, and reading what they leave."""

import json
import os
import platform
import re
import shutil
import subprocess
import tempfile
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("TILEREF_BUILD", ROOT / "build")).resolve()
CORPUS = ROOT / "kernels"
PROGRAM = BUILD / "tileref-mutate"
PROBE = BUILD / "benchmark-probe"
DETECTED = ("killed", "trapped")
LIVE = (*DETECTED, "survived", "waived")
REJECTED = 4  # the exit status when an original fails

Item = TypeVar("Item")
Word = str | int | Path


class BenchmarkError(Exception):
    pass


@dataclass
class Run:
    """One run of the program, from its start to its exit."""

    seconds: float
    processor_seconds: float
    peak_megabytes: float
    folder: Path

    @property
    def live(self) -> int:
        return count_live(read_receipt(self.folder))


def read_receipt(folder: Path) -> Any:
    return json.loads((folder / "receipt.json").read_text(encoding="utf-8"))


def count_live(receipt: Any) -> int:
    return sum(receipt["summary"][status] for status in LIVE)


def certify(scratch: Path, *words: Word) -> Run:
    """Survivors are allowed. Work left undone would flatter the time, so it is owned up to."""
    folder = Path(tempfile.mkdtemp(dir=scratch))
    command = [str(word) for word in (PROGRAM, *words, "--out", folder)]
    with (folder / "log").open("w") as log:
        start = time.monotonic()
        process = subprocess.Popen(command, stdout=log, stderr=log)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.monotonic() - start
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode not in (0, 2, REJECTED):
        ending = (folder / "log").read_text(encoding="utf-8")[-2000:]
        raise BenchmarkError(f"{PROGRAM.name} exited with {process.returncode}:\n{ending}")
    if process.returncode == REJECTED or read_receipt(folder)["summary"]["skipped"]:
        print("**A run rejected an original or skipped a mutant, so it did less work.**\n")
    for page in folder.iterdir():
        if page.name != "receipt.json":
            page.unlink()
    return Run(seconds, usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024 / 1e6, folder)


def probe(*words: Word) -> str:
    command = [str(word) for word in (PROBE, *words)]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode != 0:
        raise BenchmarkError(done.stderr.strip() or f"{PROBE.name} exited with {done.returncode}")
    return done.stdout.strip()


def every_case(corpus: Path = CORPUS) -> list[Path]:
    return sorted(corpus.glob("*/*.yaml"))


def evenly(items: Sequence[Item], count: int | None) -> list[Item]:
    """The middle item of each of `count` equal stretches; all of them for None."""
    count = min(count or len(items), len(items))
    return [items[(2 * i + 1) * len(items) // (2 * count)] for i in range(count)]


def sample_corpus(scratch: Path, count: int | None) -> list[Path]:
    """Makes `--all` mean a copy of so many cases. Only it passes over what a GPU cannot run."""
    corpus = shutil.copytree(CORPUS, scratch / "kernels")
    kept = evenly(every_case(corpus), count)
    for case in set(every_case(corpus)) - set(kept):
        case.unlink()
    os.environ["TILEREF_CORPUS"] = str(corpus)
    return kept


def describe_host() -> str:
    model = re.search(r"^model name\s*: (.*)$", Path("/proc/cpuinfo").read_text(), re.MULTILINE)
    name = model[1] if model else platform.machine()
    return f"{name}, {len(os.sched_getaffinity(0))} cores, load {os.getloadavg()[0]:.1f}"
