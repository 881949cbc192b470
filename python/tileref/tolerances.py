"""The tolerances that tests state, for the reports to show.

They are read from a test's source, with the variables that it ended with. So no comparison is
patched, and a project's own helpers are covered. A default that a test does not write is not known.
"""

import ast
import functools
import inspect
import math
import sys
from collections.abc import Generator, Iterator
from pathlib import Path
from types import CodeType, FrameType
from typing import NamedTuple

import pytest

from tileref import library
from tileref.names import name_test
from tileref.syntax import callee, first_line

RELATIVE = ("rtol", "rel", "rel_tol")
ABSOLUTE = ("atol", "abs", "abs_tol")
VAGUE = ("tol", "tolerance")  # may bound an error of any kind, so it is quoted and not plotted
TAKE_TOLERANCES_IN_ORDER = ("allclose", "isclose", "assert_allclose")
HAVE_DEFAULTS = (*TAKE_TOLERANCES_IN_ORDER, "assert_close", "approx")
# Working out one of these could run the test's code again, or use up an iterator.
HAVE_EFFECTS = (ast.Call, ast.comprehension, ast.Starred)
UNKNOWN = object()


class Tolerance(NamedTuple):
    text: str
    file: str
    line: int
    column: int
    rtol: float  # each is 0 if it is not known
    atol: float

    def for_library(self) -> library.Tolerance:
        return library.Tolerance(library.encode(self.text), library.encode(self.file), *self[2:])


class Tolerances:
    """A pytest plugin."""

    def __init__(self) -> None:
        self.of_test: dict[str, list[Tolerance]] = {}
        self._code: CodeType | None = None
        self._frame: FrameType | None = None
        self._functions_of = functools.cache(_functions_of)

    def note_launch(self) -> None:
        """The test's frame is on the stack now, and keeps its variables once it has returned."""
        frame: FrameType | None = sys._getframe()
        while self._code and frame and not self._frame:
            self._frame = frame if frame.f_code is self._code else None
            frame = frame.f_back

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_call(self, item: pytest.Item) -> Generator[None, object, object]:
        function = inspect.unwrap(item.function) if isinstance(item, pytest.Function) else None
        code = self._code = getattr(function, "__code__", None)
        try:
            result = yield
            if code:
                variables = dict(self._frame.f_locals) if self._frame else {}
                module = getattr(function, "__globals__", {})
                self.of_test[name_test(item)] = list(self._read(code, module, variables))
            return result
        finally:
            self._code = self._frame = None

    def _read(
        self, code: CodeType, module: dict[str, object], variables: dict[str, object]
    ) -> Iterator[Tolerance]:
        """Those of the test, and of the functions of its file that it calls."""
        functions = self._functions_of(code.co_filename)
        reached = [each for each in functions if each.first_line == code.co_firstlineno]
        for function in reached:
            scope = _Scope(function, module, variables if function is reached[0] else {})
            for call in scope.calls(function.node):
                helpers = [each for each in functions if each.is_called_by(call)]
                if tolerance := _state(call, scope, code.co_filename):
                    yield tolerance
                elif len(helpers) == 1 and helpers[0] not in reached:
                    reached += helpers


class _Function:
    def __init__(self, node: ast.FunctionDef) -> None:
        self.node = node
        self.first_line = first_line(node)
        # For each of its variables, the last line that may change it.
        self.settled: dict[str, int] = {}
        self._settle(node, 0)

    def is_called_by(self, call: ast.Call) -> bool:
        match call.func:
            case ast.Name(name) | ast.Attribute(ast.Name("self"), name):
                return name == self.node.name
        return False

    def _settle(self, node: ast.AST, end: int) -> None:
        match node:
            case ast.For() | ast.While():
                end = max(end, node.end_lineno or 0)
            case ast.Name(name, ast.Store()) | ast.arg(name):
                self.settled[name] = max(self.settled.get(name, 0), node.lineno, end)
        for child in ast.iter_child_nodes(node):
            self._settle(child, end)


def _functions_of(file: str) -> list[_Function]:
    """Those of the module, and the methods of its classes."""
    try:
        nodes = ast.parse(Path(file).read_bytes()).body
        for node in nodes:
            nodes += node.body if isinstance(node, ast.ClassDef) else []
        return [_Function(node) for node in nodes if isinstance(node, ast.FunctionDef)]
    except (OSError, SyntaxError, ValueError, RecursionError):
        return []


class _Scope(NamedTuple):
    function: _Function
    module: dict[str, object]
    variables: dict[str, object]

    def value(self, node: ast.expr) -> object:
        """What it was when the test came to it, or UNKNOWN."""
        parts = list(ast.walk(node))
        if any(isinstance(part, HAVE_EFFECTS) for part in parts):
            return UNKNOWN
        names = {}
        for name in {part.id for part in parts if isinstance(part, ast.Name)}:
            settled = self.function.settled.get(name, 0)
            names[name] = (self.variables if settled else self.module).get(name, UNKNOWN)
            if names[name] is UNKNOWN or settled >= node.lineno:
                return UNKNOWN
        try:
            return eval(compile(ast.Expression(node), "<tolerance>", "eval"), names)
        except Exception:  # it lies where the test did not go
            return UNKNOWN

    def calls(self, top: ast.AST) -> Iterator[ast.Call]:
        """In the order of the source, less those in a branch that is known not to be taken."""
        pending = [top]
        while pending:
            node = pending.pop()
            children = list(ast.iter_child_nodes(node))
            if isinstance(node, ast.Call):
                yield node
            elif isinstance(node, ast.If) and isinstance(taken := self.value(node.test), bool):
                children = [*(node.body if taken else node.orelse)]
            pending += reversed(children)


def passed_to(call: ast.Call) -> dict[str, ast.expr]:
    """Any call may take a tolerance by keyword, since a project's helpers hand them on. A fraction
    that one such as `assert_close` is given in order can be nothing else."""
    in_order = call.args[2:] if callee(call) in TAKE_TOLERANCES_IN_ORDER else []
    is_own = not in_order and callee(call).startswith("assert") and callee(call).endswith("close")
    fractions = [each for each in call.args[2:] if is_own and _is_fraction(each)]
    named = {k.arg: k.value for k in call.keywords if k.arg in (*RELATIVE, *ABSOLUTE, *VAGUE)}
    by_place = [
        *zip(("rtol", "atol"), in_order, strict=False),
        *zip(VAGUE, fractions, strict=False),
    ]
    return dict(by_place) | named


def _is_fraction(node: ast.expr) -> bool:
    return isinstance(node, ast.Constant) and type(node.value) is float and 0 < node.value < 1


def _state(call: ast.Call, scope: _Scope, file: str) -> Tolerance | None:
    words, rtol, atol = [], 0.0, 0.0
    for name, node in passed_to(call).items():
        value = scope.value(node)
        if isinstance(value, int | float) and 0 <= value < math.inf:
            words.append(f"{name}={value:g}")
            rtol, atol = value if name in RELATIVE else rtol, value if name in ABSOLUTE else atol
        else:
            words.append(f"{name}={ast.unparse(node)}")
    if callee(call) in HAVE_DEFAULTS:
        words += [ast.unparse(keyword) for keyword in call.keywords if not keyword.arg]
        words = words or [f"the default of {callee(call)}"]
    if not words:
        return None
    return Tolerance(", ".join(words), file, call.lineno, call.col_offset + 1, rtol, atol)
