"""The scale, the rate and the method that a run gets when the user names none."""

import math
from dataclasses import replace

import numpy as np

from gdtui.core.descent.run import Run
from gdtui.core.descent.schedule import Schedule
from gdtui.core.descent.settings import Settings, rounded
from gdtui.core.descent.stepper import Stepper
from gdtui.core.diagnosis.fate import HORIZON
from gdtui.core.diagnosis.first_rate import first_rate
from gdtui.core.losses import LOSSES
from gdtui.core.objective import Objective
from gdtui.core.problem import Problem
from gdtui.records import frozen_value
from gdtui.text.errors import InputError
from gdtui.text.numbers import exact
from gdtui.text.progress import Progress, quiet

QUICK = 1000  # steps
_SLOW = HORIZON // 2
_COSTLY = 200  # microseconds a step, past which a choice is foretold and not tried
_FADINGS = ((0.95, 500), (0.99, 2500), (0.998, 12_000), (0.9995, 45_000))  # with steps to try


@frozen_value
class Automatic:
    """It chooses by trying, which can take a while."""

    problem: Problem
    progress: Progress = quiet
    patience: float = math.inf  # No fading rate that takes more steps is tried.

    def method(self, settings: Settings, may_switch: bool) -> Settings:
        """Choose the scale and the rate, and Newton's method if plain descent would only crawl."""
        objective = self.objective(settings)
        is_plain = replace(settings, rate=(), scale="raw") == _on_the_same_loss(settings)
        if may_switch and is_plain and objective.has_optimum and not objective.is_least_squares:
            plain = replace(self, patience=_SLOW).scale_and_rate(settings)
            if self.is_quick(plain, _SLOW):
                return plain
            for rate in (1.0, 0.5, 0.1):
                newton = replace(plain, optimizer="newton").at_rate((rate,) * len(plain.start))
                if self.is_quick(newton, QUICK):
                    return newton
        return self.scale_and_rate(settings)

    def scale_and_rate(self, settings: Settings) -> Settings:
        return self.rate(replace(settings, scale=self.scale(settings)))

    def scale(self, settings: Settings, scales: tuple[str, ...] = ("raw", "standard")) -> str:
        """Choose the first of the scales on which plain descent is quick, or else the roundest."""
        plain, roundest = plain_descent(self.problem, settings), roundest_scale(settings)
        objective = self.objective(plain)
        if objective.loss.has_corner and roundest != "whiten":
            # No trial is quick here. A λ·Σw² in the data's units can leave those the rounder.
            return min((roundest, *scales), key=lambda name: _narrowness(objective, name))
        if objective.loss.has_corner or (plain.l1 and roundest == "whiten"):
            return roundest
        if not objective.has_optimum:
            if self.problem.model.own_objective():
                return scales[0]
            plain = Settings(plain.start, ())
        tries = (self.rate(replace(plain, scale=scale)) for scale in scales)
        return next((each.scale for each in tries if self.is_quick(each)), roundest)

    def rate(self, settings: Settings) -> Settings:
        """Give the settings a rate that is stable, and slow enough to watch."""
        objective, stepper = self.objective(settings), Stepper(self.problem, settings)
        rate = first_rate(stepper, self.progress)
        if objective.loss.has_corner and not stepper.optimizer.guided:
            return self._fading(stepper, rate)
        return settings.at_rate((rate,) * len(settings.start))

    def objective(self, settings: Settings) -> Objective:
        return self.problem.objective_of(settings, self.progress)

    def is_quick(self, settings: Settings, steps: int = QUICK) -> bool:
        """Whether it converges within so many steps."""
        known = self.problem.rehearsed
        if (settings, steps) not in known:
            known[settings, steps] = self._rehearse(settings, steps)
        return known[settings, steps]

    def _rehearse(self, settings: Settings, steps: int) -> bool:
        try:
            run = Run(self.problem.rehearsal, settings, progress=self.progress)
        except InputError:  # The fewer rows may lack a class.
            run = Run(self.problem, settings, progress=self.progress)
        forecast, stepper = run.theory.forecast, run.stepper
        if (forecast or 0) > 2 * steps:
            return False
        # Under Huber's loss a forecast is rough.
        is_rough = settings.delta and 10 * (forecast or steps) > steps
        if stepper.cost > _COSTLY and run.objective.rows_read > 1000 and not is_rough:
            return stepper.optimizer.guided or (forecast is not None and forecast <= steps)
        while run.end() is None and run.history.last < steps:
            self.progress("Trying settings", run.history.last / steps)
            run.grow(forecast or run.history.last + 1)
        return run.history.first_converged(0, steps) is not None

    def _fading(self, stepper: Stepper, rate: float) -> Settings:
        """A slope that never lessens needs a rate that does. Take the quickest that arrives."""
        settings, first = stepper.settings, exact(rounded([rate], 1)[0])
        tries = [
            (settings.at_rate(Schedule(f"{first}*{ratio}^t", len(settings.start))), steps)
            for ratio, steps in _FADINGS
        ]
        if settings.batch or settings.gradient != "exact" or stepper.cost > _COSTLY:
            return tries[1][0]
        arriving = (each for each, n in tries if n <= self.patience and self.is_quick(each, n))
        return next(arriving, tries[2][0])


def _narrowness(objective: Objective, scale: str) -> float:
    """Divide the steepest curvature by the gentlest that is not flat."""
    scaling = objective.scaling(scale)
    curvatures = np.linalg.eigvalsh(np.nan_to_num(scaling.gram))[-len(scaling.to_round) :]
    return float(curvatures[-1]) / max(float(curvatures[0]), 1e-300)


def plain_descent(problem: Problem, settings: Settings) -> Settings:
    """Give plain descent from the same start, on a loss whose valleys are shaped alike."""
    loss = LOSSES.get(settings.loss)
    # On a line, Huber's valley is the MSE's with flatter sides. On a curve it may lie elsewhere.
    moved = settings.l2 or settings.l1 or (settings.delta and not problem.model.is_linear)
    if not loss or not (moved or loss.classifies or loss.has_corner):
        return Settings(settings.start, ())
    return _on_the_same_loss(settings)


def _on_the_same_loss(settings: Settings) -> Settings:
    shaping = ("loss", "delta", "l2", "l1", "penalty_scale")
    return Settings(settings.start, (), **{name: getattr(settings, name) for name in shaping})


def roundest_scale(settings: Settings) -> str:
    """Whitening mixes the weights, and λ·Σ|w| must shrink each by itself."""
    return "standard" if settings.l1 and settings.penalty_scale != "whiten" else "whiten"
