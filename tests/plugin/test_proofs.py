"""A proof assumes nothing that a test's launch contradicts, and says what it does assume."""

import pytest

ZERO_INFS = """
    @ct.kernel
    def double(x, out):
        v = ct.load(x, (0,), (8,), padding_mode=ct.PaddingMode.ZERO)
        ct.store(out, (0,), ct.where(ct.abs(v) == np.inf, 0.0, v) * 2)

    def test_it():
        x, out = np.array([1, -2, {values}], np.float32), np.empty(4, np.float32)
        ct.launch(None, (1,), double, (x, out))
        np.testing.assert_array_equal(out, np.where(np.isinf(x), 0, 2 * x))
"""
CLAMP_DROPPED = "ct.where(ct.abs(v) == np.inf, 0.0, v) always gives v, as if false"


def described(run, description):
    [mutant] = [m for m in run.mutants() if m["description"] == description]
    return mutant


def test_a_proof_that_needs_finite_data_names_the_pin_that_lifts_it(project):
    project.tests(ZERO_INFS.format(values="3, 4"))
    run = project.mutate("select-*", "padding-*")
    assert "finite data" in described(run, CLAMP_DROPPED)["assumes"]
    assert described(run, "x is padded with -inf, not with 0")["assumes"] == []
    assert "--tileref-pin=nan" in run.text
    run = project.mutate("select-*", options=["--tileref-pin=nan"])
    assert described(run, CLAMP_DROPPED)["status"] == "survived"


def test_infinite_data_kills_what_finite_data_could_not(project):
    project.tests(ZERO_INFS.format(values="np.inf, -np.inf"))
    run = project.mutate("select-*", "*-dropped", "cmpf-*")
    assert described(run, CLAMP_DROPPED)["status"] == "killed"
    assert described(run, "ct.abs(v) gives its operand unchanged")["status"] == "killed"
    assert not run.mutants("cmpf-ordering-flipped")
    assert "finite data" not in run.text and not run.report["cases"][0]["notes"]


def test_a_nan_brings_in_the_mutants_that_only_it_tells_apart(project):
    project.tests(ZERO_INFS.format(values="np.nan, 4"))
    assert project.mutate("cmpf-*").only("cmpf-ordering-flipped")["status"] == "killed"


@pytest.mark.parametrize(("last", "status"), [("1", "equivalent"), ("np.inf", "survived")])
def test_the_data_on_a_gpu_is_read_too(project, last, status):
    project.use_doubles()
    project.tests(f"""
        from pretend_gpu import DeviceArray

        @ct.kernel
        def double(x, out):
            v = ct.load(x, (0,), (8,), padding_mode=ct.PaddingMode.ZERO)
            ct.store(out, (0,), ct.where(ct.abs(v) == np.inf, 0.0, v) * 2)

        def test_blind():
            x, out = np.array([1, 2, 3, {last}], np.float32), np.empty(4, np.float32)
            ct.launch(0, (1,), double, (DeviceArray(x), DeviceArray(out)))
    """)
    assert described(project.mutate("select-*"), CLAMP_DROPPED)["status"] == status


RELOAD = """
    @ct.kernel
    def bump(x, out, old, STEP: ct.Constant[int]):
        before = ct.load(x, (0,), (4,), padding_mode=ct.PaddingMode.ZERO)
        ct.store(out, (0,), before + STEP)
        after = ct.load(x, (0,), (4,), padding_mode=ct.PaddingMode.ZERO)
        ct.store(old, (0,), ct.minimum(before, after))

    def test_it():
        x, other, old = np.arange(4, dtype="i4"), np.zeros(4, "i4"), np.zeros(4, "i4")
        ct.launch(None, (1,), bump, (x, {out}, old, 3))
"""


def test_a_launch_in_place_ends_the_proofs_that_need_arrays_apart(project):
    project.tests(RELOAD.format(out="other"))
    proved = [m for m in project.mutate("operand-dropped").mutants() if m["status"] == "equivalent"]
    leaning = {m["id"] for m in proved if "arrays that do not overlap" in m["assumes"]}
    assert leaning and all("the tests' ct.Constant values" in m["assumes"] for m in proved)
    project.tests(RELOAD.format(out="x"))
    statuses = {
        m["status"] for m in project.mutate("operand-dropped").mutants() if m["id"] in leaning
    }
    assert statuses and "equivalent" not in statuses
