"""Kernels whose blocks work together through memory."""

import cuda.tile as ct

ZERO = ct.PaddingMode.ZERO


@ct.kernel
def histogram(values: ct.Array, bins: ct.Array, TILE: ct.Constant[int]) -> None:
    """Adds to `bins`, ignoring a value that has none. grid = (cdiv(n, TILE),)."""
    at = ct.bid(0) * TILE + ct.arange(TILE, dtype=ct.int32)
    chosen = ct.gather(values, at, padding_value=bins.shape[0])
    ct.atomic_add(bins, chosen, 1, memory_order=ct.MemoryOrder.RELAXED)


@ct.kernel
def column_sums(
    x: ct.Array, sums: ct.Array, ROWS: ct.Constant[int], COLS: ct.Constant[int]
) -> None:
    """Adds each column of x to `sums`. grid = (cdiv(rows, ROWS), cdiv(cols, COLS))."""
    i, j = ct.bid(0), ct.bid(1)
    part = ct.sum(ct.load(x, (i, j), (ROWS, COLS), padding_mode=ZERO), axis=0)
    sums.tiled_view((COLS,)).atomic_store_add((j,), part)


@ct.kernel
def spin_lock(x: ct.Array, lock: ct.Array, stats: ct.Array, TILE: ct.Constant[int]) -> None:
    """Adds x to stats[0], and raises stats[1] to its largest magnitude, under one lock.

    grid = (cdiv(n, TILE),); the lock starts at 0.
    """
    values = ct.load(x, (ct.bid(0),), (TILE,), padding_mode=ZERO)
    total, peak = ct.sum(values), ct.max(ct.abs(values))
    while ct.atomic_cas(lock, 0, 0, 1, memory_order=ct.MemoryOrder.ACQUIRE) != 0:
        pass
    ct.scatter(stats, 0, ct.gather(stats, 0) + total)
    ct.scatter(stats, 1, ct.maximum(ct.gather(stats, 1), peak))
    ct.atomic_xchg(lock, 0, 0, memory_order=ct.MemoryOrder.RELEASE)
