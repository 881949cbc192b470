"""One launch, judged by a pytest test and as a saved case, has the same mutants and verdicts."""

import re

from project import ROOT

# Every way in which the routes may differ, as (under pytest, as a case), with its reason.
DIFFERENCES = {
    ("no mutant", "a frozen size or stride"): "under pytest these belong to the array",
    ("at the function", "at the grid"): "only a case has a line that declares the launch",
    ("trapped stray-write", "killed guard"): "a case's own check covers the memory around a buffer",
    ("survived input-changed", "killed input-changed"): "only a case says what must not change",
    ("trapped race", "killed input-changed"): "likewise, where that store also races with a load",
    ("survived not-infected", "killed mismatch"): "a case's output starts as poison, not as zeros",
}
READ_THE_OUTPUT = {"stale-output-read", "store-accumulates"}

# A test expects what its case does, and has the same tolerance.
CHECK = """
import cuda.tile as ct, numpy as np

def random(*shape):
    return np.random.default_rng(shape).normal(size=shape).astype(np.float32)

def empty(*shape):
    return np.empty(shape, np.float32)

def check(case, **outputs):
    for name, got in outputs.items():
        expected = np.load(f"cases/{case}.{name}.after.npy")
        np.testing.assert_allclose(np.float64(got), np.float64(expected), rtol=1e-5, atol=1e-8)
"""

EXAMPLE_TESTS = """
import kernels

def test_saxpy():
    y = random(100)
    kernels.saxpy(random(70), y, -0.375)
    check("saxpy_kernel", y=y)

def test_softmax():
    out = empty(3, 37)
    kernels.softmax(random(3, 37), out)
    check("softmax_kernel", out=out)

def test_rms_norm():
    out = empty(3, 37)
    kernels.rms_norm(random(3, 37), out)
    check("rms_norm_kernel", out=out)

def test_matmul():
    out = empty(20, 18)
    kernels.matmul(random(20, 21), random(21, 18), out)
    check("matmul_kernel", out=out)
"""

OTHER_TESTS = """
@ct.kernel
def permute(x, order, out, n: int):
    i = ct.bid(0) * 8 + ct.arange(8, dtype=ct.int32)
    target = ct.gather(order, i, mask=i < n, check_bounds=False)
    ct.scatter(out, target, ct.gather(x, i), mask=i < n, check_bounds=False)

def test_permute():
    out = empty(11)
    ct.launch(None, (2,), permute, (random(11), np.arange(11, dtype=np.int32) * 3 % 11, out, 11))
    check("permute", out=out)

def clamp(values, limit):
    return ct.minimum(values, limit)

@ct.kernel
def clamped(x, out, limit: float):
    ct.assert_(limit > 0, "the limit must be positive")
    tile = ct.load(x, (ct.bid(0),), (8,))
    ct.store(out, (ct.bid(0),), clamp(tile, limit) - clamp(-tile, limit))

def test_clamped():
    out = empty(11)
    ct.launch(None, (2,), clamped, (random(11), out, 0.5))
    check("clamped", out=out)

@ct.kernel
def histogram(x, counts):
    bins = ct.load(x, (ct.bid(0),), (8,), padding_mode=ct.PaddingMode.ZERO)
    ct.atomic_add(counts, bins, 1)

def test_histogram():
    counts = np.zeros(5, np.int32)
    ct.launch(None, (2,), histogram, (np.arange(11, dtype=np.int32) ** 2 % 5, counts))
    check("histogram", counts=counts)
"""

# pretend_gpu.py has these two kernels.
PORTABLE_TESTS = """
@ct.kernel
def double(x, out):
    tile = ct.load(x, (ct.bid(0),), (16,))
    ct.store(out, (ct.bid(0),), tile + tile)

def test_double():
    out = np.zeros(20, np.float32)
    ct.launch(0, (2,), double, (place(random(20)), place(out)))
    check("double", out=out)

@ct.kernel
def total(x, out):
    i, result = 0, ct.zeros((1,), ct.int32)
    while i != x.shape[0]:
        result += ct.gather(x, i)
        i += 1
    ct.store(out, (0,), result)

def test_total():
    out = np.empty(1, np.int32)
    ct.launch(0, (1,), total, (place(np.arange(1, 10, dtype=np.int32)), place(out)))
    check("total", out=out)
"""


