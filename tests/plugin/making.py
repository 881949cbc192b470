"""Functions of a project that make its tests' data. They are read, and never called."""

import numpy as np


def drawn(n):
    values = np.random.randn(n).astype("f4")
    return values


def scaled(n, scale=2):
    return scale * np.random.rand(n) - 1


def normalised(n):
    return np.cumsum(np.random.rand(n))


def with_zeros(n):
    values = np.random.rand(n)
    values[0] = 0
    return values


def lower(n):
    mask = np.tri(n)
    return np.random.rand(n, n) * mask


def dropped(x):
    return x * (np.random.rand(len(x)) < 0.5)
