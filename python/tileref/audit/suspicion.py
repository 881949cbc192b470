"""Decides whether what the original did on a variant is a defect, or the variant's own fault."""

import functools
import math
from collections.abc import Iterator
from dataclasses import replace

from tileref.audit import elements, extremes, mismatch
from tileref.audit.candidates import Candidate
from tileref.audit.elements import SINGLE
from tileref.audit.extremes import Sort
from tileref.audit.messages import NUDGE, Comparison, Defect, Launches, VariantReply
from tileref.audit.mismatch import Mismatch
from tileref.audit.sites import Kind
from tileref.audit.trials import Trials
from tileref.audit.variant import Change, Variant

# Times the noise.
BEYOND_ROUNDING = 16  # for a test that fails, and times what its own case needs
FAR_BEYOND_ROUNDING = 64  # for one that passes, and times the square root of its sums' length
SHORT_SUM = 64  # which that leaves out
FEWEST_ELEMENTS = 8  # a test that compares fewer may be comparing statistics


def _precision(launches: Launches) -> float:
    return max(map(elements.precision, launches.types), default=0)


def _blame(launches: Launches, found: Mismatch, kind: str, text: str) -> Defect:
    """At the store of the output that the test seems to have compared, or else of the last."""
    outputs = launches.outputs
    spoilt = [each for each in outputs if each.is_spoilt and math.isinf(found.error)]
    alike = [each for each in outputs if math.isclose(each.largest, found.largest, rel_tol=1e-2)]
    if output := next(iter([*spoilt, *reversed(alike), *reversed(outputs)]), None):
        subject = output.name if spoilt or alike else "the result"
        return Defect(output.function, kind, output.store, f"{subject} {text}")
    return Defect(launches.calls[-1][0], kind, None, f"the result {text}")


def _expectation(found: Mismatch) -> str:
    digits = next((d for d in range(3, 17) if f"{found.got:.{d}}" != f"{found.want:.{d}}"), 17)
    return f"holds {found.got:.{digits}g} where the test expects {found.want:.{digits}g}"


