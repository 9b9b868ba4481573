"""What every model is: named parameters on some data, and the coordinates that they can take.

A model keeps working coordinates of its own, in which its numbers lose the fewest digits.
"""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache, cached_property, partial
from typing import TYPE_CHECKING, Literal, NamedTuple, Self

import numpy as np

from gdtui.core.data import Data, Flags, Floats, Indices, Values, XValues
from gdtui.core.losses.loss import Loss
from gdtui.records import frozen
from gdtui.text.progress import Progress

if TYPE_CHECKING:
    from gdtui.core.objective import Objective
    from gdtui.core.penalty import Penalty

SCALES = ("raw", "standard", "standard-sample", "minmax", "whiten")
OptimumKind = Literal["exact", "unique", "best-found", "none"]
"""An optimum is in closed form, is the only one, is the best that a search found, or is absent."""
_MAD_OF_A_NORMAL = 0.6744897501960817


@frozen
class Point:
    """One choice of the parameters, in each form that something needs."""

    values: Floats  # in the data's units
    working: Floats  # in the model's working coordinates
    coefficients: Floats  # what the model predicts from
    mse: float
    excess: float  # above the least-squares MSE


@frozen
class Scaling:
    """The coordinates that a descent moves in. Each matrix is a linear map from or to them."""

    model: "Model"
    name: str
    locate: Callable[[Sequence[float] | Floats], Floats]  # from values in the data's units
    to_data: Floats
    to_distinct: Floats  # as to_data, but points that predict alike get the same values
    to_coefficients: Floats
    to_working: Floats
    from_working: Floats
    # In these the bowl is round. They leave out any direction that changes no prediction.
    to_round: Floats
    from_round: Floats
    # Near the least-squares optimum, the MSE's gradient is 2·(gram·θ − cross).
    gram: Floats
    cross: Floats

    def working(self, coordinates: Floats) -> Floats:
        return mapped(self.to_working, coordinates)

    def unscale(self, coordinates: Floats) -> Floats:
        return mapped(self.to_data, coordinates)

    def outline(self, coordinates: Floats) -> Point:
        """Make a point to predict from, without the work of scoring it."""
        maps = (self.to_data, self.to_working, self.to_coefficients)
        values, working, coefficients = (mapped(each, coordinates) for each in maps)
        return Point(values, working, coefficients, math.nan, math.nan)

    def point(self, coordinates: Floats) -> Point:
        working, coefficients = self.working(coordinates), mapped(self.to_coefficients, coordinates)
        excess = float(self.model.excess(working))
        mse = self.model.least_squares.mse + excess
        return Point(self.unscale(coordinates), working, coefficients, mse, excess)


class Stiffened(NamedTuple):
    """The scalings, with a λ·Σw² in their `gram`, and the least of that bowl if it is known."""

    scaling: Callable[[str], Scaling]
    least: Point | None = None


class Rows(ABC):
    """Some rows of the data, made ready for points in one scaling's coordinates.

    Where the data has a σ, y and the predictions are in units of it.
    """

    y: Floats

    @abstractmethod
    def part(self, rows: slice | Indices) -> Self:
        """Take some of these rows."""

    @abstractmethod
    def predict(self, points: Floats) -> Floats:
        """Turn (..., parameters) into (..., rows)."""

    @abstractmethod
    def linearise(self, point: Floats) -> tuple[Floats, Floats]:
        """Give the predictions, and their Jacobian as (parameters, rows)."""

    @abstractmethod
    def rise(self, loss: Loss, points: Floats, optimum: Floats) -> Floats:
        """Estimate, from these rows, how far each point's mean loss is above the optimum's."""

    def shuffled(self, rows: Indices) -> Self:
        """Take rows that lie far apart, as batches do again and again."""
        return self.part(rows)

    def total(self, loss: Loss, points: Floats) -> Floats:
        """Add up the rows' losses, for each point."""
        return np.asarray(loss.value(self.predict(points), self.y).sum(axis=-1))

    def gradient_for(self, loss: Loss) -> Callable[[Floats], Floats]:
        """Bind `total_gradient`, for rows that are used at every step."""
        return partial(self.total_gradient, loss)

    def batch_gradient_for(self, loss: Loss, size: int) -> Callable[[Floats, int], Floats]:
        """Cut the rows into batches, and bind the gradient of the k-th one's own loss."""

        def gradient(point: Floats, place: int) -> Floats:
            rows = self.part(slice(place * size, (place + 1) * size))
            return rows.total_gradient(loss, point) / loss.divisor(len(rows.y))

        return gradient

    def total_gradient(self, loss: Loss, point: Floats) -> Floats:
        predicted, jacobian = self.linearise(point)
        return jacobian @ loss.slope(predicted, self.y)


