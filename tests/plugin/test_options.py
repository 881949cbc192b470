import subprocess

import pytest
from project import BUILD, ROOT

USAGE_ERROR = 4


def test_without_an_option_nothing_is_loaded(project):
    project.write(
        "test_it.py",
        """
        import sys

        def test_modules():
            assert "cuda.tile" not in sys.modules and "tileref.library" not in sys.modules
        """,
    )
    assert project.pytest().code == 0


def test_a_run_that_launches_nothing_does_not_pass(project):
    project.write("test_file.py", "import pytest\npytest.importorskip('absent')")
    project.tests("""
        def test_nothing(): pass

        @pytest.mark.parametrize("n", [1, 2])
        def test_skipped(n): pytest.skip("no compiler")
    """)
    run = project.mutate()
    assert run.code == 1 and "nothing was mutated" in run.text
    assert "the commonest reason for a skip (2 of 3): no compiler" in run.text


@pytest.mark.parametrize(
    ("option", "message"),
    [
        ("--tileref-mutator=store-droped", "store-dropped"),
        ("--tileref-budget=-1", "must not be negative"),
        ("--override-ini=tileref_waivers=double/store-dropped/123456", "id and a reason"),
    ],
)
def test_bad_usage_is_refused_before_any_test_runs(project, option, message):
    run = project.mutate(options=[option])
    assert run.code == USAGE_ERROR and message in run.text


def test_a_pin_adds_mutants(project):
    project.tests("def test_blind():\n    run(np.ones(16, np.float32), np.ones(16, np.float32))")
    assert project.mutate("ftz-toggled").mutants() == []
    assert project.mutate("ftz-toggled", options=["--tileref-pin=subnormal"]).mutants() != []


def test_a_missing_library_says_how_to_get_it(project):
    project.environment["TILEREF_LIBRARY"] = str(project.folder / "absent.so")
    run = project.mutate()
    assert run.code == USAGE_ERROR and "install the wheel" in run.text
    assert "cuda-tile" not in run.text


def test_an_existing_folder_for_reports_does_not_mislead_the_workers(project, tmp_path_factory):
    (project.folder / "pytest.ini").unlink()
    project.tests("def test_blind():\n    run(np.ones(16), np.ones(16))")
    cases = tmp_path_factory.mktemp("elsewhere") / "cases"
    run = project.mutate("store-dropped", options=["--tileref-save-cases", cases])
    assert run.only("store-dropped")["status"] == "survived"


def test_the_library_exports_its_header_and_nothing_else():
    listing = subprocess.check_output(["nm", "-Dj", "--defined-only", BUILD / "libtileref.so"])
    exported = listing.decode().split()
    command = ["cc", "-E", "-I", ROOT / "include", ROOT / "include/tileref/tileref.h"]
    header = subprocess.check_output(command, text=True)
    assert len(exported) > 15 and [name for name in exported if f"{name}(" not in header] == []
