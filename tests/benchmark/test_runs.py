"""The benchmark still runs, and keeps to its protocol. No time is judged here."""

import json
import os
import subprocess
import sys

import pytest
from programs import BUILD, ROOT
from project import Project
from rounds import play, spread
from slow import CASE

SMALL_CASE = "kernels/elementwise/masked_vadd.yaml"
TEST = """
    import os, sys
    from pretend_gpu import DeviceArray

    def test_it():
        x, out = np.ones(40, np.float32), np.empty(40, np.float32)
        run(DeviceArray(x), DeviceArray(out))
        assert (out == 2).all()

    def test_caches():
        folder = os.environ["CUDA_TILE_CACHE_DIR"]
        print("plugin:", "tileref.plugin" in sys.modules, "cache:", os.path.exists(folder))
        os.makedirs(folder, exist_ok=True)
"""


def benchmark(*words):
    doubles = {
        "TILEREF_TILEIRAS": str(BUILD / "doubles/tileiras"),
        "TILEREF_LIBCUDA": str(BUILD / "doubles/libcuda.so"),
    }
    command = [ROOT / "scripts/benchmark", *words]
    return subprocess.run(
        command, cwd=ROOT, env=os.environ | doubles, capture_output=True, text=True
    )


@pytest.mark.parametrize(
    ("words", "row"),
    [
        ("gpu --rounds 1 --cases 1 --jobs 2 --mutants 2", "| The tool's rate over the plain"),
        ("corpus --rounds 1 --cases 2", "| 10 cases over 1 |"),
        ("kernels --rounds 1 --elements 10000", "| Geometric mean |"),
        ("unrolled --rounds 1 --taps 50", "| Peak memory, MB |"),
        ("verdicts --cases 1 --backend cuda", "| `--no-schemata` |"),
        (f"slow --rounds 1 {SMALL_CASE}", "| Control: that time over itself |"),
    ],
)
def test_each_part_prints_its_table(words, row):
    done = benchmark(*words.split())
    assert done.returncode == 0, done.stderr
    assert row in done.stdout


def test_the_slow_case_accepts_its_original(tmp_path):
    words = ["--backend", "cpu", "--mutator", "store-dropped", "--no-cache", "--out", tmp_path]
    assert subprocess.run([BUILD / "tileref-mutate", CASE, *words]).returncode == 0


@pytest.fixture
def project(tmp_path):
    pytest.importorskip("cuda.tile")
    project = Project(tmp_path)
    project.use_doubles()
    return project


def benchmark_pytest(project, options, *words):
    command = [ROOT / "scripts/benchmark", "pytest", "--python", sys.executable, *options.split()]
    return subprocess.run(
        [*command, "--", *words],
        cwd=project.folder,
        env=os.environ | project.environment,
        capture_output=True,
        text=True,
    )


def test_a_pytest_command_is_timed_with_empty_caches_and_then_with_full_ones(project):
    project.tests(TEST)
    words = ("-s", "--tileref-jobs=1", "--tileref-mutator=store-dropped")
    done = benchmark_pytest(project, "--backend cuda --once --keep kept", *words)
    assert done.returncode == 0, done.stderr
    assert "| One round, with no control |" in done.stdout and "Control" not in done.stdout
    assert "| Mutants judged | 1 |" in done.stdout and "| Mutants skipped | 0 |" in done.stdout
    kept = project.folder / "kept"
    for name, seen in {
        "plain-1": "plugin: False cache: False",
        "plain-rerun-1": "plugin: False cache: True",
        "mutate-1": "plugin: True cache: False",
        "mutate-rerun-1": "plugin: True cache: True",
    }.items():
        log = (kept / name / "log").read_text()
        assert seen in log
        assert ("verdicts from the cache" in log) == (name == "mutate-rerun-1")
    compared = benchmark("verdicts", kept / "mutate-1", kept / "mutate-rerun-1")
    assert compared.returncode == 0 and compared.stdout.count("` | 1 | 1 | 0 |") == 2


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("", "no ratio is given, since test_it.test_it failed"),
        ("--tileref-no-cache", "leave out --tileref-no-cache"),
        ("--tileref-jobs 2", "write --tileref-jobs=2"),
    ],
)
def test_a_pytest_command_that_would_mislead_gets_no_figure(project, words, cause):
    project.tests("def test_it(): assert False")
    done = benchmark_pytest(project, "--backend cpu", *words.split())
    assert done.returncode == 1 and cause in done.stderr and "|" not in done.stdout


def test_a_mutant_that_only_one_run_detects_is_named(tmp_path):
    for name, statuses in {"a": ("killed", "killed"), "b": ("trapped", "survived")}.items():
        mutants = [{"id": f"case/mutator/{i}", "status": each} for i, each in enumerate(statuses)]
        (tmp_path / name).mkdir()
        (tmp_path / name / "receipt.json").write_text(json.dumps({"cases": [{"mutants": mutants}]}))
    done = benchmark("verdicts", tmp_path / "a", tmp_path / "b")
    assert done.returncode == 1
    assert "case/mutator/1 is killed, but survived" in done.stderr
    assert "case/mutator/0" not in done.stderr


def test_runs_with_no_mutant_do_not_agree(tmp_path):
    (tmp_path / "receipt.json").write_text(json.dumps({"cases": []}))
    done = benchmark("verdicts", tmp_path, tmp_path)
    assert done.returncode == 1 and "has no mutant to compare" in done.stderr


def test_rounds_alternate_and_none_is_dropped():
    turns = iter([1, 2, 3, 4, 500, 6])
    results = play({"a": lambda: next(turns), "b": lambda: next(turns)}, rounds=3)
    assert results == {"a": [1, 4, 500], "b": [2, 3, 6]}
    assert spread(results["a"]) == "4.00 (1.00 to 500)"
