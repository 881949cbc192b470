"""A key for each test that changes with all that could change its word on a mutant.

It errs towards changing. Only two things are left out, so that the daily edits cost little: the
text of kernels, since the key has the code of those that the test launches, and the other tests in
the test's own file.
"""

import ast
import contextlib
import functools
import hashlib
import math
import os
import re
import sys
import time
from argparse import Namespace
from collections.abc import Iterator
from pathlib import Path

import pytest

from tileref import library
from tileref.call import Function
from tileref.project import Project, is_installed
from tileref.record import Test
from tileref.settings import Clause
from tileref.syntax import callee, decorated_functions, first_line, last_line

# The plugin's options that choose mutants or shape the reports. Any other is part of the key.
HARMLESS_OPTIONS = re.compile(
    "tileref_(budget|jobs|out|mutator|mutant|since|shard|baseline|min_score|strict|verbose|cache"
    "|no_cache|save_cases|audit)"
)
LOOKING_SHARE = 10  # looking for edits takes at most one part in so many of the time
QUOTED_WORD = re.compile(rb"""["'](\w+)["']""")
TEST_WORD = re.compile(rb"\b\w*test\w*")
OWN_OPTION = re.compile(rb"""\baddoption\(\s*["']([-\w]+)["']""")
NOT_DATA = re.compile(r"\.pyc$|/\.pytest_cache/|/\.git/")


def hash_of(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode(errors="backslashreplace")).hexdigest()


def _edited(path: Path) -> int:
    try:
        return path.stat().st_mtime_ns
    except OSError:
        return 0


