"""The rate, as a rule of the step."""

import math
from bisect import bisect_right
from typing import Protocol

from gdtui.core.data import Values
from gdtui.core.descent.schedule import Schedule
from gdtui.records import frozen_value

Rate = Values | Schedule


class RateRule(Protocol):
    def at(self, step: int) -> Values:
        """Give the rate of each parameter, for the move from that step to the next."""

    def constant_until(self, step: int) -> float | None:
        """Give the next step with another rate, or None if the rate varies from step to step."""


@frozen_value
class Rates:
    """A rate that holds until the user changes it. Each applies from its step on."""

    steps: tuple[int, ...]
    values: tuple[Rate, ...]

    @classmethod
    def constant(cls, rate: Rate) -> "Rates":
        return cls((0,), (rate,))

    @property
    def latest(self) -> Values:
        """Of a formula, this is the value that it began with."""
        return self.at(self.since)

    @property
    def schedule(self) -> Schedule | None:
        """This is the latest rate, if that is a formula."""
        return self.schedule_at(self.since)

    @property
    def since(self) -> int:
        """The latest rate applies from this step."""
        return self.steps[-1]

    @property
    def changes(self) -> list[tuple[int, Rate]]:
        """These are the steps after the first at which a rate was set, each with that rate."""
        return list(zip(self.steps[1:], self.values[1:], strict=True))

    def rule_at(self, step: int) -> Rate:
        return self.values[bisect_right(self.steps, step) - 1]

    def schedule_at(self, step: int) -> Schedule | None:
        return rule if isinstance(rule := self.rule_at(step), Schedule) else None

    def at(self, step: int) -> Values:
        return rule.at(step) if isinstance(rule := self.rule_at(step), Schedule) else rule

    def constant_until(self, step: int) -> float | None:
        if self.schedule_at(step):
            return None
        place = bisect_right(self.steps, step)
        return self.steps[place] if place < len(self.steps) else math.inf

    def changes_at(self, step: int) -> bool:
        return step > 0 and self.rule_at(step) != self.rule_at(step - 1)

    def then(self, step: int, rate: Rate) -> "Rates":
        """Keep the rates before that step, and go on from it at another."""
        kept = bisect_right(self.steps, step - 1)
        return Rates((*self.steps[:kept], step), (*self.values[:kept], rate))
