"""Autograd on the emulated GPU. Its engine makes gradients in C++, where the mode sees nothing."""

import functools
from typing import Any

import pytest
import torch
import torch.utils.checkpoint
from torch.autograd.function import BackwardCFunction, Function

from tileref.emulation import calls, placement

_OUTPUTS = "_tileref_outputs_on_gpu"


def install(patches: pytest.MonkeyPatch) -> None:
    run_backward = torch.autograd._engine_run_backward
    patches.setattr(torch.autograd, "_engine_run_backward", calls.emulating()(run_backward))
    patches.setattr(Function, "apply", _noting(vars(Function)["apply"]))
    patches.setattr(BackwardCFunction, "apply", _marking(BackwardCFunction.apply))
    # A checkpoint compares devices, and reads the first of them while the mode is off.
    checks = torch.utils.checkpoint._allowed_determinism_checks_to_fns
    patches.setitem(checks, "default", calls.emulating(False)(checks["default"]))


def _noting(original: Any) -> Any:
    def apply(cls: Any, /, *given: Any, **options: Any) -> Any:
        """Notes which outputs are on the GPU. torch.compile knows this method by its name."""
        __tracebackhide__ = True
        results = original.__get__(None, cls)(*given, **options)
        if not torch.compiler.is_dynamo_compiling():
            _note_outputs(results if isinstance(results, tuple) else (results,))
        return results

    return classmethod(apply)


def _note_outputs(results: tuple[Any, ...]) -> None:
    for index, result in enumerate(results):
        is_there = isinstance(result, torch.Tensor) and placement.is_on_gpu(result)
        if is_there and isinstance(result.grad_fn, BackwardCFunction):
            vars(result.grad_fn).setdefault(_OUTPUTS, set()).add(index)


def _marking(backward: Any) -> Any:
    @functools.wraps(backward)
    def mark_and_run(context: Any, /, *gradients: Any) -> Any:
        __tracebackhide__ = True
        for index in vars(context).get(_OUTPUTS, ()):
            placement.mark_new(gradients[index], ())
        return backward(context, *gradients)

    return mark_and_run
