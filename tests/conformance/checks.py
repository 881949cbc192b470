"""What a check is: a few lines of Tile IR, the operands they are given, and how they are judged."""

from dataclasses import dataclass, field

import numpy as np
from formats import Format

BLOCK_LANES = 256  # the share of one block, in a kernel of lanewise checks


@dataclass
class Tile:
    """An operand that is loaded before the body runs."""

    form: Format
    lanes: np.ndarray


class Pointers(Tile):
    """A tile with the address of each element. What they hold afterwards is part of the answer."""


class Buffer(Tile):
    """The address of the first element. What they hold afterwards is part of the answer."""


class Table(Tile):
    """The address of the first element, for reading only."""


@dataclass
class Check:
    """The body has its operands as %a to %e, or %a0, %a1, ... if there are more, and their types
    as $a and so on.

    If there is a `result`, the body leaves it in %r, of type $r. Its shape is the first operand's
    unless `shape` is given.
    """

    name: str
    body: str
    operands: list[Tile]
    result: Format | None = None
    shape: tuple[int, ...] | None = None
    ulps: int = 0  # how far the interpreter may be from the GPU
    kept: int | None = None  # only so many lanes count, to keep a list of values short
    is_refused: bool = False  # by tileiras, though it is valid; so no GPU can run it

    @property
    def written(self):
        return [each for each in self.operands if isinstance(each, Pointers | Buffer)]

    @property
    def form(self):
        """Of the answer."""
        return self.result or self.written[0].form

    @property
    def result_shape(self):
        return self.operands[0].lanes.shape if self.shape is None else self.shape


@dataclass
class Kernel:
    name: str
    checks: list[Check]
    blocks: int = 1  # which share out the first axis of every tile
    globals: str = ""
    more_axes: list[int] = field(default_factory=list)  # of the grid
    asserts: bool = False


def lanewise(name, checks):
    checks = list(checks)
    return Kernel(name, checks, blocks=checks[0].operands[0].lanes.size // BLOCK_LANES)


def over(formats, checks_of):
    return [check for form in formats for check in checks_of(form)]


def title(*words):
    """A check's name, from pieces of its op's syntax."""
    return " ".join(" ".join(map(str, words)).split())


def tile_type(element, shape):
    return "tile<" + "".join(f"{size}x" for size in shape) + f"{element}>"
