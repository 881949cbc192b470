"""Kernels that reduce or scan each row of a matrix. grid = (rows,) for all of them."""

import cuda.tile as ct

ZERO = ct.PaddingMode.ZERO
E4M3_MAX = 448.0


@ct.kernel
def layer_norm(
    x: ct.Array, weight: ct.Array, bias: ct.Array, out: ct.Array, eps: float, TILE: ct.Constant[int]
) -> None:
    """f32 rows of any width, in three passes."""
    row, width = ct.bid(0), x.shape[1]
    steps = ct.cdiv(width, TILE)
    sums = ct.zeros((1, TILE), ct.float32)
    for step in range(steps):
        sums += ct.load(x, (row, step), (1, TILE), padding_mode=ZERO)
    mean = ct.sum(sums, axis=1) / width
    squares = ct.zeros((1, TILE), ct.float32)
    for step in range(steps):
        inside = step * TILE + ct.arange(TILE, dtype=ct.int32) < width
        centred = ct.where(inside, ct.load(x, (row, step), (1, TILE), padding_mode=ZERO) - mean, 0)
        squares += centred * centred
    scale = ct.rsqrt(ct.sum(squares, axis=1) / width + eps)
    for step in range(steps):
        normal = (ct.load(x, (row, step), (1, TILE), padding_mode=ZERO) - mean) * scale
        gain = ct.load(weight, (step,), (TILE,), padding_mode=ZERO)
        shift = ct.load(bias, (step,), (TILE,), padding_mode=ZERO)
        ct.store(out, (row, step), normal * gain + shift)


@ct.kernel
def rms_norm(
    x: ct.Array, weight: ct.Array, out: ct.Array, eps: float, WIDTH: ct.Constant[int]
) -> None:
    """bf16 in and out; needs cols <= WIDTH."""
    row = ct.bid(0)
    values = ct.load(x, (row, 0), (1, WIDTH), padding_mode=ZERO).astype(ct.float32)
    gain = ct.load(weight, (0,), (WIDTH,), padding_mode=ZERO).astype(ct.float32)
    root = ct.sqrt(ct.sum(values * values, axis=1, keepdims=True) / x.shape[1] + eps)
    ct.store(out, (row, 0), (values / root * gain).astype(ct.bfloat16))


def _log_sum_exp(values: ct.Tile) -> ct.Tile:
    peak = ct.max(values)
    return peak + ct.log(ct.sum(ct.exp(values - peak)))


@ct.kernel
def cross_entropy(
    logits: ct.Array, labels: ct.Array, loss: ct.Array, WIDTH: ct.Constant[int]
) -> None:
    """A negative label is ignored, and has no loss. Needs classes <= WIDTH."""
    row = ct.bid(0)
    label = ct.gather(labels, row)
    result = 0.0
    if label >= 0:
        values = ct.load(logits, (row, 0), (1, WIDTH), padding_mode=ct.PaddingMode.NEG_INF)
        result = _log_sum_exp(values) - ct.gather(logits, (row, label))
    ct.scatter(loss, row, result)


@ct.kernel
def argmax(x: ct.Array, index: ct.Array, WIDTH: ct.Constant[int]) -> None:
    """The first place of each row's largest value; needs cols <= WIDTH."""
    row = ct.bid(0)
    values = ct.load(x, (row, 0), (1, WIDTH), padding_mode=ct.PaddingMode.NEG_INF)
    ct.store(index, (row,), ct.argmax(values, axis=1))


@ct.kernel
def fp8_quantize(x: ct.Array, q: ct.Array, scales: ct.Array, WIDTH: ct.Constant[int]) -> None:
    """Scales each f32 row to fill the range of e4m3; needs cols <= WIDTH."""
    row = ct.bid(0)
    values = ct.load(x, (row, 0), (1, WIDTH), padding_mode=ZERO)
    scale = ct.maximum(ct.max(ct.abs(values), axis=1), 2.0**-20) / E4M3_MAX
    ct.store(q, (row, 0), (values / scale).astype(ct.float8_e4m3fn))
    ct.store(scales, (row,), scale)


@ct.kernel
def cumsum(x: ct.Array, out: ct.Array, TILE: ct.Constant[int]) -> None:
    """Inclusive i64 sums of i32 rows of any width. A carry links the tiles."""
    row = ct.bid(0)
    carry = ct.zeros((1, 1), ct.int64)
    for step in range(ct.num_tiles(x, 1, (1, TILE))):
        values = ct.load(x, (row, step), (1, TILE), padding_mode=ZERO).astype(ct.int64)
        sums = ct.cumsum(values, axis=1) + carry
        ct.store(out, (row, step), sums)
        carry = ct.extract(sums, (0, TILE - 1), (1, 1))


def _chain(
    gain: ct.Tile, total: ct.Tile, next_gain: ct.Tile, next_total: ct.Tile
) -> tuple[ct.Tile, ct.Tile]:
    return gain * next_gain, total * next_gain + next_total


@ct.kernel
def recurrence(gate: ct.Array, x: ct.Array, h: ct.Array, WIDTH: ct.Constant[int]) -> None:
    """h[t] = gate[t] * h[t - 1] + x[t], as a scan of pairs; needs cols <= WIDTH."""
    row = ct.bid(0)
    gates = ct.load(gate, (row, 0), (1, WIDTH), padding_mode=ZERO)
    values = ct.load(x, (row, 0), (1, WIDTH), padding_mode=ZERO)
    _, states = ct.scan((gates, values), 1, _chain, (1.0, 0.0))
    ct.store(h, (row, 0), states)
