"""A user's project in a temporary folder, and pytest run on it with the plugin."""

import json
import os
import shlex
import subprocess
import sys
import textwrap
from dataclasses import dataclass
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("TILEREF_BUILD", ROOT / "build"))

KERNELS = """\
import cuda.tile as ct


@ct.kernel
def double(x, out, TILE: ct.Constant[int]):
    tile = ct.load(x, (ct.bid(0),), (TILE,))
    ct.store(out, (ct.bid(0),), tile + tile)


def run(x, out, tile=16):
    ct.launch(0, (ct.cdiv(x.shape[0], tile),), double, (x, out, tile))
"""
IMPORTS = "import cuda.tile as ct, numpy as np, pytest\nfrom kernels import run\n"


@dataclass
class Run:
    code: int
    text: str
    report: dict | None

    def mutants(self, mutator=None, line=None):
        return [
            mutant
            for case in self.report["cases"]
            for mutant in case["mutants"]
            if mutator in (None, mutant["mutator"]) and line in (None, mutant["location"]["line"])
        ]

    def statuses(self):
        return {mutant["status"] for mutant in self.mutants()}

    def left_out(self):
        return {entry["name"]: entry["cause"] for entry in self.report["left_out"]}

    def only(self, mutator, line=None):
        [mutant] = self.mutants(mutator, line)
        return mutant


class Project:
    def __init__(self, folder):
        self.folder = folder
        self.python = sys.executable
        self.flags = []  # of Python
        self.environment = {
            "PYTHONPATH": os.pathsep.join(map(str, [ROOT / "python", Path(__file__).parent])),
            "PYTHONDONTWRITEBYTECODE": "1",
            "TILEREF_LIBRARY": str(BUILD / "libtileref.so"),
            "TILEREF_CACHE": str(folder / "cache"),
            "CUDA_TILE_CACHE_DIR": "off",
            "PYTEST_ADDOPTS": "",  # those of the pytest that runs this file
        }
        self.write("kernels.py", KERNELS)
        self.write("pytest.ini", "[pytest]\n")

    def use_torch(self):
        if not (ROOT / ".tools/torch/installed.txt").exists():
            pytest.skip("PyTorch is missing: scripts/setup installs it only if there is micromamba")
        self.python = ROOT / ".tools/torch/bin/python"

    def use_triton(self, release="3.9"):
        self.use_torch()
        self.environment["PYTHONPATH"] += os.pathsep + str(ROOT / ".tools/triton" / release)

    def use_doubles(self):
        """Of the driver and of tileiras. Arrays in a `DeviceArray` are then on a GPU."""
        self.environment |= {
            "TILEREF_TILEIRAS": str(BUILD / "doubles/tileiras"),
            "TILEREF_LIBCUDA": str(BUILD / "doubles/libcuda.so"),
            "PYTEST_PLUGINS": "pretend_gpu",
        }

    def write(self, name, text):
        (self.folder / name).write_text(textwrap.dedent(text))

    def tests(self, text):
        self.write("test_it.py", IMPORTS + textwrap.dedent(text))

    def command(self, *arguments):
        return [
            self.python,
            *self.flags,
            "-m",
            "pytest",
            "-q",
            "-p",
            "tileref.plugin",
            *map(str, arguments),
        ]

    def pytest(self, *arguments):
        return self._run(self.command(*arguments))

    def shell(self, script):
        """`pytest` in it has this checkout's plugin, and two workers."""
        own = shlex.join(map(str, self.command("--tileref-jobs=2")))
        return self._run(["bash", "-e", "-c", f'pytest() {{ {own} "$@"; }}\n{script}'])

    def tool(self, *arguments):
        return self._run([BUILD / "tileref-mutate", *arguments])

    def _run(self, command):
        report = self.folder / "reports/latest/report.json"
        report.unlink(missing_ok=True)
        done = subprocess.run(
            command,
            cwd=self.folder,
            env=os.environ | self.environment,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            timeout=240,
        )
        print(done.stdout)
        parsed = json.loads(report.read_text()) if report.exists() else None
        return Run(done.returncode, done.stdout, parsed)

    def mutate(self, *mutators, options=(), jobs=1):
        chosen = [f"--tileref-mutator={mutator}" for mutator in mutators]
        return self.pytest("--tileref-mutate", f"--tileref-jobs={jobs}", *chosen, *options)
