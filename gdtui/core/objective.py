"""What every objective is: a model, a loss and any penalty, as a function of the parameters.

Runs, charts, panes and reports ask an objective, and never which kind it is.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable

import numpy as np

from gdtui.core.data import Floats
from gdtui.core.losses.loss import Loss
from gdtui.core.models.model import Model, OptimumKind, Point, Scaling
from gdtui.core.penalty import Penalty
from gdtui.records import frozen, frozen_value

Scalings = Callable[[str], Scaling]
GradientAt = Callable[[Floats, int], Floats]
"""From a point and its step, counted from 0, to the gradient that leads to the next step."""


@frozen
class Optimum(Point):
    kind: OptimumKind  # Where it is none, the point is only somewhere to measure from.
    standard_errors: Floats | None


@frozen_value
class Bowl:
    """A multiple of a linear model's MSE.

    Its Hessian is constant, which gives stable limits, forecasts, and steps without the rows.
    """

    multiple: float

    @np.errstate(all="ignore")
    def hessian(self, scaling: Scaling) -> Floats:
        return 2 * self.multiple * scaling.gram

    def gradient(self, scaling: Scaling, point: Floats) -> Floats:
        return 2 * self.multiple * (point @ scaling.gram - scaling.cross)


class Objective(ABC):
    """Points are in working coordinates, as (..., parameters), unless a Scaling comes with them."""

    model: Model
    loss: Loss
    optimum: Optimum
    least: float  # the optimum's loss
    scaling: Scalings  # by name; a run moves in one of these
    penalty: Penalty | None = None
    bowl: Bowl | None = None
    rows_read: int = 0  # for one value or gradient

    @property
    def multiple(self) -> float:
        """The loss is this times the MSE, while the errors are small."""
        return self.loss.multiple(len(self.model.data))

    @property
    def is_least_squares(self) -> bool:
        """Whether its optimum is the model's own least-squares point."""
        return self.loss.is_squared and not self.penalty

    @property
    def has_optimum(self) -> bool:
        return self.optimum.kind != "none"

    @property
    def strays(self) -> bool:
        """Whether its optimum and its valleys may be far from those of least squares."""
        return bool(self.penalty) or self.loss.classifies

    @property
    def has_corners(self) -> bool:
        """Whether its slope jumps somewhere, so that a Hessian foretells nothing."""
        return self.loss.has_corner or bool(self.penalty and self.penalty.l1)

    def score(self, point: Point) -> float:
        """Give a point's loss with any penalty, to every digit."""
        return self.misfit(point) + self.penalty.of(point) if self.penalty else self.misfit(point)

    def is_beaten_by(self, point: Point) -> bool:
        """Whether the point is better than the best that a search found."""
        if self.model.is_linear or self.optimum.kind != "best-found":
            return False
        if self.is_least_squares:
            return point.excess < 0
        return self.score(point) < self.least * (1 - 1e-7)

    @abstractmethod
    def misfit(self, point: Point) -> float:
        """Give the rows' part of that."""

    @abstractmethod
    def excess(self, point: Point) -> float:
        """Give how far the score is above the least."""

    @abstractmethod
    def value(self, points: Floats) -> Floats:
        """Give each point's loss."""

    @abstractmethod
    def sketch(self, points: Floats) -> Floats:
        """Give how far each point's loss is above the least, quickly and well enough to draw."""

    @abstractmethod
    def gradient(self, scaling: Scaling, point: Floats) -> Floats:
        """Differentiate the loss by the scaling's coordinates, leaving out any λ·Σ|w|."""

    def gradient_in(self, scaling: Scaling) -> GradientAt:
        """Bind `gradient` for a loop of steps, which silences numpy's warnings itself."""
        return lambda point, step: self.gradient(scaling, point)

    @abstractmethod
    def hessian(self, scaling: Scaling) -> Floats:
        """Give the curvature at the optimum."""

    def curvature(self, scaling: Scaling, point: Floats) -> Floats:
        """Give the curvature that Newton's method goes by at that point."""
        return self.hessian(scaling)
