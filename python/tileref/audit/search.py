"""The search for few variants that between them kill one kernel function's survivors.

Each of a few cases gets a *stem*: itself, but small, with sizes that are ragged and unequal, and
with a check of its inputs. Most candidates are a stem and one more change. The original runs each
once while the library replays the survivors beside it, and only a mutant that changes some memory
there costs a run of its own. Set cover then picks among the candidates that killed.

Each case has a *line* of candidates for its data, and one for its sizes. The lines share the work
by fair queuing, so that a large case cannot starve a small one, nor data the sizes.

Once a contract accounts for most of those that are left, a second round goes on for the rest. A
candidate then costs far less, so each case gets a third line, of remote ones.
"""

import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

from tileref.audit import data, remote, sizes, tolerance
from tileref.audit.cover import cover
from tileref.audit.messages import MOST_BYTES, MOST_EFFORT, Launches
from tileref.audit.sizes import Quantity
from tileref.audit.trials import Trials, replay_work
from tileref.audit.variant import Base, Variant
from tileref.contracts import Numbers, rules_out

AFFORDABLE_BYTES = 256 << 10  # that a stem may launch; a larger one has even its tiles narrowed
RAGGED_GROWTH, LONG_GROWTH = 2, 4  # of a costly variant's effort


@dataclass
class Wanted:
    survivors: list[bytes]
    leaning: list[bytes]  # equivalent for the tests' constants, and so tried only with others
    constants: set[Numbers]  # of each launch of the tests


@dataclass
class Excused:
    """The survivors that a contract would account for."""

    sites: set[bytes]
    require: list[str]


@dataclass
class _Stem:
    variant: Variant
    small: Variant  # before any size was made ragged
    quantities: list[Quantity]
    has_room: bool  # the user's own case is well within its tolerance


@dataclass(eq=False)
class _Line:
    candidates: Iterator[tuple[_Stem, Variant]]
    cost: int  # the work that the next one is expected to take
    spent: int = 0  # on those that closed nothing


