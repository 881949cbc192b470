"""A test function as the audit can vary it: its source, its helpers, its parameters, its sites."""

import ast
import inspect
import os
from collections.abc import Iterator
from itertools import takewhile
from typing import Any

import pytest

from tileref.audit import generators, sites
from tileref.audit.source import Source
from tileref.audit.spelling import spell
from tileref.syntax import callee
from tileref.tolerances import TAKE_TOLERANCES_IN_ORDER


class Template:
    def __init__(
        self, source: Source, function: ast.FunctionDef, items: list[pytest.Function]
    ) -> None:
        """`items` are its cases."""
        self.source = source
        self.function = function
        self.scope = source.parents[function]
        self.names: dict[str, object] = vars(items[0].module)
        # A new test's decorators run before the rest of the file has defined its names.
        own_name = getattr(self.scope, "name", function.name)
        self.early_names = dict(takewhile(lambda each: each[0] != own_name, self.names.items()))
        self.is_unittest = type(items[0]).__name__ == "TestCaseFunction"
        self.neighbours = {*self.names, *(dir(items[0].cls) if items[0].cls else ())}
        # A variant gives its own values to these. Any other decorator is copied.
        self.parameters: list[str] = []
        self.decorators: list[ast.expr] = []
        for decorator in function.decorator_list:
            names = _parametrized(decorator)
            values = [parameters_of(item).get(name, item) for item in items for name in names]
            if names and all(spell(value, self.early_names) for value in values):
                self.parameters += names
            else:
                self.decorators.append(decorator)
        order = [argument.arg for argument in function.args.args]
        self.parameters.sort(key=lambda name: order.index(name) if name in order else len(order))
        self.helpers: dict[str, ast.FunctionDef] = {}
        self._add_helpers(function)
        own = (function, *self.helpers.values())
        calls = [node for each in own for node in ast.walk(each) if isinstance(node, ast.Call)]
        self.launches = any(callee(each) == "launch" for each in calls)  # it is its own wrapper
        backwards = [each for each in calls if callee(each) == "backward" and len(each.args) == 1]
        self.gradients = {ast.unparse(each.args[0]) for each in backwards}
        self.sites = [
            site for each in own for site in sites.find(source, each, self.helpers, self.names)
        ]

    def calls(self, function: ast.FunctionDef) -> Iterator[tuple[ast.Call, ast.FunctionDef]]:
        """Its calls of plain functions of the file, and of methods of the test's class."""
        for node in ast.walk(function):
            match node:
                case ast.Call(ast.Name(name)):
                    scope: ast.AST = self.source.tree
                case ast.Call(ast.Attribute(ast.Name("self"), name)):
                    scope = self.scope
                case _:
                    continue
            found = _definition(scope, name)
            if found and all(ast.unparse(each) == "staticmethod" for each in found.decorator_list):
                yield node, found

    def leading_to(self, names: set[str]) -> list[ast.FunctionDef]:
        """The helpers of those names, and those that call them."""
        for _ in self.helpers:
            names = names | {
                name
                for name, helper in self.helpers.items()
                if any(called.name in names for _, called in self.calls(helper))
            }
        return [helper for name, helper in self.helpers.items() if name in names]

    def _add_helpers(self, test: ast.FunctionDef) -> None:
        """One that neither makes data nor checks is a wrapper or a reference, and is left alone."""
        pending = [test]
        while pending:
            for _, called in self.calls(pending.pop()):
                if called.name not in (test.name, *self.helpers):
                    self.helpers[called.name] = called
                    pending.append(called)
        parts = {name for name, helper in self.helpers.items() if _is_part_of_test(helper)}
        self.helpers = {helper.name: helper for helper in self.leading_to(parts)}


def parameters_of(item: pytest.Item) -> dict[str, Any]:
    return getattr(getattr(item, "callspec", None), "params", {})


def _parametrized(decorator: ast.expr) -> list[str]:
    if not isinstance(decorator, ast.Call) or callee(decorator) != "parametrize":
        return []
    if len(decorator.args) != 2 or any(each.arg != "ids" for each in decorator.keywords):
        return []
    try:
        names = ast.literal_eval(decorator.args[0])
    except ValueError:
        return []
    return names.replace(",", " ").split() if isinstance(names, str) else list(names)


def _definition(scope: ast.AST, name: str) -> ast.FunctionDef | None:
    """None too if its body starts on the line of its header."""
    body = getattr(scope, "body", [])
    found = [node for node in body if isinstance(node, ast.FunctionDef) and node.name == name]
    return found[-1] if found and found[-1].body[0].lineno > found[-1].lineno else None


def _is_part_of_test(helper: ast.FunctionDef) -> bool:
    """An `assert` does not tell, since wrappers have those too."""
    names = set(map(callee, ast.walk(helper)))
    checks = {*TAKE_TOLERANCES_IN_ORDER, "approx", "equal", "array_equal"}
    return bool(names & (generators.NAMES | checks)) or any(n.startswith("assert") for n in names)


def find_templates(items: list[pytest.Item]) -> dict[pytest.Item, Template]:
    """A test has none unless it is a plain function or method, written where it was collected.
    Nor has it if a class would inherit the new method, which is verified only in its own."""
    cases: dict[tuple[object, str], list[pytest.Function]] = {}
    for item in items:
        if isinstance(item, pytest.Function) and not (item.cls and type.__subclasses__(item.cls)):
            cases.setdefault((item.parent, item.originalname), []).append(item)
    sources: dict[object, Source] = {}
    templates: dict[pytest.Item, Template] = {}
    for (_, name), own in cases.items():
        path, code = own[0].path, getattr(inspect.unwrap(own[0].function), "__code__", None)
        try:
            source = sources[path] = sources.get(path) or Source(path)
        except (OSError, SyntaxError, ValueError):
            continue
        classes = [n.name for n in own[0].listchain() if isinstance(n, pytest.Class)]
        scopes = [
            n for n in source.tree.body if isinstance(n, ast.ClassDef) and [n.name] == classes
        ]
        function = _definition(scopes[-1] if scopes else source.tree, name)
        is_here = code and os.path.realpath(code.co_filename) == os.path.realpath(path)
        if function and is_here and bool(scopes) == bool(classes):
            templates |= dict.fromkeys(own, Template(source, function, own))
    return templates
