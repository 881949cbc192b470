"""The emulated GPU's random numbers. They are a stream apart from the CPU's, as on a real one."""

import re
from collections.abc import Callable
from typing import Any

import torch

from tileref.emulation.placement import GPU, names_gpu

# Without it, a tensor on each device would hold the same numbers after torch.manual_seed.
SEED_MASK = 0x5BD1E995
RANDOM = re.compile(
    r"rand|normal_?$|uniform|bernoulli|binomial|cauchy|dropout|exponential|geometric|gumbel"
    r"|multinomial|poisson|rrelu|_sample_|_standard_gamma"
)

_Original = torch.Generator


class _AnyGenerator(type(_Original)):  # type: ignore[misc]
    def __instancecheck__(cls, value: object) -> bool:
        return cls.__subclasscheck__(type(value))

    def __subclasscheck__(cls, kind: type) -> bool:
        return (_Original if cls is Generator else cls) in kind.__mro__


class Generator(_Original, metaclass=_AnyGenerator):  # type: ignore[misc, valid-type]
    """Takes the place of `torch.Generator`. For the CPU it makes PyTorch's own."""

    def __new__(cls, device: Any = "cpu") -> Any:
        if names_gpu(device):
            return _Original.__new__(_GpuGenerator)
        return _Original.__new__(_Original if cls is Generator else cls, device)


class _GpuGenerator(_Original):  # type: ignore[misc, valid-type]
    device = GPU

    def manual_seed(self, seed: int) -> Any:
        return super().manual_seed(seed ^ SEED_MASK)

    def initial_seed(self) -> int:
        return int(super().initial_seed()) ^ SEED_MASK

    def seed(self) -> int:
        return int(super().seed()) ^ SEED_MASK

    def __reduce__(self) -> tuple[Any, ...]:
        return Generator, (GPU,), super().__reduce__()[2]


default = _GpuGenerator().manual_seed(torch.initial_seed())


def is_random(name: str) -> bool:
    return bool(RANDOM.search(name))


def drawing_on_gpu(function: Callable[..., Any]) -> Callable[..., Any]:
    """Many such functions take no generator, so the CPU's is lent the GPU's state."""

    def draw(*given: Any, **options: Any) -> Any:
        __tracebackhide__ = True
        if options.get("generator") is not None:
            return function(*given, **options)
        host = torch.default_generator
        saved = host.get_state()
        host.set_state(default.get_state())
        try:
            return function(*given, **options)
        finally:
            default.set_state(host.get_state())
            host.set_state(saved)

    return draw
