"""Any loss and any penalty on any model, worked out on the rows."""

from functools import cache, cached_property

import numpy as np

from gdtui.core.data import Floats
from gdtui.core.losses.loss import Loss
from gdtui.core.models.model import Point, Rows, Scaling
from gdtui.core.objective import GradientAt, Objective, Optimum, Scalings
from gdtui.core.optima.rows import RowSearch
from gdtui.core.penalty import Penalty
from gdtui.text.progress import Progress

_CACHED_ROWS = 1 << 14  # A block this small stays in the processor's cache between passes.
_SAMPLED_ROWS = 1000
_REMEMBERED_VALUES = 4096


class RowObjective(Objective):
    def __init__(
        self,
        working: Scaling,
        scalings: Scalings,
        loss: Loss,
        penalty: Penalty | None,
        progress: Progress,
    ) -> None:
        self.model, self.loss, self.penalty = working.model, loss, penalty
        self.scaling, self._working = scalings, working
        model, rows = self.model, self.model.rows(working, progress)
        self.rows_read = len(rows.y)
        self._divisor = loss.divisor(self.rows_read)
        self._step_divisor = np.array(float(self._divisor))  # It needs no converting at each step.
        self._blocks = [
            rows.part(slice(first, first + _CACHED_ROWS))
            for first in range(0, self.rows_read, _CACHED_ROWS)
        ]
        self._gradients = [block.gradient_for(loss) for block in self._blocks]
        self._sample = rows.part(model.data.sample(_SAMPLED_ROWS))
        self._values: dict[bytes, float] = {}
        if self.is_least_squares:
            errors = model.standard_errors
            self.optimum = Optimum(
                **vars(model.least_squares), kind=model.kind, standard_errors=errors
            )
            self.least = self.score(self.optimum)
            return
        searched = scalings(self._scale_to_search())
        rows = rows if searched is working else model.rows(searched, progress)
        search = RowSearch(loss, penalty, searched, rows, self.score, progress)
        self.optimum, self.least = search.optimum()
        # A penalty in scaled units pins the scalings, and a raw one leaves them free.
        is_free = not penalty or penalty.scale == "raw"
        if self.strays and self.has_optimum and is_free and not model.is_linear:
            ridge = np.where(model.intercepts, 0.0, penalty.l2 / self.multiple if penalty else 0.0)
            self.scaling = cache(model.shaped_at(self.optimum, ridge).scaling)

    def misfit(self, point: Point) -> float:
        if self.loss.is_squared or not (point.mse or self.loss.classifies):
            return self.multiple * point.mse
        return self._value(point.working)

    def excess(self, point: Point) -> float:
        if self.is_least_squares:
            return self.multiple * point.excess
        return max(self.score(point) - self.least, 0.0)

    def value(self, points: Floats) -> Floats:
        values = [self._value(point) for point in points.reshape(-1, points.shape[-1])]
        misfits = np.reshape(values, points.shape[:-1])
        return misfits + self.penalty.value(points) if self.penalty else misfits

    @np.errstate(all="ignore")
    def sketch(self, points: Floats) -> Floats:
        sample, penalty, best = self._sample, self.penalty, self.optimum.working
        # A rise is measured from a level tangent, which these do not have.
        runs_off = self.loss.classifies and self.optimum.kind == "none"
        if runs_off or (len(sample.y) == self.rows_read and (penalty or self.loss.has_corner)):
            mean = sample.total(self.loss, points) / len(sample.y)
            value = mean * (self.rows_read / self._divisor)
            return np.maximum(value + (penalty.value(points) if penalty else 0) - self.least, 0)
        rise = sample.rise(self.loss, points, best) * (self.rows_read / self._divisor)
        return rise + penalty.rise(points, best, self._slope_at_optimum) if penalty else rise

    @np.errstate(all="ignore")
    def gradient(self, scaling: Scaling, point: Floats) -> Floats:
        return self.gradient_in(scaling)(point, 0)

    def gradient_in(self, scaling: Scaling) -> GradientAt:
        (of_first, *of_others), divisor = self._gradients, self._step_divisor
        to_working = None if scaling is self._working else scaling.to_working
        ridge = self.penalty.on(scaling).hessian if self.penalty else None
        if not of_others and to_working is None and ridge is None:
            return lambda point, step: of_first(point) / divisor

        def gradient(point: Floats, step: int) -> Floats:
            working = point if to_working is None else to_working.dot(point)
            total = of_first(working)
            for of_block in of_others:
                total += of_block(working)
            mean: Floats = (total if to_working is None else total.dot(to_working)) / divisor
            return mean if ridge is None else mean + ridge.dot(point)

        return gradient

    @np.errstate(all="ignore")
    def hessian(self, scaling: Scaling) -> Floats:
        if self.is_least_squares:
            return 2 * self.multiple * scaling.gram
        predicted, jacobian = self._sample.linearise(self.optimum.working)
        weights = self.loss.curvature(predicted, self._sample.y) * self.rows_read / len(predicted)
        return self._whole_hessian(scaling, (jacobian * weights) @ jacobian.T)

    def curvature(self, scaling: Scaling, point: Floats) -> Floats:
        working = scaling.to_working.dot(point)
        total = sum(self._curvature(block, working) for block in self._blocks)
        return self._whole_hessian(scaling, np.asarray(total))

    def _curvature(self, rows: Rows, point: Floats) -> Floats:
        predicted, jacobian = rows.linearise(point)
        return (jacobian * self.loss.newton_weight(predicted, rows.y)) @ jacobian.T

    def _whole_hessian(self, scaling: Scaling, total: Floats) -> Floats:
        hessian = scaling.to_working.T @ total @ scaling.to_working / self._divisor
        return hessian + self.penalty.on(scaling).hessian if self.penalty else hessian

    @cached_property
    @np.errstate(all="ignore")
    def _slope_at_optimum(self) -> Floats:
        totals = [block.total_gradient(self.loss, self.optimum.working) for block in self._blocks]
        return np.asarray(np.sum(totals, axis=0) / self._divisor)

    def _scale_to_search(self) -> str:
        """Whitening is best, where it suits the loss and leaves each |w| a coordinate."""
        penalty = self.penalty
        if penalty and penalty.scale == "whiten":
            return "whiten"
        is_far = not self.model.is_linear and self.strays
        return "standard" if is_far or (penalty and penalty.l1) else "whiten"

    def _value(self, point: Floats) -> float:
        """Remember the recent ones: every frame asks again for the log's and the guesses'."""
        key = point.tobytes()
        if (value := self._values.get(key)) is None:
            if len(self._values) > _REMEMBERED_VALUES:
                self._values = {}
            with np.errstate(all="ignore"):
                total = sum(float(block.total(self.loss, point)) for block in self._blocks)
            value = self._values[key] = np.inf if np.isnan(total) else total / self._divisor
        return value
