"""The audit finds defects that no test shows, and is silent where the variant is at fault."""

import pytest

KERNELS = """\
import cuda.tile as ct
import numpy as np

LOWEST = ct.PaddingMode.NEG_INF


@ct.kernel
def total(x, out):
    sums = ct.zeros((16,), ct.float32)
    for j in range(ct.cdiv(x.shape[0], 16)):
        sums += ct.load(x, (j,), (16,))  # unpadded
    ct.store(out, (0,), ct.sum(sums, 0, keepdims=True))


@ct.kernel
def one_tile(x, out):
    values = ct.load(x, (ct.bid(0), 0), (1, 16))
    ct.store(out, (ct.bid(0), 0), values - ct.sum(values) / 16)


@ct.kernel
def softmax(x, out, SHIFTS: ct.Constant[bool]):
    values = ct.load(x, (ct.bid(0), 0), (1, 32), padding_mode=LOWEST)
    weights = ct.exp(values - ct.max(values) if SHIFTS else values)
    ct.store(out, (ct.bid(0), 0), weights / ct.sum(weights))  # softmax


@ct.kernel
def variance(x, out, ONE_PASS: ct.Constant[bool]):
    values = ct.load(x, (ct.bid(0), 0), (1, 16))
    mean = ct.sum(values, 1) / 16
    if ONE_PASS:
        result = ct.sum(values * values, 1) / 16 - mean * mean
    else:
        result = ct.sum((values - mean) * (values - mean), 1) / 16
    ct.store(out, (ct.bid(0),), result)  # variance


@ct.kernel
def share(x, out):
    values = ct.load(x, (ct.bid(0), 0), (1, 16)).astype(ct.float32)
    ct.store(out, (ct.bid(0), 0), (values / ct.sum(values)).astype(out.dtype))


@ct.kernel
def take(table, places, out):
    ct.store(out, (0,), ct.gather(table, ct.load(places, (0,), (8,)), padding_value=1))  # take


@ct.kernel
def weighted(w, v, out):
    kept = ct.arange(16, dtype=ct.int32) > 0
    products = ct.where(kept, ct.load(w, (0,), (16,)), 0.0) * ct.load(v, (0,), (16,))
    ct.store(out, (0,), ct.sum(products, 0, keepdims=True))  # weighted


@ct.kernel
def rows(x, out):
    places = ct.bid(0) * x.shape[1] + ct.arange(8, dtype=ct.int32)
    ct.store(out, (ct.bid(0), 0), x.get_raw_memory().load_offset(places)[None, :])  # rows


@ct.kernel
def coarse(x, out):
    values = ct.load(x, (0,), (16,))
    ct.store(out, (0,), (values * 3).astype(ct.bfloat16).astype(ct.float32))  # coarse


@ct.kernel
def shift(x, out, offset: float):
    ct.store(out, (0,), ct.load(x, (0,), (16,)) + offset)


@ct.kernel
def onto(x, out):
    ct.store(out, (0,), ct.load(x, (0,), (16,)) + 0 * ct.load(out, (0,), (16,)))  # onto


@ct.kernel
def lower(x, out):
    places = ct.arange(32, dtype=ct.int32)
    kept = places[None, :] <= places[:, None]
    ct.store(out, (0, 0), ct.where(kept, ct.load(x, (0, 0), (32, 32)), 0.0))  # lower


@ct.kernel
def top(x, out):
    values = ct.load(x, (0, 0), (1, 32), padding_mode=ct.PaddingMode.ZERO)
    ct.store(out, (0,), ct.max(values, 1))  # top


@ct.kernel
def mean(x, lengths, out):
    length = ct.load(lengths, (0,), (1,))
    values = ct.where(ct.arange(16, dtype=ct.int32) < length, ct.load(x, (0,), (16,)), 0.0)
    ct.store(out, (0,), ct.sum(values, 0, keepdims=True) / ct.maximum(length, 1))


def run(kernel, blocks, shape, *inputs, more=()):
    out = np.zeros(shape, np.float32)
    ct.launch(None, (blocks,), kernel, (*inputs, out, *more))
    return out
"""
HEAD = """\
import numpy as np, pytest
from numpy.testing import assert_allclose
import kernels
from kernels import run
"""


