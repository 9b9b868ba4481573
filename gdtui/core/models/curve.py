"""A formula on data that is not linear in its parameters."""

import math
from collections.abc import Callable, Sequence
from copy import copy
from functools import cached_property
from typing import Self

import numpy as np

from gdtui.core.data import Data, Floats, Indices, XValues
from gdtui.core.losses.loss import Loss
from gdtui.core.models.curved import CurvedModel, Hints
from gdtui.core.models.model import Model, Point, Rows, Scaling
from gdtui.core.models.written import Writing, WrittenModel
from gdtui.core.search import CurveFit, fit_curve, polish_curve
from gdtui.formula import Evaluator, SumOfSquares
from gdtui.text.progress import Progress, quiet

_SAMPLED_ROWS = 1000
_REMEMBERED = 4096


class CurveModel(WrittenModel, CurvedModel):
    def __init__(self, data: Data, writing: Writing, fit: CurveFit) -> None:
        WrittenModel.__init__(self, data, writing)
        self.evaluator = Evaluator(writing.formula, self.names, writing.columns(data.x))
        self.inseparable, self.runaway = fit.inseparable, fit.runaway
        self.kind = "none" if fit.runaway else "best-found"
        self.other_minima = tuple(minimum.point for minimum in fit.others)
        self._fit, self._rows = fit, CurveRows(self.evaluator, data)
        self._excesses: dict[bytes, float] = {}
        best = fit.values + 0.0
        self.least_squares = Point(best, best, best, fit.sum_of_squares / len(data), 0.0)
        self.freedom = fit.freedom
        self.standard_errors = fit.standard_errors if fit.freedom > 0 and not fit.runaway else None
        self.mean_square, self.variance = data.spread_of_y()

    @classmethod
    def found(cls, data: Data, writing: Writing, hints: Hints, progress: Progress) -> "CurveModel":
        columns, weights = writing.columns(data.x), data.weights
        fit = fit_curve(
            writing.formula,
            columns,
            data.y,
            weights,
            trials=hints.trials,
            start=hints.start,
            progress=progress,
        )
        model = cls(data, writing, fit)
        model.leads = (*hints.trials, hints.start) if hints.start else hints.trials
        return model

    def on(self, data: Data) -> Model:
        formula, columns = self.writing.formula, self.writing.columns(data.x)
        point = self.least_squares.values
        fit = polish_curve(formula, columns, data.y, data.weights, point=point, progress=quiet)
        return CurveModel(data, self.writing, fit)

    def shaped_at(self, point: Point, ridge: Floats) -> Model:
        twin = CurveModel(self.data, self.writing, self._fit)
        twin.root = np.vstack([self._root_at(point.values), np.diag(np.sqrt(ridge))])
        return twin

    @cached_property
    def root(self) -> Floats:
        return self._root_at(self.least_squares.values)

    def _root_at(self, values: Floats) -> Floats:
        rows = self._rows.part(self.data.sample(16 * _SAMPLED_ROWS))
        jacobian = np.nan_to_num(rows.linearise(values)[1]).clip(-1e140, 1e140)
        return np.asarray(np.linalg.qr(jacobian.T / math.sqrt(len(rows.y)), mode="r"))

    def derivation(self) -> list[str]:
        how = "It has no closed form, so the optimum is the best that a search found."
        return [how, *self.writing.derivatives()]

    def predict(self, point: Point, x: Sequence[XValues]) -> Floats:
        return self._at(x).value(point.values).reshape(np.shape(x[0]))

    def leverage(self, x: Sequence[XValues]) -> Floats:
        jacobian = self._at(x).value_and_jacobian(self.least_squares.values)[1]
        in_round_units = jacobian @ self.scaling("raw").from_round
        return np.asarray(np.square(in_round_units).sum(axis=-1) / len(self.data))

    def excess(self, working: Floats) -> Floats:
        excesses = [self._excess(point) for point in working.reshape(-1, working.shape[-1])]
        return np.reshape(excesses, working.shape[:-1])

    def gap(self, working: Floats, other: Floats) -> Floats:
        with np.errstate(all="ignore"):
            gaps = self._sample.predict(working) - self._sample.predict(other)
            return np.asarray(np.square(gaps).mean(axis=-1))

    def rows(self, scaling: Scaling, progress: Progress) -> Rows:
        return self._rows.scaled(None if scaling.name == "raw" else scaling.to_data)

    def _at(self, x: Sequence[XValues]) -> Evaluator:
        columns = self.writing.columns([np.ravel(column) for column in x])
        return Evaluator(self.writing.formula, self.names, columns)

    @cached_property
    def _sample(self) -> Rows:
        return self._rows.part(self.data.sample(_SAMPLED_ROWS))

    @cached_property
    def _best(self) -> tuple[Floats, Floats]:
        """These are the optimum's predictions, and twice their misses."""
        predicted = self._rows.predict(self.least_squares.values)
        return predicted, 2 * (predicted - self._rows.y)

    def _excess(self, point: Floats) -> float:
        """It is below zero for a point that beats the best found."""
        key = point.tobytes()
        if (excess := self._excesses.get(key)) is None:
            if len(self._excesses) > _REMEMBERED:
                self._excesses = {}
            best, misses = self._best
            with np.errstate(all="ignore"):
                # Unlike a difference of two sums of squares, this form does not cancel.
                moved = self._rows.predict(point) - best
                excess = float(moved @ moved + moved @ misses) / len(moved)
            rounding = 1e-9 * self.least_squares.mse + 1e-26 * self.mean_square
            excess = math.inf if math.isnan(excess) else 0.0 if -rounding < excess < 0 else excess
            self._excesses[key] = excess
        return excess


