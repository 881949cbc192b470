"""Other sizes and scalars than a test has.

A *quantity* is a parameter, or the literals that must change together: the 32 rows of an input and
of its output, say. Which those are is found by trial, since the test fails if they disagree.

Tiles are powers of two. So a size that stays above the power of two below it keeps a second trip
of any loop that had one. A size falls further only if the grid then shrinks and keeps its axes,
or if the test is large and no axis or loop is left with one step.
"""

import itertools
import math
from collections.abc import Callable, Iterator, Mapping
from typing import Any, NamedTuple

from tileref.audit.messages import MOST_BYTES, Launches
from tileref.audit.sites import Kind, Site, names_tolerance
from tileref.audit.spelling import number
from tileref.audit.variant import Base, Change, Variant

SMALL_BYTES = 32 << 10  # a test whose launches take no more is not worth shrinking
MOST_SPLIT = 6  # equal literals among which to look for quantities
MOST_ELEMENTS = 6  # of a parameter that is a shape or a list
LEAST_TILE = 8
MANY = 1201  # more blocks than a GPU runs at once
PAST_16_BITS = 33001

# What the launches of a variant were, or None if the original does not pass it.
Vet = Callable[[Variant], Launches | None]


class Quantity(NamedTuple):
    sites: tuple[Site, ...]
    value: float
    is_extent: bool  # of an array or of the grid

    @property
    def is_size(self) -> bool:
        return self.is_extent and type(self.value) is int

    def to(self, word: str, value: float) -> Change:
        return Change.of(word, dict.fromkeys(self.sites, number(value)))

    def within(self, variant: Variant) -> int:
        return int(variant.texts.get(self.sites[0], self.value))


def power_below(size: int) -> int:
    """The largest power of two that is smaller."""
    return 1 << (size - 1).bit_length() - 1


