"""Integer arithmetic. A pair on which an op is undefined is replaced by a harmless one."""

import operator

from checks import Check, Tile, lanewise, over, title
from formats import I1, INTEGERS, pairs

SIGNS = ["signed", "unsigned"]
PREDICATES = [
    "equal",
    "not_equal",
    "less_than",
    "less_than_or_equal",
    "greater_than",
    "greater_than_or_equal",
]
PROMISES = {"no_signed_wrap": ["signed"], "no_unsigned_wrap": ["unsigned"], "no_wrap": SIGNS}
WRAPPING = {
    "addi": operator.add,
    "subi": operator.sub,
    "muli": operator.mul,
    "shli": lambda x, y: x << y if 0 <= y < 64 else 1 << 64,
}


def value_of(form, sign, pattern):
    return form.signed(pattern) if sign == "signed" else pattern


def fits(form, sign, value):
    lowest = -form.sign if sign == "signed" else 0
    return lowest <= value < lowest + 2 * form.sign


def operands(form, is_defined=lambda x, y: True, otherwise=(0, 0)):
    every = zip(*map(form.patterns, pairs(form)), strict=True)
    kept = [pair if is_defined(*pair) else otherwise for pair in every]
    return [Tile(form, form.lanes(side)) for side in zip(*kept, strict=True)]


def binary(op, form, attributes, tiles):
    return Check(title(op, form, attributes), f"%r = {op} %a, %b {attributes} : $a", tiles, form)


def promises(form):
    for op, compute in WRAPPING.items():
        for promise, signs in PROMISES.items():

            def is_kept(x, y, compute=compute, signs=signs):
                results = {s: compute(value_of(form, s, x), value_of(form, s, y)) for s in signs}
                return all(fits(form, sign, result) for sign, result in results.items())

            yield binary(op, form, f"overflow<{promise}>", operands(form, is_kept))
    yield Check(
        f"negi {form} overflow<no_signed_wrap>",
        "%r = negi %a overflow<no_signed_wrap> : $a",
        operands(form, lambda x, y: x != form.sign)[:1],
        form,
    )


def divisions(form):
    def has_quotient(x, y):
        return y != 0 and (x, form.signed(y)) != (form.sign, -1)

    for sign in SIGNS:
        tiles = operands(form, has_quotient if sign == "signed" else lambda x, y: y != 0, (0, 1))
        yield binary("remi", form, sign, tiles)
        for mode in ["zero", "positive_inf"] + ["negative_inf"] * (sign == "signed"):
            yield binary("divi", form, f"{sign} rounding<{mode}>", tiles)


def shifts(form):
    lhs, rhs = operands(form)
    within = Tile(form, rhs.lanes % form.dtype.type(form.width))
    for op, sign in [("shli", ""), ("shri", "signed"), ("shri", "unsigned")]:
        yield binary(op, form, sign, [lhs, within])
        body = f"%r = {op} %a, %b {sign} : $a"
        yield Check(title(op, form, sign, "by any amount"), body, [lhs, rhs], form)


def arithmetic(form):
    tiles = operands(form)
    for op in ["absi", "negi"]:
        yield Check(f"{op} {form}", f"%r = {op} %a : $a", tiles[:1], form)
    for op in ["addi", "subi", "muli", "mulhii", "andi", "ori", "xori"]:
        yield binary(op, form, "", tiles)
    for sign in SIGNS:
        yield binary("maxi", form, sign, tiles)
        yield binary("mini", form, sign, tiles)
        for predicate in PREDICATES:
            body = f"%r = cmpi {predicate} %a, %b, {sign} : $a -> $r"
            yield Check(f"cmpi {form} {predicate} {sign}", body, tiles, I1)
    yield from promises(form)
    yield from divisions(form)
    yield from shifts(form)


def kernels():
    return [
        lanewise("narrow-integers", over(INTEGERS[:3], arithmetic)),
        lanewise("wide-integers", over(INTEGERS[3:], arithmetic)),
    ]
