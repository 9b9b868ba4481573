"""Caches of what holds still. They keep their data alive, so they are emptied when it changes."""

from collections.abc import Callable
from functools import lru_cache
from typing import ParamSpec, TypeVar, cast

Arguments = ParamSpec("Arguments")
Layer = TypeVar("Layer")


class Layers:
    def __init__(self) -> None:
        self._emptiers: list[Callable[[], None]] = []

    def __call__(self, make: Callable[Arguments, Layer]) -> Callable[Arguments, Layer]:
        cached = lru_cache(maxsize=128)(make)
        self._emptiers.append(cached.cache_clear)
        return cast("Callable[Arguments, Layer]", cached)

    def forget(self) -> None:
        for empty in self._emptiers:
            empty()


while_the_loss_stays, while_the_runs_stay = Layers(), Layers()
