"""Attention and other matrix products."""

import math

import cuda.tile as ct

ZERO = ct.PaddingMode.ZERO
LOG2_E = 1 / math.log(2)


@ct.kernel(occupancy=2)
def attention(
    q: ct.Array,
    k: ct.Array,
    v: ct.Array,
    out: ct.Array,
    scale: float,
    BM: ct.Constant[int],
    BN: ct.Constant[int],
    DEPTH: ct.Constant[int],
) -> None:
    """Causal attention with an online softmax, on f16 arrays of (heads, length, depth).

    grid = (cdiv(length, BM), heads); needs depth <= DEPTH.
    """
    block, head = ct.bid(0), ct.bid(1)
    rows = block * BM + ct.arange(BM, dtype=ct.int32)
    queries = ct.load(q, (head, block, 0), (1, BM, DEPTH), padding_mode=ZERO).reshape((BM, DEPTH))
    peak = ct.full((BM, 1), -math.inf, ct.float32)
    total = ct.zeros((BM, 1), ct.float32)
    mixed = ct.zeros((BM, DEPTH), ct.float32)
    visible = min((block + 1) * BM, k.shape[1])
    for step in range(ct.cdiv(visible, BN)):
        keys = ct.load(k, (head, 0, step), (1, DEPTH, BN), order=(0, 2, 1), padding_mode=ZERO)
        scores = ct.mma(queries, keys.reshape((DEPTH, BN)), ct.zeros((BM, BN), ct.float32))
        columns = step * BN + ct.arange(BN, dtype=ct.int32)
        scores = ct.where(columns[None, :] <= rows[:, None], scores * (scale * LOG2_E), -math.inf)
        new_peak = ct.maximum(peak, ct.max(scores, axis=1, keepdims=True))
        weights = ct.exp2(scores - new_peak, flush_to_zero=True)
        decay = ct.exp2(peak - new_peak, flush_to_zero=True)
        total = total * decay + ct.sum(weights, axis=1, keepdims=True)
        values = ct.load(v, (head, step, 0), (1, BN, DEPTH), padding_mode=ZERO, latency=4)
        mixed = ct.mma(weights.astype(ct.float16), values.reshape((BN, DEPTH)), mixed * decay)
        peak = new_peak
    ct.store(out, (head, block, 0), (mixed / total).astype(ct.float16).reshape((1, BM, DEPTH)))


@ct.kernel
def fp8_matmul(
    a: ct.Array, b: ct.Array, scales: ct.Array, c: ct.Array, TILE: ct.Constant[int]
) -> None:
    """c = scales[:, None] * (a @ b.T), e4m3 in and f32 out.

    grid = (cdiv(m, TILE), cdiv(n, TILE)).
    """
    i, j = ct.bid(0), ct.bid(1)
    total = ct.zeros((TILE, TILE), ct.float32)
    for step in range(ct.num_tiles(a, 1, (TILE, TILE))):
        left = ct.load(a, (i, step), (TILE, TILE), padding_mode=ZERO)
        right = ct.load(b, (j, step), (TILE, TILE), padding_mode=ZERO)
        total = ct.mma(left, ct.transpose(right), total)
    ct.store(c, (i, j), total * ct.load(scales, (i,), (TILE,), padding_mode=ZERO)[:, None])


@ct.kernel
def int8_linear(
    x: ct.Array, w: ct.Array, bias: ct.Array, out: ct.Array, shift: int, TILE: ct.Constant[int]
) -> None:
    """out = clamp((x @ w + bias) >> shift), from u8 and i8 to i8.

    grid = (cdiv(m, TILE), cdiv(n, TILE)).
    """
    i, j = ct.bid(0), ct.bid(1)
    offsets = ct.load(bias, (j,), (TILE,), padding_mode=ZERO)
    total = ct.broadcast_to(offsets[None, :], (TILE, TILE))
    for step in range(ct.cdiv(x.shape[1], TILE)):
        left = ct.load(x, (i, step), (TILE, TILE), padding_mode=ZERO)
        right = ct.load(w, (step, j), (TILE, TILE), padding_mode=ZERO)
        total = ct.mma(left, right, total)
    ct.store(out, (i, j), ct.minimum(ct.maximum(total >> shift, -128), 127).astype(ct.int8))
