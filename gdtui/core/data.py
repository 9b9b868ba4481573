"""The rows to fit."""

from collections.abc import Callable
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gdtui.records import frozen

Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]
Indices = NDArray[np.intp]
Numbers = NDArray[Any]
"""Floats or integers, such as the single bytes of a category's 0/1 term."""
Values = tuple[float, ...]

MAX_PARAMETERS = 100


class Derived:
    """A column that is worked out each time that its rows are asked for, and so takes no memory.

    A category's hundred terms on a million rows would otherwise take 100 MB at each edit.
    """

    def __init__(self, length: int, on_rows: Callable[[slice | Indices], Numbers]) -> None:
        self._length, self._on_rows = length, on_rows

    def __len__(self) -> int:
        return self._length

    def __getitem__(self, rows: slice | Indices) -> Numbers:
        return self._on_rows(rows)

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Numbers:
        return np.asarray(self[:], dtype)


XValues = Numbers | Derived
"""One x on some rows. Slicing either kind gives an array."""


@frozen
class Data:
    """Finite numbers in columns of one length. Columns are shared, so never written to."""

    x: tuple[XValues, ...]
    y: Floats
    x_names: tuple[str, ...]
    y_name: str
    sigma: Floats | None = None  # Each row's error counts in units of this.
    classes: tuple[str, ...] = ()  # the words that a y of 0 and of 1 stand for, if it was words

    def __len__(self) -> int:
        return len(self.y)

    def part(self, rows: slice | Indices) -> "Data":
        sigma = None if self.sigma is None else self.sigma[rows]
        return replace(self, x=tuple(x[rows] for x in self.x), y=self.y[rows], sigma=sigma)

    def sample(self, most: int) -> slice | Indices:
        """Pick at most so many rows, the same ones every time."""
        if len(self) <= most:
            return slice(None)
        return np.sort(np.random.default_rng(0).choice(len(self), most, replace=False))

    def in_sigmas(self, values: Floats) -> Floats:
        return values if self.sigma is None else values / self.sigma

    def spread_of_y(self) -> tuple[float, float]:
        """Measure the mean square of y and its variance, with the rows' weights."""
        centred = self.y - np.average(self.y, weights=self.weights)
        whole, around = self.in_sigmas(self.y), self.in_sigmas(centred)
        return float(whole @ whole) / len(self), float(around @ around) / len(self)

    @cached_property
    def weights(self) -> Floats | None:
        return None if self.sigma is None else self.sigma**-2.0

    @cached_property
    def x_ranges(self) -> list[tuple[float, float]]:
        return [(float(x.min()), float(x.max())) for x in map(np.asarray, self.x)]

    @cached_property
    def y_range(self) -> tuple[float, float]:
        return float(self.y.min()), float(self.y.max())

    @cached_property
    def has_two_values(self) -> bool:
        low, high = self.y_range
        # Most y are ruled out by their first rows.
        parts = (self.y[:64], self.y)
        return low < high and all(((part == low) | (part == high)).all() for part in parts)
