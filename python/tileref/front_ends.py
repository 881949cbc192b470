"""The languages whose launches the plugin catches. Each is optional."""

import importlib.util
import sys
import warnings
from collections.abc import Callable
from typing import Any

import pytest

from tileref.imports import when_imported
from tileref.launcher import Launcher
from tileref.triton import OLDEST, is_supported


def _has_cutile() -> bool:
    return bool(importlib.util.find_spec("cuda") and importlib.util.find_spec("cuda.tile"))


def check() -> None:
    """Raises RuntimeError if the plugin cannot work with what is installed."""
    if _has_cutile():
        from tileref.cutile import release

        release.check()
    elif not importlib.util.find_spec("triton"):
        raise RuntimeError("neither cuda-tile nor Triton is installed")
    if (knobs := sys.modules.get("triton.knobs")) and knobs.runtime.interpret:
        raise RuntimeError("Triton was imported with TRITON_INTERPRET before the plugin: unset it")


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
        elif not _has_cutile():
            message = "tileref needs Triton {}.{} to see a launch".format(*OLDEST)
            warnings.warn(f"{message}, and this is {triton.__version__}", stacklevel=1)

    def keep_jit(knobs: Any) -> None:
        """Triton's own interpreter would hide every launch. Its library's functions are given to
        that as they are imported, so this cannot wait for the whole of Triton."""
        if is_supported(sys.modules["triton"]):
            patches.setitem(vars(knobs.runtime), "interpret", False)

    when_imported("triton.knobs", keep_jit)
    when_imported("triton", install_triton)