class Search:
    def __init__(self, trials: Trials, wanted: Wanted, deadline: float) -> None:
        """No candidate is begun once time.monotonic() is `deadline`."""
        self.is_late = False
        self.trials = trials
        self._survivors = wanted.survivors
        self._wanted = wanted
        self._excused = Excused(set(), [])
        self._work = trials.work
        self._deadline = deadline
        self._stems: list[_Stem] = []
        self._lines: list[_Line] = []
        self._tried: set[Variant] = set()
        self._closed: dict[Variant, set[bytes]] = {}
        self._loose: dict[Variant, Variant] = {}  # each of those, with the user's tolerance

    @property
    def has_varied(self) -> bool:
        return bool(self._stems)

    def start(self, bases: list[Base], work: int) -> None:
        """The first round. No candidate is begun once so much `work` is done."""
        for index, base in enumerate(bases):
            effort = self.trials.likely_effort(base.test.size)
            cost = replay_work(effort, len(self._survivors)) if index else 0
            self._lines.append(_Line(self._opening(base), cost))
        self._spend(work, self._survivors + self._wanted.leaning)

    def go_on(self, excused: Excused, work: int) -> None:
        """The second round, which also has the work that the first left over."""
        self._excused = excused
        self._work = max(self._work, self.trials.work)
        for stem in self._stems:
            stem.small.base.most_bytes = MOST_EFFORT
            self._lines.append(_Line(self._remote(stem), 0))
        self._spend(work, [site for site in self._survivors if site not in excused.sites])

    def pick(self) -> dict[Variant, set[bytes]]:
        """Gives each of the picked variants the survivors that it kills or traps."""
        self._cross()
        left = {v: self._closed[v] for v in sorted(self._closed, key=self._effort)}
        while True:
            shares = cover(left)
            simple = [self._simplified(variant, share) for variant, share in shares.items()]
            with ThreadPoolExecutor(self.trials.runner.width) as threads:
                final = dict(zip(shares, threads.map(self._confirmed, simple), strict=True))
            if all(final.values()):
                break
            left = {variant: left[variant] for variant in left if final.get(variant, variant)}
        picked: dict[Variant, set[bytes]] = {}
        for variant, share in shares.items():
            picked.setdefault(final[variant] or variant, set()).update(share)
        return picked

    def left(self) -> list[bytes]:
        return self._unclosed(self._survivors)

    def _unclosed(self, sites: list[bytes]) -> list[bytes]:
        closed = set().union(*self._closed.values())
        return [site for site in sites if site not in closed]

    def _spend(self, work: int, sought: list[bytes]) -> None:
        self._work += work
        while self._lines and self._unclosed(sought):
            if self.trials.work > self._work or self.is_late:
                return
            self._advance(min(self._lines, key=lambda line: line.spent + line.cost))
            self.is_late = time.monotonic() > self._deadline

    def _sought_on(self, launches: Launches) -> list[bytes]:
        function, excused = self.trials.study.function, self._excused
        own = [each for f, each in launches.calls if f == function]
        is_new = any(each.constants not in self._wanted.constants for each in own)
        sought = self._unclosed(self._survivors + (self._wanted.leaning if is_new else []))
        if not excused.sites or rules_out(excused.require, function, own):
            return sought
        return [site for site in sought if site not in excused.sites]

    def _effort(self, variant: Variant) -> int:
        return (self.trials.admit(self._loose.get(variant, variant)) or Launches()).effort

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
        self._stems.append(stem)
        stages = (self._resized, self._stretched, self._rest)
        resized = ((stem, each) for stage in stages for each in stage(stem))
        cost = replay_work(self._effort(stem.variant), len(self.left()))
        self._lines.append(_Line(resized, cost, spent=cost))
        yield stem, stem.variant
        yield from ((stem, each) for each in self._with_data(stem.variant, True))

    def _stem(self, base: Base) -> _Stem | None:
        trials, plain = self.trials, Variant(base)
        if not trials.probe(base) or not (launches := trials.admit(plain)):
            return None
        quantities = sizes.find_quantities(base, launches, trials.admit)
        small = trials.shrink(base, quantities, AFFORDABLE_BYTES)
        ragged = sizes.make_ragged(small, quantities, self._vet_within(small, RAGGED_GROWTH))
        checked = ragged.plus(data.kept_inputs(base))
        has_room = tolerance.has_room(small, launches, trials.passes)
        return _Stem(checked if trials.admit(checked) else ragged, small, quantities, has_room)

    def _vet_within(self, variant: Variant, growth: int, cheap: int = MOST_BYTES) -> sizes.Vet:
        """Passes only what takes at most so many times that one's effort, or is cheap anyway."""
        most = max(growth * self._effort(variant), cheap)

        def vet(other: Variant) -> Launches | None:
            launches = self.trials.admit(other)
            return launches if launches and launches.effort <= most else None

        return vet

    def _long(self, stem: _Stem) -> Variant:
        return sizes.make_long(
            stem.variant, stem.quantities, self._vet_within(stem.variant, LONG_GROWTH)
        )

    def _with_data(self, variant: Variant, is_thorough: bool) -> Iterator[Variant]:
        launches = self.trials.admit(variant) or Launches()
        changes = list(data.changes(variant.base)) if self._sought_on(launches) else []
        changes = changes[: None if is_thorough else 3]
        self.trials.expect(map(variant.plus, changes))
        for change in changes:
            yield variant.plus(change)
            if is_thorough and not self.trials.admit(variant.plus(change)):
                yield from map(variant.plus, data.parts(change))

    def _resized(self, stem: _Stem) -> Iterator[Variant]:
        for tiled in sizes.tiled(stem.small, stem.quantities, self.trials.admit):
            yield tiled
            if self._effort(tiled) > self._effort(stem.small):
                yield from self._with_data(tiled, False)
        yield stem.small
        long = self._long(stem)
        yield long
        launches = self.trials.admit(stem.variant) or Launches()
        others = list(map(stem.variant.plus, sizes.others(stem.variant, stem.quantities, launches)))
        self.trials.expect(others)
        yield from others
        yield from self._with_data(long, False)

    def _stretched(self, stem: _Stem) -> Iterator[Variant]:
        for variant in filter(self.trials.admit, sizes.stretched(stem.variant, stem.quantities)):
            yield variant
            yield from self._with_data(variant, True)

    def _rest(self, stem: _Stem) -> Iterator[Variant]:
        long = self._long(stem)
        for variant in (long, stem.small):
            yield from self._with_data(variant, True)
        for change in data.changes(stem.variant.base) if self.left() else ():
            yield from map(stem.variant.plus, data.parts(change))

    def _remote(self, stem: _Stem) -> Iterator[tuple[_Stem, Variant]]:
        vet = self._vet_within(stem.small, 1, MOST_EFFORT)
        for batch in remote.batches(stem.small, stem.quantities, vet, self.trials.expect):
            self.trials.expect(batch)
            yield from ((stem, variant) for variant in filter(vet, batch))

    def _try(self, stem: _Stem, candidate: Variant) -> None:
        trials = self.trials
        if not (launches := trials.admit(candidate)):
            return
        suspects, trapped = trials.suspects(candidate, self._sought_on(launches))
        if not suspects and not trapped:
            return
        variant = tolerance.tighten(candidate, launches, trials.passes)
        if (
            variant == candidate
            and stem.has_room
            and not tolerance.has_room(variant, launches, trials.passes)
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
            loose = simpler.loosened()
            launches = trials.admit(loose)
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

    def _confirmed(self, variant: Variant) -> Variant | None:
        """A GPU rounds in its own way, so it must leave the room that the interpreter did."""
        if not self.trials.runner.is_on_device:
            return variant
        loose, passes = self._loose[variant], self.trials.passes_on_device
        launches = self.trials.admit(loose) or Launches()
        if variant != loose:
            variant = tolerance.tighten(loose, launches, passes)
        needs_room = any(stem.has_room for stem in self._stems if stem.small.base is loose.base)
        if variant == loose and needs_room and not tolerance.has_room(variant, launches, passes):
            return None
        return variant if passes(variant) else None
