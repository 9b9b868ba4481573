"""Huber's loss: r²/2 up to δ, then δ(|r| − δ/2). It needs the rows, and its optimum a search."""

from collections.abc import Iterator
from functools import cached_property, lru_cache

import numpy as np

from gdtui.core.data import Floats
from gdtui.core.losses import Loss
from gdtui.core.regression import Line
from gdtui.core.scaling import Frame
from gdtui.messages import Progress, quiet

_CACHED_ROWS = 1 << 15  # a block's errors stay in the processor's cache between passes
_SKETCH_ROWS = 1000
_MAD_OF_A_NORMAL = 0.6744897501960817
_MOST_ROUNDS = 500


class Huber(Loss):
    quadratic = False
    delta: float

    def __init__(self, white: Frame, delta: float | None, progress: Progress = quiet) -> None:
        regression = white.regression
        super().__init__(regression, "huber")
        # Working from the least-squares errors keeps their digits where y is far from zero.
        self._origin = regression.optimum.white
        self._errors = regression.errors(regression.optimum)
        self._design = regression.design(white.to_weights, progress)
        self.delta = delta or self._robust_delta()
        self._value = lru_cache(maxsize=4096)(self._value_of_bytes)
        if regression.optimum.mse:
            self.optimum = white.line(self._origin + self._search(progress))

    def of(self, line: Line) -> float:
        return self._value(line.white.tobytes()) if line.mse else 0.0

    def values(self, white: Floats) -> Floats:
        points = white.reshape(-1, white.shape[-1])
        return np.array([self._value(point.tobytes()) for point in points]).reshape(
            white.shape[:-1]
        )

    def sketch(self, white: Floats) -> Floats:
        design, errors = self._sample
        with np.errstate(all="ignore"):
            moves = (white - self.optimum.white) @ design
            # A sample's own slope at the optimum is noise; taking it off keeps the bowl in place.
            tilt = moves @ self.pull(errors) / len(errors)
            return np.maximum(self.of_errors(errors - moves) - self.of_errors(errors) + tilt, 0.0)

    def hessian(self, frame: Frame) -> Floats:
        design, errors = self._sample
        inside = design[:, abs(errors) <= self.delta]
        return np.asarray(frame.to_white.T @ (inside @ inside.T) @ frame.to_white / len(errors))

    def gradient(self, frame: Frame, point: Floats) -> Floats:
        blocks = self._blocks(frame.to_white @ point - self._origin)
        total = sum(design @ self.pull(errors) for design, errors in blocks)
        return np.asarray(total @ frame.to_white / -len(self._errors))

    def of_errors(self, errors: Floats) -> Floats:
        pull = self.pull(errors)
        return np.asarray((np.vecdot(pull, errors) - np.vecdot(pull, pull) / 2) / errors.shape[-1])

    def pull(self, errors: Floats) -> Floats:
        return errors.clip(-self.delta, self.delta)

    def _blocks(self, offset: Floats) -> Iterator[tuple[Floats, Floats]]:
        for first in range(0, len(self._errors), _CACHED_ROWS):
            design = self._design[:, first : first + _CACHED_ROWS]
            yield design, self._errors[first : first + _CACHED_ROWS] - offset @ design

    def _value_of_bytes(self, white: bytes) -> float:
        with np.errstate(all="ignore"):
            blocks = self._blocks(np.frombuffer(white) - self._origin)
            total = sum(float(self.of_errors(errors)) * len(errors) for _, errors in blocks)
        return total / len(self._errors)

    @cached_property
    def _sample(self) -> tuple[Floats, Floats]:
        rows = np.arange(len(self._errors))
        if len(rows) > _SKETCH_ROWS:
            rows = np.random.default_rng(0).choice(len(rows), _SKETCH_ROWS, replace=False)
        design = self._design[:, rows]
        return design, self._errors[rows] - (self.optimum.white - self._origin) @ design

    def _robust_delta(self) -> float:
        """1.345 robust standard deviations: 95% as efficient as least squares on normal noise."""
        rmse = self.regression.optimum.mse**0.5
        deviation = float(np.median(abs(self._errors - np.median(self._errors))))
        spread = deviation / _MAD_OF_A_NORMAL if deviation > 1e-9 * rmse else rmse
        return 1.345 * spread if rmse else 1.0

    def _search(self, progress: Progress) -> Floats:
        """Newton's method, which is exact once it knows which rows lie within δ."""
        design, errors = self._design, self._errors
        offset = np.zeros(len(design))
        for attempt in range(_MOST_ROUNDS):
            progress("Finding Huber's optimum", 1 - 0.7**attempt)
            inside = abs(errors) <= self.delta
            # Outliers keep a trace of weight, for when too few rows are inside to fix a line.
            weights = np.where(inside, 1.0, 1e-9 * self.delta / np.maximum(abs(errors), self.delta))
            step = np.linalg.lstsq((design * weights) @ design.T, design @ self.pull(errors))[0]
            move = step @ design
            step *= self._distance_downhill(errors, move)
            offset += step
            errors = self._errors - offset @ design
            if abs(step).max() <= 1e-13 * (abs(offset).max() + self.delta):
                break
        return offset

    def _distance_downhill(self, errors: Floats, move: Floats) -> float:
        """The share of a move to take: all, if that helps; else up to where the loss turns."""
        if self.of_errors(errors - move) <= self.of_errors(errors) * (1 + 1e-14):
            return 1.0
        low, high = 0.0, 1.0
        while high - low > 1e-6 * high > 1e-30:
            middle = (low + high) / 2
            falling = self.pull(errors - middle * move) @ move > 0
            low, high = (middle, high) if falling else (low, middle)
        return high
