"""The audit's flow:

    hunt for defects -> search for variants -> verify their text -> offer contracts -> audit.patch

Contracts come last, so they are offered only for what no variant killed, and hold in all variants.
"""

import os
import time
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from tileref import library
from tileref.audit import bases, offers, patch, remedies
from tileref.audit.delivery import Pick, deliver
from tileref.audit.hunt import Hunt
from tileref.audit.layout import Layout
from tileref.audit.offers import Offer
from tileref.audit.runner import Runner
from tileref.audit.search import Search, Wanted
from tileref.audit.template import find_templates
from tileref.audit.trials import REPLAY_WORK, RUN_WORK, Trials
from tileref.audit.variant import Base
from tileref.contracts import Evidence, rules_out
from tileref.names import name_test
from tileref.process import StartError, StoppedError, Workers
from tileref.recorder import Recorder
from tileref.study import Study

LEAST_WORK = 600 * RUN_WORK  # of one kernel function's search
RUNS_OF_A_KILL = 3
TIMES_THE_MUTANTS = 1.5
HUNT_WORK = 600 * RUN_WORK  # of one kernel function's hunt
MOST_HUNTED = 4  # cases of one kernel function
# The parts of --tileref-budget by which each must end. The rest is for verifying what was found.
HUNT_END, SEARCH_END = 0.3, 0.7


def _allowance(study: Study, survivors: int, density: float) -> int:
    """In proportion to the work that judging its mutants takes with no cache."""
    sizes = [density * test.size for test in study.tests]
    kills = len(study.live()) * RUNS_OF_A_KILL * (RUN_WORK + min(sizes))
    replays = survivors * sum(REPLAY_WORK + size for size in sizes)
    return max(LEAST_WORK, int(TIMES_THE_MUTANTS * (kills + replays)))


