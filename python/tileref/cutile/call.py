"""cuTile Python's signatures and its exporter.

A signature is worked out here, since cuTile's own way needs a driver. It is the one that the JIT
would choose, but that it promises nothing of sizes: a proof must hold for a ragged one too.
"""

import ast
import io
from collections.abc import Sequence
from typing import Any

import cuda.tile as ct
from cuda.tile import _compile, compilation

from tileref.arrays import View
from tileref.call import Arrays, Call, Constant, Group, Parameter, Scalar
from tileref.cutile import arguments
from tileref.syntax import callee

NEWEST_BYTECODE = (13, 5)
ALIGNMENT = 16


class CutileCall(Call):
    """Of a launch that `arguments.check` has taken."""

    PACKAGE = "cuda.tile"

    def __init__(self, kernel: Any, grid: Sequence[int], values: tuple[object, ...]) -> None:
        super().__init__(kernel._pyfunc, grid, values, arguments.parameters(kernel, values))
        self.kernel = kernel
        self._constraints = list(map(_constraint, self.parameters))

    def describe(self) -> object:
        return self._constraints, self.kernel._compiler_options

    def expressions_in(self, node: ast.Call) -> dict[str, ast.expr]:
        names = list(self.kernel._annotated_function.pysig.parameters)
        match node.args:
            case [_, _, _, ast.Tuple(given)] if callee(node) == "launch" and not any(
                isinstance(each, ast.Starred) for each in [*node.args, *given]
            ):
                return dict(zip(names, given, strict=True)) if len(names) == len(given) else {}
        return {}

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


def _constraint(parameter: Parameter) -> Any:
    match parameter:
        case Constant(_, value):
            return compilation.ConstantConstraint(value)
        case Scalar(_, kind):
            return compilation.ScalarConstraint(_dtype(kind))
        case Group(kind, items):
            constraints = list(map(_constraint, items))
            if kind is tuple:
                return compilation.TupleConstraint(constraints)
            return compilation._signature.DataclassConstraint(kind, constraints)
        case Arrays(_, views, annotation, is_list):
            element = _array_constraint(views, annotation)
            if not is_list:
                return element
            return compilation.ListConstraint(element, alias_groups=(), elements_may_alias=False)


def _dtype(name: str) -> Any:
    return getattr(ct, "bool_" if name == "bool" else name)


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
        _dtype(first.type),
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
