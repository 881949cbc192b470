"""Undoes what launches wrote to arrays that outlast a rerun, wherever those are kept.

A mutant may damage an input there, and the original leaves the right answer in an output.
"""

import weakref
from typing import Any

from tileref.arrays import View


class Journal:
    def __init__(self) -> None:
        self._copies: dict[int, tuple[weakref.ref[Any], Any]] = {}

    def note(self, views: list[View]) -> None:
        """Copies each allocation that a kernel is about to see for the first time."""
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
