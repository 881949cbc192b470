"""Running the built programs, and reading what they leave."""

import itertools
import json
import os
import platform
import re
import shutil
import subprocess
import tempfile
import time
from collections.abc import Mapping, Sequence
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
    """One run of a program, from its start to its exit."""

    seconds: float
    processor_seconds: float
    peak_megabytes: float
    folder: Path

    @property
    def live(self) -> int:
        return count_live(read_receipt(self.folder))

    @property
    def cores(self) -> float:
        """How many it kept busy, on average, with the processes that it started."""
        return self.processor_seconds / self.seconds


def read_receipt(folder: Path) -> Any:
    return json.loads((folder / "receipt.json").read_text(encoding="utf-8"))


def count_live(receipt: Any) -> int:
    return sum(receipt["summary"][status] for status in LIVE)


def next_folder(parent: Path, name: str) -> Path:
    """Makes NAME-1, or NAME-2 if there is one, and so on."""
    folders = (parent.absolute() / f"{name}-{number}" for number in itertools.count(1))
    folder = next(folder for folder in folders if not folder.exists())
    folder.mkdir(parents=True)
    return folder


def time_command(
    command: Sequence[Word], folder: Path, environment: Mapping[str, str] | None = None
) -> tuple[Run, int]:
    """Also returns the exit status. What the command prints goes to `log` in the folder."""
    with (folder / "log").open("w") as log:
        start = time.monotonic()
        process = subprocess.Popen(list(map(str, command)), stdout=log, stderr=log, env=environment)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.monotonic() - start
    process.returncode = os.waitstatus_to_exitcode(status)
    run = Run(seconds, usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024 / 1e6, folder)
    return run, process.returncode


def ending_of(folder: Path) -> str:
    return (folder / "log").read_text(encoding="utf-8", errors="replace")[-2000:]


def certify(scratch: Path, *words: Word, keep: Path | None = None) -> Run:
    """Survivors are allowed. Work left undone would flatter the time, so it is owned up to.

    Only the receipt is kept, unless a folder is given to keep everything in.
    """
    folder = keep or Path(tempfile.mkdtemp(dir=scratch))
    run, status = time_command([PROGRAM, *words, "--out", folder], folder)
    if status not in (0, 2, REJECTED):
        raise BenchmarkError(f"{PROGRAM.name} exited with {status}:\n{ending_of(folder)}")
    if status == REJECTED or read_receipt(folder)["summary"]["skipped"]:
        print("**A run rejected an original or skipped a mutant, so it did less work.**\n")
    for page in folder.iterdir():
        if not keep and page.name != "receipt.json":
            page.unlink()
    return run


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


def describe_device(receipt: Any) -> str:
    return "{gpu}, driver {driver}, tileiras {tileiras}".format(**receipt["device"])


def describe_host() -> str:
    model = re.search(r"^model name\s*: (.*)$", Path("/proc/cpuinfo").read_text(), re.MULTILINE)
    name = model[1] if model else platform.machine()
    return f"{name}, {len(os.sched_getaffinity(0))} cores, load {os.getloadavg()[0]:.1f}"
