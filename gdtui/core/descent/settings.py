"""Everything that decides a run, with no choice left open."""

from collections.abc import Iterable
from dataclasses import replace

from gdtui.core.data import Values
from gdtui.core.descent.rates import Rate
from gdtui.core.descent.schedule import Schedule
from gdtui.core.penalty import FREE, Prices
from gdtui.records import frozen_value


@frozen_value
class Settings:
    start: Values  # in the data's units
    rate: Values  # one for each parameter, in the scale's units
    scale: str = "raw"
    loss: str = "mse"
    delta: float | None = None  # Huber's
    gradient: str = "exact"
    h: float = 1e-5
    optimizer: str = "gd"
    momentum: float = 0.9
    batch: int | None = None  # None is every row
    seed: int = 0
    shuffle: bool = True
    schedule: str | None = None  # the rate as a formula of t; `rate` is then its value at 0
    decay: float | None = None  # None for this and the next is the optimiser's own
    epsilon: float | None = None
    l2: float | None = None
    l1: float | None = None
    penalty_scale: str | None = None  # None without a penalty

    @property
    def prices(self) -> Prices:
        if not self.l2 and not self.l1:
            return FREE
        return Prices(self.l2 or 0.0, self.l1 or 0.0, self.penalty_scale or "raw")

    @property
    def rule(self) -> Rate:
        return Schedule(self.schedule, len(self.start)) if self.schedule else self.rate

    def at_rate(self, rate: Rate) -> "Settings":
        if isinstance(rate, Schedule):
            return replace(self, rate=rate.at(0), schedule=rate.text)
        return replace(self, rate=rate, schedule=None)


def condensed(rate: Iterable[float]) -> Values:
    """Give one value where every parameter has the same, as a rate is typed and shown."""
    values = tuple(rate)
    return values if len(set(values)) > 1 else values[:1]


def rounded(values: Iterable[float], digits: int) -> Values:
    """Round each to so many significant digits."""
    return tuple(float(f"{value:.{digits}g}") for value in values)
