"""Tile IR 13.5 from a file to the compiler, and the version that an older compiler is given."""

import subprocess
import sys

import pytest

# out += x, tile by tile. Every tile is whole, and both accesses say so.
KERNEL = """
!tensor = tensor_view<?xf32, strides=[1]>
!tiles = partition_view<tile=(4), !tensor>
entry @add(%x: tile<ptr<f32>> {front.name = "x"}, %out: tile<ptr<f32>>, %n: tile<i32>) {
  %block, %y, %z = get_tile_block_id : tile<i32>
  %xs = make_tensor_view %x, shape = [%n], strides = [1] : tile<i32> -> !tensor
  %outs = make_tensor_view %out, shape = [%n], strides = [1] : tile<i32> -> !tensor
  %from = make_partition_view %xs : !tiles
  %to = make_partition_view %outs : !tiles
  %tile, %read = load_view_tko weak %from[%block] inbounds = [true]
      : !tiles, tile<i32> -> tile<4xf32>, token
  %added = atomic_red_view_tko relaxed device %to[%block], addf, %tile inbounds = [true]
      : tile<4xf32>, !tiles, tile<i32> -> token
}
"""
CASE = """
version: 1
kernel: add.mlir
tolerance: exact
params: {n: 8}
args:
  - {name: x, type: f32, shape: [n]}
  - {name: out, type: f32, shape: [n], role: inout}
  - {name: n, type: i32}
grid: [2]
inputs:
  - name: ramp
    data: {x: {values: [1, 2, 3, 4, 5, 6, 7, 8]}, out: {constant: 10}}
    expect: {out: {values: [11, 12, 13, 14, 15, 16, 17, 18]}}
"""
MULTIMEM = """
!all = tensor_view<8xf32, strides=[1], #cuda_tile.ptr_attr<multicast>>
!tiles = partition_view<tile=(4), !all>
entry @add(%x: tile<ptr<f32>>, %out: tile<ptr<f32, <multicast>>>, %n: tile<i32>) {
  %outs = make_tensor_view %out, shape = [8], strides = [1] : tile<ptr<f32, <multicast>>> -> !all
  %to = make_partition_view %outs : !tiles
  %ones = constant <f32: 1.0> : tile<4xf32>
  %added = multimem_reduce_view_tko relaxed sys %to, %ones[%n]
      : !tiles, tile<4xf32>, tile<i32> -> token
}
"""


@pytest.fixture
def add(gpu):
    gpu.write("add.mlir", KERNEL)
    gpu.write("add.yaml", CASE)
    return gpu


def compiled(tool):
    """The bytecode that the double of tileiras was given, which it copies into each cubin."""
    entries = [path.read_bytes() for path in (tool.folder / "cache/cubins").iterdir()]
    parts = [entry.partition(b"\x7fTileIR") for entry in entries]
    # Its size stands before it.
    return [
        (magic + rest)[: int.from_bytes(head[-8:], "little")]
        for head, magic, rest in parts
        if magic
    ]


def test_an_atomic_that_is_not_in_bounds_as_it_says_is_undefined(add):
    add.edit("add.yaml", "params: {n: 8}", "params: {n: 8, m: 7}")
    add.edit("add.yaml", "{name: n, type: i32}", "{name: m, type: i32}")
    add.edit("add.mlir", "%from[%block] inbounds = [true]", "%from[%block]")
    run = add("add.yaml", "--backend=cpu", status=4)
    assert "inbounds is false on axis 0" in run.out + run.err


def test_a_mutant_that_shortens_a_view_does_not_promise_to_stay_in_it(add):
    run = add("add.yaml", "--backend=cpu", "--mutator=view-extent-short")
    assert [mutant["status"] for mutant in run.mutants()] == ["killed", "killed"]


def test_tileiras_takes_every_mutant_of_accesses_that_are_in_bounds(add, tileiras):
    add.environment["TILEREF_TILEIRAS"] = str(tileiras)
    assert " 0 refused, 0 left undone" in add("compile", "add.yaml", "--arch=sm_90").out


