"""Data that is hard on a kernel. A worker makes it from what a test's own generator returns."""

import math
from collections.abc import Callable
from enum import Enum, auto
from typing import Any, NamedTuple

from tileref.audit import elements
from tileref.audit.messages import Array


class Sort(Enum):
    FINITE = auto()
    INFINITE = auto()  # legal only in some arrays, and perhaps only in several at once
    UNUSED = auto()  # NaN, which is legal only where the reference does not look
    SENTINEL = auto()  # an index of -1
    VIEW = auto()


class Extreme(NamedTuple):
    words: str  # with {} for the arrays
    change: Callable[[Any], Any]
    sort: Sort = Sort.FINITE
    suits: Callable[[Array], bool] = lambda array: array.is_float and array.rank > 0


def _setting(index: Any, value: float) -> Callable[[Any], Any]:
    def change(array: Any) -> Any:
        array[index] = value
        return array

    return change


def _setting_row(row: int, value: float) -> Callable[[Any], Any]:
    return lambda x: _setting((..., row, slice(None)) if x.ndim > 1 else row, value)(x)


def _raising(column: int) -> Callable[[Any], Any]:
    return lambda x: _setting((..., column), x[..., column] + 200)(x)


def _spacing(axis: int) -> Callable[[Any], Any]:
    def change(x: Any) -> Any:
        wide = x.repeat_interleave(2, axis) if elements.is_tensor(x) else x.repeat(2, axis)
        return wide[(..., slice(None, None, 2), *[slice(None)] * (-1 - axis))]

    return change


ROW_GAPS = Extreme(
    "gaps between the rows of {}", _spacing(-2), Sort.VIEW, lambda x: x.rank > 1 and x.is_kept
)
ELEMENT_GAPS = Extreme(
    "gaps between the elements of {}", _spacing(-1), Sort.VIEW, lambda x: x.rank > 0 and x.is_kept
)
# The mildest come first. float32's exponential overflows at 89, and is 0 below -104.
EXTREMES = (
    Extreme("{} below zero", lambda x: -abs(x) - 1),
    Extreme("{} rounded to whole numbers, which tie", lambda x: (x * 2).round()),
    Extreme("every other row of {} zero", _setting(slice(None, None, 2), 0)),
    Extreme("{} times 200", lambda x: x * 200),
    Extreme("{} times 0.001", lambda x: x * 1e-3),
    Extreme("{} less 200", lambda x: x - 200),
    # In a narrower type that leaves one value, and only the reference's own rounding to compare.
    Extreme(
        "{} plus 10000",
        lambda x: x + 10000,
        suits=lambda array: 0 < array.precision <= elements.SINGLE and array.rank > 0,
    ),
    Extreme("200 added to the first column of {}", _raising(0)),
    Extreme("200 added to the last column of {}", _raising(-1)),
    Extreme("{} modulo 3", lambda x: x % 3, suits=lambda array: not array.is_float),
    ROW_GAPS,
    ELEMENT_GAPS,
    Extreme(
        "-1 in the first element of {}",
        lambda x: _setting((0,) * x.ndim, -1)(x),
        Sort.SENTINEL,
        lambda array: not array.is_float and not array.is_signed,
    ),
    Extreme(
        "minus infinity in all but the last column of {}",
        _setting((..., slice(-1)), -math.inf),
        Sort.INFINITE,
    ),
    Extreme("minus infinity in the first row of {}", _setting_row(0, -math.inf), Sort.INFINITE),
    Extreme("NaN in the first row of {}", _setting_row(0, math.nan), Sort.UNUSED),
    Extreme("NaN in the last row of {}", _setting_row(-1, math.nan), Sort.UNUSED),
)


def apply(number: int, value: Any, index: int) -> Any:
    """That one of EXTREMES. `index` takes the place of a sentinel. Only a leaf gets a gradient."""
    extreme = EXTREMES[number]
    if getattr(value, "requires_grad", False):
        return extreme.change(value.detach()).requires_grad_()
    changed = extreme.change(value)
    return _setting(changed < 0, index)(changed) if extreme.sort == Sort.SENTINEL else changed
