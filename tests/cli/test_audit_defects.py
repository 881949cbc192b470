"""The defects that `audit` finds in a kernel, and the domains and tolerances that define them."""

import json
import re

import pytest
from harness import ROOT

# out = BODY(x, w), by pointers and a mask.
PAIRWISE = """\
!run = tile<16xf32>
!lanes = tile<16xi32>
!mask = tile<16xi1>
!at = tile<16xptr<f32>>
cuda_tile.module @m {
  entry @pairwise(%xs: tile<ptr<f32>>, %ws: tile<ptr<f32>>, %out: tile<ptr<f32>>, %n: tile<i32>) {
    %block, %by, %bz = get_tile_block_id : tile<i32>
    %c16 = constant <i32: 16> : tile<i32>
    %first = muli %block, %c16 : tile<i32>
    %first1 = reshape %first : tile<i32> -> tile<1xi32>
    %firsts = broadcast %first1 : tile<1xi32> -> !lanes
    %lane = iota : !lanes
    %i = addi %firsts, %lane : !lanes
    %n1 = reshape %n : tile<i32> -> tile<1xi32>
    %ns = broadcast %n1 : tile<1xi32> -> !lanes
    %live = cmpi less_than %i, %ns, signed : !lanes -> !mask
    %zero = constant <f32: 0.0> : !run
POINTERS
    %x, %t0 = load_ptr_tko weak %xs_at, %live : !at, !mask -> !run, token
    %w, %t1 = load_ptr_tko weak %ws_at, %live : !at, !mask -> !run, token
    BODY
    %t2 = store_ptr_tko weak %out_at, %y, %live : !at, !run, !mask -> token
    return
  }
}
""".replace(
    "POINTERS",
    "\n".join(
        f"    %{name}1 = reshape %{name} : tile<ptr<f32>> -> tile<1xptr<f32>>\n"
        f"    %{name}16 = broadcast %{name}1 : tile<1xptr<f32>> -> !at\n"
        f"    %{name}_at = offset %{name}16, %i : !at, !lanes -> !at"
        for name in ("xs", "ws", "out")
    ),
)
CASE = """\
version: 1
kernel: k.mlir
reference: {python: "refs.py:answer"}
tolerance: {rtol: 1e-5, atol: 1e-6}
params: {n: 32}
args:
  - {name: x, type: f32, shape: [n]}
  - {name: w, type: f32, shape: [n]}
  - {name: out, type: f32, shape: [n], role: out}
  - {name: n, type: i32}
grid: ["cdiv(n, 16)"]
domain:
  n: [1, 100]
  x: [-8, 8]
  w: [-8, 8]
inputs:
  - {name: usual}
"""
PRODUCT = "%y = mulf %x, %w : !run"
GREATER = """%is = cmpf greater_than ordered %x, %w : !run -> !mask
    %y = select %is, %x, %zero : !mask, !run"""
# With this one alone nothing survives, so the search has only defects to look for.
AUDIT = ("audit", "k.yaml", "--mutator", "store-dropped", "--tries", "120")


def write(tool, body, answer, *edits):
    tool.write("k.mlir", PAIRWISE.replace("BODY", body))
    tool.write("refs.py", f"import numpy as np\ndef answer(x, w):\n    return {answer}\n")
    tool.write("k.yaml", CASE)
    for old, new in edits:
        tool.edit("k.yaml", old, new)


def line_of(tool, text):
    lines = (tool.folder / "k.mlir").read_text().splitlines()
    return next(number for number, line in enumerate(lines, 1) if text in line)


def paste(tool, out):
    """Adds the input of the first defect to the case."""
    item = out.split("k.yaml:\n")[1].split("\n\n")[0]
    tool.write("k.yaml", f"{(tool.folder / 'k.yaml').read_text()}{item}\n")
    return item


