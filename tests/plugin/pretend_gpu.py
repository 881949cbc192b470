"""A pytest plugin that stands for a GPU's arrays, and for cuTile's own launch of two kernels.

With the doubles of the driver and of tileiras, an address on the device is one in this process.
"""

import cuda.tile as ct
from cuda.tile import _compile
from cuda.tile._bytecode.version import BytecodeVersion


class DeviceArray:
    def __init__(self, values):
        self.values = values
        self.shape = values.shape
        self.__cuda_array_interface__ = values.__array_interface__


def launch(stream, grid, kernel, arguments):
    x, out = (array.values for array in arguments[:2])
    out[:] = 2 * x if kernel._pyfunc.__name__ == "double" else x.sum()


ct.launch = launch
_compile._get_max_supported_bytecode_version = lambda *_, **__: BytecodeVersion.V_13_3
