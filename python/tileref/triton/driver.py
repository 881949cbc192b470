"""Triton's driver, for a GPU that is emulated. Wrappers and kernels ask it what that can do."""

from types import SimpleNamespace
from typing import Any

import pytest
import torch
from triton.runtime import driver

from tileref.emulation.architectures import Properties
from tileref.launcher import UnsupportedError
from tileref.triton.ttir import target_of

# Autotuners prune by these. They are typical of a data centre's GPU, in kHz and bits.
SPEEDS = {"sm_clock_rate": 1_980_000, "mem_clock_rate": 2_619_000, "mem_bus_width": 5120}


class Driver:
    def __init__(self, properties: Properties) -> None:
        self._target = target_of(properties.arch)
        limits = {
            "multiprocessor_count": properties.multi_processor_count,
            "max_shared_mem": properties.shared_memory_per_block_optin,
            "max_num_regs": properties.regs_per_multiprocessor,
            "warpSize": properties.warp_size,
            **SPEEDS,
        }
        self.utils = SimpleNamespace(get_device_properties=lambda device: dict(limits))

    def get_current_target(self) -> Any:
        return self._target

    def get_current_device(self) -> int:
        return 0

    def set_current_device(self, device: object) -> None:
        torch.cuda.set_device(device)

    def get_device_capability(self, device: object = None) -> Any:
        return torch.cuda.get_device_capability(device)

    def get_current_stream(self, device: int | None = None) -> int:
        return 0

    def get_active_torch_device(self) -> Any:
        return torch.device("cuda", 0)

    def get_device_interface(self) -> Any:
        return torch.cuda

    def get_benchmarker(self) -> Any:
        raise UnsupportedError("Triton's benchmarks need a real GPU")

    get_empty_cache_for_benchmark = get_benchmarker


def install(patches: pytest.MonkeyPatch, properties: Properties) -> None:
    for name in ("_default", "_active"):
        patches.setattr(driver, name, Driver(properties))
