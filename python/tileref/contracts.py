"""Contracts: those that pyproject.toml declares, and those that an audit may propose.

The library parses, checks and proves them. This tells it of each launch.
"""

import contextlib
import struct
from collections.abc import Collection, Iterable
from ctypes import c_char_p, pointer
from typing import Any, NamedTuple

from tileref import library
from tileref.call import Arrays, Call, Constant, Function, Scalar, flatten
from tileref.library import Argument, encode
from tileref.names import table_names
from tileref.settings import Clause

Numbers = tuple[tuple[str, float], ...]


class Sizes(NamedTuple):
    """All that a contract can say of one launch. It may be pickled, and kept in a set."""

    grid: tuple[int, ...]
    arrays: tuple[tuple[str, tuple[int, ...], tuple[int, ...]], ...]  # name, shape and strides
    scalars: Numbers
    constants: Numbers

    @staticmethod
    def of(call: Call) -> "Sizes":
        items = list(flatten(call.parameters))
        return Sizes(
            call.grid,
            tuple(
                (each.name, tuple(each.views[0].shape), tuple(each.views[0].strides))
                for each in items
                if isinstance(each, Arrays) and not each.is_list
            ),
            tuple((each.name, each.value) for each in items if isinstance(each, Scalar)),
            tuple(
                (each.name, each.value)
                for each in items
                if isinstance(each, Constant) and isinstance(each.value, int | float)
            ),
        )

    def for_library(self) -> library.Sizes:
        arrays = [
            Argument(Argument.ARRAY, encode(name), None, 0, len(shape), shape, strides)
            for name, shape, strides in self.arrays
        ]
        given = library.array(Argument, arrays + [_number(*each) for each in self.scalars])
        constants = library.array(Argument, [_number(*each) for each in self.constants])
        return library.Sizes(library.Launch(self.grid, *given), *constants)


def _number(name: str, value: float) -> Argument:
    """A float is not rounded to the kernel's type, so that `eps >= 1e-5` holds of 1e-5."""
    if isinstance(value, float):
        [bits] = struct.unpack("Q", struct.pack("d", value))
        return Argument(Argument.SCALAR, encode(name), b"f64", bits)
    return Argument(Argument.SCALAR, encode(name), b"i64" if value < 0 else b"u64", int(value))


class Contracts:
    """Owns the library's contracts. Its methods raise LibraryError for a bad one."""

    def __init__(self, clauses: Iterable[Clause] = ()) -> None:
        self.clauses = list(clauses)
        self._handles: dict[Function, int | None] = {}

    def check_syntax(self) -> None:
        library.call("contract_destroy", _create(self.clauses))

    def close(self) -> None:
        for handle in self._handles.values():
            library.call("contract_destroy", handle)
        self._handles.clear()

    def _handle(self, function: Function) -> int | None:
        if function not in self._handles:
            own = [each for each in self.clauses if each.kernel in table_names(function)]
            self._handles[function] = _create(own) if own else None
        return self._handles[function]

    def breach(self, function: Function, sizes: Sizes) -> str | None:
        """How the launch breaks the function's contract, if it does."""
        breach = library.Error()
        if handle := self._handle(function):
            library.call("contract_check", handle, sizes.for_library(), breach)
        return library.decode(breach.message) or None

    def declare(self, kernel: int, call: Call) -> None:
        handle = self._handle(call.function)
        library.call("kernel_declare", kernel, handle, Sizes.of(call).for_library())


def _create(clauses: list[Clause]) -> int:
    handle: int = library.call("contract_create")
    try:
        for _, key, text, file, line in clauses:
            name = "contract_require" if key == "require" else "contract_make_readonly"
            library.call(name, handle, encode(text), encode(file), line)
    except library.LibraryError:
        library.call("contract_destroy", handle)
        raise
    return handle


class Proposal(NamedTuple):
    """What to add to a kernel's contract, and the ids of the survivors that this accounts for."""

    require: list[str]
    proved: list[str]  # equivalent under `require`
    readonly: list[str]
    trapped: list[str]  # by `readonly`


class Evidence(NamedTuple):
    """What tests and variants have shown of one kernel function."""

    launches: Collection[Sizes]  # of all that passed
    failures: Collection[Sizes]  # the last launch of each variant on which the original was wrong
    has_tried_views: bool  # a variant gave the wrapper arrays that are not contiguous
    refusals: Collection[Sizes]  # the last launch of each variant that ended in another error
    literals: Collection[str]  # the arguments that every launch's source gives as a literal


def rules_out(require: list[str], function: Function, launches: Iterable[Sizes]) -> bool:
    """Whether those conditions forbid any of the launches."""
    contracts = Contracts(Clause(function.name, "require", text, "", 0) for text in require)
    with contextlib.closing(contracts):
        return any(contracts.breach(function, each) for each in launches)


def propose(
    study: int, options: library.StudyOptions, evidence: Evidence, survivors: Iterable[str]
) -> Proposal:
    """`survivors` are the ids that no test or variant killed."""
    calls = [each.for_library() for each in sorted(evidence.launches, key=repr)]
    failures = [each.for_library() for each in evidence.failures]
    refusals = [each.for_library() for each in evidence.refusals]
    found = library.call(
        "study_propose",
        study,
        library.ProposalOptions(
            pointer(options),
            *library.array(library.Sizes, calls),
            *library.array(c_char_p, list(map(encode, survivors))),
            evidence.has_tried_views,
            *library.array(library.Sizes, failures),
            *library.array(library.Sizes, refusals),
            *library.array(c_char_p, list(map(encode, sorted(evidence.literals)))),
        ),
    )
    try:
        own = found.contents
        return Proposal(*map(_texts, (own.requirements, own.proved, own.readonly, own.trapped)))
    finally:
        library.call("proposal_destroy", found)


def _texts(strings: Any) -> list[str]:
    return [library.decode(text) for text in strings.items[: strings.count]]
