"""The main job: verdicts, exit codes and what the terminal shows."""

import json
import os
import pty
import signal
import subprocess

import pytest
from harness import PROGRAM

WAIVER = "waivers:\n  - {{mutant: {}, reason: a reason}}\n"


@pytest.fixture
def softmax(tool):
    tool.copy_example("softmax")
    return tool


def only_id(tool, case, mutator):
    (mutant,) = tool("list", case, "--mutator", mutator).out.split()
    return mutant


def waive(tool, case, mutant):
    tool.write(case, (tool.folder / case).read_text() + WAIVER.format(mutant))


def test_a_weak_corpus_lets_the_missing_maximum_survive(softmax):
    run = softmax("weak.yaml", "--verbose", status=2)
    (mutant,) = run.mutants("softmax-no-max-subtract")
    assert (mutant["status"], mutant["reason"]) == ("survived", "within-tolerance")
    assert mutant["killed_by"] == []
    assert mutant["location"]["file"] == "softmax.mlir"
    assert not run.report["certified"]
    line, column = mutant["location"]["line"], mutant["location"]["column"]
    assert f"softmax.mlir:{line}:{column}: warning: survived" in run.out
    assert (softmax.folder / "softmax.mlir").read_text().splitlines()[line - 1] in run.out


def test_large_values_kill_it(softmax):
    run = softmax("strong.yaml")
    (mutant,) = run.mutants("softmax-no-max-subtract")
    assert (mutant["status"], mutant["killed_by"]) == ("killed", ["large"])
    assert run.report["certified"]


@pytest.mark.parametrize("case", ["rainbow", "int_ops"])
def test_a_logical_shift_dies(tool, case):
    assert tool(case).statuses("shri-always-logical") == {"killed"}


def test_swapped_nibbles_first_differ_where_the_lane_number_matters(tool):
    (mutant,) = tool("dtype_i4").mutants("pack-halves-swapped")
    assert mutant["status"] == "killed"
    assert mutant["evidence"].startswith("out[4, ")


def test_a_round_trip_is_the_control_for_swapped_nibbles(tool):
    assert tool("pack_roundtrip").statuses("pack-halves-swapped") == {"waived"}


def test_no_padding_mutant_is_live_in_a_masked_elementwise_kernel(tool):
    run = tool("masked_vadd", "--mutator", "padding-*")
    assert {mutant["status"] for mutant in run.mutants()} <= {"equivalent", "duplicate"}


def test_a_stray_read_is_trapped_and_counted_apart(tool):
    run = tool("masked_vadd", "--mutator", "load-mask-dropped")
    assert [(m["status"], m["reason"]) for m in run.mutants()] == [("trapped", "stray-read")] * 2
    assert run.report["trapped_only_by_interpreter"] == 2


def test_a_wrong_reference_names_the_element(softmax):
    softmax.edit("strong.yaml", "reference: softmax", "reference: relu")
    run = softmax("strong.yaml", status=4)
    assert "out[0]: got " in run.out
    assert ", want " in run.out
    assert run.report["cases"][0]["baseline"] == "rejected"
    assert run.mutants() == []


def test_the_cuda_backend_never_falls_back(softmax):
    run = softmax("strong.yaml", "--backend", "cuda", status=3)
    assert "no-driver.so" in run.err
    assert not run.folder.exists()


def test_auto_says_why_it_took_the_interpreter(softmax):
    run = softmax("strong.yaml")
    assert "using the interpreter" in run.err
    assert run.report["backend"] == "cpu"


def test_the_report_is_the_same_whatever_the_threads_or_the_cache(softmax):
    reports = []
    for options in (["-j1", "--no-cache"], ["-j8"], ["-j3"]):
        run = softmax("weak.yaml", "strong.yaml", "matmul", *options, status=2)
        reports.append((run.folder / "report.json").read_bytes())
    assert reports[0] == reports[1] == reports[2]


def test_only_an_edited_case_runs_again(softmax):
    softmax("strong.yaml", "relu")
    softmax.edit("softmax.mlir", "%lane = iota", "%lane =  iota")
    err = softmax("strong.yaml", "relu").err
    assert [line.split()[1] for line in err.splitlines() if "(cached)" in line] == ["relu:"]


def test_a_changed_import_of_a_reference_is_not_taken_from_the_cache(softmax):
    softmax.write("factor.py", "FACTOR = 1\n")
    softmax.write(
        "mine.py",
        "import numpy as np\nfrom factor import FACTOR\n\n"
        "def softmax(x):\n    e = np.exp(x.astype(float) - x.max())\n"
        "    return FACTOR * e / e.sum()\n",
    )
    softmax.edit("strong.yaml", "reference: softmax", 'reference: {python: "mine.py:softmax"}')
    softmax("strong.yaml")
    softmax.write("factor.py", "FACTOR = 2.0\n")
    softmax("strong.yaml", status=4)


