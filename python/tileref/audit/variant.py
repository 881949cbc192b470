"""One case of a test, and the changes that make another of it."""

import math
from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from tileref.audit.messages import MOST_BYTES, Array
from tileref.audit.sites import TOLERANCES, Kind, Site
from tileref.audit.template import Template
from tileref.record import Test


@dataclass(eq=False)
class Base:
    """A case that passed in the ordinary run."""

    test: Test
    template: Template
    parameters: dict[str, Any]  # those that the template may change
    tested: dict[Site, set[float]]  # all that the cases of the test give each of their numbers
    # Not on a GPU, where a reference that is given one may fail a device assertion.
    takes_negative_indices: bool
    # A probe finds the rest. It lacks the sites that the case does not reach.
    numbers: dict[Site, float] = field(default_factory=dict)
    arrays: dict[Site, Array] = field(default_factory=dict)
    defects: set[Hashable] | None = None  # that the case itself shows, and so a variant may too
    effort: float = math.inf  # of the case itself
    largest_input: float = 0  # likewise
    seeds: list[str] = field(default_factory=list)  # statements that fix its random data
    most_bytes: int = MOST_BYTES  # that a variant may launch, or else twice what the case does


class Change(NamedTuple):
    """What is tried, kept and dropped as one."""

    word: str  # for the id of the new case
    # A number, or for an array an expression with {} for the user's own. Empty for an input.
    texts: tuple[tuple[Site, str], ...]

    @staticmethod
    def of(word: str, texts: Mapping[Site, str]) -> "Change":
        return Change(word, tuple(sorted(texts.items())))

    def has(self, *kinds: Kind) -> bool:
        return any(site.kind in kinds for site, _ in self.texts)


@dataclass(frozen=True)
class Variant:
    base: Base
    changes: tuple[Change, ...] = ()
    poisons: bool = False  # `empty` arrays hold NaN, and not zero; no patch can say that

    @property
    def texts(self) -> dict[Site, str]:
        return {site: text for change in self.changes for site, text in change.texts}

    def plus(self, change: Change) -> "Variant":
        """It takes the place of any change to the same sites."""
        sites = dict(change.texts)
        others = self.minus(c for c in self.changes if any(s in sites for s, _ in c.texts))
        return replace(self, changes=(*others.changes, change) if sites else self.changes)

    def loosened(self) -> "Variant":
        """With the user's own tolerances."""
        return self.minus(change for change in self.changes if change.has(*TOLERANCES))

    def minus(self, changes: Iterable[Change]) -> "Variant":
        dropped = set(changes)
        return replace(self, changes=tuple(c for c in self.changes if c not in dropped))
