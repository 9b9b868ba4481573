"""A model that is linear in its parameters, solved exactly from the moments of its terms."""

import math
from collections.abc import Callable, Sequence
from decimal import Decimal
from functools import cache, cached_property, partial
from typing import Self

import numpy as np

from gdtui.core.data import Data, Flags, Floats, Indices, XValues
from gdtui.core.least_squares import writing
from gdtui.core.least_squares.elimination import solve
from gdtui.core.least_squares.moments import BLOCK_ROWS, Decimals, as_typed
from gdtui.core.least_squares.scalings import exact_scaling, ridge_of
from gdtui.core.least_squares.terms import Basis, parameter_names
from gdtui.core.losses.loss import Loss
from gdtui.core.models.model import Model, Point, Rows, Scaling, Stiffened
from gdtui.core.penalty import Penalty
from gdtui.text.errors import InputError
from gdtui.text.numbers import exact, number
from gdtui.text.progress import Progress, quiet
from gdtui.text.words import count, listed

_FEW_ROWS = 1 << 13  # So few are quicker to copy side by side than to step across.
_EXACT_FIT = Decimal("1e-30")  # of mean y²: the square of a float's rounding


class LinearModel(Model):
    """A line, a polynomial or several features.

    Its working coordinates are whitened, so that squared distance is excess MSE. A redundant term
    has a coordinate too, along which no prediction changes.
    """

    def __init__(
        self,
        data: Data,
        degree: int = 1,
        intercept: bool = True,
        progress: Progress = quiet,
        earlier: Model | None = None,
    ) -> None:
        """An earlier model, on much the same rows, may spare adding most of them up."""
        self.data = data
        known: Basis | None = earlier.basis if isinstance(earlier, LinearModel) else None
        self.basis: Basis = Basis(data, degree, intercept, progress, known)
        basis = self.basis
        self.names = parameter_names([term.power for term in basis.terms])
        self.terms = tuple(basis.label(term) or "1" for term in basis.terms)
        self.shape = " ".join(str(term.power) for term in basis.terms)
        with basis.precisely():
            self.solution = solution = solve(basis.moments, basis.order(), basis.rank())
            if not solution.kept.any():
                raise InputError(
                    f"{listed(data.x_names)} is always 0, so with no intercept nothing can be fit."
                )
            self.mean_square = float(basis.moments[-1, -1])
            self._spread = basis.covariance(-1, -1) if intercept else basis.moments[-1, -1]
            self._mse = self._above_rounding(solution.mse)
            self.least_squares = self._point(solution.values)
            self.reach = solution.reach()
        self.variance = float(self._spread)
        self._kept = slice(None) if solution.kept.all() else solution.kept
        self.freedom = freedom = len(data) - int(solution.kept.sum())
        self.standard_errors = None
        if freedom > 0:
            errors = self.reach * math.sqrt(self.least_squares.mse / freedom)
            self.standard_errors = np.where(solution.kept, errors, np.nan)

    @cached_property
    def notes(self) -> tuple[str, ...]:
        basis, data = self.basis, self.data
        spare = [basis.terms[j] for j in np.flatnonzero(~self.solution.kept)]
        if not spare:
            return ()
        names = listed(map(basis.label, spare))
        if basis.degree > 1:
            cause = f"{data.x_names[0]} has only {count(basis.distinct_x(), 'distinct value')}"
        elif self.solution.kept.sum() == len(data):
            cause = f"{count(len(data), 'row')} cannot decide {len(self.names)} parameters"
        elif all(len(set(data.x_ranges[term.column])) == 1 for term in spare):
            cause = f"{names} {'is' if len(spare) == 1 else 'are'} constant"
        else:
            cause = f"the other terms already give {names}"
        return (
            f"Many lines tie for the optimum, since {cause}. The one shown has 0 for {names}; "
            "descent may reach another.",
        )

    @cached_property
    def formula(self) -> str:
        return writing.formula(self.basis, self.names)

    def equations(self, point: Point) -> list[str]:
        forms = [writing.direct(self.basis, point, number, writing.for_reading)]
        if self._cancels(point, number):
            show = partial(number, digits=12)
            forms.append(writing.shifted(self.basis, point, show, writing.for_reading))
        return forms

    def pasteable(self, point: Point) -> str:
        form = writing.shifted if self._cancels(point, exact) else writing.direct
        return form(self.basis, point, exact, writing.for_pasting)

    def derivation(self) -> list[str]:
        return writing.closed_form(self.basis, self.names, self.least_squares)

    def on(self, data: Data) -> Model:
        return LinearModel(data, self.basis.degree, self.basis.intercept)

    def point(self, values: Sequence[float] | Floats) -> Point:
        with self.basis.precisely():
            return self._point(as_typed(values))

    def predict(self, point: Point, x: Sequence[XValues]) -> Floats:
        with np.errstate(all="ignore"):
            return self.basis.evaluate(point.coefficients, x)

    def leverage(self, x: Sequence[XValues]) -> Floats:
        to_coefficients = self.scaling("whiten").to_coefficients[:, self._kept]
        with np.errstate(all="ignore"):
            whitened = to_coefficients.T @ self.basis.shifted_terms(x)
            return np.asarray(np.square(whitened).sum(axis=0) / len(self.data))

    def height(self, point: Point) -> float:
        return abs(float(point.coefficients[-1]))

    def excess(self, working: Floats) -> Floats:
        return self.gap(working, self.least_squares.working)

    def gap(self, working: Floats, other: Floats) -> Floats:
        with np.errstate(all="ignore"):
            offsets = (working - other)[..., self._kept]
        return np.asarray(np.einsum("...i,...i", offsets, offsets))

    def scaling(self, name: str) -> Scaling:
        return exact_scaling(self, name, self.basis, self.solution)

    @property
    def intercepts(self) -> Flags:
        return np.array([not term.power for term in self.basis.terms])

    def stiffened(self, penalty: Penalty, multiple: float) -> Stiffened:
        """The bowl stays exact, and whitening makes the whole of it round."""
        with self.basis.precisely():
            ridge = ridge_of(self.basis, self.solution, penalty, multiple)
            least = self._point(ridge.solution.values)
        scaling = partial(
            exact_scaling, self, basis=self.basis, solution=self.solution, ridge=ridge
        )
        return Stiffened(cache(scaling), least)

    def rows(self, scaling: Scaling, progress: Progress) -> Rows:
        return LinearRows(self.design(scaling, progress), self.data.in_sigmas(self.data.y))

    def design(self, scaling: Scaling, progress: Progress) -> Floats:
        """Work out every row's terms in the scaling's coordinates, as (parameters, rows)."""
        design = np.empty((len(self.names), len(self.data)))
        for first in range(0, len(self.data), BLOCK_ROWS):
            progress("Preparing the rows", first / len(self.data))
            rows = slice(first, first + BLOCK_ROWS)
            design[:, rows] = scaling.to_coefficients.T @ self.basis.shifted_terms(
                [x[rows] for x in self.data.x]
            )
        # Rounding must not give a slope to a coordinate that moves no prediction.
        design[scaling.gram.diagonal() == 0] = 0
        return design if self.data.sigma is None else np.divide(design, self.data.sigma, out=design)

    def sensitivity(self, parameter: int) -> float:
        return math.sqrt(self.basis.moments[parameter, parameter])

    def r_squared(self, point: Point) -> float | None:
        with self.basis.precisely():
            if not self._above_rounding(self._spread) or not math.isfinite(point.excess):
                return None
            return float(1 - (self._mse + Decimal(point.excess)) / self._spread)

    def _cancels(self, point: Point, show: writing.Show) -> bool:
        """Whether the point's values, shown so, would miss its predictions."""
        if not np.isfinite(point.values).all():
            return False
        rounded = self.point([float(show(value)) for value in point.values])
        return rounded.mse - point.mse > 1e-3 * point.mse + 1e-9 * self.variance

    def _above_rounding(self, square: Decimal) -> Decimal:
        return square if square > _EXACT_FIT * self.basis.moments[-1, -1] else Decimal(0)

    def _point(self, values: Decimals) -> Point:
        solution = self.solution
        offset = solution.whiten[solution.kept] @ (values - solution.values)
        excess = self._above_rounding(offset @ offset)
        return Point(
            values.astype(float) + 0.0,
            (solution.whiten @ values).astype(float),
            (values @ self.basis.expansion[: len(values)]).astype(float),
            float(self._mse + excess),
            float(excess),
        )


