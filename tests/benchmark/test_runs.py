"""The benchmark still runs, and keeps to its protocol. No time is judged here."""

import json
import os
import subprocess

import pytest
from programs import BUILD, ROOT
from rounds import play, spread


def benchmark(*words):
    doubles = {
        "TILEREF_TILEIRAS": str(BUILD / "doubles/tileiras"),
        "TILEREF_LIBCUDA": str(BUILD / "doubles/libcuda.so"),
    }
    command = [ROOT / "scripts/benchmark", *words]
    return subprocess.run(command, env=os.environ | doubles, capture_output=True, text=True)


@pytest.mark.parametrize(
    ("words", "row"),
    [
        ("gpu --rounds 1 --cases 1 --jobs 2 --mutants 2", "| The tool's rate over the plain"),
        ("corpus --rounds 1 --cases 2", "| 10 cases over 1 |"),
        ("kernels --rounds 1 --elements 10000", "| Geometric mean |"),
        ("unrolled --rounds 1 --taps 50", "| Peak memory, MB |"),
        ("verdicts --cases 1 --backend cuda", "| `--no-schemata` |"),
    ],
)
def test_each_part_prints_its_table(words, row):
    done = benchmark(*words.split())
    assert done.returncode == 0, done.stderr
    assert row in done.stdout


def test_a_mutant_that_only_one_run_detects_is_named(tmp_path):
    for name, statuses in {"a": ("killed", "killed"), "b": ("trapped", "survived")}.items():
        mutants = [{"id": f"case/mutator/{i}", "status": each} for i, each in enumerate(statuses)]
        (tmp_path / name).mkdir()
        (tmp_path / name / "receipt.json").write_text(json.dumps({"cases": [{"mutants": mutants}]}))
    done = benchmark("verdicts", tmp_path / "a", tmp_path / "b")
    assert done.returncode == 1
    assert "case/mutator/1 is killed, but survived" in done.stderr
    assert "case/mutator/0" not in done.stderr


def test_rounds_alternate_and_none_is_dropped():
    turns = iter([1, 2, 3, 4, 500, 6])
    results = play({"a": lambda: next(turns), "b": lambda: next(turns)}, rounds=3)
    assert results == {"a": [1, 4, 500], "b": [2, 3, 6]}
    assert spread(results["a"]) == "4.00 (1.00 to 500)"
