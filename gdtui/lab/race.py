"""One run or several, and the step that they are all at."""

import math
import time
from dataclasses import replace
from functools import cached_property

from gdtui.core.descent.history import check_steps
from gdtui.core.descent.run import Run
from gdtui.lab.options.specs import RUN_SETTINGS
from gdtui.records import frozen, frozen_value
from gdtui.text.numbers import number

MAX_RUNS = 6
USUAL_MOST_STEPS = 100_000


@frozen_value
class StepTarget:
    """A step to go to; with `or_end`, an earlier one will do once every run has ended."""

    step: int
    or_end: bool = False


@frozen
class Race:
    runs: tuple[Run, ...]
    limit: int | None = None  # --steps
    step: int = 0

    def position(self, run: Run) -> int:
        """In a race, a run that has ended waits there for the others."""
        return min(self.step, self.last_of(run))

    def last_of(self, run: Run) -> int:
        return self._stop(run, self._waits)

    def toward(self, target: StepTarget, seconds: float = math.inf) -> tuple["Race", bool]:
        """Step as far as that much time allows, and say whether that is the whole way."""
        deadline = time.perf_counter() + seconds
        or_end = self._waits or (target.or_end and len(self.runs) == 1)
        while True:
            stops = {run: min(target.step, self._stop(run, or_end)) for run in self.runs}
            behind = [run for run, stop in stops.items() if run.history.last < stop]
            if not behind:
                # Running to the end never goes back.
                least = min(self.step, target.step) if target.or_end else 0
                return replace(self, step=max(*stops.values(), least)), True
            last = min(behind, key=lambda run: run.history.last)
            if time.perf_counter() > deadline:
                return replace(self, step=max(last.history.last, self.step)), False
            last.grow(target.step - last.history.last)

    def finish(self) -> StepTarget:
        """Say where running to the end goes from here."""
        if self.limit is not None:
            return StepTarget(max(self.limit, self.step))
        run = self.runs[0]
        # Once it has clearly diverged, the only end left is the overflow.
        blown_up = len(self.runs) == 1 and self.step >= (run.monitor.blown_up_at or math.inf)
        most = (self.step // USUAL_MOST_STEPS + 1) * USUAL_MOST_STEPS
        return StepTarget(most, or_end=not blown_up)

    def check_within_limits(self, step: int) -> None:
        check_steps(step, min(run.history.most_steps for run in self.runs))

    @cached_property
    def _waits(self) -> bool:
        return len(self.runs) > 1 and self.limit is None

    @staticmethod
    def _stop(run: Run, at_end: bool) -> int:
        end = run.end() if at_end else None
        if end is not None:
            return end
        return run.most_steps if run.can_grow else run.history.last


def run_labels(runs: tuple[Run, ...]) -> list[str]:
    """Name each run by the first setting that tells them all apart."""
    if len(runs) == 1:
        return ["descent"]
    words = [name for name, spec in RUN_SETTINGS.items() if spec.choices]
    numbers = [name for name, spec in RUN_SETTINGS.items() if spec.sign]
    for name in (*words, *numbers, "rate"):
        labels = [_label(name, run) for run in runs]
        if len(set(labels)) == len(runs):
            return labels
    return [f"run {place}" for place in range(1, len(runs) + 1)]


def _label(name: str, run: Run) -> str:
    if name == "rate" and run.rates.schedule:
        return f"α {number(run.rates.latest[0], 3)}…"
    if name == "rate":
        rate, share = run.rates.latest, run.theory.share_of_limit
        if len(set(rate)) > 1 and share:
            return f"{number(100 * share, 3 if share > 1 else 2)}% lim"
        return f"α {number(rate[0], 3)}"
    value, sign = getattr(run.settings, name), RUN_SETTINGS[name].sign
    if not sign:
        return str(value)
    return f"{sign} {'none' if value is None else number(value)}"
