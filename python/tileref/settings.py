"""The `[tool.tileref]` table of pyproject.toml, and where each setting and waiver is written."""

import contextlib
import difflib
import functools
import operator
import os
import re
import tomllib
from argparse import ArgumentTypeError
from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

import pytest

PREFIX = "--tileref-"
PATHS = ("DIR", "FILE", "PATH", "REPORT")  # what the help calls the value of such an option
MARK = "-marked"
CLAUSES = ("require", "readonly")

# What each option was declared with, by its name without the prefix.
Options = Mapping[str, Mapping[str, Any]]


class Waiver(NamedTuple):
    text: str
    file: str
    line: int  # 0 if it is not known


class Kernel(NamedTuple):
    """One that has a table of its own."""

    name: str
    place: str


class Clause(NamedTuple):
    """One item of a kernel's contract."""

    kernel: str
    key: str  # one of CLAUSES
    text: str
    file: str
    line: int  # 0 if it is not known


@dataclass
class Settings:
    """What the file adds to the command line."""

    words: list[str] = field(default_factory=list)
    places: dict[str, str] = field(default_factory=dict)  # of each option among those
    waivers: list[Waiver] = field(default_factory=list)
    kernels: list[Kernel] = field(default_factory=list)
    clauses: list[Clause] = field(default_factory=list)
    file: Path | None = None

    def refuse(self, name: str, cause: object) -> pytest.UsageError:
        """For a bad value of an option, wherever that was given."""
        where = f"{self.places[name]}: {name}" if name in self.places else PREFIX + name
        return pytest.UsageError(f"{where}: {cause}")


class Document:
    def __init__(self, path: Path) -> None:
        self.path = path
        try:
            self.text = path.read_text(encoding="utf-8-sig")
            self.table = _table_in(self.text)
        except OSError as error:
            raise pytest.UsageError(f"{path}: {error.strerror}") from None
        except UnicodeDecodeError as error:
            line = error.object.count(b"\n", 0, error.start) + 1
            raise pytest.UsageError(f"{path}:{line}: this is not UTF-8, as TOML must be") from None
        except tomllib.TOMLDecodeError as error:
            found = re.search(r"at line (\d+)", str(error))
            line = int(found[1]) if found else self.text.rstrip().count("\n") + 1
            raise pytest.UsageError(f"{path}:{line}: this is not TOML: {error}") from None

    def _line_of(self, text: str, is_it: Callable[[Any], bool]) -> int:
        """tomllib keeps no lines. So each mention of the text is marked in turn, until the table
        has the mark where `is_it` looks for it. Returns 0 if it never does."""
        for found in re.finditer(re.escape(text), self.text):
            with contextlib.suppress(tomllib.TOMLDecodeError, LookupError, TypeError):
                if is_it(_table_in(self.text[: found.end()] + MARK + self.text[found.end() :])):
                    return self.text.count("\n", 0, found.start()) + 1
        return 0

    def line(self, *keys: str) -> int:
        """Of the last key, which lies within those before it. With none it is the table's own."""
        if not keys:
            return self._line_of("tileref", lambda table: table is None)
        return self._line_of(keys[-1], lambda table: keys[-1] + MARK in _follow(table, keys[:-1]))

    def line_of_item(self, keys: tuple[str, ...], index: int) -> int:
        """Of a string in a list, or of the list's key if the string is written with escapes."""
        text = _follow(self.table, keys)[index]
        found = self._line_of(text, lambda table: _follow(table, keys)[index] == text + MARK)
        return found or self.line(*keys)

    def place(self, *keys: str) -> str:
        return f"{self.path}:{line}" if (line := self.line(*keys)) else str(self.path)


def _follow(table: Any, keys: tuple[str, ...]) -> Any:
    return functools.reduce(operator.getitem, keys, table)


def _table_in(text: str) -> Any:
    tool = tomllib.loads(text).get("tool")
    return tool.get("tileref") if isinstance(tool, dict) else None


def find_document(config: pytest.Config) -> Document | None:
    """The nearest pyproject.toml that has the table: above the tests that are named, as pytest
    finds its root, or else above that root. The search ends with the root's own project."""
    folder = config.invocation_params.dir
    named = [folder / each.partition("::")[0] for each in config.known_args_namespace.file_or_dir]
    start = Path(os.path.commonpath([os.path.abspath(p) for p in named if p.exists()] or [folder]))
    for origin in (start, config.rootpath):
        for path in (each / "pyproject.toml" for each in (origin, *origin.parents)):
            if path.is_file():
                document = Document(path)
                if document.table is not None:
                    return document
                if config.rootpath.is_relative_to(path.parent):
                    break
    return None


def _is_overruled(name: str, given: Collection[str]) -> bool:
    opposite = name.removeprefix("no-") if name.startswith("no-") else f"no-{name}"
    return name in given or opposite in given or (name == "mutate" and "interpret" in given)


