"""Streams and events. All work is done by the time that a call returns, so none of them waits."""

import itertools
import threading
from typing import Any

from tileref import clock
from tileref.emulation.placement import GPU

_handles = itertools.count()
_local = threading.local()


class Event:
    device = GPU

    def __init__(self, enable_timing: bool = False, *given: object, **options: object) -> None:
        self._is_timed = enable_timing
        self._time: float | None = None

    def record(self, stream: object = None) -> None:
        self._time = clock.seconds()

    def elapsed_time(self, end_event: "Event") -> float:
        """In milliseconds, on the host's clock."""
        if not (self._is_timed and end_event._is_timed):
            raise ValueError("Both events must be created with argument 'enable_timing=True'.")
        if self._time is None or end_event._time is None:
            raise ValueError("Both events must be recorded before calculating elapsed time.")
        return 1000 * (end_event._time - self._time)

    def query(self) -> bool:
        return True

    def wait(self, stream: object = None) -> None:
        pass

    def synchronize(self) -> None:
        pass


class Stream:
    device, device_index = GPU, 0

    def __init__(self, device: object = None, priority: int = 0, **options: object) -> None:
        self.priority = priority
        self.cuda_stream = self.stream_id = next(_handles)
        self._outer: list[Stream] = []

    def __enter__(self) -> "Stream":
        self._outer.append(current_stream())
        set_stream(self)
        return self

    def __exit__(self, *error: object) -> None:
        set_stream(self._outer.pop())

    def record_event(self, event: Event | None = None) -> Event:
        event = event or Event()
        event.record(self)
        return event

    def query(self) -> bool:
        return True

    def is_capturing(self) -> bool:
        return False

    def wait_event(self, event: object) -> None:
        pass

    def wait_stream(self, stream: object) -> None:
        pass

    def synchronize(self) -> None:
        pass


class ExternalStream(Stream):
    def __init__(self, stream_ptr: int, device: object = None, **options: object) -> None:
        super().__init__(device)
        self.cuda_stream = stream_ptr


_DEFAULT = Stream()


def default_stream(device: Any = None) -> Stream:
    return _DEFAULT


def current_stream(device: Any = None) -> Stream:
    return getattr(_local, "stream", _DEFAULT)


def set_stream(stream: Stream | None) -> None:
    _local.stream = stream or current_stream()
