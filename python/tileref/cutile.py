"""cuTile Python's signatures and its exporter.

A signature is worked out here, since cuTile's own way needs a driver. It is the one that the JIT
would choose, but that it promises nothing of sizes: a proof must hold for a ragged one too.
"""

import ctypes
import io
import sys
from collections.abc import Callable, Sequence
from types import ModuleType
from typing import Any, NamedTuple

import cuda.tile as ct
import pytest
from cuda.tile import _cext, _compile, compilation

from tileref import arguments, library
from tileref.arguments import Arrays, Constant, Group, Parameter, Scalar
from tileref.arrays import ANY_GPU, View
from tileref.library import Argument

NEWEST_BYTECODE = (13, 5)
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

    def as_source(self, test: str = "") -> library.Source:
        name, file = library.encode(self.name), library.encode(self.file)
        return library.Source(name, file, self.line, library.encode(test) or None)


# A specialisation, as other processes can name it. Two closures of one function may share one.
Signature = tuple[Function, int | None, str]
# What the autotuner is asked about: a function, and the types and shapes of its arrays.
Problem = tuple[Function, str]
# The bits of each scalar argument, by function, name and type.
Scalars = dict[tuple[Function, bytes, bytes], int]


class Call:
    """The arguments of one launch that `arguments.check` has taken, flattened for the library."""

    def __init__(self, kernel: Any, grid: Sequence[int], values: tuple[object, ...]) -> None:
        self.kernel = kernel
        self.grid = (*map(int, grid), 1, 1, 1)[:3]
        self.views: list[View] = []
        self._arguments: list[Argument] = []
        self.parameters = arguments.parameters(kernel, values)
        self._constraints = list(map(self._add, self.parameters))
        places = {view.gpu for view in self.views} or {None}
        if len(places - {ANY_GPU}) > 1:
            raise TypeError("the arrays of a launch must be on one device")
        [self.gpu] = places - {ANY_GPU} or {0}

    def specialisation(self) -> tuple[object, int | None, str]:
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
        """For a GPU, in the newest version that its tileiras, cuTile and the library all know."""
        newest = "{}.{}".format(*min(NEWEST_BYTECODE, _newest_written()))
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

    def _add(self, parameter: Parameter) -> Any:
        """Returns the parameter's constraint."""
        match parameter:
            case Constant(_, constraint):
                return constraint
            case Scalar(name, dtype, value):
                self._add_scalar(name, dtype, value)
                return compilation.ScalarConstraint(dtype)
            case Group(kind, items):
                constraints = list(map(self._add, items))
                if kind is tuple:
                    return compilation.TupleConstraint(constraints)
                return compilation._signature.DataclassConstraint(kind, constraints)
            case Arrays(name, [view], annotation, is_list=False):
                self._add_array(name, view)
                return _array_constraint([view], annotation)
            case Arrays(name, views, annotation):
                self._arguments.append(Argument(Argument.LIST, name.encode(), None, len(views)))
                for index, view in enumerate(views):
                    self._add_array(f"{name}[{index}]", view)
                element = _array_constraint(views, annotation)
                return compilation.ListConstraint(
                    element, alias_groups=(), elements_may_alias=False
                )

    def _add_scalar(self, name: str, dtype: Any, value: float) -> None:
        if dtype == ct.float32:
            bits = int.from_bytes(bytes(ctypes.c_float(value)), "little")
        else:
            bits = int(value) % (1 << dtype.bitwidth)
        spelling = dtype.name.rstrip("_").encode()
        self._arguments.append(Argument(Argument.SCALAR, name.encode(), spelling, bits))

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


def _array_constraint(views: list[View], annotation: Any) -> Any:
    """What holds for all these arrays."""
    first = views[0]
    rank = len(first.shape)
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
        getattr(ct, "bool_" if first.type == "bool" else first.type),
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


def _newest_written() -> tuple[int, ...]:
    versions = (version.as_string().split(".") for version in _compile._SUPPORTED_VERSIONS)
    return max(tuple(map(int, version)) for version in versions)


def replace_launch(patches: pytest.MonkeyPatch, stand_in: Callable[..., None]) -> None:
    replace_everywhere(patches, [ct.launch, _cext.launch], stand_in)


def replace_everywhere(
    patches: pytest.MonkeyPatch, originals: Sequence[object], stand_in: object
) -> None:
    """In every module that has one: cuTile's own, and any that was loaded before the plugin."""
    wanted = set(map(id, originals))
    for module in list(sys.modules.values()):
        if issubclass(type(module), ModuleType):
            # Asking a lazy module for its names in the usual way would load it.
            names = object.__getattribute__(module, "__dict__")
            for name, value in list(names.items()):
                if id(value) in wanted:
                    patches.setitem(names, name, stand_in)


def compiler_path() -> str:
    """The tileiras that cuTile itself uses."""
    return str(_compile._find_compiler_bin().path)
