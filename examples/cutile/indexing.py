"""Kernels whose addresses come from data."""

import cuda.tile as ct

ZERO = ct.PaddingMode.ZERO


@ct.kernel
def embedding(
    table: ct.Array, ids: ct.Array, out: ct.Array, ROWS: ct.Constant[int], WIDTH: ct.Constant[int]
) -> None:
    """out[i] = table[ids[i]]. grid = (cdiv(n, ROWS),); needs width <= WIDTH."""
    block = ct.bid(0)
    wanted = ct.load(ids, (block,), (ROWS,), padding_mode=ZERO)
    ct.assert_(wanted < table.shape[0], "an id is past the end of the table")
    columns = ct.arange(WIDTH, dtype=ct.int32)
    ct.store(out, (block, 0), ct.gather(table, (wanted[:, None], columns[None, :])))


@ct.kernel
def take_rows(
    x: ct.Array, ids: ct.Array, out: ct.Array, ROWS: ct.Constant[int], COLS: ct.Constant[int]
) -> None:
    """out[i] = x[ids[i]], through a gather view. grid = (cdiv(n, ROWS), cdiv(cols, COLS))."""
    i, j = ct.bid(0), ct.bid(1)
    wanted = ct.load(ids, (i,), (ROWS,), padding_mode=ZERO)
    rows = ct.load_advanced_indexing(x, (wanted, ct.Slice(j * COLS, COLS)), padding_mode=ZERO)
    ct.store(out, (i, j), rows)


@ct.kernel
def unshuffle(x: ct.Array, order: ct.Array, out: ct.Array, TILE: ct.Constant[int]) -> None:
    """out[order[i]] = x[i] for a permutation. grid = (cdiv(n, TILE),)."""
    at = ct.bid(0) * TILE + ct.arange(TILE, dtype=ct.int32)
    ct.scatter(out, ct.gather(order, at), ct.gather(x, at), mask=at < x.shape[0])


@ct.kernel
def compact(x: ct.Array, kept: ct.Array, count: ct.Array, TILE: ct.Constant[int]) -> None:
    """Moves the positive values to the front of `kept`, in order. grid = (1,)."""
    total = 0
    for step in range(ct.num_tiles(x, 0, (TILE,))):
        values = ct.load(x, (step,), (TILE,), padding_mode=ZERO)
        keep = values > 0
        ones = keep.astype(ct.int32)
        ct.scatter(kept, total + ct.cumsum(ones) - 1, values, mask=keep)
        total += ct.sum(ones)
    ct.scatter(count, 0, total)


@ct.kernel
def sum_list(arrays: list[ct.Array], out: ct.Array, TILE: ct.Constant[int]) -> None:
    """Adds vectors of any lengths, as if each went on with zeros. grid = (cdiv(n, TILE),)."""
    at = ct.bid(0) * TILE + ct.arange(TILE, dtype=ct.int32)
    total = ct.zeros((TILE,), ct.int32)
    for which in range(len(arrays)):
        total += ct.gather(arrays[which], at)
    ct.scatter(out, at, total)
