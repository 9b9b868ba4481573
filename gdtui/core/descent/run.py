"""One descent. Its settings never change; its steps are worked out as they are asked for."""

import math
from copy import copy

import numpy as np

from gdtui.core.data import Flags, Floats
from gdtui.core.descent.convergence import Convergence
from gdtui.core.descent.history import History, check_steps
from gdtui.core.descent.monitor import PATIENCE, Monitor
from gdtui.core.descent.optimizers import State
from gdtui.core.descent.rates import Rate, Rates
from gdtui.core.descent.settings import Settings
from gdtui.core.descent.stepper import Stepper
from gdtui.core.descent.theory import Theory
from gdtui.core.models.model import Point
from gdtui.core.problem import Problem
from gdtui.text.progress import Progress, quiet

_MICROSECONDS_A_GROWTH = 4000


class Run:
    """Given `rates` that change, it first works out the steps as far as their last change."""

    def __init__(
        self,
        problem: Problem,
        settings: Settings,
        rates: Rates | None = None,
        progress: Progress = quiet,
    ) -> None:
        self.problem, self.settings = problem, settings
        self.objective = problem.objective_of(settings, progress)
        self.stepper = stepper = Stepper(problem, settings)
        self.scaling = stepper.scaling
        self.start = problem.point(settings.start)
        self.convergence = Convergence(self.objective, self.scaling, self.start)
        states = stepper.first_state()[None]
        self.history = History(states, self._judge(states)[1])
        self.rates, self.overflowed = rates or Rates.constant(settings.rule), False
        self.last_rated: float = math.inf  # A formula gives no rate to go on from this step.
        check_steps(self.rates.since, self.history.most_steps)
        while self.history.last < self.rates.since and self.can_grow:
            progress("Replaying the run", self.history.last / self.rates.since)
            self._extend(min(self.rates.since - self.history.last, self._affordable))
        self._go_on_at(self.rates.rule_at(self.history.last))

    def with_rate(self, step: int, rate: Rate) -> "Run":
        """Branch off: the same run as far as that step, and on from there at another rate."""
        branch = copy(self)
        if not step:
            branch.settings = self.settings.at_rate(rate)
        branch.history = self.history.until(step)
        branch._go_on_at(rate)
        return branch

    def so_far(self) -> "Run":
        """Give a copy that grows by itself, for another thread to use while this one grows."""
        still = copy(self)
        still.history, still.monitor = self.history.so_far(), copy(self.monitor)
        still.stepper = self.stepper.twin()
        return still

    @property
    def can_grow(self) -> bool:
        return not self.overflowed and self.history.last < self.most_steps

    @property
    def most_steps(self) -> int:
        return int(min(self.history.most_steps, self.last_rated))

    @property
    def path(self) -> Floats:
        """These are the parameters after each step so far, in the scaling's coordinates."""
        return self.history.states[:, 0]

    def point(self, step: int) -> Point:
        return self.scaling.point(self.path[step]) if step else self.start

    def update(self, step: int) -> tuple[Floats, State]:
        """Work out the gradient at that step, and the state that it leads to."""
        stepper, state = self.stepper, tuple(self.history.states[step])
        knobs = stepper.knobs(self.rates.at(step))
        with np.errstate(all="ignore"):
            gradient = stepper.gradient.used(state[0], step)
            return gradient, stepper.take(state, step, knobs, lambda *_: gradient)

    def reach(self, step: int) -> int:
        """Work out the steps up to that one. Return it, or the last that can be had."""
        while self.history.last < step and self.can_grow:
            self.grow(step - self.history.last)
        return min(step, self.history.last)

    def grow(self, wanted: int = 256) -> None:
        """Work out about so many more steps, or as many as take a few milliseconds."""
        first = self.history.last + 1
        steps = min(max(wanted, self._affordable // 16), self._affordable)
        self.monitor.watch(self._extend(steps), first)

    def end(self) -> int | None:
        """Find the step at which it converges, hovers or has clearly diverged, if worked out."""
        history, monitor = self.history, self.monitor
        ends = [monitor.hovering_at, monitor.blown_up_at, None if self.can_grow else history.last]
        if not self.objective.has_optimum and history.last >= self.rates.since + PATIENCE:
            ends.append(self.rates.since + PATIENCE)
        if not self.theory.unstable:
            ends.append(history.first_converged(self.rates.since, history.last))
        return min((step for step in ends if step is not None), default=None)

    @property
    def _affordable(self) -> int:
        return 1 + int(_MICROSECONDS_A_GROWTH / self.stepper.cost)

    def _go_on_at(self, rate: Rate) -> None:
        step, states = self.history.last, self.history.states[-1:]
        self.rates, self.overflowed = self.rates.then(step, rate), False
        fault = self.rates.schedule.fault(step) if self.rates.schedule else None
        self.last_rated = fault[0] if fault else math.inf
        self.theory = Theory(self.stepper, self.convergence, self.rates, states[0])
        self.monitor = Monitor(self.stepper, self.theory, step, float(self._judge(states)[0][0]))

    def _extend(self, steps: int) -> Floats:
        """Add so many steps, or those before an overflow, and return their distances."""
        history = self.history
        states = history.room_for(min(steps, self.most_steps - history.last))
        with np.errstate(all="ignore"):
            self.stepper.fill(states, history.last, self.rates)
            distances, converged = self._judge(states[1:])
            sound = np.isfinite(self.objective.multiple * distances)
            sound &= np.isfinite(states[1:].sum(axis=(1, 2)))
        self.overflowed = not sound.all()
        kept = int(sound.argmin()) if self.overflowed else len(sound)
        history.keep(converged[:kept])
        return distances[:kept]

    def _judge(self, states: Floats) -> tuple[Floats, Flags]:
        """Measure how far each state is from the optimum, and say which have converged."""
        gaps, converged = self.convergence.judge(states[:, 0])
        if self.objective.bowl or self.settings.batch:
            return gaps, converged
        # Off a bowl, the loss can fall for a long while as the gap grows.
        rises = self.objective.sketch(self.scaling.working(states[:, 0]))
        return np.where(np.isfinite(gaps), rises, np.inf), converged