def test_a_failing_input_comes_first_with_its_store_and_can_be_pasted(tool):
    write(tool, GREATER, "np.where(x >= w, x, 0)")
    out = tool(*AUDIT, "--write", status=4).out
    assert (tool.folder / "k.yaml").read_text() == CASE
    place = f"k.mlir:{line_of(tool, 'store_ptr')}:"
    heading = re.match(rf"{place}\d+: defect: .*: (out\[0\]: got 0, want \S+) \[fails-input\]", out)
    assert heading
    assert "store_ptr_tko" in out.splitlines()[1]
    assert "params: {n: 1}" in paste(tool, out)
    assert heading[1] in tool("k.yaml", status=4).out


def test_a_correct_kernel_has_no_defect(tool):
    write(tool, GREATER, "np.where(x > w, x, 0)")
    assert "no defect was found (120 tried)" in tool(*AUDIT, "--strict").out


def test_harm_is_a_defect_of_its_own_kind_that_fails_only_a_strict_audit(tool):
    write(tool, PRODUCT, "x * w")
    tool.edit("k.mlir", "%ws_at, %live : !at, !mask", "%ws_at : !at")
    out = tool(*AUDIT).out
    assert re.match(rf"k.mlir:{line_of(tool, '%w, %t1')}:.* past the end of w.*\[stray-read\]", out)
    assert "fails-input" not in out
    tool(*AUDIT, "--strict", status=4)
    paste(tool, out)
    run = tool("k.yaml", "--strict", status=4)
    assert [defect["kind"] for defect in run.report["defects"]] == ["stray-read"]


def test_of_two_stores_the_one_that_wrote_the_wrong_element_is_blamed(tool):
    body = """%y = addf %x, %zero : !run
    %is_tie = cmpf equal ordered %x, %w : !run -> !mask
    %tied = andi %is_tie, %live : !mask
    %others = xori %tied, %live : !mask
    %wrong = store_ptr_tko weak %out_at, %zero, %tied : !at, !run, !mask -> token"""
    write(tool, body, "x")
    tool.edit("k.mlir", "%y, %live", "%y, %others")
    assert tool(*AUDIT, status=4).out.startswith(f"k.mlir:{line_of(tool, '%wrong')}:")


def test_minus_infinity_is_tried_in_several_arrays_at_once_only_where_the_domain_has_it(tool):
    body = """%top = maxf %x, %w : !run
    %below = subf %x, %top : !run
    %y = exp %below : !run"""
    answer = "np.where(x == -np.inf, 0, np.exp(x - np.maximum(x, w)))"
    masked_x = ("x: [-8, 8]", "x: {range: [-8, 8], also: [-.inf]}")
    write(tool, body, answer, masked_x)
    tool(*AUDIT, "--strict")
    write(tool, body, answer, masked_x, ("w: [-8, 8]", "w: {range: [-8, 8], also: [-.inf]}"))
    out = tool(*AUDIT, status=4).out
    assert "got nan, want 0" in out and ".nan" not in out


def test_a_nan_is_put_under_a_zero_weight(tool):
    answer = "np.where(w == 0, 0, x * w)"
    write(tool, PRODUCT, answer)
    tool(*AUDIT)
    write(tool, PRODUCT, answer, ("params:", "pins: [nan]\nparams:"))
    assert "got nan, want 0" in tool(*AUDIT, status=4).out


def test_a_sentinel_is_tried(tool):
    sentinel = ("w: [-8, 8]", "w: {range: [0, 8], also: [-100]}")
    write(tool, PRODUCT, "np.where(w < 0, 0, x * w)", sentinel)
    assert "-100" in paste(tool, tool(*AUDIT, status=4).out)


def test_a_wholly_masked_first_tile_is_tried(tool):
    is_so = "len(x) > 16 and (x[:16] == -np.inf).all() and x[-1] > -np.inf"
    masked = ("x: [-8, 8]", "x: {range: [-8, 8], also: [-.inf]}")
    write(tool, "%y = maxf %x, %w : !run", f"np.maximum(x, w) + ({is_so})", masked)
    tool(*AUDIT, status=4)


