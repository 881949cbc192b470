"""A note gives the sizes at which a 32-bit product that feeds an address would wrap."""

import pytest

FIRST_COLUMNS = """
    @ct.kernel
    def first_columns(x, out, stride: int):
        row = ct.bid({axis})
        lanes = ct.arange(4, dtype=ct.int32)
        ct.store(out, (row, 0), ({load})[None, :])

    def test_it():
        x = np.arange(3 * 32768, dtype=np.float32).reshape(3, -1)
        out = np.empty((3, 4), np.float32)
        ct.launch(None, (1,) * {axis} + (3,), first_columns, (x, out, x.shape[1]))
        np.testing.assert_array_equal(out, x[:, :4])
"""
NARROW = "x.get_raw_memory().load_offset(row * stride + lanes)"
NOTE = "`row * stride` is a 32-bit product that feeds an address; it wraps once x has "


def mutate(project, load, axis=0, options=()):
    project.tests(FIRST_COLUMNS.format(load=load, axis=axis))
    run = project.mutate("store-dropped", options=options)
    assert run.code == 0
    return run


def notes(run):
    return [note["message"] for case in run.report["cases"] for note in case["notes"]]


def test_both_routes_quote_the_product_at_its_line_and_fail_nothing(project):
    # Row 2**16 starts at 2**16 * 2**15 = 2**31.
    run = mutate(project, NARROW, options=["--tileref-save-cases=cases"])
    assert f"\ntest_it.py:8:61: note: {NOTE}65,537 rows of 32,768\n" in run.text
    assert notes(run) == [NOTE + "65,537 rows of 32,768"]
    [case] = (project.folder / "cases").rglob("*.yaml")
    assert notes(project.tool(case, "--mutator", "store-dropped")) == notes(run)


def test_the_rows_get_longer_where_the_grid_can_have_no_more(project):
    # The last of 65,535 blocks starts at 65,534 * 32,770 >= 2**31 > 65,534 * 32,769.
    assert notes(mutate(project, NARROW, axis=1)) == [NOTE + "65,534 rows of 32,770"]


@pytest.mark.parametrize(
    "load",
    [
        "x.get_raw_memory().load_offset(ct.astype(row, ct.int64) * stride + lanes)",
        "ct.gather(x, (row, ct.bid(1) * 32768 + lanes))",
    ],
)
def test_a_wide_product_or_an_index_within_one_axis_gets_no_note(project, load):
    assert notes(mutate(project, load)) == []


def test_a_contract_that_bounds_the_array_ends_the_note(project):
    project.write(
        "pyproject.toml", '[tool.tileref.kernels.first_columns]\nrequire = ["x.size <= pow(2, 31)"]'
    )
    assert notes(mutate(project, NARROW)) == []
