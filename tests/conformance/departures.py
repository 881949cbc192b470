"""Lanes in which tileiras or the GPU departs from the specification, and the interpreter does not.

They are set aside from their check and hashed apart, and must still differ.
docs/internals/conformance.md explains each.
"""

import math
import re

import numpy as np
from conversions import ties
from formats import E4M3, E5M2, TF32


def sources(check):
    """The first operand's values, as the op reads them."""
    tile = check.operands[0]
    if tile.form.exponent:
        return tile.form.values(tile.lanes)
    return tile.lanes if "unsigned" in check.name else tile.lanes.view(f"<i{tile.form.size}")


def rounded_twice(through):
    """A first rounding makes a tie, which the second breaks the wrong way."""

    def rule(check):
        def goes_wrong(value, rounded):
            if not math.isfinite(rounded) or rounded == value:
                return False
            below = check.result.encode(abs(rounded))
            tie = (check.result.decode(below) + check.result.decode(below + 1)) / 2
            if below == check.result.largest and check.result == TF32:
                tie = ties(TF32)[-1]
            return abs(rounded) == tie and bool(below & 1) != (abs(value) > tie)

        values = sources(check)
        return list(map(goes_wrong, values.tolist(), values.astype(through).tolist()))

    return rule


def compared_with_zero(check):
    values = sources(check)
    is_set = values >= 1 if "unsigned" in check.name else values <= -1
    tile = check.operands[0]
    is_nonzero = tile.lanes != 0 if tile.form in (TF32, E4M3, E5M2) else values != 0
    return is_set != is_nonzero


def count_cut_to_32_bits(check):
    counts = check.operands[1].lanes
    return (counts >= 2**32) & (counts.astype(np.uint32) < 64)


def payload_cut_off(check):
    lanes = check.operands[0].lanes
    return np.isnan(sources(check)) & (lanes & 0x007FE000 == 0)


def words_that_share_a_place(check):
    words = np.isin(np.arange(16), [1, 4, 3, 6, 9, 12, 11, 14]).repeat(4).reshape(4, 2, 8)
    return np.concatenate([words, words], axis=2).ravel()


def sum_overflows(check):
    signs = [*check.name.split()[1:3], "signed"]
    a, b, c = (
        tile.lanes.view(f"<{'i' if sign == 'signed' else 'u'}{tile.form.size}").astype(np.int64)
        for tile, sign in zip(check.operands, signs, strict=True)
    )
    total = a @ b + c
    return (total != total.astype(np.int32)).ravel()


def padded(check):
    """The tile at (8, 16) of a tensor of 13 by 21."""
    rows, columns = np.indices(check.result_shape)
    return ((8 + rows >= 13) | (16 + columns >= 21)).ravel()


def rest_of_the_last_16_bytes(check):
    """Of each row of a tensor of 29 by 28."""
    rows, columns = np.indices(check.operands[-1].lanes.shape)
    return ((rows < 29) & (columns >= 28)).ravel()


# The names of checks, and which of their lanes depart.
DEPARTURES = [
    (r"ftof f64 to (f8\w+|tf32) rounding<nearest_even>", rounded_twice(np.float32)),
    (r"itof i(32|64) to tf32 \w+", rounded_twice(np.float32)),
    (r"itof i(16|32|64) to f8E5M2 \w+", rounded_twice(np.float16)),
    (r"ftoi \w+ to i1 .*", compared_with_zero),
    (r"sh[lr]i i64 .*by any amount", count_cut_to_32_bits),
    (r"ftof f32 to tf32 rounding<nearest_away>", payload_cut_off),
    (r"cat dim=2 (i1|i8|f8\w+)", words_that_share_a_place),
    (r"mmai \w+ \w+", sum_overflows),
    (r"load_view_tko tf32 padded with \w+", padded),
    (r"atomic_red_view_tko b?f16 addf", rest_of_the_last_16_bytes),
]


def departing_lanes(check, count):
    lanes = np.zeros(count, bool)
    for names, rule in DEPARTURES:
        if re.fullmatch(names, check.name):
            with np.errstate(all="ignore"):
                lanes |= np.resize(rule(check), count)
    return lanes
