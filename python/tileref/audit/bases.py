"""Which cases of the tests to vary for a kernel function."""

from collections.abc import Mapping

import pytest

from tileref.arguments import leaves
from tileref.audit.sites import Site
from tileref.audit.sizes import numbers_in
from tileref.audit.template import Template, parameters_of
from tileref.audit.variant import Base
from tileref.record import Test
from tileref.study import Study

MOST_BASES = 6


def _is_size(value: object) -> bool:
    return all(type(part) in (int, float) for part in leaves(value))


def _count_ones(item: pytest.Item) -> int:
    """A size of 1 hides an axis or a loop."""
    return sum(type(each) is int and each == 1 for each in leaves([*parameters_of(item).values()]))


def _largest(items: list[pytest.Item]) -> dict[Site, int]:
    numbers = [pair for item in items for pair in numbers_in(parameters_of(item))]
    return {site: int(value) for site, value in sorted(numbers, key=lambda pair: pair[1])}


def choose(
    study: Study,
    survivors: Mapping[bytes, int],
    cases: Mapping[str, tuple[pytest.Item, Template]],
) -> list[Base]:
    """The best case of each *family*: the cases of a test function that differ only in numbers.
    Those that launch the most survivors which no earlier one does come first, and then those of
    other test functions. `survivors` has the index of each."""
    families: dict[tuple[Template, str], list[Test]] = {}
    for test in study.tests:
        if test.name in cases:
            item, template = cases[test.name]
            others = [value for value in parameters_of(item).values() if not _is_size(value)]
            families.setdefault((template, repr(others)), []).append(test)
    reached = {
        test: {key for key, site in survivors.items() if study.launches_mutant(test, site)}
        for family in families.values()
        for test in family
    }
    ones = {test: _count_ones(cases[test.name][0]) for test in reached}
    left = set(survivors)
    bases: list[Base] = []
    while families and len(bases) < MOST_BASES:
        best = {
            key: min(tests, key=lambda test: (-len(reached[test] & left), ones[test], test.size))
            for key, tests in families.items()
        }
        used = [base.template for base in bases]
        key = max(best, key=lambda key: (len(reached[best[key]] & left), -used.count(key[0])))
        test, template = best[key], key[0]
        values = parameters_of(cases[test.name][0])
        own = {name: values[name] for name in template.parameters}
        siblings = [item for item, other in cases.values() if other is template]
        bases.append(Base(test, template, own, _largest(siblings)))
        left -= reached[test]
        families[key] = [each for each in families[key] if reached[each] & left]
        families = {key: tests for key, tests in families.items() if tests}
    return bases
