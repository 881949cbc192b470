"""A verdict is recalled if and only if nothing that bears on it has changed."""

import py_compile
import re

TEST = """
import os
from helpers import SCALE

@pytest.fixture
def x():
    return np.ones(16) * float(open("level").read())

def test_double(x, request, slack):
    out = np.zeros(16)
    run(x, out)
    slack += SCALE + float(os.environ.get("SLACK", 0)) + request.config.getoption("--slack")
    slack += float(open("slack").read()) + __import__("importlib").import_module("la" + "zy").SLACK
    assert np.allclose(out, 2 * x, atol=slack + 0.5)
"""
CONFTEST = """
import pytest

def pytest_addoption(parser):
    parser.addoption("--slack", type=float, default=0)

@pytest.fixture
def slack():
    return 0
"""
OTHER = """
@ct.kernel
def fill(out):
    ct.store(out, (0,), ct.full((4,), 3, ct.int32))
"""


def edit(project, name, old, new):
    text = (project.folder / name).read_text()
    assert old in text
    project.write(name, text.replace(old, new, 1))


def counts(run):
    """The runs of tests, and the verdicts that were recalled."""
    runs, recalled = re.search(r"(\d+) runs of tests in [\d.]+ s(?:, (\d+))?", run.text).groups()
    return int(runs), int(recalled or 0)


def test_every_change_that_could_blind_a_test_is_noticed(project, monkeypatch):
    files = {"helpers.py": "SCALE = 0", "lazy.py": "SLACK = 0", "slack": "0", "level": "1"}
    for name, text in {**files, "conftest.py": CONFTEST}.items():
        project.write(name, text)
    project.tests(TEST)
    assert project.mutate("store-dropped").statuses() == {"killed"}

    for name, old, new in [
        ("test_it.py", "0.5", "9.5"),
        ("conftest.py", "return 0", "return 9"),
        ("helpers.py", "0", "9"),
        ("lazy.py", "0", "9"),
        ("slack", "0", "9"),
        ("level", "1", "0.125"),
    ]:
        edit(project, name, old, new)
        assert project.mutate("store-dropped").statuses() == {"survived"}, name
        edit(project, name, new, old)
    assert project.mutate("store-dropped", options=["--slack=9"]).statuses() == {"survived"}
    monkeypatch.setenv("SLACK", "9")
    assert project.mutate("store-dropped").statuses() == {"survived"}
    monkeypatch.delenv("SLACK")

    run = project.mutate("store-dropped")
    assert run.statuses() == {"killed"} and counts(run) == (0, 1)
    assert counts(project.mutate("store-dropped", options=["--tileref-no-cache"]))[1] == 0


def test_other_bytes_from_outside_the_project_are_noticed(project, tmp_path_factory):
    level = tmp_path_factory.mktemp("elsewhere") / "level"
    project.tests(f"""
        def test_double():
            x, out = np.full(16, float(open({str(level)!r}).read())), np.zeros(16)
            run(x, out)
            assert (out == 2 * x).all()
    """)
    for text, status in [("1", "killed"), ("0", "survived")]:
        level.write_text(text)
        assert project.mutate("store-dropped").statuses() == {status}


def test_only_what_an_edit_bears_on_runs_again(project):
    edit(project, "kernels.py", "\n\n@ct.kernel", f"\n{OTHER}\n\n@ct.kernel")
    project.tests("""
        from kernels import fill

        def test_double():
            run(np.ones(20), out := np.empty(20))
            assert out[0] == 2

        def test_fill():
            ct.launch(None, (1,), fill, (np.zeros(4, np.int32),))
    """)
    mutators = "store-*", "view-extent-*", "result-narrowed"
    first, second = project.mutate(*mutators), project.mutate(*mutators)
    assert first.statuses() == {"killed", "trapped", "survived"} and "poison" in second.text
    assert second.report == first.report and counts(second) == (0, len(first.mutants()))

    of_double = sum(mutant["id"].startswith("double/") for mutant in first.mutants())
    edit(project, "kernels.py", "(out):\n", "(out):\n    out = out.slice(0, 0, 3)\n")
    assert counts(project.mutate(*mutators))[1] == of_double

    stronger = """
def test_values():
    ct.launch(None, (1,), fill, (out := np.zeros(4, np.int32),))
    assert out[0] == 3

def test_fill"""
    edit(project, "test_it.py", "\ndef test_fill", stronger)
    run = project.mutate(*mutators)
    assert counts(run)[1] == of_double and run.only("store-dropped", 7)["status"] == "killed"


