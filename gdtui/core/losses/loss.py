"""What every loss is: a score for each row, which knows nothing of the model."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from typing import ClassVar, Self

from gdtui.core.data import Data, Floats
from gdtui.records import frozen_value


@frozen_value
class Loss(ABC):
    """Its arrays have one entry a row on their last axis. It must be convex in the prediction."""

    name: ClassVar[str]
    label: ClassVar[str]
    row_label: ClassVar[str]  # for one row's part of it
    factor: ClassVar[float]  # A small error r scores about this times r².
    summed: ClassVar[bool] = False  # Otherwise it is the mean over the rows.
    is_squared: ClassVar[bool] = False  # It is exactly a multiple of the MSE.
    classifies: ClassVar[bool] = False  # A prediction is the logit of a class, and has no error.
    has_top_speed: ClassVar[bool] = False  # No row's slope grows without bound.
    has_corner: ClassVar[bool] = False  # Its slope jumps, and it has no curvature to go by.

    delta: float | None = None  # the steepest slope of a row, for a loss that has one

    @classmethod
    def suited(cls, delta: float | None, data: Data, usual_error: Callable[[], float]) -> Self:
        """Make the loss. One that needs a δ and is given none goes by the usual error's size."""
        return cls()

    @abstractmethod
    def value(self, predicted: Floats, y: Floats) -> Floats:
        """Score each row."""

    @abstractmethod
    def slope(self, predicted: Floats, y: Floats) -> Floats:
        """Differentiate each row's score by its prediction."""

    @abstractmethod
    def curvature(self, predicted: Floats, y: Floats) -> Floats:
        """Differentiate each row's slope by its prediction."""

    def slope_for(self, y: Floats) -> Callable[[Floats], Floats]:
        """Bind `slope` to rows that are used at every step. It may overwrite its argument."""
        return lambda predicted: self.slope(predicted, y)

    def newton_weight(self, predicted: Floats, y: Floats) -> Floats:
        """Give the curvature that a whole step of Newton's may safely go by."""
        return self.curvature(predicted, y)

    def response(self, predicted: Floats) -> Floats:
        """Turn the model's values into what they predict, such as a probability."""
        return predicted

    def target(self, y: Floats) -> Floats:
        """Turn y into what that response aims at."""
        return y

    def divisor(self, rows: int) -> int:
        """The sum over so many rows is divided by this."""
        return 1 if self.summed else rows

    def multiple(self, rows: int) -> float:
        """The loss on so many rows is this times their MSE, while the errors are small."""
        return self.factor * rows / self.divisor(rows)

    def rise(self, predicted: Floats, before: Floats, y: Floats) -> Floats:
        """Measure how far each row's score is above its tangent at an earlier prediction."""
        tangent = self.value(before, y) + self.slope(before, y) * (predicted - before)
        return self.value(predicted, y) - tangent

    def stages(self, predicted: Floats, y: Floats) -> Iterator[tuple["Loss", Floats, Floats]]:
        """Yield the problems that a search for the optimum solves in turn, the real one last.

        Each is a loss, the predictions to move from, and the y to score them against.
        """
        yield self, predicted, y
