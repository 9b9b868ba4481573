"""Watching a run for the step at which it has clearly diverged, or has begun to hover."""

import math

import numpy as np

from gdtui.core.data import Floats
from gdtui.core.descent.stepper import Stepper
from gdtui.core.descent.theory import Theory

PATIENCE = 1000  # steps without a new best before a run may be hovering
_BLOWN_UP = 1e6  # times the MSE that it began with


class Monitor:
    """It is fed the run's distances from the optimum, from where its latest rate began.

    A run hovers once it has gone so long without a new best, unless there is reason to think that
    it is still on its way: theory expects it later, or its swings are dying down.
    """

    def __init__(self, stepper: Stepper, theory: Theory, step: int, distance: float) -> None:
        self.hovering_at: int | None = None
        self.blown_up_at: int | None = None
        self.best_at = step
        self._theory, self._since, self._best = theory, step, distance
        objective, batch = stepper.objective, stepper.settings.batch
        epoch = math.ceil(len(objective.model.data) / batch) if batch else 0
        self._patience = max(PATIENCE, 5 * epoch)
        # Elsewhere a step has a top speed, or theory has shown it to be stable.
        unbounded = stepper.optimizer.stable_below and (
            not objective.loss.has_top_speed or stepper.settings.l2
        )
        can_blow_up = theory.unstable or (unbounded and theory.share_of_limit is None)
        size = abs(distance) + objective.optimum.mse or objective.model.variance
        # A rate that is still falling may yet bring a run back.
        if theory.schedule and theory.schedule.levels_off_at > step:
            can_blow_up = False
        self._ceiling = _BLOWN_UP * size if can_blow_up else math.inf
        self._has_one_end = objective.optimum.kind in ("exact", "unique")
        self._peaks = [0.0]  # the worst distance in each stretch of so many steps

    def watch(self, distances: Floats, first: int) -> None:
        """Take in the steps from `first` on."""
        while len(distances) and not self.hovering_at and not self.blown_up_at:
            room = self._patience - (first - 1 - self._since) % self._patience
            self._watch_within_a_stretch(distances[:room], first)
            if len(distances) >= room:
                self._peaks = [*self._peaks[-2:], 0.0]
            distances, first = distances[room:], first + room

    def _watch_within_a_stretch(self, distances: Floats, first: int) -> None:
        steps = np.arange(first, first + len(distances))
        if (blown := distances > self._ceiling).any():
            self.blown_up_at = int(steps[blown.argmax()])
            steps, distances = steps[: blown.argmax() + 1], distances[: blown.argmax() + 1]
        best = np.minimum.accumulate(np.concatenate([[self._best], distances]))
        best_at = np.maximum.accumulate(np.where(distances < best[:-1], steps, self.best_at))
        stuck = steps - best_at >= self._patience
        if stuck.any():
            stuck &= steps >= self._hovers_from()
        place = int(stuck.argmax()) if stuck.any() else len(steps) - 1
        self._best, self.best_at = float(best[place + 1]), int(best_at[place])
        # A copy of the monitor shares the list, so it is replaced and never changed.
        self._peaks = [*self._peaks[:-1], max(self._peaks[-1], float(distances.max()))]
        if stuck.any():
            self.hovering_at, self.blown_up_at = int(steps[place]), None

    def _hovers_from(self) -> float:
        theory = self._theory
        earliest = theory.schedule.levels_off_at if theory.schedule else 0
        if theory.is_noisy:
            return earliest
        dying_down = len(self._peaks) < 3 or self._peaks[1] < 0.999 * self._peaks[0]
        if theory.unstable or dying_down:
            return math.inf
        # A slow run can gain too little for a float to show, and yet be on its way.
        return max(earliest, 2 * (theory.forecast or 0) if self._has_one_end else 0)
