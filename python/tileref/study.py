"""The library's study of one kernel function, tied to the tests that launch it."""

from ctypes import c_char_p, c_void_p
from dataclasses import dataclass
from pathlib import Path

from tileref import library
from tileref.cutile import Function
from tileref.jury import Mutant
from tileref.library import encode
from tileref.recorder import Test


@dataclass(frozen=True)
class Settings:
    root: Path
    waivers: list[tuple[str, str]]
    waiver_file: Path | None
    threads: int


class Study:
    def __init__(
        self, name: str, function: Function, tests: list[Test], settings: Settings, seconds: float
    ) -> None:
        """`seconds` limits the search for proofs."""
        self._tests = tests
        kernels = list({k: None for test in tests for f, k in test.launches if f == function})
        waivers = [library.Waiver(*map(encode, waiver)) for waiver in settings.waivers]
        options = library.StudyOptions(
            *(encode(name), encode(function.file), function.line, encode(settings.root)),
            *library.array(c_void_p, kernels),
            *library.array(c_char_p, [encode(test.name) for test in tests]),
            *library.array(library.Waiver, waivers),
            encode(settings.waiver_file) if settings.waiver_file else None,
            *(settings.threads, seconds),
        )
        self.handle = library.call("study_create", options)
        self.mutants: dict[int, Mutant] = {}
        cheapest_first = sorted(tests, key=lambda test: test.cost)
        count = library.call("study_site_count", self.handle)
        sites = {index: library.call("study_site", self.handle, index) for index in range(count)}
        for index, site in sorted(sites.items(), key=lambda item: -item[1].rank):
            if not site.is_live:
                continue
            changed = {
                (function, kernel)
                for position, kernel in enumerate(kernels)
                if library.call("study_has_mutant", self.handle, index, position)
            }
            judges = [test for test in cheapest_first if not changed.isdisjoint(test.launches)]
            self.mutants[index] = Mutant(function, site.key, judges)

    def record_verdicts(self) -> None:
        positions = {test.name: position for position, test in enumerate(self._tests)}
        for index, mutant in self.mutants.items():
            verdict = mutant.verdict
            site = self.handle, index
            evidence = encode(verdict.evidence) if verdict.evidence else None
            for test in verdict.passed:
                library.call("study_pass", *site, positions[test.name])
            if verdict.skip:
                library.call("study_skip", *site, encode(verdict.skip), evidence)
            elif verdict.killer:
                killer = positions[verdict.killer.name]
                library.call("study_kill", *site, killer, verdict.ending, evidence)
            else:
                found = [library.Examination.from_buffer_copy(e) for e in verdict.examinations]
                library.call("study_survive", *site, *library.array(library.Examination, found))

    def close(self) -> None:
        library.call("study_destroy", self.handle)
