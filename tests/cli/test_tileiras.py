"""Mutants through the real compiler, with no GPU."""

import re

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
