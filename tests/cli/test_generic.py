"""`convert --generic`, and its files after mlir-opt has read and reprinted them."""

import shutil
import subprocess

import pytest
from harness import PROGRAM, ROOT

KERNELS = sorted(
    path
    for folder in ("kernels", "tests/modules", "examples")
    for pattern in ("*.mlir", "*.tileirbc")
    for path in (ROOT / folder).rglob(pattern)
)
DEBUG_INFO = "--mlir-print-debuginfo"
PRINTINGS = [
    (),
    ("--mlir-print-op-generic",),
    ("--mlir-print-local-scope",),
    (DEBUG_INFO,),
    (DEBUG_INFO, "--mlir-print-local-scope", "--mlir-print-op-generic"),
]
SEPARATOR = b"// -----\n"


def mlir_opt(text, *options):
    program = shutil.which("mlir-opt-19") or shutil.which("mlir-opt")
    if not program:
        pytest.skip("mlir-opt is not installed")
    words = [program, "--allow-unregistered-dialect", *options]
    return subprocess.run(words, input=text, stdout=subprocess.PIPE, check=True).stdout


def convert(kernel, *options):
    """Converts a file, or the bytes of one."""
    path, given = ("/dev/stdin", kernel) if isinstance(kernel, bytes) else (kernel, None)
    words = [PROGRAM, "convert", path, "-o", "/dev/stdout", *options]
    return subprocess.run(words, input=given, stdout=subprocess.PIPE, check=True).stdout


@pytest.fixture(scope="module")
def forms():
    """The bytecode and the generic form of each kernel."""
    assert len(KERNELS) > 150
    return [(convert(path), convert(path, "--generic")) for path in KERNELS]


def test_each_kernel_reads_back_and_prints_as_the_same_bytes(forms):
    for path, (bytecode, generic) in zip(KERNELS, forms, strict=True):
        assert convert(path, "--generic") == generic, path
        assert convert(generic) == bytecode, path


def reprint_each(texts, options):
    whole = mlir_opt(SEPARATOR.join(texts), "--split-input-file", *options)
    return whole.split(SEPARATOR)


@pytest.mark.parametrize("options", PRINTINGS, ids=" ".join)
def test_each_kernel_survives_mlir_opt(forms, options):
    reprinted = reprint_each([generic for _, generic in forms], options)
    stripped = []
    for path, (bytecode, generic), text in zip(KERNELS, forms, reprinted, strict=True):
        if DEBUG_INFO in options or b" loc(" not in generic:
            assert convert(text) == bytecode, path
        else:
            stripped.append(text)
    # Where mlir-opt has dropped the debug information, all else must be as it was.
    if DEBUG_INFO not in options:
        again = reprint_each([convert(text, "--generic") for text in stripped], options)
        assert [text.strip() for text in again] == [text.strip() for text in stripped]


def test_the_form_is_one_that_a_reader_of_mlir_knows(tool):
    tool.write(
        "k.mlir",
        """entry @k(%p: tile<ptr<f32>>, %x: tile<f32>) {
             %t = make_token : token
             %c = constant <f32: [0.5, -2.0]> : tile<2xf32>
             %s = addf %c, %c rounding<zero> flush_to_zero : tile<2xf32>
             %u = store_ptr_tko weak %p, %x token = %t : tile<ptr<f32>>, tile<f32> -> token
           }""",
    )
    tool("convert", "--generic", "k.mlir", "-o", "k.txt")
    text = (tool.folder / "k.txt").read_text()
    assert "{value = dense<[5.000000e-01, -2.000000e+00]> : tensor<2xf32>}" in text
    assert "{flush_to_zero, rounding_mode = #cuda_tile.rounding_mode<zero>}" in text
    assert "{operandSegmentSizes = array<i32: 1, 1, 0, 1>}" in text
    assert "-> !cuda_tile.tile<2xf32>" in text


def verdicts(run):
    return {mutant["id"]: mutant["status"] for mutant in run.mutants()}


def replace_by_generic(path, *options):
    path.write_bytes(mlir_opt(convert(path, "--generic"), *options))


def test_a_case_in_generic_form_has_the_same_verdicts_and_points_into_that_file(tool):
    tool.copy_example("softmax")
    before = verdicts(tool("weak.yaml", status=None))
    replace_by_generic(tool.folder / "softmax.mlir")
    run = tool("weak.yaml", "--no-cache", status=None)
    assert verdicts(run) == before
    assert {"killed", "survived"} <= set(before.values())
    lines = (tool.folder / "softmax.mlir").read_text().splitlines()
    (line,) = (n for n, text in enumerate(lines, 1) if '"cuda_tile.exp"' in text)
    places = {(m["location"]["file"], m["location"]["line"]) for m in run.mutants()}
    assert ("softmax.mlir", line) in places


def test_a_cutile_case_in_generic_form_still_points_into_python(tool):
    tool.copy_example("cutile")
    before = tool("gcd.yaml", status=None).mutants()
    replace_by_generic(tool.folder / "gcd.tileirbc", DEBUG_INFO)
    after = tool("gcd.yaml", "--no-cache", status=None).mutants()
    assert any(mutant["location"]["file"] == "elementwise.py" for mutant in before)
    for field in ("id", "status", "location"):
        assert [mutant[field] for mutant in after] == [mutant[field] for mutant in before]


def test_init_reads_the_generic_form(tool):
    tool.copy_example("softmax")
    tool("convert", "--generic", "softmax.mlir", "-o", "g.mlir")
    assert "kernel: g.mlir" in tool("init", "g.mlir").out


def test_a_complaint_of_mlir_is_printed_once_as_our_own(tool):
    tool.copy_example("softmax")
    tool("convert", "--generic", "softmax.mlir", "-o", "g.mlir")
    tool.edit("g.mlir", '"cuda_tile.exp"(%', '"cuda_tile.exp"(%gone')
    lines = (tool.folder / "g.mlir").read_text().splitlines()
    (line,) = (n for n, text in enumerate(lines, 1) if "%gone" in text)
    complaints = tool("convert", "g.mlir", "-o", "out", status=1).err
    assert complaints.startswith(f"g.mlir:{line}:")
    assert complaints.count("undeclared SSA value") == 1
