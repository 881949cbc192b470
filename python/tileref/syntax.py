"""Small questions about Python's syntax tree."""

import ast
from collections.abc import Iterator


def first_line(node: ast.stmt) -> int:
    return min(each.lineno for each in [node, *getattr(node, "decorator_list", ())])


def last_line(node: ast.stmt | ast.expr) -> int:
    return node.end_lineno or node.lineno


def decorated_functions(tree: ast.AST) -> Iterator[ast.FunctionDef]:
    """In the order of `ast.walk`. Most of a tree is expressions, and those define none."""
    nodes = [tree]
    for node in nodes:
        nodes += (each for each in ast.iter_child_nodes(node) if not isinstance(each, ast.expr))
        if isinstance(node, ast.FunctionDef) and node.decorator_list:
            yield node


def callee(node: ast.AST) -> str:
    """The last name of what a call calls, or "" for any other node."""
    function = node.func if isinstance(node, ast.Call) else None
    return str(getattr(function, "attr", None) or getattr(function, "id", ""))
