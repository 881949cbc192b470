"""Kernels in which each result depends on one element, or on a few neighbours."""

import math

import cuda.tile as ct

ZERO = ct.PaddingMode.ZERO
ROOT_2_OVER_PI = math.sqrt(2 / math.pi)


@ct.kernel
def saxpy(x: ct.Array, y: ct.Array, alpha: float, TILE: ct.Constant[int]) -> None:
    """y += alpha * x. grid = (cdiv(n, TILE),)."""
    at = (ct.bid(0),)
    ct.store(y, at, alpha * ct.load(x, at, (TILE,)) + ct.load(y, at, (TILE,)))


def _cube(x: ct.Tile) -> ct.Tile:
    return x * x * x


def _gelu(x: ct.Tile) -> ct.Tile:
    return 0.5 * x * (1 + ct.tanh(ROOT_2_OVER_PI * (x + 0.044715 * _cube(x))))


@ct.kernel
def bias_gelu(
    x: ct.Array, bias: ct.Array, out: ct.Array, ROWS: ct.Constant[int], COLS: ct.Constant[int]
) -> None:
    """f16 in and out. grid = (cdiv(rows, ROWS), cdiv(cols, COLS))."""
    i, j = ct.bid(0), ct.bid(1)
    values = ct.load(x, (i, j), (ROWS, COLS)).astype(ct.float32)
    shift = ct.load(bias, (j,), (COLS,)).astype(ct.float32)
    ct.store(out, (i, j), _gelu(values + shift).astype(ct.float16))


@ct.kernel
def transpose(x: ct.Array, out: ct.Array, ROWS: ct.Constant[int], COLS: ct.Constant[int]) -> None:
    """grid = (cdiv(rows, ROWS), cdiv(cols, COLS))."""
    i, j = ct.bid(0), ct.bid(1)
    ct.store(out, (j, i), ct.transpose(ct.load(x, (i, j), (ROWS, COLS))))


@ct.kernel
def gcd(a: ct.Array, b: ct.Array, out: ct.Array, TILE: ct.Constant[int]) -> None:
    """Euclid's algorithm on integers from 0, until every lane is done. grid = (cdiv(n, TILE),)."""
    at = (ct.bid(0),)
    larger = ct.load(a, at, (TILE,), padding_mode=ZERO)
    smaller = ct.load(b, at, (TILE,), padding_mode=ZERO)
    while ct.max(smaller) > 0:
        busy = smaller > 0
        rest = larger % ct.where(busy, smaller, 1)
        larger = ct.where(busy, smaller, larger)
        smaller = rest
    ct.store(out, at, larger)


@ct.kernel
def frames(
    signal: ct.Array,
    window: ct.Array,
    energy: ct.Array,
    SIZE: ct.Constant[int],
    HOP: ct.Constant[int],
) -> None:
    """The energy of overlapping windows, through a strided view. grid = (cdiv(n, HOP),)."""
    frame = ct.bid(0)
    view = signal.tiled_view((SIZE,), padding_mode=ZERO, traversal_steps=(HOP,))
    shaped = view.load((frame,)) * ct.load(window, (0,), (SIZE,), padding_mode=ZERO)
    ct.scatter(energy, frame, ct.sum(shaped * shaped))
