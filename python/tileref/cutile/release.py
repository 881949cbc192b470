"""Whether the plugin can work with the installed release of cuda-tile.

It uses names that are not public. So it tries them all on a tiny kernel, and trusts no number.
"""

import ctypes
import importlib.metadata
from typing import Any

from tileref import dlpack
from tileref.emulation.architectures import DEFAULT_ARCH

OLDEST = "1.6"


def check() -> None:
    """Raises RuntimeError, with the release and what it lacks."""
    try:
        _export_a_kernel()
    except Exception as error:
        raise RuntimeError(
            f"it cannot export a kernel with cuda-tile {importlib.metadata.version('cuda-tile')}:"
            f" {type(error).__name__}: {error}\n"
            f"It needs cuda-tile {OLDEST} or later. If this release is later, upgrade tileref."
        ) from None


class _Array:
    """Four floats on the host. They are never read, and NumPy may not be installed."""

    def __init__(self) -> None:
        self._tensor = dlpack.Tensor(
            device_type=dlpack.HOST[0],
            rank=1,
            code=2,
            bits=32,
            lanes=1,
            shape=(ctypes.c_int64 * 1)(4),
        )

    def __dlpack__(self, stream: object) -> object:
        return dlpack.capsule_of(self._tensor)


def _export_a_kernel() -> None:
    import cuda.tile as ct

    # These two are called only for a dtype, and only for a GPU.
    from cuda.tile._cext import foreign_dtype_object_to_native  # noqa: F401
    from cuda.tile._compile import _find_compiler_bin  # noqa: F401

    from tileref.cutile import arguments
    from tileref.cutile.call import CutileCall

    def tiny(arrays: Any, out: Any, pair: Any, tile: ct.Constant[int]) -> None:
        ct.store(out, (0,), ct.load(arrays[0], (0,), (tile,)) * pair[0] + pair[1])

    kernel, values = ct.kernel(tiny), ([_Array()], _Array(), (1.0, 1), 4)
    arguments.check(0, (1,), kernel, values)
    call = CutileCall(kernel, (1,), values)
    call.specialisation()
    call.opt_level(DEFAULT_ARCH)
    call.export(DEFAULT_ARCH)
