"""Faults of the unmutated kernel, and what a test gets in undetermined lanes."""

import json
from xml.etree import ElementTree

import pytest

WEIGHTED = """\
import cuda.tile as ct

@ct.kernel
def weighted(w, v, out, T: ct.Constant[int]):
    weights = ct.load(w, (0,), (T,), padding_mode=ct.PaddingMode.ZERO)
    values = ct.load(v, (0,), (T,))
    ct.store(out, (0,), ct.sum(weights * values, 0, keepdims=True))

@ct.kernel
def total(x, out):
    tile = ct.where(ct.arange(16, dtype=ct.int32) < x.shape[0], ct.load(x, (0,), (16,)), 0)
    ct.store(out, (0,), ct.sum(tile, 0, keepdims=True))

def run(w, v, out, tile):
    ct.launch(0, (1,), weighted, (w, v, out, tile))
"""
TESTS = """
    from kernels import total

    @pytest.mark.parametrize(("n", "tile"), [(16, 16), (9, 16), (9, 32)])
    def test_weighted(n, tile):
        out = np.zeros(1, "f")
        run(np.ones(n, "f"), np.ones(n, "f"), out, tile)
        assert out[0] == n

    def test_total():
        out = np.zeros(1, "f")
        ct.launch(0, (1,), total, (np.ones(9, "f"), out))
        assert out[0] == 9
"""
NAMED = """\
kernels.py:6:14: defect: out depends on lanes that this ct.load leaves undetermined
  seen in test_weighted[9-16], where v has 9 elements and the tile 16
"""


def test_the_test_passes_and_the_load_is_named_once(project):
    project.write("kernels.py", WEIGHTED)
    project.tests(TESTS)
    run = project.pytest("--tileref-interpret", "--tileref-save-cases=cases")
    assert run.code == 0 and "4 passed" in run.text
    assert NAMED in run.text and run.text.count("defect:") == 1
    assert "weighted-2 was not saved: its outputs depend on undetermined lanes" in run.text
    assert not list(project.folder.glob("cases/weighted-2*"))
    cases = project.tool("cases", "--backend=cpu", "--mutator=store-dropped")
    assert cases.code == 0 and len(cases.report["cases"]) == 2


def test_every_report_has_it_and_only_a_new_dependence_traps(project):
    project.write("kernels.py", WEIGHTED)
    project.tests(TESTS)
    run = project.mutate("operand-dropped", "select-forced")
    assert run.text.index(NAMED) < run.text.index("survived")
    assert run.report["defects"] == [
        {
            "kind": "undetermined-lanes",
            "certain": True,
            "case": "weighted",
            "location": {"file": "kernels.py", "line": 6, "column": 14},
            "evidence": "out depends on lanes that this ct.load leaves undetermined, "
            "where v has 9 elements and the tile 16",
            "input": "test_it.py::test_weighted[9-16]",
            "test": "test_it.py::test_weighted[9-16]",
        }
    ]

    def verdicts(mutator):
        return {(mutant["status"], mutant["reason"]) for mutant in run.mutants(mutator)}

    assert verdicts("select-forced") == {("trapped", "undefined"), ("killed", "mismatch")}
    assert verdicts("operand-dropped") == {("survived", "not-infected")}

    folder = project.folder / "reports/latest"
    [first, *_] = json.loads((folder / "report.sarif").read_text())["runs"][0]["results"]
    assert (first["ruleId"], first["level"]) == ("undetermined-lanes", "warning")
    suite = ElementTree.parse(folder / "junit.xml").getroot()[0]
    assert (suite.get("name"), suite.get("skipped")) == ("defects", "1")
    for name in ("summary.md", "report.html"):
        assert "this ct.load leaves undetermined" in (folder / name).read_text()


