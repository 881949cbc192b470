"""The contracts that an audit offers, for the survivors that no variant killed."""

import contextlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from tileref.call import Function
from tileref.contracts import Proposal
from tileref.names import decorated_in, table_names
from tileref.study import Study


@dataclass
class Offer:
    study: Study
    kernel: str  # the name of its table
    proposal: Proposal
    hides_failures: bool  # it forbids a launch on which the original was wrong
    is_in_patch: bool = False


def _namesakes(function: Function, files: Iterable[Path]) -> Iterator[Function]:
    for file in files:
        with contextlib.suppress(OSError):
            if function.name.encode() in file.read_bytes():
                yield from (each for each in decorated_in(file) if each.name == function.name)


def table_name(function: Function, launched: Iterable[Function], files: list[Path]) -> str | None:
    """One that no other kernel of the project answers to, or None if there is none."""
    known = {*launched, *_namesakes(function, files)}
    others = [
        each
        for each in known
        if each.name == function.name
        and (Path(each.file).resolve(), each.line) != (Path(function.file).resolve(), function.line)
    ]
    taken = {name for each in others for name in table_names(each)}
    return next((name for name in table_names(function) if name not in taken), None)
