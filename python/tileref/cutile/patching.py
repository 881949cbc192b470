"""Replaces a function wherever it has been imported."""

import sys
from collections.abc import Sequence
from types import ModuleType

import pytest


def replace_everywhere(
    patches: pytest.MonkeyPatch, originals: Sequence[object], stand_in: object
) -> None:
    """In every module that has one: its own, and any that was loaded before the plugin."""
    wanted = set(map(id, originals))
    for module in list(sys.modules.values()):
        if issubclass(type(module), ModuleType):
            # Asking a lazy module for its names in the usual way would load it.
            names = object.__getattribute__(module, "__dict__")
            for name, value in list(names.items()):
                if id(value) in wanted:
                    patches.setitem(names, name, stand_in)