def test_only_a_real_dependence_is_named(project):
    project.tests("""
        @ct.kernel
        def sound(x, out, product):
            tile = ct.load(x, (0,), (16,))
            ct.store(out, (0,), tile * 2)
            kept = ct.where(ct.arange(16, dtype=ct.int32) < x.shape[0], tile, 0)
            outer = ct.matmul(tile.reshape((16, 1)), tile.reshape((1, 16)))
            ct.store(product, (0, 0), outer + ct.sum(kept))

        @ct.kernel
        def extremes(x, y, out):
            top = ct.max(ct.load(x, (0, 0), (4, 4)))  # 1
            low = ct.min(ct.load(y, (0, 0), (4, 4)))  # 2
            unused = ct.load(x, (0, 0), (8, 8))
            ct.store(x, (0, 0), unused)
            ct.store(out, (0,), (top + low).reshape((1,)))

        @ct.kernel
        def dot(a, b, out):
            left = ct.load(a, (0,), (8,))  # 3
            right = ct.load(b, (0,), (8,))  # 4
            ct.store(out, (0,), ct.sum(left * right, 0, keepdims=True))

        @ct.kernel
        def masked(x, out):
            lanes = ct.arange(8, dtype=ct.int32)
            tile = x.get_raw_memory().atomic_add_offset(lanes, 0, mask=lanes < 5)  # 5
            ct.store(out, (0,), ct.sum(tile, 0, keepdims=True))

        def test_all():
            out = np.zeros(1, "f")
            ct.launch(0, (1,), sound, (np.ones(9, "f"), np.ones(9, "f"), np.ones((9, 9), "f")))
            ct.launch(0, (1,), extremes, (np.ones((3, 4), "f"), -np.ones((4, 1), "f"), out))
            both, number = np.ones(10, "i"), np.zeros(1, "i")
            ct.launch(0, (1,), dot, (both[:5], both[5:], number))
            ct.launch(0, (1,), masked, (both, number))
            assert (out[0], number[0]) == (0, 5)
    """)
    run = project.pytest("--tileref-interpret", "--tileref-strict")
    assert run.code == 1 and "1 passed" in run.text
    source = (project.folder / "test_it.py").read_text().splitlines()
    named = [int(line.split(":")[1]) for line in run.text.splitlines() if ": defect: " in line]
    assert sorted(source[line - 1][-1] for line in named) == list("12345")
    for edge in ("x has 3 rows", "y has 1 column", "b has 5 elements"):
        assert f"where {edge} and the tile" in run.text


def test_harm_is_named_at_its_line_even_if_it_fails_the_test(project):
    project.tests("""
        @ct.kernel
        def clash(out):
            ct.store(out, (0,), ct.full((4,), ct.bid(0), ct.int32))

        @ct.kernel
        def peek(x, out):
            ct.store(out, (0,), ct.gather(x, ct.arange(4, dtype=ct.int32), check_bounds=False))

        def test_clash():
            out = np.zeros(4, "i")
            ct.launch(0, (2,), clash, (out,))
            assert not out.any()

        def test_peek():
            out = np.zeros(4, "i")
            ct.launch(0, (1,), peek, (np.ones(8, "i")[:3], out))
            assert out.all()
    """)
    run = project.mutate("store-dropped", options=["--tileref-strict"])
    found = [(d["kind"], d["case"], d["location"]["line"]) for d in run.report["defects"]]
    assert found == [("race", "clash", 6), ("stray-read", "peek", 10)]
    assert "2 defects in the unmutated code, so this strict run fails" in run.text


def test_a_launch_on_a_gpu_is_inspected_and_strictness_alone_fails_it(project):
    project.use_doubles()
    project.tests("""
        from pretend_gpu import DeviceArray

        @ct.kernel
        def total(x, out):
            ct.store(out, (0,), ct.sum(ct.load(x, (0,), (16,)), 0, keepdims=True))

        def test_total():
            out = DeviceArray(np.zeros(1, "f"))
            ct.launch(0, (1,), total, (DeviceArray(np.ones(9, "f")), out))
            assert out.values[0] == 9
    """)
    run = project.mutate("store-dropped", options=["--tileref-strict"])
    assert run.code == 1 and run.statuses() == {"killed"} and not run.left_out()
    assert [defect["location"]["line"] for defect in run.report["defects"]] == [8]


