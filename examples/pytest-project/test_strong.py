"""The same tests, once they follow the plugin's advice. No mutant survives them."""

import pytest
import torch

import kernels

MARGIN = 64


def random(*shape, offset=0):
    """Of both signs, and exact in float32. References are computed from these, in float64."""
    return (torch.randn(shape, device="cuda") + offset).double()


class Framed:
    """A tensor in the corner of a larger one: its rows lie apart, and a stray access shows."""

    def __init__(self, values, filler=torch.nan):
        self._inside = tuple(slice(size) for size in values.shape)
        self._before = values.new_full([size + MARGIN for size in values.shape], filler)
        self._before[self._inside] = values
        self._whole = self._before.float()
        self.tensor = self._whole[self._inside]

    def expect(self, values, rtol=1e-7, atol=0):
        expected = self._before.clone()
        expected[self._inside] = values
        actual = self._whole.double()
        torch.testing.assert_close(actual, expected, rtol=rtol, atol=atol, equal_nan=True)

    def expect_unchanged(self):
        self.expect(self._before[self._inside], rtol=0)


def output(*shape):
    return Framed(torch.full(shape, torch.nan, dtype=torch.float64, device="cuda"), filler=777.0)


# The last has more blocks than a GPU runs at once, so work that is done twice shows there too.
@pytest.mark.parametrize(
    ("x_size", "y_size", "alpha"), [(128, 128, 2.0), (70, 100, -0.375), (1 << 20, 1 << 20, 2.0)]
)
def test_saxpy(x_size, y_size, alpha):
    x, y = random(x_size), random(y_size)
    source, result = Framed(x), Framed(y, filler=777.0)
    kernels.saxpy(source.tensor, result.tensor, alpha)
    result.expect(alpha * torch.nn.functional.pad(x, (0, y_size - x_size)) + y, atol=1e-6)
    source.expect_unchanged()


@pytest.mark.parametrize(("columns", "offset"), [(64, 0), (37, 0), (37, 1000), (37, -1000)])
def test_softmax(columns, offset):
    x = random(3, columns, offset=offset)
    source, out = Framed(x), output(*x.shape)
    kernels.softmax(source.tensor, out.tensor)
    out.expect(x.softmax(dim=1), rtol=1e-5)
    source.expect_unchanged()


def test_softmax_with_one_large_value_anywhere():
    identity, out = torch.eye(64, device="cuda"), output(64, 64)
    kernels.softmax(500 * identity, out.tensor)
    out.expect(identity, atol=1e-6)


@pytest.mark.parametrize(("columns", "epsilon"), [(64, 1e-5), (37, 0.25)])
def test_rms_norm(columns, epsilon):
    x = random(3, columns)
    source, out = Framed(x), output(*x.shape)
    kernels.rms_norm(source.tensor, out.tensor, epsilon)
    out.expect(x / (x.square().mean(dim=1, keepdim=True) + epsilon).sqrt(), rtol=1e-5)
    source.expect_unchanged()


@pytest.mark.parametrize(("m", "k", "n"), [(32, 32, 32), (20, 49, 37)])
def test_matmul(m, k, n):
    a, b = random(m, k), random(k, n)
    left, right, out = Framed(a), Framed(b), output(m, n)
    kernels.matmul(left.tensor, right.tensor, out.tensor)
    out.expect(a @ b, atol=1e-4)
    left.expect_unchanged()
    right.expect_unchanged()
