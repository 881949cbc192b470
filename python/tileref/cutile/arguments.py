"""Which launches cuTile takes. Any other is refused with the type of exception that cuTile raises.

cuTile decides this in compiled code that needs a driver, so its rules are repeated here. It takes
no array in the host's memory. The interpreter does, and for those a stream of None too.
"""

import sys
from ctypes import c_uint32
from typing import Any

import cuda.tile as ct
from cuda.tile import _cext, compilation

from tileref import library
from tileref.arrays import View, view_of
from tileref.call import (
    Arrays,
    Constant,
    Group,
    Parameter,
    Scalar,
    fields_of,
    flatten,
    is_on_host,
    member_name,
)

STREAM_CLASSES = {
    "torch.cuda": "Stream",
    "cupy.cuda": "Stream",
    "numba.cuda.cudadrv.driver": "Stream",
}
LARGEST_AXIS = (1 << 24) - 1  # of a grid, in cuTile
ARRAY_TYPES = frozenset(
    {"bool", "bfloat16", "float8_e4m3fn", "float8_e5m2", "float8_e8m0fnu"}
    | {f"{kind}{bits}" for kind in ("int", "uint") for bits in (8, 16, 32, 64)}
    | {f"float{bits}" for bits in (16, 32, 64)}
)


def check(*arguments: Any, **options: Any) -> None:
    """Takes what `cuda.tile.launch` was called with, and raises what it would, in its order."""
    if len(arguments) != 4:
        raise TypeError("launch takes a stream, a grid, a kernel and its arguments, by position")
    stream, grid, kernel, values = arguments
    if stream is not None or not is_on_host(values):
        _check_stream(stream)
    _check_grid(grid)
    if not isinstance(kernel, ct.kernel):
        raise TypeError(f"launch needs a kernel, not {_kind(kernel)}")
    if not isinstance(values, tuple):
        raise TypeError(f"a kernel's arguments must be in a tuple, not {_kind(values)}")
    for name, value in options.items():
        if name != "programmatic_dependent_launch":
            raise RuntimeError(f"launch has no keyword '{name}'")
        if not isinstance(value, bool):
            raise TypeError(f"{name} must be a bool, not {_kind(value)}")
    arrays = [each for each in flatten(parameters(kernel, values)) if isinstance(each, Arrays)]
    if len({view.gpu is None for each in arrays for view in each.views}) > 1:
        raise ValueError("the arrays of a launch must all be on a GPU, or all on the host")
    try:
        library.call("grid_check", (c_uint32 * 3)(*(max(size, 1) for size in (*grid, 1, 1, 1)[:3])))
    except library.LibraryError as error:
        raise ValueError(str(error)) from None
    if 0 in grid:
        raise RuntimeError(f"no GPU launches the grid {grid}: it has no blocks")


def parameters(kernel: Any, values: tuple[object, ...]) -> list[Parameter]:
    """What each argument is to the kernel."""
    function = kernel._annotated_function
    names = list(function.pysig.parameters)
    if len(values) != len(names):
        raise TypeError(f"the kernel takes {len(names)} arguments, not {len(values)}")
    given = zip(names, function.parameter_annotations, values, strict=True)
    taken = set(names)
    return [_parameter(*each, taken) for each in given]


def _kind(value: object) -> str:
    return f"'{type(value).__name__}'"


def _check_stream(stream: object) -> None:
    classes = [
        getattr(sys.modules.get(module), name, int) for module, name in STREAM_CLASSES.items()
    ]
    if not isinstance(stream, (int, *classes)):
        raise TypeError(f"a stream is an int, or PyTorch's, CuPy's or Numba's; not {_kind(stream)}")
    if isinstance(stream, int) and not _fits_64_bits(stream):
        raise OverflowError("the stream does not fit 64 bits")


def _fits_64_bits(value: int) -> bool:
    return -(1 << 63) <= value < 1 << 64


def _check_grid(grid: object) -> None:
    if not isinstance(grid, tuple):
        raise TypeError(f"a grid must be a tuple, not {_kind(grid)}")
    if len(grid) > 3:
        raise ValueError(f"the grid {grid} has more than 3 axes")
    for size in grid:
        if not isinstance(size, int):
            raise TypeError(f"the sizes of a grid must be of type int, not {_kind(size)}")
        if not 0 <= size < 1 << 64:
            raise OverflowError(f"the grid {grid} has a size that is negative or beyond 64 bits")
        if size > LARGEST_AXIS:
            raise ValueError(f"the grid {grid} has a size above {LARGEST_AXIS}, cuTile's limit")


