"""Lanes in which tileiras or the GPU departs from the specification, and the interpreter does not.

They are set aside from their check and hashed apart, and must still differ. docs/conformance.md
explains each.
"""

import math
import re

import numpy as np
from conversions import ties
from formats import TF32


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
    is_nonzero = check.operands[0].lanes != 0 if check.operands[0].form == TF32 else values != 0
    return is_set != is_nonzero


def count_cut_to_32_bits(check):
    counts = check.operands[1].lanes
    return (counts >= 2**32) & (counts.astype(np.uint32) < 64)


# The names of checks, and which of their lanes depart.
DEPARTURES = [
    (r"ftof f64 to (f8\w+|tf32) rounding<nearest_even>", rounded_twice(np.float32)),
    (r"itof i(32|64) to tf32 \w+", rounded_twice(np.float32)),
    (r"itof i(16|32|64) to f8E5M2 \w+", rounded_twice(np.float16)),
    (r"ftoi \w+ to i1 .*", compared_with_zero),
    (r"sh[lr]i i64 .*by any amount", count_cut_to_32_bits),
]


def departing_lanes(check, count):
    lanes = np.zeros(count, bool)
    for names, rule in DEPARTURES:
        if re.fullmatch(names, check.name):
            with np.errstate(all="ignore"):
                lanes |= np.resize(rule(check), count)
    return lanes
