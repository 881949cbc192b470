"""Tighter tolerances.

No error is measured, since a project's helper may compare in any way. The test is run instead: a
tolerance is offered only if the original also passes one that is MARGIN times tighter.
"""

import bisect
import math
from collections.abc import Callable

from tileref.audit.messages import Launches
from tileref.audit.sites import TOLERANCES, Kind, Site
from tileref.audit.spelling import number
from tileref.audit.variant import Change, Variant
from tileref.tolerances import VAGUE

MARGIN = 8  # room for another device, compiler and order of summation
LEAST_MARGIN = 2  # within the user's own tolerance
LAST_PLACES = 4  # an original that is exact here may not be so elsewhere
WIDENED = "float32"  # the word of a change to that type
WIDENED_FLOOR = 1e-5  # such a variant need only show the rounding of a narrower one
MOST_STEPS = 24  # each is half a decade


def _round_up(value: float) -> float:
    unit = 10.0 ** math.floor(math.log10(value))
    return float(f"{math.ceil(value / unit - 1e-9) * unit:.0e}")


def _own(variant: Variant) -> dict[Site, float]:
    return {
        s: value for s, value in variant.base.numbers.items() if s.kind in TOLERANCES and value > 0
    }


def _with(variant: Variant, values: dict[Site, float], divisor: float = 1) -> Variant:
    own = _own(variant)
    texts = {s: number(v / divisor) for s, v in values.items() if v / divisor < own[s]}
    return variant.plus(Change.of("tight", texts))


def has_room(variant: Variant, launches: Launches, passes: Callable[[Variant], bool]) -> bool:
    """Whether the original is well within the user's own tolerance. Among many elements, one
    rounds the other way however good the kernel is, so a unit in the last place is allowed."""
    values = {
        site: max(own / LEAST_MARGIN, launches.precision if site.kind == Kind.RELATIVE else 0)
        for site, own in _own(variant).items()
    }
    return passes(_with(variant, values))


def tighten(variant: Variant, launches: Launches, passes: Callable[[Variant], bool]) -> Variant:
    """Bisects a ladder on which all of its tolerances fall alike, each as far as its floor.

    A quantiser keeps the user's. It agrees with its reference exactly until one value lies near a
    step, so no margin here says that it will with other data, or on another device.
    """
    if launches.quantises:
        return variant
    floor = LAST_PLACES * launches.precision
    if any(change.word == WIDENED for change in variant.changes):
        floor = max(floor, WIDENED_FLOOR)
    floors = {Kind.RELATIVE: floor, Kind.ABSOLUTE: floor * launches.magnitude}
    ladder = [_own(variant)]
    # One that is only called a tolerance may be of either kind.
    least = {s: max(floors.values()) if s.name in VAGUE else floors[s.kind] for s in ladder[0]}
    for step in range(1, MOST_STEPS if floor else 0):
        factor = (0.3 if step % 2 else 1) / 10 ** (step // 2)
        rung = {
            site: min(own, _round_up(max(own * factor, least[site])))
            for site, own in ladder[0].items()
        }
        ladder += [rung] if rung != ladder[-1] else []
    first_failing = bisect.bisect_left(
        ladder, True, lo=1, key=lambda rung: not passes(_with(variant, rung, MARGIN))
    )
    return _with(variant, ladder[first_failing - 1])
