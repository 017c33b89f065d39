import threading

import pytest

from judgefarm.web.slow import BackgroundCache


def test_whoever_waits_is_served_once_though_the_store_moves_on():
    cache, done = BackgroundCache(2), threading.Event()
    assert cache.get("key", 1, lambda: done.wait() and "first", 0) is None
    assert cache.get("key", 2, lambda: "second", 0) is None
    done.set()
    assert cache.get("key", 3, lambda: "third", None) == "first"
    assert cache.get("key", 3, lambda: "third", None) == "third"
    assert cache.get("key", 3, lambda: "fourth", None) == "third"


def test_neither_a_fault_nor_an_old_result_is_kept():
    cache = BackgroundCache(2)
    with pytest.raises(ZeroDivisionError):
        cache.get("a", 1, lambda: 1 / 0, None)
    assert [cache.get(key, 1, lambda n=n: n, None) for n, key in enumerate("abacb", 1)] == [
        1,
        2,
        1,
        4,
        5,
    ]
