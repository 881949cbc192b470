"""DLPack, the protocol by which an array of any library says where it lies."""

import contextlib
import ctypes
from collections.abc import Iterator
from ctypes import POINTER, c_char_p, c_int32, c_int64, c_uint8, c_uint16, c_uint64, c_void_p
from typing import Any

HOST = (1, 3)  # ordinary and pinned memory
CUDA = 2
_CAPSULE_NAME = b"dltensor"
# By DLDataTypeCode: the types of several widths, and those of one byte.
_KINDS = {0: "int", 1: "uint", 2: "float", 4: "bfloat", 5: "complex"}
_BYTES = {6: "bool", 10: "float8_e4m3fn", 12: "float8_e5m2", 14: "float8_e8m0fnu"}

_pointer_of = ctypes.PYFUNCTYPE(c_void_p, ctypes.py_object, c_char_p)(
    ("PyCapsule_GetPointer", ctypes.pythonapi)
)
_new_capsule = ctypes.PYFUNCTYPE(ctypes.py_object, c_void_p, c_char_p, c_void_p)(
    ("PyCapsule_New", ctypes.pythonapi)
)


class Tensor(ctypes.Structure):
    """A DLTensor."""

    _fields_ = (
        ("data", c_uint64),
        ("device_type", c_int32),
        ("device_id", c_int32),
        ("rank", c_int32),
        ("code", c_uint8),
        ("bits", c_uint8),
        ("lanes", c_uint16),
        ("shape", POINTER(c_int64)),
        ("strides", POINTER(c_int64)),  # in elements; null if the array is dense
        ("offset", c_uint64),  # in bytes
    )

    def type_name(self) -> str:
        if self.lanes == 1 and self.code in _KINDS:
            return f"{_KINDS[self.code]}{self.bits}"
        if self.lanes == 1 and self.code in _BYTES and self.bits == 8:
            return _BYTES[self.code]
        return f"{self.lanes} x {self.bits} bits of DLPack's code {self.code}"


@contextlib.contextmanager
def described(array: Any) -> Iterator[Tensor]:
    """The description lasts as long as the block. The memory is taken to be the array's own."""
    is_on_gpu = hasattr(array, "__dlpack_device__") and device_type(array) not in HOST
    # That stream asks for no synchronisation, and arrays on the host refuse it.
    capsule = array.__dlpack__(stream=-1 if is_on_gpu else None)
    yield Tensor.from_address(_pointer_of(capsule, _CAPSULE_NAME))


def capsule_of(tensor: Tensor) -> object:
    """For `described` only, since it has no deleter. The caller keeps the tensor."""
    return _new_capsule(ctypes.addressof(tensor), _CAPSULE_NAME, None)


def device_type(array: Any) -> int:
    if hasattr(array, "__dlpack_device__"):
        return int(array.__dlpack_device__()[0])
    with described(array) as tensor:
        return int(tensor.device_type)
