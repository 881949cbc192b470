"""Releases of cuda-tile other than the one that the rest of the tests use."""

import os

import pytest
from project import ROOT

OLDEST = ROOT / ".tools/oldest"
TEST = """
    def test_it():
        x, out = np.arange(1.0, 41), np.empty(40)
        run(x, out)
        assert (out == 2 * x).all()
"""


def test_the_oldest_release_judges_mutants_and_launches(project):
    if not OLDEST.exists():
        pytest.skip("cuda-tile 1.6.0 is missing: run scripts/setup test")
    project.environment["PYTHONPATH"] += os.pathsep + str(OLDEST)
    project.tests(TEST + "        assert ct.__version__ == '1.6.0'\n")
    run = project.mutate("store-dropped")
    assert run.code == 0 and run.only("store-dropped")["status"] == "killed"

    project.use_doubles()
    del project.environment["PYTEST_PLUGINS"]
    assert project.pytest(ROOT / "tests/plugin/launches.py").code == 0


@pytest.mark.parametrize(
    ("change", "missing"),
    [
        ("del compilation.export_kernel", "export_kernel"),
        ("del ct.kernel._pyfunc", "_pyfunc"),
        ("del _compile._find_compiler_bin", "_find_compiler_bin"),
        ("compilation.ArrayConstraint = lambda dtype, rank: None", "index_dtype"),
    ],
)
def test_unknown_internals_are_named_before_any_test_runs(project, change, missing):
    imports = "import cuda.tile as ct\nfrom cuda.tile import _compile, compilation\n"
    project.write("later_release.py", imports + change)
    project.tests(TEST)
    run = project.pytest("-p", "later_release", "--tileref-interpret")
    assert run.code == pytest.ExitCode.USAGE_ERROR and "passed" not in run.text
    assert "cannot export a kernel with cuda-tile 1.9.0" in run.text and missing in run.text
