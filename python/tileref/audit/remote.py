"""Variants far from a test's own case: a wider type, and sizes that are counted in tiles.

They may be large, so they are kept for the few survivors that nothing nearer has closed.
"""

import re
from collections.abc import Callable, Iterable, Iterator

from tileref.audit import sizes
from tileref.audit.messages import Launches
from tileref.audit.sites import Kind, Site
from tileref.audit.sizes import LEAST_TILE, Quantity, Vet
from tileref.audit.spelling import spell
from tileref.audit.tolerance import WIDENED
from tileref.audit.variant import Base, Change, Variant

NARROW_TYPE = re.compile(r'(?<=[."])(b?float16|half|float8_\w+)(?="?$)')
USUAL_TILES = [16, 32, 64, 128, 256, 512]  # for a kernel whose source has its extents in it
GROUPS = (8, 16, 32)  # of tiles, which a kernel may visit a group at a time

Expect = Callable[[Iterable[Variant]], None]


def batches(
    small: Variant, quantities: list[Quantity], vet: Vet, expect: Expect
) -> Iterator[list[Variant]]:
    """The cheapest come first. Those that the original fails are among them."""
    extents = [each for each in quantities if each.is_size]
    start = _narrowed(small, extents, vet)
    expect(start.plus(quantity.to("tiles", size)) for quantity in extents for size in (1, 2))
    yield [start.plus(_widening(start.base))]
    tiles = sizes.likely_tiles(vet(start) or Launches()) or USUAL_TILES
    tile_of = {d: tile for d in extents if (tile := _find_tile(start, d, tiles, vet, expect))}
    ragged = _one_over(start, tile_of, vet)
    yield [ragged, ragged.plus(_widening(start.base))]
    # A mutant that takes one size for another is hidden while both are within one tile.
    for tile in sorted(set(tile_of.values())):
        yield [start.plus(d.to("many", tile + 1)) for d in extents if d not in tile_of]
    # An autotuner may choose larger tiles for the new test, and it should then kill no less.
    if start.base.test.tunings:
        yield _grouped(start, {d: 2 * tile for d, tile in tile_of.items()}, GROUPS[0], vet)
    for count in GROUPS:
        yield _grouped(start, tile_of, count, vet)


def _one_over(variant: Variant, tile_of: dict[Quantity, int], vet: Vet) -> Variant:
    for quantity, tile in tile_of.items():
        variant = sizes.add_first(variant, [quantity.to("tiles", tile + 1)], vet)
    return variant


def _grouped(start: Variant, tile_of: dict[Quantity, int], count: int, vet: Vet) -> list[Variant]:
    """Each size in turn is one over so many tiles, while the others are one over one."""
    ragged = _one_over(start, tile_of, vet)
    return [
        ragged.plus(quantity.to("groups", count * tile + 1)) for quantity, tile in tile_of.items()
    ]


def _narrowed(variant: Variant, extents: list[Quantity], vet: Vet) -> Variant:
    """With less work for each block, which leaves room for more of them."""
    for quantity in extents:
        while (size := quantity.within(variant) // 4) >= LEAST_TILE:
            smaller = variant.plus(quantity.to("small", size))
            before, after = vet(variant), vet(smaller)
            if not (before and after and after.effort < before.effort):
                break
            if not sizes.keeps_form(after, before):
                break
            variant = smaller
    return variant


def _widening(base: Base) -> Change:
    """The rounding of a narrow output hides that of the values on the way to it."""
    texts = {name: str(spell(v, base.template.early_names)) for name, v in base.parameters.items()}
    wider = {
        Site(Kind.PARAMETER, name): NARROW_TYPE.sub("float32", text)
        for name, text in texts.items()
        if NARROW_TYPE.search(text)
    }
    return Change.of(WIDENED, wider)


def _find_tile(
    variant: Variant, quantity: Quantity, tiles: list[int], vet: Vet, expect: Expect
) -> int | None:
    """The first of those past which the size adds a block or a trip, unless each element does."""
    least = None
    for tile in (0, 1, *tiles):
        if tile > 1:
            expect(variant.plus(quantity.to("tiles", each + 1)) for each in tiles)
        if launches := vet(variant.plus(quantity.to("tiles", tile + 1))):
            if least not in (None, sizes.steps(launches)):
                return tile if tile > 1 else None
            least = sizes.steps(launches)
    return None
