"""The search for variants that show a defect of the unmutated kernel.

It does not wait for a survivor, since a guard that is missing leaves nothing to mutate. Each case
is made small. Then come the numbers that only shape its data, its likeliest sizes, the extremes of
data on sizes that fill several tiles, and the other sizes. The cases share the work by fair
queuing, in which the first has twice the share of the second, and so on.
"""

import time
from collections.abc import Hashable, Iterable, Iterator
from typing import NamedTuple

from tileref import library
from tileref.audit import candidates, sizes, wording
from tileref.audit.candidates import Candidate
from tileref.audit.extremes import EXTREMES, Sort
from tileref.audit.messages import Defect
from tileref.audit.suspicion import Suspicion
from tileref.audit.trials import Trials
from tileref.audit.variant import Base, Variant

FIRST_SIZES = 3  # of each quantity, which are tried before the data
MOST_SPREAD_BYTES = 128 << 10  # that a variant may grow to, for the sake of several tiles


class Sighted(NamedTuple):
    defect: Defect
    test: str
    variant: str | None  # in words
    is_doubted: bool

    def add_to(self, inspector: int) -> None:
        own, encode = self.defect, library.encode
        defect = library.Defect(
            *(encode(own.kind), *(own.place or (None, 0, 0)), encode(own.message)),
            *(text and encode(text) for text in (own.detail, self.variant)),
            *(self.is_doubted or own.is_doubted, own.is_sampled),
        )
        library.call("inspector_add", inspector, own.function.as_source(self.test), defect)


