"""The gradient that a step follows: exact or by differences, on every row or on a batch."""

import numpy as np

from gdtui.core.data import Floats
from gdtui.core.descent.batches import Batches
from gdtui.core.descent.settings import Settings
from gdtui.core.models.model import Scaling
from gdtui.core.objective import GradientAt, Objective
from gdtui.text.progress import quiet

__all__ = ["GRADIENTS", "Gradient", "GradientAt"]

GRADIENTS = ("exact", "forward", "central")


class Gradient:
    def __init__(self, objective: Objective, scaling: Scaling, settings: Settings) -> None:
        self._objective, self._scaling = objective, scaling
        self._kind, self._h = settings.gradient, settings.h
        # Both ends of each difference are scored in one go.
        nudges = settings.h * np.identity(len(settings.start))
        self._forward, self._central = (
            np.vstack([nudges, 0 * nudges[0]]),
            np.vstack([nudges, -nudges]),
        )
        self.batches = None
        if settings.batch:
            rows = objective.model.rows(scaling, quiet)
            self.batches = Batches(
                rows, objective.loss, settings.batch, settings.seed, settings.shuffle
            )
        self.pull = objective.penalty.on(scaling) if objective.penalty else None
        self.exact = (
            self._of_batches(self.batches) if self.batches else objective.gradient_in(scaling)
        )

    @property
    def used(self) -> GradientAt:
        return {"exact": self.exact, "forward": self.forward, "central": self.central}[self._kind]

    def _of_batches(self, batches: Batches) -> GradientAt:
        if not (pull := self.pull):
            return batches.gradient
        return lambda point, step: (
            batches.gradient(point, step) + self.share(step) * pull.hessian.dot(point)
        )

    def share(self, step: int) -> float:
        """A batch's sum is part of the whole sum, and so bears only that part of a penalty."""
        objective = self._objective
        if self.batches is None or not objective.loss.summed:
            return 1.0
        return len(self.batches.places(step)) / len(objective.model.data)

    def forward(self, point: Floats, step: int) -> Floats:
        """(E(θ + h) − E(θ)) / h"""
        losses = self._losses(point + self._forward, step)
        return np.asarray((losses[:-1] - losses[-1]) / self._h)

    def central(self, point: Floats, step: int) -> Floats:
        """(E(θ + h) − E(θ − h)) / 2h"""
        losses = self._losses(point + self._central, step)
        return (losses[: len(point)] - losses[len(point) :]) / (2 * self._h)

    def _losses(self, points: Floats, step: int) -> Floats:
        """Leave out any λ·Σ|w|, which shrinks the weights after the step instead."""
        pull = self.pull
        if self.batches is None:
            losses = self._objective.value(self._scaling.working(points))
            return losses - abs(points) @ pull.costs if pull else losses
        rows, loss = self.batches.batch(step), self._objective.loss
        losses = rows.total(loss, points) / loss.divisor(len(rows.y))
        if pull:
            losses = losses + self.share(step) * np.vecdot(points @ pull.hessian, points) / 2
        return losses
