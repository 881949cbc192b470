"""Mutants and evidence are described in the words of the front end that made the kernel."""

import re


def texts(run, field):
    return {mutant.get(field) for mutant in run.mutants()}


def test_a_cutile_kernel_is_described_as_its_author_wrote_it(tool):
    tool.copy_example("cutile")
    run = tool("saxpy.yaml", "gcd.yaml", "matmul.yaml", "--backend", "cpu", status=None)
    assert texts(run, "description") >= {
        "ct.bid(0) is always 0",
        "alpha is always 2.5, as in the first launch",
        "what is stored to y passes through bfloat16",
        "the grid has only one block on axis 0",
    }
    evidence = "\n".join(filter(None, texts(run, "evidence")))
    assert "mod divides by zero" in evidence and "tile index" in evidence
    assert not re.search("_tko|view index", evidence)


def test_a_kernel_in_text_is_described_in_the_words_of_tile_ir(tool):
    tool.copy_example("matmul")
    run = tool("matmul.yaml", "--backend", "cpu", status=None)
    assert texts(run, "description") >= {
        "the block id on axis x is always 0",
        "block id y stands for block id x",
        "the grid has only one block on axis x",
    }


def test_an_argument_that_is_named_like_a_type_keeps_its_name(tool):
    tool.copy_example("cutile")
    tool.write("named.py", "def saxpy(i8, f32, alpha):\n    return f32 + alpha * i8\n")
    tool.edit("saxpy.yaml", "refs.py", "named.py")
    for old, new in (("x", "i8"), ("y", "f32")):
        tool.edit("saxpy.yaml", f"name: {old},", f"name: {new},")
        tool.edit("saxpy.yaml", f"  {old}: [", f"  {new}: [")
    run = tool("saxpy.yaml", "--backend", "cpu", status=2)
    assert "what is stored to f32 passes through bfloat16" in texts(run, "description")
    assert "load 4 bytes past the end of i8, in block (2, 0, 0)" in texts(run, "evidence")
