"""Ways to get an update wrong. Each wraps the right update, and takes any number of states."""

import numpy as np

from gdtui.core.descent.optimizers import State
from gdtui.core.descent.stepper import Update
from gdtui.records import frozen_value


@frozen_value
class Sequential:
    """Each parameter's gradient is taken after those before it have moved."""

    order: tuple[int, ...]

    def __call__(self, update: Update, state: State) -> State:
        for parameter in self.order:
            moving = np.arange(len(self.order)) == parameter
            state = tuple(
                np.where(moving, *pair) for pair in zip(update(state), state, strict=True)
            )
        return state


@frozen_value
class WrongParameter:
    """target ← source − α·g, where it should be target ← target − α·g."""

    target: int
    source: int
    from_new: bool

    def __call__(self, update: Update, state: State) -> State:
        old, (new, *memory) = state[0], update(state)
        source = (new if self.from_new else old)[..., self.source]
        new[..., self.target] += source - old[..., self.target]
        return (new, *memory)


@frozen_value
class WrongGradients:
    """Each parameter makes the move that was meant for its source."""

    sources: tuple[int, ...]

    def __call__(self, update: Update, state: State) -> State:
        old, (new, *memory) = state[0], update(state)
        return (old + (new - old)[..., self.sources], *memory)


@frozen_value
class Rounded:
    """Each step goes on from the rounded values, as someone working by hand does."""

    decimals: int

    def __call__(self, update: Update, state: State) -> State:
        new, *memory = update(state)
        return (new.round(self.decimals), *memory)