def _hash_file(path: str | Path) -> str | None:
    if not os.path.isfile(path):
        return None
    with open(path, "rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


@functools.cache
def hash_of_library() -> str:
    """First call it while the file is still the one that was loaded."""
    return str(_hash_file(library.path()))


def _without_lines(text: bytes, spans: list[tuple[int, int]]) -> bytes:
    """Blank lines between definitions go too."""
    lines = text.splitlines()
    for first, last in spans:
        while first > 1 and not lines[first - 2].strip():
            first -= 1
        lines[first - 1 : last] = [b"\0"] * len(lines[first - 1 : last])
    return b"\n".join(line for line in lines if line != b"\0").rstrip()


def _find_tests(body: list[ast.stmt]) -> Iterator[ast.FunctionDef]:
    for node in body:
        if isinstance(node, ast.ClassDef):
            yield from _find_tests(node.body)
        elif isinstance(node, ast.FunctionDef) and node.name.startswith("test"):
            decorators = [ast.unparse(each).partition("(")[0] for each in node.decorator_list]
            if not any("fixture" in name for name in decorators):
                yield node


def _starts_of_kernels(text: bytes) -> dict[int, int]:
    """The `def` line of each function, by its first. Decorators run on the host, so they are no
    part of a kernel's text, but for a lone one that takes no arguments."""
    try:
        nodes = decorated_functions(ast.parse(text))
    except (SyntaxError, ValueError):  # it is being edited, so no key is used
        return {}
    return {
        first_line(node): node.lineno
        for node in nodes
        if node.decorator_list[1:] or any(map(callee, node.decorator_list))
    }


class Keys:
    def __init__(
        self,
        config: pytest.Config,
        project: Project,
        tests: list[Test],
        elsewhere: set[Function],
        clauses: list[Clause],
    ) -> None:
        """`elsewhere` are the kernels with a launch that belongs to no test. The `clauses` count
        because a mutant is killed if it leads a test to break one."""
        project.stop_watching()
        launched = {function for test in tests for function, _ in test.launches}
        modules = project.modules(launched)
        data = {Path(path) for path in project.data if not NOT_DATA.search(path)}
        data = {path for path in data - modules if path.is_file()}
        self._times = {path: _edited(path) for path in modules | data}
        now = time.time_ns()
        self._was_edited = any(project.start <= self._times[path] <= now for path in modules)
        self._next_look = 0.0
        sources = {path for path in modules if path.suffix == ".py" and path.is_file()}
        self._texts = {path: path.read_bytes() for path in sources}
        self._test_files = {test.file for test in tests} & set(self._texts)
        self._kernels: dict[Path, list[tuple[int, int]]] = {path: [] for path in self._texts}
        unseen = elsewhere | (project.may_run_unseen - launched)
        starts = functools.cache(lambda path: _starts_of_kernels(self._texts[path]))
        for function, last in project.kernels.items():
            if function not in unseen and (path := Path(function.file)) in self._texts:
                self._kernels[path].append((starts(path).get(function.line, function.line), last))
        self._of_tests: dict[tuple[Path, str], str] = {}
        self._of_project = hash_of(
            sorted(self._of_module(path, []) for path in set(self._texts) - self._test_files),
            sorted(f"{path.name}{_hash_file(path)}" for path in modules - sources),
            [(os.path.relpath(path, project.root), _hash_file(path)) for path in sorted(data)],
            list(self._of_settings(config)),
            sorted((each.kernel, each.text) for each in clauses if each.key == "require"),
            sorted(each.name for each in _distributions()),
            sys.version,
            hash_of_library(),
        )

    def are_true(self) -> bool:
        """False once a module has been edited since pytest started, or data since it was hashed."""
        start = time.monotonic()
        if not self._was_edited and start > self._next_look:
            self._next_look = math.inf  # other threads go by the last look
            self._was_edited = any(_edited(path) != at for path, at in self._times.items())
            self._next_look = start + LOOKING_SHARE * (time.monotonic() - start)
        return not self._was_edited

    def of(self, test: Test, function: Function) -> tuple[str, str, str]:
        """For the mutants of that function: the three of the library's `Keys`."""
        host = hash_of(
            *(self._of_project, self._of_test_code(test), test.name),
            sorted(map(repr, test.drawn_from())),
            sorted(map(repr, test.arrays.items())),
        )
        kernels = [(f, library.call("kernel_hash", k), n) for (f, k), n in test.launches.items()]
        code = hash_of(
            host,
            sorted((f.name, kernel, count) for f, kernel, count in kernels),
            sorted(repr((f.name, digest)) for f, digest in test.digests),
        )
        own = sorted((kernel, count) for f, kernel, count in kernels if f == function)
        given = [each.given for each in test.effects if each.function == function]
        if len(own) == len(kernels) or len(given) < sum(count for _, count in own):
            return code, code, code
        alone = hash_of(host, own, given)
        if len(test.effects) < test.launches.total():
            return code, code, alone
        return code, hash_of(alone, [(f.name, *rest) for f, *rest in test.effects]), alone

    def _of_module(self, path: Path, spans: list[tuple[int, int]]) -> str:
        text = _without_lines(self._texts[path], spans + self._kernels[path])
        return path.name + hashlib.sha256(text).hexdigest()

    def _of_test_code(self, test: Test) -> str:
        """Its file, and each other file of tests whose name is mentioned, as an import would."""
        name = test.name.partition("::")[2].partition("[")[0].rpartition("::")[2]
        if test.file in self._texts and (test.file, name) not in self._of_tests:
            text = self._texts[test.file]
            others = [
                (first_line(node), last_line(node))
                for node in _find_tests(ast.parse(text).body)
                if node.name != name and len(re.findall(rb"\b%b\b" % node.name.encode(), text)) == 1
            ]
            self._of_tests[test.file, name] = hash_of(
                self._of_module(test.file, others), self._mentioned
            )
        return self._of_tests.get((test.file, name)) or str(_hash_file(test.file))

    @functools.cached_property
    def _mentioned(self) -> list[str]:
        words = {word for text in self._texts.values() for word in TEST_WORD.findall(text)}
        return sorted(
            self._of_module(path, [])
            for path in self._test_files
            if path.stem.encode() in words or "test" not in path.stem
        )

    def _of_settings(self, config: pytest.Config) -> Iterator[object]:
        """The environment variables that the project names, the options that it adds, and pytest's
        configuration."""
        texts = [text for path, text in self._texts.items() if "tileref" not in path.parts[-2:]]
        words = {word.decode() for text in texts for word in QUOTED_WORD.findall(text)}
        yield sorted((name, os.environ[name]) for name in words & set(os.environ))
        for name in sorted({each for text in texts for each in OWN_OPTION.findall(text)}):
            with contextlib.suppress(ValueError):  # it is another parser's
                yield config.getoption(name.decode())
        for name in sorted(set(config._parser._inidict) - {"addopts", "tileref_waivers"}):
            yield repr(config.getini(name)).replace(str(config.rootpath), "")
        yield config.option.pythonwarnings, config.getoption("runxfail", False)
        yield sys.warnoptions, sys.flags.optimize
        yield from deciding_options(config.option)


def deciding_options(options: Namespace) -> Iterator[tuple[str, object]]:
    """The name and value of each of the plugin's options that a verdict may depend on."""
    for name, value in sorted(vars(options).items()):
        if name.startswith("tileref_") and not HARMLESS_OPTIONS.fullmatch(name):
            yield name, value


def _distributions() -> Iterator[Path]:
    """The names of these folders hold the versions of what is installed."""
    for folder in filter(is_installed, (os.path.join(each, "") for each in sys.path)):
        yield from Path(folder).glob("*-info")
