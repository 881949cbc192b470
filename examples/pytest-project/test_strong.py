"""The same tests, once they follow the plugin's advice. No mutant survives them."""

import numpy as np
import pytest
from backend import to_device, to_host

import kernels

MARGIN = 64


def random(*shape):
    """Of both signs, and exact in float32."""
    return np.random.default_rng(shape).normal(size=shape).astype(np.float32).astype(np.float64)


class Framed:
    """An array in the corner of a larger one: its rows lie apart, and a stray access shows."""

    def __init__(self, values, filler=np.nan):
        self._inside = tuple(slice(size) for size in values.shape)
        self._before = np.full([size + MARGIN for size in values.shape], filler)
        self._before[self._inside] = values
        self._whole = to_device(self._before)
        self.array = self._whole[self._inside]

    def expect(self, values, **tolerance):
        expected = self._before.copy()
        expected[self._inside] = values
        np.testing.assert_allclose(to_host(self._whole), expected, **tolerance)

    def expect_unchanged(self):
        np.testing.assert_array_equal(to_host(self._whole), self._before)


def output(*shape):
    return Framed(np.full(shape, np.nan), filler=777.0)


# The last has more blocks than a GPU runs at once, so work that is done twice shows there too.
@pytest.mark.parametrize(
    ("x_size", "y_size", "alpha"), [(128, 128, 2.0), (70, 100, -0.375), (1 << 20, 1 << 20, 2.0)]
)
def test_saxpy(x_size, y_size, alpha):
    x, y = random(x_size), random(y_size + 1)[1:]
    source, result = Framed(x), Framed(y, filler=777.0)
    kernels.saxpy(source.array, result.array, alpha)
    result.expect(alpha * np.pad(x, (0, y_size - x_size)) + y, atol=1e-6)
    source.expect_unchanged()


@pytest.mark.parametrize(("columns", "offset"), [(64, 0), (37, 0), (37, 1000), (37, -1000)])
def test_softmax(columns, offset):
    x = (random(3, columns) + offset).astype(np.float32).astype(np.float64)
    source, out = Framed(x), output(*x.shape)
    kernels.softmax(source.array, out.array)
    weights = np.exp(x - x.max(axis=1, keepdims=True))
    out.expect(weights / weights.sum(axis=1, keepdims=True), rtol=1e-5)
    source.expect_unchanged()


def test_softmax_with_one_large_value_anywhere():
    x = 500 * np.eye(64)
    out = output(*x.shape)
    kernels.softmax(to_device(x), out.array)
    out.expect(np.eye(64), atol=1e-6)


@pytest.mark.parametrize(("columns", "epsilon"), [(64, 1e-5), (37, 0.25)])
def test_rms_norm(columns, epsilon):
    x = random(3, columns)
    source, out = Framed(x), output(*x.shape)
    kernels.rms_norm(source.array, out.array, epsilon)
    out.expect(x / np.sqrt((x * x).mean(axis=1, keepdims=True) + epsilon), rtol=1e-5)
    source.expect_unchanged()


@pytest.mark.parametrize(("m", "k", "n"), [(32, 32, 32), (20, 49, 37)])
def test_matmul(m, k, n):
    a, b = random(m, k), random(k, n + 1)[:, 1:]
    left, right, out = Framed(a), Framed(b), output(m, n)
    kernels.matmul(left.array, right.array, out.array)
    out.expect(a @ b, atol=1e-4)
    left.expect_unchanged()
    right.expect_unchanged()
