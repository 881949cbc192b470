"""The front end for Triton. Its modules are imported only once Triton has been."""

from typing import Any

OLDEST = (3, 6)


def is_supported(triton: Any) -> bool:
    return tuple(map(int, triton.__version__.split(".")[:2])) >= OLDEST
