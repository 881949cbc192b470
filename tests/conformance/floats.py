"""Float arithmetic and the elementary functions."""

import dataclasses
import math

from checks import BLOCK_LANES, Check, Tile, lanewise, over, tile_type, title
from formats import (
    BASIC_FLOATS,
    E4M3,
    F16,
    F32,
    I1,
    I64,
    INTEGERS,
    edges,
    filled,
    pairs,
    singles,
    uniform,
)
from integers import PREDICATES

IEEE_MODES = ["nearest_even", "zero", "negative_inf", "positive_inf"]
FUNCTIONS = ["rsqrt", "exp", "exp2", "log", "log2", "sin", "cos", "tan", "sinh", "cosh", "tanh"]

# In units of the last place. A 16-bit result is rounded from f32, so it is within one.
BOUNDS = dict.fromkeys([*FUNCTIONS, "atan2", "fpowf"], 2) | {
    "tan": 4,
    "sinh": 3,
    "atan2": 3,
    "fpowf": 4,
    "exp rounding<approx>": 4,
    "tanh rounding<approx>": 256,
    "sqrt rounding<approx>": 2,
    "divf rounding<approx>": 2,
    "divf rounding<full>": 2,
}


def flushes(form):
    return ["", "flush_to_zero"] if form == F32 else [""]


def apply(op, form, attributes, lanes, ulps=0):
    names = ", ".join(["%a", "%b", "%c"][: len(lanes)])
    body = f"%r = {op} {names} {attributes} : $a"
    tiles = [Tile(form, each) for each in lanes]
    return Check(title(op, form, attributes), body, tiles, form, ulps=ulps)


