"""The corners of the verdict rules, on kernels small enough to work out by hand."""

import shutil

import harness
import pytest

# out = x * 3, if k is not negative.
KERNEL = """\
cuda_tile.module @m {
  entry @k(%x: tile<ptr<f32>>, %out: tile<ptr<f32>>, %k: tile<i32>) {
    %zero = constant <i32: 0> : tile<i32>
    %three = constant <f32: 3.0> : tile<f32>
    %value, %read = load_ptr_tko weak %x : tile<ptr<f32>> -> tile<f32>, token
    %product = mulf %value, %three : tile<f32>
    %wanted = cmpi greater_than_or_equal %k, %zero, signed : tile<i32> -> tile<i1>
    if %wanted {
      %written = store_ptr_tko weak %out, %product : tile<ptr<f32>>, tile<f32> -> token
    }
    return
  }
}
"""
CASE = """\
version: 1
kernel: triple.mlir
params: {k: 0}
args:
  - {name: x, type: f32, shape: [1]}
  - {name: out, type: f32, shape: [1], role: out}
  - {name: k, type: i32}
grid: [1]
inputs:
  - {name: idle, params: {k: -1}, expect: {out: {values: [~]}}}
  - {name: two, data: {x: {constant: 2}}, expect: {out: {constant: 6}}}
"""
# Trips past the first `few` change nothing.
IDLE_TRIPS = """\
cuda_tile.module @m {
  entry @k(%out: tile<ptr<i32>>, %few: tile<i32>, %many: tile<i32>) {
    %zero = constant <i32: 0> : tile<i32>
    %one = constant <i32: 1> : tile<i32>
    %bound = mini %few, %many signed : tile<i32>
    %total = for %i in (%zero to %bound, step %one) : tile<i32>
        iter_values(%sum = %zero) -> (tile<i32>) {
      %counts = cmpi less_than %i, %few, signed : tile<i32> -> tile<i1>
      %next = select %counts, %i, %sum : tile<i1>, tile<i32>
      continue %next : tile<i32>
    }
    %written = store_ptr_tko weak %out, %total : tile<ptr<i32>>, tile<i32> -> token
    return
  }
}
"""
IDLE_TRIPS_CASE = """\
version: 1
kernel: trips.mlir
params: {few: 3, many: 100000}
args:
  - {name: out, type: i32, shape: [1], role: out}
  - {name: few, type: i32}
  - {name: many, type: i32}
grid: [1]
domain: {few: [1, 100000], many: [1, 100000], require: [few <= many]}
inputs: [{name: three, expect: {out: {constant: 2}}}]
"""
EDITING_REFERENCE = """\
from pathlib import Path

def triple(x):
    path = Path({name!r})
    path.write_text(path.read_text().replace({old!r}, {new!r}))
    return 3 * x
"""


@pytest.fixture
def triple(tool):
    tool.write("triple.mlir", KERNEL)
    tool.write("triple.yaml", CASE)
    return tool


def add(tool, line):
    tool.edit("triple.yaml", "grid:", f"{line}\ngrid:")


def first_with(tool, case, reason):
    return next(m["id"] for m in tool(case).mutants() if m["reason"] == reason)


def waive(tool, mutant):
    """Copies the mutant's built-in case, with that waiver."""
    name = mutant.partition("/")[0]
    for path in (harness.ROOT / "kernels").glob(f"*/{name}.*"):
        shutil.copy(path, tool.folder)
    waiver = f"waivers: [{{mutant: {mutant}, reason: a control}}]"
    return tool.edit(f"{name}.yaml", "\ninputs:", f"\n{waiver}\ninputs:")