class LinearRows(Rows):
    """Its features are the terms in the scaling's coordinates, which are also the Jacobian."""

    def __init__(self, features: Floats, y: Floats, offset: Floats | None = None) -> None:
        self.features, self.y, self._offset = features, y, offset

    def part(self, rows: slice | Indices) -> Self:
        offset = None if self._offset is None else self._offset[rows]
        return type(self)(self.features[:, rows], self.y[rows], offset)

    def shuffled(self, rows: Indices) -> Self:
        table = self._by_row.take(rows, axis=0)
        offset = None if self._offset is None else self._offset[rows]
        return type(self)(table[:, :-1].T, table[:, -1], offset)

    @cached_property
    def _by_row(self) -> Floats:
        """With each row's numbers side by side, gathering one is a single read of memory."""
        table = np.column_stack([*self.features, self.y])
        self.features = table[:, :-1].T
        return table

    def predict(self, points: Floats) -> Floats:
        predicted = points @ self.features
        return predicted if self._offset is None else predicted + self._offset

    def linearise(self, point: Floats) -> tuple[Floats, Floats]:
        return self.predict(point), self.features

    def total_gradient(self, loss: Loss, point: Floats) -> Floats:
        if self._offset is not None or len(self.y) > _FEW_ROWS:
            return super().total_gradient(loss, point)
        features = np.ascontiguousarray(self.features)
        return features.dot(loss.slope(point.dot(features), self.y))  # type: ignore[no-any-return]

    def gradient_for(self, loss: Loss) -> Callable[[Floats], Floats]:
        # On a few rows `dot` is twice as quick as `@`, but it copies what is not contiguous.
        slope, features = loss.slope_for(self.y), self.features
        if self._offset is None and features.flags.c_contiguous:
            return lambda point: features.dot(slope(point.dot(features)))
        return lambda point: self.features @ slope(self.predict(point))

    def batch_gradient_for(self, loss: Loss, size: int) -> Callable[[Floats, int], Floats]:
        """Under a squared loss each batch is a bowl, and many small ones are summed at once."""
        on_rows, whole = super().batch_gradient_for(loss, size), len(self.y) // size
        if not loss.is_squared or self._offset is not None or not len(self.features) < 8 < whole:
            return on_rows
        terms = self.features.T[: whole * size].reshape(whole, size, -1)
        pulls = np.multiply(terms.mT, 2 * loss.factor / loss.divisor(size), order="C")
        grams, crosses = (
            pulls @ terms,
            np.vecdot(pulls, self.y[: whole * size].reshape(-1, 1, size)),
        )
        return lambda point, k: grams[k].dot(point) - crosses[k] if k < whole else on_rows(point, k)

    def rise(self, loss: Loss, points: Floats, optimum: Floats) -> Floats:
        # A sample has a slope of its own at the optimum, which is noise. Measuring from each
        # row's tangent keeps that from moving the bowl.
        before = self.predict(optimum)
        after = before + np.einsum("...i,ij->...j", points - optimum, self.features)
        return np.asarray(loss.rise(after, before, self.y).mean(axis=-1))