def test_a_race_through_two_arrays_is_an_overlap_and_an_unused_alias_is_none(project):
    project.tests("""
        @ct.kernel
        def turn(x, out, unused):
            ct.store(out, (0, 0), ct.load(x, (0, 0), (4, 4)).transpose())

        def test_apart():
            both = np.ones((4, 8), "f")
            ct.launch(0, (1,), turn, (both[:, :4], both[:, 4:], both))
            assert both.all()

        def test_in_place():
            x = np.ones((4, 4), "f")
            ct.launch(0, (1,), turn, (x, x, np.ones(1, "f")))
            assert x.all()
    """)
    [defect] = project.mutate("store-dropped").report["defects"]
    assert (defect["kind"], defect["certain"]) == ("overlap", True)
    assert defect["test"].endswith("test_in_place")
    assert defect["evidence"].startswith("x and out overlap")


@pytest.mark.parametrize("is_on_gpu", [False, True])
def test_the_edges_of_the_grid_stand_for_a_large_launch_and_the_summary_says_so(project, is_on_gpu):
    if is_on_gpu:
        project.use_doubles()
    project.tests(f"""
        {"from pretend_gpu import DeviceArray as place" if is_on_gpu else "place = np.asarray"}

        @ct.kernel
        def sums(x, out, last):
            total = ct.sum(ct.load(x, (ct.bid(0),), (4096,)), 0, keepdims=True)
            ct.store(out, (ct.bid(0),), total)
            ct.store(last, (0,), total + ct.bid(0))

        def test_it():
            arrays = np.ones(4096 * 200 - 1, "f"), np.zeros(200, "f"), np.zeros(1, "f")
            ct.launch(0, (200,), sums, tuple(map(place, arrays)))
    """)
    run = project.pytest("--tileref-interpret")
    assert "race in the original" in run.text and "seen in test_it, in sampled blocks" in run.text
    assert "this ct.load leaves undetermined" in run.text
    assert "covered 0 of the 1 launches in full, and 1 by a sample" in run.text


def test_an_access_far_outside_an_array_is_a_defect_as_well_as_a_fault(project):
    project.tests("""
        @ct.kernel
        def far(out):
            out.get_raw_memory().store_offset(ct.full((1,), 1 << 20, ct.int32), 1)

        def test_it():
            ct.launch(0, (1,), far, (np.zeros(4, "i"),))
    """)
    run = project.pytest("--tileref-interpret")
    assert "1 failed" in run.text and "test_it.py:6:5: defect: stray-write" in run.text


def test_a_later_launch_makes_a_suspected_race_certain(project):
    project.tests("""
        @ct.kernel
        def flag(out, step: int):
            ct.store(out, (0,), ct.full((1,), ct.bid(0) * step, ct.int32))

        def test_it():
            for step in (0, 1, 0):
                ct.launch(0, (2,), flag, (np.zeros(1, "i"), step))
    """)
    [defect] = project.mutate("store-dropped").report["defects"]
    assert (defect["kind"], defect["certain"]) == ("race", True)


@pytest.mark.parametrize("step", [0, 1])
def test_stores_of_one_value_are_only_suspected_and_hide_no_other_race(project, step):
    project.tests(f"""
        @ct.kernel
        def flags(same, other):
            ct.store(same, (0,), ct.full((1,), 7, ct.int32))
            ct.store(other, (0,), ct.full((1,), ct.bid(0) * {step}, ct.int32))

        def test_it():
            same = np.zeros(1, "i")
            ct.launch(0, (2,), flags, (same, np.zeros(1, "i")))
            assert same[0] == 7
    """)
    run = project.mutate("store-dropped", options=["--tileref-strict"])
    [defect] = run.report["defects"]
    assert (defect["kind"], defect["certain"]) == ("race", bool(step))
    assert defect["location"]["line"] == 6 + step
    assert ("both store the same value" in run.text) == (not step)