def place(project, mutant):
    location = mutant["location"]
    path = project.folder / location["file"]
    text = path.read_text().splitlines()[location["line"] - 1]
    if mutant["mutator"].startswith("grid-") and text.startswith(("@ct.kernel", "grid:")):
        return "at the grid" if path.suffix == ".yaml" else "at the function"
    return path, location["line"], location["column"]


def describe(project, mutant, ids):
    """A duplicate's reason is an id, and `ids` turns a case's into pytest's."""
    verdict = f"{mutant['status']} {ids.get(mutant['reason'], mutant['reason'])}"
    return mutant["mutator"], mutant["description"], place(project, mutant), verdict


def compare(project, backend, tests, kernels):
    """Requires that the routes differ only in the stated ways, and in each of those."""
    project.write("test_it.py", CHECK + tests)
    tested = project.mutate(options=["--tileref-save-cases=cases"], jobs=2)
    saved = project.tool("cases", f"--backend={backend}")
    for run in (tested, saved):
        assert run.report["backend"] == backend
        assert {case["name"] for case in run.report["cases"]} == kernels
        assert run.report["summary"]["skipped"] == run.report["summary"]["invalid"] == 0
    unmatched = {mutant["id"]: mutant for mutant in tested.mutants()}
    ids = {mutant["id"]: alias for mutant in saved.mutants() for alias in mutant["aliases"][:1]}
    found = {}
    for mutant in saved.mutants():
        if twin := unmatched.pop(ids.get(mutant["id"]), None):
            assert (twin["aliases"][0], mutant["aliases"][0]) == (mutant["id"], twin["id"])
            copies = mutant["aliases"][1:]  # which pytest lists too, beside its own ids of them
            assert set(copies) <= set(twin["aliases"]) and len(twin["aliases"]) == 1 + 2 * len(
                copies
            )
            pairs = zip(describe(project, twin, {}), describe(project, mutant, ids), strict=True)
        else:
            is_size = re.match(r"\w+\.(shape|strides)\[\d\] is always", mutant["description"])
            pairs = [("no mutant", "a frozen size or stride" if is_size else mutant["mutator"])]
        pairs = [pair for pair in pairs if pair[0] != pair[1]]
        if ("survived not-infected", "killed mismatch") in pairs:
            assert mutant["mutator"] in READ_THE_OUTPUT and mutant["id"].startswith("double/")
        found |= dict.fromkeys(pairs, mutant["id"])
    assert list(unmatched) == []
    assert {pair: example for pair, example in found.items() if pair not in DIFFERENCES} == {}
    assert found.keys() == DIFFERENCES.keys()
    return tested.mutants()


def test_the_routes_agree_on_the_interpreter(project):
    example = (ROOT / "examples/pytest-project/kernels.py").read_text()
    example = example.replace("import torch", "").replace("torch.cuda.current_stream()", "0")
    project.write("kernels.py", example)
    kernels = {f"{name}_kernel" for name in ("saxpy", "softmax", "rms_norm", "matmul")}
    kernels |= {"permute", "clamped", "histogram", "double", "total"}
    tests = f"place = np.asarray{EXAMPLE_TESTS}{OTHER_TESTS}{PORTABLE_TESTS}"
    mutants = compare(project, "cpu", tests, kernels)
    statuses = {"killed", "trapped", "survived", "equivalent", "duplicate"}
    assert {mutant["status"] for mutant in mutants} == statuses
    assert {mutant["reason"] for mutant in mutants} >= {"assert", "timeout", "stray-read"}


def test_the_routes_agree_on_a_gpu(project):
    project.use_doubles()
    tests = f"from pretend_gpu import DeviceArray as place{PORTABLE_TESTS}"
    mutants = compare(project, "cuda", tests, {"double", "total"})
    assert {mutant["reason"] for mutant in mutants} >= {"mismatch", "timeout", "stray-read"}
