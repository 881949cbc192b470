"""Code that cuTile unrolls or inlines has one mutant for each site of its source."""

import shutil
from collections import Counter

import pytest
from project import Project

FIR = """
    @ct.kernel
    def fir(x, w, out, TAPS: ct.Constant[int]):
        at = ct.arange(4, dtype=ct.int32)
        total = ct.zeros((4,), ct.float32)
        for t in ct.static_iter(range(TAPS)):
            total = total + ct.gather(x, at + t) * ct.load(w, (t,), (1,))
        ct.store(out, (0,), total)

    def test_fir():
        x, w, out = np.arange(50, dtype="f4"), np.zeros(50, "f4"), np.ones(4, "f4")
        w[:2] = 1, 2
        ct.launch(None, (1,), fir, (x, w, out, {taps}))
        assert (out == x[:4] + 2 * x[1:5]).all()
"""
SHIFTED = "offset-off-by-one"
# What release 0.1 called the three copies of one mutant. The last has a weight of 0, and survived.
OLD_IDS = [f"fir/{SHIFTED}/{site}" for site in ("adc779", "6fc027", "8bd371")]
OLD_CASE_IDS = [f"fir/{SHIFTED}/{site}" for site in ("304e98", "444524", "8d169c")]


@pytest.fixture(scope="module")
def three_taps(tmp_path_factory):
    pytest.importorskip("cuda.tile")
    project = Project(tmp_path_factory.mktemp("copies"))
    project.tests(FIR.format(taps=3))
    return project, project.mutate(options=["--tileref-save-cases=saved"])


@pytest.fixture
def saved(three_taps, project):
    shutil.copytree(three_taps[0].folder / "saved", project.folder / "cases")
    project.tests(FIR.format(taps=3))
    return project


def test_more_trips_give_the_same_mutants(three_taps, project):
    project.tests(FIR.format(taps=40))
    few, many = three_taps[1].mutants(), project.mutate().mutants()
    assert {m["id"] for m in many} == {m["id"] for m in few}
    assert "invalid" not in {m["status"] for m in many}
    [shifted] = [m for m in many if m["mutator"] == SHIFTED]
    assert shifted["description"].endswith("and likewise in 39 more copies of this code")


def test_the_ids_of_copies_pick_the_merged_mutant_on_both_routes(three_taps, saved):
    merged = three_taps[1].only(SHIFTED)
    assert set(OLD_IDS + OLD_CASE_IDS) < set(merged["aliases"])
    [picked] = saved.mutate(options=[f"--tileref-mutant={OLD_IDS[1]}"]).mutants()
    assert picked["id"] == merged["id"]
    [picked] = saved.tool("cases/fir.yaml", "--backend=cpu", "--mutant", OLD_CASE_IDS[1]).mutants()
    assert {merged["id"], *OLD_CASE_IDS} == set(picked["aliases"])
    assert picked["id"] in merged["aliases"]
    assert saved.tool("show", "cases/fir.yaml", picked["id"]).text.count("= offset") == 2


def test_a_waiver_of_one_copy_gets_a_note_and_one_of_them_all_is_stale(three_taps, saved):
    for waived, code in [(OLD_IDS[2], 0), (three_taps[1].only(SHIFTED)["id"], 1)]:
        saved.write("pytest.ini", f"[pytest]\ntileref_waivers = {waived} its weight is 0\n")
        run = saved.mutate(SHIFTED)
        assert run.code == code and run.statuses() == {"killed"}
        assert ("is not needed" in run.text) == (code == 0)

    with (saved.folder / "cases/fir.yaml").open("a") as file:
        file.write(f"waivers: [{{mutant: {OLD_CASE_IDS[2]}, reason: its weight is 0}}]\n")
    run = saved.tool("cases/fir.yaml", "--backend=cpu", f"--mutator={SHIFTED}", "--out=kept")
    assert run.code == 0 and "is not needed" in run.text
    assert saved.tool("verify", "kept").code == 0


def test_schemata_run_merged_mutants_as_the_interpreter_does(saved):
    saved.use_doubles()
    run = saved.tool("cases/fir.yaml", "--backend=both", "--no-cache")
    assert run.report["disagreements"] == 0
    assert run.only(SHIFTED)["status"] == "killed" and "skipped" not in run.statuses()


def test_the_change_is_made_in_every_copy(project):
    """Each test fails only on what the kernel would give with that change in its source."""
    project.tests("""
        @ct.kernel
        def horner(x, out):
            total = ct.full((1,), 1.0, ct.float32)
            for t in ct.static_iter(range(3)):
                total = ct.load(x, (t,), (1,)) * total + ct.load(x, (t + 3,), (1,))
            ct.store(out, (0,), total)

        @pytest.mark.parametrize("step", ["a * total - b", "a * total", "a + b"])
        def test_not(step):
            x, out, total = np.float32([2, 3, 5, 7, 11, 13]), np.zeros(1, "f4"), 1
            ct.launch(None, (1,), horner, (x, out))
            for a, b in zip(x[:3], x[3:]):
                total = eval(step)
            assert out[0] != total
    """)
    run = project.mutate("float-op-replaced", "operand-dropped")
    assert len(run.mutants()) == 3 and run.statuses() == {"killed"}


SHAPES = """
    def half(v):
        return v / 2.0

    @ct.kernel
    def shapes(x, out, TRIPS: ct.Constant[int]):
        a, b, c = ct.load(x, (0,), (4,)), ct.load(x, (1,), (4,)), ct.load(x, (2,), (4,))
        rows = ct.arange(4, dtype=ct.int32)
        chain = a - b - c
        spread = chain - ct.exp(a) - ct.exp(b) - ct.exp(c)
        total = half(spread) - half(a) - half(b)
        for t in ct.static_iter(range(TRIPS)):
            total = total - ct.sin(a) - ct.cos(b)
            total = ct.maximum(total, ct.gather(x.slice(0, 0, 8), rows))
        for t in ct.static_iter(range(TRIPS)):
            total = total - c
            ct.store(out, (t + 1,), total)
        ct.store(out, (0,), total)

    def test_shapes():
        ct.launch(None, (1,), shapes, (np.ones(12, "f4"), np.zeros(16, "f4"), 3))
"""


def test_the_operators_of_one_expression_stay_apart(project):
    project.tests(SHAPES)
    run = project.mutate("float-op-replaced", options=["--tileref-budget=1e-6"])
    lines = (project.folder / "test_it.py").read_text().splitlines()
    found = Counter(
        (lines[m["location"]["line"] - 1].strip(), len(m["aliases"]) // 2 or 1)
        for m in run.mutants()
    )
    assert found == {  # for each line and number of copies, the mutants
        ("return v / 2.0", 3): 1,
        ("chain = a - b - c", 1): 2,
        ("spread = chain - ct.exp(a) - ct.exp(b) - ct.exp(c)", 1): 3,
        ("total = half(spread) - half(a) - half(b)", 1): 2,
        ("total = total - ct.sin(a) - ct.cos(b)", 3): 2,
        ("total = ct.maximum(total, ct.gather(x.slice(0, 0, 8), rows))", 3): 1,
        ("total = total - c", 3): 1,
    }
