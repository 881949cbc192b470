"""A Triton kernel's arguments, and the signature that it is exported for.

That is the JIT's, but that it promises nothing of values: no integer is taken to be 1 or a multiple
of 16, since a proof must hold for any other too.
"""

import ast
import dataclasses
from collections.abc import Sequence
from typing import Any

import triton.language as tl
from triton.runtime import jit
from triton.tools.tensor_descriptor import TensorDescriptor

from tileref.arrays import View, view_of
from tileref.call import Arrays, Call, Constant, Group, Parameter, Scalar, member_name
from tileref.library import LibraryError
from tileref.triton import ttir

# Triton's names for types, and NumPy's or PyTorch's.
TYPES = (
    {"u1": "bool", "i1": "bool", "fp32": "float32", "fp64": "float64"}
    | {f"i{bits}": f"int{bits}" for bits in (8, 16, 32, 64)}
    | {f"u{bits}": f"uint{bits}" for bits in (8, 16, 32, 64)}
)
ELEMENT_TYPES = TYPES | {
    "fp16": "float16",
    "bf16": "bfloat16",
    "fp8e4nv": "float8_e4m3fn",
    "fp8e5": "float8_e5m2",
}


def bind(kernel: Any, given: Sequence[object], options: dict[str, Any]) -> dict[str, Any]:
    """Each parameter's value, as a grid function gets them."""
    own = {name: value for name, value in options.items() if name in kernel.arg_names}
    bound = kernel.signature.bind(*given, **own)
    bound.apply_defaults()
    return dict(bound.arguments)


def unwrapped(value: Any) -> Any:
    """With the tensor in the place of each that `triton.reinterpret` has given another type."""
    if isinstance(value, tuple):
        return tuple(map(unwrapped, value))
    return value.base if isinstance(value, jit.TensorWrapper) else value


class TritonCall(Call):
    """It raises LibraryError for an argument that Triton takes and the library cannot."""

    PACKAGE = "triton"
    ZEROES_MASKED_LANES = True
    REFUSAL = LibraryError

    def __init__(
        self, kernel: Any, grid: Sequence[int], values: dict[str, Any], options: dict[str, Any]
    ) -> None:
        self._kernel = kernel
        self._options = options
        self._taken = set(values)
        self._constants: dict[tuple[int, ...], object] = {}  # by their paths through tuples
        self._types = {each.name: _declared_type(each, values[each.name]) for each in kernel.params}
        parameters = [
            self._parameter(name, (index,), kind, values[name])
            for index, (name, kind) in enumerate(self._types.items())
        ]
        super().__init__(kernel.fn, grid, unwrapped(tuple(values.values())), parameters)

    def describe(self) -> object:
        code = _identity((self._kernel, *self._constants.values()))
        ranks = [len(view.shape) for view in self.views]
        options = sorted(each for each in self._options.items() if each[0] not in self._types)
        return self._types, code, ranks, options, ttir.is_debugged(self._kernel, self._options)

    def export(self, arch: str) -> bytes:
        if self._kernel.is_gluon():
            raise LibraryError("Gluon is not supported")
        return ttir.export(self._kernel, self._types, self._constants, self._options, arch)

    def opt_level(self, arch: str) -> int:
        """No user ships what tileiras makes of it, so it is compiled the quickest way."""
        return 0

    def expressions_in(self, node: ast.Call) -> dict[str, ast.expr]:
        if not isinstance(node.func, ast.Subscript) or any(
            isinstance(each, ast.Starred) for each in node.args
        ):
            return {}
        named = {each.arg: each.value for each in node.keywords if each.arg}
        return dict(zip(self._types, node.args, strict=False)) | named

    def _parameter(self, name: str, path: tuple[int, ...], kind: Any, value: Any) -> Parameter:
        if kind == "constexpr":
            self._constants[path] = value
            return Constant(name, value.value if isinstance(value, tl.constexpr) else value)
        if isinstance(kind, tuple):
            items = [
                self._parameter(member_name(name, i, self._taken), (*path, i), kind[i], item)
                for i, item in enumerate(value)
            ]
            return Group(tuple, items)
        if isinstance(value, TensorDescriptor):
            return self._descriptor(name, value)
        if kind.startswith("*"):
            return Arrays(name, [_view(name, value, kind.removeprefix("*").removeprefix("k"))])
        if kind not in TYPES:
            raise LibraryError(f"the argument '{name}' has the type {kind}, which is not supported")
        return Scalar(name, TYPES[kind], float(value) if kind.startswith("fp") else int(value))

    def _descriptor(self, name: str, descriptor: Any) -> Group:
        """It is passed as its base, its sizes and its strides."""
        if descriptor.padding != "zero" or getattr(descriptor, "round_f32_to_tf32", False):
            raise LibraryError(f"the descriptor '{name}' must pad with zero, and round nothing")
        element = jit.mangle_type(descriptor.base).removeprefix("*")
        items: list[Parameter] = [Arrays(name, [_view(name, descriptor.base, element)])]
        for what, kind, sizes in [
            ("shape", "int32", descriptor.shape),
            ("stride", "int64", descriptor.strides),
        ]:
            items += [
                Scalar(member_name(f"{name}_{what}", axis, self._taken), kind, size)
                for axis, size in enumerate(sizes)
            ]
        return Group(tuple, items)


def _identity(value: Any) -> object:
    """Its repr tells apart what compiles differently. Two closures of one function have one name,
    and a function may be compiled again once its globals have changed."""
    if isinstance(value, tl.constexpr):
        return _identity(value.value)
    if isinstance(value, jit.JITCallable):
        key = value.cache_key  # which also finds the globals
        used = value.used_global_vals.items()
        return key, [_identity(scope.get(name)) for (name, _), (_, scope) in used]
    if isinstance(value, tuple | list):
        return type(value), getattr(value, "_fields", None), list(map(_identity, value))
    return value


def _declared_type(parameter: Any, value: object) -> Any:
    return "constexpr" if parameter.is_constexpr else parameter.annotation_type or _type(value)


def _type(value: Any) -> Any:
    if not isinstance(value, tuple):
        return jit.mangle_type(value)
    types = map(_type, value)
    return type(value)(*types) if hasattr(value, "_fields") else tuple(types)


def _view(name: str, value: object, element: str) -> View:
    view = view_of(unwrapped(value))
    if not view or element not in ELEMENT_TYPES:
        raise LibraryError(f"the argument '{name}' must be a tensor of a type that Tile IR has")
    if not ELEMENT_TYPES[element].partition("_")[0].endswith(("bool", str(8 * view.itemsize))):
        raise LibraryError(f"the tensor '{name}' is reinterpreted as a type of another width")
    return dataclasses.replace(view, type=ELEMENT_TYPES[element])
