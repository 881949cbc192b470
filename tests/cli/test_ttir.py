"""Triton's TTIR, wherever the program reads a kernel."""

import pytest
from harness import ROOT

KERNEL = (ROOT / "tests/triton/shift.ttir").read_text()


def test_init_writes_a_case_that_judges_the_file_at_its_own_lines(tool):
    tool.write("shift.ttir", KERNEL)
    tool.write("shift.yaml", tool("init", "shift.ttir").out)
    tool.write("refs.py", 'def shift(x, n, bias):\n    return {"out": (x + bias) >> 2}')
    run = tool("shift.yaml", "--mutator=shri-always-logical")
    [mutant] = run.mutants()
    assert mutant["status"] == "killed" and "%sum" in mutant["description"]
    assert (mutant["location"]["file"], mutant["location"]["line"]) == ("shift.ttir", 18)
    assert "as Tile IR" in run.out


def test_each_form_that_convert_writes_has_the_same_mutants(tool):
    tool.write("shift.ttir", KERNEL)
    case = tool("init", "shift.ttir").out
    tool.write("refs.py", "def shift(x, n, bias): pass")
    listings = []
    for name, *options in [["copy.mlir"], ["generic.mlir", "--generic"], ["copy.tileirbc"]]:
        tool("convert", *options, "shift.ttir", "-o", name)
        tool.write("shift.yaml", case.replace("shift.ttir", name))
        listings.append([line.split()[0] for line in tool("list", "shift.yaml").out.splitlines()])
    tool.write("shift.yaml", case)
    own = [line.split()[0] for line in tool("list", "shift.yaml").out.splitlines()]
    assert len(own) > 20 and listings == [own] * 3


def test_an_op_with_no_counterpart_is_refused_by_name_and_line(tool):
    tool.write("shift.ttir", KERNEL.replace("arith.shrsi", "arith.rotate"))
    error = tool("convert", "shift.ttir", "-o", "shift.mlir", status=1).err
    assert "shift.ttir:18:15: error: Triton's op 'arith.rotate' has no counterpart" in error


@pytest.mark.parametrize(
    "indices, axis, cause", [("8192x1", 0, "is too large"), ("4x1", 1, "tt.gather")]
)
def test_a_gather_that_cannot_be_built_is_refused_at_its_line(tool, indices, axis, cause):
    source, result = "tensor<8192x1xi32>", f"tensor<{indices}xi32>"
    lines = [
        "tt.func public @k() {",
        f"  %x = arith.constant dense<1> : {source}",
        f"  %i = arith.constant dense<0> : {result}",
        f"  %y = tt.gather %x[%i] {{axis = {axis} : i32}} : ({source}, {result}) -> {result}",
        "  tt.return",
        "}",
    ]
    tool.write("k.ttir", "\n".join(lines))
    error = tool("convert", "k.ttir", "-o", "k.mlir", status=1).err
    assert "k.ttir:4:8: error: " in error and cause in error
