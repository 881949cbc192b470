"""The state that a test starts from: random generators, and the arrays that modules hold.

A rerun comes after other tests than the ordinary run did, and in another process. So the ordinary
run saves this state, and a worker puts it back. A path of names and indices, from a module or a
fixture's value, leads to the same object in both.
"""

import contextlib
import ctypes
import pickle
import sys
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from operator import attrgetter, methodcaller
from types import BuiltinFunctionType, FunctionType, ModuleType, NoneType, SimpleNamespace
from typing import Any, NamedTuple, cast

from tileref import memory
from tileref.arrays import View
from tileref.imports import when_imported
from tileref.project import file_of, is_installed

SEED = 0
DEEPEST_PATH = 4
MOST_ITEMS = 256  # of a container that is looked into
MOST_ARRAY_BYTES = 64 << 20  # of all the arrays together

# Most of what a project holds is of these types. The first hold nothing, and the rest are no state.
ATOMS = frozenset({str, bytes, int, float, bool, NoneType, ModuleType, BuiltinFunctionType})
INERT = frozenset({FunctionType, dict, list, tuple, staticmethod, classmethod, property})

Route = tuple[Hashable, ...]
Saved = dict[Route, bytes]

# Each with the module and the name of the function that seeds it.
GLOBAL_GENERATORS: dict[Route, tuple[str, str]] = {
    ("random", "_inst"): ("random", "seed"),
    ("numpy.random.mtrand", "_rand"): ("numpy.random", "seed"),
    ("torch", "default_generator"): ("torch", "manual_seed"),
}


def seed_global_generators() -> None:
    """Before collection, so that unseeded tests repeat and a seed set at import still holds."""
    for module, function in GLOBAL_GENERATORS.values():
        when_imported(module, methodcaller(function, SEED))


def _get_torch_state(generator: Any) -> bytes:
    state = generator.get_state()
    return ctypes.string_at(state.data_ptr(), len(state))


def _set_torch_state(generator: Any, state: bytes) -> None:
    torch = sys.modules["torch"]
    generator.set_state(torch.frombuffer(bytearray(state), dtype=torch.uint8))


class Access(NamedTuple):
    """To the state of one kind of generator."""

    get: Callable[[Any], object]
    set: Callable[[Any, Any], object]


# By module and class. The first that fits counts.
ACCESSES = {
    ("random", "SystemRandom"): None,
    ("random", "Random"): Access(methodcaller("getstate"), lambda it, state: it.setstate(state)),
    ("numpy.random", "Generator"): Access(
        attrgetter("bit_generator.state"),
        lambda it, state: setattr(it.bit_generator, "state", state),
    ),
    ("numpy.random", "RandomState"): Access(
        methodcaller("get_state", legacy=False), lambda it, state: it.set_state(state)
    ),
    ("torch", "Generator"): Access(_get_torch_state, _set_torch_state),
}


def _access(value: object) -> Access | None:
    """None for a value that is no generator. Unlike isinstance, it runs no code of the value."""
    for (module, name), access in ACCESSES.items():
        kind = getattr(sys.modules.get(module), name, None)  # a test may have put a mock there
        if issubclass(type(kind), type) and issubclass(type(value), cast(type, kind)):
            return access
    return None


