"""What `torch.cuda` and `torch.accelerator` answer.

Only the functions that reach the driver are replaced. The rest are built on these.
"""

import functools
import sys
from collections.abc import Callable
from typing import Any, NoReturn

import pytest
import torch

from tileref.emulation import generators, streams
from tileref.emulation.architectures import Properties
from tileref.emulation.placement import names_gpu, usage
from tileref.launcher import UnsupportedError

WITHOUT_EFFECT = (
    *("init", "synchronize", "empty_cache", "ipc_collect", "_sleep", "set_sync_debug_mode"),
    *("reset_accumulated_memory_stats", "set_per_process_memory_fraction"),
    *("nvtx.range_push", "nvtx.range_pop", "nvtx.range_start", "nvtx.range_end", "nvtx.mark"),
    *("profiler.start", "profiler.stop"),
)
# The names in `torch.accelerator` that differ from those in `torch.cuda`.
ACCELERATOR_NAMES = {
    "current_device": "current_device_index",
    "set_device": "set_device_index",
    "device": "device_index",
    "mem_get_info": "get_memory_info",
}
SHARED_NAMES = (
    *("is_available", "device_count", "current_stream", "set_stream", "synchronize", "empty_cache"),
    *("memory_stats", "reset_peak_memory_stats", "reset_accumulated_memory_stats"),
)


def install(patches: pytest.MonkeyPatch, properties: Properties) -> None:
    def get_device_properties(device: object = None) -> Properties:
        _check_device(device)
        return properties

    def mem_get_info(device: object = None) -> tuple[int, int]:
        return properties.total_memory - usage.current, properties.total_memory

    functions: dict[str, Callable[..., object]] = {
        "is_available": lambda: True,
        "is_initialized": lambda: True,
        "device_count": lambda: 1,
        "current_device": lambda: 0,
        "set_device": _check_device,
        "_exchange_device": _exchange_device,
        "_maybe_exchange_device": _exchange_device,
        "get_device_properties": get_device_properties,
        "get_arch_list": lambda: [properties.arch],
        "is_bf16_supported": lambda including_emulation=True: True,
        "is_tf32_supported": lambda: True,
        "current_stream": streams.current_stream,
        "default_stream": streams.default_stream,
        "set_stream": streams.set_stream,
        "is_current_stream_capturing": lambda: False,
        "mem_get_info": mem_get_info,
        "memory_stats_as_nested_dict": _memory_statistics,
        "reset_peak_memory_stats": _reset_peak,
        "get_rng_state": lambda device="cuda": generators.default.get_state(),
        "initial_seed": generators.default.initial_seed,
        "graph_pool_handle": _refuse_graph,
        "make_graphed_callables": _refuse_graph,
        "_lazy_init": _refuse_driver,
    } | dict.fromkeys(WITHOUT_EFFECT, lambda *given, **options: None)
    for path, stand_in in functions.items():
        original = functools.reduce(getattr, path.split("."), torch.cuda)
        _replace(patches, original, _named_as(original, stand_in))
    for kind in (streams.Stream, streams.ExternalStream, streams.Event):
        patches.setattr(torch.cuda, kind.__name__, kind)
        patches.setattr(torch.cuda.streams, kind.__name__, kind)
    patches.setattr(torch.cuda.CUDAGraph, "__new__", _refuse_graph)
    patches.setattr(torch.cuda, "default_generators", (generators.default,))
    patches.setattr(torch.Tensor, "record_stream", lambda tensor, stream: None)
    patches.setattr(torch, "Generator", generators.Generator)
    patches.setattr(torch._C, "_cuda_clearCublasWorkspaces", lambda: None, raising=False)
    patches.setattr(torch.backends.cudnn, "is_acceptable", lambda tensor: False)
    if not torch.version.cuda:
        patches.setattr(torch.version, "cuda", "13.0")
    _install_accelerator(patches)


def _install_accelerator(patches: pytest.MonkeyPatch) -> None:
    def current_accelerator(check_available: bool = False) -> Any:
        return torch.device("cuda")

    patches.setattr(torch.accelerator, "current_accelerator", current_accelerator)
    patches.setattr(torch._C, "_get_accelerator", current_accelerator)
    for name, other in (
        dict(zip(SHARED_NAMES, SHARED_NAMES, strict=True)) | ACCELERATOR_NAMES
    ).items():
        if original := getattr(torch.accelerator, other, None):
            _replace(patches, original, _named_as(original, getattr(torch.cuda, name)))


def _named_as(original: Any, stand_in: Callable[..., object]) -> Callable[..., object]:
    """Each name gets a function of its own, because torch.compile has a rule for each."""

    @functools.wraps(original, updated=())
    def call(*given: object, **options: object) -> object:
        __tracebackhide__ = True
        return stand_in(*given, **options)

    return call


def _replace(patches: pytest.MonkeyPatch, original: object, stand_in: object) -> None:
    """The modules of these packages import names from each other."""
    for name, module in list(sys.modules.items()):
        if name.startswith(("torch.cuda", "torch.accelerator")):
            for attribute in [key for key, value in vars(module).items() if value is original]:
                patches.setattr(module, attribute, stand_in)


def _check_device(device: object) -> None:
    if not (device in (None, -1) or names_gpu(device)):
        raise ValueError(f"Expected a cuda device, but got: {device}")


def _exchange_device(index: int) -> int:
    _check_device(index)
    return min(index, 0)


def _memory_statistics(device: object = None) -> dict[str, object]:
    counts = {"current": usage.current, "peak": usage.peak, "allocated": usage.total}
    counts["freed"] = usage.total - usage.current
    kinds = ("allocated_bytes", "active_bytes", "requested_bytes", "reserved_bytes")
    return {kind: {"all": counts} for kind in kinds} | {"num_alloc_retries": 0, "num_ooms": 0}


def _reset_peak(device: object = None) -> None:
    usage.peak = usage.current


def _refuse_graph(*given: object, **options: object) -> NoReturn:
    raise UnsupportedError("CUDA graphs need a real GPU")


def _refuse_driver() -> NoReturn:
    """PyTorch calls `_lazy_init` before any use of the driver."""
    frame = sys._getframe(2)
    caller = f"{frame.f_globals.get('__name__')}.{frame.f_code.co_name}"
    raise UnsupportedError(f"{caller} needs a real GPU")
