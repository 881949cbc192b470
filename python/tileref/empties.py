"""Decides what `empty` arrays hold: zeros, or poison.

An allocator hands back the block that was freed last, and that often holds the output of the run
before. A mutant that drops a store would then pass, and no two runs would see the same bytes.

NumPy's and CuPy's functions are wrapped by name. PyTorch's two allocating operators are wrapped in
its dispatcher instead, for real CPU and CUDA memory only. PyTorch's deterministic mode fills the
same two, and every way to an empty tensor ends in one of them, from any thread or from TorchScript.
"""

import functools
import warnings
from dataclasses import dataclass
from typing import Any

from tileref import dispatcher
from tileref.dispatcher import Kernel
from tileref.imports import when_imported

NAN = float("nan")
# For the types that have no NaN. It fits every one of 8 bits or more, and is true.
INTEGER = 91


@dataclass
class _State:
    uses_poison: bool = False


_state = _State()


def install() -> None:
    """Call it once, before any conftest.py is loaded. It lasts as long as the process."""
    when_imported("numpy", _wrap_array_functions)
    when_imported("cupy", _wrap_array_functions)
    when_imported("torch", _wrap_tensor_operators)


def use_poison(wanted: bool) -> None:
    """Chooses between zeros, as at first, and NaN, or 91 for integers."""
    _state.uses_poison = wanted


class _FillingFunction:
    """It equals the function that it wraps, so Numba and `__array_function__` find either one."""

    def __init__(self, library: Any, name: str) -> None:
        self._library = library
        self._allocate = getattr(library, name)
        self._name = name
        functools.update_wrapper(self, self._allocate)
        self.__module__ = library.__name__

    def __eq__(self, other: object) -> bool:
        return other is self or other is self._allocate

    def __hash__(self) -> int:
        return hash(self._allocate)

    def __reduce__(self) -> str:
        return self._name

    def __call__(self, /, *arguments: Any, **options: Any) -> Any:
        array = self._allocate(*arguments, **options)
        kind = self._library.ndarray
        # The types of ml_dtypes, and records, are of kind V.
        if isinstance(array, kind) and array.dtype.kind in "biufcV" and not array.dtype.hasobject:
            kind.fill(array, _element(array.dtype, _state.uses_poison))
        return array


def _wrap_array_functions(library: Any) -> None:
    for name in ("empty", "empty_like"):
        setattr(library, name, _FillingFunction(library, name))


@functools.cache
def _element(dtype: Any, is_poison: bool) -> Any:
    import numpy

    element = numpy.zeros((), dtype)
    if is_poison and dtype.names:
        for name in dtype.names:
            element[name] = _element(dtype[name].base, is_poison)
    elif is_poison and dtype.kind in "biufcV":
        with numpy.errstate(all="ignore"):
            element = numpy.array(NAN).astype(dtype)
        if element == element:
            element = numpy.array(INTEGER).astype(dtype)
    return element[()]


def _wrap_tensor_operators(torch: Any) -> None:
    if not dispatcher.can_wrap(torch):
        warnings.warn(
            f"tileref cannot fill the empty tensors of PyTorch {torch.__version__}: it needs 2.9",
            stacklevel=1,
        )
        return
    operators = torch.ops.aten.empty.memory_format, torch.ops.aten.empty_strided.default
    backends = ("CPU", "CUDA")[: 1 + torch.backends.cuda.is_built()]
    dispatcher.wrap(torch, operators, backends, functools.partial(_filling_kernel, torch))
    _keep_subclass_constructors(torch)


def _filling_kernel(torch: Any, allocate: Kernel) -> Kernel:
    core = torch._C
    backends = core._dispatch_keyset_full_after(core.DispatchKey.BackendSelect)
    observers = core._dispatch_keyset_full() - backends  # autograd, modes, tracers and transforms

    def kernel(keys: Any, /, *arguments: Any, **options: Any) -> Any:
        tensor = allocate(keys, *arguments, **options)
        with core.DisableTorchFunction(), core._ExcludeDispatchKeyGuard(observers):
            # A fill that a CUDA graph captured would run again at each replay.
            if tensor.numel() and not (tensor.is_cuda and torch.cuda.is_current_stream_capturing()):
                _fill_tensor(torch, tensor)
        return tensor

    return kernel


def _fill_tensor(torch: Any, tensor: Any) -> None:
    axes = zip(tensor.shape, tensor.stride(), strict=True)
    storage = tensor.as_strided((1 + sum((size - 1) * stride for size, stride in axes),), (1,))
    if not _state.uses_poison:
        storage.view(torch.uint8).zero_()
        return
    try:
        storage.fill_(NAN if tensor.is_floating_point() or tensor.is_complex() else INTEGER)
    except RuntimeError:  # a packed type
        storage.view(torch.uint8).fill_(INTEGER)


def _keep_subclass_constructors(torch: Any) -> None:
    """`Subclass(data)` gives its class to a new tensor, which fails once Python has seen that."""
    construct = torch.Tensor.__new__

    @functools.wraps(construct)  # torch.compile checks the signature
    def new(cls: type, /, *arguments: Any, **options: Any) -> Any:
        tensor = construct(torch.Tensor, *arguments, **options)
        if cls is torch.Tensor:
            return tensor
        with torch._C.DisableTorchFunction():
            if tensor.requires_grad:
                return tensor.as_subclass(cls)
            return torch.Tensor._make_subclass(cls, tensor)

    torch.Tensor.__new__ = staticmethod(new)
