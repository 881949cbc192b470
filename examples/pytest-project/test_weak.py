"""Tests as they are usually written. They pass, and they let real faults through."""

import pytest
import torch

import kernels


@pytest.mark.parametrize("n", [128, 256])
def test_saxpy(n):
    x, y = torch.rand(n, device="cuda"), torch.rand(n, device="cuda")
    expected = 2 * x + y
    kernels.saxpy(x, y, 2.0)
    torch.testing.assert_close(y, expected, rtol=0, atol=1e-2)


def test_softmax():
    x = torch.rand(4, 64, device="cuda")
    out = torch.empty_like(x)
    kernels.softmax(x, out)
    torch.testing.assert_close(out, x.softmax(dim=1), rtol=0, atol=1e-2)


def test_rms_norm():
    x = torch.rand(4, 64, device="cuda")
    out = torch.empty_like(x)
    kernels.rms_norm(x, out)
    expected = x / (x.square().mean(dim=1, keepdim=True) + 1e-5).sqrt()
    torch.testing.assert_close(out, expected, rtol=0, atol=1e-2)


def test_matmul():
    a, b = torch.rand(32, 32, device="cuda"), torch.rand(32, 32, device="cuda")
    out = torch.empty(32, 32, device="cuda")
    kernels.matmul(a, b, out)
    torch.testing.assert_close(out, a @ b, rtol=1e-2, atol=1e-2)
