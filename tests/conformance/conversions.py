"""Conversions between every pair of formats, in every mode that the pair allows."""

import math

import numpy as np
from checks import Check, Tile, lanewise, over, title
from floats import IEEE_MODES
from formats import (
    BF16,
    E4M3,
    E5M2,
    F32,
    F64,
    FLOATS,
    INTEGERS,
    NUMBERS,
    TF32,
    edges,
    filled,
    singles,
)
from integers import PROMISES, SIGNS, fits, value_of


def convert(op, source, target, attributes, lanes, is_refused=False):
    name = title(op, source, "to", target, attributes)
    body = f"%r = {op} %a {attributes} : $a -> $r"
    return Check(name, body, [Tile(source, lanes)], target, is_refused=is_refused)


def ties(form):
    """The midpoints on which rounding to `form` turns, up to the one that overflows."""
    one, normal = form.encode(1), 1 << form.fraction
    below = [0, 1, normal - 1, one, one + 1, form.largest - 1]
    inner = [form.decode(each) / 2 + form.decode(each + 1) / 2 for each in below]
    return [*inner, form.decode(form.largest) - inner[-1] + form.decode(form.largest)]


def float_sources(form):
    """Edges, and both neighbours of each tie of another float and of each end of an integer."""
    if form.width == 8:
        return singles(form)
    values = [tie for target in FLOATS if target != F64 for tie in ties(target)]
    values += [2.0**bits for each in INTEGERS for bits in (each.width - 1, each.width)]
    values += [2.0 ** (each.width - 1) + 1 for each in INTEGERS]
    near = [form.encode(value) + step for value in values for step in (-1, 0, 1)]
    return filled(form, edges(form) + near + [each ^ form.sign for each in near], "source")


def integer_sources(form):
    """Edges, and both neighbours of ties of each float, in the lowest and the highest binade."""
    if form.width <= 8:
        return singles(form)
    values = [int(ties(target)[-1]) for target in FLOATS if target.exponent < 8]
    for target in FLOATS:
        for top in (target.fraction + 1, form.width - 2, form.width - 1):
            if target.fraction < top < form.width:
                values += [(1 << top) + (odd << top - target.fraction - 1) for odd in (1, 3)]
    near = [sign * value + step for value in values for sign in (1, -1) for step in (-1, 0, 1)]
    return filled(form, edges(form) + near, "source")


def ftof_modes(source, target):
    if target in (E4M3, E5M2):
        return ["nearest_even"]
    if source.fraction <= target.fraction and source.exponent <= target.exponent:
        return [*IEEE_MODES, "nearest_away"]
    if (source, target) == (F64, F32):
        return IEEE_MODES
    return ["nearest_even", "zero"] + ["nearest_away"] * ((source, target) == (F32, TF32))


def between_floats(source):
    lanes = float_sources(source)
    for target in FLOATS:
        for mode in ftof_modes(source, target) if target != source else []:
            is_refused = target == TF32 and mode.endswith("_inf")
            is_refused |= source.width == 8 and target == BF16 and mode not in IEEE_MODES[:2]
            yield convert("ftof", source, target, f"rounding<{mode}>", lanes, is_refused)


def to_integers(source):
    lanes = float_sources(source)
    values = source.values(lanes)
    for target in INTEGERS:
        for sign in SIGNS:
            is_defined = [math.isfinite(x) and fits(target, sign, int(x)) for x in values]
            yield convert("ftoi", source, target, sign, lanes * np.array(is_defined))
            yield convert("ftoi", source, target, f"{sign} saturating", lanes)


def from_integers(source):
    lanes = integer_sources(source)
    for sign in SIGNS:
        for target in FLOATS:
            yield convert("itof", source, target, sign, lanes)
        for target in INTEGERS[INTEGERS.index(source) + 1 :]:
            yield convert("exti", source, target, sign, lanes)
    for target in INTEGERS[: INTEGERS.index(source)]:
        yield convert("trunci", source, target, "", lanes)
        for promise, signs in PROMISES.items():
            is_kept = [
                all(fits(target, sign, value_of(source, sign, x)) for sign in signs)
                for x in source.patterns(lanes)
            ]
            yield convert(
                "trunci", source, target, f"overflow<{promise}>", lanes * np.array(is_kept)
            )


def bitcasts():
    for source in NUMBERS:
        for target in NUMBERS:
            if source != target and source.width == target.width:
                yield convert("bitcast", source, target, "", singles(source))


def kernels():
    return [
        lanewise("ftof", over(FLOATS, between_floats)),
        lanewise("ftoi", over(FLOATS, to_integers)),
        lanewise("from-integers", [*over(INTEGERS, from_integers), *bitcasts()]),
    ]
