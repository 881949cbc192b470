"""The elements of an array of NumPy or PyTorch."""

import math
import sys
from numbers import Real
from typing import Any

PRECISIONS = {"float64": 2**-52, "float32": 2**-23, "float16": 2**-10, "bfloat16": 2**-7}
SINGLE = PRECISIONS["float32"]  # in which kernels compute, whatever they are given
COARSEST = 2**-2  # of the floats of 8 bits
LARGEST = {"float64": sys.float_info.max, "float32": 3.4e38, "float16": 65504, "bfloat16": 3.3e38}
LEAST_LARGEST = 448  # likewise


def is_tensor(value: object) -> bool:
    return isinstance(value, getattr(sys.modules.get("torch"), "Tensor", ()))


def is_array(value: Any) -> bool:
    """Of real numbers."""
    is_numpys = isinstance(value, getattr(sys.modules.get("numpy"), "ndarray", ()))
    return (is_numpys or is_tensor(value)) and type_name(value).startswith(
        ("float", "bfloat", "int", "uint", "bool")
    )


def as_array(value: Any) -> Any:
    """Makes one of a number or a flat list of numbers, as NumPy's comparisons do."""
    numpy, parts = sys.modules.get("numpy"), value if isinstance(value, list) else [value]
    is_numbers = all(isinstance(each, Real) for each in parts)
    return numpy.asarray(value) if numpy and is_numbers else value


def type_name(value: Any) -> str:
    return str(value.dtype).removeprefix("torch.")


def precision(name: str) -> float:
    """The unit in the last place of 1 in the type of that name; 0 for an integer."""
    return PRECISIONS.get(name, COARSEST if "float" in name else 0)


def largest_of_type(name: str) -> float:
    return LARGEST.get(name, LEAST_LARGEST if "float" in name else math.inf)


def count(value: Any) -> int:
    return math.prod(value.shape)


def as_floats(value: Any) -> Any:
    """A copy, of a type that every operator takes."""
    return value.detach().double().clone() if is_tensor(value) else value.astype(float)


def nudge(value: Any, step: float) -> Any:
    """Moves each float up or down by that fraction, in place. Equal ones move alike."""
    if is_array(value) and precision(type_name(value)):
        own, floats = sys.modules["torch" if is_tensor(value) else "numpy"], as_floats(value)
        sizes = own.nan_to_num(abs(floats), nan=1, posinf=1) + sys.float_info.min
        moved = floats * (1 + step * own.sign(own.sin(1e7 * own.log(sizes))))
        (value.data if is_tensor(value) else value)[...] = moved
    return value
