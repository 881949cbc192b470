"""A signal or the budget ends work that would take hours, and no verdict comes of that work."""

import json
import re
import signal

import pytest
from harness import wait_until_busy

# Each block takes the sines of so many tiles, if `is_slow` is set, and then stores a 1.
KERNEL = """\
!i = tile<i32>
!t = tile<65536xf64>
cuda_tile.module @m { entry @k(%out: tile<ptr<i32>>, %trips: !i, %is_slow: !i) {
  %zero = constant <i32: 0> : !i
  %one = constant <i32: 1> : !i
  %x, %y, %z = get_tile_block_id : !i
  %slow = cmpi not_equal %is_slow, %zero, signed : !i -> tile<i1>
  if %slow {
    %start = constant <f64: 1.0> : !t
    %end = for %i in (%zero to %trips, step %one) : !i iter_values(%v = %start) -> (!t) {
      %next = sin %v : !t
      continue %next : !t
    }
    %first = extract %end[%zero] : !t -> tile<1xf64>
    print_tko "%g", %first : tile<1xf64> -> token
  }
  %at = offset %out, %x : tile<ptr<i32>>, !i -> tile<ptr<i32>>
  %done = store_ptr_tko weak %at, %one : tile<ptr<i32>>, !i -> token
  return
} }
"""
CASE = """\
version: 1
kernel: slow.mlir
params: {trips: 900, is_slow: 1}
grid: [2000]
args:
  - {name: out, type: i32, shape: [2000], role: out}
  - {name: trips, type: i32}
  - {name: is_slow, type: i32}
inputs: [{name: only, expect: {out: {constant: 1}}}]
"""
NO_LIMIT = "--work-limit=0"


@pytest.fixture
def slow(tool):
    tool.write("slow.mlir", KERNEL)
    tool.write("slow.yaml", CASE)
    return tool


def interrupt(tool, *words):
    with tool.start(*words) as process:
        try:
            wait_until_busy(process)
            process.send_signal(signal.SIGINT)
            out, err = process.communicate(timeout=60)
        finally:
            process.kill()
    assert process.returncode == 130, out + err
    return out + err


def stop(tool, how, *words):
    """Returns the only case of the report, which has not been cached. `verify` may only
    object that nothing was judged."""
    if how == "budget":
        tool(*words, "--budget=0.3", status=2)
    else:
        interrupt(tool, *words)
    report = json.loads((tool.folder / "reports/latest/report.json").read_text())
    assert (report["interrupted"], report["certified"]) == (how == "interrupted", False)
    assert not [path for path in tool.folder.glob("cache/verdicts/**/*") if path.is_file()]
    verified = tool("verify", "reports/latest", status=None)
    assert verified.status == 0 or re.search("judged no mutant.*: 1 difference", verified.out, re.S)
    [case] = report["cases"]
    return case


def assert_nothing_is_judged(case, how):
    assert case["baseline"] == "skipped"
    assert {(mutant["status"], mutant["reason"]) for mutant in case["mutants"]} == {
        ("skipped", how)
    }


either_way = pytest.mark.parametrize("how", ["budget", "interrupted"])


@either_way
def test_an_original_that_is_cut_short_is_neither_accepted_nor_rejected(slow, how):
    assert_nothing_is_judged(stop(slow, how, "slow.yaml", NO_LIMIT), how)


@either_way
def test_a_mutant_that_is_cut_short_is_skipped(slow, how):
    slow.edit("slow.yaml", "is_slow: 1", "is_slow: 0")
    case = stop(slow, how, "slow.yaml", "--mutator=compare-negated", "-j1")
    assert [(mutant["status"], mutant["reason"]) for mutant in case["mutants"]] == [
        ("skipped", how)
    ]


@pytest.mark.parametrize("words", [("audit",), ("usual",), ("exec", "--out", "arrays")])
def test_a_signal_ends_the_original_of_every_command(slow, words):
    said = interrupt(slow, *words, "slow.yaml")
    assert "fails" not in said and not (slow.folder / "arrays").exists()


def test_a_signal_ends_a_replay(slow):
    """The receipt is made to claim that the slow original was accepted."""
    slow("slow.yaml", "--work-limit=1000", status=4)
    slow.edit("reports/latest/receipt.json", '"rejected"', '"accepted"')
    interrupt(slow, "verify", "reports/latest", "--replay", NO_LIMIT)


@either_way
def test_a_built_in_reference_is_cut_short(slow, how):
    slow.write(
        "rainbow.yaml",
        CASE.replace("is_slow: 1", "is_slow: 0, n: 1000000, rounds: 1000000, k1: 1, k2: 2, k3: 3")
        .replace("args:", "reference: rainbow\nargs:\n  - {name: x, type: i32, shape: [n]}")
        .replace("[2000], role", "[n], role")
        .replace(", expect: {out: {constant: 1}}", ""),
    )
    slow.edit("slow.mlir", "(%out:", "(%in: tile<ptr<i32>>, %out:")
    assert_nothing_is_judged(stop(slow, how, "rainbow.yaml"), how)


def test_the_budget_ends_a_python_reference_that_never_reads_its_input(tool):
    tool.copy_example("softmax")
    tool.write("refs.py", "import time\ntime.sleep(36000)")
    reference = 'reference: {python: "refs.py:softmax", timeout: 36000}'
    tool.edit("weak.yaml", "reference: softmax", reference)
    assert_nothing_is_judged(stop(tool, "budget", "weak.yaml"), "budget")


def test_the_budget_ends_a_compile(gpu):
    gpu.environment["DOUBLE_TROUBLE"] = "hang"
    assert_nothing_is_judged(stop(gpu, "budget", "strong.yaml", "--backend=cuda"), "budget")
