"""What variants do to one kernel function and its mutants. Each question is run once."""

import sys
from collections import ChainMap, Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

from tileref.audit import writing
from tileref.audit.data import STRIDED
from tileref.audit.messages import Launches, Manner, VariantReply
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
    def __init__(self, study: Study, runner: Runner) -> None:
        self.study = study
        self.work = 0
        self.density = 1.0  # the most effort for a byte, in the cases that have been probed
        self.passed_over: Counter[str] = Counter()  # variants, by what the original did there
        self.failures: set[Sizes] = set()  # launches on which the original was wrong
        self.refusals: set[Sizes] = set()  # the last ones of variants that ended in another error
        self._runner = runner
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

    def probe(self, base: Base) -> bool:
        """Completes the base, and returns whether it can be varied."""
        if base in self._probed:
            return self._probed[base]
        run = Run(self.study, base, writing.write_probe(base).code(0), reseeds=True)
        reply = self._control(run, Manner.VETTED)
        sites, base.defects = base.template.sites, set(reply.launches.defects)
        base.effort, base.largest_input = reply.launches.effort, reply.launches.largest_input
        self.density = max(self.density, base.effort / (reply.launches.size or 1))
        base.numbers = {sites[index]: value for index, value in sorted(reply.numbers.items())}
        base.arrays = {sites[index]: array for index, array in sorted(reply.arrays.items())}
        if not reply.is_as_recorded:
            base.seeds = _seeds(base)
        return self._probed.setdefault(base, passes(reply))

    def vet(self, variant: Variant) -> Launches | None:
        """None unless the original passes it, and shows no new defect."""
        reply = self.vetted(variant)
        return reply.launches if passes(reply) else None

    def vetted(self, variant: Variant) -> VariantReply:
        if variant not in self._vetted:
            reply = self._vetted[variant] = self._control(self._trial(variant), Manner.VETTED)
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
            self._passing[variant] = passes(self._control(self._run(variant), Manner.PLAIN))
        return self._passing[variant]

    def suspects(self, variant: Variant, sites: list[bytes]) -> tuple[list[bytes], set[bytes]]:
        """The mutants that might fail a vetted variant, and those that it traps."""
        if not sites:
            return [], set()
        run, width = self._trial(variant), self._runner.width
        work = replay_work((self.vet(variant) or Launches()).effort, len(sites))
        self.work += work
        count = max(min(width, len(sites), work // SHARED_WORK), 1)

        def replay(share: list[bytes]) -> dict[bytes, Sighting]:
            with self._runner.sitting() as sitting:
                return sitting.replay(run, share)

        with ThreadPoolExecutor(count) as threads:
            seen = ChainMap(*threads.map(replay, (sites[first::count] for first in range(count))))
        sightings = {site: seen[site] for site in sites if site in seen}
        trapped = {site for site, sighting in sightings.items() if sighting.trap}
        return [site for site, sighting in sightings.items() if sighting.may_fail], trapped

    def kills(self, variant: Variant, sites: list[bytes], effort: int) -> set[bytes]:
        """`effort` is that of its launches."""
        run, known = self._run(variant), self._closed.setdefault(variant, {})
        new = [site for site in sites if site not in known]

        def judge(site: bytes) -> bool:
            with self._runner.sitting() as sitting:
                return sitting.kills(run, site)

        with ThreadPoolExecutor(self._runner.width) as threads:
            known |= zip(new, threads.map(judge, new), strict=True)
        self.work += len(new) * (RUN_WORK + effort)
        return {site for site in sites if known[site]}

    def _run(self, variant: Variant) -> Run:
        name = writing.new_name(variant.base.template, set())
        return Run(self.study, variant.base, writing.write([variant], name).code(0))

    def _trial(self, variant: Variant) -> Run:
        """For a question that the interpreter can answer, since each size may need a compile."""
        return self._run(variant)._replace(spares_device=True, poisons=variant.poisons)

    def _control(self, run: Run, manner: Manner) -> VariantReply:
        with self._runner.sitting() as sitting:
            reply = sitting.control(run, manner)
        self.work += RUN_WORK + (3 if manner == Manner.VETTED else 1) * reply.launches.effort
        return reply


def _seeds(base: Base) -> list[str]:
    """For the libraries' own generators that the test draws from."""
    libraries = {str(route[0]).partition(".")[0] for _, route, _ in base.test.drawn_from()}
    names = {
        name: spell(sys.modules[name], base.template.names) for name in SEEDS if name in libraries
    }
    return [f"{alias}.{SEEDS[name]}(0)" for name, alias in names.items() if alias]
