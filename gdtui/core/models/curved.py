"""What models share when a search, and no closed form, gives their optimum."""

from abc import abstractmethod
from collections.abc import Sequence
from functools import cached_property

import numpy as np

from gdtui.core.data import Floats, Values
from gdtui.core.models.model import Model, Point, Scaling
from gdtui.formula import Evaluator, readable
from gdtui.records import frozen_value
from gdtui.text.words import listed

_FLAT = 1e-11  # of the steepest direction's size; below it, only rounding gives a slope


@frozen_value
class Hints:
    """Points for the search to try as well. Of optima that tie, it takes the nearest to `start`."""

    start: Values | None = None
    trials: tuple[Values, ...] = ()


class CurvedModel(Model):
    """Its working coordinates are the parameters themselves."""

    working_scale = "raw"
    scales = ("raw", "standard", "whiten")
    evaluator: Evaluator
    inseparable: tuple[tuple[str, ...], ...]
    runaway: tuple[str, ...]

    @property
    @abstractmethod
    def root(self) -> Floats:
        """This is R such that, near the optimum, a move's excess MSE is |R·move|²."""

    @property
    def blank(self) -> Values:
        # At zero, a parameter that multiplies the rest leaves them no slope.
        return (1.0,) * len(self.names)

    @property
    def notes(self) -> tuple[str, ...]:
        notes = [
            f"The data cannot tell {listed(group)} apart: other values of them fit as well."
            if len(group) > 1
            else f"{group[0]} has no effect at the optimum, so any value of it fits as well."
            for group in self.inseparable
        ]
        if self.runaway:
            notes.append(
                f"There is no optimum: the loss keeps falling as {listed(self.runaway)} "
                f"{'runs' if len(self.runaway) == 1 else 'run'} off."
            )
        return tuple(notes)

    def point(self, values: Sequence[float] | Floats) -> Point:
        values = np.array(values, float) + 0.0
        excess = float(self.excess(values))
        return Point(values, values, values, self.least_squares.mse + excess, excess)

    def sensitivity(self, parameter: int) -> float:
        return float(self._sizes[parameter])

    def why_undefined(self, values: Floats) -> str | None:
        if not np.isfinite(values).all() or not (failure := self.evaluator.undefined(values)):
            return None
        return f"{readable(failure.part)} is {'too large' if failure.too_large else 'undefined'}"

    def scaling(self, name: str) -> Scaling:
        to_round, from_round, rank = self._rounding
        to_data = from_data = np.identity(len(self.names))
        if name == "standard":
            to_data, from_data = to_data / self._sizes, from_data * self._sizes
        if name == "whiten":
            to_data, from_data = from_round, to_round
        root = to_round[:rank] @ to_data
        gram = root.T @ root
        return Scaling(
            self,
            name,
            locate=lambda values: from_data @ np.asarray(values, float),
            to_data=to_data,
            to_distinct=to_data,
            to_coefficients=to_data,
            to_working=to_data,
            from_working=from_data,
            to_round=root,
            from_round=from_data @ from_round[:, :rank],
            gram=gram,
            cross=gram @ from_data @ self.least_squares.values,
        )

    @cached_property
    def reach(self) -> Floats:  # type: ignore[override]
        _, from_round, rank = self._rounding
        return np.asarray(np.maximum(np.linalg.norm(from_round[:, :rank], axis=1), 1 / self._sizes))

    @cached_property
    def _sizes(self) -> Floats:
        with np.errstate(all="ignore"):
            sizes = np.linalg.norm(self.root, axis=0)
        return np.where((sizes > 1e-140) & (sizes < 1e140), sizes, 1.0)

    @cached_property
    def _rounding(self) -> tuple[Floats, Floats, int]:
        """Find the maps to and from a round bowl, and how many of its directions curve."""
        root = np.nan_to_num(self.root / self._sizes).clip(-1, 1)
        padded = np.vstack([root, np.zeros((len(self.names),) * 2)])
        _, lengths, directions = np.linalg.svd(padded, full_matrices=False)
        rank = max(int((lengths > _FLAT * lengths[0]).sum()), 1)
        lengths = np.where(lengths > _FLAT * lengths[0], lengths, 1.0)
        # A solver may give either sign, and a saved lab must replay alike on every machine.
        largest = directions[np.arange(len(lengths)), (abs(directions) + _order(lengths)).argmax(1)]
        directions = directions * np.sign(largest)[:, None]
        to_round = lengths[:, None] * directions * self._sizes
        return to_round, (directions / self._sizes).T / lengths, rank


def _order(like: Floats) -> Floats:
    """Break ties between equal entries in favour of the first."""
    return np.linspace(0, -1e-6, len(like))
