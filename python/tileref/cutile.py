"""All that the plugin knows of cuTile Python: its arguments, its signatures and its exporter.

A signature is worked out here, since cuTile's own way needs a driver. It is the one that the JIT
would choose, but that it promises nothing of sizes: a proof must hold for a ragged one too.
"""

import ctypes
import dataclasses
import io
from collections.abc import Hashable, Sequence
from typing import Any, NamedTuple

import cuda.tile as ct
from cuda.tile import _cext, _compile, compilation

from tileref import library
from tileref.arrays import ANY_GPU, View, view_of
from tileref.library import Argument

NEWEST_BYTECODE = (13, 4)
# The interpreter has every type, as this target has.
INTERPRETER_ARCH = "sm_100"
ALIGNMENT = 16
# Proofs take sizes from 1 and strides from 0 up to this, unless a launch lies outside.
LARGEST_SIZE = 1 << 24


class Function(NamedTuple):
    """A kernel's source. It is the same for all its specialisations, and in every process."""

    file: str
    line: int
    name: str

    @staticmethod
    def of(kernel: Any) -> "Function":
        code = kernel._pyfunc.__code__
        return Function(code.co_filename, code.co_firstlineno, code.co_name)


# The bits of each scalar argument, by function, name and type.
Scalars = dict[tuple[Function, bytes, bytes], int]


class Call:
    """The arguments of one launch, flattened for the library."""

    def __init__(self, kernel: Any, grid: Sequence[int], values: Sequence[object]) -> None:
        function = kernel._annotated_function
        names = list(function.pysig.parameters)
        if len(values) != len(names):
            raise TypeError(f"the kernel takes {len(names)} arguments, not {len(values)}")
        if not 1 <= len(grid) <= 3 or not all(0 <= size < 1 << 31 for size in grid):
            raise ValueError(f"{grid} is not a grid")
        self.kernel = kernel
        self.grid = (*map(int, grid), 1, 1)[:3]
        self.views: list[View] = []
        self._arguments: list[Argument] = []
        self._constraints = [
            self._add(*parameter)
            for parameter in zip(names, function.parameter_annotations, values, strict=True)
        ]
        places = {view.gpu for view in self.views}
        if ANY_GPU in places:
            places = places - {ANY_GPU} | (places - {ANY_GPU, None} or {0})
        if len(places) > 1:
            raise TypeError("the arrays of a launch must be on one device")
        self.gpu = places.pop() if places else None

    def specialisation(self) -> Hashable:
        unusual = [
            [not 0 < size <= LARGEST_SIZE for size in view.shape]
            + [stride > LARGEST_SIZE for stride in view.strides]
            for view in self.views
        ]
        described = repr((self._constraints, self.kernel._compiler_options, unusual))
        return self.kernel._pyfunc, self.gpu, described

    def launch(self, device: int | None) -> library.Launch:
        return library.Launch(self.grid, *library.array(Argument, self._arguments), device)

    def first_launch(self, device: int | None, scalars: Scalars) -> library.Launch:
        """The launch with each scalar as it first was. `scalars` learns those that are new."""
        launch = self.launch(device)
        for argument in launch.arguments[: launch.argument_count]:
            if argument.kind == Argument.SCALAR:
                key = Function.of(self.kernel), argument.name, argument.type
                argument.value = scalars.setdefault(key, argument.value)
        return launch

    def opt_level(self, arch: str) -> int:
        return int(self.kernel._compiler_options.opt_level_for_target(arch))

    def export(self, arch: str) -> bytes:
        """For a GPU, in the newest version that both its tileiras and the library read."""
        newest = "{}.{}".format(*NEWEST_BYTECODE)
        bytecode = self._export(arch, newest if self.gpu is None else None)
        return bytecode if tuple(bytecode[8:10]) <= NEWEST_BYTECODE else self._export(arch, newest)

    def _export(self, arch: str, version: str | None) -> bytes:
        conventions = compilation.CallingConvention
        try:
            signature = compilation.KernelSignature(
                self._constraints, conventions.cutile_python_v2()
            )
        except ValueError:
            signature = compilation.KernelSignature(
                self._constraints, conventions.cutile_python_v3()
            )
        output = io.BytesIO()
        compilation.export_kernel(
            self.kernel,
            [signature],
            output,
            gpu_code=arch,
            output_format="tileir_bytecode",
            bytecode_version=version,
        )
        return output.getvalue()

    def _add(self, name: str, annotation: Any, value: Any) -> Any:
        """Returns the value's constraint."""
        if isinstance(value, tuple):
            nodes = getattr(annotation, "items", None)
            nodes = nodes or [getattr(annotation, "each", annotation)] * len(value)
            items = enumerate(zip(nodes, value, strict=True))
            return compilation.TupleConstraint([self._add(f"{name}_{i}", *p) for i, p in items])
        if dataclasses.is_dataclass(value) and not isinstance(value, type):
            fields = [
                self._add(f"{name}_{field.name}", annotation, getattr(value, field.name))
                for field in dataclasses.fields(value)
            ]
            return compilation._signature.DataclassConstraint(type(value), fields)
        if isinstance(value, list):
            return self._add_list(name, annotation, value)
        if view := view_of(value):
            self._add_array(name, view)
            return _array_constraint([view], annotation.array)
        if isinstance(value, int | float) and not annotation.constant:
            return self._add_scalar(name, annotation, value)
        if _cext.classify_constant(value) == _cext.ConstantKind.ForeignDType:
            value = _cext.foreign_dtype_object_to_native(value)
        return compilation.ConstantConstraint(value)

    def _add_scalar(self, name: str, annotation: Any, value: float) -> Any:
        dtype = ct.float32 if isinstance(value, float) else ct.int32
        dtype = ct.bool_ if isinstance(value, bool) else dtype
        dtype = annotation.scalar.dtype if annotation.scalar else dtype
        if dtype in (ct.float32, ct.float64):
            real = (ctypes.c_float if dtype == ct.float32 else ctypes.c_double)(value)
            bits = int.from_bytes(bytes(real), "little")
        elif dtype == ct.bool_ or -(1 << dtype.bitwidth - 1) <= value < 1 << dtype.bitwidth - 1:
            bits = int(value) % (1 << dtype.bitwidth)
        else:
            raise OverflowError(f"the argument '{name}' does not fit {dtype.name}")
        spelling = dtype.name.rstrip("_").encode()
        self._arguments.append(Argument(Argument.SCALAR, name.encode(), spelling, bits))
        return compilation.ScalarConstraint(dtype)

    def _add_array(self, name: str, view: View) -> None:
        if len(view.shape) > library.MAX_RANK or min(view.strides, default=0) < 0:
            limit = f"at most {library.MAX_RANK} axes and no negative stride"
            raise TypeError(f"the argument '{name}' must have {limit}")
        self.views.append(view)
        self._arguments.append(
            Argument(
                *(Argument.ARRAY, name.encode(), view.type.encode(), view.address),
                *(len(view.shape), view.shape, view.strides, *view.allocation, view.is_read_only),
            )
        )

    def _add_list(self, name: str, annotation: Any, values: list[object]) -> Any:
        views = [view for value in values if (view := view_of(value))]
        if len(views) < len(values) or len({(v.type, len(v.shape)) for v in views}) != 1:
            raise TypeError(f"the list '{name}' must hold arrays of one type and rank")
        self._arguments.append(Argument(Argument.LIST, name.encode(), None, len(views)))
        for index, view in enumerate(views):
            self._add_array(f"{name}[{index}]", view)
        element = _array_constraint(views, annotation.list.element if annotation.list else None)
        return compilation.ListConstraint(element, alias_groups=(), elements_may_alias=False)


