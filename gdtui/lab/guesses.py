"""The user's own guesses, and the size of a nudge."""

import math
import re
from decimal import Decimal

from gdtui.core.data import Values
from gdtui.core.models.model import Model
from gdtui.records import frozen_value
from gdtui.text.numbers import round_below

MAX_GUESSES = 1000


@frozen_value
class Guess:
    """It remembers the model that it was made for, and waits aside while another is in use."""

    number: int
    values: Values
    shape: str
    terms: tuple[str, ...] = ()

    def on(self, model: Model) -> "Guess | None":
        """Restate it in that model's parameters, if it suits the model."""
        if self.terms == model.terms and self.shape == model.shape:
            return self
        regrouped = "=" in "".join(self.terms) and _variables(self.terms) == _variables(model.terms)
        if regrouped:
            # An edit has added or removed a category's value. A new one starts with no effect.
            by_term = dict(zip(self.terms, self.values, strict=True))
            values = tuple(by_term.get(term, 0.0) for term in model.terms)
            return Guess(self.number, values, model.shape, model.terms)
        return self if self.shape == model.shape and len(self.values) == len(model.names) else None


def _variables(terms: tuple[str, ...]) -> set[str]:
    return {re.sub("=[^·]*", "", term) for term in terms}


def nudge_size(model: Model, parameter: int) -> float:
    """Choose a round amount that moves the line a little. It tells nothing of the optimum."""
    spread = math.sqrt(max(model.variance, 0) or model.mean_square or 1)
    return round_below(spread / 10 / (model.sensitivity(parameter) or 1))


def nudged(value: float, size: float, times: int) -> float:
    """Add as decimals, so that 0.1 + 0.2 is 0.3."""
    return float(Decimal(repr(value)) + times * Decimal(repr(size)))