class State:
    def __init__(self) -> None:
        self.fixtures: dict[Hashable, object] = {}  # the values of those that are set up
        self._is_own: dict[str, bool] = {}
        self._generators: list[Route] = []  # in modules
        self._arrays: dict[Route, bytes] = {}  # with their contents when first seen
        self._versions: dict[bytes, bytes] = {}  # so that tests share equal contents

    def survey(self, test_modules: Iterable[ModuleType | None]) -> None:
        """Finds the generators and arrays that the project's modules now hold."""
        self._is_own |= {module.__name__: True for module in test_modules if module}
        self._generators = []
        room = MOST_ARRAY_BYTES - sum(map(len, self._arrays.values()))
        seen: set[int] = set()
        for name in filter(self._is_project_module, list(sys.modules)):
            for route, value in self._walk((name,), sys.modules[name], seen):
                if type(value) in INERT or issubclass(type(value), type):
                    continue
                view = None if route in self._arrays else memory.plain_view(value)
                if view and view.allocation[1] <= room:
                    self._arrays[route] = memory.read(view)
                    room -= view.allocation[1]
                elif _access(value):
                    self._generators.append(route)

    def save_generators(self) -> Saved:
        routes = [*GLOBAL_GENERATORS, *self._generators, *self._gpu_generators()]
        for key, value in self.fixtures.items():
            routes += [route for route, _ in self._walk((key,), value, set())]
        values = ((route, self._find(route)) for route in routes)
        return {
            route: self._share(pickle.dumps(access.get(value)))
            for route, value in values
            if (access := _access(value))
        }

    def restore_generators(self, saved: Saved) -> None:
        """A library that was not yet imported then gets the seed that its import gave it."""
        self._gpu_generators()
        for route, (module, function) in GLOBAL_GENERATORS.items():
            if route not in saved and _access(self._find(route)):
                getattr(sys.modules[module], function)(SEED)
        for route, state in saved.items():
            value = self._find(route)
            if access := _access(value):
                access.set(value, pickle.loads(state))

    def save_arrays(self) -> Saved:
        """Those that have changed since they were first seen."""
        contents = ((route, memory.read(view)) for route, view in self._views())
        return {route: self._share(now) for route, now in contents if now != self._arrays[route]}

    def restore_arrays(self, saved: Saved, kept: set[Route]) -> None:
        """Those that are neither saved nor to be kept become what they were when first seen."""
        views = {route: view for route, view in self._views() if route not in kept}
        for route, contents in [*self._arrays.items(), *saved.items()]:
            if route in views and views[route].allocation[1] == len(contents):
                memory.write(views[route], contents)

    def routes_by_address(self, saved: Saved) -> dict[int, Route]:
        return {view.allocation[0]: route for route, view in self._views() if route in saved}

    def _share(self, contents: bytes) -> bytes:
        return self._versions.setdefault(contents, contents)

    def _views(self) -> Iterator[tuple[Route, View]]:
        for route in self._arrays:
            if view := memory.plain_view(self._find(route)):
                yield route, view

    def _gpu_generators(self) -> list[Route]:
        """PyTorch makes them when CUDA starts, which this brings forward."""
        cuda = sys.modules.get("torch.cuda")
        if not cuda or not cuda.is_available():
            return []
        cuda.init()
        return [("torch.cuda", "default_generators", i) for i in range(cuda.device_count())]

    def _is_project_module(self, name: str) -> bool:
        if name not in self._is_own:
            file = file_of(sys.modules.get(name))
            self._is_own[name] = bool(
                file and not is_installed(file) and name.partition(".")[0] != __package__
            )
        return self._is_own[name] and name in sys.modules

    def _parts(self, value: Any) -> Mapping[Any, object]:
        """What a container, or a function, class or object of the project, holds."""
        kind = type(value)
        if issubclass(kind, dict) and dict.__len__(value) <= MOST_ITEMS:
            return {key: part for key, part in dict.items(value) if type(key) in (str, int)}
        if kind in (list, tuple) and len(value) <= MOST_ITEMS:
            return dict(enumerate(value))
        if kind is FunctionType and self._is_project_module(value.__module__):
            parts = dict(enumerate(value.__defaults__ or ())) | (value.__kwdefaults__ or {})
            for name, cell in zip(value.__code__.co_freevars, value.__closure__ or (), strict=True):
                with contextlib.suppress(ValueError):  # the cell is empty
                    parts[name] = cell.cell_contents
            return parts
        owner = value if issubclass(kind, type) else kind
        if kind is SimpleNamespace or self._is_project_module(owner.__module__):
            with contextlib.suppress(AttributeError):
                return dict(object.__getattribute__(value, "__dict__"))
        return {}

    def _children(self, route: Route, value: object) -> Mapping[Any, object]:
        is_module = len(route) == 1 and issubclass(type(value), ModuleType)
        return vars(value) if is_module else self._parts(value)

    def _walk(self, route: Route, value: object, seen: set[int]) -> Iterator[tuple[Route, object]]:
        yield route, value
        children = self._children(route, value) if len(route) <= DEEPEST_PATH else {}
        for key, child in list(children.items()):
            if type(child) not in ATOMS and (at := id(child)) not in seen and key != "__builtins__":
                seen.add(at)
                yield from self._walk((*route, key), child, seen)

    def _find(self, route: Route) -> object:
        root = route[0]
        value = sys.modules.get(root) if isinstance(root, str) else self.fixtures.get(root)
        for length, key in enumerate(route[1:], 1):
            value = self._children(route[:length], value).get(key)
        return value
