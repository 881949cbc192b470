"""A CUDA driver that runs nothing, and arrays on its GPU: enough for cuTile's own `launch`."""

import ctypes
import struct
import sys
from types import MappingProxyType, SimpleNamespace

import numpy as np

WORD = ctypes.c_size_t
INVALID_VALUE = 1
LARGEST_GRID = (2**31 - 1, 65535, 65535)
# CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_X, _Y and _Z, and _COMPUTE_CAPABILITY_MAJOR.
ATTRIBUTES = dict(zip((5, 6, 7, 75), (*LARGEST_GRID, 10), strict=True))
MESSAGE = ctypes.create_string_buffer(b"invalid argument")
kept = []


def put(address, value, kind=ctypes.c_int):
    kind.from_address(address).value = value


def allocate(out, size, _):
    kept.append(ctypes.create_string_buffer(size))
    put(out, ctypes.addressof(kept[-1]), WORD)


def launch(configuration, *_):
    grid = (ctypes.c_uint * 3).from_address(configuration)
    fits = all(0 < size <= most for size, most in zip(grid, LARGEST_GRID, strict=True))
    return 0 if fits else INVALID_VALUE


# Every other function succeeds, and does nothing.
FUNCTIONS = {
    b"cuDriverGetVersion": lambda out, *_: put(out, 13050),
    b"cuDeviceGetCount": lambda out, *_: put(out, 1),
    b"cuDeviceGet": lambda out, *_: put(out, 0),
    b"cuCtxGetDevice": lambda out, *_: put(out, 0),
    b"cuCtxGetCurrent": lambda out, *_: put(out, 1, WORD),
    b"cuCtxGetId": lambda _, out, __: put(out, 1, WORD),
    b"cuStreamGetCtx": lambda _, out, __: put(out, 1, WORD),
    b"cuStreamIsCapturing": lambda _, out, __: put(out, 0),
    b"cuDeviceGetAttribute": lambda out, which, _: put(out, ATTRIBUTES.get(which % 2**32, 0)),
    b"cuKernelGetAttribute": lambda out, *_: put(out, 0),
    b"cuPointerGetAttribute": lambda out, which, _: (
        put(out, 1, WORD) if which % 2**32 == 1 else put(out, 0)
    ),
    b"cuGetErrorString": lambda _, out, __: put(out, ctypes.addressof(MESSAGE), WORD),
    b"cuMemAlloc": allocate,
    b"cuMemAllocHost": allocate,
    b"cuLaunchKernelEx": launch,
}


@ctypes.CFUNCTYPE(ctypes.c_int, ctypes.c_char_p, WORD)
def find_function(name, out):
    function = FUNCTIONS.get(name, lambda *_: 0)
    kept.append(ctypes.CFUNCTYPE(ctypes.c_int, WORD, WORD, WORD)(lambda *a: function(*a) or 0))
    put(out, ctypes.cast(kept[-1], ctypes.c_void_p).value, WORD)
    return 0


sys.modules["cuda.tile._load_libcuda"] = SimpleNamespace(
    cuGetProcAddress_v2_ptrptr=ctypes.addressof(find_function)
)


class InterfaceArray:
    def __init__(self, **changes):
        self.memory = ctypes.create_string_buffer(64)
        data = ctypes.addressof(self.memory), False
        self.__cuda_array_interface__ = {"typestr": "<f4", "shape": (4,), "data": data} | changes


class DlpackArray:
    """NumPy's description of an array, with the device, type and shape overwritten."""

    # DLDataType's code, bits and lanes.
    TYPES = MappingProxyType(
        {
            "int32": (0, 32, 1),
            "uint64": (1, 64, 1),
            "float32": (2, 32, 1),
            "bfloat16": (4, 16, 1),
            "complex64": (5, 64, 1),
            "bool": (6, 8, 1),
            "float8_e4m3fn": (10, 8, 1),
            "float8_e4m3fnuz": (11, 8, 1),
            "float8_e5m2": (12, 8, 1),
            "float8_e8m0fnu": (14, 8, 1),
        }
    )

    def __init__(self, dtype="float32", shape=(4,), on_gpu=True):
        self.values = np.lib.stride_tricks.as_strided(np.zeros(4, "f4"), shape, (4,) * len(shape))
        self.device, self.type = 2 if on_gpu else 1, self.TYPES[dtype]

    def __dlpack__(self, stream=None):
        capsule = self.values.__dlpack__()
        find = ctypes.PYFUNCTYPE(WORD, ctypes.py_object, ctypes.c_char_p)
        tensor = find(("PyCapsule_GetPointer", ctypes.pythonapi))(capsule, b"dltensor")
        put(tensor + 8, self.device)
        ctypes.memmove(tensor + 20, struct.pack("BBH", *self.type), 4)
        return capsule
