"""In a worker: the pairs of arrays that a test compares.

The functions that compare are known by their names, in NumPy, in PyTorch and in the test's own
module. A bare `assert` shows its pair only when it fails, and if it names just two arrays.
"""

import dis
import functools
import re
import sys
from array import array
from collections.abc import Callable
from types import TracebackType
from typing import Any

import pytest

from tileref.audit import elements
from tileref.audit.messages import Comparison

LIBRARIES = ("numpy", "numpy.testing", "torch", "torch.testing")
COMPARES = re.compile(r"assert\w*(close|equal)\w*|allclose|array_equal")
MOST_ELEMENTS = 1 << 20  # of all the pairs that a run keeps


class Watcher:
    def __init__(self, kept: dict[int, Comparison], is_lenient: bool) -> None:
        """It keeps the pairs that differ, by their turn. If it is lenient it keeps all, and hides
        each difference from the test, so that the test goes on."""
        self._kept = kept
        self._is_lenient = is_lenient
        self._turn = 0
        self._is_within = False

    def install(self, patches: pytest.MonkeyPatch, names: dict[str, Any]) -> None:
        """`names` are those of the test's module."""
        if "numpy" in sys.modules:
            __import__("numpy.testing")
        for own in (names, *(vars(sys.modules[each]) for each in LIBRARIES if each in sys.modules)):
            for name, value in list(own.items()):
                is_torch_equal = name == "equal" and own.get("__name__") == "torch"
                if (COMPARES.fullmatch(name) or is_torch_equal) and callable(value):
                    patches.setitem(own, name, self._watched(value))

    def _watched(self, compare: Callable[..., Any]) -> Callable[..., Any]:
        @functools.wraps(compare)
        def watched(*arguments: Any, **options: Any) -> Any:
            __tracebackhide__ = True
            given = (*map(elements.as_array, arguments[:2]), *arguments[2:], *options.values())
            pair = list(filter(elements.is_array, given))[:2]
            if self._is_within or not _is_pair(pair):
                return compare(*arguments, **options)
            self._is_within, differs = True, True
            try:
                result = compare(*arguments, **options)
                differs = result is not None and not result
                return True if self._is_lenient else result
            except AssertionError:
                if not self._is_lenient:
                    raise
            finally:
                self._is_within = False
                self._turn += 1
                self._keep(pair, differs, self._turn)
            return None

        return watched

    def note_failure(self, error: AssertionError) -> None:
        """That ended the test. Its turn is negative, since a run that passes has no such turn."""
        trace = error.__traceback__
        while trace and trace.tb_next:
            trace = trace.tb_next
        pair = list(filter(elements.is_array, _variables_of_statement(trace))) if trace else []
        if _is_pair(pair) and not any(each.differs for each in self._kept.values()):
            self._keep(pair, True, -1 - self._turn)

    def _keep(self, pair: list[Any], differs: bool, turn: int) -> None:
        count = elements.count(pair[0]) + sum(len(each.sides[0]) for each in self._kept.values())
        if (differs or self._is_lenient) and count <= MOST_ELEMENTS:
            first, second = (array("d", elements.as_floats(x).reshape(-1).tolist()) for x in pair)
            types = [elements.type_name(each) for each in pair]
            self._kept[turn] = Comparison(
                (first, second),
                differs,
                max(map(elements.precision, types)),
                min(map(elements.largest_of_type, types)),
            )


def _is_pair(arrays: list[Any]) -> bool:
    shapes = [[size for size in each.shape if size != 1] for each in arrays]
    return len(arrays) == 2 and shapes[0] == shapes[1]


def _variables_of_statement(trace: TracebackType) -> list[object]:
    frame = trace.tb_frame
    steps = [each for each in dis.get_instructions(frame.f_code) if each.positions]
    lines = next((s.positions for s in steps if s.offset == trace.tb_lasti), None)
    if not (lines and lines.lineno and lines.end_lineno):
        return []
    names = [
        name
        for step in steps
        if step.opname.startswith("LOAD_") and "ATTR" not in step.opname
        if step.positions and lines.lineno <= (step.positions.lineno or 0) <= lines.end_lineno
        for name in (step.argval if isinstance(step.argval, tuple) else [step.argval])
        if isinstance(name, str) and name.isidentifier()
    ]
    return [frame.f_locals.get(name) for name in dict.fromkeys(names)]
