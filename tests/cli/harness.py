"""Running the built program as a user would."""

import json
import os
import resource
import shutil
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("TILEREF_BUILD", ROOT / "build"))
PROGRAM = BUILD / "tileref-mutate"
# Between them these use both ways of addressing, every kind of loop, and packed types.
FIRST_CASES = [
    *("masked_vadd", "relu", "reduce_sum", "softmax", "matmul"),
    *("rainbow", "int_ops", "dtype_i4", "pack_roundtrip", "loop_count"),
]


def run(*words, status=0, **options):
    done = subprocess.run([*map(str, words)], capture_output=True, encoding="utf-8", **options)
    assert done.returncode == status, f"exit {done.returncode}\n{done.stdout}\n{done.stderr}"
    return done


def needs(*programs):
    for program in programs:
        if not shutil.which(program):
            pytest.skip(f"{program} is not installed")


def hide_checkout():
    """The start of a command that sees empty folders in place of the checkout and the build."""
    needs("unshare", "mount")
    script = '"$0" -t tmpfs none "$1" && "$0" -t tmpfs none "$2" && shift 2 && exec "$@"'
    hidden = [shutil.which("unshare"), "--map-root-user", "--mount", "/bin/sh", "-c", script]
    hidden += [shutil.which("mount"), BUILD, ROOT]
    if subprocess.run([*hidden, "true"], capture_output=True).returncode:
        pytest.skip("mount namespaces are not allowed here")
    run(*hidden, "test", "-e", ROOT / "kernels", status=1)
    return hidden


def nvidia_tool(name):
    found = list(ROOT.glob(f".tools/venv/lib/python3*/site-packages/nvidia/cu13/bin/{name}"))
    if not found:
        pytest.skip(f"{name} is not installed")
    return found[0]


@dataclass
class Run:
    status: int
    out: str
    err: str
    folder: Path  # where its reports went

    @property
    def report(self):
        return json.loads((self.folder / "report.json").read_text())

    def mutants(self, mutator=None):
        every = [mutant for case in self.report["cases"] for mutant in case["mutants"]]
        return [mutant for mutant in every if mutator in (None, mutant["mutator"])]

    def statuses(self, mutator):
        return {mutant["status"] for mutant in self.mutants(mutator)}


class Tool:
    def __init__(self, folder):
        self.folder = folder
        self.file_size_limit = None  # stands in for a full disk
        self.environment = {
            **os.environ,
            "TILEREF_CACHE": str(folder / "cache"),
            "TILEREF_PYTHON": sys.executable,
            "TILEREF_LIBCUDA": str(folder / "no-driver.so"),
        }

    def start(self, *words):
        return subprocess.Popen(
            [PROGRAM, *map(str, words)],
            cwd=self.folder,
            env=self.environment,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            encoding="utf-8",
            preexec_fn=self._limit_file_size if self.file_size_limit else None,
        )

    def _limit_file_size(self):
        resource.setrlimit(resource.RLIMIT_FSIZE, (self.file_size_limit, self.file_size_limit))

    def __call__(self, *words, status=0):
        """Runs the program, and requires that exit status unless it is None."""
        with self.start(*words) as process:
            out, err = process.communicate()
        assert status in (None, process.returncode), f"exit {process.returncode}\n{out}\n{err}"
        folder = words[words.index("--out") + 1] if "--out" in words[:-1] else "reports/latest"
        return Run(process.returncode, out, err, self.folder / folder)

    def write(self, name, text):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
        return name

    def edit(self, name, old, new):
        text = (self.folder / name).read_text()
        assert old in text
        return self.write(name, text.replace(old, new))

    def copy_example(self, name):
        """Puts the files of examples/NAME into the folder."""
        shutil.copytree(ROOT / "examples" / name, self.folder, dirs_exist_ok=True)


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def wait_until_busy(process):
    """Until it has computed for a quarter of a second more, however slow the machine."""

    def ticks():
        return int(Path(f"/proc/{process.pid}/stat").read_text().rpartition(")")[2].split()[11])

    enough = ticks() + os.sysconf("SC_CLK_TCK") // 4
    wait_until(lambda: process.poll() is not None or ticks() > enough)


def processes_of(tool):
    """The command line of each live process that has this tool's environment, by its id."""
    mark = f"TILEREF_CACHE={tool.environment['TILEREF_CACHE']}\0".encode()
    found = {}
    for folder in Path("/proc").glob("[0-9]*"):
        try:
            if mark in (folder / "environ").read_bytes():
                found[int(folder.name)] = (folder / "cmdline").read_bytes()
        except OSError:
            continue
    return found


def git(folder, *words):
    """With none of the machine's own settings."""
    environment = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")}
    environment |= {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}
    identity = ["-c", "user.name=a", "-c", "user.email=a@example.com"]
    subprocess.run(["git", *identity, *words], cwd=folder, env=environment, check=True)


def commit_all(folder):
    for words in (["init", "-q"], ["add", "-A"], ["commit", "-qm", "all"]):
        git(folder, *words)
