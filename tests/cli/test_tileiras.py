"""Mutants through the real compiler, with no GPU."""

import re
import shutil

import pytest
from harness import FIRST_CASES, ROOT

NEED_BLACKWELL = ["mmaf_scaled", "dtype_e2m1", "dtype_e8m0"]


@pytest.fixture
def compiler(tool, tileiras):
    tool.environment["TILEREF_TILEIRAS"] = str(tileiras)
    return tool


def compile_all(tool, *words):
    """Returns the cases compiled and their number in all; no mutant may be refused."""
    out = tool("compile", *words).out
    assert " 0 refused, 0 left undone" in out
    return tuple(map(int, re.search(r"compiled (\d+) of (\d+) cases", out).groups()))


def test_every_mutant_of_the_first_cases_compiles(compiler):
    assert compile_all(compiler, *FIRST_CASES, "--arch", "sm_90") == (10, 10)


def test_every_mutator_makes_mutants_that_compile(compiler):
    every = [f"--mutator={line.split()[0]}" for line in compiler("mutators").out.splitlines()]
    compiled, cases = compile_all(compiler, ROOT / "tests/mutators/cases", *every, "--arch=sm_100")
    assert compiled == cases


def test_blocks_that_stop_at_an_assertion_compile(compiler):
    words = (ROOT / "tests/cuda/assertions", "--mutator", "assert-inverted", "--arch", "sm_90")
    assert compile_all(compiler, *words) == (3, 3)


def test_what_hopper_cannot_run_compiles_for_blackwell(compiler):
    assert compile_all(compiler, *NEED_BLACKWELL, "--arch", "sm_90") == (0, 3)
    assert compile_all(compiler, *NEED_BLACKWELL, "--arch", "sm_100") == (3, 3)


def test_the_compiler_cannot_undo_a_change_of_padding(compiler):
    run = compiler("matmul_bt", "--mutator", "padding-*")
    mutants = [m["id"] for m in run.mutants() if m["status"] == "killed"]
    compile_all(compiler, "matmul_bt", "--no-schemata", *(f"--mutant={id}" for id in mutants))
    entries = [path.read_bytes() for path in (compiler.folder / "cache/cubins").iterdir()]
    cubins = {entry[entry.index(b"\x7fELF") :] for entry in entries if b"\x7fELF" in entry}
    # Besides the mutants there is the original, with and without fuel.
    assert len(cubins) == len(mutants) + 2 > 2


@pytest.fixture
def installation(tool, tileiras):
    """A folder with the real tileiras and its two parts, for a test to spoil."""
    root = tool.folder / "cuda"
    for part in ("bin/ptxas", "lib/libnvvm.so.4"):
        (root / part).parent.mkdir(parents=True)
        (root / part).symlink_to(tileiras.parents[1] / part)
    shutil.copy(tileiras, root / "bin")  # it would follow a link to its real folder
    tool.environment |= {"TILEREF_TILEIRAS": str(root / "bin/tileiras"), "PATH": "/nonexistent"}
    return root


def doctor(tool):
    return re.search(r"^(\w+) +tileiras +(.*)", tool("doctor").out, re.MULTILINE).expand(r"\1 \2")


def test_doctor_names_the_part_that_tileiras_lacks_or_has_of_another_release(tool, installation):
    assert re.fullmatch(r"ok 13\.\d+\.\d+", doctor(tool))
    ptxas = installation / "bin/ptxas"
    ptxas.unlink()
    assert re.match("missing .* no ptxas .* pip install nvidia-cuda-nvcc==13", doctor(tool))
    ptxas.write_text("#!/bin/sh\necho Cuda compilation tools, release 13.1, V13.1.80\n")
    ptxas.chmod(0o755)
    assert re.match(r"missing .* its ptxas is 13\.1\.80 ", doctor(tool))
    nvvm = installation / "lib/libnvvm.so.4"
    nvvm.unlink()
    assert re.match("missing .* no libnvvm .* pip install nvidia-nvvm==13", doctor(tool))
    nvvm.write_bytes(b"\0Cuda compilation tools, release 12.9, V12.9.86\0")
    assert re.match(r"missing .* its libnvvm is 12\.9\.86 ", doctor(tool))
