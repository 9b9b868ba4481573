"""Huber's loss: r²/2 up to δ, and then δ(|r| − δ/2), so that no row pulls harder than δ."""

from collections.abc import Callable, Iterator
from typing import Self

import numpy as np

from gdtui.core.data import Data, Floats
from gdtui.core.losses.loss import Loss
from gdtui.records import frozen_value

_USUAL_ERRORS = 1.345  # This δ is 95% as efficient as least squares on normal noise.


@frozen_value
class Huber(Loss):
    name, label, row_label, factor = "huber", "Huber", "Huber", 0.5
    has_top_speed = True

    delta: float = 1.0

    @classmethod
    def suited(cls, delta: float | None, data: Data, usual_error: Callable[[], float]) -> Self:
        return cls(delta or _USUAL_ERRORS * usual_error())

    def value(self, predicted: Floats, y: Floats) -> Floats:
        miss = predicted - y
        slope = miss.clip(-self.delta, self.delta)
        return np.asarray(slope * (miss - slope / 2))

    def slope(self, predicted: Floats, y: Floats) -> Floats:
        return self._clipped(predicted - y)

    def slope_for(self, y: Floats) -> Callable[[Floats], Floats]:
        return lambda predicted: self._clipped(np.subtract(predicted, y, out=predicted))

    def _clipped(self, miss: Floats) -> Floats:
        miss.clip(-self.delta, self.delta, out=miss)
        return miss

    def curvature(self, predicted: Floats, y: Floats) -> Floats:
        return (abs(predicted - y) <= self.delta).astype(float)

    def newton_weight(self, predicted: Floats, y: Floats) -> Floats:
        """Far rows have no curvature, so take that of the parabola which touches from above."""
        return self.delta / np.maximum(abs(predicted - y), self.delta)

    def rise(self, predicted: Floats, before: Floats, y: Floats) -> Floats:
        # Nothing cancels in this form, even beside a wild point.
        old, new = self.slope(before, y), self.slope(predicted, y)
        return (new - old) * (predicted - y - (new + old) / 2)

    def stages(self, predicted: Floats, y: Floats) -> Iterator[tuple[Loss, Floats, Floats]]:
        """Few rows lie within a small δ of a line that is far off, so δ comes down in stages."""
        # Working from the errors keeps their digits where y is far from zero.
        errors, origin = y - predicted, np.zeros_like(y)
        delta = max(self.delta, float(np.median(abs(errors))))
        narrowest = max(self.delta, 1e-13 * delta, 1e-30 * float(abs(errors).max()))
        while delta > narrowest:
            yield Huber(delta), origin, errors
            delta /= 10
        yield Huber(narrowest), origin, errors
