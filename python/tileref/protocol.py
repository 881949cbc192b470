"""What the pytest run and its workers say to each other."""

from dataclasses import dataclass, field

from tileref.cutile import Function

# It holds the worker's end of the connection, and a folder for its files.
VARIABLE = "TILEREF_WORKER"


@dataclass(frozen=True)
class Request:
    test: str
    function: Function
    site: bytes | None = None  # None for the control
    examines: bool = False


@dataclass
class Reply:
    passed: bool = False
    failure: str | None = None  # why the test failed
    launches: int = 0  # of the mutant; or of the original, in a control
    trap: tuple[int, str] | None = None  # how the mutant ended, where the original finishes
    trouble: str | None = None  # why the run says nothing of the mutant
    examinations: list[bytes] = field(default_factory=list)
    is_last: bool = False  # the worker can do no more
