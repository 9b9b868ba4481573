"""Which rows each step of a mini-batch descent takes."""

import numpy as np

from gdtui.core.data import Floats, Indices
from gdtui.core.losses.loss import Loss
from gdtui.core.models.model import Rows

_GATHERED_ROWS = 1 << 13


class Batches:
    """Epoch e takes the rows in the order of RandomState([seed, e]).permutation.

    NumPy promises that this generator's stream will never change, so a saved lab replays the same.
    """

    def __init__(self, rows: Rows, loss: Loss, size: int, seed: int, shuffle: bool) -> None:
        self.size, self.seed, self._shuffle, self._loss = size, seed, shuffle, loss
        self.per_epoch = -(-len(rows.y) // size)
        self._rows = rows
        self._random = np.random.RandomState(seed)
        self._epoch, self._order = -1, np.empty(0, np.intp)
        self._gathered_steps = range(0)

    def places(self, step: int, steps: int = 1) -> Indices:
        """List the rows of so many steps from this one, as far as its epoch goes."""
        epoch, place = divmod(step, self.per_epoch)
        if not self._shuffle:
            return np.arange(place * self.size, min((place + steps) * self.size, len(self._rows.y)))
        if epoch != self._epoch:
            self._random.seed([self.seed, epoch])
            self._epoch, self._order = epoch, self._random.permutation(len(self._rows.y))
        return self._order[place * self.size : (place + steps) * self.size]

    def batch(self, step: int) -> Rows:
        first = self._gather(step) * self.size
        return self._gathered.part(slice(first, first + self.size))

    def gradient(self, point: Floats, step: int) -> Floats:
        """Differentiate that step's own loss."""
        place = self._gather(step)
        return self._gradient(point, place)

    def _gather(self, step: int) -> int:
        """Fetch the rows of the steps around that one, and give its place among them."""
        if step not in self._gathered_steps:
            # A step is always in the same company, so that it always rounds the same way.
            steps = 1 + _GATHERED_ROWS // self.size
            first = step - step % self.per_epoch % steps
            places = self.places(first, steps)
            self._gathered = self._rows.shuffled(places)
            with np.errstate(all="ignore"):
                self._gradient = self._gathered.batch_gradient_for(self._loss, self.size)
            self._gathered_steps = range(first, first - (-len(places) // self.size))
        return step - self._gathered_steps.start
