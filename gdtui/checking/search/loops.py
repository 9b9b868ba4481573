"""Someone's descent loop: the true one, or one that differs from it in some known ways."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from gdtui.checking.search.slips import Rounded
from gdtui.core.data import Floats, Indices
from gdtui.core.descent.gradients import GradientAt
from gdtui.core.descent.optimizers import State
from gdtui.core.descent.rates import RateRule
from gdtui.core.descent.settings import Settings
from gdtui.core.descent.stepper import Slip, Stepper
from gdtui.core.models.model import Rows, Scaling
from gdtui.core.objective import Objective
from gdtui.core.problem import Problem
from gdtui.records import frozen
from gdtui.text.progress import quiet

_KEPT_WALKS = 6


@dataclass
class Effort:
    """Roughly, the microseconds spent replaying. Counted, so that a slow machine finds the same."""

    spent: float = 0.0
    limit: float = 0.0
    gave_up: bool = False  # A fit was left undone, as too costly.

    def allow(self, more: float) -> None:
        self.limit = self.spent + more

    @property
    def is_used_up(self) -> bool:
        return self.spent > self.limit


class Change(NamedTuple):
    """One way in which a loop is not the true one."""

    cause: str
    sentence: str
    make: Callable[["Loop"], "Loop"]
    is_option: bool = False  # gdtui can run that loop too.
    cost: float = 2.0  # The rarer it is, the more.


@frozen
class Loop:
    """It takes any start and any rate, even a negative one, and goes on after it overflows."""

    problem: Problem
    settings: Settings
    schedule: RateRule | None = None  # The rate changes in proportion to this.
    slip: Slip | None = None
    rows_an_update: int | None = None  # Then a step is a pass over the rows, in their order.
    extra_mse: float = 0.0  # which its own way of working out the loss adds
    changes: tuple[Change, ...] = ()
    effort: Effort = field(default_factory=Effort)

    @cached_property
    def stepper(self) -> Stepper:
        return Stepper(self.problem, self.settings, self.slip)

    @property
    def scaling(self) -> Scaling:
        return self.stepper.scaling

    @property
    def objective(self) -> Objective:
        return self.stepper.objective

    @cached_property
    def rows(self) -> Rows:
        return self.problem.model.rows(self.scaling, quiet)

    @cached_property
    def is_affine(self) -> bool:
        """Whether every step is θ ← Mθ + c with the same M and c, as on a bowl under any slip."""
        steady = not (self.schedule or self.settings.batch or isinstance(self.slip, Rounded))
        return bool(steady and self.objective.bowl and self.stepper.optimizer.stable_below)

    @property
    def forgets(self) -> bool:
        """Whether a step depends on the parameters alone, so that any row can serve as a start."""
        return not (self.stepper.optimizer.memory or self.schedule or self.settings.batch)

    @property
    def jumps(self) -> bool:
        """Whether a replay can leap over steps. A quotient's rounding needs each one taken."""
        return self.is_affine and self.settings.gradient == "exact"

    @cached_property
    def step_cost(self) -> float:
        updates = len(self._gradients) * (len(self.settings.start) if self.slip else 1)
        return updates * (15 if self.rows_an_update else max(self.stepper.cost, 12))

    def changed(self, **settings: Any) -> "Loop":
        return replace(self, settings=replace(self.settings, **settings))

    def paths(self, starts: Floats, rates: Floats, steps: Indices) -> Floats:
        """Replay several starts and rates at once, as (trials, steps, parameters)."""
        if not self.is_affine:
            return np.array([self.walk(*trial, steps) for trial in zip(starts, rates, strict=True)])
        size, matrices = starts.shape[1], self._matrices(rates)
        states = np.zeros((len(starts), 1, matrices.shape[1]))
        states[:, 0, :size], states[:, 0, -1] = starts, 1
        bulk = 1 + matrices.size / 1000
        self.effort.spent += 200 + bulk * (self.step_cost + len(steps) / 4 + 60)
        return np.asarray(_after(states, matrices, steps)[..., :size])

    def walk(self, start: Floats, rate: Floats, steps: Indices) -> Floats:
        """Take every step, and give the points after each of those numbers of them."""
        state: State = (start, *(np.zeros_like(start) for _ in self.stepper.optimizer.memory))
        # Each way to read a log asks for the same walk, so the latest few are kept.
        key = start.tobytes() + rate.tobytes()
        state, points = self._walks.pop(key, (state, start[None]))
        if (done := len(points) - 1) < steps[-1]:
            points = np.vstack([points, np.full((steps[-1] - done, len(start)), np.nan)])
            for step in range(done, steps[-1]):
                if step % 64 == 0 and np.isnan(state[0]).all():
                    break
                state = self._advance(state, step, rate, self._gradients)
                points[step + 1] = state[0]
                self.effort.spent += self.step_cost
        self._walks[key] = state, points
        if len(self._walks) > _KEPT_WALKS:
            del self._walks[next(iter(self._walks))]
        self.effort.spent += 30
        return np.asarray(points[steps])

    @cached_property
    def _walks(self) -> dict[bytes, tuple[State, Floats]]:
        return {}

    def _advance(self, state: State, step: int, rate: Floats, parts: list[GradientAt]) -> State:
        if self.schedule:
            rate = rate * self.schedule.at(step) / self.schedule.at(0)
        for gradient in parts:
            state = self.stepper.take(state, step, self.stepper.knobs(rate), gradient)
        return state

    @cached_property
    def _gradients(self) -> list[GradientAt]:
        """There is one for each update of a step."""
        if not (size := self.rows_an_update):
            return [self.stepper.gradient.used]
        firsts = range(0, len(self.rows.y), size)
        return [self._gradient_on(self.rows.part(slice(at, at + size))) for at in firsts]

    def _gradient_on(self, rows: Rows) -> GradientAt:
        loss = self.objective.loss
        divisor = loss.divisor(len(rows.y))
        if not self.objective.bowl:
            return lambda point, _: rows.total_gradient(loss, point) / divisor
        jacobian = rows.linearise(np.zeros(len(self.settings.start)))[1].T / divisor
        return lambda points, _: loss.slope(rows.predict(points), rows.y) @ jacobian

    @cached_property
    def _affine_gradients(self) -> list[GradientAt]:
        """These take many points at once, and are free of a quotient's rounding."""
        if self.rows_an_update:
            return self._gradients
        hessian = self.objective.hessian(self.scaling)
        at_zero = self.objective.gradient(self.scaling, np.zeros(len(hessian)))
        if self.settings.gradient == "forward":
            at_zero = at_zero + self.settings.h * hessian.diagonal() / 2
        return [lambda points, _: points @ hessian + at_zero]

    def _matrices(self, rates: Floats) -> Floats:
        """Find each rate's M, such that the next [state, 1] is [state, 1]·M, by taking a step."""
        parts = 1 + len(self.stepper.optimizer.memory)
        size = parts * rates.shape[1]
        # Probes that are far from zero keep the digits that taking away zero's step would lose.
        reach = 2.0**100
        probes = np.broadcast_to(reach * np.eye(size + 1, size), (len(rates), size + 1, size))
        state = tuple(np.split(probes, parts, axis=-1))
        after = np.concatenate(self._advance(state, 0, rates[:, None], self._affine_gradients), -1)
        matrices = np.zeros((len(rates), size + 1, size + 1))
        matrices[:, :-1, :-1] = (after[:, :-1] - after[:, -1:]) / reach
        matrices[:, -1, :-1], matrices[:, -1, -1] = after[:, -1], 1
        return matrices