def _array_constraint(views: list[View], annotation: Any) -> Any:
    """What holds for all these arrays."""
    first = views[0]
    rank = len(first.shape)
    dtype = getattr(ct, "bool_" if first.type == "bool" else first.type, None)
    if not isinstance(dtype, ct.DType):
        raise TypeError(f"cuTile has no type '{first.type}'")
    annotation = annotation or ct.ArrayAnnotation()
    if annotation.index_dtype != ct.int64 and any(
        size >= 1 << 31 for view in views for size in view.shape + view.strides
    ):
        raise OverflowError("an array is too large for 32-bit indices")
    fixed_sizes = {axis % rank for axis in annotation.static_shape_dims}
    fixed_strides = {axis % rank for axis in annotation.static_stride_dims}
    step = max(ALIGNMENT // first.itemsize, 1)

    def constant_stride(axis: int) -> int | None:
        if fixed_strides:
            return first.strides[axis] if axis in fixed_strides else None
        return 1 if all(view.strides[axis] == 1 for view in views) else None

    # The library's copy of an allocation starts on a boundary.
    is_aligned = all(v.address % ALIGNMENT == v.allocation[0] % ALIGNMENT == 0 for v in views)
    return compilation.ArrayConstraint(
        dtype,
        rank,
        index_dtype=annotation.index_dtype,
        stride_lower_bound_incl=0,
        alias_groups=(),
        may_alias_internally=any(view.overlaps_itself() for view in views),
        stride_constant=[constant_stride(axis) for axis in range(rank)],
        shape_constant=[first.shape[axis] if axis in fixed_sizes else None for axis in range(rank)],
        stride_divisible_by=[
            1 if any(view.strides[axis] % step for view in views) else step for axis in range(rank)
        ],
        base_addr_divisible_by=ALIGNMENT if is_aligned else 1,
    )


def compiler_path() -> str:
    """The tileiras that cuTile itself uses."""
    return str(_compile._find_compiler_bin().path)
