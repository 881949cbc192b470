"""Mutants and evidence are described in the words of the front end that made the kernel."""

import json
import re

import pytest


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


# What nvcc 13.4 makes of `for (int t = 0; t < n / 2 + n / 3; ++t) view.store(1, t);`. The extent of
# the view is picked in its header.
LOOP = """
#file = #cuda_tile.di_file<"fill.cu" in "">
#unit = #cuda_tile.di_compile_unit<file = #file>
#fill = #cuda_tile.di_subprogram<file = #file, line = 1, name = "fill", linkageName = "fill",
  compileUnit = #unit, scopeLine = 1>
#for = #cuda_tile.di_loc<loc("fill.cu":2:5) in #fill>
#store = #cuda_tile.di_loc<loc("fill.cu":3:9) in #fill>
#header = #cuda_tile.di_loc<loc("/cuda/include/crt/cuda_tile.h":689:1) in #fill>
#extent = loc(callsite(#header at #store))
cuda_tile.module @kernels {
  entry @fill(%out: tile<ptr<i32>>, %n: tile<i32>) {
    %0 = constant <i32: 0> : tile<i32> loc(#for)
    %1 = constant <i32: 1> : tile<i32> loc(#for)
    %2 = constant <i32: 2> : tile<i32> loc(#for)
    %3 = constant <i32: 3> : tile<i32> loc(#for)
    %4 = divi %n, %2 signed : tile<i32> loc(#for)
    %5 = divi %n, %3 signed : tile<i32> loc(#for)
    %6 = addi %4, %5 : tile<i32> loc(#for)
    loop iter_values(%7 = %0, %8 = %1) : tile<i32>, tile<i32> {
      %9 = cmpi not_equal %8, %0, signed : tile<i32> -> tile<i1> loc(#for)
      %10 = if %9 -> (tile<i32>) {
        yield %7 : tile<i32> loc(#for)
      } else {
        %11 = addi %7, %1 : tile<i32> loc(#for)
        yield %11 : tile<i32> loc(#for)
      } loc(#for)
      %12 = cmpi less_than %10, %6, signed : tile<i32> -> tile<i1> loc(#for)
      if %12 {
        %13 = cmpi equal %0, %0, unsigned : tile<i32> -> tile<i1> loc(#extent)
        %14 = exti %13 unsigned : tile<i1> -> tile<i32> loc(#extent)
        %15 = muli %14, %n : tile<i32> loc(#extent)
        %16 = make_tensor_view %out, shape = [%15], strides = [1]
          : tile<i32> -> tensor_view<?xi32, strides=[1]> loc(#store)
        %17 = make_partition_view %16
          : partition_view<tile=(1), tensor_view<?xi32, strides=[1]>> loc(#store)
        %18 = constant <i32: 1> : tile<1xi32> loc(#store)
        %19 = store_view_tko weak %18, %17[%10] : tile<1xi32>,
          partition_view<tile=(1), tensor_view<?xi32, strides=[1]>>, tile<i32> -> token loc(#store)
        continue %10, %0 : tile<i32>, tile<i32> loc(#for)
      } loc(#for)
      break loc(#for)
    } loc(#for)
    return loc(#for)
  } loc(#for)
}
"""
FILL = """
version: 1
kernel: fill.mlir
tolerance: exact
params: {n: 6}
args:
  - {name: out, type: i32, shape: [n], role: inout}
  - {name: n, type: i32}
grid: [1]
inputs:
  - {name: six, data: {out: {values: [0, 0, 0, 0, 0, 0]}},
     expect: {out: {values: [1, 1, 1, 1, 1, 0]}}}
"""


def test_what_nvcc_adds_to_a_kernel_is_described_by_its_purpose(tool):
    tool.write("fill.mlir", LOOP)
    tool.write("fill.yaml", FILL)
    run = tool("fill.yaml", "--backend", "cpu", status=None)
    lines = {m["description"]: m["location"]["line"] for m in run.mutants()}
    assert {
        "one quotient + another becomes one quotient - another": 2,
        "the compiler's flag for the first trip starts again from 1 on every trip": 2,
        "0 becomes 1 in what is carried into the loop": 2,
        "where the compiler works out the sizes and strides of this view, "
        "0 == 0 compares with !=": 3,
    }.items() <= lines.items()
    assert "1 becomes 2 in what is carried into the loop" not in lines
    assert texts(run, "before") == {None}


# Each fills out[t] for the t that its `for` visits: 0 to 4, or 1, 2 and 4.
@pytest.mark.parametrize(
    ("edits", "trips", "extra"),
    [
        ({}, [0, 1, 2, 3, 4], 5),
        ({"(%7 = %0,": "(%7 = %1,", "addi %7, %1": "muli %7, %2"}, [1, 2, 4], 8),
    ],
)
def test_the_loop_that_nvcc_makes_of_a_for_gains_and_loses_one_trip(tool, edits, trips, extra):
    kernel = LOOP.replace("%15 = muli %14, %n", "%15 = constant <i32: 16>")
    for old, new in edits.items():
        kernel = kernel.replace(old, new)
    tool.write("fill.mlir", kernel)
    case = {
        "version": 1,
        "kernel": "fill.mlir",
        "params": {"n": 6},
        "args": [
            {"name": "out", "type": "i32", "shape": [16], "role": "inout"},
            {"name": "n", "type": "i32"},
        ],
        "grid": [1],
        "inputs": [{"name": "zeros", "data": {"out": {"constant": 0}}}],
    }
    case["inputs"][0]["expect"] = {"out": {"values": [int(t in trips) for t in range(16)]}}
    tool.write("fill.yaml", json.dumps(case))
    run = tool("fill.yaml", "--backend", "cpu", status=None)
    evidence = {m["mutator"]: m.get("evidence") for m in run.mutants()}
    assert f"out[{trips[0]}]: got 0, want 1" in evidence["loop-first-trip-skipped"]
    assert f"out[{trips[-1]}]: got 0, want 1" in evidence["loop-last-trip-skipped"]
    assert f"out[{extra}]: got 1, want 0" in evidence["loop-extra-trip"]