def test_no_proof_overlooks_an_infinity_of_the_domain(tool):
    body = "%least = constant <f32: -8.0> : !run\n    %y = maxf %x, %least : !run"
    words = ("k.yaml", "--mutator", "operand-dropped")

    def status():
        mutants = tool(*words, status=None).mutants()
        return [m["status"] for m in mutants if m["location"]["line"] == line_of(tool, "maxf")]

    write(tool, body, "np.maximum(x, -8)")
    assert status() == ["equivalent"]
    tool.edit("k.yaml", "x: [-8, 8]", "x: {range: [-8, 8], also: [-.inf]}")
    assert status() == ["survived"]
    tool("audit", *words, "--write")
    assert status() == ["killed"]


@pytest.mark.parametrize(
    ("value", "is_legal"), [("-.inf", True), (".inf", False), (".nan", False), ("-9", False)]
)
def test_also_admits_only_what_it_names(tool, value, is_legal):
    masked = ("x: [-8, 8]", "x: {range: [-8, 8], also: [-.inf]}")
    data = ("{name: usual}", f"{{name: usual, data: {{x: {{constant: {value}}}}}}}")
    write(tool, "%y = maxf %x, %w : !run", "np.maximum(x, w)", masked, data)
    run = tool("k.yaml", "--mutator", "store-dropped", status=0 if is_legal else 1)
    assert is_legal or "outside the domain [-8, 8] on line 14" in run.err


def test_largest_bounds_the_search_and_leaves_the_default_data_alone(tool):
    body = "%square = mulf %x, %x : !run\n    %y = sqrt %square : !run"

    def input_hash():
        folder = tool("k.yaml", "--mutator", "store-dropped").folder
        return json.loads((folder / "receipt.json").read_text())["cases"][0]["inputs"]

    write(tool, body, "abs(x)", ("  x: [-8, 8]\n", ""))
    unbounded = input_hash()
    assert "got inf" in tool(*AUDIT, status=4).out
    tool.edit("k.yaml", "domain:\n", "domain:\n  largest: 1e19\n")
    tool(*AUDIT)
    assert input_hash() == unbounded


@pytest.mark.parametrize("scaling", ["backward: 2e-6", "least-atol: 2e-7 * x * x"])
def test_a_tolerance_that_follows_the_data_excuses_cancellation_and_no_more(tool, scaling):
    body = """%xx = mulf %x, %x : !run
    %ww = mulf %w, %w : !run
    %y = subf %xx, %ww : !run"""
    wide = ("x: [-8, 8]\n  w: [-8, 8]", "largest: 2000")
    write(tool, body, "x.astype(float) ** 2 - w.astype(float) ** 2", wide)
    tool(*AUDIT, status=4)
    tool.edit("k.yaml", "atol: 1e-6", f"atol: 1e-6, {scaling}")
    tool(*AUDIT)
    tool.edit("k.yaml", "{name: usual}", "{name: far, data: {x: &a {uniform: [999, 1000]}, w: *a}}")
    assert tool("k.yaml", "--mutator", "subtrahend-narrowed").mutants()


# Copies a matrix of at most 8 by 8, under cuTile's ABI.
COPY = """\
!matrix = tensor_view<?x?xf32, strides=[?,1]>
!whole = partition_view<tile=(8x8), !matrix>
cuda_tile.module @m {
  entry @copy(%x: tile<ptr<f32>>, %m: tile<i32>, %n: tile<i32>, %pitch: tile<i32>, %one: tile<i32>,
              %out: tile<ptr<f32>>, %om: tile<i32>, %on: tile<i32>, %op: tile<i32>, %o: tile<i32>) {
    %c0 = constant <i32: 0> : tile<i32>
    %from = make_tensor_view %x, shape = [%m, %n], strides = [%pitch, 1] : tile<i32> -> !matrix
    %to = make_tensor_view %out, shape = [%om, %on], strides = [%op, 1] : tile<i32> -> !matrix
    %source = make_partition_view %from : !whole
    %target = make_partition_view %to : !whole
    %v, %t0 = load_view_tko weak %source[%c0, %c0] : !whole, tile<i32> -> tile<8x8xf32>, token
    %t1 = store_view_tko weak %v, %target[%c0, %c0] : tile<8x8xf32>, !whole, tile<i32> -> token
    return
  }
}
"""
COPY_CASE = """\
version: 1
kernel: k.mlir
abi: cutile
reference: {python: "refs.py:answer"}
params: {m: 4, n: 5, pitch: 5}
args:
  - {name: x, type: f32, shape: [m, n]}
  - {name: out, type: f32, shape: [m, n], role: out}
grid: [1]
domain: {m: [1, 8], n: [1, 8]}
inputs:
  - {name: usual}
"""


