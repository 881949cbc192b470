"""The search for inputs, the tolerance window, and --write."""

import json
import re

import pytest

THRESHOLD = """\
!view = !cuda_tile.partition_view<tile=(64), tensor_view<64xi32, strides=[1]>>
cuda_tile.module @m {
  entry @below(%x: tile<ptr<i32>>, %out: tile<ptr<i32>>) {
    %c0 = constant <i32: 0> : tile<i32>
    %xt = make_tensor_view %x, shape = [64], strides = [1] : tensor_view<64xi32, strides=[1]>
    %xv = make_partition_view %xt : !view
    %v, %t0 = load_view_tko weak %xv[%c0] : !view, tile<i32> -> tile<64xi32>, token
    %limit = constant <i32: 90001> : tile<64xi32>
    %is = cmpi less_than %v, %limit, signed : tile<64xi32> -> tile<64xi1>
    %flag = exti %is unsigned : tile<64xi1> -> tile<64xi32>
    %ot = make_tensor_view %out, shape = [64], strides = [1] : tensor_view<64xi32, strides=[1]>
    %ov = make_partition_view %ot : !view
    %t1 = store_view_tko weak %flag, %ov[%c0] : tile<64xi32>, !view, tile<i32> -> token
    return
  }
}
"""
THRESHOLD_CASE = {
    "version": 1,
    "kernel": "below.mlir",
    "reference": {"python": "below.py:below"},
    "args": [
        {"name": "x", "type": "i32", "shape": [64]},
        {"name": "out", "type": "i32", "shape": [64], "role": "out"},
    ],
    "grid": [1],
    "inputs": [{"name": "wide", "data": {"x": {"uniform": [-1000000, 1000000]}}}],
}


@pytest.fixture
def softmax(tool):
    tool.copy_example("softmax")
    return tool


@pytest.fixture
def threshold(tool):
    tool.write("below.mlir", THRESHOLD)
    tool.write("below.py", "def below(x):\n    return (x < 90001).astype('int32')\n")
    tool.write("below.json", json.dumps(THRESHOLD_CASE, indent=2))
    return tool


def test_written_inputs_and_the_suggested_tolerance_certify_a_weak_case(softmax):
    out = softmax("audit", "weak.yaml", "--write").out
    assert "no input was found" not in out
    blamed_on_tolerance = set(re.findall(r"  id: (\S+)", out))
    run = softmax("weak.yaml", status=2 if blamed_on_tolerance else 0)
    assert {m["id"] for m in run.mutants() if m["status"] == "survived"} == blamed_on_tolerance
    (suggested,) = re.findall(r"--tolerance (\S+)", out)
    softmax("weak.yaml", "--tolerance", suggested)
    (tolerance,) = re.findall(r"tolerance: {.*}", out)
    text = (softmax.folder / "weak.yaml").read_text()
    softmax.write("weak.yaml", re.sub(r"tolerance: {.*}", tolerance, text))
    assert softmax("weak.yaml").report["certified"]


def test_an_audit_is_deterministic_and_only_writes_when_asked(softmax):
    before = (softmax.folder / "weak.yaml").read_bytes()
    assert softmax("audit", "weak.yaml", "-j1").out == softmax("audit", "weak.yaml", "-j4").out
    assert (softmax.folder / "weak.yaml").read_bytes() == before


def test_a_boundary_that_no_input_meets_is_a_survivor_until_audit_finds_it(threshold):
    words = ("below.json", "--mutator", "compare-boundary")
    assert [(m["status"], m["reason"]) for m in threshold(*words, status=2).mutants()] == [
        ("survived", "not-infected")
    ]
    assert "90001" in threshold("audit", *words, "--write").out
    assert threshold(*words).statuses("compare-boundary") == {"killed"}
    assert len(json.loads((threshold.folder / "below.json").read_text())["inputs"]) == 2


