"""The changes that the hunt for defects tries. Each is one that the kernel seems meant to take.

A size is *free* if the tests give it two values, if the original passes at half its value, or if a
grid, a loop or a constant follows it. Any other is taken to be built into the kernel. A free size
goes above what has passed only in that last case, or if it is 1.
"""

import itertools
import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from tileref.audit import elements, extremes, sizes
from tileref.audit.extremes import Extreme, Sort
from tileref.audit.messages import EDIT, MOST_BYTES, Launches
from tileref.audit.sites import Kind, Site
from tileref.audit.sizes import Quantity
from tileref.audit.trials import Trials
from tileref.audit.variant import Base, Change, Variant
from tileref.audit.wording import listed

MOST_ARRAYS = 8  # that are changed one at a time


class Made(NamedTuple):
    """One array from a generator."""

    site: Site
    visit: int


class Candidate(NamedTuple):
    change: Change
    quantity: Quantity | None = None
    neighbours: tuple[float, ...] = ()  # the tested values next below and above, if it has both
    extreme: Extreme | None = None
    arrays: tuple[Made, ...] = ()  # that the extreme changes

    def on(self, start: Variant) -> Variant:
        return replace(start.plus(self.change), poisons=self is POISON)

    @property
    def is_between(self) -> bool:
        return bool(self.neighbours)

    @property
    def is_sentinel(self) -> bool:
        if self.extreme:
            return self.extreme.sort == Sort.SENTINEL
        return self.change.word == "sentinel"

    def is_safe_in(self, base: Base) -> bool:
        return base.takes_negative_indices or not self.is_sentinel

    def with_index(self, base: Base, index: int) -> Change:
        """Of a sentinel: the same, with another index in its place."""
        if self.extreme:
            return of_data(base, self.extreme, self.arrays, index).change
        return Change.of("sentinel", {site: str(index) for site, _ in self.change.texts})

    def without(self, base: Base, made: Made) -> "Candidate":
        twins = _twins(base, made, self.arrays)
        rest = tuple(each for each in self.arrays if each not in twins)
        return of_data(base, self.extreme, rest) if self.extreme else self

    def words(self, base: Base) -> list[str]:
        """For a change to the data."""
        if self is POISON:
            return ["NaN in the arrays that `empty` makes"]
        names = listed([_name(base, each) for each in self.arrays])
        return [self.extreme.words.format(names)] if self.extreme else []


POISON = Candidate(Change("poison", ()))


def _name(base: Base, made: Made) -> str:
    visits = base.arrays[made.site].visits
    holder = base.template.sites[visits[made.visit].holder]
    names = holder.name.split(", ")
    if holder.name and len(names) == len(base.arrays[holder].visits):
        return names[made.visit] if holder == made.site else holder.name
    which = f"array {made.visit + 1}" if visits[1:] else "the array"
    return f"{which} of line {base.template.source.line_of(made.site.start)}"


def _twins(base: Base, made: Made, arrays: Iterable[Made]) -> tuple[Made, ...]:
    """Those that equal it but for rounding. A test may draw one for its kernel, and the same for
    its reference, perhaps in a wider type."""
    own = base.arrays[made.site].visits[made.visit]
    rounding = elements.precision("bfloat16")

    def is_twin(each: Made) -> bool:
        other = base.arrays[each.site].visits[each.visit]
        pairs = zip(own.start, other.start, strict=False)
        return other.shape == own.shape and all(math.isclose(*x, rel_tol=rounding) for x in pairs)

    return tuple(each for each in arrays if each == made or is_twin(each))


def of_data(base: Base, extreme: Extreme, arrays: tuple[Made, ...], index: int = -1) -> Candidate:
    texts, number = {}, extremes.EXTREMES.index(extreme)
    for site in dict.fromkeys(each.site for each in arrays):
        visits = [each.visit for each in arrays if each.site == site]
        texts[site] = (
            f"{EDIT}({base.template.sites.index(site)}, {visits}, {number}, {index}, {{}})"
        )
    return Candidate(Change.of("extreme", texts), extreme=extreme, arrays=arrays)


def groups(base: Base, extreme: Extreme) -> list[tuple[Made, ...]]:
    """All the arrays that it suits, then those of each shape, then each alone. A gradient that
    the test hands to `backward` holds no mask."""
    unmasked = base.template.gradients if extreme.sort in (Sort.INFINITE, Sort.UNUSED) else set()
    shapes = {
        Made(site, index): visit.shape
        for site, array in base.arrays.items()
        if site.kind == Kind.DATA and extreme.suits(array) and site.name not in unmasked
        for index, visit in enumerate(array.visits)
    }
    alone = list(dict.fromkeys(_twins(base, made, shapes) for made in shapes))[:MOST_ARRAYS]
    if extreme.sort in (Sort.UNUSED, Sort.SENTINEL):
        return alone
    alike = [tuple(made for made in shapes if shapes[made] == own) for own in shapes.values()]
    return list(dict.fromkeys(filter(None, [tuple(shapes), *alike[:MOST_ARRAYS], *alone])))


