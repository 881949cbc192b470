"""Ops that make tiles, rearrange them or fold them."""

import math
from dataclasses import replace

import numpy as np
from checks import Check, Kernel, Tile, over, tile_type
from formats import (
    BASIC_FLOATS,
    E4M3,
    E5M2,
    F32,
    I1,
    I8,
    I32,
    I64,
    INTEGERS,
    NUMBERS,
    TF32,
    edges,
    scattered,
    singles,
    uniform,
)


def block(form, *shape, seed="block"):
    count = math.prod(shape)
    lanes = singles(form, count, seed) if count > 32 else form.lanes(scattered(form, seed, count))
    return Tile(form, lanes.reshape(shape))


def scalar(value, form=I32):
    return Tile(form, form.numbers([value]).reshape(()))


def rearranging_ops(form):
    cube, part = block(form, 4, 2, 8), block(form, 2, 1, 2)
    other = Tile(form, np.flip(block(form, 4, 2, 8, seed="other").lanes).copy())
    place = [scalar(1), scalar(0), scalar(3)]
    return [
        ("reshape", "reshape %a : $a -> $r", [cube], (8, 8)),
        ("broadcast", "broadcast %a : $a -> $r", [part], (2, 8, 2)),
        ("permute", "permute %a [2, 0, 1] : $a -> $r", [cube], (8, 4, 2)),
        ("cat dim=0", "cat %a, %b dim = 0 : $a, $b -> $r", [cube, other], (8, 2, 8)),
        ("cat dim=2", "cat %a, %b dim = 2 : $a, $b -> $r", [cube, other], (4, 2, 16)),
        ("extract", "extract %a[%b, %c, %d] : $a -> $r", [cube, *place], (2, 1, 2)),
        ("insert", "insert %a, %b[%c, %d, %e] : $a, $b", [part, cube, *place], (4, 2, 8)),
        ("select", "select %a, %b, %c : $a, $b", [block(I1, 4, 2, 8), cube, other], (4, 2, 8)),
    ]


def rearrangements(form):
    for name, op, operands, shape in rearranging_ops(form):
        yield Check(f"{name} {form}", f"%r = {op}", operands, form, shape)


def carried_rearrangements(element, carrier, there, back):
    """For elements that no memory holds, which are made from a carrier and turned back into one."""
    for name, op, operands, shape in rearranging_ops(carrier):
        lines = []
        for letter, operand in zip("abcde", operands, strict=False):
            if operand.form == carrier:
                made = tile_type(element, operand.lanes.shape)
                lines.append(f"%{letter}2 = {there} %{letter} : ${letter} -> {made}")
                op = op.replace(f"%{letter}", f"%{letter}2").replace(f"${letter}", made)
        result = tile_type(element, shape)
        lines += [f"%z = {op.replace('$r', result)}", f"%r = {back} : {result} -> $r"]
        yield Check(f"{name} {element}", "\n".join(lines), operands, carrier, shape)


def sources():
    for form in NUMBERS:
        chosen = (edges(form) * 32)[:32]
        spell = "0x{:X}".format if form.exponent else lambda x, form=form: str(form.signed(x))
        words = [("false", "true")[x] if form == I1 else spell(x) for x in chosen]
        yield Check(
            f"constant {form}",
            f"%r = constant <{form}: [{', '.join(words)}]> : $r",
            [],
            form,
            (32,),
        )
        yield Check(
            f"constant {form} splat", f"%r = constant <{form}: {words[3]}> : $r", [], form, (2, 4)
        )
    for form in INTEGERS:
        yield Check(f"iota {form}", "%r = iota : $r", [], form, (min(2 * form.sign, 512),))


