"""Four cuTile kernels, and the functions that launch them."""

import math

import cuda.tile as ct
import torch

TILE = 64


@ct.kernel
def saxpy_kernel(x, y, alpha: float, TILE: ct.Constant[int]):
    block = ct.bid(0)
    x_tile = ct.load(x, (block,), (TILE,), padding_mode=ct.PaddingMode.ZERO)
    y_tile = ct.load(y, (block,), (TILE,))
    ct.store(y, (block,), alpha * x_tile + y_tile)


def saxpy(x, y, alpha):
    """y += alpha * x, where a shorter x goes on with zeros."""
    grid = (ct.cdiv(len(y), TILE),)
    ct.launch(torch.cuda.current_stream(), grid, saxpy_kernel, (x, y, alpha, TILE))


@ct.kernel
def softmax_kernel(x, out, TILE: ct.Constant[int]):
    row = ct.bid(0)
    values = ct.load(x, (row, 0), (1, TILE), padding_mode=ct.PaddingMode.NEG_INF)
    weights = ct.exp(values - ct.max(values, axis=1, keepdims=True))
    ct.store(out, (row, 0), weights / ct.sum(weights, axis=1, keepdims=True))


def softmax(x, out):
    """Of each row, which has at most TILE elements."""
    ct.launch(torch.cuda.current_stream(), (len(x),), softmax_kernel, (x, out, TILE))


@ct.kernel
def rms_norm_kernel(x, out, epsilon: float, TILE: ct.Constant[int]):
    row = ct.bid(0)
    values = ct.load(x, (row, 0), (1, TILE), padding_mode=ct.PaddingMode.ZERO)
    mean_square = ct.sum(values * values, axis=1, keepdims=True) / x.shape[1]
    ct.store(out, (row, 0), values * ct.rsqrt(mean_square + epsilon))


def rms_norm(x, out, epsilon=1e-5):
    """Of each row, which has at most TILE elements."""
    ct.launch(torch.cuda.current_stream(), (len(x),), rms_norm_kernel, (x, out, epsilon, TILE))


@ct.kernel
def matmul_kernel(a, b, out, TILE: ct.Constant[int]):
    i, j = ct.bid(0), ct.bid(1)
    total = ct.zeros((TILE, TILE), ct.float32)
    for k in range(ct.cdiv(a.shape[1], TILE)):
        a_tile = ct.load(a, (i, k), (TILE, TILE), padding_mode=ct.PaddingMode.ZERO)
        b_tile = ct.load(b, (k, j), (TILE, TILE), padding_mode=ct.PaddingMode.ZERO)
        total = ct.mma(a_tile, b_tile, total)
    ct.store(out, (i, j), total)


def matmul(a, b, out):
    grid = [math.ceil(size / 16) for size in out.shape]
    ct.launch(torch.cuda.current_stream(), tuple(grid), matmul_kernel, (a, b, out, 16))