def find_quantities(base: Base, launches: Launches, trials: Trials) -> list[Quantity]:
    """Equal literals with no name of their own are likely one size, written for each array."""
    twins = [
        Quantity((site,), value, value in launches.extents)
        for site, value in base.numbers.items()
        if site.kind == Kind.TWIN
    ]
    groups: dict[object, list[Quantity]] = {}
    for quantity in sizes.find_quantities(base, launches, trials.vet) + twins:
        groups.setdefault(quantity if quantity.sites[0].name else quantity.value, []).append(
            quantity
        )
    return [
        group[0]._replace(sites=tuple(site for quantity in group for site in quantity.sites))
        for group in groups.values()
    ]


def doubled(start: Variant, quantity: Quantity) -> Variant:
    return start.plus(quantity.to("long", 2 * quantity.within(start) or 3))


def _turned(start: Variant, quantity: Quantity, trials: Trials) -> Launches:
    """At twice its value, or at half if the test then gets to no launch."""
    halved = start.plus(quantity.to("long", quantity.within(start) // 2))
    tried = map(trials.vetted, (doubled(start, quantity), halved))
    return next((each.launches for each in tried if each.launches.calls), Launches())


def moves_only_data(start: Variant, quantity: Quantity, trials: Trials) -> bool:
    """Whether the launches keep their sizes and scalars when it turns. One with a name may change
    their data only at other sizes."""
    if type(quantity.value) is not int:
        return False
    after, before = _turned(start, quantity, trials), trials.vetted(start).launches
    count = len(after.digests)
    has_effect = bool(quantity.sites[0].name) or after.digests != before.digests[:count]
    return bool(count) and has_effect and after.calls[:count] == before.calls[:count]


def of_data_quantity(quantity: Quantity) -> list[Candidate]:
    """An element of a list is likely an index, and another might be there twice."""
    if quantity.sites[0].kind == Kind.PARAMETER and quantity.sites[0].start >= 0:
        return [Candidate(quantity.to("sentinel", -1), quantity)]
    return [
        Candidate(quantity.to("scalars", int(quantity.value) + step), quantity) for step in (3, 15)
    ]


def _grows(start: Variant, quantity: Quantity, trials: Trials) -> bool:
    """Whether a grid, a loop or a constant, such as a tile's extent, follows it."""

    def form(launches: Launches) -> Iterator[object]:
        shapes = ((each.grid, each.constants) for _, each in launches.calls)
        return zip(shapes, launches.trips, strict=False)

    after, before = _turned(start, quantity, trials), trials.vetted(start).launches
    return any(a != b for a, b in zip(form(after), form(before), strict=False))


def _below(size: int) -> list[int]:
    """Between that and half of it, and no whole tiles: an odd one, and one that 8 may divide."""
    ragged = sizes.ragged(2 * sizes.power_below(max(size, 2)))
    return [*ragged[:1], *ragged[-1:]]


def _of_count(start: Variant, quantity: Quantity, tested: set[float], trials: Trials) -> list[int]:
    size = quantity.within(start)
    passing = {size, *map(int, tested)}
    grows = quantity.is_extent and _grows(start, quantity, trials)
    if len(passing) == 1 and trials.vet(start.plus(quantity.to("long", size // 2))):
        passing.add(size // 2)
    if quantity.is_extent and len(passing) == 1 and not grows:
        return []
    least, most = int(min(tested)), max(*passing, 4 * size + 3 if grows else 0)
    whole = 2 * sizes.power_below(max(size, 2))
    wanted = [*_below(2 * least), 4 * size + 3, *_below(size), size // 2, 2 * size]
    wanted += [5, whole + 1, 1, *_below(most)]
    affordable = size * max(MOST_BYTES / trials.vetted(start).launches.effort, 1)
    return [
        each for each in wanted if 0 < each <= min(most, affordable if quantity.is_extent else most)
    ]


def _neighbours(value: float, tested: set[float]) -> tuple[float, ...]:
    below, above = [v for v in tested if v < value], [v for v in tested if v > value]
    return (max(below), min(above)) if below and above else ()


def is_surely_legal(start: Variant, candidate: Candidate, trials: Trials) -> bool:
    """Whether the original passes at the tested values on both sides of it, with all else as it is.
    Otherwise another parameter may have to follow this one."""
    quantity = candidate.quantity
    if not quantity or not candidate.is_between or any(c.word != "small" for c in start.changes):
        return False
    return all(trials.vet(start.plus(quantity.to("long", each))) for each in candidate.neighbours)


def of_quantity(
    start: Variant, quantity: Quantity, quantities: list[Quantity], trials: Trials
) -> list[Candidate]:
    """The likeliest to show a defect come first."""
    site, base = quantity.sites[0], start.base
    is_twin = site.kind == Kind.TWIN
    if is_twin:
        site = Site(Kind.PARAMETER, base.template.source.cut(site.start, site.end))
    tested = base.tested.get(site, {quantity.value})
    values: Sequence[float] = []
    if type(quantity.value) is not int:
        values = [quantity.value * 0.75, quantity.value * 8]
    elif quantity.value == 1 and quantity.is_extent:
        values = [3, *(each.within(start) for each in quantities if each.is_size)]
    elif quantity.value > 0:
        values = _of_count(start, quantity, tested, trials)
    found = [
        Candidate(
            quantity.to("ragged", value), quantity, () if is_twin else _neighbours(value, tested)
        )
        for value in dict.fromkeys(values)
        if value != quantity.value
    ]
    return sorted(found[:2], key=lambda each: not each.is_between) + found[2:]


def in_turn(lines: list[list[Candidate]]) -> Iterator[Candidate]:
    return (each for turn in itertools.zip_longest(*lines) for each in turn if each)
