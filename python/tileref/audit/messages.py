"""What the audit and the workers say to each other, beyond `protocol.py`."""

from array import array
from collections.abc import Hashable
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import NamedTuple

from tileref.call import Function, Signature
from tileref.contracts import Sizes
from tileref.protocol import Reply, Request

MOST_BYTES = 2 << 20  # that a variant may launch, or else twice what its test does
MOST_EFFORT = 4 * MOST_BYTES  # likewise; the interpreter stands in for a GPU only below this
LANES_A_BYTE = 32  # the interpreter computes so many in the time that a byte of a launch costs
# The text of a variant that no patch will hold may call these.
NOTE = "__tileref_note__"  # Probe.note
EDIT = "__tileref_edit__"  # Probe.edit
NUDGE = "__tileref_nudge__"  # elements.nudge


class Code(NamedTuple):
    """Source text to add to the file of the test that a request's script names."""

    module: tuple[str, ...]  # imports and functions
    test: str  # a function, or a method with its indentation
    name: str  # of that
    row: str | None  # the id of the row of its table to run, if it has a table


class Visit(NamedTuple):
    shape: tuple[int, ...]
    holder: int  # the last site that had the same array, such as where a helper's result goes
    start: tuple[float, ...]  # its first few elements


class Array(NamedTuple):
    """What a probe saw at a site."""

    is_tensor: bool  # of PyTorch; otherwise NumPy's
    is_float: bool
    rank: int
    is_signed: bool  # some element is negative
    needs_gradient: bool
    is_launched: bool  # a kernel was given it, or a view of it
    is_kept: bool  # it was the same at the end of the test
    precision: float = 0  # the unit in the last place of 1
    is_result: bool = False  # of what autograd follows
    is_module: bool = False  # no array, but a PyTorch module whose parameters are all floats
    visits: tuple[Visit, ...] = ()  # the other fields are of the last


class Place(NamedTuple):
    file: bytes
    line: int
    column: int


class Defect(NamedTuple):
    function: Function
    kind: str
    place: Place | None  # None for the function's own
    message: str
    detail: str | None = None
    is_doubted: bool = False
    is_sampled: bool = False

    @property
    def key(self) -> Hashable:
        return self.kind, self.place or self.function


class Output(NamedTuple):
    """An array that a launch wrote."""

    function: Function
    name: str
    store: Place
    largest: float  # of its finite values
    is_spoilt: bool  # it has more values that are not finite than it had


class Comparison(NamedTuple):
    """Two arrays that a test compared. Either may be the reference's."""

    sides: "tuple[array[float], array[float]]"
    differs: bool  # by the test's own tolerance
    precision: float  # of the coarser of their types; 0 for integers
    limit: float  # the largest number that both types have


class Manner(Enum):
    PLAIN = auto()
    VETTED = auto()  # its launches are described and searched for defects, which may end it
    LENIENT = auto()  # every comparison is kept, and none fails
    DRY = auto()  # likewise, and no kernel runs


@dataclass(frozen=True)
class VariantRequest(Request):
    code: Code
    case: int  # a copied decorator or a fixture may make several of a row; 0 is like the original
    manner: Manner
    tolerated: set[Hashable] | None  # the keys of the defects that are no news; None for any
    most_bytes: int  # of the arrays in all its launches
    most_effort: float  # of those, if it is vetted
    spares_device: bool  # the interpreter makes the launches, where it can
    compilable: frozenset[Signature] | None  # all that it may then run on the GPU; None for any


@dataclass
class Launches:
    """Of a run that is vetted."""

    size: int = 0  # in bytes
    lanes: float = 0  # that the interpreter computes
    grids: list[tuple[int, ...]] = field(default_factory=list)  # of the script's function
    extents: set[int] = field(default_factory=set)
    scalars: set[float] = field(default_factory=set)
    magnitude: float = 0  # of the largest finite output
    largest_input: float = 0  # likewise, of the floats that it was given
    precision: float = 0  # the unit in the last place of 1, in the coarsest type of an output
    product_precision: float = 0  # likewise, in that of an operand of a matrix product
    quantises: bool = False  # some kernel rounds floats to whole numbers or to 8 bits
    types: set[str] = field(default_factory=set)  # of the arrays
    outputs: list[Output] = field(default_factory=list)
    defects: dict[Hashable, Defect] = field(default_factory=dict)  # by their keys
    news: list[Defect] = field(default_factory=list)  # those of them that are not tolerated
    # One of those ended the run. Lanes that a GPU zeroes do not, unless the run is strict.
    has_defect: bool = False
    trips: list[int] = field(default_factory=list)  # the most that a block made, in each launch
    digests: list[Hashable] = field(default_factory=list)  # of what each was given
    calls: list[tuple[Function, Sizes]] = field(default_factory=list)
    signatures: frozenset[Signature] = frozenset()  # of the specialisations
    needs_device: bool = False  # one was on a GPU, and too much for the interpreter

    @property
    def effort(self) -> int:
        """Its size, or more for a kernel that computes much on little data."""
        return max(self.size, int(self.lanes / LANES_A_BYTE))


@dataclass
class VariantReply(Reply):
    cases: int = 0
    is_as_recorded: bool = False  # the function was given the bytes of the ordinary run
    launches: Launches = field(default_factory=Launches)
    numbers: dict[int, float] = field(default_factory=dict)
    arrays: dict[int, Array] = field(default_factory=dict)
    comparisons: dict[int, Comparison] = field(default_factory=dict)  # by their turn
    asserter: str = ""  # the function whose `assert` ended it, once its launches were made
