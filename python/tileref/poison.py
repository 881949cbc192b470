"""Makes `empty` arrays hold no answer.

An allocator hands back the block that was freed last, and that often holds the output of the run
before. A mutant that drops a store would then pass.
"""

import contextlib
import functools
import sys
from collections.abc import Callable
from typing import Any

NAN = float("nan")
# It fits every integer type, and is true.
INTEGER = 91


def _fill_array(array: Any) -> None:
    if array.dtype.kind in "fciub":
        array.fill(NAN if array.dtype.kind in "fc" else INTEGER)


def _fill_tensor(tensor: Any) -> None:
    # Some layouts and packed types cannot be filled.
    with contextlib.suppress(RuntimeError):
        tensor.detach().fill_(NAN if tensor.is_floating_point() else INTEGER)


def _wrap(owner: object, name: str, fill: Callable[[Any], None]) -> None:
    allocate = getattr(owner, name)
    if hasattr(allocate, "is_poisoned"):
        return

    @functools.wraps(allocate)
    def poisoned(*arguments: Any, **options: Any) -> Any:
        array = allocate(*arguments, **options)
        fill(array)
        return array

    poisoned.__dict__["is_poisoned"] = True
    setattr(owner, name, poisoned)


def install() -> None:
    """For the libraries that have been imported so far. It lasts as long as the process."""
    for name in ("empty", "empty_like"):
        for library in filter(None, map(sys.modules.get, ("numpy", "cupy"))):
            _wrap(library, name, _fill_array)
    if torch := sys.modules.get("torch"):
        for name in ("empty", "empty_like", "empty_strided"):
            _wrap(torch, name, _fill_tensor)
        for name in ("new_empty", "new_empty_strided"):
            _wrap(torch.Tensor, name, _fill_tensor)
