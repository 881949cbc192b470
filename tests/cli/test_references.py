"""References that are the user's own code: a shared library, or a Python function."""

import subprocess

import numpy as np
import pytest
from harness import ROOT

LIBRARY = "{library: build/libreferences.so, symbol: scale}"
HEADER = "#include <tileref/reference.h>\n#include <signal.h>\n#include <stdlib.h>\n"


def build(tool):
    (tool.folder / "build").mkdir(exist_ok=True)
    words = ["cc", "-shared", "-fPIC", f"-I{ROOT}/include", "references.c"]
    subprocess.run([*words, "-o", "build/libreferences.so"], cwd=tool.folder, check=True)


@pytest.fixture
def example(tool):
    tool.copy_example("reference-library")
    build(tool)
    return tool


def assert_no_verdict(tool, name, cause):
    before = (tool.folder / "strided.yaml").read_text()
    for words in (["strided.yaml"], ["audit", "strided.yaml", "--write"]):
        run = tool(*words, status=1)
        (message,) = [line for line in run.err.splitlines() if line.startswith("strided.yaml:4:")]
        assert name in message
        assert cause in message
        assert run.out == ""
        assert list(run.folder.glob("*")) == []
    assert (tool.folder / "strided.yaml").read_text() == before


def test_a_library_certifies_strided_and_aliased_buffers(example):
    run = example("strided.yaml", "aliased.yaml")
    assert run.report["certified"]
    assert {case["reference"] for case in run.report["cases"]} == {"build/libreferences.so:scale"}


def test_a_rebuilt_library_is_not_answered_from_the_cache(example):
    example("strided.yaml")
    example.edit("references.c", "factor * ", "factor + ")
    build(example)
    assert example("strided.yaml", status=4).report["cases"][0]["baseline"] == "rejected"


@pytest.mark.parametrize("case", ["strided.yaml", "aliased.yaml"])
def test_python_sees_the_same_buffers(example, case):
    example.write("refs.py", "def scale(x, factor):\n    return x.astype(float) * factor\n")
    example.edit(case, LIBRARY, '{python: "refs.py:scale"}')
    assert example(case).report["certified"]


@pytest.mark.parametrize("case, name", [("strided.yaml", "gaps"), ("aliased.yaml", "in-place")])
def test_outputs_are_written_without_their_gaps(example, case, name):
    example.edit(case, f"name: {name}", f"name: {name}, data: {{x: {{formula: index}}}}")
    example("exec", case, "--out", "arrays")
    out = np.load(example.folder / "arrays" / name / "out.npy")
    assert np.array_equal(out, -1.5 * np.arange(11 * 21).reshape(11, 21))


def test_a_kernel_that_ignores_a_stride_passes_only_dense_buffers(example):
    example.edit("scale.mlir", "[%out_stride, 1]", "[%cols, 1]")
    example("strided.yaml", "--input", "dense", "--mutator", "store-dropped")
    example("strided.yaml", "--input", "gaps", status=4)


def test_a_kernel_that_writes_into_a_gap_is_rejected(example):
    example.edit("scale.mlir", "%out, shape = [%rows, %cols]", "%out, shape = [%rows, %x_stride]")
    (case,) = example("strided.yaml", status=4).report["cases"]
    assert "guard" in case["baseline_cause"]["message"]


def test_a_kernel_that_is_wrong_in_place_passes_only_apart(example):
    # It runs twice, which is harmless unless the first run changes what the second reads.
    grid = 'grid: ["cdiv(rows, 8)", "cdiv(cols, 16)"]'
    example.edit("aliased.yaml", grid, f"launches: [{{{grid}}}, {{{grid}}}]")
    example("aliased.yaml", "--input", "side-by-side", "--mutator", "store-dropped")
    example("aliased.yaml", "--input", "in-place", status=4)


@pytest.mark.parametrize(
    "body, cause",
    [
        ('call->fail(call, "no answer here");', "no answer here"),
        ("raise(SIGSEGV);", "signal"),
        ("exit(0);", "exit"),
        ("for (;;) {}", "second"),
        ("tileref_put(tileref_arg(call, 1), 11 * 21, 0);", "231"),
        ("tileref_put(tileref_arg(call, 0), 0, 0);", "'x'"),
        ('tileref_real(call, "absent");', "absent"),
    ],
    ids=["fails", "crashes", "exits", "hangs", "overruns", "writes-an-input", "lacks-a-param"],
)
def test_a_broken_library_gives_an_error_and_no_verdict(example, body, cause):
    example.write("references.c", f"{HEADER}void scale(struct tileref_call *call) {{ {body} }}\n")
    build(example)
    if "for (" in body:
        example.edit("strided.yaml", "symbol: scale", "symbol: scale, timeout: 0.3")
    assert_no_verdict(example, "libreferences.so:scale", cause)


@pytest.mark.parametrize(
    ("ending", "status"), [('call->fail(call, "no answer")', 0), ("raise(SIGSEGV)", 1)]
)
def test_only_a_library_that_says_so_makes_an_input_illegal(example, ending, status):
    example.edit("references.c", "void scale(", "static void plain(")
    source = (example.folder / "references.c").read_text()
    body = f"if (call->buffer(call, 0)->reals[0] == 0) {ending}; plain(call);"
    example.write(
        "references.c", f"{HEADER}{source}void scale(struct tileref_call *call) {{{body}}}"
    )
    build(example)
    words = ("--tolerance", "0.5,0", "--mutator", "result-narrowed", "--tries", "60")
    out = example("audit", "strided.yaml", *words, status=status).out
    assert ("the reference failed on" in out) == bool(status)


def test_a_missing_symbol_or_library_is_named(example):
    example.edit("strided.yaml", "symbol: scale", "symbol: absent")
    assert_no_verdict(example, "libreferences.so:absent", "symbol")
    (example.folder / "build/libreferences.so").unlink()
    assert_no_verdict(example, "libreferences.so:absent", "does not exist")


@pytest.mark.parametrize(
    "body, cause",
    [
        ("raise ValueError('no answer here')", "ValueError at refs.py:3: no answer here"),
        ("os.kill(os.getpid(), 11)", "signal"),
        ("os._exit(0)", "exit"),
        ("time.sleep(600)", "second"),
        ("return x.T", "shape"),
        ("return x[0]", "shape"),
        ("return None", "returned nothing"),
        ("return {'other': x}", "other"),
        ("return x * factor if rows == 11 else 1 / 0", "ZeroDivisionError"),
    ],
    ids=["raises", "crashes", "exits", "hangs", "transposed", "one-row", "nothing", "key", "late"],
)
def test_a_broken_python_function_gives_an_error_and_no_verdict(example, body, cause):
    example.write("refs.py", f"import os, time\ndef scale(x, factor, rows):\n    {body}\n")
    timeout = ", timeout: 0.5" if "sleep" in body else ""
    example.edit("strided.yaml", LIBRARY, f'{{python: "refs.py:scale"{timeout}}}')
    assert_no_verdict(example, "refs.py:scale", cause)