@pytest.fixture
def copy(tool):
    tool.write("k.mlir", COPY)
    tool.write("k.yaml", COPY_CASE)
    tool.write("refs.py", "def answer(x):\n    return x\n")
    return tool


def test_a_kernel_that_ignores_a_stride_fails_unless_its_arg_fixes_that(copy):
    copy(*AUDIT, "--strict")
    copy.edit("k.mlir", "[%pitch, 1]", "[%n, 1]")
    assert "strides: {x: [" in paste(copy, copy(*AUDIT, status=4).out)
    copy("k.yaml", status=4)
    copy.write("k.yaml", COPY_CASE.replace("[m, n]}", "[m, n], strides: [n, 1]}"))
    copy(*AUDIT, "--strict")


def test_a_param_that_is_a_stride_is_varied_and_follows_the_sizes(copy):
    copy.edit("k.yaml", "[m, n]", "[m, n], strides: [pitch, 1]")
    copy(*AUDIT, "--strict")
    copy.edit("k.mlir", "[%pitch, 1]", "[%n, 1]")
    assert "got nan" in copy(*AUDIT, status=4).out


def test_once_an_input_gives_strides_no_proof_takes_them_for_dense(copy):
    assert copy("k.yaml", status=None).statuses("stride-as-extent") == set()
    copy.edit("k.yaml", "{name: usual}", "{name: usual, strides: {x: [n, 1]}}")
    assert copy("k.yaml", status=2).statuses("stride-as-extent") == {"survived"}
    copy("audit", "k.yaml", "--write", "--mutator", "stride-as-extent")
    assert copy("k.yaml", status=None).statuses("stride-as-extent") == {"killed"}


@pytest.mark.parametrize(
    ("old", "new", "line", "cause"),
    [
        ("x: [-8, 8]", "x: {also: [.nan]}", 14, "give the pin 'nan'"),
        ("x: [-8, 8]", "x: {also: [n]}", 14, "only constants"),
        ("x: [-8, 8]", "x: {also: -.inf}", 14, "list"),
        ("x: [-8, 8]", "x: {also: [-1], step: 2}", 14, "beside 'step'"),
        ("x: [-8, 8]", "largest: -1", 14, "from 0 up"),
        ("atol: 1e-6", "backward: 2", 4, "below 1"),
        ("atol: 1e-6", "least-atol: 1e-6 * y", 4, "'y'"),
        ("role: out", "role: out, tolerance: {backward: 1e-6}", 9, "only the case's tolerance"),
        ("{name: usual}", "{name: usual, strides: {x: [2]}}", 17, "only an address"),
    ],
)
def test_a_mistake_in_these_keys_is_named_with_its_line(tool, old, new, line, cause):
    write(tool, PRODUCT, "x * w", (old, new))
    assert re.search(rf"k.yaml:{line}:\d+: .*{cause}", tool("list", "k.yaml", status=1).err)


# The whole corpus takes minutes. These have a tolerance, a domain or a reference of each kind.
@pytest.mark.parametrize(
    "case",
    [
        *("learning/least_squares", "learning/grpo", "geometry/kmeans_assign", "blas/hemv"),
        *("transformer/llama_block", "attention/flash_attn", "scan/seg_scan", "view/strided_pad"),
    ],
)
def test_the_original_of_a_built_in_case_passes_its_domain(tool, case):
    words = ("--strict", "--mutator", "store-dropped", "--tries", "100")
    assert "no defect was found" in tool("audit", ROOT / f"kernels/{case}.yaml", *words).out