class Model(ABC):
    data: Data
    names: tuple[str, ...]
    terms: tuple[str, ...]  # what each parameter multiplies, or else the derivative by it
    shape: str  # A guess for one model serves any other of the same shape.
    working_scale = "whiten"
    scales: tuple[str, ...] = SCALES
    least_squares: Point
    kind: OptimumKind = "exact"  # of that point
    other_minima: tuple[Floats, ...] = ()  # in the data's units
    leads: tuple[Values, ...] = ()  # the user's points, for a search to go on from
    freedom: int  # the rows, less the parameters that they decide
    standard_errors: Floats | None  # of that point, with NaN where the data does not decide one
    reach: Floats  # How far each parameter can move for a unit of root mean square error.
    mean_square: float  # of y
    variance: float  # of y, as R² takes it

    @property
    @abstractmethod
    def notes(self) -> tuple[str, ...]:
        """Say what a user should know of this model on this data."""

    @property
    @abstractmethod
    def formula(self) -> str:
        """This is the model with its parameters' names, as in: stages = a·time + b"""

    @abstractmethod
    def equations(self, point: Point) -> list[str]:
        """Write it out with the point's values, in as many forms as it takes to be usable."""

    @abstractmethod
    def pasteable(self, point: Point) -> str:
        """Write it with every digit, and with the operators that programs and spreadsheets take."""

    @abstractmethod
    def derivation(self) -> list[str]:
        """Show, line by line, how the least-squares point is found."""

    @abstractmethod
    def on(self, data: Data) -> "Model":
        """Make the same model on other rows."""

    @abstractmethod
    def point(self, values: Sequence[float] | Floats) -> Point:
        """Score those parameters, each taken as the decimal that was typed."""

    @abstractmethod
    def predict(self, point: Point, x: Sequence[XValues]) -> Floats:
        """Predict y from one array for each x column, all of one shape."""

    @abstractmethod
    def leverage(self, x: Sequence[XValues]) -> Floats:
        """Give the variance of the least-squares prediction at each x, over the noise's."""

    @abstractmethod
    def excess(self, working: Floats) -> Floats:
        """Measure how far each point's MSE is above the least."""

    @abstractmethod
    def gap(self, working: Floats, other: Floats) -> Floats:
        """Measure the mean squared gap between each point's predictions and another's."""

    @abstractmethod
    def scaling(self, name: str) -> Scaling:
        """Build one of the SCALES."""

    @abstractmethod
    def rows(self, scaling: Scaling, progress: Progress) -> Rows:
        """Prepare every row."""

    @abstractmethod
    def sensitivity(self, parameter: int) -> float:
        """Give the root mean square change in the predictions for a unit of that parameter."""

    @abstractmethod
    def r_squared(self, point: Point) -> float | None:
        """Give the share of y's variance that the point explains."""

    @property
    @abstractmethod
    def intercepts(self) -> Flags:
        """These are the parameters that only lift every prediction alike."""

    def shaped_at(self, point: Point, ridge: Floats) -> "Model":
        """Give a twin whose scalings suit the MSE plus Σ ridge·w² there, if the ground varies."""
        return self

    def stiffened(self, penalty: "Penalty", multiple: float) -> Stiffened:
        """Add the penalty's λ·Σw² to that multiple of the MSE."""

        def scaling(name: str) -> Scaling:
            plain = self.scaling(name)
            return replace(plain, gram=plain.gram + penalty.on(plain).hessian / (2 * multiple))

        return Stiffened(cache(scaling))

    @property
    def is_linear(self) -> bool:
        """Whether it is linear in its parameters, so that a convex loss has a single valley."""
        return self.kind == "exact"

    @property
    def blank(self) -> Values:
        """These values know nothing of the data, so a first guess can begin from them."""
        return (0.0,) * len(self.names)

    def own_objective(self) -> "Objective | None":
        """Give the objective of a model that takes no loss."""
        return None

    def why_undefined(self, values: Floats) -> str | None:
        """Name the part of the model that cannot be worked out at those values, if one cannot."""
        return None

    def worked(self, point: Point) -> list[str]:
        """Work the model out at the point, if it has no rows to show that on."""
        return []

    def height(self, point: Point) -> float:
        """Give the size of any constant that each prediction is worked from, and so rounded by."""
        return 0.0

    def errors(self, point: Point) -> Floats:
        """Take the predicted y from the actual one, for every row, in units of any σ."""
        return self.data.in_sigmas(self.data.y - self.predict(point, self.data.x))

    def log_likelihood(self, point: Point) -> float | None:
        """Assume normal noise, with the point's own MSE as its variance."""
        if point.mse <= 0:
            return None
        widths = 0.0 if self.data.sigma is None else float(np.log(self.data.sigma).sum())
        return -len(self.data) / 2 * (math.log(2 * math.pi * point.mse) + 1) - widths

    @cached_property
    def usual_error(self) -> float:
        """The standard deviation of the least-squares errors, estimated past any wild ones."""
        rmse = math.sqrt(self.least_squares.mse)
        if not rmse:
            # An exact fit has no noise to go by, so y's own size is the only scale.
            return math.sqrt(self.mean_square) or 1
        errors = self.errors(self.least_squares)
        deviation = float(np.median(abs(errors - np.median(errors))))
        return deviation / _MAD_OF_A_NORMAL if deviation > 1e-9 * rmse else rmse


def mapped(matrix: Floats, points: Floats) -> Floats:
    # Unlike BLAS, einsum rounds a point the same way however many come with it.
    return np.asarray(np.einsum("...j,ij->...i", points, matrix))