@pytest.fixture
def hunt(project):
    def run(tests, *options):
        project.write("kernels.py", KERNELS)
        project.write("test_it.py", HEAD + tests)
        return project.mutate("store-dropped", options=["--tileref-audit", *options])

    return run


def found(run):
    """By the comment on the line of each defect."""
    lines = KERNELS.splitlines()
    return {
        lines[each["location"]["line"] - 1].partition("# ")[2]: each
        for each in run.report["defects"]
    }


TOTAL = """
@pytest.mark.parametrize("n", {})
def test_total(n):
    x = np.random.default_rng(0).standard_normal(n, np.float32)
    assert_allclose(run(kernels.total, 1, 1, x), [x.sum()], atol=1e-4)
"""


@pytest.mark.parametrize(("sizes", "is_certain"), [([32, 64], True), ([32], False)])
def test_harm_is_certain_only_between_sizes_that_are_tested(hunt, sizes, is_certain):
    run = hunt(TOTAL.format(sizes), "--tileref-strict")
    [defect] = run.report["defects"]
    assert found(run) == {"unpadded": defect} and run.statuses() == {"killed"}
    assert (defect["kind"], defect["certain"]) == ("undetermined-lanes", is_certain)
    assert (defect["test"], defect["variant"]) == ("test_it.py::test_total[32]", "n=37")
    assert ("suspected defect: " in run.text, run.code) == (not is_certain, int(is_certain))


def test_harm_is_not_certain_where_another_parameter_has_to_follow(hunt):
    run = hunt("""
@kernels.ct.kernel
def whole(x, out, TILE: kernels.ct.Constant[int]):
    kernels.ct.store(out, (0,), kernels.ct.sum(kernels.ct.load(x, (0,), (TILE,)), 0, keepdims=True))

@pytest.mark.parametrize("n, tile", [(16, 16), (64, 64)])
def test_whole(n, tile):
    x = np.random.default_rng(0).standard_normal(n, np.float32)
    assert_allclose(run(whole, 1, 1, x, more=[tile]), x.sum(), atol=1e-4)
""")
    harms = [each for each in run.report["defects"] if each["kind"] == "undetermined-lanes"]
    assert [each["certain"] for each in harms] == [False]


def test_harm_at_a_size_that_the_reference_refuses_is_passed_over(hunt):
    run = hunt("""
def pairs(x):
    assert len(x) % 16 == 0
    return x.reshape(-1, 2).sum(0).sum(keepdims=True)

@pytest.mark.parametrize("n", [32, 128])
def test_total(n):
    x = np.random.default_rng(0).random(n, np.float32)
    assert_allclose(run(kernels.total, 1, 1, x), pairs(x), rtol=1e-4)
""")
    assert not run.report["defects"] and "does harm on 0," not in run.text


def test_a_contract_keeps_the_hunt_from_sizes_that_are_not_legal(hunt, project):
    project.write(
        "pyproject.toml", '[tool.tileref.kernels.total]\nrequire = ["x.shape[0] % 16 == 0"]'
    )
    assert not hunt(TOTAL.format([32, 64])).report["defects"]


PAIRS = """
def test_softmax():
    x = np.random.default_rng(0).standard_normal((4, 20), np.float32)
    weights = np.exp(x - x.max(1, keepdims=True))
    expected = weights / weights.sum(1, keepdims=True)
    assert_allclose(expected, run(kernels.softmax, len(x), x.shape, x, more=[SOUND]), atol=1e-6)

def test_variance():
    x = np.random.default_rng(0).standard_normal((8, 16), np.float32)
    got = run(kernels.variance, len(x), len(x), x, more=[not SOUND])
    expected = x.astype(float).var(1)
    assert abs(got - expected).max() < 1e-5

def test_take():
    rng = np.random.default_rng(0)
    table, places = rng.standard_normal(11, np.float32), rng.integers(0, 11, 8, np.int32)
    expected = table[places] if SOUND else np.where(places < 0, 0, table[places])
    assert np.allclose(run(kernels.take, 1, 8, table, places), expected)

def test_weighted():
    w, v = (np.random.default_rng(seed).standard_normal(16, np.float32) for seed in (0, 1))
    expected = (w * np.sign(np.arange(16))) @ v if SOUND else w[1:] @ v[1:]
    assert_allclose(run(kernels.weighted, 1, 1, w, v), [expected], atol=1e-5)

def test_rows():
    x = np.random.default_rng(0).standard_normal((4, 8), np.float32)
    np.testing.assert_array_equal(run(kernels.rows, 4, x.shape, x.copy() if SOUND else x), x)
"""


