"""A bare function of the parameters, with no data, and the objective that is just its value."""

import math
from collections.abc import Sequence
from functools import cache, cached_property

import numpy as np

from gdtui.core.data import Data, Floats, XValues
from gdtui.core.losses.loss import Loss
from gdtui.core.models.curved import CurvedModel, Hints
from gdtui.core.models.model import Model, Point, Rows, Scaling
from gdtui.core.models.written import Writing, WrittenModel
from gdtui.core.objective import Objective, Optimum
from gdtui.core.search import minimize_function
from gdtui.formula import Evaluator, Formula, readable
from gdtui.text.errors import InputError
from gdtui.text.numbers import number
from gdtui.text.progress import Progress

_NO_DATA = "A bare function has no data."


class FunctionModel(WrittenModel, CurvedModel):
    """A point's `mse` is how far the function is above its least value.

    Where it has none, the point at all ones stands in for the optimum, to measure from.
    """

    def __init__(self, formula: Formula, hints: Hints, progress: Progress) -> None:
        WrittenModel.__init__(self, Data((), np.zeros(1), (), "f"), Writing(formula, (), formula))
        self.evaluator = Evaluator(formula, self.names, {})
        found = minimize_function(
            formula, trials=hints.trials, start=hints.start, progress=progress
        )
        self.inseparable, self.runaway = found.inseparable, found.runaway
        self.kind = "none" if found.runaway else "best-found"
        self.other_minima = tuple(minimum.point for minimum in found.others)
        best, ones = found.values + 0.0, np.ones(len(self.names))
        if found.runaway and math.isfinite(self.value(ones)):
            best = ones
        self.least = float(self.value(best))
        self.least_squares = Point(best, best, best, 0.0, 0.0)
        self.standard_errors, self.freedom, self.mean_square = None, 0, 0.0
        with np.errstate(over="ignore"):
            self.variance = min(float(np.square(self.root * best).sum()), 1e300) or 1.0
        self._objective = FunctionObjective(self)

    @cached_property
    def root(self) -> Floats:
        half = np.nan_to_num(self.evaluator.hessian(self.least_squares.values) / 2)
        if self.runaway or not half.any():
            return np.identity(len(half))
        curvatures, directions = np.linalg.eigh(half.clip(-1e200, 1e200))
        curved = curvatures > 1e-14 * curvatures[-1]
        return np.asarray(np.sqrt(curvatures * curved + 0.0)[:, None] * directions.T)

    def own_objective(self) -> Objective:
        return self._objective

    def value(self, points: Floats) -> Floats:
        values = self.evaluator.value(points)[..., 0]
        return np.where(np.isnan(values), np.inf, values)

    def gradient(self, point: Floats) -> Floats:
        return self.evaluator.value_and_slopes(point)[1:, 0]

    def worked(self, point: Point) -> list[str]:
        """Write the function and each slope, with the point's numbers filled in."""
        if not np.isfinite(point.values).all():
            return [self.formula]
        values = self.writing.values(point)
        labels = ("f", *(f"∂f/∂{name}" for name in self.names))
        formulas = (self.writing.formula, *self.evaluator.slopes)
        results = self.evaluator.value_and_slopes(point.values)[:, 0]
        return [
            line
            for label, formula, result in zip(labels, formulas, results, strict=True)
            for line in (
                f"{label} = {readable(formula)}",
                f"  = {readable(formula, values, 4)} = {number(result)}",
            )
        ]

    def derivation(self) -> list[str]:
        return ["The optimum is the best that a search found.", *self.writing.derivatives()]

    def excess(self, working: Floats) -> Floats:
        with np.errstate(all="ignore"):
            excess = self.value(working) - self.least
        return np.where((excess < 0) & (excess > -1e-12 * abs(self.least) - 1e-24), 0.0, excess)

    def gap(self, working: Floats, other: Floats) -> Floats:
        with np.errstate(all="ignore"):
            return np.asarray(abs(self.value(working) - self.value(other)))

    def r_squared(self, point: Point) -> None:
        return None

    def log_likelihood(self, point: Point) -> None:
        return None

    def on(self, data: Data) -> Model:
        raise InputError(_NO_DATA)

    def predict(self, point: Point, x: Sequence[XValues]) -> Floats:
        raise InputError(_NO_DATA)

    def leverage(self, x: Sequence[XValues]) -> Floats:
        raise InputError(_NO_DATA)

    def rows(self, scaling: Scaling, progress: Progress) -> Rows:
        raise InputError(_NO_DATA)


class Height(Loss):
    """The function's own value."""

    name, label, row_label, factor = "function", "f", "f", 1.0

    def value(self, predicted: Floats, y: Floats) -> Floats:
        return predicted

    def slope(self, predicted: Floats, y: Floats) -> Floats:
        return np.ones_like(predicted)

    def curvature(self, predicted: Floats, y: Floats) -> Floats:
        return np.zeros_like(predicted)


class FunctionObjective(Objective):
    model: FunctionModel

    def __init__(self, model: FunctionModel) -> None:
        self.model, self.loss, self.least = model, Height(), model.least
        self.scaling = cache(model.scaling)
        self.optimum = Optimum(**vars(model.least_squares), kind=model.kind, standard_errors=None)

    def misfit(self, point: Point) -> float:
        return float(self.model.value(point.values))

    @property
    def is_least_squares(self) -> bool:
        return True

    def excess(self, point: Point) -> float:
        return point.excess

    def value(self, points: Floats) -> Floats:
        return self.model.value(points)

    def sketch(self, points: Floats) -> Floats:
        return self.model.excess(points)

    def gradient(self, scaling: Scaling, point: Floats) -> Floats:
        return self.model.gradient(scaling.to_data @ point) @ scaling.to_data

    def hessian(self, scaling: Scaling) -> Floats:
        return 2 * scaling.gram

    def curvature(self, scaling: Scaling, point: Floats) -> Floats:
        hessian = self.model.evaluator.hessian(scaling.to_data @ point)
        return scaling.to_data.T @ hessian @ scaling.to_data
