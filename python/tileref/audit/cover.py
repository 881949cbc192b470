"""Greedy set cover."""

from collections.abc import Hashable, Mapping
from typing import TypeVar

Choice = TypeVar("Choice", bound=Hashable)
Element = TypeVar("Element")


def cover(sets: Mapping[Choice, set[Element]]) -> dict[Choice, set[Element]]:
    """Keeps taking the choice that adds the most, or the first of those that add as many, and then
    drops any that later ones made needless. Each element goes to the first that has it."""
    left: set[Element] = set().union(*sets.values())
    picked = []
    while left:
        picked.append(max(sets, key=lambda choice: len(sets[choice] & left)))
        left -= sets[picked[-1]]
    for choice in list(picked):
        if sets[choice] <= set().union(*(sets[other] for other in picked if other != choice)):
            picked.remove(choice)
    shares: dict[Choice, set[Element]] = {}
    for choice in picked:
        shares[choice] = sets[choice].difference(*shares.values())
    return shares
