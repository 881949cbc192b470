"""The arguments that a launch has as integer literals in its source. No caller can change those."""

import ast
import functools
import inspect
import itertools
import linecache
from collections.abc import Collection
from pathlib import Path
from types import CodeType

from tileref.call import Call


def hard_coded(call: Call, tests: Collection[Path]) -> set[str]:
    """Of the launch that is being made. A literal in one of the `tests` is only that test's."""
    frame = inspect.currentframe()
    between = (f"{__package__}.", f"{call.PACKAGE}.")
    while frame and frame.f_globals.get("__name__", "").startswith(between):
        frame = frame.f_back
    if not frame or (file := Path(frame.f_code.co_filename)) in tests or file.name == "conftest.py":
        return set()
    node = _find(frame.f_code, frame.f_code.co_filename, frame.f_lasti)
    given = call.expressions_in(node) if node else {}
    return {name for name, expression in given.items() if _is_integer(expression)}


@functools.cache
def _find(code: CodeType, file: str, instruction: int) -> ast.Call | None:
    _, end_line, _, end_column = next(itertools.islice(code.co_positions(), instruction // 2, None))
    try:
        tree = ast.parse("".join(linecache.getlines(file)))
    except (SyntaxError, ValueError):
        return None
    calls = (node for node in ast.walk(tree) if isinstance(node, ast.Call))
    end = end_line, end_column
    return next((node for node in calls if (node.end_lineno, node.end_col_offset) == end), None)


def _is_integer(node: ast.expr) -> bool:
    bare = node.operand if isinstance(node, ast.UnaryOp) else node
    return isinstance(bare, ast.Constant) and isinstance(bare.value, int)