class CurveRows(Rows):
    """It picks rows out of one evaluator, since compiling another costs more than a step."""

    def __init__(self, evaluator: Evaluator, data: Data) -> None:
        self._evaluator, self._sigma = evaluator, data.sigma
        self._squares = SumOfSquares(evaluator, data.y, data.weights)
        self._places: range | Indices = range(len(data))
        self._picked: slice | Indices | None = None
        self._to_data: Floats | None = None
        self.y = data.in_sigmas(data.y)

    def scaled(self, to_data: Floats | None) -> Self:
        scaled = copy(self)
        scaled._to_data = to_data
        return scaled

    def part(self, rows: slice | Indices) -> Self:
        if isinstance(rows, slice):
            places = self._places[rows]
            if len(places) == len(self.y):
                return self
        elif isinstance(self._places, range):
            places = self._places.start + rows * self._places.step
        else:
            places = self._places[rows]
        part = copy(self)
        part._places, part.y = places, self.y[rows]
        part._picked = (
            slice(places.start, places.stop, places.step) if isinstance(places, range) else places
        )
        part._sigma = None if self._sigma is None else self._sigma[rows]
        return part

    def predict(self, points: Floats) -> Floats:
        predicted = self._evaluator.value(self._values(points), self._picked)
        return predicted if self._sigma is None else predicted / self._sigma

    def linearise(self, point: Floats) -> tuple[Floats, Floats]:
        table = self._evaluator.value_and_slopes(self._values(point), self._picked)
        if self._sigma is not None:
            table /= self._sigma
        return table[0], table[1:] if self._to_data is None else self._to_data.T @ table[1:]

    def gradient_for(self, loss: Loss) -> Callable[[Floats], Floats]:
        if loss.is_squared and loss.factor == 1 and self._to_data is None and self._picked is None:
            return self._squares.gradient
        return super().gradient_for(loss)

    def total_gradient(self, loss: Loss, point: Floats) -> Floats:
        if not loss.is_squared:
            return super().total_gradient(loss, point)
        if self._to_data is None:
            gradient = self._squares.gradient(point, self._picked)
        else:
            gradient = self._squares.gradient(self._values(point), self._picked).dot(self._to_data)
        return gradient if loss.factor == 1 else loss.factor * gradient

    def rise(self, loss: Loss, points: Floats, optimum: Floats) -> Floats:
        before, after = self.predict(optimum), self.predict(points)
        rises = loss.rise(after, before, self.y)
        # On a sample, the slopes at the optimum are mostly noise, which would move the valley.
        if self._picked is None:
            rises += loss.slope(before, self.y) * (after - before)
        return np.asarray(rises.mean(axis=-1))

    def _values(self, points: Floats) -> Floats:
        return points if self._to_data is None else points.dot(self._to_data.T)
