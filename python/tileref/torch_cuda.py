"""Stand-ins for `torch.cuda`, so that with no GPU a test can still name a stream to launch on."""

import functools
from collections.abc import Callable
from typing import Any

import pytest

from tileref.imports import when_imported


class Stream(int):
    """The default stream. As its handle, 0, it is a stream to cuTile's launch too."""

    cuda_stream = 0

    def __bool__(self) -> bool:
        return True

    def synchronize(self) -> None:
        pass


STAND_INS: dict[str, Callable[..., object]] = {
    "current_stream": lambda device=None: Stream(),
    "synchronize": lambda device=None: None,
}


def install(patches: pytest.MonkeyPatch) -> None:
    def replace(torch: Any) -> None:
        for name, stand_in in STAND_INS.items():
            patches.setattr(torch.cuda, name, _without_gpu(torch.cuda, name, stand_in))

    when_imported("torch", replace)


def _without_gpu(cuda: Any, name: str, stand_in: Callable[..., object]) -> Callable[..., object]:
    """It looks for a GPU only when called, since a conftest.py may still hide or choose one.

    Each name gets a function of its own, because torch.compile has a rule for each.
    """
    original = getattr(cuda, name)

    @functools.wraps(original)
    def choose(*arguments: object, **options: object) -> object:
        return (original if cuda.is_available() else stand_in)(*arguments, **options)

    return choose
