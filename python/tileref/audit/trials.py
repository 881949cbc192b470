"""What variants do to one kernel function and its mutants. Each question is run once.

On a GPU each new size may need a compile, and so may each mutant at that size. So the interpreter
answers wherever it can. The device is used to make a case small, and for one that stays large.
"""

import math
import sys
from collections import ChainMap, Counter
from collections.abc import Hashable, Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

from tileref.audit import sizes, writing
from tileref.audit.compiles import Compiles
from tileref.audit.data import STRIDED
from tileref.audit.lookahead import Lookahead
from tileref.audit.messages import (
    LANES_A_BYTE,
    MOST_BYTES,
    MOST_EFFORT,
    Launches,
    Manner,
    VariantReply,
)
from tileref.audit.runner import Run, Runner, passes
from tileref.audit.spelling import spell
from tileref.audit.variant import Base, Variant
from tileref.contracts import Sizes
from tileref.library import Sighting
from tileref.study import Study

# Work is counted as the effort of launches, so that the machine's load changes no result.
RUN_WORK = 256 << 10  # what any run of a test costs beyond that
REPLAY_WORK = 32 << 10  # likewise, of each mutant that is replayed
SHARED_WORK = 32 * RUN_WORK  # of replays, for which it pays to have another worker export a kernel

SEEDS = {"torch": "manual_seed", "numpy": "random.seed", "random": "seed"}  # by library


def replay_work(effort: int, mutants: int) -> int:
    """`effort` is that of the launches."""
    return RUN_WORK + effort + mutants * (REPLAY_WORK + 2 * effort)