def test_an_interrupted_run_resumes(project, tmp_path_factory):
    flag = tmp_path_factory.mktemp("elsewhere") / "flag"
    project.tests(f"""
        import os, signal, time

        def test_double():
            run(np.ones(16), out := np.ones(16))
            if out[0] == 3 and not os.path.exists({str(flag)!r}):
                open({str(flag)!r}, "w").close()
                os.kill(os.getppid(), signal.SIGTERM)
                time.sleep(60)
            assert out[0] == 2
    """)
    assert project.mutate("store-*").statuses() == {"killed", "skipped"}
    run = project.mutate("store-*")
    assert run.statuses() == {"killed"} and counts(run)[1] == 1


def test_nothing_is_kept_from_a_file_that_is_edited_during_the_run(project):
    project.write("helpers.py", "SLACK = 0")
    project.tests("""
        import helpers, os, pathlib

        def test_double():
            run(np.ones(16), out := np.zeros(16))
            if os.path.exists("edit"):
                os.remove("edit")
                pathlib.Path("helpers.py").write_text("SLACK = 9")
            assert abs(out[0] - 2) <= helpers.SLACK
    """)
    project.write("edit", "")
    project.mutate("store-dropped")
    run = project.mutate("store-dropped")
    assert run.statuses() == {"survived"} and counts(run)[1] == 0


CLAMP = """
@ct.kernel
def clamp(x, out, TOP: ct.Constant[int]):
    tile = ct.load(x, (0,), (4,), padding_mode=ct.PaddingMode.ZERO)
    lanes = ct.minimum(ct.arange(4, dtype=ct.int32), TOP)
    ct.store(out, (0,), ct.where(tile == float("inf"), 0.0, tile) + (lanes + 1 + 1))
"""
CLAMP_TEST = """
    from kernels import clamp

    def test_clamp():
        ct.launch(None, (1,), clamp, (np.float32([1, 2, 3, {last}]), np.zeros(4, "f4"), {top}))
"""


def entries(project):
    """An entry that is made again is a new file."""
    return {(path.name, path.stat().st_ino) for path in project.folder.glob("cache/verdicts/*")}


def test_proofs_are_recalled_only_while_all_that_they_lean_on_is_the_same(project):
    project.write("kernels.py", (project.folder / "kernels.py").read_text() + CLAMP)
    proved = []
    # The infinity lies past the tile, so that no run could refute a proof.
    for last, top in [("4, 5", 3), ("4, 5", 2), ("4, np.inf", 3)]:
        project.tests(CLAMP_TEST.format(last=last, top=top))
        run = project.mutate("operand-dropped", "select-*")
        proved.append({m["id"] for m in run.mutants() if m["status"] == "equivalent"})
    assert proved[1] < proved[0] and proved[2] < proved[0] and proved[1] != proved[2]


def test_a_kernel_that_has_only_moved_is_not_built_or_proved_again(project):
    project.write("kernels.py", (project.folder / "kernels.py").read_text() + CLAMP)
    project.tests(CLAMP_TEST.format(last=4, top=3))
    mutators = "operand-dropped", "select-*"
    project.mutate(*mutators)
    before = entries(project)
    edit(project, "kernels.py", "tile + tile)", "tile * tile)\n    pass")
    run = project.mutate(*mutators)
    assert entries(project) == before and {"equivalent", "duplicate"} <= run.statuses()
    assert run.report == project.mutate(*mutators, options=["--tileref-no-cache"]).report


