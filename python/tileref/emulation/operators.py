"""Custom operators with kernels in Python, as `torch.library` registers them.

The dispatcher sees only CPU tensors. So the CPU's entry for such an operator chooses between the
kernel for the CPU and the one for CUDA.
"""

import functools
import warnings
from collections.abc import Callable
from typing import Any

import pytest
import torch

from tileref.emulation import calls, placement

Kernel = Callable[..., Any]

FOR_ANY_DEVICE = ("", "CompositeExplicitAutograd", "CompositeImplicitAutograd")


def install(patches: pytest.MonkeyPatch) -> None:
    register = torch.library.Library.impl
    kernels: dict[str, dict[str, Kernel]] = {}  # by operator, then device or ""

    @functools.wraps(register)
    def impl(
        library: Any, op_name: Any, fn: Kernel, dispatch_key: str = "", **options: Any
    ) -> None:
        key = dispatch_key or library.dispatch_key
        is_other = key not in ("CPU", "CUDA", *FOR_ANY_DEVICE)
        if is_other or library.ns == "aten" or fn is torch.library.fallthrough_kernel:
            register(library, op_name, fn, dispatch_key, **options)
            return
        name = op_name if isinstance(op_name, str) else op_name.name()
        name = f"{library.ns}::{name.rpartition('::')[2]}"
        choices = kernels.setdefault(name, {})
        fn = choices["" if key in FOR_ANY_DEVICE else key] = _emulated(fn)
        if key != "CPU":
            register(library, op_name, fn, dispatch_key, **options)
        if key == "CPU" or (key == "CUDA" and not _has_cpu_kernel(name)):
            chooser = _choosing(name, choices)
            with warnings.catch_warnings(action="ignore"):  # that a kernel is overridden
                register(library, op_name, chooser, "CPU", **options | {"allow_override": True})

    patches.setattr(torch.library.Library, "impl", impl)


def _has_cpu_kernel(name: str) -> bool:
    core = torch._C
    return bool(
        core._dispatch_has_kernel(name) and core._dispatch_has_kernel_for_dispatch_key(name, "CPU")
    )


def _emulated(kernel: Kernel) -> Kernel:
    @functools.wraps(kernel)
    def run(*given: Any, **options: Any) -> Any:
        __tracebackhide__ = True
        if not placement.any_on_gpu(given, options):
            return kernel(*given, **options)
        with calls.emulating():
            return kernel(*given, **options)

    return run


def _choosing(name: str, choices: dict[str, Kernel]) -> Kernel:
    def run(*given: Any, **options: Any) -> Any:
        __tracebackhide__ = True
        key = "CUDA" if placement.any_on_gpu(given, options) else "CPU"
        if not (kernel := choices.get(key) or choices.get("")):
            raise NotImplementedError(f"the operator {name} has no kernel for {key} tensors")
        return kernel(*given, **options)

    return run