def test_a_waived_survivor_counts_against_the_score_but_not_the_run(softmax):
    mutant = only_id(softmax, "weak.yaml", "softmax-no-max-subtract")
    waive(softmax, "weak.yaml", mutant)
    run = softmax("weak.yaml", "--mutant", mutant)
    assert [(m["status"], m["reason"]) for m in run.mutants()] == [("waived", "a reason")]
    assert run.report["score"] == 0
    assert not run.report["certified"]


def test_a_waiver_of_a_dead_mutant_is_stale(softmax):
    waive(softmax, "strong.yaml", only_id(softmax, "strong.yaml", "softmax-no-max-subtract"))
    assert "is stale: the mutant is killed" in softmax("strong.yaml", status=2).out
    softmax("strong.yaml", "--min-score", "0", status=2)


def test_a_waiver_of_no_mutant_is_stale_unless_the_run_left_it_out(softmax):
    waive(softmax, "strong.yaml", "strong/store-dropped/000000")
    assert "there is no such mutant" in softmax("strong.yaml", status=2).out
    softmax("strong.yaml", "--mutator", "load-*")


def test_a_case_that_accepts_an_idle_kernel_is_never_certified(softmax):
    softmax.edit("weak.yaml", "shape: [n], role: out", "shape: [n], role: inout")
    run = softmax("weak.yaml", "--tolerance", "0,1e30", "--min-score", "0", status=2)
    assert run.report["cases"][0]["checks_nothing"]
    assert "accepts a kernel that does nothing" in run.out


def test_min_score_is_inclusive(softmax):
    summary = softmax("weak.yaml", status=2).report["summary"]
    detected = summary["killed"] + summary["trapped"]
    score = 100 * detected / (detected + summary["survived"])
    assert not softmax("weak.yaml", "--min-score", repr(score)).report["certified"]
    softmax("weak.yaml", "--min-score", score + 0.01, status=2)


def test_a_full_matrix_names_every_killer(softmax):
    words = ("strong.yaml", "--mutator", "store-dropped")
    assert len(softmax(*words).mutants()[0]["killed_by"]) == 1
    every = ["ragged", "large", "late-peak"]
    assert softmax(*words, "--full-matrix").mutants()[0]["killed_by"] == every


def test_narrowing_to_an_input_leaves_the_others_out(softmax):
    run = softmax("strong.yaml", "--input", "ragged", status=2)
    assert run.statuses("softmax-no-max-subtract") == {"survived"}


def test_a_spent_budget_leaves_work_undone_and_uncached(softmax):
    run = softmax("strong.yaml", "--budget", "0", status=2)
    assert {(m["status"], m["reason"]) for m in run.mutants()} == {("skipped", "budget")}
    softmax("strong.yaml")


def test_an_interrupt_leaves_a_partial_report_that_a_rerun_takes_up(tool):
    with tool.start("--all", "-j1", "--backend", "cpu") as process:
        first = process.stderr.readline().split()[1].rstrip(":")
        process.send_signal(signal.SIGINT)
        process.communicate()
    assert process.returncode == 130
    report = json.loads((tool.folder / "reports/latest/report.json").read_text())
    assert report["interrupted"]
    assert not report["certified"]
    assert report["summary"]["skipped"] > 0
    assert "(cached)" in tool(first).err


def test_two_runs_may_share_a_cache(tool):
    runs = [tool.start("s*", "--out", f"out{i}", "--backend", "cpu") for i in range(2)]
    for process in runs:
        process.communicate()
        assert process.returncode == 0
    reports = [(tool.folder / f"out{i}/report.json").read_bytes() for i in range(2)]
    assert reports[0] == reports[1]


def test_a_damaged_cache_entry_is_a_miss(softmax):
    before = softmax("weak.yaml", status=2).report
    (entry,) = [path for path in (softmax.folder / "cache").rglob("*") if path.is_file()]
    entry.write_bytes(entry.read_bytes().replace(b'"status":2', b'"status":0'))
    run = softmax("weak.yaml", status=2)
    assert "(cached)" not in run.err
    assert run.report == before


def test_a_terminal_gets_a_bar_and_a_log_gets_lines(softmax):
    assert "[1/1] strong: " in softmax("strong.yaml").err
    ours, theirs = pty.openpty()
    environment = {**softmax.environment, "TERM": "xterm"}
    command = [PROGRAM, "strong.yaml"]
    subprocess.run(command, cwd=softmax.folder, env=environment, stderr=theirs, check=True)
    assert b"\r\x1b[K[####" in os.read(ours, 65536)
