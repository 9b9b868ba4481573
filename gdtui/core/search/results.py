"""What a search gives back. Everything is in the data's own units."""

from typing import NamedTuple

import numpy as np

from gdtui.formula import Undefined, readable
from gdtui.formula.program import Floats
from gdtui.records import frozen
from gdtui.text.errors import InputError

MOST_OTHERS = 4


class Minimum(NamedTuple):
    """A point and the value there. It is not `settled` if the descent to it never came to rest."""

    point: Floats
    value: float
    settled: bool = True


@frozen
class CurveFit:
    """A least-squares fit.

    If `runaway` names any parameters, there is no optimum: the fit improves as they run off, and
    `values` is only as far as the search followed them. `inseparable` has the groups that the data
    cannot tell apart; one alone in its group has no effect. Standard errors are scaled by the
    scatter, and are NaN in those cases or with no `freedom` left. `others` are worse minima, best
    first, with their sums of squares; on more than a few hundred rows these are approximate.
    """

    names: tuple[str, ...]
    values: Floats
    sum_of_squares: float
    standard_errors: Floats
    covariance_root: Floats
    """Of shape (parameters, rank). A prediction's standard error is |jacobian @ this|."""
    freedom: int
    inseparable: tuple[tuple[str, ...], ...]
    runaway: tuple[str, ...]
    others: tuple[Minimum, ...] = ()

    @property
    def covariance(self) -> Floats:
        with np.errstate(all="ignore"):
            return self.covariance_root @ self.covariance_root.T


@frozen
class FunctionMinimum:
    """The least value found of a bare function.

    If `runaway` names any parameters, there is none, and `values` is only as far as the search
    went. `others` are the other minima, best first, including any that tie.
    """

    names: tuple[str, ...]
    values: Floats
    value: float
    inseparable: tuple[tuple[str, ...], ...]
    runaway: tuple[str, ...]
    others: tuple[Minimum, ...] = ()


class UndefinedError(InputError):
    """No values tried give a finite loss. `failure` has the part and the row, where one fails."""

    def __init__(self, failure: Undefined | None, has_rows: bool = True) -> None:
        self.failure = failure
        if failure is None:
            super().__init__("The formula's errors are too large to square, at all values tried.")
            return
        part = readable(failure.part)
        if len(part) > 60:
            part = part[:60] + "…"
        state = "too large" if failure.too_large else "not defined"
        where = f" in row {failure.row + 1:,}" if has_rows else ""
        super().__init__(f"{part} is {state}{where}, at all values tried.")
