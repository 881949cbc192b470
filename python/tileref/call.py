"""A launch, in the terms that all front ends share."""

import ast
import ctypes
import dataclasses
import struct
from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from tileref import library
from tileref.arrays import ANY_GPU, View, claims_gpu
from tileref.library import Argument

# Proofs take sizes from 1 and strides from 0 up to this, unless a launch lies outside.
LARGEST_SIZE = 1 << 24


class Function(NamedTuple):
    """A kernel's source. It is the same for all its specialisations, and in every process."""

    file: str
    line: int
    name: str

    @staticmethod
    def of(source: Callable[..., object]) -> "Function":
        code = source.__code__
        return Function(code.co_filename, code.co_firstlineno, code.co_name)

    def as_source(self, test: str = "") -> library.Source:
        name, file = library.encode(self.name), library.encode(self.file)
        return library.Source(name, file, self.line, library.encode(test) or None)


# A specialisation, as other processes can name it. Two closures of one function may share one.
Signature = tuple[Function, int | None, str]
# What an autotuner is asked about: a function, and the types and shapes of its arrays.
Problem = tuple[Function, str]
# The bits of each scalar argument, by function, name and type.
Scalars = dict[tuple[Function, bytes, bytes], int]


@dataclass(frozen=True)
class Constant:
    name: str
    value: Any


@dataclass(frozen=True)
class Scalar:
    name: str
    type: str  # as NumPy or PyTorch names it
    value: float

    def bits(self) -> int:
        if self.type == "float64":
            return int.from_bytes(struct.pack("<d", self.value), "little")
        if self.type == "float32":
            return int.from_bytes(bytes(ctypes.c_float(self.value)), "little")
        return int(self.value) % (1 << int(self.type.partition("int")[2] or 1))


@dataclass(frozen=True)
class Arrays:
    """An array, or a list of them."""

    name: str
    views: list[View]
    annotation: Any = None  # the front end's own
    is_list: bool = False


@dataclass(frozen=True)
class Group:
    kind: type  # tuple, or a dataclass
    items: list["Parameter"]


Parameter = Constant | Scalar | Arrays | Group


def flatten(parameters: list[Parameter]) -> Iterator[Constant | Scalar | Arrays]:
    for each in parameters:
        yield from flatten(each.items) if isinstance(each, Group) else [each]


def member_name(group: str, key: object, taken: set[str]) -> str:
    """It is named after its tuple or dataclass, and leaves every other argument its name."""
    name = f"{group}_{key}"
    while name in taken:
        name += "_"
    taken.add(name)
    return name


def fields_of(value: Any) -> dict[str, object] | None:
    """Of a dataclass."""
    if not dataclasses.is_dataclass(type(value)):
        return None
    return {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}


def leaves(value: object) -> Iterator[object]:
    """What lies in tuples, lists and dataclasses, whether or not a kernel may be given it."""
    if (fields := fields_of(value)) is not None:
        value = list(fields.values())
    if isinstance(value, list | tuple):
        for item in value:
            yield from leaves(item)
    else:
        yield value


def is_on_host(values: object) -> bool:
    """Whether a launch is the interpreter's: none of its arrays is on a GPU."""
    return not any(map(claims_gpu, leaves(values)))


class Call(ABC):
    """The arguments of one launch, flattened for the library. A front end says how to export it."""

    PACKAGE: str  # whose functions lie between the user's launch and the plugin
    ZEROES_MASKED_LANES = False  # its code for a GPU does, although its language promises nothing
    REFUSAL: type[Exception] = TypeError  # for an array that the library cannot take

    def __init__(
        self,
        source: Callable[..., object],
        grid: Sequence[int],
        values: object,
        parameters: list[Parameter],
    ) -> None:
        self.source = source
        self.function = Function.of(source)
        self.grid = (*map(int, grid), 1, 1, 1)[:3]
        self.values = values
        self.parameters = parameters
        self.views: list[View] = []
        self._arguments: list[Argument] = []
        for parameter in flatten(parameters):
            self._add(parameter)
        places = {view.gpu for view in self.views} or {None}
        if len(places - {ANY_GPU}) > 1:
            raise TypeError("the arrays of a launch must be on one device")
        [self.gpu] = places - {ANY_GPU} or {0}

    @abstractmethod
    def describe(self) -> object:
        """All that the exported code depends on, but for the source. Only its repr counts."""

    @abstractmethod
    def export(self, arch: str) -> bytes:
        """The kernel, in a form that the library reads."""

    @abstractmethod
    def opt_level(self, arch: str) -> int:
        """For tileiras."""

    @abstractmethod
    def expressions_in(self, node: ast.Call) -> dict[str, ast.expr]:
        """What the source gives for each parameter, if that node is the launch and lists them."""

    def specialisation(self) -> tuple[Hashable, int | None, str]:
        unusual = [
            [not 0 < size <= LARGEST_SIZE for size in view.shape]
            + [stride > LARGEST_SIZE for stride in view.strides]
            for view in self.views
        ]
        return self.source, self.gpu, repr((self.describe(), unusual))

    def launch(self, device: int | None) -> library.Launch:
        return library.Launch(self.grid, *library.array(Argument, self._arguments), device)

    def first_launch(self, device: int | None, scalars: Scalars) -> library.Launch:
        """The launch with each scalar as it first was. `scalars` learns those that are new."""
        launch = self.launch(device)
        for argument in launch.arguments[: launch.argument_count]:
            if argument.kind == Argument.SCALAR:
                key = self.function, argument.name, argument.type
                argument.value = scalars.setdefault(key, argument.value)
        return launch

    def _add(self, parameter: Constant | Scalar | Arrays) -> None:
        match parameter:
            case Scalar(name, kind):
                scalar = Argument(Argument.SCALAR, name.encode(), kind.encode(), parameter.bits())
                self._arguments.append(scalar)
            case Arrays(name, [view], is_list=False):
                self._add_array(name, view)
            case Arrays(name, views):
                self._arguments.append(Argument(Argument.LIST, name.encode(), None, len(views)))
                for index, view in enumerate(views):
                    self._add_array(f"{name}[{index}]", view)

    def _add_array(self, name: str, view: View) -> None:
        if len(view.shape) > library.MAX_RANK or min(view.strides, default=0) < 0:
            limit = f"at most {library.MAX_RANK} axes and no negative stride"
            raise self.REFUSAL(f"the argument '{name}' must have {limit}")
        self.views.append(view)
        self._arguments.append(
            Argument(
                *(Argument.ARRAY, name.encode(), view.type.encode(), view.address),
                *(len(view.shape), view.shape, view.strides, *view.allocation, view.is_read_only),
            )
        )


class Attempt(NamedTuple):
    """A launch that a front end has caught."""

    function: Function
    is_on_host: bool
    read: Callable[[], Call]  # it raises if the plugin cannot take the launch
    forward: Callable[[], object]  # has the front end launch it, as if there were no plugin
