"""What the pytest run and its workers say to each other."""

import os
from collections.abc import Hashable
from dataclasses import dataclass, field
from pathlib import Path

from tileref.call import Function, Problem, Scalars, Signature
from tileref.library import Log, Terms
from tileref.record import Given
from tileref.state import Route, Saved


@dataclass(frozen=True)
class Start:
    """A test, and the state that it had in the ordinary run."""

    test: str
    generators: dict[Hashable, Saved]  # at each stage
    arrays: Saved


@dataclass(frozen=True)
class Script:
    """How to repeat a test for one function. Earlier tests may have to run first."""

    function: Function
    starts: list[Start]  # the last one judges
    handed_on: set[Route]  # the arrays that each of them leaves to the next
    digests: set[Hashable]  # of the function's launches in the ordinary run
    tunings: dict[Problem, int]  # the configurations that the autotuner chose there
    others: set[tuple[Function, Given]]  # what other functions were given there
    other_launches: int


@dataclass(frozen=True)
class Request:
    script: Script
    site: bytes | None  # None for a control
    replays: list[Log]  # one for each mutant that a control also launches
    examines: bool
    terms: Terms
    exports: dict[Signature, Path]  # so that a worker need not make them again
    first_scalars: Scalars


@dataclass(frozen=True)
class Gpus:
    """Those that the ordinary run used, for a worker to start CUDA on. It sends no reply."""

    ordinals: list[int]
    numbering: list[str | None]  # what their ordinals depend on
    compiler: str | None

    @staticmethod
    def numbering_here() -> list[str | None]:
        return [os.environ.get(name) for name in ("CUDA_VISIBLE_DEVICES", "CUDA_DEVICE_ORDER")]


@dataclass
class Reply:
    passed: bool = False
    failure: str | None = None  # why the test failed
    trouble: str | None = None  # why the run says nothing of the mutant
    is_last: bool = False  # the worker can do no more
    log: Log = field(default_factory=Log)
    replays: list[Log] = field(default_factory=list)  # the request's, as the run left them
