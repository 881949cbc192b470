"""A run that is ended early keeps its reports, and leaves nothing else behind."""

import json
import os
import select
import signal
import subprocess
import time

import pytest
from harness import wait_until_busy

STUCK = """
import os, pathlib, time

def test_double():
    out = np.zeros(16)
    run(np.ones(16), out)
    if not out.any():
        pathlib.Path("pid.new").write_text(str(os.getpid()))
        os.rename("pid.new", "pid")
        time.sleep(200)
"""

# With 2^20 blocks and as many trips it would take days.
ENDLESS = """
import os, pathlib, signal

@ct.kernel
def count(out, trips):
    total = ct.zeros((1024,), ct.float32)
    for _ in range(trips):
        total = total + 1
    ct.store(out, (0,), total)
"""


def test_the_budget_ends_the_run_and_says_what_is_left(project):
    project.tests(STUCK)
    run = project.mutate("store-*", options=["--tileref-budget=1"])
    assert run.code == 1 and run.only("store-dropped")["reason"] == "budget"
    assert "for want of time (--tileref-budget is 1 s)" in run.text


def test_a_signal_stops_the_building_of_mutants(project):
    """The study begins only once the signal has been handled."""
    project.write(
        "conftest.py",
        """
        import signal, threading
        from tileref.scope import Scope
        from tileref.study import Study

        stop, make, stopped = Scope.stop, Study.__init__, threading.Event()
        Scope.stop = lambda scope: (stop(scope), stopped.set())

        def interrupt_and_make(*arguments):
            signal.pthread_kill(threading.main_thread().ident, signal.SIGTERM)
            stopped.wait(60)
            make(*arguments)

        Study.__init__ = interrupt_and_make
        """,
    )
    project.tests(STUCK)
    run = project.mutate()
    assert run.code == 2 and {mutant["reason"] for mutant in run.mutants()} == {"interrupted"}


def start(project, *options):
    """Returns pytest's process, once a test is stuck, and the id of the process that runs that."""
    (project.folder / "tmp").mkdir()
    process = subprocess.Popen(
        project.command("--tileref-mutate", "--tileref-mutator=store-dropped", *options),
        cwd=project.folder,
        env=os.environ | project.environment | {"TMPDIR": str(project.folder / "tmp")},
        stdout=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    while not (project.folder / "pid").exists():
        assert process.poll() is None
        time.sleep(0.05)
    return process, (project.folder / "pid").read_text()


def report(project):
    return json.loads((project.folder / "reports/latest/report.json").read_text())


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_ends_the_workers_and_keeps_the_report(project, number):
    project.tests(STUCK)
    process, worker = start(project)
    process.send_signal(number)
    assert "interrupted: 1 skipped mutant" in process.communicate(timeout=60)[0]
    assert not os.path.exists(f"/proc/{worker}") and not os.listdir(project.folder / "tmp")
    assert report(project)["summary"]["skipped"] == 1


def test_a_signal_in_the_ordinary_run_leaves_a_report_that_says_so(project):
    project.tests(STUCK.replace("not out.any()", "out.any()"))
    process, _ = start(project)
    process.terminate()
    process.communicate(timeout=60)
    assert {entry["name"] for entry in report(project)["left_out"]} >= {"double", "the mutants"}
    assert process.returncode == 2 and not os.listdir(project.folder / "tmp")


def test_a_signal_ends_a_long_launch_of_the_ordinary_run(project):
    project.tests(
        ENDLESS
        + """
def test_long():
    out = np.zeros(1024, "f4")
    ct.launch(0, (1,), count, (out, 3))
    pathlib.Path("pid").write_text(str(os.getpid()))
    ct.launch(0, (1 << 20,), count, (out, 1 << 20))
"""
    )
    process, _ = start(project, "--tileref-work-limit=0")
    wait_until_busy(process)
    process.send_signal(signal.SIGINT)
    process.communicate(timeout=60)
    assert process.returncode == 2
    assert (report(project)["interrupted"], report(project)["defects"]) == (True, [])


def test_a_launch_that_an_alarm_ends_changes_no_array_and_the_next_one_runs(project):
    project.tests(
        ENDLESS
        + """
def test_timeout():
    def give_up(*_):
        raise TimeoutError

    out = np.zeros(1024, "f4")
    ct.launch(0, (1,), count, (out, 3))
    signal.signal(signal.SIGALRM, give_up)
    with pytest.raises(TimeoutError):
        signal.setitimer(signal.ITIMER_REAL, 0.3)
        ct.launch(0, (1 << 20,), count, (out, 1 << 20))
    assert (out == 3).all()
    ct.launch(0, (1,), count, (out, 5))
    assert (out == 5).all()
"""
    )
    assert project.pytest("--tileref-interpret", "--tileref-work-limit=0").code == 0


def test_a_worker_ends_with_a_parent_that_is_killed(project):
    # It holds the interpreter's lock, so that no thread of its own can end it.
    project.tests(STUCK.replace("time.sleep(", "__import__('ctypes').PyDLL(None).sleep("))
    process, worker = start(project)
    descriptor = os.pidfd_open(int(worker))
    process.kill()
    process.communicate()
    assert select.select([descriptor], [], [], 60)[0]
