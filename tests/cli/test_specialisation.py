"""A kernel is never run on an input that it was not compiled for."""

import re

import pytest

KERNEL = """cuda_tile.module @m {
  entry @NAME(%x: tile<ptr<f32>>, %n: tile<i32>, %x_stride: tile<i32>,
              %out: tile<ptr<f32>>, %m: tile<i32>, %out_stride: tile<i32>) {
    ASSUME
    %block, %y, %z = get_tile_block_id : tile<i32>
    %from = make_tensor_view %x, shape = [%n], strides = [1]
        : tile<i32> -> tensor_view<?xf32, strides=[1]>
    %to = make_tensor_view %out, shape = [%m], strides = [1]
        : tile<i32> -> tensor_view<?xf32, strides=[1]>
    %reads = make_partition_view %from : TILES
    %writes = make_partition_view %to : TILES
    %values, %t0 = load_view_tko weak %reads[%block] : TILES, tile<i32> -> tile<64xf32>, token
    %sizes = absf %values : tile<64xf32>
    %t1 = store_view_tko weak %sizes, %writes[%block] token = %t0
        : tile<64xf32>, TILES, tile<i32> -> token
    return
  }
}
""".replace("TILES", "partition_view<tile=(64), tensor_view<?xf32, strides=[1]>>")

# The domain says nothing of the specialisation.
CASE = """version: 1
kernel: k.mlir
abi: cutile
reference: {python: "refs.py:magnitude"}
params: {n: 64}
args:
  - {name: x, type: f32, shape: [n]}
  - {name: out, type: f32, shape: [n], role: out}
grid: ["cdiv(n, 64)"]
domain: {n: [1, 1000], x: [-8, 8]}
inputs:
  - {name: one-tile, data: {x: {uniform: [0, 1]}}}
"""

REFERENCE = """def magnitude(x):
    with open("sizes", "a") as sizes:
        print(len(x), file=sizes)
    return abs(x)
"""

BY_SYMBOL = ("k_Kt2_A1f32_1i16t1_p16_A1f32_1t1_p16", "")
BY_ASSUME = ("k", "%whole = assume div_by<16>, %n : tile<i32>")


def write_case(tool, name, assume):
    tool.write("k.mlir", KERNEL.replace("NAME", name).replace("ASSUME", assume))
    tool.write("refs.py", REFERENCE)
    return tool.write("k.yaml", CASE)


def sizes_tried(tool):
    return {int(line) for line in (tool.folder / "sizes").read_text().split()}


@pytest.mark.parametrize("kernel, source", [(BY_SYMBOL, "its symbol"), (BY_ASSUME, "an assume")])
def test_a_size_that_breaks_it_is_refused_with_the_reason(tool, kernel, source):
    tool.edit(write_case(tool, *kernel), "name: one-tile", "name: ragged, params: {n: 100}")
    run = tool("k.yaml", status=1)
    assert "input 'ragged'" in run.err
    assert f"is 100, but the kernel was specialised, by {source}, for a multiple of 16" in run.err
    assert list(run.folder.glob("*")) == []


@pytest.mark.parametrize(
    "layout, reason",
    [
        ("strides: [2]", "out.strides[0] is 2, but"),
        ("alias: x", "out overlaps x, but"),
        ("alias: x, offset: n + 1", "the offset in bytes of out is 260, but"),
    ],
)
def test_a_layout_that_breaks_it_is_refused_with_the_reason(tool, layout, reason):
    tool.edit(write_case(tool, *BY_SYMBOL), "role: out", f"role: out, {layout}")
    assert f"{reason} the kernel was specialised" in tool("k.yaml", status=1).err


@pytest.mark.parametrize("kernel", [BY_SYMBOL, BY_ASSUME])
def test_audit_neither_tries_nor_proposes_such_an_input(tool, kernel):
    tool("audit", write_case(tool, *kernel), "--write", status=None)
    added = (tool.folder / "k.yaml").read_text().removeprefix(CASE)
    proposed = {int(size) for size in re.findall(r"\bn: (\d+)", added)}
    assert proposed - {64}
    assert {size % 16 for size in proposed | sizes_tried(tool)} == {0}
    assert tool("k.yaml", status=None).report["cases"][0]["baseline"] == "accepted"


def test_audit_does_try_ragged_sizes_on_a_kernel_that_takes_them(tool):
    tool("audit", write_case(tool, "k", ""), status=None)
    assert any(size % 16 for size in sizes_tried(tool))
