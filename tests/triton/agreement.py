"""Holds the import of each op to the answers that Triton itself gave on a GPU.

python agreement.py > answers.txt                 records them, on a GPU
pytest --tileref-interpret agreement.py           tries the import, on a GPU if there is one
"""

import os
import sys
from pathlib import Path

import lanes
import programs
import pytest
import tiles
import torch
from check import read_answers, write_answers
from triton.compiler import ASTSource, make_backend

import triton

CHECKS = sorted(
    (each for part in (lanes, tiles, programs) for each in part.checks()),
    key=lambda each: each.name,
)


@pytest.fixture(scope="module")
def answers():
    return read_answers()


@pytest.fixture(autouse=True)
def import_in_tritons_place(monkeypatch):
    """On a GPU the ordinary run is Triton's own, but for a kernel that has an assertion."""
    from tileref import library

    monkeypatch.setitem(library.load(), "kernel_has_assertion", lambda kernel: True)


@pytest.fixture(autouse=True)
def keep_ttir(monkeypatch, request):
    """With $TTIR_FOLDER each kernel is also written there. With $TTIR_PASSES it first goes through
    Triton's passes, as those in its cache have."""
    make_ir = ASTSource.make_ir

    def make_and_keep(source, target, options, *more):
        module = make_ir(source, target, options, *more)
        if os.environ.get("TTIR_PASSES"):
            make_backend(target).make_ttir(module, {}, options, target.arch)
        if folder := os.environ.get("TTIR_FOLDER"):
            Path(folder, f"{request.node.callspec.id}.ttir").write_text(str(module))
        return module

    monkeypatch.setattr(ASTSource, "make_ir", make_and_keep)


def agrees(check, got, wanted):
    if not got.is_floating_point():
        return torch.tensor([a == b for a, b in zip(got.tolist(), wanted.tolist(), strict=True)])
    got, wanted = got.double(), wanted.double()
    is_close = torch.isclose(got, wanted, check.rtol, check.atol, equal_nan=True)
    has_sign = (got.signbit() == wanted.signbit()) | got.isnan()
    return is_close if check.rtol or check.atol else is_close & has_sign


@pytest.mark.parametrize("check", CHECKS, ids=lambda each: each.name)
def test_the_result_is_tritons(check, answers):
    answer = bytearray(answers[check.name])
    for got in check.results():
        wanted = torch.frombuffer(answer[: got.nbytes], dtype=torch.uint8).view(got.dtype)
        del answer[: got.nbytes]
        wrong = ~agrees(check, got, wanted) & (True if check.where is None else check.where)
        assert [
            (i, got[i].item(), wanted[i].item()) for i in wrong.nonzero().flatten().tolist()
        ] == []
    assert not answer


if __name__ == "__main__":
    # A kernel prints too, so the answers go to a copy of the standard output.
    with os.fdopen(os.dup(sys.stdout.fileno()), "w") as output:
        os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
        heading = f"From Triton {triton.__version__} on an {torch.cuda.get_device_name()}."
        output.write(write_answers(heading, CHECKS))
