"""The recipe for a pull request, from its checkout on. test_wheel.py runs the steps before that."""

import json
import os
import sys
from pathlib import Path

import github
import pytest
from harness import run
from project import KERNELS, Project

STORE = "    ct.store(out, (ct.bid(0),), tile + tile)"
# Git cannot merge changes to lines that touch.
BASE = KERNELS.replace(STORE, f"\n{STORE}")
TEST = """
def test_it():
    print("::error::from a test")
    out = np.zeros(16, np.float32)
    run(np.zeros(16, np.float32), out)
    assert not out.any()
"""


class PullRequest:
    """Its project lies in the folder ops, and its base has moved on since it branched."""

    def __init__(self, folder):
        self.origin, self.checkout, self.temporary = (folder / n for n in ("origin", "a b", "temp"))
        (self.origin / "ops").mkdir(parents=True)
        self.project = Project(self.origin / "ops")
        self.project.write("kernels.py", BASE)
        self.project.tests(TEST)
        self.git("init", "--initial-branch=main")
        self.commit()
        self.git("branch", "change")
        self.project.write("kernels.py", BASE.replace("(TILE,))", "shape=(TILE,))"))
        self.commit()
        self.git("switch", "change")

    def git(self, *words):
        run(
            "git", "-c", "user.name=Test", "-c", "user.email=t@example.org", *words, cwd=self.origin
        )

    def commit(self):
        self.git("add", ".")
        self.git("commit", "-m", "Change")

    def check_out(self):
        """As actions/checkout does: the merge and its two parents."""
        self.commit()
        self.git("switch", "--create", "merge", "main")
        self.git("merge", "--no-edit", "change")
        self.git("clone", "--depth=2", self.origin.as_uri(), self.checkout)
        self.temporary.mkdir()

    def step(self, name):
        settings = {
            "PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}",
            "PYTEST_ADDOPTS": "-p tileref.plugin -s --tileref-jobs=1",
            "TESTS": "ops",
            "RUNNER_TEMP": str(self.temporary),
            "GITHUB_STEP_SUMMARY": str(self.temporary / "page.md"),
        }
        environment = os.environ | self.project.environment | settings
        return github.run_step("github-pytest.yml", name, cwd=self.checkout, env=environment)

    def mutate(self):
        done = self.step("Mutate the changed lines")
        assert github.commands(done.stdout) == [] and done.stderr == ""
        return done

    def annotate(self):
        done = self.step("Annotate the lines and write the job summary")
        assert done.returncode == 0
        return github.commands(done.stdout)

    def lines_mutated(self):
        cases = json.loads((self.temporary / "mutants/report.json").read_text())["cases"]
        return {mutant["location"]["line"] for case in cases for mutant in case["mutants"]}


@pytest.fixture
def change(tmp_path):
    return PullRequest(tmp_path)


def test_survivors_on_a_changed_line_fail_the_job_and_are_annotated(change):
    edited = "    ct.store(out, (ct.bid(0),), tile * 2)  # ##[error]from the source"
    change.project.write("kernels.py", BASE.replace(STORE, edited))
    change.check_out()
    done = change.mutate()
    assert done.returncode == 1
    assert "::error::from a test" in done.stdout and "##[error]from the source" in done.stdout
    assert change.lines_mutated() == {8}
    [found] = change.annotate()
    assert (found.name, found.properties["file"]) == ("warning", "ops/kernels.py")
    assert found.properties["line"] == "8"
    assert "store-dropped" in (change.temporary / "page.md").read_text()

    again = change.mutate()
    assert again.returncode == 1 and "\n0 runs of tests" in again.stdout
    assert change.annotate() == [found]


def test_a_change_to_no_kernel_passes(change):
    change.project.write("notes.txt", "Nothing to mutate.")
    change.check_out()
    assert change.mutate().returncode == 0
    assert change.lines_mutated() == set() and change.annotate() == []


def test_a_changed_kernel_that_no_passing_test_launches_is_an_error(change):
    change.project.write("kernels.py", BASE.replace("tile + tile", "tile + 1"))
    change.check_out()
    assert change.mutate().returncode == 1
    [found] = change.annotate()
    assert found.name == "error" and "left out: double" in found.message


def test_a_run_that_never_starts_fails_and_leaves_nothing_to_annotate(change):
    change.project.write("conftest.py", "import absent")
    change.check_out()
    assert change.mutate().returncode == 4
    assert change.annotate() == [] and not (change.temporary / "page.md").exists()
