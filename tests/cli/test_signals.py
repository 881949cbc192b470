"""A signal leaves partial reports, and no child process or temporary folder."""

import contextlib
import json
import os
import signal

import pytest
from harness import processes_of, wait_until

# It starts a child of its own, which only the end of its whole group would take with it.
REFERENCE = """\
import os, pathlib, subprocess, time
import numpy as np

def softmax(x):
    if os.environ.get("HANG_ON") in ("any", str(x.size)):
        subprocess.Popen(["sleep", "600"])
        pid = str(os.getpid())
        pathlib.Path(pid).write_text(pid)
        os.rename(pid, "hanging")
        time.sleep(600)
    e = np.exp(x - x.max(initial=-np.inf), dtype=float)
    return e / e.sum()
"""


def stop(tool, words, is_ready, send):
    temporary = tool.folder / "temporary"
    temporary.mkdir()
    tool.environment["TMPDIR"] = str(temporary)
    with tool.start(*words) as process:
        wait_until(is_ready)
        assert len(processes_of(tool)) > 1
        send(process)
        process.communicate(timeout=30)
    assert process.returncode == 130
    wait_until(lambda: not processes_of(tool))
    assert list(temporary.iterdir()) == []


def partial_report(tool, folder="reports/latest"):
    report = json.loads((tool.folder / folder / "report.json").read_text())
    assert (report["interrupted"], report["certified"]) == (True, False)
    return report


def terminate(process):
    process.terminate()


def hang_up(process):
    process.stderr.close()
    process.send_signal(signal.SIGHUP)


def repeat(process):
    for number in (signal.SIGTERM, signal.SIGHUP, signal.SIGTERM):
        process.send_signal(number)


@pytest.fixture
def python(tool):
    tool.copy_example("softmax")
    tool.write("refs.py", REFERENCE)
    tool.edit("weak.yaml", "reference: softmax", 'reference: {python: "refs.py:softmax"}')
    handler = signal.signal(signal.SIGHUP, signal.SIG_DFL)
    yield tool
    signal.signal(signal.SIGHUP, handler)


def stop_reference(tool, words, send=terminate, size="any"):
    tool.environment["HANG_ON"] = size
    stop(tool, words, (tool.folder / "hanging").exists, send)
    del tool.environment["HANG_ON"]


@pytest.mark.parametrize("send", [terminate, hang_up, repeat])
def test_a_signal_during_a_reference_leaves_partial_reports(python, send):
    stop_reference(python, ("strong.yaml", "weak.yaml", "-j1"), send)
    report = partial_report(python)
    assert [case["certified"] for case in report["cases"]] == [True, False]
    assert [(entry["name"], entry["fails"]) for entry in report["left_out"]] == [("weak", True)]
    assert "left out: weak" in python("verify", "reports/latest").out


def test_a_signal_to_every_process_of_a_job_is_no_fault_of_the_reference(python):
    def send(process):
        children = processes_of(python).keys() - {process.pid}
        process.terminate()
        for child in children:
            with contextlib.suppress(ProcessLookupError):
                os.kill(child, signal.SIGTERM)

    stop_reference(python, ("weak.yaml",), send)
    partial_report(python)


def test_an_interrupted_shard_merges_into_an_interrupted_run(python):
    stop_reference(python, ("weak.yaml", "--shard", "0/2", "--out", "s0"))
    python("weak.yaml", "--shard", "1/2", "--out", "s1", status=None)
    python("merge", "s0", "s1", "--out", "merged", status=130)
    assert partial_report(python, "merged")["summary"]["killed"] > 0


@pytest.mark.parametrize("command", ["audit", "usual", "exec", "verify"])
def test_every_command_ends_its_reference(python, command):
    words = {"exec": ("weak.yaml", "--out", "arrays"), "verify": ("reports/latest",)}
    if command == "verify":
        python("weak.yaml", status=2)
    stop_reference(python, (command, *words.get(command, ("weak.yaml",))))


def test_an_audit_that_is_stopped_in_its_search_writes_nothing(python):
    before = (python.folder / "weak.yaml").read_text()
    stop_reference(python, ("audit", "weak.yaml", "--write"), size="1")
    assert (python.folder / "weak.yaml").read_text() == before


def test_a_hangup_stays_ignored_under_nohup(python):
    signal.signal(signal.SIGHUP, signal.SIG_IGN)
    python.environment["HANG_ON"] = "any"
    with python.start("weak.yaml") as process:
        wait_until((python.folder / "hanging").exists)
        process.send_signal(signal.SIGHUP)
        os.kill(int((python.folder / "hanging").read_text()), signal.SIGKILL)
        _, err = process.communicate()
    assert (process.returncode, "killed by signal 9" in err) == (1, True)


@pytest.mark.parametrize("words", [(), ("compile",), ("exec", "--out", "arrays")])
def test_a_signal_during_a_compile_ends_the_compiler_and_the_workers(gpu, words):
    log = gpu.folder / "log"
    gpu.environment.update(DOUBLE_TROUBLE="hang", DOUBLE_LOG=str(log))
    stop(
        gpu, (*words, "strong.yaml"), lambda: log.exists() and "compile" in log.read_text(), repeat
    )
    if not words:
        assert partial_report(gpu)["backend"] == "cuda"


def test_a_signal_ends_the_compiler_that_doctor_tries(gpu):
    reached = gpu.folder / "reached"
    gpu.environment.update(DOUBLE_TROUBLE="hang", DOUBLE_ONCE=str(reached), DOUBLE_SIZE="0")
    stop(gpu, ("doctor",), reached.exists, terminate)


def test_a_signal_while_the_gpu_is_opened_leaves_partial_reports(gpu):
    driver = gpu.folder / "slow-driver.so"
    os.mkfifo(driver)  # a worker waits for ever to load it
    gpu.environment["TILEREF_LIBCUDA"] = str(driver)
    stop(gpu, ("strong.yaml", "--backend", "cuda"), lambda: len(processes_of(gpu)) > 1, terminate)
    report = partial_report(gpu)
    assert report["backend"] == "cuda"
    assert report["summary"]["skipped"] == report["summary"]["mutants"] > 0
