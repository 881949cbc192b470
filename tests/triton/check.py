"""What a check is, the edge values that checks use, and the answers that Triton gave on a GPU."""

import base64
import itertools
import math
import zlib
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import torch

ANSWERS = Path(__file__).with_name("answers.txt")
NAN, INF = math.nan, math.inf
FEW_FLOATS = [0.0, -0.0, 1, -1, 0.5, 3, -2.5, 0.1, 7, -1e-3, 6e4, 1e-40, 3e38, INF, -INF, NAN]
FLOATS = [
    *FEW_FLOATS,
    *(sign * each for sign in (1, -1) for each in (1e-30, 1e-8, 3e-4, 0.3, 0.49999997, 0.9999)),
    *(sign * each for sign in (1, -1) for each in (1.0004883, 1.00390625, 1.5, 2, 3.5, 3.9)),
    *(sign * each for sign in (1, -1) for each in (10, 80, 127.5, 449, 500, 65520, 8388607.5)),
    *(-0.5, 2.5, 100, -110, 2**31, -(2**31), 2**24 + 2, 1e19, -3e38, 6e-8),
]


@dataclass(frozen=True)
class Check:
    name: str
    run: Callable  # gives a tensor, or a list of them
    rtol: float = 0  # with neither tolerance, the sign of a zero counts too
    atol: float = 0
    # The lanes to compare, where Triton leaves others undefined or is known to be inexact.
    where: torch.Tensor | None = None

    def results(self):
        found = self.run()
        return [each.cpu().flatten() for each in (found if isinstance(found, list) else [found])]


def integers(dtype):
    limits = torch.iinfo(dtype)
    edges = [limits.min, limits.min + 1, limits.max, limits.max - 1, limits.max // 2 + 1]
    small = [
        0,
        1,
        2,
        3,
        7,
        limits.bits - 1,
        100,
        *((-1, -2, -7, -100) if limits.min else range(4, 8)),
    ]
    return edges + small


def edge_values(dtype, count):
    """That many tensors, whose lanes hold every combination."""
    if dtype.is_floating_point and dtype.itemsize == 1:
        return [torch.arange(256, dtype=torch.uint8).view(dtype)]
    values = integers(dtype) if not dtype.is_floating_point else FEW_FLOATS
    values = FLOATS if count == 1 and dtype.is_floating_point else values
    rows = itertools.product(values[::2] if count == 3 else values, repeat=count)
    wide = torch.float64 if dtype.is_floating_point else dtype
    return [torch.tensor(column, dtype=wide).to(dtype) for column in zip(*rows, strict=True)]


def scattered(*shape, dtype=torch.float32, scale=64):
    """Numbers from -128 / scale to 128 / scale in no order, the same with every PyTorch."""
    numbers = [
        (index * index * 7919 + index * 104729) % 257 - 128 for index in range(math.prod(shape))
    ]
    values = torch.tensor(numbers).reshape(shape)
    return (values / scale).to(dtype) if dtype.is_floating_point else values.to(dtype)


def gpu(tensor):
    return tensor.to("cuda", copy=True)


def write_answers(heading, checks):
    lines = [f"# {heading}", "# Each line has a check's name, and its bytes in zlib and Base64."]
    for check in checks:
        data = b"".join(bytes(each.view(torch.uint8).tolist()) for each in check.results())
        lines.append(f"{check.name}: {base64.b64encode(zlib.compress(data, 9)).decode()}")
    return "\n".join(lines) + "\n"


def read_answers():
    rows = (line.split(": ") for line in ANSWERS.read_text().splitlines() if line[0] != "#")
    return {name: zlib.decompress(base64.b64decode(data)) for name, data in rows}
