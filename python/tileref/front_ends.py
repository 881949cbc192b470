"""The languages whose launches the plugin catches. Each is optional."""

import importlib.util
from collections.abc import Callable
from typing import Any

import pytest

from tileref.launcher import Launcher


def _has_cutile() -> bool:
    return bool(importlib.util.find_spec("cuda") and importlib.util.find_spec("cuda.tile"))


def check() -> None:
    """Raises RuntimeError if the plugin cannot work with what is installed."""
    if _has_cutile():
        from tileref.cutile import release

        release.check()
    elif not importlib.util.find_spec("triton"):
        raise RuntimeError("neither cuda-tile nor Triton is installed")


def install(
    patches: pytest.MonkeyPatch, launcher: Launcher, note_definition: Callable[[Any], None]
) -> None:
    """`note_definition` hears of each Python function that is made a kernel."""
    if _has_cutile():
        from tileref.cutile import launch

        launch.install(patches, launcher, note_definition)