def triples(form):
    """The addend is an edge, or nearly cancels the product so that a second rounding shows."""
    x, y = pairs(form)
    chosen = edges(form)
    addends = []
    for i, (left, right) in enumerate(
        zip(*(form.values(each).tolist() for each in (x, y)), strict=True)
    ):
        cancels = i % 3 == 0 and math.isfinite(left * right)
        addends.append(form.encode(-left * right) if cancels else chosen[i * 7 // 3 % len(chosen)])
    return x, y, form.lanes(addends)


def rounded(form):
    operands = dict.fromkeys(["addf", "subf", "mulf", "divf"], pairs(form))
    operands |= {"fma": triples(form), "sqrt": [singles(form)]}
    for op, lanes in operands.items():
        for mode in IEEE_MODES:
            for flush in flushes(form):
                yield apply(op, form, f"rounding<{mode}> {flush}", lanes)


def underflows():
    """Results so near the smallest normal that the order of flushing and rounding shows."""
    smallest = 1 << F32.fraction
    near = [(smallest + i, F32.encode(1.0) + j) for i in range(16) for j in range(-32, 32)]
    x, y = (F32.lanes(each) for each in zip(*near, strict=True))
    slight = F32.lanes([F32.encode(-(2.0 ** -(18 + i % 11))) for i in range(len(near))])
    for op, lanes in {"mulf": [x, y], "divf": [x, y], "fma": [x, slight, x]}.items():
        for mode in IEEE_MODES:
            for flush in flushes(F32):
                check = apply(op, F32, f"rounding<{mode}> {flush}", lanes)
                yield dataclasses.replace(check, name=f"{check.name} near underflow")


def unrounded(form):
    both = pairs(form)
    for op in ["absf", "negf", "ceil", "floor"]:
        yield apply(op, form, "", [singles(form)])
    yield apply("remf", form, "", both)
    for op in ["maxf", "minf"]:
        for flush in flushes(form):
            yield apply(op, form, flush, both)
            yield apply(op, form, f"{flush} propagate_nan", both)
    for predicate in PREDICATES:
        for order in ["ordered", "unordered"]:
            body = f"%r = cmpf {predicate} {order} %a, %b : $a -> $r"
            yield Check(f"cmpf {form} {predicate} {order}", body, [Tile(form, x) for x in both], I1)


def chains(form):
    """Two ops in a row, or an op on a constant, which a compiler might simplify."""
    x, y, z = (Tile(form, lanes) for lanes in triples(form))
    rows = [
        ("mulf then addf", "%p = mulf %a, %b : $a\n%r = addf %p, %c : $a", [x, y, z]),
        ("mulf then subf", "%p = mulf %a, %b : $a\n%r = subf %c, %p : $a", [x, z, y]),
        ("addf then subf", "%p = addf %a, %b : $a\n%r = subf %p, %b : $a", [x, y]),
        ("subf of itself", "%r = subf %a, %a : $a", [x]),
    ]
    for op, constant in [("addf", 0.0), ("mulf", 0.0), ("divf", 3.0), ("maxf", 0.0)]:
        body = f"%k = constant <{form}: {constant}> : $a\n%r = {op} %a, %k : $a"
        rows.append((f"{op} with {constant}", body, [x]))
    narrow = tile_type(F16 if form.width > 16 else E4M3, [BLOCK_LANES])
    body = f"%p = ftof %a : $a -> {narrow}\n%r = ftof %p : {narrow} -> $a"
    rows.append(("ftof down and up", body, [x]))
    for name, body, tiles in rows:
        yield Check(f"{name} {form}", body, tiles, form)


def arguments(form):
    """Edges, the ends of exp's range, multiples of pi / 2, and small arguments."""
    ends = [form.bias + 1, 1 - form.bias, 1 - form.bias - form.fraction]
    limits = [
        (end + nudge) * unit for end in ends for nudge in (-0.5, 0.5) for unit in (1, 0.693147)
    ]
    turns = [math.pi / 2 * count for count in (1, 2, 3, 4, 100, 30000)]
    small = [0.7 * 2.0**-power for power in range(1, 16)]
    values = limits + turns + small + uniform("argument", 32, -40, 40)
    return filled(
        form, edges(form) + [form.encode(each) for each in values], "function", BLOCK_LANES
    )


def argument_pairs(form):
    infinity = form.largest + 1
    chosen = [form.encode(each) for each in (0.0, -0.0, 1, -1, 0.5, -2.5, 2, -3)]
    chosen += [1, form.largest, infinity, form.sign | infinity, form.sign - 1]
    return pairs(form, chosen, BLOCK_LANES)


def bounded(op, form, attributes, lanes):
    variant = title(op, attributes.removesuffix("flush_to_zero"))
    return apply(op, form, attributes, lanes, 1 if form.width == 16 else BOUNDS[variant])


def functions(form):
    x = [arguments(form)]
    for op in FUNCTIONS:
        yield bounded(op, form, "", x)
    for op in ["atan2", "fpowf"]:
        yield bounded(op, form, "", argument_pairs(form))
    bases = Tile(form, filled(form, edges(form) * 8, "base", BLOCK_LANES))
    for power in INTEGERS[: INTEGERS.index(I64)]:
        chosen = [
            each for each in (0, 1, 2, 3, -1, -2, power.sign, power.sign - 1) for _ in edges(form)
        ]
        exponents = power.lanes(chosen + uniform("power", BLOCK_LANES - len(chosen), -12, 12))
        body = "%r = fpowi %a, %b : $a, $b"
        yield Check(f"fpowi {form} {power}", body, [bases, Tile(power, exponents)], form)


def approximations():
    x = [arguments(F32)]
    for op in ["exp", "tanh"]:
        yield bounded(op, F32, "rounding<approx>", x)
    for op in ["exp2", "rsqrt"]:
        yield bounded(op, F32, "flush_to_zero", x)
    for flush in flushes(F32):
        yield bounded("sqrt", F32, f"rounding<approx> {flush}", x)
        for mode in ["approx", "full"]:
            yield bounded("divf", F32, f"rounding<{mode}> {flush}", argument_pairs(F32))


def kernels():
    return [
        lanewise("rounded", over(BASIC_FLOATS, rounded)),
        lanewise("underflows", underflows()),
        lanewise("unrounded", over(BASIC_FLOATS, unrounded)),
        lanewise("chains", over(BASIC_FLOATS, chains)),
        lanewise("functions", [*over(BASIC_FLOATS, functions), *approximations()]),
    ]
