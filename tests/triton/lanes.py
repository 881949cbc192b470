"""Checks of the ops that compute lane by lane."""

import inspect

import torch
import triton.language as tl
from check import Check, edge_values, gpu
from triton.language.extra.cuda import libdevice

import triton

F16, BF16, F32, F64 = torch.float16, torch.bfloat16, torch.float32, torch.float64
INTEGERS = (torch.int8, torch.int32, torch.uint32, torch.int64)
COMPARISONS = ("lt", "le", "gt", "ge", "eq", "ne")
SMALLEST_NORMAL = 2.0**-126


@triton.jit
def apply(a, b, c, out, F: tl.constexpr, COUNT: tl.constexpr, LANES: tl.constexpr):
    lanes = tl.arange(0, LANES)
    x, y, z = tl.load(a + lanes), tl.load(b + lanes), tl.load(c + lanes)
    if COUNT == 1:
        result = F(x)
    elif COUNT == 2:
        result = F(x, y)
    else:
        result = F(x, y, z)
    tl.store(out + lanes, result)


@triton.jit
def itself(x):
    return x


@triton.jit
def truth(x):
    return x.to(tl.int1)


@triton.jit
def negative(x):
    return -x


@triton.jit
def maximum_with_nan(x, y):
    return tl.maximum(x, y, tl.PropagateNan.ALL)


@triton.jit
def minimum_with_nan(x, y):
    return tl.minimum(x, y, tl.PropagateNan.ALL)


@triton.jit
def clamp_with_nan(x, low, high):
    return tl.clamp(x, low, high, tl.PropagateNan.ALL)


@triton.jit
def choose(x, y, z):
    return tl.where(x > 0, y, z)


@triton.jit
def truncated(x):
    return x.to(tl.float16, fp_downcast_rounding="rtz")


@triton.jit
def bits_of(x):
    return x.to(tl.int32, bitcast=True)


@triton.jit
def cube(x):
    return libdevice.pow(x, tl.full(x.shape, 3, tl.int32))


@triton.jit
def approximate_quotient(x, y):
    return tl.fdiv(x, y, approx=True)


@triton.jit
def between_launches(x):
    tl.extra.cuda.gdc_wait()
    tl.extra.cuda.gdc_launch_dependents()
    return x


@triton.jit
def apply_assembly(x, out, TEXT: tl.constexpr, LANES: tl.constexpr):
    lanes = tl.arange(0, LANES)
    result = tl.inline_asm_elementwise(TEXT, "=f,f", [tl.load(x + lanes)], tl.float32, True, 1)
    tl.store(out + lanes, result)


def assembly_check(instruction, is_compared, **tolerance):
    [x] = edge_values(F32, 1)

    def run():
        out = torch.zeros_like(x).cuda()
        apply_assembly[(1,)](gpu(x), out, f"{instruction} $0, $1;", len(x))
        return out

    return Check(f"assembly {instruction}", run, where=is_compared(x.double()), **tolerance)


def check(name, function, dtype, count, result=None, where=None, **tolerance):
    given = edge_values(dtype, count)

    def run():
        out = torch.zeros(len(given[0]), dtype=result or dtype).cuda()
        arrays = map(gpu, (given * 3)[:3])
        apply[(1,)](*arrays, out, function, count, len(out))
        return out

    kinds = " to ".join(str(each).removeprefix("torch.") for each in (dtype, result) if each)
    lanes = where and where(*(each.double() for each in given))
    return Check(f"{name} {kinds}", run, where=lanes, **tolerance)


def operator(name):
    return getattr(tl.tensor, f"__{name}__")


def is_normal(*values):
    """Triton's approximations flush subnormals."""
    return torch.stack([(x == 0) | ~(x.abs() < SMALLEST_NORMAL) for x in values]).all(0)


def stays_normal(*values):
    """A quotient of them does too."""
    return is_normal(*values, 1 / values[-1], values[0] / values[-1])


def has_small_quotient(x, y):
    """Triton takes a remainder from the rounded quotient, and the import gives the exact one."""
    return ((x / y).abs() < 2**16) & (y * 2 == (y * 2).round())


def integer_checks(dtype):
    limits = torch.iinfo(dtype)
    for name in ("add", "sub", "mul", "and", "or", "xor"):
        yield check(name, operator(name), dtype, 2)
    for name in ("floordiv", "mod"):
        yield check(
            name,
            operator(name),
            dtype,
            2,
            where=lambda x, y: (y != 0) & ((x > limits.min) | (y != -1)),
        )
    for name in ("lshift", "rshift"):
        yield check(name, operator(name), dtype, 2, where=lambda x, y: (y >= 0) & (y < limits.bits))
    for name in COMPARISONS:
        yield check(name, operator(name), dtype, 2, torch.bool)
    yield check("maximum", tl.maximum, dtype, 2)
    yield check("minimum", tl.minimum, dtype, 2)
    yield check("abs", tl.abs, dtype, 1)
    if limits.bits >= 32:
        yield check("umulhi", tl.umulhi, dtype, 2)
    yield check("cast", truth, dtype, 1, torch.bool)
    for result in (torch.int16, torch.int64, F16, F32):
        yield check("cast", itself, dtype, 1, result)


