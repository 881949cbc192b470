"""Assertions on the doubles of a GPU, whose driver ends the process if it is given a real one."""

import pytest
from harness import ROOT

GUARDED = """\
cuda_tile.module @m {
  entry @guarded(%out: tile<ptr<i32>>, %step: tile<i32>) {
    %zero = constant <i32: 0> : tile<i32>
    %ten = constant <i32: 10> : tile<i32>
    %moves = cmpi greater_than %step, %zero, signed : tile<i32> -> tile<i1>
    assert %moves, "the step is positive" : tile<i1>
    %last = for %i in (%zero to %ten, step %step) : tile<i32>
        iter_values(%before = %zero) -> (tile<i32>) {
      continue %i : tile<i32>
    }
    %written = store_ptr_tko weak %out, %last : tile<ptr<i32>>, tile<i32> -> token
    return
  }
}
"""
GUARDED_CASE = """\
version: 1
kernel: guarded.mlir
params: {step: 4}
args: [{name: out, type: i32, shape: [1], role: out}, {name: step, type: i32}]
grid: [1]
inputs:
  - {name: moving, expect: {out: {constant: 8}}}
  - {name: stalled, params: {step: 0}, expect: {EXPECT}}
"""
CASES = ROOT / "tests/cuda/assertions"


@pytest.fixture
def gpu(gpu):
    """Also requires that no launch faulted or held an `assert`."""
    log = gpu.folder / "log"
    gpu.environment["DOUBLE_LOG"] = str(log)
    yield gpu
    events = {line.split()[0] for line in log.read_text().splitlines()}
    assert "launch" in events and not events & {"trap", "real-assert"}


@pytest.mark.parametrize("way", [(), ("--no-schemata",)])
def test_no_assertion_traps_on_the_gpu_when_it_fails_as_it_should(gpu, way):
    words = ("--mutator", "assert-inverted", "--mutator", "compare-*", "--mutator", "store-dropped")
    run = gpu("assert_pass", "assert_fail", "--backend", "both", *words, *way)
    assert {"assert", "assert-missing"} <= {m["reason"] for m in run.mutants()}
    assert run.report["disagreements"] == 0


def guarded_case(gpu, expect):
    gpu.write("guarded.mlir", GUARDED)
    return gpu.write("guarded.yaml", GUARDED_CASE.replace("EXPECT", expect))


def test_an_expected_assertion_may_guard_a_loop_that_would_not_end(gpu):
    words = ("--backend", "both", "--mutator", "assert-inverted", "--mutator", "store-dropped")
    run = gpu(guarded_case(gpu, "assert: true"), *words)
    assert run.statuses("store-dropped") == {"killed"}


def test_an_original_whose_assertion_fails_unexpectedly_is_rejected(gpu):
    run = gpu(guarded_case(gpu, "out: {constant: 0}"), "--backend", "cuda", status=4)
    assert "on the GPU: assert: the step is positive" in run.out


def test_an_original_whose_expected_assertion_holds_is_rejected(gpu):
    path = guarded_case(gpu, "assert: true")
    gpu.edit("guarded.yaml", "step: 0", "step: 1")
    assert "on the GPU: assert-missing" in gpu(path, "--backend", "cuda", status=4).out


@pytest.mark.parametrize("name", ["nested", "lock", "sequence"])
def test_what_an_assertion_guards_is_not_done(gpu, name):
    words = ("--backend", "both", "--mutator", "assert-inverted")
    run = gpu(CASES / f"{name}.yaml", *words)
    assert {(m["status"], m["reason"]) for m in run.mutants()} == {("trapped", "assert")}
    assert run.report["disagreements"] == 0


def test_exec_reports_the_originals_assertion(gpu):
    path = guarded_case(gpu, "out: {constant: 0}")
    run = gpu("exec", path, "--backend", "cuda", "--out", "outputs", status=4)
    assert "input 'stalled': assert: the step is positive" in run.err
