"""The arguments that a launch has as integer literals in its source. No caller can change those."""

import ast
import functools
import inspect
import itertools
import linecache
from collections.abc import Collection
from pathlib import Path
from types import CodeType

from tileref.cutile import Call
from tileref.syntax import callee

PACKAGE = Path(__file__).parent
ARGUMENTS = 3  # their place among those of `ct.launch`


def hard_coded(call: Call, tests: Collection[Path]) -> set[str]:
    """Of the launch that is being made. A literal in one of the `tests` is only that test's."""
    frame = inspect.currentframe()
    while frame and Path(frame.f_code.co_filename).is_relative_to(PACKAGE):
        frame = frame.f_back
    if not frame or (file := Path(frame.f_code.co_filename)) in tests or file.name == "conftest.py":
        return set()
    literals = _find(frame.f_code, frame.f_code.co_filename, frame.f_lasti)
    if len(literals) != len(call.parameters):
        return set()
    return {getattr(each, "name", "") for each in itertools.compress(call.parameters, literals)}


@functools.cache
def _find(code: CodeType, file: str, instruction: int) -> tuple[bool, ...]:
    """Whether each argument is one. It is empty unless the launch lists them in place."""
    _, end_line, _, end_column = next(itertools.islice(code.co_positions(), instruction // 2, None))
    try:
        tree = ast.parse("".join(linecache.getlines(file)))
    except (SyntaxError, ValueError):
        return ()
    for node in ast.walk(tree):
        if (
            isinstance(node, ast.Call)
            and (node.end_lineno, node.end_col_offset) == (end_line, end_column)
            and callee(node) == "launch"
            and len(node.args) == ARGUMENTS + 1
            and isinstance(given := node.args[ARGUMENTS], ast.Tuple)
            and not any(isinstance(each, ast.Starred) for each in [*node.args, *given.elts])
        ):
            return tuple(map(_is_integer, given.elts))
    return ()


def _is_integer(node: ast.expr) -> bool:
    bare = node.operand if isinstance(node, ast.UnaryOp) else node
    return isinstance(bare, ast.Constant) and isinstance(bare.value, int)
