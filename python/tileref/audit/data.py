"""Other data than a test's generators give. Most expressions suit NumPy and PyTorch alike."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from tileref.audit.messages import Array
from tileref.audit.sites import ARRAYS, Kind, Site
from tileref.audit.variant import Base, Change

STRIDED, TRANSPOSED = "strided", "transposed"
LAYOUTS = {STRIDED: "gaps between the rows of {}", TRANSPOSED: "{} stored by columns"}

# The body of each function that an expression may call. A patch defines those that it needs.
# A strided view keeps its last axis dense, as most kernels need it. A transposed one does not, and
# hands its strides on to `empty_like`.
HELPERS = {
    "strided": ["return x.repeat_interleave(2, -2)[..., ::2, :]"],
    "strided_array": ["return x.repeat(2, -2)[..., ::2, :]"],
    "transposed": ["return x.movedim(-1, 0).contiguous().movedim(0, -1)"],
    "transposed_array": ['return x.copy(order="F")'],
    "weighted": [
        "weights = x.new_ones(x.numel(), dtype=float).cumsum(0).sin()",
        "return x * weights.view(x.shape).to(x.dtype)",
    ],
    "with_steps": ["return (x + 1).cumsum(-1) % 7 / 4"],
    "with_uneven_parameters": [
        "for each in x.parameters():",
        "\teach.data += each.new_ones(each.shape).float().cumsum(-1) % 7 / 4",
        "return x",
    ],
    "with_both_signs": ["x[..., ::2] *= -1", "return x"],
    "with_zero_rows": ["x[::2] = 0", "return x"],
    "with_infinities": ['x[..., ::2] = -float("inf")', "return x"],
    "with_first_peak": ["x[..., 0] += 200", "return x"],
    "with_last_peak": ["x[..., -1] += 200", "return x"],
}


class Distribution(NamedTuple):
    word: str
    text: str
    suits: Callable[[Array], bool] = lambda array: array.is_float
    kind: Kind = Kind.DATA


# The likeliest to kill come first. float32's exponential overflows at 89, and is 0 below -104.
DISTRIBUTIONS = (
    Distribution("signed", "{} * 4 - 2", lambda array: array.is_float and not array.is_signed),
    Distribution(
        "uneven", "with_steps({})", lambda array: array.is_float and array.rank > 0, Kind.CONSTANT
    ),
    Distribution(
        "parameters", "with_uneven_parameters({})", lambda array: array.is_module, Kind.ARRAY
    ),
    Distribution("weighted", "weighted({})", lambda array: array.needs_gradient, Kind.SUMMED),
    Distribution("large", "{} * 200"),
    Distribution("tiny", "{} * 1e-3"),
    Distribution("far-below-zero", "{} - 200"),
    Distribution("huge", "{} * 10000"),
    Distribution("ties", "({} * 2).round()"),
    Distribution("zero-rows", "with_zero_rows({})", lambda array: array.rank > 0),
    Distribution(
        "infinities", "with_infinities({})", lambda array: array.is_float and array.rank > 0
    ),
    Distribution(
        "last-peak", "with_last_peak({})", lambda array: array.is_float and array.rank > 0
    ),
    Distribution(
        "first-peak", "with_first_peak({})", lambda array: array.is_float and array.rank > 0
    ),
    Distribution("wide", "{} * 10"),
    Distribution("negative", "-abs({}) - 1"),
    Distribution("far-above-zero", "{} + 200"),
    Distribution("ties", "{} % 3", lambda array: not array.is_float),
)
AFTER_THE_LIKELIEST = 7  # of those
# As indices, these may lie outside their array.
WILD_INTEGERS = (
    Distribution("negative", "{} - 1", lambda array: not array.is_float),
    Distribution(
        "signed", "with_both_signs({})", lambda array: not array.is_float and array.rank > 0
    ),
    Distribution("large", "{} * 4099", lambda array: not array.is_float),
)


def helper_source(name: str, indent: str) -> str:
    body = "".join(f"\t{line}\n" for line in HELPERS[name])
    return f"def {name}(x):\n" + body.replace("\t", indent)


def helpers_in(text: str) -> list[str]:
    return [word for word in re.findall(r"\w+", text) if word in HELPERS]


def _keeping_gradient(text: str, site: Site, array: Array) -> str:
    """Only a leaf gets a gradient."""
    if not array.needs_gradient or site.kind == Kind.SUMMED:
        return text
    inner = text.format("{}.detach()")
    return f"({inner}).requires_grad_()" if is_sum(text) else f"{inner}.requires_grad_()"


def is_sum(text: str) -> bool:
    """Whether an expression of this file binds less tightly than a call."""
    return not text.endswith((")", "]"))


def changes(base: Base) -> Iterator[Change]:
    """Each is to all the arrays that it suits."""
    names, source = base.template.names, base.template.source.text
    distributions = DISTRIBUTIONS + WILD_INTEGERS if base.takes_negative_indices else DISTRIBUTIONS
    wanted = [(each.word, _texts_of(base, each)) for each in distributions]
    wanted.insert(AFTER_THE_LIKELIEST, (TRANSPOSED, _laid_out(base, TRANSPOSED)))
    for word, texts in [(STRIDED, _laid_out(base, STRIDED)), *wanted]:
        # An earlier patch may have defined a helper. A namesake of the user's own is not that.
        helpers = helpers_in(" ".join(texts.values()))
        if texts and all(name not in names or HELPERS[name][0] in source for name in helpers):
            kept = {
                site: _keeping_gradient(text, site, base.arrays[site])
                for site, text in texts.items()
            }
            yield Change.of(word, kept)


def _texts_of(base: Base, distribution: Distribution) -> dict[Site, str]:
    arrays = base.arrays.items()
    return {
        site: distribution.text
        for site, array in arrays
        if site.kind == distribution.kind and distribution.suits(array)
    }


def _laid_out(base: Base, helper: str) -> dict[Site, str]:
    """The arrays that kernels get. A wrapper may copy all, and then it is given the test's data."""
    wide = {
        site: array
        for site, array in base.arrays.items()
        if site.kind in ARRAYS and array.rank > 1 and not array.is_result
    }
    sites = [s for s in wide if wide[s].is_launched] or [s for s in wide if s.kind == Kind.DATA]
    return {
        site: helper + ("({})" if wide[site].is_tensor else "_array({})")
        for site in sites
        if not any(other.start <= site.start and site.end < other.end for other in sites)
    }


def parts(change: Change) -> list[Change]:
    """For each array alone, if there are several."""
    return [Change(change.word, (each,)) for each in change.texts if len(change.texts) > 1]


def kept_inputs(base: Base) -> Change:
    kept = (
        s
        for s, array in base.arrays.items()
        if s.kind == Kind.INPUT and array.is_launched and array.is_kept
    )
    return Change.of("inputs", dict.fromkeys(kept, ""))
