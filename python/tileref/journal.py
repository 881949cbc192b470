"""Undoes what a mutant wrote to arrays that outlast its test, such as a module's constants.

A control notices damage that makes a test fail. It cannot notice damage that makes it blind.
"""

import weakref
from typing import Any

from tileref.arrays import View


class Journal:
    def __init__(self) -> None:
        self._copies: dict[int, tuple[weakref.ref[Any], Any]] = {}

    def note(self, views: list[View]) -> None:
        """Copies each allocation that a mutant is about to see for the first time."""
        self._copies = {key: kept for key, kept in self._copies.items() if kept[0]() is not None}
        for view in views:
            # PyTorch's storages are cloned; NumPy's and CuPy's arrays are copied.
            copy = getattr(view.owner, "clone", None) or getattr(view.owner, "copy", None)
            if copy and not view.is_read_only and id(view.owner) not in self._copies:
                self._copies[id(view.owner)] = weakref.ref(view.owner), copy()

    def restore(self) -> None:
        for reference, copy in self._copies.values():
            owner = reference()
            if owner is None:
                continue
            if not hasattr(owner, "copy_"):
                owner[...] = copy.reshape(owner.shape)
            elif owner.size() == copy.size():
                owner.copy_(copy)
        self._copies.clear()
