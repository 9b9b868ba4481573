"""Every state of a run, in one growing array."""

from copy import copy

import numpy as np

from gdtui.core.data import Flags, Floats
from gdtui.text.errors import InputError
from gdtui.text.words import count

MAX_STEPS = 10_000_000
MAX_BYTES = 10**9


def check_steps(steps: int, most: int) -> None:
    if steps > most:
        raise InputError(
            f"{count(steps, 'step')} is past the limit of {most:,}: "
            "a run may hold 10 million steps or 1 GB of history."
        )


class History:
    """Row k is the state after k steps, and whether it has converged."""

    def __init__(self, states: Floats, converged: Flags) -> None:
        self._states, self._converged = states.copy(), converged.copy()
        self.last = len(states) - 1
        self.most_steps = min(MAX_STEPS, MAX_BYTES // states[0].nbytes)

    @property
    def states(self) -> Floats:
        return self._states[: self.last + 1]

    @property
    def converged(self) -> Flags:
        return self._converged[: self.last + 1]

    def room_for(self, steps: int) -> Floats:
        """Return the last state, followed by rows to fill with the next ones."""
        needed = self.last + steps + 1
        if needed > len(self._states):
            size = min(max(needed, 2 * len(self._states)), self.most_steps + 1)
            states, converged = np.empty((size, *self._states.shape[1:])), np.empty(size, bool)
            states[: self.last + 1], converged[: self.last + 1] = self.states, self.converged
            self._states, self._converged = states, converged
        return self._states[self.last : needed]

    def keep(self, converged: Flags) -> None:
        """Take in as many of the rows just filled as have been judged."""
        self._converged[self.last + 1 :][: len(converged)] = converged
        self.last += len(converged)

    def so_far(self) -> "History":
        """Share the rows but not the room after them, so that each can grow by itself."""
        twin = copy(self)
        twin._states, twin._converged = self.states, self.converged
        return twin

    def until(self, step: int) -> "History":
        return History(self._states[: step + 1], self._converged[: step + 1])

    def first_converged(self, first: int, last: int) -> int | None:
        window = self.converged[first : last + 1]
        return first + int(window.argmax()) if window.any() else None
