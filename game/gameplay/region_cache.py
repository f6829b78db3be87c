"""Caches that make restarts fast. They reference a region, so they are cleared along with it."""

import functools
from collections.abc import Callable
from typing import cast

_clear_callbacks: list[Callable[[], None]] = []


def cache_last_result[**Arguments, Value](
    function: Callable[Arguments, Value],
) -> Callable[Arguments, Value]:
    cached = functools.lru_cache(maxsize=1)(function)
    _clear_callbacks.append(cached.cache_clear)
    return cast(Callable[Arguments, Value], cached)


def clear_region_caches() -> None:
    for clear in _clear_callbacks:
        clear()
