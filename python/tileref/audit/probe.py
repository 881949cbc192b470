"""In a worker: what a test has at its sites, and what it gives its kernels."""

import math
import sys
from typing import Any

from tileref import arguments, memory
from tileref.arrays import View
from tileref.audit.messages import Array, Launches, VariantReply
from tileref.cutile import Call

PRECISIONS = {"float64": 2**-52, "float32": 2**-23, "float16": 2**-10, "bfloat16": 2**-7}
COARSEST = 2**-2  # of the types of 8 bits
MODULE = Array(True, True, 0, False, False, False, False, is_module=True)


def _is_tensor(value: object) -> bool:
    return isinstance(value, getattr(sys.modules.get("torch"), "Tensor", ()))


def _has_float_parameters(value: Any) -> bool:
    is_module = isinstance(value, getattr(sys.modules.get("torch.nn"), "Module", ()))
    return is_module and {each.is_floating_point() for each in value.parameters()} == {True}


def _as_floats(value: Any) -> Any:
    """A copy, of a type that every operator takes."""
    return value.detach().double().clone() if _is_tensor(value) else value.astype(float)


def _largest(value: Any) -> float:
    sizes = abs(_as_floats(value)).reshape(-1)
    finite = sizes[sizes < math.inf]
    return float(finite.max()) if len(finite) else 0


class Probe:
    def __init__(self, reply: VariantReply) -> None:
        self._reply = reply
        self._numbers: dict[int, set[float]] = {}
        # These keep their allocations, so that no other array comes to have the address.
        self._arrays: dict[int, tuple[Any, View, Any]] = {}
        self._launched: set[int] = set()

    def note(self, site: int, value: Any) -> Any:
        if type(value) in (int, float):
            self._numbers.setdefault(site, set()).add(value)
        elif (view := memory.plain_view(value)) and "complex" not in view.type:
            self._arrays[site] = value, view, _as_floats(value)
            self._launched.discard(site)
        elif _has_float_parameters(value):
            self._reply.arrays[site] = MODULE
        return value

    def before_launch(self, call: Call, values: object) -> list[tuple[Any, float, float]]:
        """Returns what `after_launch` needs."""
        launches = self._reply.launches
        launches.extents |= {size for view in call.views for size in view.shape}
        given = {view.allocation for view in call.views}
        self._launched |= {
            s for s, (_, view, _) in self._arrays.items() if view.allocation in given
        }
        floats = []
        for value in arguments.leaves(values):
            if isinstance(value, int | float):
                launches.scalars.add(value)
            elif (view := memory.plain_view(value)) and "float" in view.type:
                floats.append((value, _largest(value), PRECISIONS.get(view.type, COARSEST)))
        return floats

    def after_launch(self, floats: list[tuple[Any, float, float]]) -> None:
        """An array is taken for an output if its largest value changed. If none did, all are."""
        launches: Launches = self._reply.launches
        now = [(_largest(value), before, precision) for value, before, precision in floats]
        for largest, _, precision in [each for each in now if each[0] != each[1]] or now:
            launches.magnitude = max(launches.magnitude, largest)
            launches.precision = max(launches.precision, precision)

    def finish(self) -> None:
        """Call it before anything undoes what the kernels wrote."""
        numbers = self._numbers.items()
        self._reply.numbers = {site: min(values) for site, values in numbers if len(values) == 1}
        for site, (value, view, before) in self._arrays.items():
            now = _as_floats(value)
            is_same = now.shape == before.shape and bool((now == before).all())
            self._reply.arrays[site] = Array(
                *(_is_tensor(value), "float" in view.type, len(view.shape)),
                is_signed=bool((before < 0).any()),
                needs_gradient=getattr(value, "requires_grad", False),
                is_launched=site in self._launched,
                is_kept=is_same,
            )
        self._arrays.clear()