class Trials:
    def __init__(self, study: Study, runner: Runner, lookahead: Lookahead) -> None:
        self.study = study
        self.work = 0
        self.density = 1.0  # the most effort for a byte, in the cases that have been probed
        self.tile_effort = 0.0  # likewise, for one trip of one block
        self.passed_over: Counter[str] = Counter()  # variants, by what the original did there
        self.failures: set[Sizes] = set()  # launches on which the original was wrong
        self.refusals: set[Sizes] = set()  # the last ones of variants that ended in another error
        self.runner = runner
        self._lookahead = lookahead
        self._compiles = Compiles(len(study.live()), study.specialisations)
        self._light: set[Base] = set()  # the interpreter can run them, once they are small
        self._known_defects: set[Hashable] = set()  # of the cases that have been probed
        self._probed: dict[Base, bool] = {}
        self._vetted: dict[Variant, VariantReply] = {}
        self._passing: dict[Variant, bool] = {}
        self._closed: dict[Variant, dict[bytes, bool]] = {}

    @property
    def count(self) -> int:
        return len(self._vetted)

    @property
    def has_tried_views(self) -> bool:
        return any(each.word == STRIDED for variant in self._vetted for each in variant.changes)

    def likely_effort(self, size: int) -> int:
        """Of a case of so many bytes. A large one costs little on a GPU, until it is made small."""
        return min(size, MOST_BYTES) if self.runner.is_on_device else size

    def probe(self, base: Base) -> bool:
        """Completes the base, and returns whether it can be varied."""
        if base in self._probed:
            return self._probed[base]
        run = Run(self.study, base, writing.write_probe(base).code(0), reseeds=True)
        reply = self._control(run, Manner.VETTED)
        sites, launches = base.template.sites, reply.launches
        self._known_defects |= launches.defects.keys()
        # Only a part of a large case is searched, so what other cases show is no news in it.
        base.defects = set(self._known_defects if launches.size > MOST_BYTES else launches.defects)
        base.effort, base.largest_input = launches.effort, launches.largest_input
        self.density = max(self.density, base.effort / (launches.size or 1))
        self.tile_effort = max(self.tile_effort, _tile_effort(launches))
        self._compiles.grant(launches.signatures)
        base.numbers = {sites[index]: value for index, value in sorted(reply.numbers.items())}
        base.arrays = {sites[index]: array for index, array in sorted(reply.arrays.items())}
        if not reply.is_as_recorded:
            base.seeds = _seeds(base)
        return self._probed.setdefault(base, passes(reply))

    def shrink(self, base: Base, quantities: list[sizes.Quantity], wanted: int) -> Variant:
        """As sizes.shrink. If the interpreter can run the result, then from here on a variant of
        this case that it cannot run is passed over."""
        was_light = base in self._light
        self._light.discard(base)
        small = sizes.shrink(Variant(base), quantities, self.vet, wanted)
        if was_light or not self.vetted(small).launches.needs_device:
            self._light.add(base)
        return small

    def vet(self, variant: Variant) -> Launches | None:
        """None unless the original passes it, and shows no new defect."""
        launches = self.admit(variant)
        return None if not launches or launches.news else launches

    def admit(self, variant: Variant) -> Launches | None:
        """The same, but that a new defect which no run can show does not keep it from a patch."""
        reply = self.vetted(variant)
        return reply.launches if passes(reply) else None

    def expect(self, variants: Iterable[Variant]) -> None:
        """These are likely to be vetted soon. Only those that can cost no compile are begun."""
        for variant in variants:
            is_due = variant.base in self._light and variant not in self._vetted
            if is_due and self._lookahead.wants(question := self._question(variant)):
                self._lookahead.begin(question, self._vetting(variant))

    def vetted(self, variant: Variant) -> VariantReply:
        if variant not in self._vetted:
            if reply := self._lookahead.take(self._question(variant)):
                self._charge(self.runner.note(reply), Manner.VETTED)
            else:
                reply = self._control(self._vetting(variant), Manner.VETTED)
            self._vetted[variant] = reply
            if reply.launches.needs_device and not reply.trouble:
                self._compiles.take_originals(reply.launches.signatures)
            if reply.launches.has_defect or (reply.failure and not reply.trouble):
                self.passed_over["harm" if reply.launches.has_defect else "failure"] += 1
            # Any other error is more likely the test's own, which has other sizes written in it.
            if reply.launches.has_defect or (reply.failure or "").lower().startswith("assert"):
                last = reply.launches.calls[-1:]
                self.failures |= {s for function, s in last if function == self.study.function}
            # A change to several literals may itself have kept a tile equal to a size.
            elif reply.failure and any(len(each.texts) == 1 for each in variant.changes[-1:]):
                last = reply.launches.calls[-1:]
                self.refusals |= {s for function, s in last if function == self.study.function}
        return self._vetted[variant]

    def compare(self, variant: Variant, is_dry: bool = False) -> VariantReply:
        """A run in which no comparison fails. If it is dry, no kernel runs."""
        variant = replace(variant, poisons=False) if is_dry else variant
        return self._control(self._trial(variant), Manner.DRY if is_dry else Manner.LENIENT)

    def passes(self, variant: Variant) -> bool:
        """For one whose launches are those of a variant that was vetted."""
        if variant not in self._passing:
            self._passing[variant] = passes(self._control(self._trial(variant), Manner.PLAIN))
        return self._passing[variant]

    def passes_on_device(self, variant: Variant) -> bool:
        """Any thread may ask."""
        with self.runner.sitting() as sitting:
            return passes(sitting.control(self._run(variant)))

    def suspects(self, variant: Variant, sites: list[bytes]) -> tuple[list[bytes], set[bytes]]:
        """The mutants that might fail a vetted variant, and those that it traps."""
        launches = self.admit(variant) or Launches()
        if launches.needs_device:
            sites = self._compiles.take_mutants(launches.signatures, sites)
        if not sites:
            return [], set()
        run, width = self._trial(variant), self.runner.width
        work = replay_work(launches.effort, len(sites))
        self.work += work
        count = max(min(width, len(sites), work // SHARED_WORK), 1)

        def replay(share: list[bytes]) -> dict[bytes, Sighting]:
            with self.runner.sitting() as sitting:
                return sitting.replay(run, share)

        with ThreadPoolExecutor(count) as threads:
            seen = ChainMap(*threads.map(replay, (sites[first::count] for first in range(count))))
        sightings = {site: seen[site] for site in sites if site in seen}
        trapped = {site for site, sighting in sightings.items() if sighting.trap}
        return [site for site, sighting in sightings.items() if sighting.may_fail], trapped

    def kills(self, variant: Variant, sites: list[bytes], effort: int) -> set[bytes]:
        """Of its suspects. `effort` is that of its launches."""
        run, known = self._trial(variant), self._closed.setdefault(variant, {})
        new = [site for site in sites if site not in known]

        def judge(site: bytes) -> bool:
            with self.runner.sitting() as sitting:
                return sitting.kills(run, site)

        with ThreadPoolExecutor(self.runner.width) as threads:
            known |= zip(new, threads.map(judge, new), strict=True)
        self.work += len(new) * (RUN_WORK + effort)
        return {site for site in sites if known[site]}

    def _run(self, variant: Variant) -> Run:
        name = writing.new_name(variant.base.template, set())
        code = writing.write([variant], name).code(0)
        return Run(self.study, variant.base, code, poisons=variant.poisons)

    def _vetting(self, variant: Variant) -> Run:
        compilable = frozenset() if variant.base in self._light else self._compiles.originals()
        return self._run(variant)._replace(spares_device=True, compilable=compilable)

    def _question(self, variant: Variant) -> Hashable:
        """All that the reply to its vetting depends on."""
        return self.study, variant, variant.base in self._light, variant.base.most_bytes

    def _trial(self, variant: Variant) -> Run:
        """It runs where it did when it was vetted, with the user's tolerance."""
        seen = self._vetted.get(variant.loosened())
        spares = not seen.launches.needs_device if seen else variant.base in self._light
        return self._run(variant)._replace(spares_device=spares)

    def _control(self, run: Run, manner: Manner) -> VariantReply:
        with self.runner.sitting() as sitting:
            return self._charge(sitting.control(run, manner), manner)

    def _charge(self, reply: VariantReply, manner: Manner) -> VariantReply:
        # A launch that is refused has only been searched for defects, which ends at MOST_EFFORT.
        effort = min(reply.launches.effort, MOST_EFFORT if reply.trouble else math.inf)
        self.work += RUN_WORK + (3 if manner == Manner.VETTED else 1) * int(effort)
        return reply


def _tile_effort(launches: Launches) -> float:
    pairs = zip(launches.calls, launches.trips, strict=False)
    steps = sum(math.prod(each.grid) * max(trips, 1) for (_, each), trips in pairs)
    return launches.lanes / LANES_A_BYTE / (steps or 1)


def _seeds(base: Base) -> list[str]:
    """For the libraries' own generators that the test draws from."""
    libraries = {str(route[0]).partition(".")[0] for _, route, _ in base.test.drawn_from()}
    names = {
        name: spell(sys.modules[name], base.template.names) for name in SEEDS if name in libraries
    }
    return [f"{alias}.{SEEDS[name]}(0)" for name, alias in names.items() if alias]
