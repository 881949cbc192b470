"""The library's precompiler, which puts the idle processors to work during the ordinary run."""

import os

from tileref import library


class Precompiler:
    def __init__(self, cache: bytes, speculates: bool) -> None:
        """With `speculates`, mutants are compiled before it is known which will be needed."""
        self._cache = cache
        self._speculates = speculates
        self._handle: int | None = None  # opened with the first kernel
        self._is_held = False
        self._devices: dict[int, int] = {}  # of each kernel

    def hold(self) -> None:
        """Nothing is started until `release`, which a run that judges no mutant never needs."""
        self._is_held = True

    def release(self) -> None:
        if self._is_held:
            self._is_held = False
            for kernel, device in self._devices.items():
                self._start(kernel, device, speculates=False)

    def add(self, kernel: int, device: int) -> None:
        if kernel not in self._devices and not self._is_held:
            self._start(kernel, device, self._speculates)
        self._devices.setdefault(kernel, device)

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

    def _start(self, kernel: int, device: int, speculates: bool) -> None:
        if not self._handle:
            threads = len(os.sched_getaffinity(0))
            self._handle = library.call("precompiler_open", device, self._cache, threads)
        library.call("precompiler_add", self._handle, kernel, speculates)

    def _is_ready(self, kernel: int, site: bytes | None, seconds: float) -> bool:
        return not self._handle or library.call(
            "precompiler_wait", self._handle, kernel, site, seconds
        )
