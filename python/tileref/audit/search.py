"""The search for few variants that between them kill one kernel function's survivors.

Each of a few cases gets a *stem*: itself, but small, with sizes that are ragged and unequal, and
with a check of its inputs. Most candidates are a stem and one more change. The original runs each
once while the library replays the survivors beside it, and only a mutant that changes some memory
there costs a run of its own. Set cover then picks among the candidates that killed.

Each case has a *line* of candidates for its data, and one for its sizes. The lines share the work
by fair queuing, so that a large case cannot starve a small one, nor data the sizes.
"""

import time
from collections.abc import Iterator
from dataclasses import dataclass

from tileref.audit import data, sizes, tolerance
from tileref.audit.cover import cover
from tileref.audit.messages import MOST_BYTES, Launches
from tileref.audit.sites import TOLERANCES
from tileref.audit.sizes import Dial
from tileref.audit.trials import Trials, replay_work
from tileref.audit.variant import Base, Variant
from tileref.contracts import Numbers

AFFORDABLE_BYTES = 256 << 10  # that a stem may launch; a larger one has even its tiles narrowed
RAGGED_GROWTH, LONG_GROWTH = 2, 4  # of a costly variant's effort


@dataclass
class Wanted:
    survivors: list[bytes]
    leaning: list[bytes]  # equivalent for the tests' constants, and so tried only with others
    constants: set[Numbers]  # of each launch of the tests


@dataclass
class _Stem:
    variant: Variant
    small: Variant  # before any size was made ragged
    dials: list[Dial]
    has_room: bool  # the user's own case is well within its tolerance


@dataclass(eq=False)
class _Line:
    candidates: Iterator[tuple[_Stem, Variant]]
    cost: int  # the work that the next one is expected to take
    spent: int = 0  # on those that closed nothing


