"""A file at a limit of docs/reference/limits.md is taken, and one past it is refused by name."""

import os
import struct

import pytest

BUFFER = "{name: x#, type: i8, shape: [1]}"
EXPECT = "expect: {stdout: ''}"


def entry(body, parameters=""):
    return f"module @m {{ entry @k({parameters}) {{\n{body}\nreturn\n}} }}\n"


def each(pattern, count, between=""):
    return between.join(pattern.replace("#", str(i)) for i in range(count))


ONE = "%c = constant <i1: 1> : tile<i1>\n"
KERNELS = {
    "ops": (100_000, lambda n: entry(each("%t# = make_token : token\n", n - 3))),
    "nesting": (64, lambda n: entry(ONE + "if %c {\n" * (n - 1) + "}\n" * (n - 1))),
    "operands": (
        256,
        lambda n: entry(f"%t = make_token : token\n%u = join_tokens {each('%t', n, ', ')} : token"),
    ),
    "parameters": (1024, lambda n: entry("", each("%a#: tile<i32>", n, ", "))),
    "rank": (16, lambda n: entry(f"%c = constant <i8: 0> : tile<{'1x' * n}i8>")),
}


@pytest.mark.parametrize("name", KERNELS)
def test_a_kernel_is_read_up_to_its_limit(tool, name):
    limit, make = KERNELS[name]
    tool("convert", tool.write("at.mlir", make(limit)), "-o", "at.tileirbc")
    tool("convert", "at.tileirbc", "-o", "again.tileirbc")
    error = tool("convert", tool.write("past.mlir", make(limit + 1)), "-o", "x", status=1).err
    assert error.startswith("past.mlir:")
    assert f"at most {limit}" in error


def test_a_tile_has_a_limit(tool):
    make = "%c = constant <i8: 0> : tile<4096x{}xi8>".format
    tool("convert", tool.write("at.mlir", entry(make(4096))), "-o", "x")
    error = tool("convert", tool.write("past.mlir", entry(make(8192))), "-o", "x", status=1).err
    assert "past.mlir:2:" in error
    assert f"at most {2**24} elements" in error


def case(tool, kernel=None, **keys):
    tool.write("k.mlir", kernel or entry(""))
    keys = {"launches": "[{args: [], grid: [1]}]", "inputs": f"[{{name: a, {EXPECT}}}]", **keys}
    text = "".join(f"{key}: {value}\n" for key, value in keys.items())
    return tool.write("case.yaml", f"version: 1\nkernel: k.mlir\n{text}")


def buffer_of(shape, data="{constant: 0}"):
    return {
        "args": f"[{{name: x, type: i8, shape: [{shape}]}}]",
        "inputs": f"[{{name: a, {EXPECT}, data: {{x: {data}}}}}]",
    }


def launches(pattern, count=1):
    return {"launches": f"[{each(pattern, count, ', ')}]"}


# The limit, what the message calls it, and the keys of a case that has so many.
CASES = {
    "args": (256, "items", lambda n: {"args": f"[{each(BUFFER, n, ', ')}]"}),
    "ops": (2**15, "ops", lambda n: {"kernel": entry(each("%t# = make_token : token\n", n - 2))}),
    "params": (256, "params", lambda n: {"params": f"{{{each('p#: 1, ', n)}}}"}),
    "launches": (256, "items", lambda n: launches("{args: [], grid: [1]}", n)),
    "axes": (8, "items", lambda n: buffer_of(each("1", n, ", "))),
    "anchors": (1024, "anchors", lambda n: buffer_of(n, f"{{values: [{each('&a# 1, ', n)}]}}")),
    "expression-length": (1024, "characters", lambda n: {"params": f"{{p: '1{' ' * (n - 3)}+1'}}"}),
    "expression-depth": (
        64,
        "levels",
        lambda n: {"params": f"{{p: {'(' * (n - 1)}1{')' * (n - 1)}}}"},
    ),
    "yaml-depth": (
        32,
        "levels",
        lambda n: buffer_of(1, f"{{values: {'[' * (n - 6)}1{']' * (n - 6)}}}"),
    ),
    "steps": (
        100_000,
        "launches",
        lambda n: launches(f"{{repeat: {n}, launches: [{{args: [], grid: [1]}}]}}"),
    ),
    "grid": (2**24, "blocks", lambda n: launches(f"{{args: [], grid: [{n}]}}")),
    "grid-y": (65535, "blocks", lambda n: launches(f"{{args: [], grid: [1, {n}]}}")),
    "grid-z": (65535, "blocks", lambda n: launches(f"{{args: [], grid: [2, 1, {n}]}}")),
}


@pytest.mark.parametrize("name", CASES)
def test_a_case_runs_up_to_its_limit(tool, name):
    limit, unit, make = CASES[name]
    tool("exec", case(tool, **make(limit)), "--out", "got")
    error = tool(case(tool, **make(limit + 1)), status=1).err
    assert error.startswith("case.yaml:")
    assert f"limit of {limit} {unit}" in error


@pytest.mark.parametrize(
    ("key", "item"), [("inputs", f"{{name: a#, {EXPECT}}}"), ("waivers", "{mutant: m#, reason: r}")]
)
def test_inputs_and_waivers_have_a_limit(tool, key, item):
    tool("list", case(tool, **{key: f"[{each(item, 4096, ', ')}]"}))
    past = case(tool, **{key: f"[{each(item, 4097, ', ')}]"})
    assert "limit of 4096 items" in tool(past, status=1).err


