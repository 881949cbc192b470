"""In a worker: what a test has at its sites, and what it gives its kernels."""

import math
import sys
from collections import Counter
from collections.abc import Collection
from ctypes import c_int
from typing import Any, NamedTuple

from tileref import library, memory
from tileref.arrays import View
from tileref.audit import elements, extremes
from tileref.audit.messages import Array, Launches, Output, Place, VariantReply, Visit
from tileref.call import Arrays, Call, flatten, leaves

TELLING_ELEMENTS = 8  # enough to tell one random array from another
MODULE = Array(True, True, 0, False, False, False, False, is_module=True)


class Contents(NamedTuple):
    """Enough of an array's values to tell that they have changed."""

    largest: float  # of those that are finite
    total: float  # likewise
    others: int  # how many are not

    @staticmethod
    def of(value: Any) -> "Contents":
        sizes = abs(elements.as_floats(value)).reshape(-1)
        finite = sizes[sizes < math.inf]
        largest = float(finite.max()) if len(finite) else 0
        return Contents(largest, float((finite / (largest or 1)).sum()), len(sizes) - len(finite))


class Given(NamedTuple):
    value: Any
    view: View
    before: Contents


def _has_float_parameters(value: Any) -> bool:
    is_module = isinstance(value, getattr(sys.modules.get("torch.nn"), "Module", ()))
    return is_module and {each.is_floating_point() for each in value.parameters()} == {True}


def _find_store(kernel: int, array: str) -> Place | None:
    line, column = c_int(), c_int()
    file = library.call("kernel_find_store", kernel, library.encode(array), line, column)
    return Place(library.take_text(file), line.value, column.value) if file else None


class Probe:
    def __init__(self, reply: VariantReply) -> None:
        self._reply = reply
        self._numbers: dict[int, set[float]] = {}
        # These keep their allocations, so that no other array comes to have the address.
        self._arrays: dict[int, tuple[Any, View, Any]] = {}
        self._views: dict[int, list[tuple[View, tuple[float, ...]]]] = {}
        self._holders: dict[int, int] = {}  # the last site of each address
        self._launched: set[int] = set()
        self._visits: Counter[int] = Counter()

    def note(self, site: int, value: Any) -> Any:
        if type(value) in (int, float):
            self._numbers.setdefault(site, set()).add(value)
        elif (view := memory.plain_view(value)) and "complex" not in view.type:
            floats = elements.as_floats(value)
            self._arrays[site] = value, view, floats
            start = tuple(floats.reshape(-1)[:TELLING_ELEMENTS].tolist())
            self._views.setdefault(site, []).append((view, start))
            self._holders[view.address] = site
            self._launched.discard(site)
        elif _has_float_parameters(value):
            self._reply.arrays[site] = MODULE
        return value

    def edit(self, site: int, visits: Collection[int], number: int, index: int, value: Any) -> Any:
        """As extremes.apply, at those visits of the site. They count from 0."""
        self._visits[site] += 1
        return extremes.apply(number, value, index) if self._visits[site] - 1 in visits else value

    def before_launch(self, call: Call) -> list[Given]:
        """Returns what `after_launch` needs."""
        launches = self._reply.launches
        launches.extents |= {size for view in call.views for size in view.shape}
        launches.types |= {view.type for view in call.views}
        allocations = {view.allocation for view in call.views}
        self._launched |= {
            s for s, (_, view, _) in self._arrays.items() if view.allocation in allocations
        }
        given = []
        for value in leaves(call.values):
            if isinstance(value, int | float):
                launches.scalars.add(value)
            elif view := memory.plain_view(value):
                given.append(Given(value, view, Contents.of(value)))
        floats = [each.before.largest for each in given if "float" in each.view.type]
        launches.largest_input = max([launches.largest_input, *floats])
        return given

    def after_launch(self, call: Call, kernel: int, given: list[Given]) -> None:
        """An array is taken for an output if its values changed. If none did, all are."""
        launches: Launches = self._reply.launches
        now = [(each, Contents.of(each.value)) for each in given]
        for each, after in [pair for pair in now if pair[0].before != pair[1]] or now:
            if precision := elements.precision(each.view.type):
                launches.magnitude = max(launches.magnitude, after.largest)
                launches.precision = max(launches.precision, precision)
            names = [
                own.name
                for own in flatten(call.parameters)
                if isinstance(own, Arrays) and each.view.address in (v.address for v in own.views)
            ]
            for name in names:
                if store := _find_store(kernel, name):
                    is_spoilt = after.others > each.before.others
                    output = Output(call.function, name, store, after.largest, is_spoilt)
                    launches.outputs.append(output)

    def finish(self) -> None:
        """Call it before anything undoes what the kernels wrote."""
        numbers = self._numbers.items()
        self._reply.numbers = {site: min(values) for site, values in numbers if len(values) == 1}
        for site, (value, view, before) in self._arrays.items():
            now = elements.as_floats(value)
            is_same = now.shape == before.shape and bool((now == before).all())
            self._reply.arrays[site] = Array(
                *(elements.is_tensor(value), "float" in view.type, len(view.shape)),
                is_signed=bool((before < 0).any()),
                needs_gradient=getattr(value, "requires_grad", False),
                is_launched=site in self._launched,
                is_kept=is_same,
                precision=elements.precision(view.type),
                is_result=not getattr(value, "is_leaf", True),
                visits=tuple(
                    Visit(v.shape, self._holders[v.address], c) for v, c in self._views[site]
                ),
            )
        self._arrays.clear()
        self._views.clear()
