"""The audit's flow:

    hunt for defects -> search for variants -> find a contract -> search on for the rest
                     -> verify the variants' text -> check the contract -> audit.patch

So a contract is offered only for what no variant killed, and holds in all variants.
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
from tileref.audit.lookahead import Lookahead
from tileref.audit.offers import Offer
from tileref.audit.runner import Runner
from tileref.audit.search import Excused, Search, Wanted
from tileref.audit.template import find_templates
from tileref.audit.trials import REPLAY_WORK, RUN_WORK, Trials
from tileref.audit.variant import Base
from tileref.contracts import Evidence, Proposal, rules_out
from tileref.names import name_test
from tileref.process import StartError, StoppedError, Workers
from tileref.recorder import Recorder
from tileref.study import Study

LEAST_WORK = 600 * RUN_WORK  # of one kernel function's search
RUNS_OF_A_KILL = 3
TILES_A_COMPILE = 32  # a mutant's part of a schema takes as long as the interpreter does for these
# On the host the mutants' replays share every processor and examine nothing, unlike the search's.
HOST_REPLAY_SHARE = 1 / 6
FIRST_ROUND, SECOND_ROUND = 1.5, 0.5  # times the mutants' work
HUNT_WORK = 600 * RUN_WORK  # of one kernel function's hunt
MOST_HUNTED = 4  # cases of one kernel function
# The parts of --tileref-budget by which each must end. The rest is for verifying what was found.
HUNT_END, SEARCH_END = 0.3, 0.7


def _allowance(trials: Trials, survivors: int, times: float) -> int:
    """In proportion to the work that judging its mutants takes with no cache. On a GPU most of that
    is the compiler's, whose time grows with the tiles as the interpreter's does."""
    study, compiling, share = trials.study, 0.0, HOST_REPLAY_SHARE
    sizes = [trials.density * test.size for test in study.tests]
    if trials.runner.is_on_device:
        sizes = [trials.likely_effort(test.size) for test in study.tests]
        compiling = study.specialisations * TILES_A_COMPILE * trials.tile_effort
        share = 1
    kills = len(study.live()) * (compiling + RUNS_OF_A_KILL * (RUN_WORK + min(sizes)))
    replays = share * survivors * sum(REPLAY_WORK + size for size in sizes)
    return max(LEAST_WORK, int(times * (kills + replays)))


class Audit:
    def __init__(self, recorder: Recorder, workers: Workers, layout: Layout, budget: float) -> None:
        """`budget` is in seconds, and may be infinite."""
        self.seconds = 0.0
        self._workers = workers
        self._layout = layout
        self._start = time.monotonic()
        self._budget = budget
        self._runner = Runner(recorder, workers, self._start + budget)
        self._lookahead = Lookahead(self._runner)
        self._survivors: dict[Study, dict[bytes, int]] = {}
        self._trials: dict[Study, Trials] = {}
        self._hunts: dict[Study, Hunt] = {}
        self._searches: dict[Study, Search] = {}
        self._proposals: dict[Study, Proposal] = {}
        self._diffs: dict[Path, bytes] = {}
        self._closed = 0  # by those
        self._notes: list[str] = []

    def run(self, studies: list[Study], items: list[pytest.Item], doubted: set[str]) -> None:
        """`doubted` names the tests that are left out. An interruption leaves no remedy, but the
        defects that were found by then."""
        recorder = self._runner.recorder
        for study in studies:
            self._survivors[study] = study.survivors()
            self._trials[study] = Trials(study, self._runner, self._lookahead)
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
        is_on_device = self._runner.is_on_device
        choosers = {study: bases.Chooser(study, cases, is_on_device) for study in self._survivors}
        # A hunt looks at every launch of a test, so two kernels need not hunt in the same one.
        hunted: dict[str, tuple[Study, Base]] = {}
        for study, chooser in choosers.items():
            for base in chooser.choose(study.live())[:MOST_HUNTED]:
                hunted.setdefault(base.test.name, (study, base))

        def hunt(study: Study) -> None:
            # The smallest case is the likeliest to be searched in full for the defects of them all.
            for base in sorted(choosers[study].choose(study.live()), key=lambda b: b.test.size)[:1]:
                self._trials[study].probe(base)
            self._hunt(study, [base for owner, base in hunted.values() if owner is study])

        self._workers.stop.clear()
        with ThreadPoolExecutor(self._runner.width + 1) as threads:
            try:
                list(threads.map(hunt, choosers))
                list(threads.map(self._search, choosers, choosers.values()))
                self._proposals = {study: self._propose(study) for study in choosers}
                picks = [pick for each in threads.map(self._search_on, choosers) for pick in each]
                return threads.submit(deliver, picks, self._runner).result()
            finally:
                self._workers.stop.set()
                self._lookahead.close()

    def _hunt(self, study: Study, own: list[Base]) -> None:
        hunt = self._hunts[study]
        hunt.run(own, HUNT_WORK)
        if hunt.is_late:
            self._notes.append("the audit cut its hunt for defects short; raise --tileref-budget")

    def _search(self, study: Study, chooser: bases.Chooser) -> None:
        survivors, leaning = self._survivors[study], study.leaning_on_constants()
        tested = self._runner.recorder.enforcement.launches[study.function]
        wanted = Wanted(list(survivors), list(leaning), {each.constants for each in tested})
        trials, deadline = self._trials[study], self._start + SEARCH_END * self._budget
        search = self._searches[study] = Search(trials, wanted, deadline)
        work = _allowance(trials, len(survivors), FIRST_ROUND)
        search.start(chooser.choose(survivors or leaning), work)
        if not (search.is_late or search.has_varied) and (survivors or not chooser.choose({})):
            self._notes.append(f"the audit can vary no test of {study.function.name}")

    def _search_on(self, study: Study) -> list[Pick]:
        search, survivors = self._searches[study], self._survivors[study]
        proposal = self._proposals[study]
        ids = {*proposal.proved, *proposal.trapped}
        excused = {key for key, site in survivors.items() if study.id_of(site) in ids}
        work = _allowance(search.trials, len(survivors), SECOND_ROUND)
        search.go_on(Excused(excused, proposal.require), work)
        if search.is_late:
            self._notes.append("the audit cut its search short; raise --tileref-budget")
        picked = search.pick()
        for variant in picked:
            self._hunts[study].note(variant.loosened())
        return [Pick(study, variant, sites) for variant, sites in picked.items()]

    def _revive(self, picks: list[Pick]) -> None:
        """A mutant that other constants tell from the original is a survivor."""
        for pick in picks:
            for key, site in pick.study.leaning_on_constants().items():
                if key in pick.killed or key in pick.trapped:
                    library.call("study_revive", pick.study.handle, site)
                    self._survivors[pick.study][key] = site

    def _evidence(self, study: Study) -> Evidence:
        enforcement, trials = self._runner.recorder.enforcement, self._trials[study]
        own = {sizes for function, sizes in self._runner.calls if function == study.function}
        return Evidence(
            *(enforcement.launches[study.function] | own, trials.failures, trials.has_tried_views),
            *(trials.refusals, enforcement.literals[study.function]),
        )

    def _propose(self, study: Study) -> Proposal:
        """A search that did not try to break a relation is no ground for offering it."""
        search = self._searches[study]
        sites = [self._survivors[study][key] for key in search.left()]
        if search.is_late or not search.has_varied or not sites:
            return Proposal([], [], [], [])
        return study.propose(self._evidence(study), sites, self._runner.deadline)

    def _offers(self) -> Iterator[Offer]:
        tested = self._runner.recorder.enforcement.launches
        for study, proposal in self._proposals.items():
            search, function, evidence = (
                self._searches[study],
                study.function,
                self._evidence(study),
            )
            left = {study.id_of(self._survivors[study][key]) for key in search.left()}
            is_outdated = not left.issuperset(proposal.proved + proposal.trapped) or rules_out(
                proposal.require, function, evidence.launches
            )
            if is_outdated or search.is_late:
                proposal = self._propose(study)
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
        if self._closed < total:
            lines.append("with the patch applied, a new run gives better advice on what is left")
        return [*lines, f"to close {self._closed} of the {total} survivors: {command}"]
