"""Lanes in which the GPU departs from the specification, or takes another way that it allows.

They are set aside from their check and hashed apart, and must still differ.
docs/internals/conformance.md explains each.
"""

import re

import numpy as np
from formats import E4M3, E5M2, TF32


def sources(check):
    """The first operand's values, as the op reads them."""
    tile = check.operands[0]
    if tile.form.exponent:
        return tile.form.values(tile.lanes)
    return tile.lanes if "unsigned" in check.name else tile.lanes.view(f"<i{tile.form.size}")


def compared_with_zero(check):
    values = sources(check)
    is_set = values >= 1 if "unsigned" in check.name else values <= -1
    tile = check.operands[0]
    is_nonzero = tile.lanes != 0 if tile.form in (TF32, E4M3, E5M2) else values != 0
    return is_set != is_nonzero


def count_cut_to_32_bits(check):
    values = check.operands[0].lanes if "shli" in check.name else sources(check)
    counts = check.operands[1].lanes
    shift = np.left_shift if "shli" in check.name else np.right_shift
    whole, cut = (np.minimum(each, 64).astype(values.dtype) for each in (counts, counts % 2**32))
    return shift(values, whole) != shift(values, cut)


def payload_cut_off(check):
    lanes = check.operands[0].lanes
    return np.isnan(sources(check)) & (lanes & 0x007FE000 == 0)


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


def identity_mixed_in(check):
    """It is 100, which changes every sum and is above every term."""
    return np.ones(check.result_shape, bool)


# The names of checks, and which of their lanes depart.
DEPARTURES = [
    (r"ftoi \w+ to i1 .*", compared_with_zero),
    (r"sh[lr]i i64 .*by any amount", count_cut_to_32_bits),
    (r"ftof f32 to tf32 rounding<nearest_away>", payload_cut_off),
    (r"mmai \w+ \w+", sum_overflows),
    (r"load_view_tko tf32 padded with \w+", padded),
    (r"reduce f32 (addf|maxf) from 100, of 1024, dim=1", identity_mixed_in),
    (r"reduce f32 maxf from 100, of 64, dim=0", identity_mixed_in),
]


def departing_lanes(check, count):
    lanes = np.zeros(count, bool)
    for names, rule in DEPARTURES:
        if re.fullmatch(names, check.name):
            with np.errstate(all="ignore"):
                lanes |= np.resize(rule(check), count)
    return lanes