def _spell(option: Mapping[str, Any], value: object, folder: Path) -> str:
    """One value, as the command line would have it. An option that names a type other than a
    number's reads text, and may be given a number."""
    kind = option.get("type")
    kinds: dict[object, tuple[str, tuple[type, ...]]] = {
        None: ("a string", (str,)),
        int: ("a whole number", (int,)),
        float: ("a number", (int, float)),
    }
    noun, types = kinds.get(kind, ("a number or a string", (int, float, str)))
    if type(value) not in types:
        raise ValueError(f"must be {noun}, not {_shown(value)}")
    if isinstance(value, int | float) and not value >= 0:
        raise ValueError("must not be negative")
    if value == "" or "\0" in str(value):
        raise ValueError("must not be empty, or hold a NUL")
    read = kind(str(value)) if kind else value
    if (choices := option.get("choices")) and read not in choices:
        listed = ", ".join(map(str, choices))
        raise ValueError(f"must be one of {listed}, not {_shown(value)}{hint(value, choices)}")
    return str(folder / str(value) if option.get("metavar") in PATHS else value)


def _words(name: str, option: Mapping[str, Any], value: object, folder: Path) -> list[str]:
    if option.get("action") == "store_true":
        if not isinstance(value, bool):
            raise ValueError(f"must be true or false, not {_shown(value)}")
        return [PREFIX + name] * value
    values = _as_list(value) if option.get("action") == "append" else [value]
    return [f"{PREFIX}{name}={_spell(option, each, folder)}" for each in values]


def _as_list(value: object) -> list[object]:
    if not isinstance(value, list):
        advice = f"; write [{_shown(value)}]" if isinstance(value, str) else ""
        raise ValueError(f"must be a list, not {_shown(value)}{advice}")
    return value


def _as_table(value: object) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise ValueError(f"must be a table, not {_shown(value)}")
    return value


def _shown(value: object) -> str:
    if isinstance(value, list | dict):
        return "a list" if isinstance(value, list) else "a table"
    return f'"{value}"' if isinstance(value, str) else str(value).lower()


def hint(typed: object, known: Collection[object]) -> str:
    near = difflib.get_close_matches(str(typed).lower(), [str(each) for each in known], 1)
    return f"; did you mean '{near[0]}'?" if near else ""


def _locate(texts: list[str], file: Path, source: str) -> Iterator[Waiver]:
    """Each is on the first line that has its text, or failing that its first word, which needs no
    escapes."""
    lines = ["" if line.lstrip().startswith(("#", ";")) else line for line in source.split("\n")]
    for text in texts:
        clues = [text.strip(), *text.split()[:1]]
        numbers = (n for clue in clues for n, line in enumerate(lines, 1) if clue in line)
        yield Waiver(text, str(file), next(numbers, 0))


@contextlib.contextmanager
def _blaming(document: Document, *keys: str) -> Iterator[None]:
    try:
        yield
    except (ValueError, ArgumentTypeError) as error:
        raise pytest.UsageError(f"{document.place(*keys)}: '{keys[-1]}' {error}") from None


def _read_contracts(document: Document, kernels: dict[str, Any], settings: Settings) -> None:
    for name, contract in kernels.items():
        with _blaming(document, "kernels", name):
            _as_table(contract)
        settings.kernels.append(Kernel(name, document.place("kernels", name)))
        for key, value in contract.items():
            with _blaming(document, *(keys := ("kernels", name, key))):
                if key not in CLAUSES:
                    quoted = f'; for a kernel with its file, write kernels."{name}.{key}"'
                    near = quoted if isinstance(value, dict) else hint(key, CLAUSES)
                    raise ValueError(f"is neither 'require' nor 'readonly'{near}")
                texts = [_spell({}, each, Path()) for each in _as_list(value)]
            settings.clauses += [
                Clause(name, key, text, str(document.path), document.line_of_item(keys, index))
                for index, text in enumerate(texts)
            ]


def read(document: Document | None, options: Options, given: Collection[str]) -> Settings:
    """`given` names the options of the command line, which wins. Every key is checked anyway."""
    settings = Settings()
    if not document:
        return settings
    if not isinstance(document.table, dict):
        raise pytest.UsageError(f"{document.place()}: tool.tileref must be a table")
    settings.file, folder = document.path, document.path.parent
    for key, value in document.table.items():
        with _blaming(document, key):
            if key == "kernels":
                _read_contracts(document, _as_table(value), settings)
            elif key == "waivers":
                texts = [_spell({}, each, folder) for each in _as_list(value)]
                settings.waivers += _locate(texts, document.path, document.text)
            elif key not in options:
                bare = re.sub("^-*(tileref[-_])?", "", key)
                near = hint(bare, [*options, "waivers", "kernels"])
                near = near or "; `pytest --help` lists the options"
                raise ValueError(f"is not a setting of [tool.tileref]{near}")
            elif (words := _words(key, options[key], value, folder)) and not _is_overruled(
                key, given
            ):
                settings.words += words
                settings.places[key] = document.place(key)
    return settings


def waivers_of_ini(config: pytest.Config) -> list[Waiver]:
    """Those of `tileref_waivers`, which `-o` may give in the place of pytest's own file."""
    texts, path = config.getini("tileref_waivers"), config.inipath
    source = path.read_text(encoding="utf-8", errors="replace") if texts and path else ""
    return [
        waiver if waiver.line else waiver._replace(file="tileref_waivers")
        for waiver in _locate(texts, path or Path(), source)
    ]
