"""What stands in for `cuda.tile.launch`."""

import os
import sys
import tempfile
import threading
from abc import ABC, abstractmethod
from argparse import Namespace
from collections.abc import Generator, Hashable, Sequence
from ctypes import c_char_p, c_uint64
from pathlib import Path
from typing import Any

import cuda.tile as ct
import pytest

from tileref import arguments, cutile, library, torch_cuda
from tileref.cutile import Call
from tileref.imports import when_imported
from tileref.library import Outcome


class KernelError(RuntimeError):
    """A kernel faulted, failed an assertion or would not end."""


class Launcher(ABC):
    """Owns the library's kernels and devices. A subclass says what a launch does."""

    def __init__(self, options: Namespace, folder: Path | None = None) -> None:
        self.cutile_launch = ct.launch
        self.devices: dict[int, int] = {}
        # A mutant that freezes a scalar must be the same in every specialisation and process.
        self.first_scalars: cutile.Scalars = {}
        self.is_tearing_down = False
        self._mutators = [library.encode(glob) for glob in options.tileref_mutator]
        self._pins = ", ".join(options.tileref_pin).encode()
        self._kernels: dict[Hashable, int] = {}
        self._folder = tempfile.TemporaryDirectory(prefix="tileref-", dir=folder)
        self._lock = threading.RLock()  # autograd launches from threads of its own
        self._patches = pytest.MonkeyPatch()
        cutile.replace_launch(self._patches, self)
        torch_cuda.install(self._patches)
        when_imported("torch._dynamo", self._keep_uncompiled)

    @property
    def folder(self) -> Path:
        return Path(self._folder.name)

    def close(self) -> None:
        self._patches.undo()
        for kernel in self._kernels.values():
            library.call("kernel_close", kernel)
        for device in self.devices.values():
            library.call("device_close", device)
        self._kernels.clear()
        self.devices.clear()
        self._folder.cleanup()

    def __call__(self, /, *given: Any, **options: Any) -> None:
        __tracebackhide__ = True
        try:
            arguments.check(*given, **options)
        except Exception as refusal:
            if arguments.is_on_host((given, *options.values())):
                raise
            cause = str(refusal)
        else:
            stream, grid, kernel, values = given
            with self._lock:
                return self.launch(stream, grid, kernel, values, options)
        # On a GPU cuTile has the last word, since a later release may take more.
        self.cutile_launch(*given, **options)
        self.leave_out(given[2], cause)

    def _keep_uncompiled(self, dynamo: Any) -> None:
        """torch.compile cannot see into cuTile's own launch, and must not trace this one."""
        self._patches.setattr(Launcher, "__call__", dynamo.disable(Launcher.__call__))

    def leave_out(self, kernel: Any, cause: str) -> None:  # noqa: B027
        """Hears of a launch that cuTile ran, and the plugin could not read."""

    @abstractmethod
    def launch(
        self, stream: object, grid: Sequence[int], kernel: Any, values: Any, options: dict[str, Any]
    ) -> None: ...

    def prepare(self, call: Call) -> tuple[int, library.Launch]:
        device = None if call.gpu is None else self._device(call.gpu)
        launch = call.launch(device)
        key = call.specialisation()
        if key not in self._kernels:
            arch = library.call("device_arch", device).decode() if device else None
            arch = arch or cutile.INTERPRETER_ARCH
            path = self.folder / f"{len(self._kernels)}.tileirbc"
            path.write_bytes(call.export(arch))
            mutators = library.array(c_char_p, self._mutators)
            options = library.KernelOptions(
                library.encode(path), call.opt_level(arch), *mutators, self._pins
            )
            first = call.first_launch(device, self.first_scalars)
            self._kernels[key] = library.call("kernel_open", options, first)
        return self._kernels[key], launch

    def digest(self, kernel: int, launch: library.Launch, values: Any) -> Hashable:
        """Of what the original is given, its constants included."""
        digest = c_uint64()
        library.call("kernel_digest", kernel, launch, digest)
        constants = [
            value for value in arguments.leaves(values) if isinstance(value, int | float | str)
        ]
        return digest.value, repr(constants)

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_teardown(self) -> Generator[None, object, object]:
        """Shared fixtures end after every rerun, so these launches are not the ordinary run's."""
        self.is_tearing_down = True
        try:
            return (yield)
        finally:
            self.is_tearing_down = False

    def run(
        self,
        kernel: int,
        launch: library.Launch,
        site: bytes | None = None,
        examines: bool = False,
        log: library.Log | None = None,
    ) -> Outcome:
        """Raises KernelError unless the kernel finishes."""
        __tracebackhide__ = True
        outcome = Outcome()
        library.call(
            "kernel_substitute", kernel, site, examines, launch, log or library.Log(), outcome
        )
        sys.stdout.write(library.decode(outcome.printed))
        if outcome.ending != Outcome.FINISHED:
            raise KernelError(library.decode(outcome.evidence))
        return outcome

    def _device(self, ordinal: int) -> int:
        if ordinal not in self.devices:
            if "TILEREF_TILEIRAS" not in os.environ:
                self._patches.setenv("TILEREF_TILEIRAS", cutile.compiler_path())
            folder = library.call("cache_folder")
            cache = library.take_text(folder) if folder else None
            self.devices[ordinal] = library.call("device_open", ordinal, cache)
        return self.devices[ordinal]
