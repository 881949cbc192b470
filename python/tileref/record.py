"""What the ordinary run saw of each test."""

from collections import Counter
from collections.abc import Hashable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from tileref.call import Function, Problem
from tileref.state import Route, Saved

END = "end"  # the stage at which a test has finished

Digest = tuple[int, str]  # of what a kernel reads, and its constants
Given = tuple[Digest, int]  # with the digest of the rest of its memory


class Effect(NamedTuple):
    """What one launch did."""

    function: Function
    given: Given
    left: int  # the digest of that memory afterwards


@dataclass(eq=False)
class Span:
    """A test, or one setting up of a fixture."""

    launches: Counter[tuple[Function, int]] = field(default_factory=Counter)  # of each kernel
    digests: set[tuple[Function, Hashable]] = field(default_factory=set)
    effects: list[Effect] = field(default_factory=list)  # some launches may have none
    # The address of each allocation that a function was given, and the test that was then running.
    allocations: set[tuple[Function, int, str]] = field(default_factory=set)
    generators: dict[Hashable, Saved] = field(default_factory=dict)  # at each stage
    cost: float = 0  # in seconds
    size: int = 0  # of the arrays in all its launches, in bytes
    fixtures: list["Span"] = field(default_factory=list)  # that it asked for

    def _with_fixtures(self, seen: set["Span"]) -> Iterator["Span"]:
        for fixture in self.fixtures:
            if fixture not in seen:
                seen.add(fixture)
                yield fixture
                yield from fixture._with_fixtures(seen)

    def absorb_fixtures(self) -> None:
        """A shared fixture launches once, but runs again for each test that is rerun."""
        for fixture in self._with_fixtures({self}):
            self.launches += fixture.launches
            self.digests |= fixture.digests
            self.effects += fixture.effects
            self.allocations |= fixture.allocations
            self.generators |= fixture.generators
            self.cost += fixture.cost
            self.size += fixture.size
        self.fixtures = []


@dataclass(eq=False)
class Test(Span):
    __test__ = False
    name: str = ""
    file: Path = field(default_factory=Path)
    tunings: dict[Problem, int] = field(default_factory=dict)  # all that were made by its end
    has_passed: bool = False
    has_failed: bool = False
    arrays: Saved = field(default_factory=dict)  # of modules, as earlier tests left them
    routes: dict[int, Route] = field(default_factory=dict)  # to those, from their addresses

    @property
    def passes(self) -> bool:
        return self.has_passed and not self.has_failed

    @property
    def family(self) -> str:
        """What the cases of one test function have in common."""
        return self.name.partition("[")[0]

    def drawn_from(self) -> Iterator[tuple[Hashable, Route, bytes]]:
        """The states of the generators that have moved on by the end of the test."""
        for stage, states in self.generators.items():
            for route, state in states.items():
                if self.generators[END].get(route) != state:
                    yield stage, route, state
