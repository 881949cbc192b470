"""What the audit and the workers say to each other, beyond `protocol.py`."""

from dataclasses import dataclass, field
from typing import NamedTuple

from tileref.contracts import Sizes
from tileref.cutile import Function
from tileref.protocol import Reply, Request

MOST_BYTES = 2 << 20  # that a variant may launch, or else twice what its test does
NOTE = "__tileref_note__"  # a probe calls this with the index of a site and its value


class Code(NamedTuple):
    """Source text to add to the file of the test that a request's script names."""

    module: tuple[str, ...]  # imports and functions
    test: str  # a function, or a method with its indentation
    name: str  # of that
    row: str | None  # the id of the row of its table to run, if it has a table


class Array(NamedTuple):
    """What a probe saw at a site."""

    is_tensor: bool  # of PyTorch; otherwise NumPy's
    is_float: bool
    rank: int
    is_signed: bool  # some element is negative
    needs_gradient: bool
    is_launched: bool  # a kernel was given it, or a view of it
    is_kept: bool  # it was the same at the end of the test
    is_module: bool = False  # no array, but a PyTorch module whose parameters are all floats


@dataclass(frozen=True)
class VariantRequest(Request):
    code: Code
    case: int  # a copied decorator or a fixture may make several of a row; 0 is like the original
    vets: bool  # the originals' launches are described, and searched for defects
    tolerated: set[bytes] | None  # the defects that do not fail it then; None for any
    most_bytes: int  # of the arrays in all its launches


@dataclass
class Launches:
    """Of a run that vets."""

    size: int = 0  # in bytes
    grids: list[tuple[int, ...]] = field(default_factory=list)  # of the script's function
    extents: set[int] = field(default_factory=set)
    scalars: set[float] = field(default_factory=set)
    magnitude: float = 0  # of the largest finite output
    precision: float = 0  # the unit in the last place of 1, in the coarsest type of an output
    defects: set[bytes] = field(default_factory=set)  # the kind and place of each
    has_defect: bool = False  # that is not tolerated
    calls: list[tuple[Function, Sizes]] = field(default_factory=list)


@dataclass
class VariantReply(Reply):
    cases: int = 0
    is_as_recorded: bool = False  # the function was given the bytes of the ordinary run
    launches: Launches = field(default_factory=Launches)
    numbers: dict[int, float] = field(default_factory=dict)
    arrays: dict[int, Array] = field(default_factory=dict)
