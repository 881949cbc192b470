"""The library's precompiler, which puts the idle processors to work during the ordinary run."""

import os

from tileref import library


class Precompiler:
    def __init__(self, cache: bytes, speculates: bool) -> None:
        """With `speculates`, mutants are compiled before it is known which will be needed."""
        self._cache = cache
        self._speculates = speculates
        self._handle: int | None = None  # opened with the first kernel
        self._kernels: set[int] = set()

    def add(self, kernel: int, device: int) -> None:
        if not self._handle:
            threads = len(os.sched_getaffinity(0))
            self._handle = library.call("precompiler_open", device, self._cache, threads)
        if kernel not in self._kernels:
            self._kernels.add(kernel)
            library.call("precompiler_add", self._handle, kernel, self._speculates)

    def follow(self, schedule: int) -> None:
        if self._handle:
            library.call("precompiler_follow", self._handle, schedule)

    def wait(self, needs: list[tuple[int, bytes | None]], seconds: float) -> bool:
        """Whether each kernel's mutant at that site, or its original, is ready."""
        late = [need for need in needs if not self._is_ready(*need, 0)]
        return not late or (self._is_ready(*late[0], seconds) and len(late) == 1)

    def close(self) -> None:
        if self._handle:
            library.call("precompiler_close", self._handle)
            self._handle = None

    def _is_ready(self, kernel: int, site: bytes | None, seconds: float) -> bool:
        return not self._handle or library.call(
            "precompiler_wait", self._handle, kernel, site, seconds
        )