@pytest.mark.parametrize("shape", [2**26 + 1, "65536, 65536", f"{2**40}, {2**40}", 2**63 - 1])
def test_buffers_have_a_limit(tool, shape):
    assert f"limit of {2**26} elements" in tool(case(tool, **buffer_of(shape)), status=1).err


def test_a_late_input_past_a_limit_is_refused_before_any_reference_is_called(tool):
    keys = {
        "params": "{n: 1}",
        "args": "[{name: x, type: i8, shape: [n]}]",
        "reference": "{python: 'absent.py:f'}",
        "inputs": f"[{{name: a}}, {{name: b, params: {{n: {2**26 + 1}}}}}]",
    }
    tool.write("absent.py", "")
    assert f"limit of {2**26} elements" in tool(case(tool, **keys), status=1).err


@pytest.mark.parametrize(
    ("keys", "count", "limit"),
    [
        (buffer_of(2**26), 4, f"{2**28} elements"),
        (launches("{repeat: 65536, launches: [{args: [], grid: [1]}]}"), 8, f"{2**19} launches"),
    ],
)
def test_all_inputs_together_have_a_limit(tool, keys, count, limit):
    def with_inputs(count):
        return case(tool, **{**keys, "inputs": f"[{each(f'{{name: a#, {EXPECT}}}, ', count)}]"})

    tool("list", with_inputs(count))
    assert f"together are past the limit of {limit}" in tool(with_inputs(count + 1), status=1).err


def test_all_mutants_together_have_a_limit(tool):
    chain = "".join(f"%v{i + 1} = addf %v{i}, %v0 : tile<f32>\n" for i in range(4000))
    printing = '%t = print_tko "%.0f", %v4000 : tile<f32> -> token'
    path = case(
        tool,
        entry(chain + printing, "%v0: tile<f32>"),
        launches="[{args: [1], grid: [1]}]",
        inputs="[{name: a, expect: {stdout: '4001'}}]",
    )
    assert f"limit of {2**25} ops; narrow the run" in tool(path, status=1).err
    tool(path, "--mutant", tool("list", path).out.split()[0])
    assert "skipped" in tool(path, "--budget", "0.01", status=2).out


def test_aliases_cannot_multiply_a_file(tool):
    laughs = "".join(f"&a{i + 1} [{each(f'*a{i}', 10, ', ')}], " for i in range(12))
    error = tool(case(tool, **buffer_of(1, f"{{values: [&a0 1, {laughs}]}}")), status=1).err
    assert f"limit of {2**20} nodes" in error


def test_aliases_cannot_multiply_a_long_scalar(tool):
    copies = each("{mutant: m#, reason: *r}, ", 100)
    path = case(tool, waivers=f"[{{mutant: m, reason: &r {'x' * 2**20}}}, {copies}]")
    assert f"limit of {2**20} nodes" in tool(path, status=1).err


def test_tag_directives_have_a_limit(tool):
    text = (tool.folder / case(tool)).read_text()
    tool("list", tool.write("at.yaml", each("%TAG !a#! x\n", 1024) + "---\n" + text))
    past = tool.write("past.yaml", each("%TAG !a#! x\n", 1025) + "---\n" + text)
    assert "limit of 1024 %TAG directives" in tool(past, status=1).err


def test_the_live_tiles_of_a_block_have_a_limit(tool):
    shape = "tile<16777216xf64>"
    body = each(f"%c# = constant <f64: #.0> : {shape}\n", 3)
    body += f'%s = fma %c0, %c1, %c2 : {shape}\n%t = print_tko "%f", %s : {shape} -> token'
    assert "more than 256 MiB" in tool(case(tool, entry(body)), status=1).err


@pytest.mark.parametrize(
    ("name", "limit"), [("case.yaml", 8 << 20), ("k.mlir", 64 << 20), ("x.npy", 1 << 30)]
)
def test_files_have_a_limit(tool, name, limit):
    tool.write("x.npy", "")
    case(tool, **buffer_of(1, "{npy: x.npy}"))
    with (tool.folder / name).open("ab") as file:
        file.truncate(limit + 1)
    error = tool("case.yaml", status=1).err
    assert name in error
    assert f"limit of {limit} bytes" in error


def test_the_shape_of_an_npy_file_has_a_limit(tool):
    header = b"{'descr': '|i1', 'fortran_order': False, 'shape': (4294967296, 4294967296)}\n"
    (tool.folder / "x.npy").write_bytes(b"\x93NUMPY\1\0" + struct.pack("<H", len(header)) + header)
    error = tool(case(tool, **buffer_of(1, "{npy: x.npy}")), status=1).err
    assert f"8 axes and {2**26} elements" in error


@pytest.mark.parametrize("name", ["k.mlir", "x.npy"])
def test_a_case_that_names_a_pipe_does_not_wait_for_it(tool, name):
    tool.write("x.npy", "")
    case(tool, **buffer_of(1, "{npy: x.npy}"))
    (tool.folder / name).unlink()
    os.mkfifo(tool.folder / name)
    with tool.start("case.yaml") as process:
        try:
            _, error = process.communicate(timeout=60)
        finally:
            process.kill()
    assert process.returncode == 1
    assert f"{name}' is not a regular file" in error
