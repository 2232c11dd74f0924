"""Long work gives way to pages, since they need the same interpreter."""

import threading
import time
from collections.abc import Iterable, Iterator
from typing import TypeVar

_T = TypeVar("_T")
_SLICE_SECONDS = 0.005


def paced(items: Iterable[_T]) -> Iterator[_T]:
    """The items, with a rest whenever those so far have taken a slice of work."""
    work = LongWork()
    for item in items:
        yield item
        work.give_way()


class LongWork:
    """One thread's long job, which rests after each slice of work."""

    def __init__(self) -> None:
        self._began = time.thread_time()

    def give_way(self) -> None:
        if (worked := time.thread_time() - self._began) >= _SLICE_SECONDS:
            time.sleep(_pacer.rest_after(worked, time.monotonic()))
            self._began = time.thread_time()


class Pacer:
    """Holds all long work together to half the time."""

    def __init__(self) -> None:
        self._booked_until = 0.0
        self._lock = threading.Lock()

    def rest_after(self, worked: float, now: float) -> float:
        """The seconds to rest after this much work.

        >>> pacer = Pacer()
        >>> [pacer.rest_after(1, now=100) for _download in range(3)], pacer.rest_after(1, now=200)
        ([1, 3, 5], 1)
        """
        with self._lock:
            self._booked_until = max(self._booked_until, now - worked) + 2 * worked
            return self._booked_until - now


_pacer = Pacer()
