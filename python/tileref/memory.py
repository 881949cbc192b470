"""Reads and writes the whole allocation behind an array of NumPy or PyTorch."""

import contextlib
import ctypes
import sys

from tileref.arrays import View, view_of


def plain_view(value: object) -> View | None:
    """None unless it is such an array, of numbers, that can be written."""
    torch, numpy = sys.modules.get("torch"), sys.modules.get("numpy")
    kinds = (*((torch.Tensor, torch.nn.Parameter) if torch else ()), numpy and numpy.ndarray)
    if type(value) in kinds and not getattr(getattr(value, "dtype", None), "hasobject", False):
        # Sparse and meta tensors, among others, have no memory to show.
        with contextlib.suppress(TypeError, RuntimeError):
            view = view_of(value)
            return view if view and view.allocation[1] and not view.is_read_only else None
    return None


def read(view: View) -> bytes:
    if view.gpu is None:
        return ctypes.string_at(*view.allocation)
    storage = view.owner.cpu()
    return ctypes.string_at(storage.data_ptr(), storage.nbytes())


def write(view: View, contents: bytes) -> None:
    if view.gpu is None:
        ctypes.memmove(view.allocation[0], contents, len(contents))
    else:
        torch = sys.modules["torch"]
        view.owner.copy_(torch.frombuffer(bytearray(contents), dtype=torch.uint8).untyped_storage())
