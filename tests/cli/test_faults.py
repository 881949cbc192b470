"""A failure of the machine gives no wrong verdict, damaged file or stray process."""

import signal

import pytest
from harness import processes_of, wait_until

CUDA = ("strong.yaml", "--backend", "cuda")


def statuses(run):
    return {mutant["id"]: mutant["status"] for mutant in run.mutants()}


def entries(tool, kind):
    return list((tool.folder / "cache" / kind).glob("*.entry"))


def kill_when(tool, words, condition):
    tool.environment["TMPDIR"] = str(tool.folder)
    with tool.start(*words) as process:
        try:
            wait_until(condition)
        finally:
            process.kill()
    assert process.returncode == -signal.SIGKILL
    wait_until(lambda: not processes_of(tool))


@pytest.mark.parametrize("trouble", ["hang", "stuck"], ids=["in-tileiras", "in-a-launch"])
def test_a_killed_run_leaves_no_process_and_the_next_is_whole(gpu, trouble):
    wanted = gpu(*CUDA, "--no-cache").report
    reached = gpu.folder / "reached"
    gpu.environment.update(DOUBLE_TROUBLE=trouble, DOUBLE_ONCE=str(reached))
    kill_when(gpu, CUDA, lambda: reached.exists() and len(processes_of(gpu)) > 1)
    assert list((gpu.folder / "reports/latest").iterdir()) == []
    assert not entries(gpu, "verdicts")
    run = gpu(*CUDA)
    assert run.report == wanted
    gpu("verify", run.folder)


def test_a_killed_run_takes_its_python_reference_with_it(tool):
    tool.copy_example("softmax")
    reached = tool.folder / "reached"
    tool.write(
        "slow.py",
        f"import time\n\ndef softmax(x):\n    open({str(reached)!r}, 'w')\n    time.sleep(600)\n",
    )
    tool.edit("strong.yaml", "reference: softmax", 'reference: {python: "slow.py:softmax"}')
    kill_when(tool, ["strong.yaml"], lambda: reached.exists() and len(processes_of(tool)) > 1)


def test_what_a_killed_run_had_finished_is_kept_and_right(tool):
    words = ("relu", "masked_vadd", "softmax", "-j1")
    wanted = tool(*words, "--no-cache").report
    kill_when(tool, ("relu", "gpt2_block", "llama_block", "-j1"), lambda: entries(tool, "verdicts"))
    run = tool(*words)
    assert "(cached)" in run.err
    assert run.report == wanted


@pytest.mark.parametrize("kind", ["verdicts", "cubins"])
def test_a_cache_that_cannot_be_written_changes_no_verdict(gpu, kind):
    wanted = gpu(*CUDA, "--no-cache").report
    gpu.write(f"cache/{kind}", "a file, where a folder should be")
    assert gpu(*CUDA).report == wanted


def test_a_full_disk_leaves_no_half_entry_in_the_cache(tool):
    wanted = tool("softmax", "--no-cache").report
    tool.file_size_limit = 4096
    assert "File too large" in tool("softmax", status=3).err
    assert not [path for path in (tool.folder / "cache").rglob("*") if path.is_file()]
    tool.file_size_limit = None
    run = tool("softmax")
    assert "(cached)" not in run.err
    assert run.report == wanted


def test_compile_fails_if_it_cannot_fill_the_cache(gpu):
    gpu.write("cache/cubins", "a file, where a folder should be")
    run = gpu("compile", "strong.yaml", "--arch", "sm_90", status=None)
    assert run.status in (1, 3)
    assert "cache/cubins" in run.err


@pytest.mark.parametrize("trouble", ["full-disk", "crash", "out-of-memory", "killed"])
def test_a_failure_of_the_machine_is_no_kill_no_certificate_and_not_cached(gpu, trouble):
    words = (*CUDA, "--mutator", "math-fn-replaced", "--mutator", "store-dropped")
    wanted = statuses(gpu(*words, "--no-cache"))
    (gpu.folder / "reports/latest/report.json").unlink()
    gpu.environment["DOUBLE_TROUBLE"] = trouble
    run = gpu(*words, "--min-score", "0", status=None)
    assert run.status in (2, 3), run.out
    if run.status == 2:
        assert not run.report["certified"]
        assert set(statuses(run).values()) == {"skipped"}
    assert not entries(gpu, "verdicts")
    assert not processes_of(gpu)
    del gpu.environment["DOUBLE_TROUBLE"]
    assert statuses(gpu(*words)) == wanted


@pytest.mark.parametrize("trouble", ["out-of-memory", "killed", "glitch"])
def test_a_passing_failure_changes_no_verdict(gpu, trouble):
    wanted = statuses(gpu(*CUDA, "--no-cache"))
    gpu.environment.update(DOUBLE_TROUBLE=trouble, DOUBLE_ONCE=str(gpu.folder / "reached"))
    assert statuses(gpu(*CUDA)) == wanted
    assert (gpu.folder / "reached").exists()


def test_a_worker_that_cannot_be_killed_does_not_hold_the_run_up(gpu):
    wanted = statuses(gpu(*CUDA, "--no-cache"))
    log, once = gpu.folder / "log", gpu.folder / "reached"
    gpu.environment.update(DOUBLE_TROUBLE="unkillable", DOUBLE_ONCE=str(once), DOUBLE_LOG=str(log))
    run = gpu(*CUDA)
    if "not-held" in log.read_text():
        pytest.skip("this machine allows no ptrace")
    assert statuses(run) == wanted
    assert "stuck in the driver" in run.err
    wait_until(lambda: not processes_of(gpu))


def test_a_compiler_that_prints_an_error_and_exits_0_is_not_believed(gpu):
    gpu.environment["DOUBLE_TROUBLE"] = "quiet-error"
    run = gpu(*CUDA, status=None)
    assert run.status in (2, 3)
    assert "this cubin is wrong" in run.out + run.err


def test_an_old_driver_is_exit_3_when_asked_for_and_passed_over_when_not(gpu):
    gpu.environment["DOUBLE_TROUBLE"] = "old-driver"
    assert "12.4" in gpu(*CUDA, status=3).err
    assert gpu("strong.yaml").report["backend"] == "cpu"
