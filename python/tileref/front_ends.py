"""The languages whose launches the plugin catches. Each is optional."""

import importlib.util
import sys
from collections.abc import Callable
from typing import Any

import pytest

from tileref.imports import when_imported
from tileref.launcher import Launcher
from tileref.triton import is_supported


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
    patches: pytest.MonkeyPatch, launcher: Launcher, note_definition: Callable[[Any, bool], None]
) -> None:
    """`note_definition` hears of each Python function that is made a kernel, and whether it may
    also run where no launch is caught."""
    if _has_cutile():
        from tileref.cutile import launch

        launch.install(patches, launcher, note_definition)

    def install_triton(triton: Any) -> None:
        if is_supported(triton):
            from tileref.triton import launch

            launch.install(patches, launcher, note_definition)

    def ignore_interpreter(knobs: Any) -> None:
        """With TRITON_INTERPRET=1, `triton.jit` makes kernels whose launches are not caught."""
        if is_supported(sys.modules["triton"]):
            patches.setitem(vars(knobs.runtime), "interpret", False)  # the variable stays

    when_imported("triton.knobs", ignore_interpreter)  # before Triton defines its own functions
    when_imported("triton", install_triton)
