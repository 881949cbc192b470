"""Mutants that only a tie, an overflow of f16 or a cancellation shows."""

KERNELS = """\
import cuda.tile as ct


def pick(a, i, b, j):
    wins = (a > b) | ((a == b) & (i < j))
    return ct.where(wins, a, b), ct.where(wins, i, j)


@ct.kernel
def places(x, out):
    row = ct.load(x, (0,), (8,))
    lane = ct.arange(8, dtype=ct.int32)
    ct.scatter(out, 0, ct.argmax(row))
    ct.scatter(out, 1, ct.argmin(-row))
    ct.scatter(out, 2, ct.min(ct.where(row == ct.max(row), lane, 8)))
    ct.scatter(out, 3, ct.reduce((row, lane), 0, pick, (-1e30, 8))[1])
    best, place = ct.gather(x, 0), 0
    for k in range(1, x.shape[0]):
        value = ct.gather(x, k)
        if value > best:
            best, place = value, k
    ct.scatter(out, 4, place)


@ct.kernel
def residual(a, b, out):
    x, y = ct.load(a, (0, 0), (16, 16)), ct.load(b, (0, 0), (16, 16))
    ct.store(out, (0, 0), x @ y)
    ct.store(out, (1, 0), x - 1.0)
    ct.store(out, (2, 0), x * y - 1.0)


def run():
    pass
"""
TESTS = """
from kernels import places, residual

@pytest.mark.parametrize("row", [[1, 7, 3, 2, 5, 0, 6, 4], {rows}])
def test_places(row):
    x, out = np.float32(row), np.zeros(5, np.int32)
    ct.launch(0, (1,), places, (x, out))
    assert (out == x.argmax()).all()

@pytest.mark.parametrize("centre", [4, {centres}])
def test_residual(centre):
    a, b = np.random.default_rng(0).uniform(centre + 0.001, centre + 0.002, (2, 16, 16)).astype("f")
    out = np.zeros((48, 16), "f")
    ct.launch(0, (1,), residual, (a, b, out))
    np.testing.assert_allclose(out, np.vstack([a @ b, a - 1, a * b - 1]), rtol=0.02)
"""
MUTATORS = ("tie-break-changed", "product-narrowed", "subtrahend-narrowed")


def mutate(project, rows="", centres=""):
    project.write("kernels.py", KERNELS)
    project.tests(TESTS.format(rows=rows, centres=centres))
    return project.mutate(*MUTATORS)


def test_each_survives_the_usual_data_and_asks_for_its_own(project):
    run = mutate(project)
    assert run.statuses() == {"survived"}
    assert [m["location"]["line"] for m in run.mutants("tie-break-changed")] == [13, 14, 15, 16, 20]
    for mutator, word in zip(MUTATORS, ("ties", "65504", "nearly equal"), strict=True):
        for mutant in run.mutants(mutator):
            [finding] = [f for f in run.report["findings"] if mutant["id"] in f["mutants"]]
            assert word in finding["remedy"]
    assert "ct.argmax(row)" in run.only("tie-break-changed", 13)["description"]
    assert run.only("tie-break-changed", 15)["after"] == (
        "ct.max(ct.where(row == ct.max(row), lane, -1))"
    )
    assert run.only("product-narrowed")["after"] == "(x @ y).astype(ct.float16).astype(ct.float32)"
    assert run.only("subtrahend-narrowed", 29)["after"] == (
        "x.astype(ct.bfloat16).astype(ct.float32) - 1.0"
    )


def test_the_advised_data_kills_them_all(project):
    run = mutate(project, rows=[1, 7, 3, 7, 5, 0, 6, 4], centres="1, 100")
    assert run.statuses() == {"killed"}