def test_changes_that_hide_from_a_list_of_modules_and_tests_are_noticed(project):
    project.write("by_path.py", "SLACK = 0")
    project.write("pytest.ini", "[pytest]\nusefixtures =")
    project.tests("""
        import importlib.util

        # With its bytecode at hand, Python does not open the source.
        spec = importlib.util.spec_from_file_location("by_path", "by_path.py")
        spec.loader.exec_module(by_path := importlib.util.module_from_spec(spec))

        @pytest.fixture(autouse=True)
        def test_setup():
            by_path.SLACK += 0

        @pytest.fixture
        def lenient():
            by_path.SLACK = 9

        def test_double():
            run(np.ones(16), out := np.zeros(16))
            assert np.allclose(out, 2, atol=by_path.SLACK)
    """)

    def statuses():
        py_compile.compile(project.folder / "by_path.py")
        return project.mutate("store-dropped").statuses()

    assert statuses() == {"killed"}
    for name, old, new in [
        ("by_path.py", "0", "9"),
        ("test_it.py", "+= 0", "+= 9"),
        ("pytest.ini", "=", "= lenient"),
    ]:
        edit(project, name, old, new)
        assert statuses() == {"survived"}, name
        edit(project, name, new, old)


def test_an_unchanged_rerun_starts_no_worker(project, tmp_path_factory):
    starts = tmp_path_factory.mktemp("elsewhere") / "starts"
    project.tests(f"""
        import time
        open({str(starts)!r}, "a").write("x")

        def test_double():
            time.sleep(1 if len(open({str(starts)!r}).read()) == 1 else 0)
            run(np.ones(16), out := np.ones(16))
            assert out[0] == 2
    """)
    project.mutate("store-dropped", jobs=2)
    assert len(starts.read_text()) > 1
    starts.unlink()
    rerun = project.mutate("store-dropped", jobs=2, options=["--junit-xml=elsewhere.xml"])
    assert counts(rerun) == (0, 1)
    assert starts.read_text() == "x"


def test_an_edit_to_a_kernel_that_is_launched_at_import_is_noticed(project):
    project.write(
        "kernels.py", (project.folder / "kernels.py").read_text() + OTHER.replace("3,", "0,")
    )
    project.tests("""
        from kernels import fill

        ct.launch(None, (1,), fill, (slack := np.zeros(4, np.int32),))

        def test_double():
            run(np.ones(16), out := np.zeros(16))
            assert np.allclose(out, 2, atol=slack[0])
    """)
    assert project.mutate("store-dropped").statuses() == {"killed"}
    edit(project, "kernels.py", "0, ct.int32", "9, ct.int32")
    assert project.mutate("store-dropped").statuses() == {"survived"}


def test_a_copy_of_a_kernel_does_not_get_its_namesakes_verdicts(project):
    project.write("copied.py", (project.folder / "kernels.py").read_text())
    project.tests("""
        import copied

        def test_double():
            copied.run(np.ones(16), np.zeros(16))
            run(np.ones(16), out := np.zeros(16))
            assert np.allclose(out, 2)
    """)
    for _ in range(2):
        run = project.mutate("store-dropped")
        statuses = {each["location"]["file"]: each["status"] for each in run.mutants()}
        assert statuses == {"kernels.py": "killed", "copied.py": "survived"}
    assert counts(run) == (0, 2)


def test_what_a_test_reads_from_pytests_own_file_is_noticed(project):
    project.write("pytest.ini", "[pytest]\n[checks]\nslack = 0")
    project.tests("""
        def test_double():
            run(np.ones(16), out := np.zeros(16))
            assert np.allclose(out, 2, atol=int(open("pytest.ini").read()[-1]))
    """)
    assert project.mutate("store-dropped").statuses() == {"killed"}
    edit(project, "pytest.ini", "0", "9")
    assert project.mutate("store-dropped").statuses() == {"survived"}