@pytest.mark.parametrize("options", [[], ["--no-schemata"]])
def test_arg_attrs_and_inbounds_reach_the_compiler(add, tileiras, options):
    add(
        "compile",
        "add.yaml",
        "--arch=sm_90",
        "--mutator=block-id-zero",
        "--mutator=scalar-*",
        *options,
    )
    files = compiled(add)
    assert len(files) > 1
    for bytecode in files:
        (add.folder / "given.tileirbc").write_bytes(bytecode)
        command = [tileiras.with_name("tileirdisasm"), add.folder / "given.tileirbc"]
        text = subprocess.run(command, capture_output=True, text=True, check=True).stdout
        assert '(%arg0: tile<ptr<f32>> {front.name = "x"}, %arg1: tile<ptr<f32>>,' in text
        atomics = [line for line in text.splitlines() if "atomic_red_view_tko" in line]
        assert atomics and all("inbounds = [true]" in line for line in atomics)


@pytest.mark.parametrize("release", [3, 4, 5])
def test_a_compiler_gets_a_version_that_it_reads(add, release):
    add.write(
        "add.mlir", KERNEL.replace(" inbounds = [true]", "").replace(' {front.name = "x"}', "")
    )
    add("convert", "add.mlir", "-o", "add.tileirbc", "--bytecode-version=13.5")
    add.edit("add.yaml", "add.mlir", "add.tileirbc")
    add.environment["DOUBLE_RELEASE"] = str(release)
    add("compile", "add.yaml", "--arch=sm_90")
    assert {bytecode[9] for bytecode in compiled(add)} == {release}


def test_what_an_older_compiler_cannot_read_is_named(add):
    add.environment["DOUBLE_RELEASE"] = "4"
    error = add("compile", "add.yaml", "--arch=sm_90", status=3).err
    assert "add.mlir:4:1: error: this is too new for tileiras 13.4.0" in error
    assert "the attribute 'arg_attrs' of 'entry' needs bytecode 13.5" in error


@pytest.mark.parametrize(
    "words", [["--backend=cpu"], ["--backend=cuda"], ["compile", "--arch=sm_100"], ["audit"]]
)
def test_a_multimem_op_is_refused_where_it_stands(add, words):
    add.write("add.mlir", MULTIMEM)
    error = add(*words, "add.yaml", status=1).err
    assert "add.mlir:8:12: error: 'multimem_reduce_view_tko' is unsupported" in error


@pytest.mark.parametrize("element", ["f8E4M3FN", "f8E5M3FNU", "f8E8M0FNU", "f4E2M1FN"])
def test_no_mutant_pads_with_a_value_that_its_type_lacks(add, element):
    kernel = KERNEL[: KERNEL.index("  %added")].replace(" inbounds = [true]", "")
    kernel += (
        "%t = store_view_tko weak %tile, %to[%block] : tile<4xf32>, !tiles, tile<i32> -> token}"
    )
    case = CASE[: CASE.index("    data:")] + "    data: {x: {constant: 1}, out: {constant: 2}}\n"
    add.write("add.yaml", case.replace("f32", element) + "    expect: {out: {constant: 1}}\n")
    for padding in ("", "padding_value = zero, "):
        add.write("add.mlir", kernel.replace("f32", element).replace("(4), ", "(4), " + padding))
        # A mutant that does not verify would end the run as an internal error.
        assert add("add.yaml", "--backend=cpu", status=2).mutants("view-extent-short")
    add.edit("add.mlir", "= zero", "= neg_inf")
    error = add("add.yaml", "--backend=cpu", status=1).err
    assert "add.mlir:8:11: error" in error and "the element type has no infinity" in error


EXPORT = """
import export, sys
kernels = export.KERNELS
for version in "13.4", "13.5":
    export.KERNELS = [(kernel, version, parameters) for kernel, _, parameters in kernels]
    sys.argv[1:] = [version]
    export.main()
"""


def test_what_cutile_writes_as_13_5_is_the_module_that_it_writes_as_13_4(tool):
    tool.copy_example("cutile")
    older, newer = tool.folder / "13.4", tool.folder / "13.5"
    older.mkdir()
    newer.mkdir()
    subprocess.run([sys.executable, "-c", EXPORT], cwd=tool.folder, check=True)
    files = list(newer.iterdir())
    assert len(files) > 20
    for path in files:
        assert path.read_bytes()[9] == 5
        tool("convert", path, "-o", "lowered.tileirbc", "--bytecode-version=13.4")
        tool("convert", older / path.name, "-o", "copy.tileirbc")
        lowered, copy = (tool.folder / f"{name}.tileirbc" for name in ("lowered", "copy"))
        assert lowered.read_bytes() == copy.read_bytes(), path.name
