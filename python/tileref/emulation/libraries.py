"""Libraries that only a real GPU serves. A test that needs one is skipped, with its name."""

import functools
import re
from typing import Any

import pytest

from tileref.emulation.architectures import Properties
from tileref.imports import when_imported
from tileref.launcher import UnsupportedError
from tileref.triton import is_supported

# What each says when it finds no driver or no device: the error's module, type and text.
MISSED_GPU = {
    "CuPy": r"cupy\S*\.CUDA\w+Error: (cudaError(NoDevice|InsufficientDriver)|CUDA_ERROR_NO_DEVICE)",
    "NCCL": r"builtins\.\w+: (Distributed package doesn't have NCCL|ProcessGroupNCCL is only)",
    "Numba": r"numba\S*\.CudaSupportError: ",
    "A constructor in torch.cuda": r"builtins\.TypeError: type torch\.cuda\.\w+ not available",
    "torch.compile with CUDA": r"torch\._dynamo\S*: (?s:.*)not linked with support for cuda",
    "A spawned process": r"torch\S*\.ProcessRaisedException: (?s:.*)"
    "(not compiled with CUDA|Found no NVIDIA driver|No CUDA GPUs are available|doesn't have NCCL)",
    "Triton": r"builtins\.RuntimeError: 0 active drivers",
}


def skip_if_gpu_was_missed(error: BaseException) -> None:
    """Takes the error that ended a test. One that the test or the library caught skips nothing."""
    kind = type(error)
    text = f"{kind.__module__}.{kind.__name__}: {error.args[0] if error.args else ''}"
    for name, pattern in MISSED_GPU.items():
        if re.match(pattern, text):
            UnsupportedError(f"{name} needs a real GPU")


def install(patches: pytest.MonkeyPatch, properties: Properties) -> None:
    def emulate_or_refuse(triton: Any) -> None:
        if is_supported(triton):
            from tileref.triton import driver

            driver.install(patches, properties)
            return
        for kind in (triton.runtime.JITFunction, triton.runtime.Autotuner):
            patches.setattr(kind, "run", _refusing(kind.run))
        # It would take PyTorch's word for a GPU, and then look for the driver.
        if backend := triton.backends.backends.get("nvidia"):
            patches.setattr(backend.driver, "is_active", staticmethod(lambda: False))

    patches.setenv("TORCHINDUCTOR_TRITON_DISABLE_DEVICE_DETECTION", "1")
    when_imported("triton", emulate_or_refuse)


def _refusing(run: Any) -> Any:
    from tileref.emulation import placement

    @functools.wraps(run)
    def refuse(kernel: Any, /, *given: Any, **options: Any) -> Any:
        if placement.any_on_gpu(given, options):
            name = getattr(kernel, "base_fn", kernel).__name__
            raise UnsupportedError(f"the Triton kernel {name} needs a real GPU, or Triton 3.6")
        return run(kernel, *given, **options)

    return refuse
