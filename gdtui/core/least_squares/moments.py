"""Exact sums of products of columns, at the speed of a float matrix product.

Each column is cut into slices of small integers. Their products, summed over a block, stay within
2⁵³, so the matrix product is exact in any order; Python's integers then add the pieces up.
"""

import math
from collections.abc import Iterable, Iterator, Sequence
from decimal import Decimal
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gdtui.core.data import Floats

Decimals = NDArray[np.object_]
Block = Sequence[Sequence[Floats]]
"""Some rows of every column. A column is the sum of its parts, the largest first."""

BLOCK_ROWS = 1 << 14
_BITS = 20
# Slices kept of a column's first part and of its rounding error: 160 bits below its largest value.
_SLICES = (8, 3)


def as_typed(values: Sequence[float] | Floats) -> Decimals:
    """Take each float as the shortest decimal that reads back as it."""
    return np.array([Decimal(repr(float(value))) for value in values])


class Sums(NamedTuple):
    """Σ uᵢ·vᵢ for every pair of columns, as integers that count in a power of two."""

    counts: NDArray[np.object_]
    unit: int

    def rounded(self) -> Decimals:
        """Round once, to the current decimal precision."""
        # Dividing by an exact power keeps a sum such as 5500 exact.
        return np.asarray(np.frompyfunc(Decimal, 1, 1)(self.counts) / Decimal(1 << -self.unit))


def added(parts: Iterable[Sums]) -> Sums:
    total, exponent = np.zeros((), object), 0
    for counts, unit in parts:
        lowest = min(unit, exponent)
        total, exponent = total * (1 << (exponent - lowest)) + (counts << (unit - lowest)), lowest
    return Sums(total, exponent)


def product_sums(blocks: Iterable[Block]) -> Iterator[Sums]:
    """No block may be longer than the first."""
    scratch = np.empty((0, 0))
    for block in blocks:
        if not scratch.size:
            scratch = np.empty((len(block) * sum(_SLICES), len(block[0][0])))
        yield _block_sums(block, scratch[:, : len(block[0][0])])


def _block_sums(block: Block, scratch: Floats) -> Sums:
    units: list[int] = []
    firsts = []
    for column in block:
        firsts.append(len(units))
        for part, most in zip(column, _SLICES, strict=False):
            units += _cut(part, scratch[len(units) :][:most])
    slices = scratch[: len(units)]
    sums = (slices @ slices.T).astype(np.int64).astype(object)
    shifts = np.array([unit - min(units) for unit in units], object)
    sums = np.add.reduceat(sums << shifts, firsts, axis=1)
    return Sums(np.add.reduceat(sums << shifts[:, None], firsts, axis=0), 2 * min(units))


def _cut(values: Floats, slices: Floats) -> Iterator[int]:
    """Fill as many slices as the values need, and yield the power of two that each counts in."""
    unit = max(math.frexp(max(values.max(), -values.min()))[1] - _BITS + 1, -1020)
    rest = values * 2.0**-unit
    for piece in slices:
        rest -= np.rint(rest, out=piece)
        yield unit
        if not rest[0] and not rest.any():
            return
        rest *= 2.0**_BITS
        unit -= _BITS


def shifted_powers(x: Floats, shift: float, degree: int) -> list[tuple[Floats, Floats]]:
    """(x − shift)ᵏ for k = degree … 1, each as a float and its rounding error."""
    base = x - shift
    lost = base - x
    base_error = (x - (base - lost)) - (shift + lost)
    base_top, base_rest = _halves(base)
    powers = [(base, base_error)]
    for _ in range(degree - 1):
        power, error = powers[-1]
        top, rest = _halves(power)
        product = power * base
        # Dekker's product: halves of 26 bits multiply without rounding.
        lost = ((top * base_top - product) + top * base_rest + rest * base_top) + rest * base_rest
        powers.append((product, lost + (error * base + power * base_error)))
    return powers[::-1]


def _halves(values: Floats) -> tuple[Floats, Floats]:
    spread = values * (2.0**27 + 1)
    top = spread - (spread - values)
    return top, values - top
