"""Makes `empty` arrays hold no answer.

An allocator hands back the block that was freed last, and that often holds the output of the run
before. A mutant that drops a store would then pass.
"""

import contextlib
import functools
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from tileref.imports import when_imported

NAN = float("nan")
# It fits every integer type, and is true.
INTEGER = 91


@dataclass
class _State:
    uses_poison: bool = False
    count: int = 0


_state = _State()


def install() -> None:
    """Call it once, before any conftest.py is loaded. It lasts as long as the process."""
    when_imported("numpy", _wrap_arrays)
    when_imported("cupy", _wrap_arrays)
    when_imported("torch", _wrap_tensors)


def use_poison(wanted: bool) -> None:
    """Chooses between zeros, as at first, and NaN, or 91 for integers."""
    _state.uses_poison = wanted


def count() -> int:
    """How many arrays have been filled so far."""
    return _state.count


def _value(is_integer: bool) -> float:
    _state.count += 1
    return 0 if not _state.uses_poison else INTEGER if is_integer else NAN


def _fill_array(array: Any) -> None:
    if array.dtype.kind in "fciub":
        array.fill(_value(array.dtype.kind in "iub"))


def _fill_tensor(tensor: Any) -> None:
    # Some layouts and packed types cannot be filled.
    with contextlib.suppress(RuntimeError):
        tensor.detach().fill_(_value(not tensor.is_floating_point()))


def _wrap(owner: object, name: str, fill: Callable[[Any], None]) -> None:
    allocate = getattr(owner, name)

    @functools.wraps(allocate)
    def filled(*arguments: Any, **options: Any) -> Any:
        array = allocate(*arguments, **options)
        fill(array)
        return array

    setattr(owner, name, filled)


def _wrap_arrays(library: Any) -> None:
    for name in ("empty", "empty_like"):
        _wrap(library, name, _fill_array)


def _wrap_tensors(torch: Any) -> None:
    for name in ("empty", "empty_like", "empty_strided"):
        _wrap(torch, name, _fill_tensor)
    for name in ("new_empty", "new_empty_strided"):
        _wrap(torch.Tensor, name, _fill_tensor)
