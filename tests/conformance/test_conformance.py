"""The interpreter, held to the answers that a GPU gave."""

import os
import re
import subprocess

import answers
import numpy as np
import pytest
from checks import Check, Kernel, Tile
from departures import DEPARTURES
from formats import BF16, E4M3, F16, F32, F64
from program import ROOT, TOOL, Program
from suite import KERNELS, REFUSED, UNCONFIRMED_OPS

CHECKS = [check for kernel in KERNELS for check in kernel.checks]
PAGE = (ROOT / "docs/internals/conformance.md").read_text()

each_kernel = pytest.mark.parametrize("kernel", KERNELS, ids=lambda kernel: kernel.name)


@each_kernel
def test_the_interpreter_gives_what_the_gpu_gave(kernel, tmp_path):
    program = Program(kernel)
    program.execute(tmp_path, "cpu")
    got = answers.summarise(program, tmp_path)
    assert answers.differences(kernel, answers.read(kernel), got) == []


@each_kernel
def test_no_check_is_undefined_or_races(kernel, tmp_path):
    program = Program(kernel)
    program.execute(tmp_path / "first", "cpu")
    # A mismatch hides any other finding, so only a run that is given its own outputs shows them.
    if not kernel.asserts:
        program.execute(tmp_path / "second", "cpu", expected=tmp_path / "first/after/memory.npy")
        assert (tmp_path / "second/notes.txt").read_text() == ""


def test_every_op_is_run_or_listed_as_unconfirmed():
    table = set(re.findall(r"^IR_OP\(\w+, +(\w+),", (ROOT / "src/ir/ops.def").read_text(), re.M))
    text = "".join(Program(kernel).text for kernel in KERNELS)
    run = set(re.findall(r"^\s*(?:%[^=\n]*= |cuda_tile\.)?(\w+)", text, re.M))
    assert table - run == set(UNCONFIRMED_OPS)
    assert all(f"`{op}`" in PAGE for op in UNCONFIRMED_OPS)


def test_the_gpu_kept_sin_cos_and_tanh_within_one_as_proofs_assume():
    [kernel] = [kernel for kernel in KERNELS if kernel.name == "functions"]
    ones = {"f16": 0x3C00, "bf16": 0x3F80, "f32": 0x3F800000, "f64": 0x3FF << 52}
    recorded = answers.read(kernel)
    for function in ("sin", "cos", "tanh"):
        for name, one in ones.items():
            words = " ".join(recorded[f"{function} {name}"]).split()
            sizes = [int(word, 16) % 2 ** (4 * len(word) - 1) for word in words if "n" not in word]
            assert max(sizes) == one, (function, name)


def test_every_recording_has_its_kernel():
    assert {path.stem for path in answers.GOLDEN.iterdir()} == {kernel.name for kernel in KERNELS}


def test_names_are_unique_and_every_departure_names_a_check():
    assert len({check.name for check in CHECKS}) == len(CHECKS)
    for names, _ in DEPARTURES:
        assert any(re.fullmatch(names, check.name) for check in CHECKS), names


def test_tileiras_refuses_what_is_left_out_for_that_reason(tmp_path):
    found = list(ROOT.glob(".tools/venv/lib/python3*/site-packages/nvidia/cu13/bin/tileiras"))
    if not found:
        pytest.skip("tileiras is not installed")
    environment = {name: value for name, value in os.environ.items() if "CUDA" not in name}

    def compiles(kernel):
        (tmp_path / "k.mlir").write_text(Program(kernel).text)
        subprocess.run([TOOL, "convert", "k.mlir", "-o", "k.tileirbc"], cwd=tmp_path, check=True)
        command = [found[0], "--gpu-name", "sm_90", "k.tileirbc", "-o", "k.cubin"]
        run = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True)
        return run.returncode == 0

    assert compiles(Kernel("control", CHECKS[:1]))
    assert [kernel.name for kernel in REFUSED if compiles(kernel)] == []


@pytest.mark.parametrize(
    ("ulps", "recorded", "got", "agrees"),
    [
        (0, 0x7FC00000, 0xFF800001, True),
        (0, 0x3F800000, 0x3F800001, False),
        (0, 0x00000000, 0x80000000, False),
        (0, 0x7F800000, 0x7FC00000, False),
        (2, 0x3F7FFFFF, 0x3F800001, True),
        (2, 0x3F7FFFFF, 0x3F800002, False),
        (2, 0x00000000, 0x80000000, False),
        (2, 0x7F800000, 0x7F800001, False),
        (2, 0x7FC00000, 0xFF800001, True),
    ],
)
def test_lanes_agree_only_as_documented(ulps, recorded, got, agrees):
    kernel = Kernel("k", [Check("c", "", [Tile(F32, F32.lanes([0]))], F32, ulps=ulps)])
    keep = answers.spell if ulps else answers.digest
    entries = [{"c": keep(F32, F32.lanes([1, lane]))} for lane in (recorded, got)]
    assert (answers.differences(kernel, *entries) == []) == agrees


def test_the_suite_reads_floats_as_numpy_does():
    for form, dtype in [(F16, np.float16), (F32, np.float32), (F64, np.float64)]:
        values = np.array([0, -1.5, 6e-8, 65504, -np.inf, np.nan], dtype)
        np.testing.assert_array_equal(form.values(values.view(form.dtype)), values)
        np.testing.assert_array_equal(form.numbers(values[:4].tolist()).view(dtype), values[:4])
    assert (E4M3.decode(E4M3.largest), BF16.encode(1)) == (448, 0x3F80)