class Suspicion:
    def __init__(self, trials: Trials) -> None:
        self._trials = trials
        # These hold whole arrays, and only the latest few are asked for again.
        self._compare = functools.lru_cache(8)(trials.compare)

    def defects(self, start: Variant, candidate: Candidate) -> list[Defect]:
        """The original passes `start`. These are the ones that the candidate adds to it."""
        variant = candidate.on(start)
        reply = self._trials.vetted(variant)
        launches = reply.launches
        if reply.trouble or not launches.calls:
            return []
        if launches.news:
            found = launches.news if self._has_answer(start, candidate) else []
        else:
            found = list(self._failures(start, variant, candidate))[:1] if reply.failure else []
        return found if found and self._is_meant(start, candidate) else []

    def large_errors(self, variant: Variant) -> Iterator[Defect]:
        """Of one that the original passes. A test may compare bytes with what they stand for."""
        launches = self._trials.vetted(variant).launches
        if any("8" in name for name in launches.types):
            return
        precision = _precision(launches)
        products = max(launches.product_precision / precision, 1) if precision else 1
        sums = math.sqrt(max([SHORT_SUM, *launches.extents]) / SHORT_SUM)
        factor = FAR_BEYOND_ROUNDING * products * sums
        for turn, seen in self._compare(variant).comparisons.items():
            counts = seen.precision and not seen.differs and len(seen.sides[0]) >= FEWEST_ELEMENTS
            if counts and (found := self._beyond(variant, turn, seen, factor)):
                noise = self._noise(variant, turn, seen, found)
                text = f"{_expectation(found)}, and rounding explains about {noise:.1g}"
                yield _blame(launches, found, "large-error", text)

    def _failures(self, start: Variant, variant: Variant, candidate: Candidate) -> Iterator[Defect]:
        reply = self._trials.vetted(variant)
        sort = candidate.extreme.sort if candidate.extreme else Sort.FINITE
        for turn, seen in reply.comparisons.items():
            found = self._beyond(variant, turn, seen, BEYOND_ROUNDING)
            if not found or (sort == Sort.UNUSED and math.isfinite(found.error)):
                continue
            # An infinity that the variant brought in is no mask, if the reference hands it on.
            is_finite = all(map(math.isfinite, seen.sides[found.side]))
            if not is_finite and sort in (Sort.INFINITE, Sort.UNUSED):
                continue
            allowed = BEYOND_ROUNDING * self._own_error(start, turn)
            if allowed < math.inf and self._beyond(variant, turn, seen, allowed):
                yield _blame(reply.launches, found, "fails-variant", _expectation(found))

    def _own_error(self, start: Variant, turn: int) -> float:
        """In units of its noise, and at least 1. Infinite if the test wants a difference there."""
        seen = self._compare(start).comparisons.get(turn)
        if seen and seen.differs:
            return math.inf
        found = seen and self._beyond(start, turn, seen, 1)
        noise = self._noise(start, turn, seen, found) if seen and found else 0
        return found.error / noise if found and noise and math.isfinite(found.error) else 1

    def _beyond(
        self, variant: Variant, turn: int, seen: Comparison, factor: float
    ) -> Mismatch | None:
        """The mismatch, if it is more than so many times the noise. Cheap tests go first."""
        launches = self._trials.vetted(variant).launches
        # A test's own large values may be a mask, which no sum takes in.
        has_grown = launches.largest_input > variant.base.largest_input
        precision = _precision(launches)
        rounding = min(precision, SINGLE) * (launches.largest_input if has_grown else 1)
        if rounding >= 1:
            return None
        either = [mismatch.measure(seen, side, precision, rounding) for side in (0, 1)]
        if not any(each and each.error > factor * each.floor for each in either):
            return None
        side = self._reference_side(variant, turn, seen)
        if not (found := None if side is None else either[side]):
            return None
        if math.isinf(found.error):
            return found
        return found if found.error > factor * self._noise(variant, turn, seen, found) else None

    def _reference_side(self, variant: Variant, turn: int, seen: Comparison) -> int | None:
        """A wrong kernel may leave what a dry run does. The case that passes then tells."""
        side = mismatch.reference_side(seen, self._compare(variant, True).comparisons.get(turn))
        small = Variant(variant.base, tuple(c for c in variant.changes if c.word == "small"))
        if (
            side is None
            and small != variant
            and (own := self._compare(small).comparisons.get(turn))
        ):
            return self._reference_side(small, turn, own)
        return side

    def _noise(self, variant: Variant, turn: int, seen: Comparison, found: Mismatch) -> float:
        """In narrow types, cancellation that no kernel avoids shows as the kernel's own noise."""
        launches = self._trials.vetted(variant).launches
        step = _precision(launches)
        texts = {
            site: f"{NUDGE}({variant.texts.get(site, '{}')}, {step})"
            for site, array in variant.base.arrays.items()
            if site.kind == Kind.DATA and array.is_float
        }
        # A later change to a site hides an earlier one, and leaves that its other sites.
        nudged = replace(variant, changes=(*variant.changes, Change.of("nudged", texts)))
        is_narrow = max(step, launches.product_precision) > SINGLE
        sides = (0, 1) if is_narrow else (found.side,)
        moved = self._compare(nudged).comparisons.get(turn)
        return found.floor + max(mismatch.movement(seen, moved, side) for side in sides)

    def _answers(self, variant: Variant) -> list[bytes]:
        """All that a dry run compares, which holds what the reference gives."""
        comparisons = self._compare(variant, True).comparisons.values()
        return [bytes(side) for each in comparisons for side in each.sides]

    def _has_answer(self, start: Variant, candidate: Candidate) -> bool:
        """Whether the wrapper and the reference take it, and the reference is finite. Without a
        reference, only the tests' own sizes can vouch for it."""
        reply: VariantReply = self._compare(candidate.on(start), True)
        values = (value for each in reply.comparisons.values() for s in each.sides for value in s)
        # With no kernel the test's check fails. An `assert` anywhere else refuses the variant.
        has_ended = reply.passed or bool(
            reply.asserter
            and not reply.trouble
            and reply.asserter == self._compare(start, True).asserter
        )
        is_vouched = bool(reply.comparisons or candidate.is_between)
        return has_ended and is_vouched and all(map(math.isfinite, values))

    def _is_sentinel(self, start: Variant, candidate: Candidate) -> bool:
        """Whether the reference singles -1 out: it does not wrap that around, and it takes -2 for
        the same, for an index from the end, or not at all."""

        @functools.cache
        def answers(index: int) -> list[bytes]:
            return self._answers(start.plus(candidate.with_index(start.base, index)))

        def wraps(index: int) -> bool:
            ends = sorted(self._trials.vetted(start).launches.extents)
            return any(answers(end + index) == answers(index) for end in ends if end + index >= 0)

        return not wraps(-1) and (answers(-2) in ([], answers(-1)) or wraps(-2))

    def _is_meant(self, start: Variant, candidate: Candidate) -> bool:
        """Whether the kernel and the reference were asked the same question."""
        variant = candidate.on(start)
        before, after = (self._trials.vetted(each).launches for each in (start, variant))
        if candidate.is_sentinel:
            return self._is_sentinel(start, candidate)
        if candidate.extreme and candidate.extreme.sort == Sort.VIEW:
            return not start.base.template.launches or (
                candidate.extreme is extremes.ROW_GAPS and not _keeps_stride(before, after)
            )
        if quantity := candidate.quantity:
            reaches_kernel = after.digests != before.digests[: len(after.digests)]
            is_size = type(quantity.value) is int and (quantity.is_extent or candidate.is_between)
            return reaches_kernel and (is_size or self._answers(variant) != self._answers(start))
        return True


def _keeps_stride(before: Launches, after: Launches) -> bool:
    """Whether a scalar that was an array's stride has stayed as it was."""
    for (_, old), (_, new) in zip(before.calls, after.calls, strict=False):
        moved = {
            stride
            for (*_, strides), (*_, others) in zip(old.arrays, new.arrays, strict=False)
            for stride, other in zip(strides, others, strict=False)
            if stride != other
        }
        if any(value in moved for _, value in {*old.scalars} & {*new.scalars}):
            return True
    return False