def test_one_input_that_rejects_an_idle_kernel_is_enough(triple):
    (case,) = triple("triple.yaml", status=None).report["cases"]
    assert not case["checks_nothing"]


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [("triple.mlir", "3.0", "4.0"), ("triple.yaml", "grid:", "domain: {k: [-1, 0]}\ngrid:")],
)
def test_an_edit_during_a_run_is_not_given_the_old_verdicts(triple, name, old, new):
    triple.write("editor.py", EDITING_REFERENCE.format(name=name, old=old, new=new))
    triple.write("own.mlir", KERNEL)
    head = CASE[: CASE.index("inputs:")].replace("triple.mlir", "own.mlir")
    tail = "reference: {python: 'editor.py:triple'}\ninputs: [{name: a}]"
    first = triple.write("first.yaml", head + tail)
    triple(first, "triple.yaml", "-j1", "--out", "during", status=None)
    assert "(cached)" not in triple("triple.yaml", status=None).err
    assert f"{name} is not the file that was judged" in triple("verify", "during", status=2).out


def test_another_build_of_the_program_does_not_share_verdicts(triple, monkeypatch):
    triple("triple.yaml", status=None)
    assert "(cached)" in triple("triple.yaml", status=None).err
    other = shutil.copy(harness.PROGRAM, triple.folder)
    with open(other, "ab") as program:
        program.write(b"\0")
    monkeypatch.setattr(harness, "PROGRAM", other)
    assert "(cached)" not in triple("triple.yaml", status=None).err


def test_the_tolerance_option_overrides_an_outputs_own_even_if_it_equals_the_cases(triple):
    triple.edit("triple.yaml", "role: out}", "role: out, tolerance: {atol: 1}}")
    words = ("triple.yaml", "--mutator", "constant-perturbed")
    assert triple(*words, status=2).statuses("constant-perturbed") == {"killed", "survived"}
    run = triple(*words, "--tolerance", "exact")
    triple("verify", run.folder, "--replay")


def test_a_proof_that_needs_the_domain_is_not_called_canonical_form(triple):
    triple.edit("triple.yaml", "  - {name: idle,", "# ")
    add(triple, "domain: {k: [0, 9]}")
    forced = triple("triple.yaml", status=None).mutants("branch-forced")
    assert [m["reason"] for m in forced if m["status"] == "equivalent"] == ["ranges"]


def test_a_waived_mutant_runs_even_if_it_has_a_proof(tool):
    proved = first_with(tool, "masked_vadd", "demanded-lanes")
    run = tool(waive(tool, proved))
    assert [m["status"] for m in run.mutants() if m["id"] == proved] == ["waived"]
    assert "is not needed: the mutant is equivalent (demanded-lanes)" in run.out


def test_a_waived_duplicate_runs_and_shares_the_fate_of_its_twin(tool):
    mutants = {mutant["id"]: mutant for mutant in tool("masked_vadd").mutants()}
    duplicate = next(mutant for mutant in mutants.values() if mutant["status"] == "duplicate")
    assert mutants[duplicate["reason"]]["status"] == "killed"
    run = tool(waive(tool, duplicate["id"]), status=2)
    assert f"the waiver of {duplicate['id']} is stale: the mutant is killed" in run.out


def test_a_waiver_of_a_trapped_mutant_is_stale(tool):
    case = waive(tool, first_with(tool, "assert_pass", "assert"))
    assert "is stale: the mutant is trapped" in tool(case, status=2).out


def test_a_waiver_of_harm_that_only_the_interpreter_sees_gets_a_note(tool):
    mutant = first_with(tool, "masked_vadd", "stray-read")
    run = tool(waive(tool, mutant))
    assert f"note: the waiver of {mutant} is not needed: the mutant is trapped" in run.out
    [case] = run.report["cases"]
    assert case["certified"] and not case["stale_waivers"]
    assert [note["mutant"] for note in case["notes"]] == [mutant]
    tool("verify", "reports/latest")


def test_a_mutant_that_is_slow_but_equivalent_is_not_trapped(tool):
    tool.write("trips.mlir", IDLE_TRIPS)
    tool.write("trips.yaml", IDLE_TRIPS_CASE)
    run = tool("trips.yaml", "--mutator", "int-op-replaced")
    assert run.statuses("int-op-replaced") == {"equivalent"}