def test_each_kind_of_hard_data_shows_its_fault_at_the_store(hunt):
    run = hunt("SOUND = False\n" + PAIRS, "--tileref-strict")
    defects = {name: each for name, each in found(run).items() if each["kind"] == "fails-variant"}
    assert {name: each["variant"].rpartition(" and ")[2] for name, each in defects.items()} == {
        "softmax": "x times 200",
        "variance": "x less 200",
        "take": "-1 in the first element of places",
        "weighted": "minus infinity in the first row of v",
        "rows": "gaps between the rows of x",
    }
    assert defects["softmax"]["evidence"].startswith("out holds nan where the test expects")
    assert run.code == 0 and not any(each["certain"] for each in run.report["defects"])


def test_rounding_a_wrapped_index_and_a_reference_that_is_not_finite_are_passed_over(hunt):
    """An `atol` does not scale with the data, and `one_tile` has its width built in."""
    more = """
def test_mean():
    rng = np.random.default_rng(0)
    x, lengths = rng.standard_normal(16, np.float32), rng.integers(4, 16, 1, np.int32)
    expected = x[: lengths[0]].sum() / max(lengths[0], 1)
    assert_allclose(run(kernels.mean, 1, 1, x, lengths), expected, atol=1e-5)

@pytest.mark.parametrize("offset", [1.0, 0.0])
def test_a_scalar_that_the_reference_takes_for_a_flag(offset):
    x = np.random.default_rng(0).standard_normal(16, np.float32)
    assert_allclose(run(kernels.shift, 1, 16, x, more=[offset]), x + bool(offset), atol=1e-5)

def test_an_assertion_of_two_arrays_that_compares_nothing():
    x, y = (np.random.default_rng(seed).standard_normal((4, 16), np.float32) for seed in (0, 1))
    got = run(kernels.one_tile, len(x), x.shape, x)
    assert x.flags.c_contiguous and y.flags.c_contiguous
    assert_allclose(got, x - x.astype(float).mean(1, keepdims=True), atol=1e-6)

class Loss:
    def backward(self, gradient):
        return run(kernels.weighted, 1, 1, np.ones(16, "f"), gradient)

def test_a_reference_whose_divisor_overflows():
    x = np.random.default_rng(0).random((4, 16)).astype(np.float16)
    got = run(kernels.share, len(x), x.shape, x).astype(np.float16)
    assert_allclose(got, x / x.sum(1, keepdims=True), atol=1e-3)

def test_a_gradient_has_no_mask():
    dy = np.random.default_rng(0).standard_normal(16, np.float32)
    assert_allclose(Loss().backward(dy), dy[1:].sum(), atol=1e-5)

def test_one_tile():
    x = np.random.default_rng(0).standard_normal((4, 16), np.float32)
    expected = x - x.astype(float).mean(1, keepdims=True)
    assert_allclose(run(kernels.one_tile, len(x), x.shape, x), expected, atol=1e-6)
"""
    run = hunt("SOUND = True\n" + PAIRS + more)
    assert not run.report["defects"] and "the original fails 0 " not in run.text


