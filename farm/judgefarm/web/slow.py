"""Computes and caches results in the background, if they may take longer than a page should."""

import threading
import time
from collections.abc import Callable, Hashable
from concurrent.futures import Future, wait
from dataclasses import dataclass, field
from typing import Generic, TypeVar

T = TypeVar("T")

# A page that waits for a result polls well within this time.
STILL_AWAITED_S = 10
# A large report takes seconds to compute, and much memory to keep.
REPORTS_KEPT = 4
WAIT_S = 0.2


@dataclass
class _Entry(Generic[T]):
    version: object
    future: Future[T] = field(default_factory=Future)
    awaited_until: float = 0
    is_stale: bool = False


class BackgroundCache(Generic[T]):
    def __init__(self, most_kept: int) -> None:
        self._most_kept = most_kept
        self._entries: dict[Hashable, _Entry[T]] = {}
        self._lock = threading.Lock()

    def get(
        self, key: Hashable, version: object, compute: Callable[[], T], seconds: float | None
    ) -> T | None:
        """Returns the result for a key, or None if computing it takes longer than `seconds`.

        A caller that polls gets the result that it started, even if that is stale by then.
        Otherwise each write to a busy store would restart it.
        """
        with self._lock:
            entry = self._entries.pop(key, None)
            if not entry or (entry.version != version and entry.awaited_until < time.monotonic()):
                entry = _Entry(version)
                threading.Thread(target=_fill, args=[entry.future, compute], daemon=True).start()
            entry.is_stale = entry.version != version
            self._entries[key] = entry
            for oldest in list(self._entries)[: -self._most_kept]:
                del self._entries[oldest]
        if not wait([entry.future], seconds).done:
            entry.awaited_until = time.monotonic() + STILL_AWAITED_S
            return None
        entry.awaited_until = 0
        if entry.future.exception():
            self._entries.pop(key, None)
        return entry.future.result()

    def is_stale(self, key: Hashable) -> bool:
        """Returns whether the last `get` asked for a later version than it was given."""
        return bool((entry := self._entries.get(key)) and entry.is_stale)


def _fill(future: Future[T], compute: Callable[[], T]) -> None:
    try:
        future.set_result(compute())
    except Exception as error:
        future.set_exception(error)
