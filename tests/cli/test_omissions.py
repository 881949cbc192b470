"""What a run did not judge is named in every report, and old reports never pass for new ones."""

import json
import shutil
from xml.etree import ElementTree

import jsonschema
import pytest
import report_forms
from harness import ROOT

REPORTS = ["report.json", "report.html", "summary.md", "junit.xml", "report.sarif", "mutation.json"]
KERNEL = """\
cuda_tile.module @m {
  entry @double(%x: tile<ptr<f32>>, %out: tile<ptr<f32>>) {
    %v, %t0 = load_ptr_tko weak %x : tile<ptr<f32>> -> tile<f32>, token
    %y = addf %v, %v : tile<f32>
    %t1 = store_ptr_tko weak %out, %y : tile<ptr<f32>>, tile<f32> -> token
    return
  }
}
"""


def case(rtol=1e-6, **changes):
    fields = {
        "version": 1,
        "kernel": "double.mlir",
        "tolerance": {"rtol": rtol, "atol": 0},
        "args": [
            {"name": "x", "type": "f32", "shape": [1]},
            {"name": "out", "type": "f32", "shape": [1], "role": "out"},
        ],
        "grid": [1],
        "inputs": [
            {"name": "a", "data": {"x": {"constant": 1.1}}, "expect": {"out": {"constant": 2.2}}}
        ],
    }
    return json.dumps({key: value for key, value in (fields | changes).items() if value})


@pytest.fixture
def cases(tool):
    tool.write("cases/double.mlir", KERNEL)
    tool.write("cases/tight.yaml", case())
    return tool


def left_out(run):
    return {entry["name"]: entry["fails"] for entry in run.report["left_out"]}


def assert_every_report_says(run, *words):
    texts = {name: (run.folder / name).read_text() for name in [*REPORTS, "receipt.json"]}
    for word in words:
        assert [name for name, text in texts.items() if word not in text] == []
        assert word in run.out
    jsonschema.validate(json.loads(texts["report.sarif"]), report_forms.SARIF)
    jsonschema.validate(json.loads(texts["mutation.json"]), report_forms.STRYKER)


def levels(run):
    """Of the omissions: their levels in SARIF, and their elements in JUnit."""
    (log,) = json.loads((run.folder / "report.sarif").read_text())["runs"]
    tests = ElementTree.parse(run.folder / "junit.xml").findall("*[@name='left out']/testcase")
    in_sarif = [result["level"] for result in log["results"] if result["ruleId"] == "left-out"]
    return in_sarif, [test[-1].tag for test in tests]


@pytest.mark.parametrize("name", ["loose.json", "loose.YAML", "loose.Yml", "below/loose.JSON"])
def test_a_case_in_a_folder_is_judged_whatever_its_extension(cases, name):
    kernel = "../double.mlir" if "/" in name else "double.mlir"
    cases.write(f"cases/{name}", "\ufeff" + case(rtol=0.5, kernel=kernel) + "\r\n")
    run = cases("cases", status=2)
    certified = {each["name"]: each["certified"] for each in run.report["cases"]}
    assert certified == {"loose": False, "tight": True}


def test_reports_data_and_backups_in_a_folder_are_no_cases(cases):
    cases("cases", "--shard", "0/1", "--out", "cases/old")
    cases.write("cases/data.json", "[1, 2, 3]")
    cases.write("cases/broken.json", '{"version": 1, "cases": [')
    cases.write("cases/tasks.json", '{"version": "2.0.0", "inputs": [], "tasks": [{"args": []}]}')
    cases.write("cases/CONFIG.YAML", "version: 1\nkernel: 6.1\n")
    cases.write("cases/tight.yaml~", case())
    cases.write("cases/.git/case.yaml", case())
    report = cases("cases").report
    assert (report["certified"], report["left_out"], len(report["cases"])) == (True, [], 1)


@pytest.mark.parametrize("text", [case()[:-9], case(inputs=None, input=[1]), case(version=2)])
def test_a_broken_json_case_in_a_folder_is_refused(cases, text):
    cases.write("cases/other.json", text)
    assert "cases/other.json:" in cases("cases", status=1).err


@pytest.mark.parametrize(
    ("name", "text"),
    [("other.json", case(version=None)), (".other.yaml", case()), ("other.yaml.off", case())],
)
def test_what_looks_like_a_case_and_is_passed_over_is_named(cases, name, text):
    path = cases.write(f"cases/{name}", text)
    run = cases("cases")
    assert left_out(run) == {path: False}
    assert not run.report["certified"]
    assert_every_report_says(run, path)
    assert levels(run) == (["warning"], ["skipped"])
    assert f"left out: {path}" in cases("verify", run.folder).out
    assert f"left out: {path}" in cases("list", "cases").err


