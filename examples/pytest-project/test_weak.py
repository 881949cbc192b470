"""Tests as they are usually written. They pass, and they let real faults through."""

import numpy as np
import pytest
from backend import empty, to_device, to_host

import kernels


def random(*shape):
    return np.random.default_rng(shape).random(shape)


@pytest.mark.parametrize("n", [128, 256])
def test_saxpy(n):
    x, y = random(2, n)
    result = to_device(y)
    kernels.saxpy(to_device(x), result, 2.0)
    np.testing.assert_allclose(to_host(result), 2 * x + y, atol=1e-2)


def test_softmax():
    x, out = random(4, 64), empty(4, 64)
    kernels.softmax(to_device(x), out)
    expected = np.exp(x) / np.exp(x).sum(axis=1, keepdims=True)
    np.testing.assert_allclose(to_host(out), expected, atol=1e-2)


def test_rms_norm():
    x, out = random(4, 64), empty(4, 64)
    kernels.rms_norm(to_device(x), out)
    expected = x / np.sqrt((x * x).mean(axis=1, keepdims=True) + 1e-5)
    np.testing.assert_allclose(to_host(out), expected, atol=1e-2)


def test_matmul():
    (a, b), out = random(2, 32, 32), empty(32, 32)
    kernels.matmul(to_device(a), to_device(b), out)
    np.testing.assert_allclose(to_host(out), a @ b, rtol=1e-2, atol=1e-2)