class Hunt:
    def __init__(self, trials: Trials, deadline: float) -> None:
        """No candidate is begun once time.monotonic() is `deadline`."""
        self.found: dict[Hashable, Sighted] = {}
        self.is_late = False
        self._trials = trials
        self._suspicion = Suspicion(trials)
        self._deadline = deadline

    def run(self, bases: list[Base], work: int) -> None:
        """`work` is for the candidates, once the cases are small."""
        lines = {self._line(base): 1 << rank for rank, base in enumerate(bases)}
        spent = dict.fromkeys(lines, 0)
        while lines and sum(spent.values()) <= work and not self.is_late:
            line = min(lines, key=lambda line: lines[line] * spent[line])
            before, is_candidate = self._trials.work, next(line, None)
            spent[line] += self._trials.work - before if is_candidate else 0
            if is_candidate is None:
                del lines[line]
            self.is_late = time.monotonic() > self._deadline

    def note(self, variant: Variant) -> None:
        """Of one that a patch is to hold. A defect that the new test shows must be no surprise."""
        for defect in self._trials.vetted(variant).launches.news:
            if defect.key not in self.found:
                self._add(defect, variant, None)

    def _line(self, base: Base) -> Iterator[bool]:
        """Yields after each step, and says whether that was a candidate."""
        trials = self._trials
        if not trials.probe(base) or not (launches := trials.vet(Variant(base))):
            return
        quantities = candidates.find_quantities(base, launches, trials)
        start = trials.shrink(base, quantities, sizes.SMALL_BYTES)
        for defect in self._suspicion.large_errors(start):
            self._add(defect, start, None)
        trials.expect(candidates.doubled(start, d) for d in quantities if type(d.value) is int)
        of_data = [
            quantity
            for quantity in quantities
            if candidates.moves_only_data(start, quantity, trials)
        ]
        yield False
        yield self._try(start, candidates.POISON)
        lines = list(map(candidates.of_data_quantity, of_data))
        yield from self._try_each(start, candidates.in_turn(lines))
        for mild, *_ in lines:
            if not mild.is_sentinel and trials.vet(start.plus(mild.change)):
                start = start.plus(mild.change)
        lines = [
            candidates.of_quantity(start, d, quantities, trials)
            for d in quantities
            if d not in of_data
        ]
        yield False
        first = [line[:FIRST_SIZES] for line in lines]
        yield from self._try_each(start, candidates.in_turn(first))
        yield from self._with_extremes(start, first)
        rest = [line[FIRST_SIZES:] for line in lines]
        yield from self._try_each(start, candidates.in_turn(rest))

    def _with_extremes(self, start: Variant, lines: list[list[Candidate]]) -> Iterator[bool]:
        """`lines` have been tried. The largest size grows first, as the likeliest to span tiles."""
        for line in sorted(
            lines, key=lambda line: [-c.quantity.value for c in line[:1] if c.quantity]
        ):
            start = self._spread(start, line)
        base = start.base
        groups = {
            extreme: [
                candidates.of_data(base, extreme, a) for a in candidates.groups(base, extreme)
            ]
            for extreme in EXTREMES
        }
        self._expect(start, (each for group in groups.values() for each in group[:1]))
        for extreme, group in groups.items():
            for candidate in group:
                yield self._try(start, candidate)
                is_for_all = extreme.sort in (Sort.FINITE, Sort.VIEW)
                if is_for_all and self._trials.vet(start.plus(candidate.change)):
                    break

    def _spread(self, start: Variant, line: list[Candidate]) -> Variant:
        """With a size as large as is affordable, or a count as small as will do. Then there are
        several tiles, and a window or a length leaves some of the data out."""
        quantity = line[0].quantity if line else None
        if not quantity or type(quantity.value) is not int:
            return start
        most = max(MOST_SPREAD_BYTES, self._trials.vetted(start).launches.effort)
        tried = {each: self._trials.vet(each) for each in (start.plus(c.change) for c in line)}
        fits = [
            v
            for v, seen in tried.items()
            if seen and seen.effort <= most and quantity.within(v) > 1
        ]
        return (max if quantity.is_extent else min)([start, *fits], key=quantity.within)

    def _expect(self, start: Variant, coming: Iterable[Candidate]) -> None:
        self._trials.expect(each.on(start) for each in coming if each.is_safe_in(start.base))

    def _try_each(self, start: Variant, line: Iterable[Candidate]) -> Iterator[bool]:
        coming = list(line)
        for index, candidate in enumerate(coming):
            self._expect(start, coming[index + 1 : index + self._trials.runner.width])
            yield self._try(start, candidate)

    def _try(self, start: Variant, candidate: Candidate) -> bool:
        if not candidate.is_safe_in(start.base):
            return False
        for defect in self._suspicion.defects(start, candidate):
            known = self.found.get(defect.key)
            if not known or (
                known.is_doubted and candidates.is_surely_legal(start, candidate, self._trials)
            ):
                self._add(*self._simplified(defect, start, candidate))
        return True

    def _simplified(
        self, defect: Defect, start: Variant, candidate: Candidate
    ) -> tuple[Defect, Variant, Candidate]:
        """Drops each array and earlier change that the defect does not need, but a smaller size."""

        def again(start: Variant, candidate: Candidate) -> Defect | None:
            found = self._suspicion.defects(start, candidate) if self._trials.vet(start) else []
            return next((each for each in found if each.key == defect.key), None)

        for made in candidate.arrays:
            fewer = candidate.without(start.base, made)
            if fewer.arrays and (same := again(start, fewer)):
                defect, candidate = same, fewer
        for change in start.changes:
            if change.word != "small" and (same := again(start.minus([change]), candidate)):
                defect, start = same, start.minus([change])
        return defect, start, candidate

    def _add(self, defect: Defect, start: Variant, candidate: Candidate | None) -> None:
        sized = start.plus(candidate.change) if candidate and candidate.quantity else start
        words = wording.differences(sized) + (candidate.words(start.base) if candidate else [])
        is_legal = candidate and candidates.is_surely_legal(start, candidate, self._trials)
        self.found[defect.key] = Sighted(
            defect, start.base.test.name, wording.listed(words) or None, not is_legal
        )