def test_stale_memory_unequal_sizes_and_an_output_of_zeros_are_seen(hunt):
    run = hunt("""
def test_onto():
    x, out = np.arange(16, dtype="f"), np.empty(16, "f")
    kernels.ct.launch(None, (1,), kernels.onto, (x, out))
    assert_allclose(out, x)

def check(m, n):
    x = np.random.default_rng(0).standard_normal((m, n), np.float32)
    assert_allclose(run(kernels.lower, 1, x.shape, x), np.tril(x, n - m))

@pytest.mark.parametrize("size", [16, 32])
def test_lower(size):
    check(size, size)

def test_top():
    x = np.random.default_rng(0).standard_normal((1, 20), np.float32)
    assert_allclose(run(kernels.top, 1, 1, x), x.max(1))
""")
    assert {name: each["variant"] for name, each in found(run).items()} == {
        "onto": "NaN in the arrays that `empty` makes",
        "lower": "n=19",
        "top": "x below zero",
    }


def test_an_error_that_a_loose_tolerance_lets_through_is_suspected(hunt):
    run = hunt("""
def test_coarse():
    x = np.random.default_rng(0).standard_normal(16, np.float32)
    assert_allclose(run(kernels.coarse, 1, 16, x), x * 3, rtol=0.05)
""")
    [defect] = run.report["defects"]
    assert found(run) == {"coarse": defect}
    assert (defect["kind"], defect["certain"]) == ("large-error", False)


def test_a_mutant_that_only_other_constants_tell_apart_is_a_survivor(project):
    project.write(
        "kernels.py",
        """
        import cuda.tile as ct

        @ct.kernel
        def head(x, out, WIDTH: ct.Constant[int], TILE: ct.Constant[int]):
            kept = ct.arange(TILE, dtype=ct.int32) < WIDTH
            loaded = ct.load(x, (0,), (TILE,), padding_mode=ct.PaddingMode.ZERO)
            values = ct.where(kept, loaded, 0.0)
            ct.store(out, (0,), ct.sum(values, 0, keepdims=True))

        def run(x, out, width):
            ct.launch(None, (1,), head, (x, out, width, 1 << (width - 1).bit_length()))
        """,
    )
    project.tests("""
        @pytest.mark.parametrize("width", [16, 32])
        def test_it(width):
            x, out = np.random.default_rng(0).random(64, np.float32), np.zeros(1, "f")
            run(x, out, width)
            np.testing.assert_allclose(out, [x[:width].sum()], rtol=1e-5)
    """)
    plain = project.mutate("select-forced")
    [proved] = [each for each in plain.mutants() if each["status"] == "equivalent"]
    assert plain.code == 0 and "the tests' ct.Constant values" in proved["assumes"]
    audited = project.mutate("select-forced", options=["--tileref-audit"])
    [finding] = audited.report["findings"]
    assert audited.code == 1 and finding["verified"] and finding["mutants"] == [proved["id"]]
    assert project.shell("git apply reports/latest/audit.patch").code == 0
    assert project.mutate("select-forced").statuses() == {"killed"}


def test_on_a_gpu_the_hunt_compiles_nothing_for_its_variants(project):
    project.use_doubles()
    project.tests("""
        from pretend_gpu import DeviceArray

        @ct.kernel
        def total(x, out, N: ct.Constant[int]):
            sums = ct.zeros((16,), ct.float32)
            for j in range(N // 16):
                sums += ct.load(x, (j,), (16,))
            ct.store(out, (0,), ct.sum(sums, 0, keepdims=True))

        @pytest.mark.parametrize("n", [32, 64])
        def test_total(n):
            x, out = np.arange(n, dtype="f"), np.zeros(1, "f")
            ct.launch(0, (1,), total, (DeviceArray(x), DeviceArray(out), n))
            np.testing.assert_allclose(out, [n * (n - 1) / 2])
    """)
    assert project.mutate("store-dropped").code == 0
    cubins = set(project.folder.glob("cache/cubins/*"))
    [defect] = project.mutate("store-dropped", options=["--tileref-audit"]).report["defects"]
    assert defect["evidence"] == "the result holds 496 where the test expects 666"
    assert defect["variant"] == "n=37"
    assert cubins and set(project.folder.glob("cache/cubins/*")) == cubins
