"""Ids outlast edits, and a waiver is stale only where the run can know that."""

import pytest

BLIND = "def test_blind():\n    run(np.ones(16), np.ones(16))"
CLAMPED = """
@ct.kernel
def negate(x, out, CLAMP: ct.Constant[bool]):
    v = ct.load(x, (0,), (4,))
    if CLAMP:
        v = ct.maximum(v, 0)
    ct.store(out, (0,), -v)

def check(clamp):
    x, out = np.array([1, 2, 1 << 30], np.int32), np.full(3, 7, np.int32)
    ct.launch(None, (1,), negate, (x, out, clamp))
    assert out.tolist() == [-1, -2, -1 << 30]

def test_plain():
    check(False)
"""


def waive(project, *names):
    lines = "".join(f"    {name} nobody reads it\n" for name in names)
    project.write("pytest.ini", f"[pytest]\ntileref_waivers =\n{lines}")


def edit(project, old, new):
    project.write("kernels.py", (project.folder / "kernels.py").read_text().replace(old, new, 1))


def test_an_id_outlasts_moved_lines_and_a_waiver_goes_stale(project):
    project.tests(BLIND)
    name = project.mutate("store-dropped").only("store-dropped")["id"]
    edit(project, "import", "\n\nimport")
    waive(project, name)
    run = project.mutate("store-dropped")
    assert run.code == 0 and run.only("store-dropped", 9)["reason"] == "nobody reads it"
    project.tests(
        "def test_it():\n    run(np.ones(16), out := np.ones(16))\n    assert out[0] == 2"
    )
    run = project.mutate("store-dropped")
    assert run.code == 1 and f"the waiver of {name} is stale" in run.text


def test_a_comment_changes_no_id_and_the_id_of_the_whole_line_is_an_alias(project):
    project.write(
        "test_it.py",
        """
        import cuda.tile as ct, numpy as np

        @ct.kernel
        def twice(x):
            ct.store(x, (0,), ct.load(x, (0,), (4,)) + 1)  # it's the first
            ct.store(x, (0,), ct.load(x, (0,), (4,)) + 1)
            ct.store(x, (1,), ct.load(x, (0,), (4,)) // 2); "#1"  # a note

        def test_blind():
            ct.launch(None, (1,), twice, (np.ones(8, np.int32),))
        """,
    )
    before = project.mutate("store-dropped").mutants()
    # As release 0.1 names them.
    for mutant, old in zip(before, ["4472b8", "bf95ee", "f96333"], strict=True):
        assert f"twice/store-dropped/{old}" in mutant["aliases"]
        assert f"twice/store-dropped/{old}" not in [each["id"] for each in before]
    text = (project.folder / "test_it.py").read_text()
    project.write(
        "test_it.py", text.replace("  # it's the first", " ").replace("a note", "another")
    )
    assert [m["id"] for m in project.mutate("store-dropped").mutants()] == [m["id"] for m in before]
    project.write("test_it.py", text.replace("#1", "#2"))
    assert project.mutate("store-dropped").mutants()[2]["id"] != before[2]["id"]


@pytest.fixture
def two_files(project):
    """Only the second launches the clamp, whose mutant is waived."""
    project.tests(CLAMPED)
    project.write("test_more.py", "from test_it import check\ndef test_clamped(): check(True)")
    survivors = [m for m in project.mutate().mutants() if m["status"] == "survived"]
    assert survivors
    waive(project, *(mutant["id"] for mutant in survivors), "gone/store-dropped/123456")
    return project


def test_only_a_whole_run_calls_a_waiver_of_nothing_stale(two_files):
    for narrowing in ["-kplain", "test_it.py", "--tileref-mutator=unary-dropped"]:
        run = two_files.mutate(options=[narrowing])
        assert run.code == 0 and "waiver" not in run.text, narrowing
    for whole in [[], ["test_it.py", "test_more.py"]]:
        run = two_files.mutate(options=whole)
        assert run.code == 1 and run.text.count("stale") == 1
        assert "stale" in run.left_out()["gone/store-dropped/123456"]
    two_files.write("test_more.py", "")
    assert "is stale: there is no such mutant" in two_files.mutate().text