def packings():
    for form in NUMBERS:
        if form.width in (1, 16, 32, 64):
            size = 64 * form.width // 8
            yield Check(f"pack {form}", "%r = pack %a : $a -> $r", [block(form, 64)], I8, (size,))
            yield Check(
                f"unpack {form}", "%r = unpack %a : $a -> $r", [block(I8, size)], form, (64,)
            )
    nibbles = "tile<512xi4>"
    for form in INTEGERS[1:]:
        for sign in ["signed", "unsigned"]:
            body = f"%n = unpack %a : $a -> {nibbles}\n%r = exti %n {sign} : {nibbles} -> $r"
            yield Check(f"unpack i4, exti to {form} {sign}", body, [block(I8, 256)], form, (512,))
        body = f"%n = trunci %a : $a -> {nibbles}\n%r = pack %n : {nibbles} -> $r"
        yield Check(f"trunci {form} to i4, pack", body, [block(form, 512)], I8, (256,))
    body = f"%n = exti %a signed : $a -> {nibbles}\n%r = pack %n : {nibbles} -> $r"
    yield Check("exti i1 to i4, pack", body, [block(I1, 512)], I8, (256,))
    body = f"%n = unpack %a : $a -> {nibbles}\n%r = trunci %n : {nibbles} -> $r"
    yield Check("unpack i4, trunci to i1", body, [block(I8, 256)], I1, (512,))


def folds(name, tile, identity, combiner, ulps=0):
    """A reduction and scans of a matrix. The combiner makes %z from %x and %y, of type $s."""
    form, (rows, columns) = tile.form, tile.lanes.shape
    element = tile_type(form, ())
    region = f"(%x: $s, %y: $s) {{\n{combiner}\nyield %z : $s\n}}".replace("$s", element)
    identities = f"identities=[{identity}]" if form == I1 else f"identities=[{identity} : {form}]"
    variants = [
        ("scan", f"dim={dim} reverse={way}", None)
        for dim, way in ((1, "false"), (1, "true"), (0, "false"))
    ]
    variants += [("reduce", "dim=0", (columns,)), ("reduce", "dim=1", (rows,))]
    for op, attributes, shape in variants:
        body = f"%r = {op} %a {attributes} {identities} : $a -> $r {region}"
        yield Check(f"{op} {form} {name} {attributes}", body, [tile], form, shape, ulps)


def integer_folds():
    for form in INTEGERS:
        zero = "false" if form == I1 else 0
        op = "xori" if form == I1 else "addi"
        yield from folds(op, block(form, 4, 64), zero, f"%z = {op} %x, %y : $s")


def float_folds():
    for form in BASIC_FLOATS:
        # Small integers add up exactly in any order.
        whole = form.numbers(map(round, uniform("terms", 256, -4, 4))).reshape(4, 64)
        yield from folds("addf", Tile(form, whole), "0.0", "%z = addf %x, %y : $s")
        lowest = f"0x{form.sign | form.largest + 1:X}"
        yield from folds("maxf", block(form, 4, 64), lowest, "%z = maxf %x, %y : $s")
    for form in [E4M3, E5M2, TF32]:
        widened = """%wide_x = ftof %x : $s -> tile<f32>
            %wide_y = ftof %y : $s -> tile<f32>
            %wide_z = maxf %wide_x, %wide_y : tile<f32>
            %z = ftof %wide_z : tile<f32> -> $s"""
        tile = Tile(form, form.numbers(uniform("terms", 256, 0, 400)).reshape(4, 64))
        for check in folds("maxf", tile, "0.0", widened):
            yield replace(check, is_refused=True)


