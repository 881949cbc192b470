"""The statements that a copy of a function no longer needs, once a number stands for an expression.

A test often works its tolerance out first. Left in the copy, that would mislead its reader, and
fail the project's linter.
"""

import ast
from collections.abc import Iterator

from tileref.audit.source import Edit, Source
from tileref.syntax import last_line


def removals(source: Source, function: ast.FunctionDef, edits: list[Edit]) -> list[Edit]:
    """They take out each assignment that only what the `edits` replace has read."""
    replaced = [edit for edit in edits if edit.start < edit.end]
    names = [node for node in ast.walk(function) if isinstance(node, ast.Name)]
    reads = [(node.id, source.span(node)[0]) for node in names if isinstance(node.ctx, ast.Load)]
    shared = {
        name
        for node in ast.walk(function)
        if isinstance(node, ast.Global | ast.Nonlocal)
        for name in node.names
    }
    found: list[Edit] = []
    while True:
        gone = replaced + found
        read = {name for name, at in reads if not any(e.start <= at < e.end for e in gone)}
        unread = {name for name, _ in reads} - read - shared
        dead = [_removal(source, each) for each in _dead_in(function.body, unread, source)]
        dead = [each for each in dead if not any(_holds(each, edit) for edit in edits)]
        if dead == found:
            return found
        found = dead


def _holds(removal: Edit, edit: Edit) -> bool:
    return removal.start < edit.start < removal.end


def _dead_in(block: list[ast.stmt], unread: set[str], source: Source) -> Iterator[ast.stmt]:
    """No block is left empty."""
    dead = [each for each in block if _is_dead(each, unread) and _has_own_lines(each, source)]
    yield from dead if len(dead) < len(block) else ()
    for each in block:
        if each not in dead and isinstance(each, ast.If | ast.For | ast.With):
            yield from _dead_in(each.body, unread, source)
            yield from _dead_in(getattr(each, "orelse", []), unread, source)


def _is_dead(statement: ast.stmt, unread: set[str]) -> bool:
    match statement:
        case ast.Assign(targets):
            parts = [part for each in targets for part in getattr(each, "elts", [each])]
            return all(isinstance(part, ast.Name) and part.id in unread for part in parts)
        case ast.If(_, body, orelse):
            return all(_is_dead(each, unread) for each in body + orelse)
    return False


def _has_own_lines(statement: ast.stmt, source: Source) -> bool:
    after = source.cut(source.span(statement)[1], source.line_start(last_line(statement) + 1))
    is_elif = source.cut(*source.span(statement)).startswith("elif")
    return source.indent_of(statement).isspace() and ";" not in after and not is_elif


def _removal(source: Source, statement: ast.stmt) -> Edit:
    """With the comment above it."""
    line, comment = statement.lineno, f"{source.indent_of(statement)}#"
    while source.cut(source.line_start(line - 1), source.line_start(line)).startswith(comment):
        line -= 1
    return Edit(source.line_start(line), source.line_start(last_line(statement) + 1), "")
