"""examples/pytest-project, as it stands, and the tutorial that uses it."""

import re
import shutil

import pytest
from project import ROOT, Project

EXAMPLE = ROOT / "examples/pytest-project"
KERNELS = {"saxpy_kernel", "softmax_kernel", "rms_norm_kernel", "matmul_kernel"}
STEPS = re.findall(
    r"```sh\n(.*?)```.*?```text\n(.*?)```",
    (ROOT / "docs/guides/tutorial.md").read_text(),
    re.DOTALL,
)


@pytest.fixture(scope="module")
def tutorial(tmp_path_factory, compiled_plugin):
    """The run of each of its steps."""
    project = Project(tmp_path_factory.mktemp("tutorial"))
    project.use_torch()
    project.environment["EXAMPLES"] = str(EXAMPLE.parent)
    runs = [project.shell(commands) for commands, _ in STEPS]
    assert [run.code for run in runs] == [0, 0, 0]
    return runs


def line_of(text):
    lines = (EXAMPLE / "kernels.py").read_text().splitlines()
    [number] = [number for number, line in enumerate(lines, 1) if text in line]
    return number


def shown_in(page, pattern):
    return re.search(pattern, (ROOT / page).read_text(), re.DOTALL).groups()


def test_weak_tests_leave_survivors_at_python_lines_as_the_readme_shows(tutorial):
    session = r"\$ cd examples/pytest-project\n\$ pytest (.*?)\n\.\.\.\n(.+?)```"
    arguments, in_readme = shown_in("README.md", session)
    [in_guide] = shown_in("docs/guides/pytest.md", r"```\n(kernels\.py:.*?)```")
    run = tutorial[0]
    assert arguments == "--tileref-mutate test_weak.py"
    assert in_readme in run.text and in_guide in run.text and "5 passed" in run.text
    survivors = [mutant for mutant in run.mutants() if mutant["status"] == "survived"]
    assert {mutant["id"].split("/")[0] for mutant in survivors} == KERNELS
    assert {mutant["location"]["file"] for mutant in run.mutants()} == {"kernels.py"}
    assert all(mutant["diagnosis"] and mutant["advice"] for mutant in survivors)

    unstable = run.only("softmax-no-max-subtract")
    assert unstable["status"] == "survived" and "overflow" in unstable["advice"]
    assert f"kernels.py:{line_of('ct.exp(')}:15: gap: " in run.text
    assert run.only("epsilon-dropped", line_of("ct.rsqrt("))["reason"] == "within-tolerance"
    assert run.only("tail-tile-skipped", line_of("for k in"))["reason"] == "not-infected"
    assert {mutant["status"] for mutant in run.mutants("store-dropped")} == {"killed"}

    assert not re.search(r"%\w|_tko|\bbf16\b|block id", run.text)


def test_the_tutorial_ends_with_nine_tenths_of_the_survivors_gone(tutorial):
    for run, (_, shown) in zip(tutorial, STEPS, strict=True):
        assert [line for line in shown.splitlines() if line not in run.text] == []
    before, audited, after = (run.report["summary"] for run in tutorial)
    assert audited == before and "failed" not in tutorial[2].text
    assert after["survived"] <= before["survived"] / 10 and after["waived"] == 0


def test_tests_that_follow_the_advice_leave_none(project):
    project.use_torch()
    shutil.copytree(EXAMPLE, project.folder, dirs_exist_ok=True)
    run = project.mutate(options=["test_strong.py"], jobs=2)
    assert run.code == 0 and run.report["certified"]
    assert {case["name"] for case in run.report["cases"]} == KERNELS
    assert run.report["summary"]["killed"] > 150 and run.report["trapped_only_by_interpreter"] == 5
    reports = {path.name for path in (project.folder / "reports/latest").iterdir()}
    assert reports >= {"report.html", "summary.md", "junit.xml", "report.sarif", "mutation.json"}
