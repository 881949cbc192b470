"""Writes each kernel's bytecode as NAME.tileirbc. Needs the `cuda-tile` package, and no GPU.

Usage: python export.py [FOLDER]
"""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from unittest import mock

import atomics
import attention
import cuda.tile as ct
import elementwise
import indexing
import rows
from cuda.tile import compilation
from cuda.tile._bytecode.debug_info import DebugAttrTable

HERE = Path(__file__).resolve().parent
PACKAGES = Path(ct.__file__).resolve().parents[2]


def array(dtype: ct.DType, rank: int) -> compilation.ArrayConstraint:
    """Any sizes and any alignment. The last axis is contiguous, and nothing overlaps it."""
    return compilation.ArrayConstraint(
        dtype,
        rank,
        index_dtype=ct.int32,
        stride_lower_bound_incl=0,
        alias_groups=(),
        may_alias_internally=False,
        stride_constant=[None] * (rank - 1) + [1],
    )


INT = compilation.ScalarConstraint(ct.int32)
FLOAT = compilation.ScalarConstraint(ct.float32)
INTS, INT_MATRIX = array(ct.int32, 1), array(ct.int32, 2)
FLOATS, FLOAT_MATRIX = array(ct.float32, 1), array(ct.float32, 2)
HALF_MATRIX, HEADS = array(ct.float16, 2), array(ct.float16, 3)
BF16_MATRIX, FP8_MATRIX = array(ct.bfloat16, 2), array(ct.float8_e4m3fn, 2)
INT8_MATRIX = array(ct.int8, 2)
LIST = compilation.ListConstraint(INTS, alias_groups=(), elements_may_alias=False)

# The versions are spread on purpose, so that the examples cover all four.
KERNELS: list[tuple[Any, str, list[Any]]] = [
    (atomics.column_sums, "13.3", [INT_MATRIX, INTS, 8, 16]),
    (atomics.histogram, "13.2", [INTS, INTS, 64]),
    (atomics.spin_lock, "13.3", [INTS, INTS, INTS, 32]),
    (attention.attention, "13.3", [HEADS, HEADS, HEADS, HEADS, FLOAT, 32, 16, 32]),
    (attention.fp8_matmul, "13.4", [FP8_MATRIX, FP8_MATRIX, FLOATS, FLOAT_MATRIX, 32]),
    (attention.int8_linear, "13.2", [array(ct.uint8, 2), INT8_MATRIX, INTS, INT8_MATRIX, INT, 32]),
    (elementwise.bias_gelu, "13.2", [HALF_MATRIX, array(ct.float16, 1), HALF_MATRIX, 4, 32]),
    (elementwise.frames, "13.3", [FLOATS, FLOATS, FLOATS, 32, 8]),
    (elementwise.gcd, "13.1", [INTS, INTS, INTS, 32]),
    (elementwise.saxpy, "13.1", [FLOATS, FLOATS, FLOAT, 64]),
    (elementwise.transpose, "13.4", [FLOAT_MATRIX, FLOAT_MATRIX, 16, 32]),
    (indexing.compact, "13.4", [INTS, INTS, INTS, 32]),
    (indexing.embedding, "13.3", [HALF_MATRIX, INTS, HALF_MATRIX, 8, 32]),
    (indexing.sum_list, "13.3", [LIST, INTS, 32]),
    (indexing.take_rows, "13.4", [FLOAT_MATRIX, INTS, FLOAT_MATRIX, 8, 16]),
    (indexing.unshuffle, "13.1", [array(ct.float64, 1), INTS, array(ct.float64, 1), 64]),
    (rows.argmax, "13.2", [FLOAT_MATRIX, INTS, 64]),
    (rows.cross_entropy, "13.4", [FLOAT_MATRIX, INTS, FLOATS, 64]),
    (rows.cumsum, "13.1", [INT_MATRIX, array(ct.int64, 2), 32]),
    (rows.fp8_quantize, "13.3", [FLOAT_MATRIX, FP8_MATRIX, FLOATS, 64]),
    (rows.layer_norm, "13.3", [FLOAT_MATRIX, FLOATS, FLOATS, FLOAT_MATRIX, FLOAT, 32]),
    (rows.recurrence, "13.4", [FLOAT_MATRIX, FLOAT_MATRIX, FLOAT_MATRIX, 64]),
    (rows.rms_norm, "13.2", [BF16_MATRIX, array(ct.bfloat16, 1), BF16_MATRIX, FLOAT, 128]),
]


def portable(path: str) -> str:
    """The path as seen from this folder, or else with a stand-in for Python's own folder."""
    full = Path(path).resolve()
    if full.is_relative_to(PACKAGES):
        return str("/site-packages" / full.relative_to(PACKAGES))
    return "/".join(full.relative_to(HERE).parts)


@contextmanager
def portable_debug_information() -> Iterator[None]:
    """cuTile records absolute paths, and has no option to change that."""
    add_file, add_location = DebugAttrTable.file, DebugAttrTable.loc

    def file(table: Any, name: str, directory: str) -> Any:
        return add_file(table, name, portable(directory))

    def loc(table: Any, scope: Any, filename: str, line: int, column: int) -> Any:
        return add_location(table, scope, portable(filename), line, column)

    with mock.patch.multiple(DebugAttrTable, file=file, loc=loc):
        yield


def main() -> None:
    folder = Path(sys.argv[1]) if len(sys.argv) > 1 else HERE
    convention = compilation.CallingConvention.cutile_python_v2()
    with portable_debug_information():
        for kernel, version, parameters in KERNELS:
            compilation.export_kernel(
                kernel,
                [compilation.KernelSignature(parameters, convention)],
                folder / f"{kernel._pyfunc.__name__}.tileirbc",
                gpu_code="sm_90",
                output_format="tileir_bytecode",
                bytecode_version=version,
            )


if __name__ == "__main__":
    main()
