"""torch.compile and TorchScript, which work below the mode and see only CPU tensors.

For a GPU, torch.compile would generate Triton. So a compiled function that is given the emulated
GPU's tensors runs as it was written. Any other call is compiled as ever, with the mode off.
"""

import functools
from collections.abc import Callable
from typing import Any

import pytest
import torch
import torch.utils._device as default_device

from tileref.emulation import calls, placement

Function = Callable[..., Any]


def install(patches: pytest.MonkeyPatch) -> None:
    compile_model = torch.compile

    @functools.wraps(compile_model)
    def compile_for_cpu(model: Any = None, **options: Any) -> Any:
        compiled = compile_model(model, **options)
        if model is None or compiled is model or isinstance(model, type):
            return compiled
        if isinstance(compiled, torch.nn.Module):
            compiled.forward = _choosing(model, compiled.forward)
            return compiled
        return _choosing(model, compiled)

    patches.setattr(torch, "compile", compile_for_cpu)
    for kind in (torch.ScriptFunction, torch.ScriptMethod):
        patches.setattr(kind, "__call__", _marking_results(kind.__call__))


def _uses_gpu(model: Any, given: tuple[Any, ...], options: dict[str, Any]) -> bool:
    values = (model, getattr(model, "__self__", None), *given, *options.values())
    modules = [value for value in values if isinstance(value, torch.nn.Module)]
    devices = [value for value in values if isinstance(value, str | torch.device)]
    return placement.any_on_gpu(values, [list(each.parameters()) for each in modules]) or any(
        str(device).partition(":")[0] == "cuda"
        for device in (*devices, default_device.CURRENT_DEVICE)
    )


def _choosing(model: Function, compiled: Function) -> Function:
    @functools.wraps(compiled)
    def run(*given: Any, **options: Any) -> Any:
        __tracebackhide__ = True
        if torch.compiler.is_dynamo_compiling():
            return compiled(*given, **options)
        if _uses_gpu(model, given, options):
            return model(*given, **options)
        with calls.emulating(False):
            return compiled(*given, **options)

    return run


def _marking_results(call: Function) -> Function:
    def run(script: Any, /, *given: Any, **options: Any) -> Any:
        __tracebackhide__ = True
        results = call(script, *given, **options)
        placement.inherit(results, (given, options))
        return results

    return run
