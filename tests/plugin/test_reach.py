"""What the audit can vary in tests as people write them."""

import sys

import making
import pytest
from project import ROOT

sys.path.insert(0, str(ROOT / "python"))

from tileref.audit import sites
from tileref.audit.sites import Kind
from tileref.audit.source import Source


def found(folder, statement, *kinds):
    (folder / "test.py").write_text(f"def test():\n    {statement}\n")
    source = Source(folder / "test.py")
    own = sites.find(source, source.tree.body[0], {}, {"making": making, **vars(making)})
    return [source.cut(site.start, site.end) for site in own if site.kind in kinds]


@pytest.mark.parametrize(
    ("call", "is_data"),
    [
        ("drawn(4)", True),
        ("making.scaled(4)", True),
        ("normalised(4)", False),
        ("with_zeros(4)", False),
        ("lower(4)", False),
        ("dropped(x)", False),
        ("unknown(4)", False),
    ],
)
def test_a_function_of_another_file_is_data_only_if_it_just_draws(tmp_path, call, is_data):
    assert found(tmp_path, f"check({call})", Kind.DATA) == [call] * is_data


@pytest.mark.parametrize(
    ("statement", "tolerances"),
    [
        ("assert error <= 2 * baseline + atol", ["atol"]),
        ("assert error < baseline / tol", []),
        ("assert error > atol", []),
        ("assert_close('y', want, got, 0.005)", ["0.005"]),
        ("assert_close(want, got, 2.0)", []),
        ("scale(x, y, 0.5)", []),
    ],
)
def test_a_tolerance_is_what_tightens_a_check_when_it_falls(tmp_path, statement, tolerances):
    assert found(tmp_path, statement, *sites.TOLERANCES) == tolerances


@pytest.mark.parametrize(
    ("statement", "summed"),
    [
        ("out.sum().backward()", ["out"]),
        ("loss = (a + b).mean(); torch.autograd.grad(loss, x)", ["a + b"]),
        ("error = (a - b).mean(); out.backward(g)", []),
    ],
)
def test_only_a_loss_may_be_weighted(tmp_path, statement, summed):
    assert found(tmp_path, statement, Kind.SUMMED) == summed


KERNELS = """
    import torch, triton, triton.language as tl

    @triton.jit
    def scale(x, out, row_step, step, n):
        row, lanes = tl.program_id(0), tl.arange(0, 16)
        values = tl.load(x + row * row_step + lanes * step, lanes < n)
        tl.store(out + row * n + lanes, values + tl.sum(values), lanes < n)

    class Scale(torch.autograd.Function):
        @staticmethod
        def forward(_, x):
            out = x.new_zeros(x.shape)
            scale[(len(x),)](x, out, *x.stride(), x.shape[1])
            return out

        @staticmethod
        def backward(_, gradient):
            return Scale.forward(_, gradient)

    def make(*shape, dtype=torch.float32):
        torch.manual_seed(0)
        return torch.rand(shape, dtype=float, device="cuda").to(dtype).requires_grad_()
"""
FORWARD = """
    import pytest, torch
    from kernels import Scale, make

    @pytest.mark.parametrize("n", [16])
    def test_it(n):
        x, same = make(4, n), make(4, n, dtype=float)
        torch.testing.assert_close(Scale.apply(x), (same + same.sum(1, keepdim=True)).float())
"""
BACKWARD = """
    import torch
    from kernels import Scale, make

    def test_it():
        x, same = make(4, 16), make(4, 16)
        Scale.apply(x).sum().backward()
        (same + same.sum(1, keepdim=True)).sum().backward()
        torch.testing.assert_close(x.grad, same.grad)
"""


def audit(project, test, *mutators):
    project.use_triton()
    project.write("kernels.py", KERNELS)
    project.write("test_it.py", test)
    run = project.mutate(*mutators, options=["--tileref-audit"])
    remedies = {
        mutant["description"]: finding["remedy"]
        for finding in run.report["findings"]
        for mutant in run.mutants()
        if finding["verified"] and mutant["id"] in finding["mutants"]
    }
    return remedies, {defect["kind"] for defect in run.report["defects"]}


def test_twin_arrays_change_together_and_lanes_that_a_gpu_zeroes_stop_no_remedy(project):
    remedies, defects = audit(project, FORWARD, "scalar-frozen")
    assert defects == {"undetermined-lanes"}
    assert "stored by columns" in remedies["step is always 1, as in the first launch"]
    assert remedies["n is always 16, as in the first launch"]


def test_a_summed_loss_is_weighted(project):
    remedies, _ = audit(project, BACKWARD, "block-id-*", "offset-dropped")
    assert any("weighted(" in each for each in remedies.values())
