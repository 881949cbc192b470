"""A replay spares runs of tests, and changes no verdict."""

import re

import pytest

TESTS = """
from pretend_gpu import DeviceArray

@ct.kernel
def total(x, out):
    ct.store(out, (0,), ct.sum(ct.load(x, (0,), (16,), padding_mode=ct.PaddingMode.ZERO), 0)[None])

def test_a_sum_that_is_the_poison():
    x, out = np.arange(1, 14, dtype=np.int32), np.empty(1, np.int32)
    ct.launch(0, (1,), total, ({0}(x), {0}(out)))
    assert out[0] == 91

@pytest.mark.parametrize("size", [16, 32, 48])
def test_zeros_doubled_twice(size):
    x, once, twice = np.zeros(size), np.empty(size), np.empty(size)
    run({0}(x), {0}(once))
    run({0}(once), {0}(twice))
    assert not twice.any()
"""


def verdicts(run):
    return {m["id"]: (m["status"], m["reason"], m.get("needed_poison")) for m in run.mutants()}


def runs(run):
    return int(re.search(r"(\d+) runs of tests", run.text)[1])


@pytest.mark.parametrize("wrapper", ["DeviceArray", ""])
def test_the_verdicts_are_those_of_running_every_test(project, wrapper):
    project.use_doubles()
    project.tests(TESTS.format(wrapper))
    replayed, run = project.mutate(), project.mutate(options=["--tileref-no-replay"])
    assert verdicts(replayed) == verdicts(run)
    assert {m["status"] for m in replayed.mutants("store-dropped")} == {"killed"}
    assert "survived" in replayed.statuses() and runs(replayed) < runs(run)


def test_a_store_that_the_middle_of_a_large_launch_loses_is_measured(project):
    project.tests("""
        def test_loosely():
            x = np.zeros(1 << 19, np.float32)
            x[1 << 18] = 3
            run(x, np.zeros_like(x), 4096)
    """)
    mutant = project.mutate("store-dropped").only("store-dropped")
    assert mutant["reason"] == "within-tolerance" and "6" in mutant["diagnosis"]


PERSISTENT = """
@ct.kernel
def rows(x, out, copied, races):
    for row in range(ct.bid(0), x.shape[0], ct.num_blocks(0)):
        ct.store(out, (row, 0), ct.load(x, (row, 0), (1, 1024)))
        ct.atomic_add(copied, (0,), 1)
    if races:
        ct.store(out, (0, 0), ct.load(x, (ct.bid(0), 0), (1, 1024)))

def copy(count, blocks, races=0):
    x = np.arange(count * 1024, dtype=np.int32).reshape(count, 1024)
    out, copied = np.zeros_like(x), np.zeros(1, np.int32)
    ct.launch(0, (blocks,), rows, (x, out, copied, races))
    assert (out[1:] == x[1:]).all()
    return copied[0]

def test_small():
    copy(2, {blocks})

def test_large():
    for _ in range({unsearched} * 2):  # few launches of one size are searched for defects
        copy(1024, 1)
    assert copy(1024, 1024, {races}) == 1024
"""


@pytest.mark.parametrize(
    "blocks, races, unsearched, reason",
    [
        (2, 0, 0, "race"),
        (1, 0, 0, "mismatch"),  # one block cannot race
        (2, 1, 0, "mismatch"),  # the original races too
        (2, 1, 1, "mismatch"),  # which only the examination of a survivor shows
    ],
)
def test_a_very_slow_mutant_meets_a_large_test_only_if_a_small_one_shows_no_harm(
    project, blocks, races, unsearched, reason
):
    project.tests(PERSISTENT.format(blocks=blocks, races=races, unsearched=unsearched))
    mutators = ["grid-size-one", *["store-dropped"] * unsearched]
    first, second = (project.mutate(*mutators) for _ in range(2))
    assert first.only("grid-size-one")["reason"] == reason
    assert verdicts(second) == verdicts(first) and runs(second) == 0
