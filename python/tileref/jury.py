"""Judging mutants by rerunning tests. A failure is a kill only if the mutant is its cause."""

import time
from collections import Counter
from dataclasses import dataclass, field

from tileref.cutile import Function
from tileref.deputy import Deputy, StoppedError
from tileref.library import Examination, Outcome
from tileref.protocol import Reply, Request
from tileref.recorder import Test

# The controls that a test must pass before it is given a mutant, and before its first kill. Past
# the least, it gets only as many as fit the time.
FIRST_CONTROLS = 1
LEAST_CONTROLS, MOST_CONTROLS, CONTROL_SECONDS = 3, 20, 1.0
EXAMINATION_SECONDS = 2.0  # for one survivor; the test that is under way still ends
# A run may take this long, for the compiler, and so many times its test's cost.
GRACE_SECONDS, SLOWDOWN = 120, 100


@dataclass
class Verdict:
    passed: list[Test] = field(default_factory=list)
    killer: Test | None = None
    ending: int = Outcome.FINISHED
    evidence: str | None = None  # of a kill or a skip
    skip: str | None = None  # the reason
    examinations: list[bytes] = field(default_factory=list)  # of a survivor's launches


@dataclass
class Mutant:
    function: Function
    site: bytes
    tests: list[Test]  # that launch it, the cheapest first
    verdict: Verdict = field(default_factory=lambda: Verdict(skip="budget"))


class Jury:
    """Threads share it, each with a deputy of its own."""

    def __init__(self) -> None:
        self.unreliable: dict[str, str] = {}  # tests that may not judge, and why
        self.runs = 0
        self._controls: Counter[tuple[str, Function]] = Counter()  # passed so far
        self._trusted: set[tuple[str, Function]] = set()

    def judge(self, deputy: Deputy, mutant: Mutant) -> None:
        verdict = mutant.verdict = Verdict(skip="budget")
        trouble = None
        for test in mutant.tests:
            reply = self._try(deputy, mutant, test)
            if test.name in self.unreliable:
                continue
            if reply.trouble:
                trouble = f"{test.name}: {reply.trouble}"
            elif reply.failure:
                verdict.killer, verdict.skip = test, None
                verdict.ending, verdict.evidence = reply.trap or (Outcome.FINISHED, reply.failure)
                return
            else:
                verdict.passed.append(test)
        if trouble:
            verdict.skip, verdict.evidence = "not-run", trouble
        elif not verdict.passed:
            verdict.skip, verdict.evidence = "no-test", "no reliable test launches it"
        else:
            verdict.skip = None
            self._examine(deputy, mutant)

    def must_judge_again(self, mutant: Mutant) -> bool:
        killer = mutant.verdict.killer
        return killer is not None and killer.name in self.unreliable

    def _run(self, deputy: Deputy, test: Test, request: Request) -> Reply:
        self.runs += 1
        return deputy.run(request, GRACE_SECONDS + SLOWDOWN * max(test.cost, 0))

    def _run_mutant(self, deputy: Deputy, mutant: Mutant, test: Test) -> Reply:
        reply = self._run(deputy, test, Request(test.name, mutant.function, mutant.site))
        if not reply.trouble and not reply.launches and not reply.failure:
            reply.trouble = "the rerun did not launch the mutant"
        return reply

    def _control(self, deputy: Deputy, function: Function, test: Test) -> str | None:
        """Reruns the test with the original. Returns what is wrong with that run, or None."""
        reply = self._run(deputy, test, Request(test.name, function))
        if reply.trouble or reply.failure:
            return reply.trouble or f"it also fails with no mutant ({reply.failure})"
        if not reply.passed or not reply.launches:
            return f"its rerun does not launch {function.name}"
        self._controls[test.name, function] += 1
        return None

    def _is_steady(self, deputy: Deputy, function: Function, test: Test) -> bool:
        """Runs a series of controls. The test is unreliable if one of them goes wrong."""
        complaint = self._control(deputy, function, test)
        start = time.monotonic()
        for count in range(1, MOST_CONTROLS):
            is_enough = count >= LEAST_CONTROLS and time.monotonic() - start > CONTROL_SECONDS
            if complaint or is_enough:
                break
            complaint = self._control(deputy, function, test)
        if complaint:
            self.unreliable.setdefault(test.name, complaint)
        else:
            self._trusted.add((test.name, function))
        return not complaint

    def _recover(self, deputy: Deputy, function: Function, test: Test) -> bool:
        """A control failed: the test is flaky, or a mutant has damaged the process."""
        deputy.dismiss()
        return self._is_steady(deputy, function, test)

    def _try(self, deputy: Deputy, mutant: Mutant, test: Test) -> Reply:
        """The reply has a failure only if that is a kill."""
        function = mutant.function
        if test.name in self.unreliable or (
            self._controls[test.name, function] < FIRST_CONTROLS
            and self._control(deputy, function, test)
            and not self._recover(deputy, function, test)
        ):
            return Reply()
        reply = self._run_mutant(deputy, mutant, test)
        if reply.trouble and reply.is_last:
            reply = self._run_mutant(deputy, mutant, test)
        # Of a trap, the library has already seen the original finish on the same memory.
        if reply.trouble or reply.trap or not reply.failure:
            return reply
        is_damaged = self._control(deputy, function, test) is not None
        if is_damaged and not self._recover(deputy, function, test):
            return Reply()
        if (test.name, function) not in self._trusted and not self._is_steady(
            deputy, function, test
        ):
            return Reply()
        reply = self._run_mutant(deputy, mutant, test)
        if is_damaged:
            deputy.dismiss()
        if reply.failure and not reply.launches and not reply.trouble:
            reply.trouble = "it fails before it launches the mutant"
        return reply

    def _examine(self, deputy: Deputy, mutant: Mutant) -> None:
        found = mutant.verdict.examinations
        deadline = time.monotonic() + EXAMINATION_SECONDS
        for test in mutant.verdict.passed:
            reply = Reply()
            try:
                if time.monotonic() < deadline:
                    request = Request(test.name, mutant.function, mutant.site, examines=True)
                    reply = self._run(deputy, test, request)
            except StoppedError:
                deputy.dismiss()
            launches = sum(n for (f, _), n in test.launches.items() if f == mutant.function)
            found += reply.examinations or [bytes(Examination())] * launches