def _member(group: str, key: object, annotation: Any, value: Any, taken: set[str]) -> Parameter:
    return _parameter(member_name(group, key, taken), annotation, value, taken)


def _parameter(name: str, annotation: Any, value: Any, taken: set[str]) -> Parameter:
    if type(value) is tuple:
        nodes = getattr(annotation, "items", [getattr(annotation, "each", annotation)] * len(value))
        if len(nodes) != len(value):
            raise TypeError(f"the tuple '{name}' must have {len(nodes)} items, not {len(value)}")
        return Group(tuple, [_member(name, i, nodes[i], v, taken) for i, v in enumerate(value)])
    if annotation.KIND != "leaf":
        raise TypeError(f"the argument '{name}' must be a plain tuple, not {_kind(value)}")
    # Dataclasses came with the third calling convention.
    fields = fields_of(value)
    if fields is not None and hasattr(compilation.CallingConvention, "cutile_python_v3"):
        members = [_member(name, key, annotation, item, taken) for key, item in fields.items()]
        return Group(type(value), members)
    if annotation.constant:
        return Constant(name, _constant(name, value))
    if isinstance(value, int | float):
        return _scalar(name, annotation, value)
    if isinstance(value, list):
        return _list(name, annotation.list and annotation.list.element, value)
    if view := view_of(value):
        return _arrays(name, annotation.array, [view], is_list=False)
    raise TypeError(
        f"the argument '{name}' is not a ct.Constant, so it cannot be of type {_kind(value)}"
    )


def _constant(name: str, value: Any) -> Any:
    """An IntEnum is its int, NumPy's float64 a float, and another library's dtype cuTile's own."""
    if isinstance(value, int) and not _fits_64_bits(value):
        raise OverflowError(f"the constant '{name}' does not fit 64 bits")
    if isinstance(value, int | float) and not isinstance(value, bool):
        value = int(value) if isinstance(value, int) else float(value)
    try:
        return compilation.ConstantConstraint(value).value
    except TypeError:
        if (native := _cext.foreign_dtype_object_to_native(value)) is None:
            raise TypeError(f"the constant '{name}' cannot be of type {_kind(value)}") from None
        return native


def _scalar(name: str, annotation: Any, value: float) -> Scalar:
    if isinstance(value, bool | float):
        return Scalar(name, "bool" if isinstance(value, bool) else "float32", value)
    dtype = annotation.scalar.dtype if annotation.scalar else ct.int32
    if not -(1 << dtype.bitwidth - 1) <= value < 1 << dtype.bitwidth - 1:
        raise OverflowError(f"the argument '{name}' does not fit {dtype.name}")
    return Scalar(name, dtype.name, int(value))


def _list(name: str, annotation: Any, values: list[object]) -> Arrays:
    views = [view for value in values if (view := view_of(value))]
    if len(views) < len(values) or len({(view.type, len(view.shape)) for view in views}) != 1:
        raise TypeError(f"the list '{name}' must hold one or more arrays, of one type and rank")
    return _arrays(name, annotation, views, is_list=True)


def _arrays(name: str, annotation: Any, views: list[View], is_list: bool) -> Arrays:
    annotation = annotation or ct.ArrayAnnotation()
    rank = len(views[0].shape)
    if annotation.index_dtype != ct.int64 and any(
        size >= 1 << 31 for view in views for size in view.shape + view.strides
    ):
        raise OverflowError(f"the argument '{name}' is too large for 32-bit indices")
    for what, axes, rows in (
        ("shape", annotation.static_shape_dims, [view.shape for view in views]),
        ("stride", annotation.static_stride_dims, [view.strides for view in views]),
    ):
        if len({axis % rank for axis in axes if -rank <= axis < rank}) != len(axes):
            raise ValueError(
                f"static_{what}_dims must name distinct axes of the {rank} of '{name}'"
            )
        if any(row[axis] != rows[0][axis] for row in rows for axis in axes):
            raise ValueError(f"the arrays of '{name}' differ in a static {what}")
    if views[0].type not in ARRAY_TYPES:
        raise TypeError(f"cuTile has no type '{views[0].type}', which the argument '{name}' holds")
    return Arrays(name, views, annotation, is_list)
