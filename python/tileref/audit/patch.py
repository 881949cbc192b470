"""What audit.patch does to each file: it adds tests, and declares contracts."""

import ast
import contextlib
from collections.abc import Iterable
from itertools import takewhile
from pathlib import Path

from tileref.audit import declaration, diff
from tileref.audit.layout import Layout
from tileref.audit.offers import Offer
from tileref.audit.source import Source
from tileref.audit.writing import IMPORT, NewTest
from tileref.syntax import first_line, last_line

NAME = "audit.patch"
DEFINITIONS = ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef


def of_tests(layout: Layout, tests: Iterable[NewTest]) -> dict[Path, bytes]:
    """The diff of each file that the patch can reach."""
    files: dict[Path, list[NewTest]] = {}
    for test in sorted(dict.fromkeys(tests), key=lambda test: test.template.function.lineno):
        if path := layout.in_patch(test.template.source.path):
            files.setdefault(path, []).append(test)
    sources = {path: own[0].template.source for path, own in files.items()}
    return {
        path: diff.adding(path, source.raw, _insertions(source, files[path]))
        for path, source in sources.items()
    }


def of_contracts(layout: Layout, offers: list[Offer]) -> dict[Path, bytes]:
    """Likewise. It marks the offers that are in it."""
    path = layout.in_patch(layout.settings)
    try:
        old = layout.settings.read_bytes() if layout.settings.exists() else None
        text = (old or b"").decode()
    except (OSError, ValueError):
        return {}
    for offer in offers if path else ():
        lists = {"require": offer.proposal.require, "readonly": offer.proposal.readonly}
        with contextlib.suppress(ValueError):
            text = declaration.declare(text, offer.kernel, lists)
            offer.is_in_patch = True
    if not path or not any(offer.is_in_patch for offer in offers):
        return {}
    return {path: diff.between(path, old, text.encode())}


def _last_definition(scope: ast.AST) -> int:
    body = getattr(scope, "body", [])
    return max(last_line(node) for node in body if isinstance(node, DEFINITIONS))


def _insertions(source: Source, tests: Iterable[NewTest]) -> diff.Insertions:
    """New tests go after the last of their class or file, so that their seeds reach no other, and
    no kernel's lines move."""
    placed: list[tuple[int, int, str]] = []  # the line, the order there, and the text
    for test in tests:
        is_method = test.template.scope is not source.tree
        gap, order = ("\n", 0) if is_method else ("\n\n", 2)
        placed.append((_last_definition(test.template.scope), order, gap + test.text))
        for text in test.module:
            if text == IMPORT:
                placed.append((_last_import(source), 0, text))
            else:
                placed.append((_last_definition(source.tree), 1, "\n\n" + text))
    texts: dict[int, bytes] = {}
    for line, _, text in sorted(dict.fromkeys(placed), key=lambda each: each[:2]):
        texts[line] = texts.get(line, b"") + text.encode(source.encoding)
    return texts


def _last_import(source: Source) -> int:
    """Of those before the first definition. With none, the last statement before that."""
    head = list(takewhile(lambda node: not isinstance(node, DEFINITIONS), source.tree.body))
    imports = [node for node in head if isinstance(node, ast.Import | ast.ImportFrom)]
    if imports or head:
        return last_line((imports or head)[-1])
    return first_line(source.tree.body[0]) - 1
