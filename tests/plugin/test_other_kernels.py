"""What an edit to one kernel does to the kept verdicts of another that the same test launches."""

import re

import pytest

OTHER = """

@ct.kernel
def other(x, out):
    tile = ct.load(x, (0,), (16,))
    ct.store(out, ({},), {})
"""
TEST = """
import functools
from kernels import other
from pretend_gpu import DeviceArray

def double(x, out):
    run({wrapper}(x), {wrapper}(out))
    return out

def then(x, out):
    ct.launch(0, (1,), other, ({wrapper}(x), {wrapper}(out)))
    return out

@functools.cache
def once():
    return then(np.ones(16), np.zeros(16))[0]

def test_both():
    x, a, b = np.ones(16), np.zeros(16), np.empty(16)
    {body}
"""
SAME = "tile * 0.0", "tile - tile"
CHANGED = "tile * 0.0", "tile + tile"


def judge(project, body, stored, wrapper="", mutator="store-dropped", options=(), tile=0):
    """The statuses of the mutants of `double`, and the number of verdicts that were recalled."""
    kernels = (project.folder / "kernels.py").read_text().partition("\n\n@ct.kernel\ndef other")[0]
    project.write("kernels.py", kernels + OTHER.format(tile, stored))
    project.use_doubles()
    project.tests(TEST.format(body=body, wrapper=wrapper))
    run = project.mutate(mutator, options=options)
    recalled = re.search(r"(\d+) verdicts from the cache", run.text)
    statuses = [each["status"] for each in run.mutants() if each["id"].startswith("double/")]
    return statuses, int(recalled[1]) if recalled else 0


@pytest.mark.parametrize(
    "body, edit, wrapper",
    [
        # It writes what it did before, whichever comes first.
        ("double(x, a), then(x, b); assert a[0] == 2", SAME, "DeviceArray"),
        ("then(x, b), double(x, a); assert a[0] == 2", SAME, ""),
        ("then(x, a); assert not double(x * 0, b).any()", SAME, ""),  # only poison kills it
        # It writes something else, but only once the test has judged the mutant.
        ("assert double(x, a)[0] == 2; then(a, b)", CHANGED, ""),
    ],
)
def test_only_the_edited_kernels_mutants_run(project, body, edit, wrapper):
    before, _ = judge(project, body, edit[0], wrapper)
    assert before == ["killed"]
    assert judge(project, body, edit[1], wrapper) == (before, 1)


def test_survivors_are_recalled_once_poison_is_seen_to_reach_them_as_before(project):
    body = "double(then(x, b) + 1, a)"
    before, _ = judge(project, body, SAME[0], mutator="result-narrowed")
    assert before == ["survived"]
    for _ in range(2):
        assert judge(project, body, SAME[1], mutator="result-narrowed")[0] == before
    assert judge(project, body, "tile + -tile", mutator="result-narrowed") == (before, 1)


@pytest.mark.parametrize(
    "body, edit",
    [
        # The test's bound comes from the other kernel, launched each time or once.
        ("double(x, a), then(x, b); assert abs(a[0] - 2) <= b[0]", CHANGED),
        ("slack = once(); assert abs(double(x, a)[0] - 2) <= slack", CHANGED),
        # It writes the same from the original's output, but not from the mutant's.
        ("assert then(double(x, a), b)[0] == 2", ("tile", "ct.maximum(tile, 2.0)")),
        # It fills the output with what the mutant fails to store.
        ("assert double(x, then(x, a))[0] == 2", CHANGED),
    ],
)
def test_an_edit_that_blinds_the_test_is_noticed(project, body, edit):
    only = ["--tileref-mutant=double/store-dropped/3ee4b3"]
    assert judge(project, body, edit[0], options=only)[0] == ["killed"]
    assert judge(project, body, edit[1], options=only)[0] == ["survived"]


@pytest.mark.parametrize("tiles", [(0, 1), (1, 0)])
def test_an_edit_that_only_poison_shows_is_noticed(project, tiles):
    """The second tile lies outside the array, so a store there leaves it as it was."""
    body = "assert not double(x * 0, then(x, b)).any()"
    for tile in tiles:
        statuses, _ = judge(project, body, "tile * 0.0", tile=tile)
        assert statuses == ["killed" if tile else "survived"]
