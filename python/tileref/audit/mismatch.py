"""Whether two arrays that a test compares differ by more than rounding can explain.

No bound is derived. The test runs again with its inputs moved by a unit in the last place, and the
*noise* is how far the reference then moves, plus a unit in the last place of its largest value. A
stable kernel errs by a small multiple of that, however ill-conditioned the data. The reference is
the side that stays the same in a dry run, where no kernel is launched.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

from tileref.audit.elements import LARGEST
from tileref.audit.messages import Comparison

FEW = 0.1  # of integers, the share that rounding may put off by one


class Mismatch(NamedTuple):
    """At the element that is off by most."""

    got: float
    want: float
    error: float  # infinite where the kernel's value is not finite
    floor: float  # the noise, less the reference's own movement
    largest: float  # of the kernel's finite values
    side: int  # the reference's


def reference_side(seen: Comparison, dry: Comparison | None) -> int | None:
    same = [bytes(a) == bytes(b) for a, b in zip(seen.sides, dry.sides, strict=True)] if dry else []
    return same.index(True) if same.count(True) == 1 else None


def _distance(got: float, want: float) -> float:
    return 0 if got == want else abs(got - want) if math.isfinite(got) else math.inf


def _largest(values: Sequence[float]) -> float:
    return max(filter(math.isfinite, map(abs, values)), default=0)


def measure(seen: Comparison, side: int, precision: float, rounding: float) -> Mismatch | None:
    """`precision` is that of the launches' coarsest array. `rounding` is the error of their largest
    input, which a difference keeps, and an exponential makes relative. There is no mismatch unless
    the reference is finite and fits the types, but for infinities that the kernel has too."""
    wanted, gotten = seen.sides[side], seen.sides[1 - side]
    pairs = list(zip(gotten, wanted, strict=True))
    if not pairs or any(got != want and not 2 * abs(want) < seen.limit for got, want in pairs):
        return None
    # A divisor that overflows in float16 leaves a reference that is finite, and zero throughout.
    if seen.limit <= LARGEST["float16"] and not any(wanted) and all(map(math.isfinite, gotten)):
        return None
    errors = [_distance(*pair) for pair in pairs]
    error = max(errors)
    size = _largest(wanted)
    floor = max(max(precision, seen.precision, rounding) * size, rounding) if seen.precision else 0
    if not seen.precision and precision and error == 1 and errors.count(1) <= FEW * len(errors):
        floor = 1
    return Mismatch(*pairs[errors.index(error)], error, floor, _largest(gotten), side)


def movement(seen: Comparison, nudged: Comparison | None, side: int) -> float:
    """Infinite if the nudged run did not make that comparison."""
    if not nudged or len(nudged.sides[side]) != len(seen.sides[side]):
        return math.inf
    return max(map(_distance, nudged.sides[side], seen.sides[side]))
