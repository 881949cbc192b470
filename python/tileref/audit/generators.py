"""The calls that draw a random array: a library's own, and a project's thin wrappers of those."""

import ast
import inspect
import textwrap
from collections.abc import Mapping

from tileref.syntax import callee

# fmt: off
NAMES = {
    "rand", "randn", "rand_like", "randn_like", "randint", "random", "standard_normal", "normal",
    "uniform", "integers", "normal_", "uniform_",
}
# fmt: on
KEEP_VALUES = {"to", "astype", "cuda", "half", "bfloat16", "float", "contiguous", "requires_grad_"}


def is_wrapper(call: ast.expr, names: Mapping[str, object]) -> bool:
    """Whether the function returns only what it draws, scaled or moved. One that does more may give
    its data a form that the kernel needs. `names` are those of the call's module."""
    match call:
        case ast.Call(ast.Name(name)):
            function = names.get(name)
        case ast.Call(ast.Attribute(ast.Name(module), name)) if inspect.ismodule(names.get(module)):
            function = vars(names[module]).get(name)
        case _:
            return False
    if not inspect.isfunction(function) or not NAMES.intersection(function.__code__.co_names):
        return False
    try:
        nodes = list(ast.walk(ast.parse(textwrap.dedent(inspect.getsource(function)))))
    except (OSError, SyntaxError):
        return False
    results = [node.value for node in nodes if isinstance(node, ast.Return)]
    parameters = inspect.signature(function).parameters.values()
    numbers = {each.name for each in parameters if type(each.default) in (int, float)}
    return bool(results) and all(_is_drawn(_value_of(each, nodes), numbers) for each in results)


def _value_of(result: ast.expr | None, nodes: list[ast.AST]) -> ast.expr | None:
    """Of a variable that is assigned, returned and no more."""
    if not isinstance(result, ast.Name):
        return result
    uses = [node for node in nodes if isinstance(node, ast.Name) and node.id == result.id]
    values = (n.value for n in nodes if isinstance(n, ast.Assign) and n.targets[0] in uses)
    return next(values, None) if len(uses) == 2 else None


def _is_drawn(node: ast.expr | None, numbers: set[str]) -> bool:
    """A variable that is not among the `numbers` may be a mask."""
    match node:
        case ast.Call() if callee(node) in NAMES:
            return True
        case ast.Call(ast.Attribute(inner, method)):
            return method in KEEP_VALUES and _is_drawn(inner, numbers)
        case ast.BinOp(left, ast.Add() | ast.Sub() | ast.Mult() | ast.Div(), right):
            return any(
                _is_drawn(one, numbers)
                and (isinstance(other, ast.Constant) or getattr(other, "id", "") in numbers)
                for one, other in [(left, right), (right, left)]
            )
    return False
