"""Tests as they are usually written. They pass, and they let real faults through."""

import pytest
import torch

import kernels


def test_softmax():
    x = torch.rand(4, 64, device="cuda")
    torch.testing.assert_close(kernels.softmax(x), x.softmax(dim=1), rtol=0, atol=1e-2)


@pytest.mark.parametrize("count", [128, 256])
def test_rescale(count):
    shift = 4
    x = torch.randint(0, 1000, (count,), device="cuda", dtype=torch.int32)
    expected = (x.double() / 2**shift + 0.5).floor().int()
    assert kernels.rescale(x, shift).equal(expected)


def test_matmul():
    m, n, k = 32, 32, 32
    a, b = torch.rand(m, k, device="cuda"), torch.rand(k, n, device="cuda")
    torch.testing.assert_close(kernels.matmul(a, b), a @ b, rtol=1e-2, atol=1e-2)
