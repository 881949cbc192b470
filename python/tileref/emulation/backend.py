"""`--tileref-backend`: whether PyTorch gets the real GPU or an emulated one."""

import contextlib
import sys
import warnings
from argparse import Namespace
from collections.abc import Generator
from typing import Any

import pytest

from tileref import library
from tileref.emulation import libraries
from tileref.emulation.architectures import ARCHITECTURES
from tileref.imports import when_imported
from tileref.launcher import Launcher

OLDEST_TORCH = "2.9"


class Backend:
    """A plugin of the run that the user started, and of each worker."""

    def __init__(self, options: Namespace, launcher: Launcher) -> None:
        self._choice = options.tileref_backend
        self._properties = ARCHITECTURES[options.tileref_arch]
        self._launcher = launcher
        self._patches = pytest.MonkeyPatch()
        self._exits = contextlib.ExitStack()
        self._exits.callback(self._patches.undo)
        if self._choice == "cpu":
            self._patches.setenv("CUDA_VISIBLE_DEVICES", "")
        when_imported("torch", self._emulate_if_needed)

    def close(self) -> None:
        self._exits.close()

    def _emulate_if_needed(self, torch: Any) -> None:
        # Unlike is_available, a count does not start CUDA: a conftest.py may still choose a GPU.
        if self._launcher.is_emulating or self._choice == "cuda":
            return
        if self._choice == "auto" and torch.cuda.device_count():
            return
        if torch.__version__ < OLDEST_TORCH:  # it compares as a version, not as text
            message = f"tileref needs PyTorch {OLDEST_TORCH} to emulate a GPU"
            warnings.warn(f"{message}, and this is {torch.__version__}", stacklevel=1)
            return
        from tileref.emulation import calls, compilers, gradients, operators, torch_cuda

        self._launcher.is_emulating = True
        torch_cuda.install(self._patches, self._properties)
        for part in (calls, compilers, gradients, operators):
            part.install(self._patches)
        libraries.install(self._patches, self._properties)
        self._exits.enter_context(calls.emulating())

    @pytest.hookimpl(tryfirst=True)
    def pytest_sessionstart(self) -> None:
        """By now a conftest.py has hidden the GPUs, or chosen one, if it is going to."""
        if self._choice == "cuda":
            try:
                self._launcher.open_device(0)
            except (library.LibraryError, OSError) as error:
                raise pytest.UsageError(f"--tileref-backend=cuda: no usable GPU: {error}") from None
        elif "torch" in sys.modules:
            self._emulate_if_needed(sys.modules["torch"])

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_makereport(
        self, call: pytest.CallInfo[None]
    ) -> Generator[None, pytest.TestReport, pytest.TestReport]:
        if call.excinfo and self._choice != "cuda":
            libraries.skip_if_gpu_was_missed(call.excinfo.value)
        return (yield)

    def pytest_terminal_summary(self, terminalreporter: pytest.TerminalReporter) -> None:
        if self._launcher.is_emulating and sys.modules[f"{__package__}.placement"].usage.total:
            terminalreporter.line(
                f"tileref: CUDA tensors were emulated on the CPU, as on {self._properties.arch}"
            )
        if self._launcher.untimed:
            terminalreporter.line(
                "tileref: the autotuner timed nothing, and took the first valid configuration of "
                + ", ".join(self._launcher.untimed)
            )
