"""Memoises PyTorch's random tensors on the CPU, which each rerun of a test would draw again.

`randn`, `rand` and their kin end in one of two operators that fill a tensor. What those write, and
the state that they leave, follow from their arguments and the state that the generator had.
"""

import ctypes
from collections.abc import Hashable
from typing import Any, NamedTuple

from tileref import dispatcher
from tileref.arrays import View, view_of
from tileref.dispatcher import Kernel
from tileref.imports import when_imported

LEAST_BYTES = 1 << 15  # fewer are drawn as fast as they are looked up


class Draw(NamedTuple):
    contents: bytes
    state: Any  # of the generator, afterwards


class Draws:
    def __init__(self, most_bytes: int) -> None:
        self._most_bytes = most_bytes
        self._kept: dict[Hashable, Draw] = {}  # the last to be used is last

    def install(self) -> None:
        """It lasts as long as the process."""
        when_imported("torch", self._wrap_operators)

    def _wrap_operators(self, torch: Any) -> None:
        if dispatcher.can_wrap(torch):
            operators = torch.ops.aten.normal_.default, torch.ops.aten.uniform_.default
            dispatcher.wrap(torch, operators, ("CPU",), lambda fill: self._memoise(torch, fill))

    def _memoise(self, torch: Any, fill: Kernel) -> Kernel:
        def kernel(keys: Any, tensor: Any, /, *numbers: float, generator: Any = None) -> Any:
            view = view_of(tensor)
            if not (view and LEAST_BYTES <= view.size <= self._most_bytes and _is_solid(view)):
                return fill(keys, tensor, *numbers, generator=generator)
            source = generator or torch.default_generator
            with torch._C.DisableTorchFunction():
                state = source.get_state()
                before = ctypes.string_at(state.data_ptr(), len(state))
            key = fill, repr(numbers), view.type, view.shape, view.strides, before
            if draw := self._kept.pop(key, None):
                ctypes.memmove(view.address, draw.contents, view.size)
                source.set_state(draw.state)
            else:
                fill(keys, tensor, *numbers, generator=generator)
                self._make_room(view.size)
                draw = Draw(
                    bytes((ctypes.c_char * view.size).from_address(view.address)),
                    source.get_state(),
                )
            self._kept[key] = draw
            return tensor

        return kernel

    def _make_room(self, size: int) -> None:
        for key, draw in reversed(list(self._kept.items())):
            size += len(draw.contents)
            if size > self._most_bytes:
                self._kept.pop(key, None)


def _is_solid(view: View) -> bool:
    """Whether its elements cover its bytes, each once."""
    last = sum((size - 1) * stride for size, stride in zip(view.shape, view.strides, strict=True))
    return (last + 1) * view.itemsize == view.size and not view.overlaps_itself()
