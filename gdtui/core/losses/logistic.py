"""The log loss: −log of the probability given to a row's own class. Predictions are logits."""

from collections.abc import Callable
from typing import Self

import numpy as np

from gdtui.core.data import Data, Floats
from gdtui.core.losses.loss import Loss
from gdtui.records import frozen_value
from gdtui.text.errors import InputError
from gdtui.text.words import count

# As arrays, these need no converting at each step. A float holds little more than e⁷⁰⁰.
_LARGEST_POWER, _MINUS_ONE = np.array(700.0), np.array(-1.0)


def sigmoid(logits: Floats) -> Floats:
    return np.asarray(1 / (1 + np.exp(np.minimum(-logits, _LARGEST_POWER))))


@frozen_value
class LogLoss(Loss):
    name, label, row_label, factor = "log-loss", "log loss", "loss", 1 / 8
    classifies = has_top_speed = True

    middle: float = 0.5  # A y above this counts as 1.

    @classmethod
    def suited(cls, delta: float | None, data: Data, usual_error: Callable[[], float]) -> Self:
        if data.sigma is not None:
            raise InputError("A class has no error bars.", fix="Leave out --sigma.")
        if not data.has_two_values:
            raise InputError(
                f"The log loss needs a y with two classes, but {data.y_name} has "
                f"{count(len(np.unique(data.y)), 'value')} in the fitted rows.",
                fix="Choose another column with -y, or another --loss.",
            )
        return cls(middle=sum(data.y_range) / 2)

    def response(self, predicted: Floats) -> Floats:
        return sigmoid(predicted)

    def target(self, y: Floats) -> Floats:
        return np.heaviside(y - self.middle, 0)

    def value(self, predicted: Floats, y: Floats) -> Floats:
        # This is logaddexp(0, against), in a form that is several times as quick.
        against = self._signs(y) * predicted
        return np.asarray(np.maximum(against, 0) + np.log1p(np.exp(-abs(against))))

    def slope(self, predicted: Floats, y: Floats) -> Floats:
        """This is p − y, in a form that keeps its digits when p is nearly y."""
        return self.slope_for(y)(np.array(np.broadcast_arrays(predicted, y)[0], float))

    def slope_for(self, y: Floats) -> Callable[[Floats], Floats]:
        signs = -self._signs(y)

        def slope(logits: Floats) -> Floats:
            logits *= signs
            odds = np.exp(np.minimum(logits, _LARGEST_POWER, out=logits), logits)
            np.divide(signs, np.subtract(_MINUS_ONE, odds, odds), logits)
            return logits

        return slope

    def curvature(self, predicted: Floats, y: Floats) -> Floats:
        rarer = sigmoid(-abs(predicted))
        return rarer * (1 - rarer)

    def rise(self, predicted: Floats, before: Floats, y: Floats) -> Floats:
        # Nothing large cancels in this form, which does not depend on the class.
        rarer, change = sigmoid(-abs(before)), before - predicted
        change *= np.copysign(1, before)
        rises = np.expm1(held := np.minimum(change, _LARGEST_POWER))
        rises *= rarer
        np.log1p(rises, out=rises)
        rises += np.subtract(change, held, out=held)
        rises -= np.multiply(change, rarer, out=change)
        return np.asarray(rises)

    def _signs(self, y: Floats) -> Floats:
        """Give +1 where a larger logit is worse, and −1 where it is better."""
        return np.copysign(1.0, self.middle - y)
