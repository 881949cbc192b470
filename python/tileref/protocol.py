"""What the pytest run and its workers say to each other."""

from dataclasses import dataclass, field

from tileref.cutile import Function
from tileref.library import Log

# It holds the worker's end of the connection, and a folder for its files.
VARIABLE = "TILEREF_WORKER"


@dataclass(frozen=True)
class Request:
    test: str
    function: Function
    site: bytes | None  # None for a control
    examines: bool


@dataclass
class Reply:
    passed: bool = False
    failure: str | None = None  # why the test failed
    trouble: str | None = None  # why the run says nothing of the mutant
    is_last: bool = False  # the worker can do no more
    log: Log = field(default_factory=Log)
