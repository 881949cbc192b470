"""Where an array of NumPy, PyTorch or another library lies in memory."""

import math
import re
import sys
from ctypes import c_int
from dataclasses import dataclass
from typing import Any

from tileref import dlpack, library

ANY_GPU = -1  # of an empty array, which has no address to tell by


@dataclass(frozen=True)
class View:
    type: str  # NumPy's or PyTorch's name for it
    itemsize: int
    address: int
    shape: tuple[int, ...]
    strides: tuple[int, ...]  # in elements
    allocation: tuple[int, int]  # its address and size; (0, 0) if that is not known
    is_read_only: bool
    gpu: int | None  # None for the host's memory
    owner: Any  # the object that holds the allocation

    @property
    def size(self) -> int:
        return math.prod(self.shape) * self.itemsize

    def overlaps_itself(self) -> bool:
        reach = 1
        for stride, size in sorted(zip(self.strides, self.shape, strict=True)):
            if size > 1 and stride < reach:
                return True
            reach = max(reach, stride * size)
        return False


def view_of(value: object) -> View | None:
    """None for a value that is no array."""
    torch, numpy = sys.modules.get("torch"), sys.modules.get("numpy")
    if torch and isinstance(value, torch.Tensor):
        with _as_it_is(torch):
            return _of_tensor(value)
    if numpy and isinstance(value, numpy.ndarray):
        return _of_ndarray(value)
    if hasattr(value, "__dlpack__"):
        return _of_dlpack(value)
    interface = getattr(value, "__cuda_array_interface__", None)
    return None if interface is None else _of_interface(value, interface)


def claims_gpu(value: object) -> bool:
    """Whether a value is an array on a GPU, though perhaps not one that `view_of` can read."""
    torch = sys.modules.get("torch")
    if torch and isinstance(value, torch.Tensor):
        with _as_it_is(torch):
            return bool(value.is_cuda)
    if isinstance(value, type):
        return False
    if hasattr(value, "__dlpack__"):
        return dlpack.device_type(value) not in dlpack.HOST
    return hasattr(value, "__cuda_array_interface__")


def _as_it_is(torch: Any) -> Any:
    """Within this, a tensor on the emulated GPU says that it is on the CPU."""
    return torch._C.DisableTorchFunction()


def _of_tensor(tensor: Any) -> View:
    if tensor.device.type not in ("cpu", "cuda"):
        raise TypeError(f"a tensor on '{tensor.device}' cannot be passed to a kernel")
    storage = tensor.untyped_storage()
    return View(
        type=str(tensor.dtype).removeprefix("torch."),
        itemsize=tensor.element_size(),
        address=tensor.data_ptr(),
        shape=tuple(tensor.shape),
        strides=tensor.stride(),
        allocation=(storage.data_ptr(), storage.nbytes()),
        is_read_only=False,
        gpu=tensor.device.index if tensor.is_cuda else None,
        owner=storage,
    )


def _in_elements(strides: tuple[int, ...], itemsize: int) -> tuple[int, ...]:
    if any(stride % itemsize for stride in strides):
        raise TypeError("an array's strides must be whole elements")
    return tuple(stride // itemsize for stride in strides)


def _of_ndarray(array: Any) -> View:
    if not array.dtype.isnative:
        raise TypeError("an array must be in this machine's byte order")
    owner = link = array
    while (link := getattr(link, "base", None)) is not None:
        owner = link if isinstance(link, sys.modules["numpy"].ndarray) else owner
    is_dense = owner.flags.c_contiguous or owner.flags.f_contiguous
    return View(
        type=array.dtype.name,
        itemsize=array.itemsize,
        address=array.ctypes.data,
        shape=array.shape,
        strides=_in_elements(array.strides, array.itemsize),
        allocation=(owner.ctypes.data, owner.nbytes) if is_dense else (0, 0),
        is_read_only=not owner.flags.writeable,
        gpu=None,
        owner=owner,
    )


def _gpu_of(address: int) -> int:
    ordinal = c_int()
    library.call("device_of", address, ordinal)
    return ordinal.value


def _dense_strides(shape: tuple[int, ...]) -> tuple[int, ...]:
    return tuple(math.prod(shape[axis + 1 :]) for axis in range(len(shape)))


def _of_dlpack(array: object) -> View:
    with dlpack.described(array) as tensor:
        if tensor.device_type not in (*dlpack.HOST, dlpack.CUDA):
            raise ValueError("an array must be in the memory of the host or of a CUDA device")
        shape = tuple(tensor.shape[: tensor.rank])
        return View(
            type=tensor.type_name(),
            itemsize=tensor.bits // 8,
            address=tensor.data + tensor.offset,
            shape=shape,
            strides=tuple(tensor.strides[: tensor.rank])
            if tensor.strides
            else _dense_strides(shape),
            allocation=(0, 0),
            is_read_only=False,
            gpu=tensor.device_id if tensor.device_type == dlpack.CUDA else None,
            owner=array,
        )


def _of_interface(array: object, interface: Any) -> View:
    match interface:
        case {
            "typestr": str(code),
            "shape": tuple(shape),
            "data": tuple([int(address), read_only]),
        }:
            strides = interface.get("strides")
        case _:
            raise TypeError("a __cuda_array_interface__ needs a typestr, a shape and data")
    if not isinstance(strides, tuple | None):
        raise TypeError("the strides of a __cuda_array_interface__ must be a tuple, or None")
    if not (parts := re.fullmatch(r"[<|]([biufV])([1248])", code)):
        raise TypeError(f"cuTile has no type '{code}'")
    kind, itemsize = parts[1], int(parts[2])
    # NumPy has no code for bfloat16, and cuTile takes two raw bytes for one.
    name = {"b": "bool", "i": "int", "u": "uint", "f": "float", "V": "bfloat"}[kind]
    return View(
        type=f"{name}{8 * itemsize}".replace("bool8", "bool"),
        itemsize=itemsize,
        address=address,
        shape=shape,
        strides=_in_elements(strides, itemsize) if strides else _dense_strides(shape),
        allocation=(0, 0),
        is_read_only=read_only,
        gpu=_gpu_of(address) if all(shape) else ANY_GPU,
        owner=array,
    )
