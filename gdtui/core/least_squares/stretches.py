"""Sums kept for each stretch of rows, so that an edit adds up only the stretch that it is in."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from gdtui.core.data import Data
from gdtui.core.least_squares.moments import BLOCK_ROWS, Sums

STRETCH_ROWS = 16 * BLOCK_ROWS


class Stretch(NamedTuple):
    length: int
    sums: Sums


class Summed(NamedTuple):
    """Some rows, and the sums of their stretches, in order."""

    data: Data
    stretches: Sequence[Stretch]


def summed(data: Data, sums_of: Callable[[range], Sums], earlier: Summed | None) -> Summed:
    """Take from `earlier` the stretches at either end whose rows have not changed."""
    rest = list(earlier.stretches) if earlier else []
    head: list[Stretch] = []
    tail: list[Stretch] = []
    start, stop = 0, len(data)
    if earlier:
        growth = len(data) - len(earlier.data)
        while rest and _is_same(data, earlier.data, start, start + rest[0].length, 0):
            head.append(rest.pop(0))
            start += head[-1].length
        while rest and stop - rest[-1].length >= start:
            if not _is_same(data, earlier.data, stop - rest[-1].length, stop, growth):
                break
            tail.insert(0, rest.pop())
            stop -= tail[0].length
    spans = [range(at, min(at + STRETCH_ROWS, stop)) for at in range(start, stop, STRETCH_ROWS)]
    return Summed(data, [*head, *(Stretch(len(rows), sums_of(rows)) for rows in spans), *tail])


def _is_same(new: Data, old: Data, start: int, stop: int, moved: int) -> bool:
    """Say whether those rows of the new data stood in the old, so many places earlier."""
    pairs = zip((new.y, *new.x), (old.y, *old.x), strict=True)
    return len(new.x) == len(old.x) and all(
        np.array_equal(now[start:stop], then[start - moved : stop - moved]) for now, then in pairs
    )
