"""The names of tests, and those that start the ids of kernel functions' mutants."""

import ast
import contextlib
import os
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path

import pytest

from tileref.call import Function
from tileref.syntax import decorated_functions


def name_test(item: pytest.Item) -> str:
    """Outside its root folder, pytest may give tests of different files the same id. A newline is
    spelled as the library shows other control characters, since it parts the lines of a finding."""
    root, name = item.config.rootpath, item.nodeid
    if not item.path.is_relative_to(root):
        name = f"{os.path.relpath(item.path, root)}::{name.partition('::')[2]}"
    return name.replace("\n", "\\x0a")


def name_functions(functions: list[Function]) -> list[str]:
    """A name that several share gets its file's too, and then a number. They must be in order."""
    counts = Counter(function.name for function in functions)
    names = [f.name if counts[f.name] == 1 else _with_file(f) for f in functions]
    return [_numbered(name, names[:index].count(name)) for index, name in enumerate(names)]


def name_among_all(
    functions: list[Function], files: Iterable[Path], is_whole: bool
) -> list[tuple[str, str | None]]:
    """Gives each its name, and the one that it would have if the kernels that share its name in
    the project's `files` were all launched too. Where a run of only some tests would give one of
    them another's name, it gets its own instead."""
    own = {Path(function.file) for function in functions}
    stems = {path.stem for path in own}
    paths = {path.resolve(): path for path in [*(f for f in files if f.stem in stems), *own]}
    defined = {*functions, *(each for path in paths.values() for each in decorated_in(path))}
    full_names = [
        _numbered(_with_file(f), sum(g < f and _with_file(g) == _with_file(f) for g in defined))
        for f in functions
    ]
    names = name_functions(functions)
    pairs = list(zip(functions, names, full_names, strict=True))
    confused = {_with_file(f) for f, name, full in pairs if name != full and name in full_names}
    return [
        (name if is_whole else full, None)
        if _with_file(function) in confused
        else (name, full if full != name else None)
        for function, name, full in pairs
    ]


def _with_file(function: Function) -> str:
    return f"{Path(function.file).stem}.{function.name}"


def table_names(function: Function) -> list[str]:
    """What its contract may call it, shortest first: its name, after its file's and folders'."""
    parts = [*Path(function.file).absolute().with_suffix("").parts[1:], function.name]
    return [".".join(parts[first:]) for first in reversed(range(len(parts)))]


def _numbered(name: str, earlier: int) -> str:
    return f"{name}.{earlier + 1}" if earlier else name


def decorated_in(path: Path) -> Iterator[Function]:
    """The functions that may be kernels, found without running the file."""
    with contextlib.suppress(OSError, SyntaxError, ValueError):
        for node in decorated_functions(ast.parse(path.read_bytes())):
            yield Function(str(path), node.decorator_list[0].lineno, node.name)