def float_checks(dtype):
    step = torch.finfo(dtype).eps
    for name in ("add", "sub", "mul"):
        yield check(name, operator(name), dtype, 2)
    yield check("truediv", operator("truediv"), dtype, 2, rtol=2 * step, atol=SMALLEST_NORMAL)
    for name in COMPARISONS:
        yield check(name, operator(name), dtype, 2, torch.bool)
    for function in (tl.maximum, tl.minimum, maximum_with_nan, minimum_with_nan):
        yield check(function.__name__, function, dtype, 2)
    yield check("abs", tl.abs, dtype, 1)
    yield check("negative", negative, dtype, 1, where=lambda x: x != 0)  # 0 - x before 3.9
    yield check("fma", tl.fma, dtype, 3)
    yield check("where", choose, dtype, 3)
    for function in (tl.clamp, clamp_with_nan):
        yield check(function.__name__, function, dtype, 3, where=lambda x, low, high: low < high)
    yield check("cast", truth, dtype, 1, torch.bool)
    for result in {F16, BF16, F32, F64} - {dtype}:
        yield check("cast", itself, dtype, 1, result)
    for result in INTEGERS:
        limits = torch.iinfo(result)
        yield check(
            "cast",
            itself,
            dtype,
            1,
            result,
            lambda x, own=limits: (x > own.min - 1.0) & (x < own.max),
        )


def function_checks(dtype):
    step = torch.finfo(dtype).eps
    close = {"rtol": 4 * step, "atol": SMALLEST_NORMAL}
    for name in ("floor", "ceil"):
        yield check(name, getattr(tl, name), dtype, 1, where=is_normal)
    for name in ("sqrt", "rsqrt", "exp2", "log", "log2", "sin", "cos"):
        yield check(name, getattr(tl, name), dtype, 1, where=is_normal, **close)
    # Triton multiplies by log2(e), and the error of that grows with the operand.
    yield check("exp", tl.exp, dtype, 1, rtol=64 * step, atol=SMALLEST_NORMAL)
    yield check("mod", operator("mod"), dtype, 2, where=has_small_quotient, atol=1e-45)
    for name, count in [
        *((each, 1) for each in ("abs", "floor", "ceil", "trunc", "round", "rint", "nearbyint")),
        *(("sqrt_rn", 1), ("rcp_rn", 1), ("copysign", 2), ("fmod", 2), ("div_rn", 2), ("fma", 3)),
    ]:
        yield check(f"libdevice.{name}", getattr(libdevice, name), dtype, count, where=stays_normal)
    for name in (
        *("sqrt", "rsqrt", "exp", "exp2", "exp10", "expm1", "log", "log2", "log10", "log1p"),
        *("sin", "cos", "tan", "asin", "acos", "atan", "sinh", "cosh", "tanh", "atan2", "pow"),
    ):
        count = 2 if name in ("atan2", "pow") else 1
        function = getattr(libdevice, name)
        yield check(f"libdevice.{name}", function, dtype, count, where=is_normal, **close)
    yield check("libdevice.powi", cube, dtype, 1, **close)
    for name in ("isnan", "isinf", "signbit", "finitef" if dtype == F32 else "isfinited"):
        yield check(f"libdevice.{name}", getattr(libdevice, name), dtype, 1, torch.int32)
    for name in ("llrint", "llround"):
        function = getattr(libdevice, name)
        yield check(f"libdevice.{name}", function, dtype, 1, torch.int64, lambda x: x.abs() < 2**62)


def single_checks():
    step = torch.finfo(F32).eps
    yield check("div_rn", tl.div_rn, F32, 2)
    yield check("sqrt_rn", tl.sqrt_rn, F32, 1, where=is_normal)
    yield check("erf", tl.erf, F32, 1, rtol=4 * step, atol=SMALLEST_NORMAL)
    yield check("libdevice.erf", libdevice.erf, F32, 1, rtol=4 * step, atol=SMALLEST_NORMAL)
    yield check("libdevice.saturatef", libdevice.saturatef, F32, 1, where=is_normal, atol=1e-45)
    fast = [("fast_expf", 1), ("fast_logf", 1), ("fast_log2f", 1), ("fast_dividef", 2)]
    # Older releases reach the same instruction only through libdevice.
    has_approx = "approx" in inspect.signature(tl.fdiv).parameters
    for name, function, count in [
        *((f"libdevice.{name}", getattr(libdevice, name), count) for name, count in fast),
        ("fdiv approx", approximate_quotient if has_approx else libdevice.fast_dividef, 2),
    ]:
        yield check(
            *(name, function, F32, count),
            where=lambda *x: is_normal(*x) & (x[-1].abs() < 2.0**126),
            rtol=64 * step,
            atol=4 * step,
        )
    yield check("cast toward zero", truncated, F32, 1, F16)
    yield check("bitcast", bits_of, F32, 1, torch.int32)
    for small in (torch.float8_e4m3fn, torch.float8_e5m2):
        for wide in (F16, F32):
            yield check("cast", itself, wide, 1, small)
            yield check("cast", itself, small, 1, wide)


def assembly_checks():
    """The tolerances are a little above the errors that PTX allows."""
    for instruction in ("mov.f32", "mov.b32"):
        yield assembly_check(instruction, lambda x: True)
    for name in ("ex2", "lg2", "rcp"):
        for instruction in (f"{name}.approx.f32", f"{name}.approx.ftz.f32"):
            yield assembly_check(instruction, is_normal, rtol=2.0**-20, atol=2.0**-20)
    for name in ("sin", "cos"):
        yield assembly_check(f"{name}.approx.f32", lambda x: x.abs() < 100, atol=2.0**-14)
        fast = getattr(libdevice, f"fast_{name}f")
        yield check(
            f"libdevice.fast_{name}f", fast, F32, 1, where=lambda x: x.abs() < 100, atol=2.0**-14
        )
    yield check("assembly griddepcontrol", between_launches, F32, 1)
    yield assembly_check("tanh.approx.f32", is_normal, rtol=2.0**-10)


def checks():
    for dtype in INTEGERS:
        yield from integer_checks(dtype)
    for dtype in (F16, BF16, F32, F64):
        yield from float_checks(dtype)
    for dtype in (F32, F64):
        yield from function_checks(dtype)
    yield from single_checks()
    yield from assembly_checks()
