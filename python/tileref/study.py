"""The library's study of one kernel function, tied to the tests that launch it."""

from ctypes import c_char_p, c_void_p
from dataclasses import dataclass
from pathlib import Path

from tileref import library
from tileref.cutile import Function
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
        self.function = function
        self.tests = tests
        self._kernels = kernels = list(
            {k: None for test in tests for f, k in test.launches if f == function}
        )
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

    def uses(self, position: int) -> list[library.Use]:
        """`position` is this study's in the schedule."""
        return [
            library.Use(position, index, self._kernels.index(kernel), count, test.size, test.cost)
            for index, test in enumerate(self.tests)
            for (function, kernel), count in test.launches.items()
            if function == self.function
        ]

    def close(self) -> None:
        library.call("study_destroy", self.handle)