def ordered_folds():
    """Combiners that show their order. Only a scan has one: a reduction's must commute."""
    sparse = [each if each % 3 == 0 else 0 for each in scattered(I32, "sparse", 2048)]
    latest = """%zero = constant <i32: 0> : $s
        %skip = cmpi equal %y, %zero, signed : $s -> tile<i1>
        %z = select %skip, %x, %y : tile<i1>, $s"""
    for shape in [(4, 64), (2, 1024)]:
        tile = Tile(I32, I32.lanes(sparse[: math.prod(shape)]).reshape(shape))
        checks = folds(f"second unless 0, of {shape[1]},", tile, 0, latest)
        yield from (check for check in checks if check.name.startswith("scan"))
    branching = """%less = cmpi less_than %x, %y, unsigned : $s -> tile<i1>
        %z = if %less -> ($s) {\nyield %y : $s\n} else {\nyield %x : $s\n}"""
    yield from folds("with an if", block(I32, 4, 64), 0, branching)
    terms = Tile(F32, F32.numbers(uniform("terms", 128, 0.5, 2)).reshape(2, 64))
    yield from folds("rounded addf", terms, "0.0", "%z = addf %x, %y : $s", ulps=8)
    keys = Tile(F32, F32.numbers(map(round, uniform("keys", 256, -9, 9))).reshape(4, 64))
    indices = Tile(I32, I32.lanes(range(256)).reshape(4, 64))
    body = """%best, %r = reduce %a, %b dim=1 identities=[0xFF800000 : f32, 2147483647 : i32]
        : $a, $b -> tile<4xf32>, $r (%x: tile<f32>, %y: tile<f32>, %i: tile<i32>, %j: tile<i32>) {
        %above = cmpf greater_than ordered %x, %y : tile<f32> -> tile<i1>
        %tied = cmpf equal ordered %x, %y : tile<f32> -> tile<i1>
        %first = mini %i, %j signed : tile<i32>
        %winner = select %above, %i, %j : tile<i1>, tile<i32>
        %index = select %tied, %first, %winner : tile<i1>, tile<i32>
        %key = maxf %x, %y : tile<f32>
        yield %key, %index : tile<f32>, tile<i32>
        }"""
    yield Check("reduce of two tiles, an argmax", body, [keys, indices], I32, (4,))


def edge_folds():
    """What an identity would change if it were combined, on axes of 1 to 1,024 lanes."""
    for form in BASIC_FLOATS:
        nan, infinity = form.largest + 1 | 1 << form.fraction - 1, form.largest + 1
        rows = [
            [nan] * 64,
            [nan] * 32 + [form.encode(2)] * 32,
            [form.sign] * 64,
            [form.sign, 0] * 32,
        ]
        tile = Tile(form, np.stack([form.lanes(row) for row in rows]))
        for op, identity in [("maxf", form.sign | infinity), ("minf", infinity), ("addf", 0)]:
            for flag in ["", " propagate_nan"][: 1 if op == "addf" else 2]:
                combiner = f"%z = {op} %x, %y{flag} : $s"
                yield from folds(f"{op}{flag} of NaNs and zeros", tile, f"0x{identity:X}", combiner)
    for shape in [(4, 1), (4, 2), (4, 64), (2, 1024)]:
        terms = [round(each) for each in uniform("terms", math.prod(shape), -4, 4)]
        reals = Tile(F32, F32.numbers(terms).reshape(shape))
        wholes = Tile(I32, I32.lanes(terms).reshape(shape))
        name = f"from 100, of {shape[1]},"
        yield from folds(f"addf {name}", reals, "100.0", "%z = addf %x, %y : $s")
        yield from folds(f"maxf {name}", reals, "100.0", "%z = maxf %x, %y : $s")
        yield from folds(f"addi {name}", wholes, 100, "%z = addi %x, %y : $s")
    for shape in [(4, 1), (4, 64)]:
        subnormals = Tile(F32, F32.lanes(range(1, math.prod(shape) + 1)).reshape(shape))
        combiner = "%z = addf %x, %y flush_to_zero : $s"
        yield from folds(f"addf that flushes, of {shape[1]},", subnormals, "0.0", combiner)


def kernels():
    nibbles = carried_rearrangements("i4", I8, "trunci", "exti %z signed")
    pointers = carried_rearrangements("ptr<f32>", I64, "int_to_ptr", "ptr_to_int %z")
    return [
        Kernel("shapes", over(NUMBERS, rearrangements)),
        Kernel("carried-shapes", [*nibbles, *pointers]),
        Kernel("sources", [*sources(), *packings()]),
        Kernel("folds", [*integer_folds(), *float_folds()]),
        Kernel("ordered-folds", list(ordered_folds())),
        Kernel("edge-folds", list(edge_folds())),
    ]
