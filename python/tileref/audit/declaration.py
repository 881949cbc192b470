"""Contracts as changes to pyproject.toml.

tomllib keeps no places. So each way to write an addition is tried in turn, and the first is taken
after which the file reads as it did, with that addition and no other change.
"""

import contextlib
import json
import re
import tomllib
from collections.abc import Iterator, Mapping
from typing import Any

WIDTH = 100

# The items to add to a kernel's lists, by the key of each.
Lists = Mapping[str, list[str]]


def _quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)


def _assignment(key: str, items: list[str]) -> str:
    line = f"{key} = [{', '.join(map(_quoted, items))}]"
    if len(line) <= WIDTH:
        return line
    return "\n".join([f"{key} = [", *(f"    {_quoted(item)}," for item in items), "]"])


def _ways(text: str, kernel: str, key: str, items: list[str]) -> Iterator[str]:
    """The line ends that these add are the file's own."""
    ending = "\r\n" if "\r\n" in text else "\n"

    def put(at: int, added: str) -> str:
        return text[:at] + added.replace("\n", ending) + text[at:]

    for found in re.finditer(rf"{key}[\"']?\s*=\s*\[(\r?\n([ \t]*))?", text):
        joint = f",\n{found[2]}" if found[1] else ", "
        yield put(found.end(), "".join(_quoted(item) + joint for item in items))
    for found in re.finditer(r"^[ \t]*\[.*\n", text, re.MULTILINE):
        yield put(found.end(), _assignment(key, items) + "\n")
    name = kernel if re.fullmatch(r"[\w-]+", kernel, re.ASCII) else _quoted(kernel)
    gap = "" if not text else "\n" if text.endswith("\n") else "\n\n"
    yield put(len(text), f"{gap}[tool.tileref.kernels.{name}]\n{_assignment(key, items)}\n")


def _read(text: str) -> dict[str, Any]:
    """With floats as they are written, since NaN equals nothing."""
    return tomllib.loads(text.removeprefix("\ufeff"), parse_float=str)


def _add(text: str, kernel: str, key: str, items: list[str]) -> str:
    wanted = table = _read(text)
    for name in ("tool", "tileref", "kernels", kernel):
        table = table.setdefault(name, {})
        if not isinstance(table, dict):
            raise ValueError(f"{name} is not a table")
    table[key] = [*items, *table.get(key, [])]
    for way in _ways(text, kernel, key, items):
        with contextlib.suppress(tomllib.TOMLDecodeError):
            if _read(way) == wanted:
                return way
    raise ValueError("an inline table has no room for it")


def declare(text: str, kernel: str, lists: Lists) -> str:
    """Returns the new text of the file. Raises ValueError if there is no plain way to write it."""
    for key, items in reversed([*lists.items()]):
        text = _add(text, kernel, key, items) if items else text
    return text
