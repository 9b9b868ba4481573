"""A column of printed numbers, and the true values that each could stand for."""

from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from gdtui.core.data import Flags, Floats
from gdtui.records import frozen

MOST_DIGITS = 6
HUGE = 1e130  # Past this a number is as good as overflowed, and nothing is fitted to it.
_ROUNDING = 0.55  # of the last digit: a half, and a little for a number that was rounded twice
_RAGGED = 100  # someone typing a column may give one number two digits fewer than the others


def digits_of(texts: pa.Array) -> Floats:
    """Give three rows: each value, the power of ten of its last digit, and 1 if it has an exponent.

    An empty cell has NaN for its last digit.
    """
    texts = pc.ascii_lower(texts)
    for mark in ", +":
        if mark.encode() in texts.buffers()[2].to_pybytes():
            texts = pc.replace_substring(texts, mark, "")
    values, length, point, mark = (
        each.to_numpy(zero_copy_only=False).astype(float)
        for each in (
            texts.cast(pa.float64()),
            pc.binary_length(texts),
            pc.find_substring(texts, "."),
            pc.find_substring(texts, "e"),
        )
    )
    scientific = mark >= 0
    places = np.where(point < 0, 0, point + 1 - np.where(scientific, mark, length))
    exponents = pc.list_element(pc.split_pattern(texts.filter(scientific), "e"), 1)
    places[scientific] += exponents.cast(pa.float64()).to_numpy()
    return np.array([values, places, scientific])


@frozen
class Printed:
    values: Floats  # infinite or NaN where the loop overflowed
    given: Flags  # false for an empty cell
    rounding: Floats  # how far the true value may lie to either side
    truncation: Floats  # how far it may lie beyond, if digits were cut off
    in_full: bool
    could_be_single: bool  # whether a float32 could have printed every cell

    @classmethod
    def of(cls, values: Floats, places: Floats, scientific: Flags) -> "Printed":
        """`places` is the power of ten of each cell's last digit, and NaN for an empty cell."""
        with np.errstate(all="ignore"):
            finite = np.isfinite(values)
            leading = np.floor(np.log10(abs(np.where(finite, values, 0))))
            own = 10.0**places
            usual = 10.0 ** _format_places(places, leading, finite, scientific, values < 0)
            finest = np.maximum(
                10 ** (leading + 1 - MOST_DIGITS) / 2, abs(values) / 10**MOST_DIGITS
            )
            rounding = np.fmax(_ROUNDING * np.minimum(own, _RAGGED * usual), finest)
            off_single = abs(values.astype(np.float32) - values) > own + 1e-15 * abs(values)
        return cls(
            values,
            ~np.isnan(places),
            rounding,
            np.fmax(rounding, usual),
            in_full=bool((leading - places >= 12).any()),
            could_be_single=not off_single.any(),
        )

    def agrees(self, expected: Floats, noise: Floats | float, slack: float) -> Flags:
        """Judge as many of the first rows as are expected, with `slack` times the usual room."""
        rows = slice(len(expected))
        values = self.values[rows]
        cut_off = (expected * np.sign(values) > abs(values)) | (values == 0)
        allowed = slack * (np.where(cut_off, self.truncation[rows], self.rounding[rows]) + noise)
        return np.isfinite(values) & (abs(expected - values) <= allowed) | ~self.given[rows]

    @cached_property
    def information(self) -> Floats:
        """Count the digits of each of the first rows that the row before does not give away."""
        values = self.values[:200]
        with np.errstate(all="ignore"):
            digits = np.log10(abs(np.diff(values, prepend=0)) / self.truncation[:200])
        digits[~(abs(values) < HUGE)] = 0
        return np.asarray(np.nan_to_num(digits, posinf=0).clip(0, MOST_DIGITS))


def _format_places(
    places: Floats, leading: Floats, finite: Flags, scientific: Flags, negative: Flags
) -> Floats:
    """Find where each cell would end had no trailing zero been dropped: 0.5 may be 0.5000.

    The format keeps either so many decimals or so many digits, so the coarser of the two holds.
    An exponent or a sign may take the room of digits, so those cells are compared among themselves.
    """
    ends = places.copy()
    kinds = 2 * scientific + negative
    for kind in np.flatnonzero(np.bincount(kinds[finite])):
        alike = finite & (kinds == kind)
        most_digits = max((leading - places)[alike].max(), 0)
        ends[alike] = np.maximum(places[alike].min(), leading[alike] - most_digits)
    return ends
