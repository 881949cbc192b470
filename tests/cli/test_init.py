"""`init` prints a case file that loads, and that agrees with the examples' own cases."""

import re

import pytest
from harness import ROOT

KERNELS = sorted([*ROOT.glob("kernels/*/*.mlir"), *ROOT.glob("examples/cutile/*.tileirbc")])
CUTILE = ROOT / "examples/cutile"
ARG = re.compile(r"^  - \{name: (\w+), type: (\w+)(.*)", re.MULTILINE)


def args(text):
    """The name, type and role of each arg. A scalar has no role."""
    found = []
    for name, type_name, rest in ARG.findall(text):
        role = re.search(r"role: (\w+)", rest)
        found.append((name, type_name, role[1] if role else "in" if "shape:" in rest else None))
    return found


def without_reference(text):
    """The case with inputs that only expect the kernel to finish."""
    text = re.sub(r"^reference:.*", "", text, flags=re.MULTILINE)
    return re.sub(r"\{name: (ragged|whole-tiles)", r'\g<0>, expect: {stdout: ""}', text)


def module(parameters, body="", name="k"):
    return f"cuda_tile.module @m {{\n entry @{name}({parameters}) {{\n{body}\n return\n }}\n}}\n"


def test_every_kernel_gets_a_case_that_loads_with_legal_inputs(tool):
    assert len(KERNELS) > 100
    for number, kernel in enumerate(KERNELS):
        started = tool("init", kernel, status=None)
        entries = re.search(r"it has: (.*)\)", started.err)
        for entry in entries[1].split(", ") if entries else ():
            started = tool("init", kernel, entry)
        assert started.status == 0, started.err
        tool.write(f"cases/k{number}.yaml", started.out)
        tool.write("run.yaml", without_reference(started.out))
        ran = tool("exec", "run.yaml", "--out", "arrays", "--backend", "cpu", status=None)
        # A guess may make the kernel fault, which is status 4, but the file is never refused.
        assert ran.status in (0, 4), f"{kernel}\n{ran.err}"
    tool("list", "cases", "--mutator", "store-dropped")


@pytest.mark.parametrize("case", sorted(CUTILE.glob("*.yaml")), ids=lambda path: path.stem)
def test_types_and_roles_are_those_of_the_written_case(tool, case):
    written = case.read_text()
    text = tool("init", CUTILE / re.search(r"^kernel: (\S+)", written, re.MULTILINE)[1]).out
    if "launches:" in written:
        assert "FILL IN: a list of arrays" in text
    else:
        assert [arg[1:] for arg in args(text)] == [arg[1:] for arg in args(written)]


@pytest.mark.parametrize(
    "kernel, lines",
    [
        (
            "examples/matmul/matmul.mlir",
            [
                "{name: a, type: f16, shape: [m, k]}",
                "{name: b, type: f16, shape: [k, n]}",
                "{name: c, type: f32, shape: [m, n], role: out}",
                'grid: ["cdiv(m, 32)", "cdiv(n, 32)"]',
            ],
        ),
        ("examples/softmax/softmax.mlir", ["shape: [n], role: out", "grid: [1]", "n: [1, 128]"]),
        ("examples/cutile/hash32.13.1.tileirbc", ["shape: [n], role: out", 'grid: ["cdiv(n, ']),
        ("examples/cutile/transpose.tileirbc", ["shape: [n, n2]}", "shape: [n2, n], role: out"]),
        ("examples/cutile/embedding.tileirbc", ["x2: [0, n - 1]"]),
    ],
)
def test_shapes_and_the_grid_follow_views_and_masks(tool, kernel, lines):
    text = tool("init", ROOT / kernel).out
    assert [line for line in lines if line not in text] == []


def test_a_case_needs_only_its_reference_to_be_accepted(tool):
    tool.write("matmul.yaml", tool("init", CUTILE / "matmul.13.3.tileirbc").out)
    tool.write("refs.py", "def matmul(x, x2):\n    return x.astype(float) @ x2.astype(float)\n")
    run = tool("matmul.yaml", "--mutator", "store-dropped")
    assert run.report["cases"][0]["baseline"] == "accepted"


def test_the_first_input_is_ragged_and_its_sizes_differ(tool):
    text = tool("init", ROOT / "examples/matmul/matmul.mlir").out
    m, k, n = (int(re.search(rf"^  {name}: (\d+)$", text, re.MULTILINE)[1]) for name in "mkn")
    assert m > 32 and n > 32 and k > 16
    assert m % 32 and n % 32 and k % 16
    assert len({m, k, n}) == 3


@pytest.mark.parametrize(
    "axes, expected",
    [
        ("1l0_2i16t1", "n2: {range: [16, 65535], step: 16}"),
        ("1s4_2t1", "shape: [4, n]}"),
        ("1v8_2t1", 'strides: ["cdiv(n2, 8) * 8", 1]'),
        ("1t1", "strides: [1, n]"),
        ("1t64_2t1", "n2: [1, 64]"),
    ],
)
def test_the_symbol_gives_the_specialisation(tool, axes, expected):
    parameters = "%p: tile<ptr<f32>>, " + ", ".join(f"%{i}: tile<i32>" for i in range(4))
    tool.write("k.mlir", module(parameters, name=f"k_Kt2_A2f32_{axes}"))
    text = tool("init", "k.mlir").out
    assert expected in text
    tool("exec", tool.write("k.yaml", without_reference(text)), "--out", "arrays")


