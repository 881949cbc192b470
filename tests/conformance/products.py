"""Matrix products. With 64 rows, Hopper uses its warpgroup instructions; with fewer, older ones."""

import math

import numpy as np
from accesses import view
from checks import Check, Kernel, Table, Tile, over, title
from formats import BF16, E4M3, E5M2, F16, F32, F64, I8, I32, TF32, edges, uniform
from integers import SIGNS
from shapes import block, scalar

KEPT_LANES = 128  # of an inexact product, to keep the recorded answers small


def bound(form, accumulator):
    """In units of the accumulator's last place, for 64 positive terms."""
    if accumulator == F16:
        return 2
    return 8192 if form.width == 8 else 16  # tensor cores sum bytes with 13 bits of fraction


def matrix(form, seed, shape, low, high, adjust=float):
    values = map(adjust, uniform(seed, math.prod(shape), low, high))
    return Tile(form, form.numbers(values).reshape(shape))


def factors(form, accumulator, sizes, *draw):
    *batch, m, k, n = sizes
    return [
        matrix(form, "lhs", (*batch, m, k), *draw),
        matrix(form, "rhs", (*batch, k, n), *draw),
        matrix(accumulator, "acc", (*batch, m, n), *draw),
    ]


def outer_product(form, accumulator):
    """Every edge times every edge, as the one term of each sum that is not zero."""
    lhs, rhs = np.zeros((64, 32), form.dtype), np.zeros((32, 32), form.dtype)
    chosen = form.lanes(edges(form))
    lhs[: chosen.size, 3] = rhs[3, : chosen.size] = chosen
    return [
        Tile(form, lhs),
        Tile(form, rhs),
        Tile(accumulator, np.zeros((64, 32), accumulator.dtype)),
    ]


def float_products(form, accumulator, flag):
    def product(name, tiles, ulps=0):
        shape = tiles[2].lanes.shape
        kept = KEPT_LANES if ulps else None
        body = f"%r = mmaf %a, %b, %c {flag} : $a, $b, $c"
        name = title("mmaf", form, "into", accumulator, flag, name)
        return Check(name, body, tiles, accumulator, shape, ulps, kept)

    yield product("of integers", factors(form, accumulator, (64, 32, 16), -4, 4, round))
    yield product("of batches", factors(form, accumulator, (2, 4, 8, 2), -4, 4, round))
    yield product("of edges", outer_product(form, accumulator))
    # Positive terms do not cancel, so an error in units of the last place means something.
    yield product(
        "of fractions", factors(form, accumulator, (64, 64, 16), 0.01, 2), bound(form, accumulator)
    )


def integer_products():
    for left in SIGNS:
        for right in SIGNS:
            for *batch, m, k, n in [(64, 32, 16), (2, 4, 8, 2)]:
                tiles = [block(I8, *batch, m, k), block(I8, *batch, k, n), block(I32, *batch, m, n)]
                body = f"%r = mmai %a, %b, %c {left} {right} : $a, $b, $c"
                name = title("mmai", left, right, "of batches" * len(batch))
                yield Check(name, body, tiles, I32, (*batch, m, n))


def products(form):
    accumulators = [F64] if form == F64 else [F32] + [F16] * (form in (E4M3, E5M2, F16))
    for accumulator in accumulators:
        for flag in ["", "fast_acc"]:
            yield from float_products(form, accumulator, flag)


def padded_factors():
    for form in [F16, F32]:
        lines, tiles = view("partition", form, "tile=(16x32), padding_value = pos_inf")
        lhs = f"tile<16x32x{form}>"
        body = f"""{lines}%lhs, %t = load_view_tko weak %view[%b, %b] : {tiles}, $b -> {lhs}, token
            %r = mmaf %lhs, %c, %d : {lhs}, $c, $d"""
        a, b, c = factors(form, F32, (16, 32, 8), 1, 4, round)
        operands = [Table(form, a.lanes), scalar(0), b, c]
        yield Check(f"mmaf {form} of a padded view", body, operands, F32, (16, 8))


def kernels():
    return [
        Kernel("byte-products", [*integer_products(), *products(E4M3)]),
        Kernel("e5m2-products", list(products(E5M2))),
        Kernel("half-products", over([F16, BF16], products)),
        Kernel("single-products", over([TF32, F32], products)),
        Kernel("double-products", [*products(F64), *padded_factors()]),
    ]
