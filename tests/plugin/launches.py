"""Good and bad launches, each put to cuTile's own `launch` and to the plugin's decision.

test_arguments.py runs this file with pytest, on each release of cuda-tile that it has.
"""

import collections
import dataclasses
import enum
import io
from typing import Annotated

import cuda.tile as ct
import numpy as np  # noqa: F401  (the launches name it)
import pretend_driver
import pytest
from cuda.tile import _compile, compilation
from cuda.tile._bytecode.version import BytecodeVersion

from tileref.cutile import arguments
from tileref.cutile.call import CutileCall
from tileref.emulation.architectures import DEFAULT_ARCH


def export_only(kernel, signature, *_):
    """In the place of cuTile's compiler, whose second half needs tileiras."""
    compilation.export_kernel(
        kernel,
        [signature],
        io.BytesIO(),
        gpu_code="sm_100",
        output_format="tileir_bytecode",
        bytecode_version="13.3",
    )
    return (
        b"cubin",
        signature.symbol or "kernel",
        None,
        [] if ct.__version__.startswith("1.6.") else (),
    )


ct.kernel._compile = export_only
_compile._get_max_supported_bytecode_version = lambda *_, **__: BytecodeVersion.V_13_3
dlpack, interface = pretend_driver.DlpackArray, pretend_driver.InterfaceArray


def kernel_of(annotation):
    def nothing(value: annotation):
        pass

    return ct.kernel(nothing)


def array_with(**options):
    return Annotated[ct.Array, ct.ArrayAnnotation(**options)]


class Colour(enum.Enum):
    RED = 1


class Mode(enum.IntEnum):
    TWO = 2


class Text(str):
    pass


class Arrays(list):
    pass


@dataclasses.dataclass(frozen=True)
class Frozen:
    value: object


@dataclasses.dataclass
class Mutable:
    value: object


Pair = collections.namedtuple("Pair", "first second")
One = collections.namedtuple("One", "only")
PLAIN = kernel_of(object)

STREAMS = "None; 0; False; 1 << 70; 1.0; 'a'; np.int64(0)"
GRIDS = """(); (1, 1, 1); (True,); (Mode.TWO,); Pair(1, 1); (2**24 - 1,); (1, 65535); (1, 1, 65535);
    (0,); (1, 0); (-1,); (1.0,); [1]; 1; None; (np.int64(1),); (1, 1, 1, 1); (2**24,); (2**32,);
    (2**64,); (1, 65536); (1, 1, 65536)"""
VALUES = """1; True; 1.5; 1e300; 2**31 - 1; -2**31; 2**31; -2**31 - 1; 2**63; 2**64; -2**63 - 1;
    None; 'a'; Text('a'); b'a'; 1j; {}; print; Colour.RED; Mode.TWO; np.float64(1); np.float32(1);
    np.int64(1); np.bool_(1); ct.float32; np.float32; np.dtype('f2'); np.dtype('c8'); ();
    (1, (2.0, dlpack())); (1, None); Pair(1, 2); Frozen(1); Frozen(dlpack()); Mutable(1); []; [1];
    [[dlpack()]]; [dlpack(), interface()]; Arrays([dlpack()]); [dlpack(), dlpack('int32')];
    [dlpack(), dlpack(shape=(2, 2))]; dlpack(); interface()"""
ARRAYS = """dlpack('bool'); dlpack('uint64'); dlpack('bfloat16'); dlpack('float8_e4m3fn');
    dlpack('float8_e5m2'); dlpack('float8_e8m0fnu'); dlpack('float8_e4m3fnuz'); dlpack('complex64');
    dlpack(shape=()); dlpack(shape=(0,)); dlpack(shape=(2**31,));
    (dlpack(), dlpack(on_gpu=False)); interface(typestr='<V2'); interface(typestr='|b1');
    interface(typestr='|V1'); interface(typestr='>f4'); interface(typestr='<c8');
    interface(typestr='<f1'); interface(typestr='|O8'); interface(typestr=4);
    interface(strides=(8,)); interface(strides=[4]); interface(shape=(2, 2**31));
    interface(data=[4096, False])"""
ANNOTATED = {
    "ct.ScalarInt64": "2**31; -2**63; 2**63; 1.5; True; dlpack()",
    "ct.Constant[int]": "1.5; (1, 2)",
    "tuple[int, ct.Constant[int]]": "(1, 2); (1,); (1, 2, 3); 1; Pair(1, 2); [dlpack()]; Frozen(1)",
    "tuple[int, ...]": "(); (1, 2); 1",
    "tuple[()]": "(); (1,)",
    "ct.IndexedWithInt64": "dlpack(shape=(2**31,)); 1",
    "array_with(static_shape_dims=(-1,))": "dlpack(); dlpack(shape=())",
    "array_with(static_shape_dims=(0, -1))": "dlpack(); dlpack(shape=(2, 2))",
    "array_with(static_stride_dims=(1,))": "dlpack(); dlpack(shape=(2, 2))",
    "Annotated[list, ct.ListAnnotation(element=array_with(static_shape_dims=(0,)))]": """
        [dlpack(), dlpack()]; [dlpack(), dlpack(shape=(2,))]""",
}
CALLS = """0, (1,), PLAIN; 0, (1,), PLAIN, (1,), 1; 0, (1,), PLAIN, kernel_args=(1,);
    0, (1,), print, (1,); 0, (1,), PLAIN, [1]; 0, (1,), PLAIN, One(1); 0, (1,), PLAIN, ();
    0, (1,), PLAIN, (1, 2); 0, (1,), PLAIN, (1,), nonsense=1; 0, [2.5], PLAIN, [1], nonsense=1;
    0, (1,), PLAIN, (1,), programmatic_dependent_launch=True;
    0, (1,), PLAIN, (1,), programmatic_dependent_launch=1; 0, (1, 65536), PLAIN, (None,)"""


def each(text):
    return [part.strip() for part in text.split(";")]


LAUNCHES = [
    *each(CALLS),
    *(f"{stream}, (1,), PLAIN, (dlpack(),)" for stream in each(STREAMS)),
    *(f"0, {grid}, PLAIN, (1,)" for grid in each(GRIDS)),
    *(f"0, (1,), PLAIN, ({value},)" for value in each(VALUES) + each(ARRAYS)),
    *(f"0, (1,), kernel_of(ct.Constant), ({value},)" for value in each(VALUES)),
    *(
        f"0, (1,), kernel_of({annotation}), ({value},)"
        for annotation, values in ANNOTATED.items()
        for value in each(values)
    ),
]


def decide(*given, **options):
    """All that the plugin does with a launch before it runs it."""
    arguments.check(*given, **options)
    _, grid, kernel, values = given
    CutileCall(kernel, grid, values).export(DEFAULT_ARCH)


def refusal(launch, text):
    given, options = eval(f"(lambda *given, **options: (given, options))({text})")
    try:
        launch(*given, **options)
    except Exception as error:
        print(f"{launch.__name__}: {error!r}")
        return type(error)
    return None


@pytest.mark.parametrize("text", LAUNCHES)
def test_the_plugin_decides_as_cutile_does(text):
    assert refusal(decide, text) is refusal(ct.launch, text)


def test_cutile_takes_a_good_launch_here():
    assert refusal(ct.launch, "0, (1,), PLAIN, (dlpack(),)") is None
