"""When a descent has arrived: it agrees with the known optimum to six digits."""

import numpy as np

from gdtui.core.data import Flags, Floats
from gdtui.core.models.model import Point, Scaling, mapped
from gdtui.core.objective import Objective


class Convergence:
    """Points are in the scaling's coordinates, as (..., parameters)."""

    @np.errstate(all="ignore")
    def __init__(self, objective: Objective, scaling: Scaling, start: Point) -> None:
        self._objective, self._scaling = objective, scaling
        model, optimum = objective.model, objective.optimum
        # The floors let a zero converge. Where y is all zeros, only the start has a size.
        size = model.mean_square or abs(start.mse)
        searched = objective.has_corners or (objective.strays and not objective.loss.is_squared)
        floor = (1e-11 if searched else 1e-14) * model.reach * size**0.5
        self._each = np.maximum(1e-6 * abs(optimum.values), floor)
        # A penalty tells apart points that predict alike.
        self._to_values = scaling.to_data if objective.penalty else scaling.to_distinct
        self._gap = max(1e-6 * optimum.mse, 1e-11 * model.variance, 1e-28 * size)
        # So near, a point agrees to six digits with this optimum or with one that ties with it.
        self._tie = -np.inf if objective.penalty else 0.0
        if not model.is_linear and not objective.penalty:
            with np.errstate(over="ignore"):
                self._tie = min(float(np.square(self._each / model.reach).min()), self._gap)
        self._exists = optimum.kind != "none"
        # A straight piece of the loss can make a whole face of points the best, as a penalty can
        # a curve's twin. Then only the loss can tell.
        may_tie = optimum.kind == "best-found" and (model.is_linear or bool(objective.penalty))
        self._by_loss = objective.loss.has_corner or may_tie
        self._loss = objective.least * (1 + (1e-8 if objective.loss.has_corner else 1e-13))

    def judge(self, points: Floats) -> tuple[Floats, Flags]:
        """Measure the gap from each point's predictions to the optimum's, and say which arrived."""
        objective, scaling = self._objective, self._scaling
        with np.errstate(all="ignore"):
            gaps = objective.model.gap(scaling.working(points), objective.optimum.working)
            misses = mapped(self._to_values, points) - objective.optimum.values
            agree = (abs(misses) <= self._each).all(axis=-1) & (gaps <= self._gap)
            if self._by_loss:
                agree |= objective.value(scaling.working(points)) <= self._loss
            return gaps, (agree | (gaps <= self._tie)) & self._exists

    def is_elsewhere(self, point: Point) -> bool:
        """Whether a point that has arrived is not the optimum shown, but one that ties with it."""
        misses = abs(point.values - self._objective.optimum.values)
        return bool((misses > 1e3 * self._each).any())

    def allows(self, offset: Floats) -> bool:
        """Whether a point that is so far from the optimum has arrived."""
        with np.errstate(all="ignore"):
            close = (abs(self._to_values @ offset) <= self._each).all()
            return bool(close and self.gap_of(offset) <= self._gap)

    def gap_of(self, offset: Floats) -> float:
        """Measure the gap that so much of a move from the optimum opens, were it on a bowl."""
        with np.errstate(all="ignore"):
            return float(np.square(self._scaling.to_round @ offset).sum())
