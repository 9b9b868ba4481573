"""A rate that is a formula of the step t, counted from 0."""

import math
from functools import cached_property, lru_cache

import numpy as np

from gdtui.core.data import Floats, Values
from gdtui.core.descent.history import MAX_STEPS
from gdtui.formula import Formula, parse
from gdtui.formula.program import evaluate_parts
from gdtui.records import frozen_value

_EVERY_STEP_UNTIL = 1 << 17  # Past the usual longest run, only some steps are looked at.
_BLOCK = 1024


@frozen_value
class Schedule:
    """It gives each of so many parameters the same rate."""

    text: str
    parameters: int

    def at(self, step: int) -> Values:
        block, place = divmod(step, _BLOCK)
        return (_block(self._formula, block).item(place),) * self.parameters

    def constant_until(self, step: int) -> None:
        return None

    def fault(self, first: int = 0) -> tuple[int, float] | None:
        """Find the first step from there at which it is negative or no number, and its value."""
        steps, rates = self._survey
        faulty = ~((rates >= 0) & (rates < math.inf)) & (steps >= first)
        return (int(steps[faulty][0]), float(rates[faulty][0])) if faulty.any() else None

    @cached_property
    def levels_off_at(self) -> float:
        """From this step it is spent, or falls no further. For one such as 1/t, that is never."""
        steps, rates = self._survey
        rates = np.nan_to_num(rates, posinf=0)
        floor = max(2 * rates[steps > MAX_STEPS / 2].max(), 1e-10 * rates.max())
        last = steps[rates > floor].max(initial=0)
        return float(last) if last < _EVERY_STEP_UNTIL else math.inf

    @cached_property
    def _formula(self) -> Formula:
        return parse(self.text, ["t"])

    @cached_property
    def _survey(self) -> tuple[Floats, Floats]:
        later = np.geomspace(_EVERY_STEP_UNTIL, MAX_STEPS, 4096).round()
        steps = np.concatenate([np.arange(_EVERY_STEP_UNTIL), later], dtype=np.float64)
        return steps, _rates(self._formula, steps)


@lru_cache(maxsize=32)
def _block(formula: Formula, block: int) -> Floats:
    return np.fmax(_rates(formula, np.arange(block * _BLOCK, (block + 1) * _BLOCK, 1.0)), 0)


def _rates(formula: Formula, steps: Floats) -> Floats:
    return np.full_like(steps, evaluate_parts([formula], {"t": steps})[formula])
