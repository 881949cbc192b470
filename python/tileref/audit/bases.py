"""Which cases of the tests to vary for a kernel function."""

from collections.abc import Mapping

import pytest

from tileref.audit.sites import Site
from tileref.audit.sizes import numbers_in
from tileref.audit.template import Template, parameters_of
from tileref.audit.variant import Base
from tileref.call import leaves
from tileref.record import Test
from tileref.study import Study

MOST_BASES = 6


def _is_size(value: object) -> bool:
    return all(type(part) in (int, float) for part in leaves(value))


def _count_ones(item: pytest.Item) -> int:
    """A size of 1 hides an axis or a loop, and so does a shape that is one row."""
    values = [*parameters_of(item).values()]
    rows = sum(type(each) is tuple and len(each) == 1 for each in values)
    return rows + sum(type(each) is int and each == 1 for each in leaves(values))


def _tested(items: list[pytest.Item]) -> dict[Site, set[float]]:
    tested: dict[Site, set[float]] = {}
    for item in items:
        for site, value in numbers_in(parameters_of(item)):
            tested.setdefault(site, set()).add(value)
    return tested


class Chooser:
    def __init__(
        self, study: Study, cases: Mapping[str, tuple[pytest.Item, Template]], is_on_device: bool
    ) -> None:
        self._study = study
        self._is_on_device = is_on_device
        self._cases = cases
        self._bases: dict[Test, Base] = {}  # so that what is learnt of one is kept

    def choose(self, sites: Mapping[bytes, int]) -> list[Base]:
        """The best case of each *family*: the cases of a test function that differ only in numbers.
        Those that launch the most of these mutants which no earlier one does come first, and then
        those of other test functions. `sites` has the index of each."""
        study, cases = self._study, self._cases
        families: dict[tuple[Template, str], list[Test]] = {}
        for test in study.tests:
            if test.name in cases:
                item, template = cases[test.name]
                others = [value for value in parameters_of(item).values() if not _is_size(value)]
                families.setdefault((template, repr(others)), []).append(test)
        reached = {
            test: {key for key, site in sites.items() if study.launches_mutant(test, site)}
            for family in families.values()
            for test in family
        }
        ones = {test: _count_ones(cases[test.name][0]) for test in reached}
        left = set(sites)
        bases: list[Base] = []
        while families and len(bases) < MOST_BASES:
            best = {
                key: min(tests, key=lambda t: (-len(reached[t] & left), ones[t], t.size))
                for key, tests in families.items()
            }
            used = [base.template for base in bases]
            key = max(best, key=lambda key: (len(reached[best[key]] & left), -used.count(key[0])))
            bases.append(self._base(best[key]))
            left -= reached[best[key]]
            families[key] = [each for each in families[key] if reached[each] & left]
            families = {key: tests for key, tests in families.items() if tests}
        return bases

    def _base(self, test: Test) -> Base:
        item, template = self._cases[test.name]
        own = {name: parameters_of(item)[name] for name in template.parameters}
        siblings = [item for item, other in self._cases.values() if other is template]
        base = Base(test, template, own, _tested(siblings), not self._is_on_device)
        return self._bases.setdefault(test, base)
