"""What was not judged is named in the reports, and keeps the run from being certified."""

import pytest

# These tests kill every mutant of `copy`.
STRONG = """
@ct.kernel
def copy(x, out):
    ct.store(out, (0,), ct.load(x, (0,), (4,)))

def test_copy():
    x, out = np.array([1, 2, 1 << 30], np.int32), np.full(3, 7, np.int32)
    ct.launch(None, (1,), copy, (x, out))
    assert out.tolist() == x.tolist() == [1, 2, 1 << 30]
"""
LAUNCH = "run(np.ones(16), np.ones(16))"
FORKED = f"import os; os.waitpid(os.fork() or os._exit({LAUNCH} or 0), 0)"


@pytest.mark.parametrize(
    ("more", "name", "cause", "code"),
    [
        (LAUNCH, "double", "only outside any test", 1),
        (
            f"def test_it(): {LAUNCH}; pytest.xfail()",
            "double",
            "no test that launches it passes",
            1,
        ),
        ("test_copy()", "copy", "outside any test", 0),
        ("def test_it(): test_copy(); pytest.skip()", "test_it.py::test_it", "does not pass", 0),
        (f"def test_it(): {FORKED}", "double", "only in a forked process", 1),
    ],
    ids=["at-import", "by-an-xfail", "at-import-too", "by-a-skipped-test-too", "in-a-fork"],
)
def test_a_launch_that_is_not_judged_is_named(project, more, name, cause, code):
    project.tests(f"{STRONG}\n{more}")
    run = project.mutate()
    assert run.code == code and run.report["score"] == 100 and not run.report["certified"]
    assert cause in run.left_out()[name] and f"left out: {name}: " in run.text


def test_a_kernel_that_only_cutile_can_launch_fails_the_run(project):
    project.use_doubles()
    project.tests(f"""{STRONG}
from pretend_gpu import DeviceArray

@ct.kernel
def total(x, out):
    open("no kernel can")

def test_total():
    ct.launch(0, (1,), total, (DeviceArray(np.ones(4)), DeviceArray(np.ones(1))))
""")
    run = project.mutate("store-dropped")
    assert "2 passed" in run.text and run.statuses() == {"killed"}
    assert run.code == 1 and "cannot be mutated" in run.left_out()["total"]


def test_an_unexpected_pass_is_a_pass(project):
    project.tests(f"{STRONG}\n@pytest.mark.xfail\ndef test_it(): {LAUNCH}")
    run = project.mutate("store-dropped")
    assert run.code == 1 and run.only("store-dropped", 7)["status"] == "survived"


@pytest.mark.parametrize("selection", ["-kcopy", "test_it.py::test_copy"])
def test_a_selection_of_tests_is_not_certified(project, selection):
    project.tests(f"{STRONG}\ndef test_other(): {LAUNCH}")
    run = project.mutate(options=[selection])
    assert run.code == 0 and not run.report["certified"] and "some tests" in run.left_out()
    assert ("1 was deselected" in run.text) == selection.startswith("-k")


def test_a_run_that_fails_leaves_no_earlier_report(project):
    project.tests(STRONG)
    project.mutate()
    summary = project.folder / "reports/latest/summary.md"
    assert summary.exists()
    project.write("test_broken.py", "import no_such_module")
    run = project.mutate()
    assert run.code == 2 and not run.report["certified"] and "the mutants" in run.left_out()
    assert project.mutate("no-such-mutator").code == 4 and not summary.exists()


def test_a_kernel_that_nothing_launches_is_listed_and_withholds_no_certificate(project):
    project.tests(STRONG)
    run = project.mutate()
    [kernel] = run.report["never_launched"]
    assert (kernel["name"], kernel["location"]["file"]) == ("double", "kernels.py")
    assert "never launched: double (kernels.py:4)" in run.text
    assert run.code == 0 and run.report["certified"] and not run.left_out()
