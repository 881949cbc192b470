"""Small questions about Python's syntax tree."""

import ast


def first_line(node: ast.stmt) -> int:
    return min(each.lineno for each in [node, *getattr(node, "decorator_list", ())])


def last_line(node: ast.stmt | ast.expr) -> int:
    return node.end_lineno or node.lineno


def callee(node: ast.AST) -> str:
    """The last name of what a call calls, or "" for any other node."""
    function = node.func if isinstance(node, ast.Call) else None
    return str(getattr(function, "attr", None) or getattr(function, "id", ""))