class Audit:
    def __init__(self, recorder: Recorder, workers: Workers, layout: Layout, budget: float) -> None:
        """`budget` is in seconds, and may be infinite."""
        self.seconds = 0.0
        self._workers = workers
        self._layout = layout
        self._start = time.monotonic()
        self._budget = budget
        self._runner = Runner(recorder, workers, self._start + budget)
        self._survivors: dict[Study, dict[bytes, int]] = {}
        self._trials: dict[Study, Trials] = {}
        self._hunts: dict[Study, Hunt] = {}
        self._searches: dict[Study, Search] = {}
        self._diffs: dict[Path, bytes] = {}
        self._closed = 0  # by those
        self._notes: list[str] = []

    def run(self, studies: list[Study], items: list[pytest.Item], doubted: set[str]) -> None:
        """`doubted` names the tests that are left out. An interruption leaves no remedy, but the
        defects that were found by then."""
        recorder = self._runner.recorder
        for study in studies:
            self._survivors[study] = study.survivors()
            self._trials[study] = Trials(study, self._runner)
            deadline = self._start + HUNT_END * self._budget
            self._hunts[study] = Hunt(self._trials[study], deadline)
        try:
            self._remedy(self._vary(items, doubted))
        except StoppedError:
            self._notes.append("the audit ran out of time; raise --tileref-budget")
        except StartError as error:
            self._notes.append(f"the audit stopped, since no worker starts: {error}")
        finally:
            for hunt in self._hunts.values():
                for each in hunt.found.values():
                    each.add_to(recorder.inspector)
            self.seconds = time.monotonic() - self._start

    def _vary(self, items: list[pytest.Item], doubted: set[str]) -> list[Pick]:
        names = {test.name for study in self._survivors for test in study.tests} - doubted
        templates = find_templates([item for item in items if name_test(item) in names])
        cases = {name_test(item): (item, template) for item, template in templates.items()}
        is_on_device = bool(self._runner.recorder.device)
        choosers = {study: bases.Chooser(study, cases, is_on_device) for study in self._survivors}
        # A hunt looks at every launch of a test, so two kernels need not hunt in the same one.
        hunted: dict[str, tuple[Study, Base]] = {}
        for study, chooser in choosers.items():
            for base in chooser.choose(study.live())[:MOST_HUNTED]:
                hunted.setdefault(base.test.name, (study, base))

        def hunt(study: Study) -> None:
            self._hunt(study, [base for owner, base in hunted.values() if owner is study])

        self._workers.stop.clear()
        with ThreadPoolExecutor(self._runner.width + 1) as threads:
            try:
                list(threads.map(hunt, choosers))
                searches = threads.map(self._search, choosers, choosers.values())
                picks = [pick for each in searches for pick in each]
                return threads.submit(deliver, picks, self._runner).result()
            finally:
                self._workers.stop.set()

    def _hunt(self, study: Study, own: list[Base]) -> None:
        hunt = self._hunts[study]
        hunt.run(own, HUNT_WORK)
        if hunt.is_late:
            self._notes.append("the audit cut its hunt for defects short; raise --tileref-budget")

    def _search(self, study: Study, chooser: bases.Chooser) -> list[Pick]:
        survivors, leaning = self._survivors[study], study.leaning_on_constants()
        tested = self._runner.recorder.enforcement.launches[study.function]
        wanted = Wanted(list(survivors), list(leaning), {each.constants for each in tested})
        trials, deadline = self._trials[study], self._start + SEARCH_END * self._budget
        work = _allowance(study, len(survivors), trials.density)
        search = self._searches[study] = Search(trials, wanted, work, deadline)
        picked = search.run(chooser.choose(survivors or leaning))
        if search.is_late:
            self._notes.append("the audit cut its search short; raise --tileref-budget")
        elif not search.has_varied and (survivors or not chooser.choose({})):
            self._notes.append(f"the audit can vary no test of {study.function.name}")
        return [Pick(study, variant, sites) for variant, sites in picked.items()]

    def _revive(self, picks: list[Pick]) -> None:
        """A mutant that other constants tell from the original is a survivor."""
        for pick in picks:
            for key, site in pick.study.leaning_on_constants().items():
                if key in pick.killed or key in pick.trapped:
                    library.call("study_revive", pick.study.handle, site)
                    self._survivors[pick.study][key] = site

    def _offers(self) -> Iterator[Offer]:
        """A search that did not try to break a relation is no ground for offering it."""
        tested = self._runner.recorder.enforcement.launches
        for study, survivors in self._survivors.items():
            search, function = self._searches[study], study.function
            sites = [survivors[key] for key in search.left()]
            if search.is_late or not search.has_varied or not sites:
                continue
            launches = tested[function] | {s for f, s in self._runner.calls if f == function}
            trials, literals = search.trials, self._runner.recorder.enforcement.literals[function]
            evidence = Evidence(
                launches, trials.failures, trials.has_tried_views, trials.refusals, literals
            )
            proposal = study.propose(evidence, sites, self._runner.deadline)
            if (proposal.proved or proposal.trapped) and (
                name := offers.table_name(function, tested, self._layout.sources)
            ):
                hides_failures = rules_out(proposal.require, function, evidence.failures)
                yield Offer(study, name, proposal, hides_failures)

    def _remedy(self, picks: list[Pick]) -> None:
        layout, offered = self._layout, list(self._offers())
        self._revive(picks)
        self._diffs = patch.of_tests(layout, (pick.test for pick in picks if pick.test))
        self._diffs |= patch.of_contracts(layout, offered)
        for study in self._survivors:
            remedies.give_tests(study, [pick for pick in picks if pick.study is study], layout)
        for pick in picks:
            if remedies.is_in_patch(pick, layout):
                self._closed += len(pick.killed) + len(pick.trapped)
        for offer in offered:
            remedies.give_contract(offer)
            if offer.is_in_patch:
                self._closed += len(offer.proposal.proved) + len(offer.proposal.trapped)

    def conclude(self, out: str) -> list[str]:
        """Writes the patch beside the reports in `out`, and returns the summary's last lines."""
        total = sum(map(len, self._survivors.values()))
        trials = self._trials.values()
        if not trials:
            return []
        passed_over = sum((each.passed_over for each in trials), Counter[str]())
        lines = [
            f"the audit tried {sum(each.count for each in trials)} variants in "
            f"{self.seconds:.1f} s; the original fails {passed_over['failure']} and does harm on "
            f"{passed_over['harm']}, and any that no defect names may be illegal or only rounding",
            *sorted(set(self._notes)),
        ]
        if not self._diffs:
            return [*lines, f"there is no {patch.NAME}"] if total else lines
        file = os.path.join(out, patch.NAME)
        try:
            text = b"".join(diff for _, diff in sorted(self._diffs.items()))
            (self._layout.folder / file).write_bytes(text)
        except OSError as error:
            return [*lines, f"error: {file} was not written: {error.strerror}"]
        command = self._layout.command(file, self._diffs)
        return [*lines, f"to close {self._closed} of the {total} survivors: {command}"]
