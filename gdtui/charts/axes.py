"""An axis, and ranges for one that seldom have to move."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from gdtui.core.data import Floats
from gdtui.text.numbers import round_below

FARTHEST = 1e300
STRETCH = 0.25  # An elastic axis may grow by this share.


class Axis(NamedTuple):
    low: float
    high: float
    name: str = ""
    log: bool = False
    date_origin: float | None = None  # On an axis of dates, 0 is so many days after 1970-01-01.
    ticked: tuple[float, float] | None = None  # Only this stretch has ticks.
    hidden: bool = False
    elastic: bool = False  # It may grow, so that its ticks are whole rows apart.
    floor: float | None = None  # On a log axis nothing is lower, so it goes in the bottom row.
    labels: tuple[tuple[float, str], ...] = ()  # These take the place of round ticks.

    def share(self, values: ArrayLike) -> Floats:
        """Return how far along the axis each value is: 0 at its low end and 1 at its high end."""
        with np.errstate(all="ignore"):
            if self.log:
                low, high = np.log10([self.low, self.high])
                return np.asarray((np.log10(values) - low) / (high - low))
            return np.asarray(np.subtract(values, self.low) / (self.high - self.low))

    def at(self, share: float) -> float:
        if self.log:
            return float(self.low ** (1 - share) * self.high**share)
        return self.low + share * (self.high - self.low)


def around(low: float, high: float, name: str = "", margin: float = 0.06) -> Axis:
    """Return an axis that holds the range, however narrow or wild that is."""
    low, high = (min(max(float(end), -FARTHEST), FARTHEST) for end in (low, high))
    if not low <= high:
        return Axis(-1, 1, name)
    size = max(abs(low), abs(high))
    pad = max(margin * (high - low), 1e-14 * size, 1e-300) if high > low else size / 10 or 1
    return Axis(low - pad, high + pad, name)


def finite_range(values: Floats, cut: float = 0.0) -> tuple[float, float]:
    """Return the range of the finite values, less that share of them at each end."""
    finite = values[np.isfinite(values)].clip(-FARTHEST, FARTHEST)
    low, high = np.quantile(finite if finite.size else [0], (cut, 1 - cut)).tolist()
    return low, high


def widened(low: float, high: float, values: Floats) -> tuple[float, float]:
    """Move either end of a range out past the values, in round jumps so that it seldom moves."""
    least = max(float(np.fmin.reduce(values, initial=low)), -FARTHEST)
    most = min(float(np.fmax.reduce(values, initial=low)), FARTHEST)
    if not 0 < high - low >= (most - low) / 0.9:
        high = low + round_above(1.2 * (most - low))
    if least < low - 0.01 * (high - low):
        low = high - round_above(1.2 * (high - least))
    return low, high


def tidied(rising: Floats) -> Floats:
    """Round each value by a small part of the gap to its nearer neighbour."""
    gaps = np.diff(rising)
    nearer = np.minimum(np.append(gaps, np.inf), np.append(np.inf, gaps))
    digits = [-math.floor(math.log10(max(gap / 2, 1e-300))) for gap in nearer]
    return np.array(list(map(round, rising.tolist(), digits)))


def round_above(value: float) -> float:
    """Return the next of 1, 2 or 5 times a power of ten."""
    return round_below(2.5 * round_below(min(value, FARTHEST))) if value > 1e-300 else 1.0