def test_a_file_that_is_named_too_is_not_passed_over(cases):
    assert cases("cases", cases.write("cases/.other.yaml", case(name="other"))).report["certified"]


def test_cases_that_a_filter_leaves_out_are_listed(cases):
    run = cases("cases", "relu", "--input", "a")
    assert left_out(run) == {"relu": False}
    assert_every_report_says(run, "relu", "no input or mutant that was asked for")
    cases("verify", run.folder)


def test_cases_that_a_budget_leaves_out_are_listed(cases):
    run = cases("cases", "--budget", "0", status=2)
    assert left_out(run) == {"tight": True}
    assert_every_report_says(run, "the original was not run: budget")
    (log,) = json.loads((run.folder / "report.sarif").read_text())["runs"]
    (invocation,) = log["invocations"]
    assert invocation["executionSuccessful"]
    assert "not finished" in invocation["toolExecutionNotifications"][0]["message"]["text"]


def test_all_lists_what_the_gpu_cannot_run_and_excuses_only_built_in_cases(gpu, cases):
    gpu.environment["TILEREF_CORPUS"] = "cases"
    gpu("compile", "--all")
    for name in ("relu.yaml", "relu.mlir"):
        shutil.copy(ROOT / "kernels/elementwise" / name, gpu.folder / "cases")
    gpu.environment["DOUBLE_TROUBLE"] = "unsupported"
    run = gpu("--all")
    assert (run.report["certified"], left_out(run)) == (True, {"relu": False})
    assert_every_report_says(run, "relu", "Incompatibility with architecture")
    assert "the run is certified" in gpu("verify", run.folder).out
    run = gpu("--all", "strong.yaml", status=2)
    assert left_out(run) == {"relu": False, "strong": True}
    assert levels(run) == (["error", "warning"], ["error", "skipped"])
    assert "the run is not certified" in gpu("verify", run.folder).out


def test_an_overridden_tolerance_is_never_certified(cases):
    cases.write("cases/loose.json", case(rtol=0.5))
    run = cases("cases/loose.json", "--tolerance", "1,1", "--tolerance", "1e-6,0")
    assert not run.report["certified"]
    assert not run.report["cases"][0]["certified"]
    assert_every_report_says(run, "tolerance was overridden by 1e-6,0")
    out = cases("verify", run.folder, "--replay").out
    assert out.count("overridden by 1e-6,0") == 1
    assert "the run is not certified" in out


def test_an_omission_does_not_excuse_a_case_that_kills_nothing(cases):
    cases.edit("cases/tight.yaml", '"role": "out"', '"role": "inout"')
    run = cases("cases", "--tolerance", "1e30,1e30", "--min-score", "0", status=2)
    assert "accepts a kernel that does nothing" in run.out


def test_shards_merge_into_the_same_omissions(cases):
    cases.write("cases/other.yaml.off", case())
    words = ("cases", "relu", "--input", "a", "--tolerance", "1e-6,0")
    whole = cases(*words)
    for k in range(2):
        cases(*words, "--shard", f"{k}/2", "--out", f"s{k}")
    merged = cases("merge", "s0", "s1", "--out", "merged")
    assert len(whole.report["left_out"]) == 3
    assert merged.report == whole.report


@pytest.mark.parametrize(
    "words",
    [("typo.yaml",), ("cases", "--input", "typo"), ("merge", "typo"), ("cases/double.mlir",)],
)
def test_old_reports_go_even_if_the_run_then_fails(cases, words):
    cases("cases", "--shard", "0/1", "--out", "out")
    cases.write("out/notes.md", "mine")
    run = cases(*words, "--out", "out", status=1)
    assert [path.name for path in run.folder.iterdir()] == ["notes.md"]


def test_commands_that_write_no_reports_leave_them(cases):
    run = cases("cases")
    for words in ((), ("list", "typo"), ("audit", "typo"), ("--help",)):
        cases(*words, status=None)
    cases("verify", run.folder)


@pytest.mark.parametrize("baseline", ["out", "./out/report.json"])
def test_a_baseline_among_the_old_reports_is_kept(cases, baseline):
    cases.write("cases/loose.json", case(rtol=0.5))
    before = cases("cases", "--out", "out", status=2).report
    failed = cases("typo.yaml", "--out", "out", "--baseline", baseline, status=1)
    assert [path.name for path in failed.folder.iterdir()] == ["report.json"]
    assert failed.report == before
    assert "0 new, 0 fixed" in cases("cases", "--out", "out", "--baseline", baseline).out


def test_a_shard_among_the_old_reports_is_kept(cases):
    for k in range(2):
        cases("cases", "--shard", f"{k}/2", "--out", f"s{k}")
    assert "is missing" in cases("merge", "s0", "--out", "s0", status=1).err
    for _ in range(2):
        assert cases("merge", "s0", "s1", "--out", "s0").report["certified"]
    cases("verify", "s0")
