"""The library's study of one kernel function, tied to the tests that launch it."""

from collections.abc import Iterable
from ctypes import c_char_p, c_void_p
from dataclasses import dataclass
from pathlib import Path

from tileref import interruptible, library
from tileref.call import Function
from tileref.contracts import Evidence, Proposal, propose
from tileref.library import encode
from tileref.names import name_among_all
from tileref.protocol import Script, Start
from tileref.record import Test
from tileref.recorder import Recorder
from tileref.scope import Scope

MOST_EARLIER_TESTS = 4  # in one rerun


@dataclass(frozen=True)
class Target:
    """A kernel function, the name that starts its mutants' ids, and the tests that judge them."""

    name: str
    other_name: str | None  # which the ids also answer to
    function: Function
    tests: list[Test]

    def kernels(self) -> list[int]:
        return list(
            {k: None for test in self.tests for f, k in test.launches if f == self.function}
        )

    def options(self, root: Path, threads: int = 1, seconds: float = 0) -> library.StudyOptions:
        """`seconds` limits the search for proofs."""
        function = self.function
        return library.StudyOptions(
            *(encode(self.name), encode(function.file), function.line, encode(root)),
            *library.array(c_void_p, self.kernels()),
            *library.array(c_char_p, [encode(test.name) for test in self.tests]),
            threads=threads,
            proof_seconds=seconds,
        )


def find_targets(recorder: Recorder, files: Iterable[Path], is_whole: bool) -> list[Target]:
    """`files` are the project's, and `is_whole` says that all of its tests ran."""
    tests: dict[Function, dict[str, Test]] = {}
    for test in recorder.passing_tests():
        for function, _ in test.launches:
            tests.setdefault(function, {})[test.name] = test
    functions = sorted(tests)
    return [
        Target(*names, function, list(tests[function].values()))
        for names, function in zip(
            name_among_all(functions, files, is_whole), functions, strict=True
        )
    ]


def _rerun_costs(tests: list[Test]) -> dict[Test, float]:
    """A first run may also start CUDA, import or tune. So no test is taken to cost more than
    another case of the same test function whose launches are larger."""
    least: dict[str, float] = {}
    costs = {}
    for test in sorted(tests, key=lambda test: (-test.size, test.cost)):
        costs[test] = least[test.family] = min(test.cost, least.get(test.family, test.cost))
    return costs


class Study:
    def __init__(self, target: Target, options: library.StudyOptions, scope: Scope) -> None:
        self.name = target.name
        self.function = target.function
        self.tests = target.tests
        self._options = options
        self._scope = scope
        self._kernels = target.kernels()
        self.specialisations = len(self._kernels)
        other_name = target.other_name and encode(target.other_name)
        self.handle = library.call("study_open", options, scope.handle, other_name)

    def uses(self, position: int) -> list[library.Use]:
        """`position` is this study's in the schedule."""
        costs = _rerun_costs(self.tests)
        return [
            library.Use(position, index, self._kernels.index(kernel), count, test.size, costs[test])
            for index, test in enumerate(self.tests)
            for (function, kernel), count in test.launches.items()
            if function == self.function
        ]

    def chain(self, index: int) -> list[Test]:
        """Where earlier tests launched the function on an array that this test then gives it, they
        run first, so that the array holds what the mutant left there and not the original."""
        test = self.tests[index]
        shared = self._shared_arrays(test)
        earlier = [
            each
            for each in self.tests[:index]
            if any((self.function, address, each.name) in each.allocations for address in shared)
        ]
        # A shared fixture launches in the test that set it up, on the arrays as they were then.
        setters = {name for _, address, name in test.allocations if address in shared}
        recent = earlier[-MOST_EARLIER_TESTS:]
        return [*(each for each in earlier if each in recent or each.name in setters), test]

    def _shared_arrays(self, test: Test) -> set[int]:
        """The addresses of those that earlier tests had changed."""
        given = {address for function, address, _ in test.allocations if function == self.function}
        return given & set(test.routes)

    def script(self, tests: list[Test]) -> Script:
        """Of a chain."""
        test, function = tests[-1], self.function
        return Script(
            function,
            [Start(each.name, each.generators, each.arrays) for each in tests],
            {test.routes[address] for address in self._shared_arrays(test)},
            {digest for each in tests for owner, digest in each.digests if owner == function},
            test.tunings,
            {
                (e.function, e.given)
                for each in tests
                for e in each.effects
                if e.function != function
            },
            sum(n for each in tests for (f, _), n in each.launches.items() if f != function),
        )

    def _sites(self) -> list[library.Site]:
        count = library.call("study_site_count", self.handle)
        return [library.call("study_site", self.handle, index) for index in range(count)]

    def survivors(self) -> dict[bytes, int]:
        """The key of each one's site, and its index."""
        sites = enumerate(self._sites())
        return {site.key: i for i, site in sites if library.call("study_survives", self.handle, i)}

    def leaning_on_constants(self) -> dict[bytes, int]:
        """Likewise, of the mutants that are equivalent only for the tests' constants."""
        sites, leans = enumerate(self._sites()), "study_leans_on_constants"
        return {site.key: i for i, site in sites if library.call(leans, self.handle, i)}

    def live(self) -> dict[bytes, int]:
        return {site.key: i for i, site in enumerate(self._sites()) if site.is_live}

    def id_of(self, site: int) -> str:
        return library.decode(library.call("study_site", self.handle, site).id)

    def propose(self, evidence: Evidence, sites: list[int], deadline: float) -> Proposal:
        """A contract for the survivors at those sites."""
        self._options.proof_seconds = library.seconds_until(deadline)
        found: list[Proposal] = []
        ids = list(map(self.id_of, sites))
        interruptible.run(
            lambda: found.append(propose(self.handle, self._options, evidence, ids)),
            self._scope.stop,
        )
        return found[0]

    def launches_mutant(self, test: Test, site: int) -> bool:
        return any(
            library.call("study_has_mutant", self.handle, site, self._kernels.index(kernel))
            for function, kernel in test.launches
            if function == self.function
        )

    def close(self) -> None:
        library.call("study_destroy", self.handle)
