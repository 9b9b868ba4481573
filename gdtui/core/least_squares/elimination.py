"""Least squares from the moments, in high-precision decimals."""

from decimal import Decimal

import numpy as np

from gdtui.core.data import Flags, Floats
from gdtui.core.least_squares.moments import Decimals
from gdtui.records import frozen

# The square of 1e-13: what is left of a column that only rounding tells from the others.
_REDUNDANT = Decimal("1e-26")
_ROUNDING = Decimal("1e-15")


@frozen
class Solution:
    """The optimum, with 0 for each term that is not `kept` because the others give it.

    With G the terms' moments, the kept rows of `whiten` have whitenᵀ·whiten = G. Each other row
    only measures its own term, so that the whole has an inverse, `unwhiten`.
    """

    kept: Flags
    values: Decimals
    mse: Decimal
    whiten: Decimals
    unwhiten: Decimals

    def reach(self) -> Floats:
        """Measure how far each parameter moves for a unit step in whitened coordinates."""
        among_kept = (self.unwhiten[:, self.kept] ** 2).sum(axis=1)
        squares = np.where(self.kept, among_kept, self.unwhiten.diagonal() ** 2)
        return np.asarray(np.sqrt(squares).astype(float))


def solve(moments: Decimals, order: list[int], rank: int | None) -> Solution:
    """Eliminate the terms in that order. Of those that repeat each other, the later is the spare.

    A `rank` says how many of the first terms to keep, whatever their digits suggest.
    """
    table = moments[np.ix_([*order, -1], [*order, -1])]
    sizes = np.sqrt(table.diagonal())
    whiten, unwhiten = np.full((2, len(order), len(order)), Decimal(0))
    kept = np.zeros(len(order), bool)
    for j in range(len(order)):
        earlier = np.flatnonzero(kept)
        pivot, explained_by = table[j, j], table[earlier, j]
        if rank is None:
            kept[j] = pivot > _REDUNDANT * (sizes[j] + abs(explained_by) @ sizes[earlier]) ** 2
        else:
            kept[j] = j < rank and pivot > 0
        root = pivot.sqrt() if kept[j] else sizes[j] or Decimal(1)
        unwhiten[earlier, j], unwhiten[j, j] = -explained_by / root, 1 / root
        if not kept[j]:
            whiten[j, j] = root
            continue
        whiten[j, j:] = table[j, j:-1] / root
        row = table[j, j + 1 :] / pivot
        table[:, j + 1 :] -= np.outer(table[:, j], row)
        table[j, j + 1 :] = row
    back = np.argsort(order)
    table[:-1][~kept] = Decimal(0)
    kept, values = kept[back], table[back, -1]
    whiten, unwhiten = whiten[np.ix_(back, back)], unwhiten[np.ix_(back, back)]
    values[kept] = _clear_rounding(
        values[kept], unwhiten[np.ix_(kept, kept)], _ROUNDING * sizes[-1]
    )
    return Solution(kept, values, table[-1, -1], whiten, unwhiten)


def _clear_rounding(values: Decimals, unwhiten: Decimals, noise: Decimal) -> Decimals:
    """Zero the coefficients that only the binary form of typed decimals has made non-zero.

    One at a time: of two that can stand in for each other, only one is free to go.
    """
    free = list(range(len(values)))
    while True:
        variances = (unwhiten * unwhiten).sum(axis=1)
        j = next((j for j in free if values[j] ** 2 < noise**2 * variances[j]), None)
        if j is None:
            return values
        free.remove(j)
        pull = unwhiten @ unwhiten[j] / variances[j]
        values = values - pull * values[j]
        unwhiten = unwhiten - np.outer(pull, unwhiten[j])
        values[j], unwhiten[j] = Decimal(0), Decimal(0)


def product(left: Decimals, right: Decimals) -> Decimals:
    """left @ right, skipping right's zeros: most of these matrices are mostly zero."""
    result = np.full((len(left), right.shape[1]), Decimal(0))
    for j, column in enumerate(right.T):
        if len(filled := np.flatnonzero(column)):
            result[:, j] = left[:, filled] @ column[filled]
    return result
