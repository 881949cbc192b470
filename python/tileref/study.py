"""The library's study of one kernel function, tied to the tests that launch it."""

from collections import Counter
from ctypes import c_char_p, c_void_p
from dataclasses import dataclass
from pathlib import Path

from tileref import library
from tileref.cutile import Function
from tileref.library import encode
from tileref.protocol import Script, Start
from tileref.record import Test
from tileref.recorder import Recorder

MOST_EARLIER_TESTS = 4  # in one rerun


@dataclass(frozen=True)
class Settings:
    root: Path
    waivers: list[tuple[str, str]]
    waiver_file: Path | None
    threads: int


@dataclass(frozen=True)
class Target:
    """A kernel function, the name that starts its mutants' ids, and the tests that judge them."""

    name: str
    function: Function
    tests: list[Test]

    def kernels(self) -> list[int]:
        return list(
            {k: None for test in self.tests for f, k in test.launches if f == self.function}
        )

    def options(self, settings: Settings, seconds: float) -> library.StudyOptions:
        """`seconds` limits the search for proofs."""
        function = self.function
        waivers = [library.Waiver(*map(encode, waiver)) for waiver in settings.waivers]
        return library.StudyOptions(
            *(encode(self.name), encode(function.file), function.line, encode(settings.root)),
            *library.array(c_void_p, self.kernels()),
            *library.array(c_char_p, [encode(test.name) for test in self.tests]),
            *library.array(library.Waiver, waivers),
            encode(settings.waiver_file) if settings.waiver_file else None,
            *(settings.threads, seconds),
        )


def name_functions(functions: list[Function]) -> list[str]:
    """A name that several share gets its file's too, and then a number."""
    counts = Counter(function.name for function in functions)
    names = [f.name if counts[f.name] == 1 else f"{Path(f.file).stem}.{f.name}" for f in functions]
    earlier = [names[:index].count(name) for index, name in enumerate(names)]
    return [f"{name}.{n + 1}" if n else name for name, n in zip(names, earlier, strict=True)]


def find_targets(recorder: Recorder) -> list[Target]:
    tests: dict[Function, dict[str, Test]] = {}
    for test in recorder.passing_tests():
        for function, _ in test.launches:
            tests.setdefault(function, {})[test.name] = test
    functions = sorted(tests)
    return [
        Target(name, function, list(tests[function].values()))
        for name, function in zip(name_functions(functions), functions, strict=True)
    ]


class Study:
    def __init__(self, target: Target, settings: Settings, seconds: float) -> None:
        self.function = target.function
        self.tests = target.tests
        self._kernels = target.kernels()
        self.handle = library.call("study_create", target.options(settings, seconds))

    def uses(self, position: int) -> list[library.Use]:
        """`position` is this study's in the schedule."""
        return [
            library.Use(position, index, self._kernels.index(kernel), count, test.size, test.cost)
            for index, test in enumerate(self.tests)
            for (function, kernel), count in test.launches.items()
            if function == self.function
        ]

    def chain(self, index: int) -> list[Test]:
        """Where earlier tests launched the function on an array that this test then gives it, they
        run first, so that the array holds what the mutant left there and not the original."""
        shared = self._shared_arrays(self.tests[index])
        earlier = [each for each in self.tests[:index] if shared & each.allocations]
        return [*earlier[-MOST_EARLIER_TESTS:], self.tests[index]]

    def _shared_arrays(self, test: Test) -> set[tuple[Function, int]]:
        return {(self.function, address) for address in test.routes} & test.allocations

    def script(self, index: int) -> Script:
        test, tests, function = self.tests[index], self.chain(index), self.function
        return Script(
            function,
            [Start(each.name, each.generators, each.arrays) for each in tests],
            {test.routes[address] for _, address in self._shared_arrays(test)},
            {digest for each in tests for owner, digest in each.digests if owner == function},
        )

    def takes_waiver(self, mutant: str) -> bool:
        return bool(library.call("study_takes_waiver", self.handle, encode(mutant)))

    def close(self) -> None:
        library.call("study_destroy", self.handle)
