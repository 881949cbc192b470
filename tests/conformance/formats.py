"""Element formats, and the bit patterns that each is tried on. Lanes are always held as bits."""

import hashlib
import math
from dataclasses import dataclass

import numpy as np

PAIR_LANES = 1024  # room for every pair of edges, and some hundreds of random lanes


@dataclass(frozen=True)
class Format:
    name: str
    width: int  # of the value; a tf32 lies in the top 19 bits of a word
    exponent: int = 0
    has_infinity: bool = True

    def __str__(self):
        return self.name

    @property
    def size(self):
        return 4 if self.width == 19 else (self.width + 7) // 8

    @property
    def dtype(self):
        return np.dtype(f"<u{self.size}")

    @property
    def padding(self):
        return 13 if self.width == 19 else 0

    @property
    def sign(self):
        return 1 << self.width - 1

    @property
    def fraction(self):
        return self.width - 1 - self.exponent

    @property
    def bias(self):
        return (1 << self.exponent - 1) - 1

    @property
    def largest(self):
        """The pattern of the largest finite float."""
        return self.sign - 1 - (1 << self.fraction if self.has_infinity else 1)

    def lanes(self, patterns):
        """An array of Python integers, each wrapped to the width."""
        wrapped = [int(pattern) % (1 << self.width) << self.padding for pattern in patterns]
        return np.array(wrapped, self.dtype)

    def patterns(self, lanes):
        return [int(lane) >> self.padding for lane in lanes.flat]

    def signed(self, pattern):
        return pattern - 2 * (pattern & self.sign)

    def encode(self, value):
        """The pattern of a number, cut toward zero."""
        if not self.exponent:
            return int(value)
        binade = max(math.frexp(value)[1] - 1, 1 - self.bias) if value else 1 - self.bias
        digits = int(math.ldexp(abs(value), self.fraction - binade))
        magnitude = min((binade + self.bias - 1 << self.fraction) + digits, self.largest)
        return magnitude | (self.sign if math.copysign(1, value) < 0 else 0)

    def decode(self, pattern):
        magnitude = pattern & self.sign - 1
        if magnitude > self.largest:
            value = math.inf if self.has_infinity and magnitude == self.largest + 1 else math.nan
        else:
            binade = max(magnitude >> self.fraction, 1)
            digits = magnitude - (binade - 1 << self.fraction)
            value = math.ldexp(digits, binade - self.bias - self.fraction)
        return -value if pattern & self.sign else value

    def numbers(self, values):
        return self.lanes(self.encode(value) for value in values)

    def values(self, lanes):
        return np.array([self.decode(pattern) for pattern in self.patterns(lanes)])

    def is_nan(self, lanes):
        if not self.exponent:
            return np.zeros(lanes.shape, bool)
        magnitudes = lanes & self.dtype.type((self.sign << self.padding) - 1)
        return magnitudes > self.dtype.type(self.largest + self.has_infinity << self.padding)


I1, I8, I16, I32, I64 = INTEGERS = [Format(f"i{width}", width) for width in (1, 8, 16, 32, 64)]
F16, BF16, F32, F64 = BASIC_FLOATS = [
    Format("f16", 16, 5),
    Format("bf16", 16, 8),
    Format("f32", 32, 8),
    Format("f64", 64, 11),
]
TF32 = Format("tf32", 19, 8)
E4M3 = Format("f8E4M3FN", 8, 4, has_infinity=False)
E5M2 = Format("f8E5M2", 8, 5)
FLOATS = [E4M3, E5M2, F16, BF16, TF32, F32, F64]
NUMBERS = INTEGERS + FLOATS


def draw(seed, count):
    """Random 64-bit integers that are the same with any release of Python or NumPy."""
    return np.frombuffer(hashlib.shake_128(seed.encode()).digest(8 * count), "<u8").tolist()


def uniform(seed, count, low, high):
    return [low + (high - low) * (word / 2**64) for word in draw(seed, count)]


def edges(form):
    """The patterns at which an op is most likely to go wrong."""
    if not form.exponent:
        half = 1 << form.width // 2
        ends = [form.sign - 2, form.sign - 1, form.sign, form.sign + 1, form.sign // 2]
        shifts = [form.width - 1, form.width, form.width + 1]
        chosen = [0, 1, 2, 3, 7, -1, -2, -3, -7, half - 1, half, -half, *ends, *shifts]
        return list(dict.fromkeys(each % (1 << form.width) for each in chosen))
    one = form.encode(1)
    normal = 1 << form.fraction
    either_sign = [0, 1, normal - 1, normal, one, form.largest, form.largest + 1]
    nans = [form.sign - 1, form.sign | min(form.largest + 2, form.sign - 1)]
    tie = 2.0 ** -(form.fraction + 1)
    plain = [form.encode(value) for value in (0.5, 1.5, 2, -2.5, 3, -1 / 3, tie)]
    return [
        *either_sign,
        *(each | form.sign for each in either_sign),
        *nans,
        *plain,
        one - 1,
        one + 1,
    ]


def scattered(form, seed, count):
    """Random patterns. Every other one is moderate, so that two of them interact."""
    words = draw(seed, count)
    if form.exponent:
        moderate = [form.encode(each) for each in uniform(seed + " moderate", count, -8, 8)]
    else:
        moderate = [
            form.signed(word % (1 << form.width)) >> (word >> 58) % form.width for word in words
        ]
    return [moderate[i] if i % 2 else words[i] for i in range(count)]


def filled(form, patterns, seed, count=PAIR_LANES):
    """These patterns, then random ones."""
    assert len(patterns) <= count
    return form.lanes([*patterns, *scattered(form, seed, count - len(patterns))])


def singles(form, count=PAIR_LANES, seed="single"):
    return filled(
        form, range(256) if form.width == 8 and count >= 256 else edges(form), seed, count
    )


def pairs(form, chosen=None, count=PAIR_LANES):
    """Two operands that meet each edge with each other."""
    chosen = chosen or edges(form)
    left = [each for each in chosen for _ in chosen]
    return filled(form, left, "left", count), filled(form, chosen * len(chosen), "right", count)