def test_an_assumption_becomes_the_domain(tool):
    body = "%a = assume bounded<20, 100>, %n : tile<i32>\n%b = assume div_by<8>, %a : tile<i32>"
    text = tool("init", tool.write("k.mlir", module("%n: tile<i32>", body))).out
    assert "n: {range: [20, 100], step: 8}" in text
    assert "n: 24 " in text


def test_a_pointer_is_followed_through_a_loop(tool):
    body = """
        %zero = constant <i32: 0> : tile<i32>
        %one = constant <i32: 1> : tile<i32>
        %ends:2 = for %i in (%zero to %n, step %one) : tile<i32> iter_values(%p = %from, %q = %to)
                -> (tile<ptr<f32>>, tile<ptr<f32>>) {
          %v, %t0 = load_ptr_tko weak %p : tile<ptr<f32>> -> tile<f32>, token
          %t1 = store_ptr_tko weak %q, %v : tile<ptr<f32>>, tile<f32> -> token
          %p1 = offset %p, %one : tile<ptr<f32>>, tile<i32> -> tile<ptr<f32>>
          %q1 = offset %q, %one : tile<ptr<f32>>, tile<i32> -> tile<ptr<f32>>
          continue %p1, %q1 : tile<ptr<f32>>, tile<ptr<f32>>
        }"""
    tool.write("k.mlir", module("%from: tile<ptr<f32>>, %to: tile<ptr<f32>>, %n: tile<i32>", body))
    text = tool("init", "k.mlir").out
    assert args(text) == [("from", "f32", "in"), ("to", "f32", "out"), ("n", "i32", None)]
    assert text.count("FILL IN: the shape") == 2


def test_a_size_is_seen_through_the_arithmetic_that_nvcc_leaves(tool):
    body = """
        %zero = constant <i32: 0> : tile<i32>
        %is_first = cmpi equal %zero, %zero, unsigned : tile<i32> -> tile<i1>
        %factor = exti %is_first unsigned : tile<i1> -> tile<i32>
        %term = muli %factor, %n : tile<i32>
        %size = addi %zero, %term : tile<i32>
        %view = make_tensor_view %x, shape = [%size], strides = [1]
            : tile<i32> -> tensor_view<?xf32, strides=[1]>"""
    tool.write("k.mlir", module("%x: tile<ptr<f32>>, %n: tile<i32>", body))
    assert "{name: x, type: f32, shape: [n]}" in tool("init", "k.mlir").out


def test_too_many_parameters_are_refused(tool):
    tool.write("k.mlir", module(", ".join(f"%p{i}: tile<i32>" for i in range(257))))
    assert "limit of 256" in tool("init", "k.mlir", status=1).err


def test_odd_paths_and_names_still_load(tool):
    path = tool.write('é: "#,\n.mlir', module("%a.b: tile<f32>, %require: tile<ptr<i8>>"))
    tool("exec", tool.write("k.yaml", without_reference(tool("init", path).out)), "--out", "arrays")


def test_one_of_several_entries_must_be_named(tool):
    tool.write("k.mlir", module("").replace("entry", "entry @other() {\n return\n }\n entry"))
    refused = tool("init", "k.mlir", status=1)
    assert "other, k" in refused.err
    assert refused.out == ""
    assert "entry: other\n" in tool("init", "k.mlir", "other").out
    tool("init", "k.mlir", "absent", status=1)


def test_no_reference_is_run(tool):
    tool.write("refs.py", "open('ran', 'w')\n")
    tool("init", ROOT / "examples/softmax/softmax.mlir")
    assert not (tool.folder / "ran").exists()


def test_a_factor_that_bounds_nothing_is_a_stride_and_spans_a_row(tool):
    body = """
        %row, %y, %z = get_tile_block_id : tile<i32>
        %skipped = muli %row, %pitch : tile<i32>
        %start = offset %out, %skipped : tile<ptr<i32>>, tile<i32> -> tile<ptr<i32>>
        %zero = constant <i32: 0> : tile<i32>
        %one = constant <i32: 1> : tile<i32>
        for %i in (%zero to %n, step %one) : tile<i32> {
          %at = offset %start, %i : tile<ptr<i32>>, tile<i32> -> tile<ptr<i32>>
          %t = store_ptr_tko weak %at, %row : tile<ptr<i32>>, tile<i32> -> token
        }"""
    tool.write("k.mlir", module("%out: tile<ptr<i32>>, %pitch: tile<i32>, %n: tile<i32>", body))
    text = tool("init", "k.mlir").out
    assert "shape: [blocks, n], role: out" in text and "pitch: n  # a stride" in text


@pytest.mark.parametrize(
    "file, advice",
    [
        ("examples/softmax/softmax.mlir", "`tileref-mutate init`"),
        ("examples/cutile/saxpy.tileirbc", "`tileref-mutate init`"),
        ("tests/triton/shift.ttir", "`tileref-mutate init`"),
        ("examples/pytest-project/test_weak.py", "`pytest --tileref-mutate`"),
    ],
)
def test_a_file_in_the_place_of_a_case_is_told_its_own_command(tool, file, advice):
    assert advice in tool(ROOT / file, status=1).err
