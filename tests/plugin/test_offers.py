"""The audit offers as a contract what a wrapper guarantees, and not what the tests merely do."""

import subprocess
import tomllib

import pytest

# Row r of the result is q[r] plus the rows of k up to start + r.
KERNELS = """\
import cuda.tile as ct
import numpy as np


@ct.kernel
def prefix(k, q, out, start: int, WIDTH: ct.Constant[int]):
    row = ct.bid(0)
    total = ct.load(q, (row, 0), (1, WIDTH), padding_mode=ct.PaddingMode.ZERO)
    for tile in range(ct.cdiv(min(start + row + 1, k.shape[0]), 4)):
        keys = ct.load(k, (tile, 0), (4, WIDTH), padding_mode=ct.PaddingMode.ZERO)
        is_seen = (tile * 4 + ct.arange(4, dtype=ct.int32) <= start + row)[:, None]
        total += ct.sum(ct.where(is_seen, keys, 0.0), axis=0, keepdims=True)
    ct.store(out, (row, 0), total)


def run(k, q, start=0):
    out = np.empty_like(q)
    ct.launch(None, (len(q),), prefix, (k, q, out, {start}, {width}))
    return out
"""
TESTS = """\
import numpy as np
import pytest

from kernels import run


@pytest.mark.parametrize("rows, width", [(5, 8), (10, 8)])
def test_prefix(rows, width):
    k, q = np.random.default_rng(0).integers(1, 9, (2, rows, width)).astype(np.float32)
    np.testing.assert_array_equal(run(k, q), q + k.cumsum(0))
"""
# A table with one row serves every row of x.
BROADCASTS = """
    @ct.kernel
    def shift(x, table, out, ROWS: ct.Constant[int]):
        row = ct.bid(0)
        own = ct.load(table, (0 if ROWS == 1 else row, 0), (1, 4), padding_mode=ct.PaddingMode.ZERO)
        ct.store(out, (row, 0), ct.load(x, (row, 0), (1, 4)) + own)

    def run(x, table):
        out = np.empty_like(x)
        ct.launch(None, (len(x),), shift, (x, table, out, len(table)))
        return out

    @pytest.mark.parametrize("rows", [1, 3])
    def test_shift(rows):
        x, table = np.random.default_rng(0).random((2, rows, 4), np.float32)
        np.testing.assert_array_equal(run(x, table), x + table)
"""


def offered(project, kernel, *mutators):
    """Applies the patch. Returns the contract, and descriptions of the mutants that it proves."""
    run = project.mutate(*mutators, options=["--tileref-audit"])
    subprocess.run(["git", "apply", "reports/latest/audit.patch"], cwd=project.folder, check=True)
    settings = tomllib.loads((project.folder / "pyproject.toml").read_text())
    [offer] = [each for each in run.report["findings"] if each["kind"] == "contract"]
    proved = [m["description"] for m in run.mutants() if m["id"] in offer["mutants"]]
    return settings["tool"]["tileref"]["kernels"][kernel]["require"], " ".join(proved)


def offered_for_prefix(project, start, width):
    project.write("kernels.py", KERNELS.format(start=start, width=width))
    project.write("test_it.py", TESTS)
    return offered(project, "prefix", "view-extent-rounded-up", "scalar-frozen", "signedness-*")


def test_sizes_that_only_the_tests_keep_equal_are_not_tied(project):
    require, proved = offered_for_prefix(project, "len(k) - len(q)", "q.shape[1]")
    assert {"start + q.shape[0] <= k.shape[0]", "k.shape[1] == WIDTH"} <= set(require)
    assert "start is always 0" not in proved
    project.tests("def test_chunk(): run(np.ones((9, 16), 'f4'), np.ones((2, 16), 'f4'))")
    assert project.pytest("--tileref-interpret").code == 0


@pytest.mark.parametrize("start, is_fixed", [("0", True), ("start", False)])
def test_a_scalar_is_fixed_only_where_the_wrapper_passes_a_literal(project, start, is_fixed):
    require, proved = offered_for_prefix(project, start, "1 << (q.shape[1] - 1).bit_length()")
    assert ("start == 0" in require) == ("start is always 0" in proved) == is_fixed
    # This wrapper rounds its tile up, so a partial one is a gap in the tests.
    assert not any("== WIDTH" in condition for condition in require)


def test_an_array_that_a_constant_broadcasts_is_tied_only_where_it_does_not(project):
    project.tests(BROADCASTS)
    require, _ = offered(project, "shift", "padding-changed")
    assert "ROWS == 1 or table.shape[0] == x.shape[0]" in require
    project.tests(BROADCASTS.replace("run(x, table), x + table", "run(x, table[:1]), x + table[0]"))
    assert project.pytest("--tileref-interpret").code == 0