def ragged(size: int) -> list[int]:
    """The last ones are for kernels that need an even size, or a multiple of more."""
    if size <= 4:
        return [3, 5] if size == 4 else [each for each in (3, 5, 2, 6) if each > size]
    low = power_below(size)
    if size & size - 1:
        return [] if size % 2 else [size + 1]
    odd = low + (low // 6 | 1)
    return [each for each in (odd, odd + 2, odd + 4) if each < size] + [low + low // 2]


def _first_step(quantity: Quantity) -> list[Change]:
    if isinstance(quantity.value, float):
        is_epsilon = 0 < quantity.value < 1e-2
        return [
            quantity.to("scalars", 0.25 if is_epsilon else round(quantity.value * 0.75, 6) or 0.5)
        ]
    sizes = ragged(int(quantity.value)) if quantity.value >= 0 else []
    return [quantity.to("ragged" if quantity.is_extent else "scalars", size) for size in sizes]


def find_quantities(base: Base, launches: Launches, vet: Vet) -> list[Quantity]:
    extents = launches.extents | {size for grid in launches.grids for size in grid}
    quantities = [
        Quantity((site,), value, value in extents) for site, value in numbers_in(base.parameters)
    ]
    equal: dict[float, list[Site]] = {}
    for site, value in base.numbers.items():
        is_given = value in launches.scalars or (value in extents and value > 1)
        if site.kind == Kind.NUMBER and site.is_named and (value < 2 or not is_given):
            quantities.append(Quantity((site,), value, value in extents))
        elif site.kind == Kind.NUMBER and is_given and value not in (0, 1):
            equal.setdefault(value, []).append(site)
    for value, sites in equal.items():
        quantities += _split(Quantity(tuple(sites), value, value in extents), base, vet)
    return quantities


def numbers_in(parameters: Mapping[str, Any]) -> Iterator[tuple[Site, float]]:
    for name, value in parameters.items():
        if type(value) in (int, float) and math.isfinite(value) and not names_tolerance(name):
            yield Site(Kind.PARAMETER, name), value
        elif type(value) in (tuple, list) and len(value) <= MOST_ELEMENTS:
            for index, element in enumerate(value):
                if type(element) is int:
                    yield Site(Kind.PARAMETER, name, index), element


def _split(whole: Quantity, base: Base, vet: Vet) -> list[Quantity]:
    """Into the smallest parts that can each change alone."""

    def turns(quantity: Quantity) -> bool:
        steps = _first_step(quantity) or [quantity.to("", quantity.value + 2)]
        tried = (steps[0], steps[-1], quantity.to("", 2 * quantity.value))
        return any(vet(Variant(base).plus(step)) for step in tried)

    operands = [s for s, v in base.numbers.items() if s.kind == Kind.OPERAND and v == whole.value]
    wider = whole._replace(sites=(*whole.sites, *operands))
    # A loose tolerance may let a scalar change without its twin in the reference.
    if operands and (not whole.is_extent or not turns(whole)) and turns(wider):
        return [wider]
    if not turns(whole):
        return []
    quantities, rest = [], list(whole.sites)
    for count in range(1, len(rest) // 2 + 1) if len(rest) <= MOST_SPLIT else ():
        for sites in itertools.combinations(list(rest), count):
            part = whole._replace(sites=sites)
            if set(sites) < set(rest) and count <= len(rest) // 2 and turns(part):
                quantities.append(part)
                rest = [site for site in rest if site not in sites]
    return [*quantities, whole._replace(sites=tuple(rest))]


def _blocks(launches: Launches) -> list[int]:
    return [size for grid in launches.grids for size in grid]


def steps(launches: Launches) -> list[int]:
    """Of each axis of each grid, and then of each launch's loops."""
    return [*(size for _, each in launches.calls for size in each.grid), *launches.trips]


def _keeps_several(after: list[int], before: list[int]) -> bool:
    return all(a > 1 or b < 2 for a, b in zip(after, before, strict=False))


def keeps_form(after: Launches, before: Launches) -> bool:
    """Whether the same kernels run, and every axis of a grid and every loop that had several steps
    still has."""
    is_same = [f for f, _ in after.calls] == [f for f, _ in before.calls]
    return is_same and _keeps_several(steps(after), steps(before))


def _is_fewer_blocks(after: Launches, before: Launches) -> bool:
    pairs = zip(after.grids, before.grids, strict=False)
    is_fewer = any(math.prod(new) < math.prod(old) for new, old in pairs)
    return is_fewer and _keeps_several(_blocks(after), _blocks(before))


def shrink(variant: Variant, quantities: list[Quantity], vet: Vet, wanted: int) -> Variant:
    """First to fewer blocks. Above `wanted` bytes, the largest sizes are then quartered."""
    counts = sorted((q for q in quantities if type(q.value) is int), key=lambda q: -q.value)
    for quantity in counts:
        before = vet(variant)
        if not before or before.size <= SMALL_BYTES:
            continue
        for size in (5, 75, 150, 300, 600):
            smaller = variant.plus(quantity.to("small", size))
            if 2 * size < quantity.value and (after := vet(smaller)):
                if _is_fewer_blocks(after, before):
                    variant = smaller
                    break
                if size > 5 and after.grids == before.grids:
                    break
    left = {quantity: quantity.within(variant) for quantity in counts if quantity.is_extent}
    while left and (before := vet(variant)) and before.size > wanted:
        quantity = max(left, key=left.__getitem__)
        left[quantity] //= 4
        smaller = variant.plus(quantity.to("small", left[quantity]))
        if left[quantity] > 1 and (after := vet(smaller)) and keeps_form(after, before):
            variant = smaller
        else:
            del left[quantity]
    return variant


def add_first(variant: Variant, changes: list[Change], vet: Vet) -> Variant:
    """Sizes that differ from the others are tried first."""
    used = set(variant.texts.values())
    ordered = sorted(changes, key=lambda change: change.texts[0][1] in used)
    tried = (
        variant.plus(change) for change in dict.fromkeys(ordered[:1] + changes[-1:] + changes[:1])
    )
    return next(filter(vet, tried), variant)


def make_ragged(variant: Variant, quantities: list[Quantity], vet: Vet) -> Variant:
    """Moves every quantity that will move, so that no two sizes are equal and no tile is full."""
    for quantity in quantities:
        if quantity.sites[0] not in variant.texts:
            variant = add_first(variant, _first_step(quantity), vet)
        elif (size := quantity.within(variant)) % 8 == 0:
            variant = add_first(variant, [quantity.to("small", each) for each in ragged(size)], vet)
    return variant


def make_long(variant: Variant, quantities: list[Quantity], vet: Vet) -> Variant:
    """For several tiles, and several trips."""
    for quantity in sorted(quantities, key=lambda quantity: -quantity.value):
        if quantity.is_size and quantity.value > 0:
            size = quantity.within(variant)
            steps = [quantity.to("long", 4 * size + 3), quantity.to("long", 3 * size)]
            variant = add_first(variant, steps, vet)
    return variant


def likely_tiles(launches: Launches) -> list[int]:
    """The constants that may be the extent of a tile, in rising order."""
    constants = {int(v) for _, each in launches.calls for _, v in each.constants if v >= LEAST_TILE}
    return sorted(each for each in constants if each == 2 * power_below(each))


def tiled(variant: Variant, quantities: list[Quantity], vet: Vet) -> Iterator[Variant]:
    """Each size that a loop follows, at one over two tiles. The tile is taken to be the least of
    the kernels' constants that gives several trips."""
    before = vet(variant) or Launches()
    tiles = likely_tiles(before)
    for quantity in quantities if any(before.trips) else ():
        for tile in tiles if quantity.is_size and quantity.value >= LEAST_TILE else ():
            longer = variant.plus(quantity.to("tiles", 2 * tile + 1))
            if (after := vet(longer)) and after.trips != before.trips and max(after.trips) > 1:
                yield longer
                break


def stretched(variant: Variant, quantities: list[Quantity]) -> Iterator[Variant]:
    """Each quantity alone, near the most that the tests give it. A wrapper may grow its tile with a
    size, and only such a test then makes a second trip."""
    for quantity in quantities:
        largest = int(max(variant.base.tested.get(quantity.sites[0], [0])))
        if quantity.is_size and largest > 8 * quantity.within(variant):
            yield variant.plus(quantity.to("long", [*ragged(largest), largest][0]))


def others(variant: Variant, quantities: list[Quantity], launches: Launches) -> Iterator[Change]:
    """One quantity at a time, each in turn: its edges, and values that have a meaning."""
    extents = [each for each in quantities if each.is_size]
    for quantity, other in itertools.permutations(extents, 2):
        if quantity.value == 1:  # it may be broadcast along the other
            yield quantity.to("unshared", other.within(variant))
    rounds = itertools.zip_longest(
        *(_others_of(variant, quantity, launches) for quantity in quantities)
    )
    yield from (change for changes in rounds for change in changes if change)


def _others_of(variant: Variant, quantity: Quantity, launches: Launches) -> list[Change]:
    if isinstance(quantity.value, float):
        return [
            quantity.to("scalars", value) for value in (-quantity.value, quantity.value * 8, 0.0)
        ]
    size = quantity.within(variant)
    whole = 2 * power_below(max(size, 2))
    changes = [quantity.to("one-over", whole + 1), quantity.to("whole", whole)]
    changes += [quantity.to("long", 4 * size + 3), quantity.to("long", 8 * whole)]
    changes += [quantity.to("one-under", whole - 1)] if whole > 4 else []
    for many in (MANY, PAST_16_BITS):
        changes += (
            [quantity.to("many", many)] if launches.effort * many <= size * MOST_BYTES else []
        )
    if not quantity.is_extent:
        changes[:0] = [quantity.to("edge", value) for value in (0, -1, 1)]
    return [change for change in changes if change.texts[0][1] != str(size)]
