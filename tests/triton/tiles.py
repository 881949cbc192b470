"""Checks of the ops that move or combine lanes: shapes, reductions, scans and matrix products."""

import functools

import torch
import triton.language as tl
from check import INF, NAN, Check, gpu, scattered

import triton

SIDE = tl.constexpr(32)


@triton.jit
def square(start):
    return start + tl.arange(0, SIDE)[:, None] * SIDE + tl.arange(0, SIDE)[None, :]


@triton.jit
def on_square(x, out, F: tl.constexpr, AXIS: tl.constexpr):
    result = F(tl.load(square(x)), AXIS)
    tl.store(out + tl.arange(0, result.numel), tl.reshape(result, (result.numel,)))


@triton.jit
def transposed(x, axis: tl.constexpr):
    return tl.permute(tl.reshape(x, (4, 8, SIDE)), (2, 0, 1))


@triton.jit
def exchanged(x, axis: tl.constexpr):
    even, odd = tl.split(tl.reshape(x, (SIDE, SIDE // 2, 2)))
    return tl.join(odd, even + tl.arange(3, 3 + SIDE // 2)[None, :])


@triton.jit
def concatenated(x, axis: tl.constexpr):
    return tl.sort(tl.cat(tl.sum(x, 0), tl.sum(x, 1), can_reorder=True))


@triton.jit
def less_total(x, axis: tl.constexpr):
    return x - tl.sum(tl.sum(x, 0), 0, keep_dims=True).item()


@triton.jit
def later_unless_negative(earlier, later):
    if later < 0:
        return earlier
    return later


@triton.jit
def filled(x, axis: tl.constexpr):
    return tl.associative_scan(x, axis, later_unless_negative)


@triton.jit
def compose(scale, shift, next_scale, next_shift):
    return scale * next_scale, shift * next_scale + next_shift


@triton.jit
def recurrence(x, axis: tl.constexpr):
    return tl.associative_scan((x | 1, x), axis, compose)[1]


@triton.jit
def reversed_recurrence(x, axis: tl.constexpr):
    return tl.associative_scan((x | 1, x), axis, compose, reverse=True)[1]


@triton.jit
def nearer_zero(a, b):
    return tl.where((tl.abs(a) < tl.abs(b)) | ((tl.abs(a) == tl.abs(b)) & (a < b)), a, b)


@triton.jit
def nearest_zero(x, axis: tl.constexpr):
    return tl.reduce(x + 200, axis, nearer_zero)


@triton.jit
def gathered(x, axis: tl.constexpr):
    return tl.gather(x, square(0) * 7 // 3 % SIDE, axis)


@triton.jit
def one_row(x, axis: tl.constexpr):
    return tl.gather(x, tl.full((1, SIDE), 5, tl.int16), 0)


@triton.jit
def product(a, b, c, PRECISION: tl.constexpr):
    total = tl.load(square(c))
    left, right = tl.load(square(a)), tl.load(square(b))
    tl.store(square(c), tl.dot(left, right, total, PRECISION, out_dtype=total.dtype))


@triton.jit
def batched_product(a, b, c):
    batch = tl.arange(0, 2)[:, None, None] * SIDE * SIDE
    places = batch + square(0)[None, :, :]
    tl.store(c + places, tl.dot(tl.load(a + places), tl.load(b + places)))


@triton.jit
def random_bits(out, seed):
    lanes = tl.arange(0, 64)
    tl.store(out + lanes, tl.randint(seed, lanes).to(tl.int32))


def on(x, function, axis, result=None):
    out = torch.zeros(x.numel(), dtype=result or x.dtype).cuda()
    on_square[(1,)](gpu(x), out, function, axis)
    return out


def with_edges(x, *values):
    """Ties, a row and a column of minus infinity, and those values here and there."""
    x = x.round()
    x[3], x[:, 5] = -INF, -INF
    for index, value in enumerate(values):
        x[7 + index, 9::4] = value
    return x


def multiply(left, right, total, precision=None):
    # An f32 gets low bits that tf32 lacks, so truncation shows.
    a, b = (
        scattered(32, 32, scale=1 if each == torch.int8 else 61).to(each) for each in (left, right)
    )
    c = gpu(scattered(32, 32, dtype=total))
    product[(1,)](gpu(a), gpu(b.view(torch.uint8).flip(0).view(right)), c, precision)
    return c


def multiply_batches():
    a, c = gpu(scattered(2, 32, 32, dtype=torch.float16)), torch.zeros(2, 32, 32).cuda()
    batched_product[(1,)](a, a, c)
    return c


def draw():
    out = torch.zeros(64, dtype=torch.int32).cuda()
    random_bits[(1,)](out, 2**40 + 17)
    return out


def checks():
    floats, whole = scattered(32, 32), scattered(32, 32, dtype=torch.int32)
    for function in (transposed, exchanged, concatenated, less_total, one_row):
        yield Check(function.__name__, functools.partial(on, whole, function, 0))
    for x in (with_edges(floats, INF, NAN, -0.0), floats.half(), whole):
        for axis in (0, 1):
            name = f"gather {str(x.dtype).removeprefix('torch.')} along {axis}"
            yield Check(name, functools.partial(on, x, gathered, axis))
    folds = [
        *((tl.sum, floats, None), (tl.sum, whole, None), (tl.xor_sum, whole, None)),
        *((each, with_edges(floats, INF, NAN), None) for each in (tl.max, tl.min)),
        *(
            (each, whole.view(kind), None)
            for each in (tl.max, tl.min)
            for kind in (torch.int32, torch.uint32)
        ),
        *(
            (each, x, torch.int32)
            for each in (tl.argmax, tl.argmin)
            for x in (with_edges(floats, INF), whole // 32)
        ),
        *((tl.cumsum, floats, None), (tl.cumprod, whole | 1, None), (nearest_zero, whole, None)),
        *((each, whole, None) for each in (filled, recurrence, reversed_recurrence)),
    ]
    for function, x, result in folds:
        for axis in (0, 1):
            name = f"{function.__name__} {str(x.dtype).removeprefix('torch.')} along {axis}"
            yield Check(name, functools.partial(on, x, function, axis, result), atol=1e-45)
    f16, f32, e4m3 = torch.float16, torch.float32, torch.float8_e4m3fn
    for name, *kinds, atol in [
        *((each, f32, f32, f32, each, 3e-5) for each in ("tf32", "tf32x3", "ieee")),
        ("float16", f16, f16, f32, 3e-5),
        ("float16 into float16", f16, f16, f16, 0.1),
        ("bfloat16", torch.bfloat16, torch.bfloat16, f32, 3e-5),
        ("float64", *[torch.float64] * 3, 1e-13),
        ("float8", e4m3, e4m3, f32, 0.02),
        ("two kinds of float8", e4m3, torch.float8_e5m2, f32, 0.02),
        ("int8", torch.int8, torch.int8, torch.int32, 0),
    ]:
        yield Check(f"dot {name}", functools.partial(multiply, *kinds), atol=atol)
    yield Check("dot of batches", multiply_batches, atol=3e-5)
    yield Check("randint", draw)
