"""The mean absolute error. Its slope jumps at 0, where it is taken as 0, as PyTorch does."""

from collections.abc import Iterator

import numpy as np

from gdtui.core.data import Floats
from gdtui.core.losses.huber import Huber
from gdtui.core.losses.loss import Loss
from gdtui.records import frozen_value


class Absolute(Loss):
    name, label, row_label, factor = "mae", "MAE", "|err|", 1.0
    has_corner = has_top_speed = True

    def value(self, predicted: Floats, y: Floats) -> Floats:
        return abs(predicted - y)

    def slope(self, predicted: Floats, y: Floats) -> Floats:
        return np.sign(predicted - y)

    def curvature(self, predicted: Floats, y: Floats) -> Floats:
        return np.zeros_like(predicted)

    def newton_weight(self, predicted: Floats, y: Floats) -> Floats:
        """Take the curvature of the parabola that touches from above, short of infinity."""
        misses = abs(predicted - y)
        return 1 / np.maximum(misses, max(1e-9 * misses.mean(), 1e-150))

    def stages(self, predicted: Floats, y: Floats) -> Iterator[tuple[Loss, Floats, Floats]]:
        """Round the corner off, less and less."""
        narrowest = 1e-14 * (float(abs(predicted - y).mean()) or float(abs(y).max()) or 1)
        for stage, origin, target in Huber(narrowest).stages(predicted, y):
            yield _Rounded(stage.delta or narrowest), origin, target


@frozen_value
class _Rounded(Huber):
    """Huber's loss over δ, whose sides are as steep as those of |r|."""

    def value(self, predicted: Floats, y: Floats) -> Floats:
        return super().value(predicted, y) / self.delta

    def _clipped(self, miss: Floats) -> Floats:
        return super()._clipped(miss) / self.delta

    def curvature(self, predicted: Floats, y: Floats) -> Floats:
        return super().curvature(predicted, y) / self.delta