def test_the_search_stays_in_the_domain(threshold):
    threshold.write("below.json", json.dumps({**THRESHOLD_CASE, "domain": {"x": [-1e6, 1e6]}}))
    out = threshold("audit", "below.json", "--write").out
    assert "0 of" not in out
    threshold("below.json")


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("\n", "\r\n"),
        ("# The usual", "\ufeff# Café: the usual"),
        ("}}}\n", "}}}"),
        ("}}}\n", "}}}  # why\n\n# Nothing is waived.\nwaivers: []\n"),
        ("inputs:\n  - ", "inputs:\n# first\n- "),
        ("  - {name: small, data: {x: {uniform: [0, 1]}}}", "    -\n      name: small"),
        ("  - {name: small, data: {x: {uniform: [0, 1]}}}", "  [{name: small}, ]  # end"),
    ],
)
def test_writing_only_inserts(softmax, old, new):
    path = softmax.folder / "weak.yaml"
    before = path.read_bytes().replace(old.encode(), new.encode())
    assert before != path.read_bytes()
    path.write_bytes(before)
    softmax("audit", "weak.yaml", "--write", "--mutator", "*-mask-dropped")
    after = path.read_bytes()
    assert len(after) > len(before)
    assert any(
        after.startswith(before[:i]) and after.endswith(before[i:]) for i in range(len(after))
    )
    assert (b"\r\n" in before) == (after.count(b"\r\n") == after.count(b"\n"))
    softmax("weak.yaml", "--mutator", "*-mask-dropped")


def test_an_input_that_kills_nothing_of_its_own_is_named(softmax):
    softmax.edit("strong.yaml", "inputs:\n", "inputs:\n  - {name: first, params: {n: 1}}\n")
    softmax.edit(
        "strong.yaml", "  - {name: large,", "  - {name: copy, params: {n: 1}}\n  - {name: large,"
    )
    idle = re.findall(r"input '([\w-]+)' kills nothing", softmax("audit", "strong.yaml").out)
    assert "copy" in idle
    every = [each["name"] for each in softmax("strong.yaml").report["cases"][0]["inputs"]]
    softmax("strong.yaml", *(f"--input={name}" for name in every if name not in idle))


def test_a_wrong_waiver_is_found_out(softmax):
    (mutant,) = softmax("list", "weak.yaml", "--mutator", "store-mask-dropped").out.split()
    text = (softmax.folder / "weak.yaml").read_text()
    softmax.write("weak.yaml", f"{text}waivers: [{{mutant: {mutant}, reason: wishful}}]\n")
    assert "waived, but a new input kills it" in softmax("audit", "weak.yaml").out


def test_an_input_on_which_the_original_fails_does_not_count(softmax):
    # The kernel has one tile, so this domain promises too much.
    softmax.edit("weak.yaml", "n: [1, 128]", "n: [1, 300]")
    assert "[fails-input]" in softmax("audit", "weak.yaml", "--write", status=4).out
    assert softmax("weak.yaml", status=None).report["cases"][0]["baseline"] == "accepted"


@pytest.mark.parametrize(
    ("trouble", "cause", "goes_on"),
    [
        ("raise ValueError('too large')", "raised ValueError", True),
        ("return x[:1]", "with shape", True),
        ("os.abort()", "killed by signal 6", False),
        ("os.kill(os.getpid(), 15)", "killed by signal 15", False),
        ("time.sleep(600)", "did not answer", False),
    ],
)
def test_a_reference_that_fails_on_a_legal_input_is_an_error(threshold, trouble, cause, goes_on):
    body = f"    if (x == x[0]).all():\n        {trouble}\n    return"
    threshold.edit("below.py", "    return", body)
    threshold.edit("below.py", "def ", "import os, time\ndef ")
    if "sleep" in trouble:
        threshold.edit("below.json", '"below.py:below"', '"below.py:below", "timeout": 5')
    out = threshold("audit", "below.json", "--mutator", "compare-boundary", status=1).out
    assert re.search(r"below.json:\d+:\d+: error: the reference failed on \d+ of the inputs", out)
    assert cause in out
    assert ("the search ended there" not in out) == goes_on
    assert "new inputs kill 1" in out or not goes_on


def test_a_spent_budget_is_said(softmax):
    assert "budget" in softmax("audit", "weak.yaml", "--budget", "0", status=2).out


def test_a_narrowed_audit_calls_no_input_idle(softmax):
    assert "kills nothing" not in softmax("audit", "strong.yaml", "--mutator", "store-dropped").out


def test_each_kind_of_data_keeps_an_input_of_full_size(softmax):
    words = ("weak.yaml", "--mutator", "softmax-no-max-subtract")
    items = re.findall(r"- \{name: \w+-([\w-]+),(.*)", softmax("audit", *words).out)
    (kind, reduced), (same_kind, full) = items
    assert kind == same_kind
    assert "params: {n: 1}" in reduced and "params" not in full
