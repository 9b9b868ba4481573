"""Taking a step. The run, the worked update, the forecast and `check` all come through here."""

from collections.abc import Callable
from copy import copy
from functools import cached_property
from itertools import pairwise
from typing import TYPE_CHECKING

import numpy as np

from gdtui.core.data import Floats, Values
from gdtui.core.descent.gradients import Gradient, GradientAt
from gdtui.core.descent.optimizers import OPTIMIZERS, Knobs, State
from gdtui.core.descent.rates import RateRule
from gdtui.core.descent.settings import Settings
from gdtui.core.penalty import shrunk
from gdtui.core.problem import Problem

if TYPE_CHECKING:
    from gdtui.core.descent.ground import Ground

Update = Callable[[State], State]
Slip = Callable[[Update, State], State]
"""Makes a wrong update out of the right one, as someone's own loop may."""


class Stepper:
    """It holds no position: each method takes a state, and the step that the state is at."""

    def __init__(self, problem: Problem, settings: Settings, slip: Slip | None = None) -> None:
        self.settings, self._slip = settings, slip
        self.objective = problem.objective_of(settings)
        self.scaling = self.objective.scaling(settings.scale)
        self.optimizer = OPTIMIZERS[settings.optimizer]
        self._gain = self.optimizer.gain if settings.l1 and self.objective.penalty else None

    @cached_property
    def gradient(self) -> Gradient:
        return Gradient(self.objective, self.scaling, self.settings)

    def twin(self) -> "Stepper":
        """Give one that keeps its own place in the batches."""
        twin = copy(self)
        vars(twin).pop("gradient", None)
        return twin

    @property
    def is_linear(self) -> bool:
        """Whether a step at a given rate is always the same matrix."""
        exact = self.settings.gradient == "exact" and not self.settings.batch
        return bool(self.objective.bowl and exact and self.optimizer.stable_below)

    @cached_property
    def cost(self) -> float:
        """Estimate a step's microseconds, well enough to size work that does not block a key."""
        settings, size = self.settings, len(self.settings.start)
        if self.is_linear and not settings.schedule:
            return 2 + (size * (1 + len(self.optimizer.memory))) ** 2 / 2000 + size / 10
        passes = {"exact": 1, "forward": size + 1, "central": 2 * size}[settings.gradient]
        overhead = (11.0 if settings.gradient == "exact" else 21.0) + 4 * len(self.optimizer.memory)
        if settings.batch:
            overhead += settings.batch * (25 / len(self.objective.model.data) + 0.03)  # to shuffle
        if self.optimizer.guided:
            # A search for a level slope takes longest where the slope only jumps.
            jumps = self.objective.loss.has_corner and settings.optimizer == "line-search"
            passes += 1 if self.objective.bowl else 250 if jumps else 25
            overhead += 60
        if not self.objective.bowl:
            overhead += 8 * passes
        rows = settings.batch or self.objective.rows_read
        per_row = size + 2 if self.objective.model.is_linear else 3 * size + 6
        return overhead + passes * (size * size + rows * per_row) / 1000

    def first_state(self) -> Floats:
        """Give the start and an empty memory, as (1 + memories, parameters)."""
        state = np.zeros((1 + len(self.optimizer.memory), len(self.settings.start)))
        state[0] = self.scaling.locate(self.settings.start)
        return state

    def take(self, state: State, step: int, knobs: Knobs, gradient: GradientAt) -> State:
        """Take one step from that state."""
        if not self._slip and not self._gain:
            return self.optimizer.update(knobs, step + 1, gradient(state[0], step), *state)
        return self._take_with_more(state, step, knobs, gradient)

    def _take_with_more(self, state: State, step: int, knobs: Knobs, gradient: GradientAt) -> State:
        def update(state: State) -> State:
            moved = self.optimizer.update(knobs, step + 1, gradient(state[0], step), *state)
            if self._gain and (amounts := self.shrinkage(moved, step, knobs)) is not None:
                return shrunk(moved[0], amounts), *moved[1:]
            return moved

        return self._slip(update, state) if self._slip else update(state)

    def shrinkage(self, moved: State, step: int, knobs: Knobs) -> Floats | None:
        """Say how far λ·Σ|w| takes each parameter toward 0, after the move from that step."""
        if not self._gain or not (pull := self.gradient.pull):
            return None
        return self._gain(knobs, step + 1, *moved[1:]) * pull.costs * self.gradient.share(step)

    def knobs(self, rate: Values | Floats) -> Knobs:
        return Knobs(np.array(rate), *self._constants, self._ground)

    @cached_property
    def _constants(self) -> tuple[float, float, float, float]:
        settings, optimizer = self.settings, self.optimizer
        decay = (optimizer.decay or 0) if settings.decay is None else settings.decay
        epsilon = settings.epsilon or optimizer.epsilon or 0
        # Rounding makes 1 − 0.99 the 0.01 that it is on paper.
        return settings.momentum, decay, round(1 - decay, 15), epsilon

    def _ground(self) -> "Ground":
        from gdtui.core.descent.ground import Ground

        return Ground(self.objective, self.scaling)

    def matrix(self, rate: Values, hessian: Floats, gradient_at_zero: Floats) -> Floats:
        """Find M such that, on that bowl, a linear optimiser's next [state, 1] is [state, 1]·M."""
        parts = 1 + len(self.optimizer.memory)
        units = np.identity(parts * len(hessian) + 1)
        offset = np.zeros((len(units), len(hessian)))
        offset[-1] = gradient_at_zero
        state = tuple(np.hsplit(units[:, :-1], parts))
        after = self.take(state, 0, self.knobs(rate), lambda theta, _: theta @ hessian + offset)
        return np.hstack([*after, units[:, -1:]])

    def own_matrix(self, rate: Values) -> Floats:
        """Find that matrix for this objective, if the step `is_linear`."""
        at_zero = self.objective.gradient(self.scaling, np.zeros(len(rate)))
        return self.matrix(rate, self.objective.hessian(self.scaling), at_zero)

    def fill(self, states: Floats, first: int, rule: RateRule) -> None:
        """Work out each row of `states` from the one before. Its first row is at step `first`."""
        done = 0
        while done < len(states) - 1:
            step = first + done
            until = rule.constant_until(step)
            steps = 1 if until is None else int(min(until - step, len(states) - 1 - done))
            stretch = states[done : done + steps + 1]
            if until is not None and self.is_linear and not self._slip:
                self._multiply(stretch, rule.at(step))
            else:
                self._walk(stretch, step, rule.at(step))
            done += steps

    def _multiply(self, states: Floats, rate: Values) -> None:
        """This is three times as quick as walking."""
        whole = self.own_matrix(rate)
        matrix, constant = np.ascontiguousarray(whole[:-1, :-1].T), whole[-1, :-1].copy()
        for before, after in pairwise(states.reshape(len(states), -1)):
            matrix.dot(before, after)
            after += constant

    def _walk(self, states: Floats, first: int, rate: Values) -> None:
        knobs, gradient, state = self.knobs(rate), self.gradient.used, tuple(states[0])
        later: list[Floats] = []
        for step in range(first, first + len(states) - 1):
            state = self.take(state, step, knobs, gradient)
            later += state
        states[1:] = np.concatenate(later).reshape(states[1:].shape)