class Search:
    def __init__(self, trials: Trials, wanted: Wanted, work: int, deadline: float) -> None:
        """No candidate is begun once so much `work` is done, or time.monotonic() is `deadline`."""
        self.is_late = False
        self.has_varied = False
        self.trials = trials
        self._survivors = wanted.survivors
        self._wanted = wanted
        self._work = trials.work + work
        self._deadline = deadline
        self._lines: list[_Line] = []
        self._tried: set[Variant] = set()
        self._closed: dict[Variant, set[bytes]] = {}
        self._loose: dict[Variant, Variant] = {}  # each of those, with the user's tolerance

    def run(self, bases: list[Base]) -> dict[Variant, set[bytes]]:
        """Gives each of the picked variants the survivors that it kills or traps."""
        for index, base in enumerate(bases):
            cost = replay_work(base.test.size, len(self._survivors)) if index else 0
            self._lines.append(_Line(self._opening(base), cost))
        sought = self._survivors + self._wanted.leaning
        while self._lines and self._unclosed(sought) and self._can_go_on():
            self._advance(min(self._lines, key=lambda line: line.spent + line.cost))
            self.is_late = time.monotonic() > self._deadline
        self._cross()
        sizes = {variant: self._effort(variant) for variant in self._closed}
        shares = cover({v: self._closed[v] for v in sorted(sizes, key=sizes.__getitem__)})
        picked: dict[Variant, set[bytes]] = {}
        for variant, share in shares.items():
            picked.setdefault(self._simplified(variant, share), set()).update(share)
        return picked

    def left(self) -> list[bytes]:
        return self._unclosed(self._survivors)

    def _unclosed(self, sites: list[bytes]) -> list[bytes]:
        closed = set().union(*self._closed.values())
        return [site for site in sites if site not in closed]

    def _can_go_on(self) -> bool:
        return self.trials.work <= self._work and not self.is_late

    def _sought_on(self, launches: Launches) -> list[bytes]:
        own = {s.constants for f, s in launches.calls if f == self.trials.study.function}
        leaning = self._wanted.leaning if own - self._wanted.constants else []
        return self._unclosed(self._survivors + leaning)

    def _effort(self, variant: Variant) -> int:
        return (self.trials.vet(self._loose.get(variant, variant)) or Launches()).effort

    def _advance(self, line: _Line) -> None:
        """Tries its next candidate, which is free if it closes something."""
        work, closing = self.trials.work, len(self._closed)
        for stem, candidate in line.candidates:
            if candidate not in self._tried:
                self._tried.add(candidate)
                self._try(stem, candidate)
                line.cost = self.trials.work - work
                line.spent += line.cost if len(self._closed) == closing else 0
                return
        self._lines.remove(line)

    def _opening(self, base: Base) -> Iterator[tuple[_Stem, Variant]]:
        """The stem and then its data, the likeliest first. Its sizes get a line of their own."""
        if not (stem := self._stem(base)):
            return
        self.has_varied = True
        stages = (self._resized, self._stretched, self._rest)
        resized = ((stem, each) for stage in stages for each in stage(stem))
        cost = replay_work(self._effort(stem.variant), len(self.left()))
        self._lines.append(_Line(resized, cost, spent=cost))
        yield stem, stem.variant
        yield from ((stem, each) for each in self._with_data(stem.variant, True))

    def _stem(self, base: Base) -> _Stem | None:
        trials, plain = self.trials, Variant(base)
        if not trials.probe(base) or not (launches := trials.vet(plain)):
            return None
        dials = sizes.find_dials(base, launches, trials.vet)
        small = sizes.shrink(plain, dials, trials.vet, AFFORDABLE_BYTES)
        ragged = sizes.make_ragged(small, dials, self._vet_within(small, RAGGED_GROWTH))
        checked = ragged.plus(data.kept_inputs(base))
        has_room = tolerance.has_room(small, trials.passes)
        return _Stem(checked if trials.vet(checked) else ragged, small, dials, has_room)

    def _vet_within(self, variant: Variant, growth: int) -> sizes.Vet:
        """Passes only what takes at most so many times that one's effort, or is cheap anyway."""
        most = max(growth * self._effort(variant), MOST_BYTES)

        def vet(other: Variant) -> Launches | None:
            launches = self.trials.vet(other)
            return launches if launches and launches.effort <= most else None

        return vet

    def _long(self, stem: _Stem) -> Variant:
        return sizes.make_long(
            stem.variant, stem.dials, self._vet_within(stem.variant, LONG_GROWTH)
        )

    def _with_data(self, variant: Variant, is_thorough: bool) -> Iterator[Variant]:
        launches = self.trials.vet(variant) or Launches()
        changes = list(data.changes(variant.base)) if self._sought_on(launches) else []
        for change in changes[: None if is_thorough else 3]:
            yield variant.plus(change)
            if is_thorough and not self.trials.vet(variant.plus(change)):
                yield from map(variant.plus, data.parts(change))

    def _resized(self, stem: _Stem) -> Iterator[Variant]:
        for tiled in sizes.tiled(stem.small, stem.dials, self.trials.vet):
            yield tiled
            if self._effort(tiled) > self._effort(stem.small):
                yield from self._with_data(tiled, False)
        yield stem.small
        long = self._long(stem)
        yield long
        launches = self.trials.vet(stem.variant) or Launches()
        yield from map(stem.variant.plus, sizes.others(stem.variant, stem.dials, launches))
        yield from self._with_data(long, False)

    def _stretched(self, stem: _Stem) -> Iterator[Variant]:
        for variant in filter(self.trials.vet, sizes.stretched(stem.variant, stem.dials)):
            yield variant
            yield from self._with_data(variant, True)

    def _rest(self, stem: _Stem) -> Iterator[Variant]:
        long = self._long(stem)
        for variant in (long, stem.small):
            yield from self._with_data(variant, True)
        for change in data.changes(stem.variant.base) if self.left() else ():
            yield from map(stem.variant.plus, data.parts(change))

    def _try(self, stem: _Stem, candidate: Variant) -> None:
        trials = self.trials
        if not (launches := trials.vet(candidate)):
            return
        suspects, trapped = trials.suspects(candidate, self._sought_on(launches))
        if not suspects and not trapped:
            return
        variant = tolerance.tighten(candidate, launches, trials.passes)
        if (
            variant == candidate
            and stem.has_room
            and not tolerance.has_room(variant, trials.passes)
        ):
            return
        if closed := trials.kills(variant, suspects, launches.effort) | trapped:
            self._closed[variant], self._loose[variant] = closed, candidate

    def _closes(self, variant: Variant, loose: Variant, sites: list[bytes]) -> set[bytes]:
        suspects, trapped = self.trials.suspects(loose, sites)
        untrapped = [site for site in suspects if site not in trapped]
        return self.trials.kills(variant, untrapped, self._effort(loose)) | trapped

    def _cross(self) -> None:
        """A variant met only the survivors that were left by then, and may kill the others too."""
        earlier: list[bytes] = []
        for variant, closed in self._closed.items():
            own = sorted(closed)
            if earlier and time.monotonic() < self._deadline:
                closed |= self._closes(variant, self._loose[variant], earlier)
            earlier += own

    def _simplified(self, variant: Variant, share: set[bytes]) -> Variant:
        """Drops each change that none of those mutants needs, unless the test would then grow."""
        trials = self.trials
        for change in reversed(variant.changes):
            if change.word == "small" or time.monotonic() > self._deadline:
                continue
            simpler = variant.minus([change])
            loose = simpler.minus(each for each in simpler.changes if each.has(*TOLERANCES))
            launches = trials.vet(loose)
            if not launches or launches.effort > max(2 * self._effort(variant), sizes.SMALL_BYTES):
                continue
            suspects, trapped = trials.suspects(loose, sorted(share))
            if share - trapped - set(suspects):
                continue
            if simpler != loose:
                simpler = tolerance.tighten(loose, launches, trials.passes)
            if all(trials.kills(simpler, [s], launches.effort) for s in sorted(share - trapped)):
                variant, self._loose[simpler] = simpler, loose
        return variant