def _after(states: Floats, matrices: Floats, steps: Indices) -> Floats:
    """Any number of steps is half as many double steps, and perhaps one more."""
    if not steps[-1]:
        return states.repeat(len(steps), axis=1)
    halves, squares = steps >> 1, matrices @ matrices
    if len(steps) > 256:
        is_new = np.diff(halves, prepend=-1) > 0
        even = _after(states, squares, halves[is_new]).take(is_new.cumsum() - 1, axis=1)
    else:
        even = _after(states, squares, halves)
    return np.asarray(np.where((steps & 1)[:, None], even @ matrices, even))


@frozen
class Trial:
    """A loop with its numbers filled in, in the units of its scale."""

    loop: Loop
    start: Floats
    rate: Floats
    origin: int = 0  # the step at which it is at `start`
    start_is_fitted: bool = False

    def points(self, steps: Indices) -> Floats:
        steps = np.maximum(steps - self.origin, 0)
        if self.loop.jumps:
            return np.asarray(self.loop.paths(self.start[None], self.rate[None], steps)[0])
        return self.loop.walk(self.start, self.rate, steps)

    def nudged(self, share: float) -> "Trial":
        """Make the same trial but for a rounding error, to show how far such an error grows."""
        uneven = share * np.cos(np.arange(len(self.start)))
        return replace(self, start=self.start * (1 + uneven), rate=self.rate * (1 + share))
