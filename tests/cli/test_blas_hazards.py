"""The well-known faults of BLAS kernels are among the corpus's mutants, and each is killed."""

import shutil

import pytest
from harness import ROOT

FAMILY = ROOT / "kernels" / "blas"
TAKE_BETA = ["gemv", "symv", "hemv", "gemm", "symm", "syrk", "herk", "syr2k", "her2k"]


def judge(tool, case, mutator, *options):
    run = tool(FAMILY / f"{case}.yaml", "--backend", "cpu", "--mutator", mutator, *options)
    return run.mutants(mutator)


def defining(mutants, case, value):
    """The one mutant whose site is the op that defines that value of the kernel."""
    lines = (FAMILY / f"{case}.mlir").read_text().splitlines()
    [mutant] = [m for m in mutants if f" {value} = " in lines[m["location"]["line"] - 1]]
    return mutant


def assert_gives_a_wrong_answer(mutant):
    assert (mutant["status"], mutant["reason"]) == ("killed", "mismatch"), mutant


@pytest.mark.parametrize("case", TAKE_BETA)
def test_a_nan_leaking_through_a_beta_of_zero_is_killed_by_that_input_alone(tool, case):
    mutants = judge(tool, case, "stale-output-read", "--full-matrix")
    assert mutants
    for mutant in mutants:
        assert_gives_a_wrong_answer(mutant)
        assert mutant["killed_by"] == ["beta-zero-ignores-nan"]
        assert "got nan" in mutant["evidence"]


@pytest.mark.parametrize("case", TAKE_BETA)
def test_a_second_tile_group_scaling_the_output_again_is_killed(tool, case):
    [mutant] = judge(tool, case, "grid-replicated", "--full-matrix")
    assert_gives_a_wrong_answer(mutant)
    assert "ragged-blocks" in mutant["killed_by"]


def test_a_trmm_that_writes_over_b_is_killed_by_the_rows_below(tool):
    [mutant] = judge(tool, "trmm", "input-clobbered", "--input", "ragged-blocks")
    assert mutant["description"] == "what is stored to c is also written over b"
    assert_gives_a_wrong_answer(mutant)
    assert mutant["evidence"].startswith("c[16, 0]:")


def test_a_trmm_that_is_called_in_place_is_rejected(tool):
    for name in ["trmm.mlir", "trmm.yaml"]:
        shutil.copy(FAMILY / name, tool.folder)
    tool.edit("trmm.yaml", "role: out}", "role: inout, alias: b}")
    tool.edit(
        "trmm.yaml",
        "{name: b, type: f64, shape: [m, n]}",
        "{name: b, type: f64, shape: [m, n], role: inout}",
    )
    run = tool("trmm.yaml", "--backend", "cpu", status=4)
    assert "race in the original" in run.out
    assert "[16, 0]: got" in run.out


@pytest.mark.parametrize("case", ["trmv", "trmm", "symm", "syrk", "herk", "syr2k", "her2k"])
def test_a_mask_of_the_wrong_triangle_is_killed(tool, case):
    mutants = judge(tool, case, "compare-negated")
    assert_gives_a_wrong_answer(defining(mutants, case, "%in_triangle"))


@pytest.mark.parametrize(("case", "row"), [("symv", "%far"), ("hemv", "%near")])
def test_an_address_that_leaves_the_stored_triangle_is_killed(tool, case, row):
    mutants = judge(tool, case, "int-op-replaced")
    assert_gives_a_wrong_answer(defining(mutants, case, row))


@pytest.mark.parametrize(
    ("case", "conjugate"),
    [
        ("copyc", "%conjugate_im"),
        ("dotc", "%conjugate_im"),
        ("gerc", "%conjugate_im"),
        ("hemv", "%conjugate_im"),
        ("herk", "%a_conjugate_im"),
        ("her2k", "%a_conjugate_im"),
        ("her2k", "%b_conjugate_im"),
        ("her2k", "%alpha_conjugate_im"),
    ],
)
def test_a_lost_conjugate_is_killed(tool, case, conjugate):
    mutants = judge(tool, case, "unary-dropped")
    assert_gives_a_wrong_answer(defining(mutants, case, conjugate))
