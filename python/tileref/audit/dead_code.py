"""The statements that a copy of a function no longer needs, once a number stands for an expression.

A test often works its tolerance out first. Left in the copy, that would mislead its reader, and
fail the project's linter.
"""

import ast
from collections.abc import Iterator

from tileref.audit.source import Edit, Source
from tileref.syntax import callee, last_line

# fmt: off
ONLY_COMPUTE = {
    "abs", "amax", "detach", "finfo", "float", "get", "item", "len", "max", "mean", "min", "norm",
    "sqrt", "std", "sum",
}
# fmt: on


def removals(source: Source, function: ast.FunctionDef, edits: list[Edit]) -> list[Edit]:
    """They take out each assignment that only what the `edits` replace has read."""
    nodes = [node for node in ast.walk(function) if isinstance(node, ast.expr | ast.stmt)]
    uses = [(name, source.span(node)[0]) for node in nodes for name in _uses(node)]
    gone = [edit for edit in edits if edit.start < edit.end]
    removed: dict[ast.stmt, Edit] = {}
    while True:
        used = {name for name, at in uses if not any(e.start <= at < e.end for e in gone)}
        unused = {name for name, _ in uses} - used
        for statement in _dead_in(function.body, unused, removed):
            removal = _removal(source, statement)
            if _has_own_lines(statement, source) and not any(_holds(removal, e) for e in edits):
                removed[statement] = removal
                gone.append(removal)
                break
        else:
            found = removed.values()
            return [each for each in found if not any(_holds(other, each) for other in found)]


def _uses(node: ast.AST) -> list[str]:
    """The variables that it needs to have a value, or that others may read."""
    match node:
        case ast.Name(name, ast.Load() | ast.Del()) | ast.AugAssign(ast.Name(name)):
            return [name]
        case ast.Global(names) | ast.Nonlocal(names):
            return names
    return []


def _holds(removal: Edit, edit: Edit) -> bool:
    return removal.start < edit.start < removal.end


def _dead_in(
    block: list[ast.stmt], unused: set[str], removed: dict[ast.stmt, Edit]
) -> Iterator[ast.stmt]:
    """Any one of them may go, and no block is then empty."""
    left = [each for each in block if each not in removed]
    for each in left:
        if len(left) > 1 and _is_dead(each, unused):
            yield each
        if isinstance(each, ast.If | ast.For | ast.With):
            yield from _dead_in(each.body, unused, removed)
            yield from _dead_in(getattr(each, "orelse", []), unused, removed)


def _is_dead(statement: ast.stmt, unused: set[str]) -> bool:
    match statement:
        case ast.Assign(targets, value):
            parts = [part for each in targets for part in getattr(each, "elts", [each])]
            is_unused = all(isinstance(part, ast.Name) and part.id in unused for part in parts)
            return is_unused and _only_computes(value)
        case ast.If(test, body, orelse):
            return _only_computes(test) and all(_is_dead(each, unused) for each in body + orelse)
    return False


def _only_computes(value: ast.expr) -> bool:
    """Any other call may launch a kernel, or check its result."""
    calls = (node for node in ast.walk(value) if isinstance(node, ast.Call | ast.NamedExpr))
    return all(callee(each) in ONLY_COMPUTE for each in calls)


def _has_own_lines(statement: ast.stmt, source: Source) -> bool:
    after = source.cut(source.span(statement)[1], source.line_start(last_line(statement) + 1))
    return source.indent_of(statement).isspace() and ";" not in after


def _removal(source: Source, statement: ast.stmt) -> Edit:
    """With the comment above it."""
    line, comment = statement.lineno, f"{source.indent_of(statement)}#"
    while source.cut(source.line_start(line - 1), source.line_start(line)).startswith(comment):
        line -= 1
    return Edit(source.line_start(line), source.line_start(last_line(statement) + 1), "")
