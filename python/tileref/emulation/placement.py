"""Which tensors are on the emulated GPU, and how much memory they take.

The mark is on the storage. So views, `.data`, parameters and saved tensors have it without help,
and it lasts as long as the memory does.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import torch

GPU = torch.device("cuda", 0)
BLOCK = 512  # PyTorch's allocator rounds sizes up to this

_ALLOCATION, _PINNED = "_tileref_allocation", "_tileref_pinned"
_unobserved = torch._C.DisableTorchFunction
_transforms = torch._C._functorch


@dataclass
class Usage:
    """In bytes. What an operator or a backward pass makes for itself is not seen."""

    current: int = 0
    peak: int = 0
    total: int = 0


usage = Usage()


class _Allocation:
    def __init__(self, size: int) -> None:
        self._size = -(-size // BLOCK) * BLOCK
        self._usage = usage  # which the end of the process may otherwise clear first
        usage.current += self._size
        usage.total += self._size
        usage.peak = max(usage.peak, usage.current)

    def __del__(self) -> None:
        self._usage.current -= self._size

    def __reduce__(self) -> tuple[type, tuple[int]]:
        return _Allocation, (self._size,)


def names_gpu(device: object) -> bool:
    """Whether the `device` argument of a call means CUDA. There is only one such device."""
    if isinstance(device, str) and device.startswith("cuda"):
        with _unobserved():
            device = torch.device(device)
    if isinstance(device, torch.device) and device.type == "cuda":
        device = device.index or 0
    if type(device) is not int:
        return False
    if device:
        raise RuntimeError(f"CUDA error: invalid device ordinal {device}: one GPU is emulated")
    return True


def tensors_in(*values: object) -> Iterator[Any]:
    for value in values:
        if isinstance(value, torch.Tensor):
            yield value
        elif isinstance(value, list | tuple):
            yield from tensors_in(*value)
        elif isinstance(value, dict):
            yield from tensors_in(*value.values())


def _holder(value: Any) -> Any:
    """Its storage. A sparse tensor has none, and holds its own marks."""
    if isinstance(value, torch.UntypedStorage):
        return value
    with _unobserved():
        while _transforms.is_functorch_wrapped_tensor(value):
            value = _transforms.get_unwrapped(value)
        try:
            return value.untyped_storage()
        except RuntimeError:
            return value


def is_on_gpu(value: Any) -> bool:
    """Takes a tensor or a storage, as `mark` does."""
    return _ALLOCATION in _holder(value).__dict__


def any_on_gpu(*values: object) -> bool:
    return any(map(is_on_gpu, tensors_in(*values)))


def mark(value: Any) -> Any:
    holder = _holder(value)
    if _ALLOCATION not in holder.__dict__:
        size = holder.nbytes() if isinstance(holder, torch.UntypedStorage) else 0
        holder.__dict__[_ALLOCATION] = _Allocation(size)
    return value


def mark_new(results: object, inputs: object) -> None:
    """Marks the results of a call, but for those that are its inputs or views of them."""
    old = [_holder(tensor) for tensor in tensors_in(inputs)]
    for tensor in tensors_in(results):
        holder = _holder(tensor)
        if not any(holder is each for each in old):
            mark(tensor)


def inherit(results: object, inputs: object) -> None:
    """What is computed from a tensor on the GPU is on the GPU."""
    if any_on_gpu(inputs):
        mark_new(results, inputs)


def moved(result: Any, source: Any, to_gpu: bool) -> Any:
    """Puts the result of converting `source` on a device, as a copy if it has changed sides."""
    if to_gpu != is_on_gpu(source):
        if _holder(result) is _holder(source):
            result = result.clone()
        with _unobserved():
            if result.grad_fn:  # the gradient changes sides too, so it needs storage of its own
                result.grad_fn.register_prehook(_copy_gradients)
    return mark(result) if to_gpu else result


def _copy_gradients(gradients: tuple[Any, ...]) -> tuple[Any, ...]:
    with _unobserved():
        return tuple(None if gradient is None else gradient.clone() for gradient in gradients)


def is_pinned(tensor: Any) -> bool:
    return _PINNED in _holder(tensor).__dict__


def pin(tensor: Any) -> Any:
    _holder(tensor).__dict__[_PINNED] = True
    return tensor
