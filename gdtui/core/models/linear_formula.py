"""A formula that is linear in its parameters, which takes the exact path."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache

import numpy as np

from gdtui.core.data import Data, Floats, XValues
from gdtui.core.models.linear import LinearModel, LinearRows
from gdtui.core.models.model import Model, Point, Rows, Scaling, Stiffened
from gdtui.core.models.written import Writing, WrittenModel
from gdtui.core.penalty import Penalty
from gdtui.core.search import UndefinedError
from gdtui.formula import Evaluator, Formula, evaluate, linear_terms, readable
from gdtui.text.progress import Progress, quiet
from gdtui.text.words import listed


class LinearFormulaModel(WrittenModel):
    """It is an offset, plus a linear model of the formula's terms on what the offset leaves."""

    def __init__(self, data: Data, writing: Writing, progress: Progress = quiet) -> None:
        super().__init__(data, writing)
        self._offset, self._terms = linear_terms(writing.formula, self.names)
        whole = Evaluator(writing.formula, self.names, writing.columns(data.x))
        if failure := whole.undefined(np.ones(len(self.names))):
            raise UndefinedError(failure)
        rest = data.y - self._on(self._offset, data.x)
        terms = tuple(self._on(term, data.x) for term in self._terms)
        names = tuple(map(readable, self._terms))
        inner = self._inner = LinearModel(
            replace(data, x=terms, y=rest, x_names=names), 1, False, progress
        )
        self.least_squares, self.standard_errors = inner.least_squares, inner.standard_errors
        self.reach, self.freedom = inner.reach, inner.freedom
        self.mean_square, self.variance = data.spread_of_y()

    @property
    def notes(self) -> tuple[str, ...]:
        solution = self._inner.solution
        if solution.kept.all():
            return ()
        # A spare parameter's own direction moves each parameter that can stand in for it.
        moves = abs(solution.unwhiten[:, ~solution.kept].astype(float)) / self.reach[:, None]
        tied = [self.names[j] for j in np.flatnonzero((moves > 1e-9 * moves.max(0)).any(axis=1))]
        spare = [self.names[j] for j in np.flatnonzero(~solution.kept)]
        return (
            f"The data cannot decide {listed(tied)}, so many lines tie for the optimum. "
            f"The one shown has 0 for {listed(spare)}; descent may reach another.",
        )

    def on(self, data: Data) -> Model:
        return LinearFormulaModel(data, self.writing)

    def derivation(self) -> list[str]:
        how = "It is linear in its parameters, so exact sums give the optimum."
        return [how, *self.writing.derivatives()]

    def point(self, values: Sequence[float] | Floats) -> Point:
        return self._inner.point(values)

    def predict(self, point: Point, x: Sequence[XValues]) -> Floats:
        terms = [self._on(term, x) for term in self._terms]
        return self._on(self._offset, x) + self._inner.predict(point, terms)

    def leverage(self, x: Sequence[XValues]) -> Floats:
        return self._inner.leverage([self._on(term, x) for term in self._terms])

    def height(self, point: Point) -> float:
        return self._inner.height(point)

    def excess(self, working: Floats) -> Floats:
        return self._inner.excess(working)

    def gap(self, working: Floats, other: Floats) -> Floats:
        return self._inner.gap(working, other)

    def scaling(self, name: str) -> Scaling:
        return replace(self._inner.scaling(name), model=self)

    def stiffened(self, penalty: Penalty, multiple: float) -> Stiffened:
        inner = self._inner.stiffened(penalty, multiple)
        return Stiffened(cache(lambda name: replace(inner.scaling(name), model=self)), inner.least)

    def rows(self, scaling: Scaling, progress: Progress) -> Rows:
        offset = self.data.in_sigmas(self._on(self._offset, self.data.x))
        design = self._inner.design(scaling, progress)
        return LinearRows(
            design, self.data.in_sigmas(self.data.y), offset if offset.any() else None
        )

    def sensitivity(self, parameter: int) -> float:
        return self._inner.sensitivity(parameter)

    def _on(self, part: Formula, x: Sequence[XValues]) -> Floats:
        columns = self.writing.columns([np.ravel(column) for column in x])
        return evaluate(part, columns).reshape(np.shape(x[0]))
