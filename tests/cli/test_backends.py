"""The cuda backend from the command line, on doubles of tileiras and of the driver."""

import pytest
from harness import BUILD, FIRST_CASES


@pytest.fixture
def gpu(tool):
    tool.environment["TILEREF_TILEIRAS"] = str(BUILD / "doubles/tileiras")
    tool.environment["TILEREF_LIBCUDA"] = str(BUILD / "doubles/libcuda.so")
    tool.copy_example("softmax")
    return tool


def detected(run):
    return {m["id"] for m in run.mutants() if m["status"] in ("killed", "trapped")}


def test_the_backends_agree_and_the_report_names_the_device(gpu):
    run = gpu(*FIRST_CASES, "--backend", "both")
    assert run.report["disagreements"] == 0
    assert run.report["device"]["gpu"] in (run.folder / "summary.md").read_text()
    assert all(m["backends"]["cuda"] == m["status"] for m in run.mutants())
    assert ("trapped", "timeout") in {(m["status"], m["reason"]) for m in run.mutants()}
    gpu("verify", run.folder, "--replay")


def test_auto_takes_a_gpu_and_its_survivors_are_diagnosed(gpu):
    run = gpu("weak.yaml", status=2)
    assert run.report["backend"] == "cuda"
    (mutant,) = run.mutants("softmax-no-max-subtract")
    assert (mutant["status"], mutant["reason"]) == ("survived", "within-tolerance")


def test_the_interpreter_traps_a_stray_read_that_the_gpu_let_through(gpu):
    run = gpu("masked_vadd", "--backend", "cuda", "--mutator", "load-mask-dropped")
    assert {(m["status"], m["reason"]) for m in run.mutants()} == {("trapped", "stray-read")}


def test_schemata_change_no_verdict(gpu):
    words = ("weak.yaml", "matmul", "loop_count", "--backend", "cuda")
    together = detected(gpu(*words, status=2))
    assert together == detected(gpu(*words, "--no-schemata", "--no-cache", status=2)) != set()


def test_a_wrong_reference_is_exit_4_on_the_gpu_too(gpu):
    gpu.edit("weak.yaml", "reference: softmax", "reference: relu")
    assert "on the GPU: mismatch: out[0]" in gpu("weak.yaml", "--backend", "cuda", status=4).out


def test_a_filled_cache_serves_a_host_with_no_compiler(gpu):
    gpu("compile", "weak.yaml", "loop_count", "--arch", "sm_90")
    gpu.environment["TILEREF_TILEIRAS"] = str(gpu.folder / "no-tileiras")
    assert (
        gpu("weak.yaml", "loop_count", "--backend", "cuda", status=2).report["summary"]["skipped"]
        == 0
    )
    assert "tileiras" in gpu("relu", "--backend", "cuda", status=3).err


def test_exec_gives_the_same_files_on_both(gpu):
    for backend in ("cpu", "cuda"):
        gpu("exec", "strong.yaml", "--backend", backend, "--out", backend)
    files = [gpu.folder / backend / "ragged/out.npy" for backend in ("cpu", "cuda")]
    assert files[0].read_bytes() == files[1].read_bytes()
