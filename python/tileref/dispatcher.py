"""Wraps PyTorch's operators in its dispatcher, below all that observes a call.

Its modes, compilers and tracers recognise a function by its identity, so no name is replaced.
"""

import warnings
from collections.abc import Callable, Iterable
from typing import Any

from tileref.imports import when_imported

# It takes the dispatch keys, and then the operator's arguments.
Kernel = Callable[..., Any]

_registrations: list[object] = []  # PyTorch undoes one that is freed


def can_wrap(torch: Any) -> bool:
    return hasattr(torch.library, "get_kernel")


def wrap(
    torch: Any,
    operators: Iterable[Any],
    backends: tuple[str, ...],
    wrapper: Callable[[Kernel], Kernel],
) -> None:
    """It lasts as long as the process."""
    kernels = {
        (operator, backend): wrapper(torch.library.get_kernel(operator, backend).call_boxed)
        for operator in operators
        for backend in backends
    }

    def register(decorate: Callable[[Kernel], Kernel]) -> None:
        registration = torch.library.Library("aten", "IMPL")
        with warnings.catch_warnings(action="ignore"):  # that a kernel is overridden
            for (operator, backend), kernel in kernels.items():
                registration.impl(
                    operator, decorate(kernel), backend, with_keyset=True, allow_override=True
                )
        _registrations.append(registration)

    register(lambda kernel: kernel)
    # torch.compile would compile them, whenever a compiled function runs an operator eagerly.
    when_imported("torch._dynamo", lambda dynamo: register(dynamo.disable))
