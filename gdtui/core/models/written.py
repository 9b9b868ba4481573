"""What models share when the user has written them as a formula."""

import math
from collections.abc import Sequence
from functools import cached_property

import numpy as np

from gdtui.core.data import Data, Flags, Numbers, XValues
from gdtui.core.models.model import Model, Point
from gdtui.formula import Formula, derivative, parameters, pasteable, readable, substitute
from gdtui.records import frozen_value


@frozen_value
class Writing:
    formula: Formula
    variables: tuple[str, ...]  # its name for each x of the data
    shown: Formula  # the same, with what `x` stands for written out

    @cached_property
    def parameters(self) -> tuple[str, ...]:
        return parameters(self.formula, self.variables)

    def columns(self, x: Sequence[XValues]) -> dict[str, Numbers]:
        return dict(zip(self.variables, map(np.asarray, x), strict=True))

    def values(self, point: Point) -> dict[str, float]:
        return dict(zip(self.parameters, point.values.tolist(), strict=True))

    def derivatives(self) -> list[str]:
        return [f"∂/∂{name} = {readable(derivative(self.shown, name))}" for name in self.parameters]


class WrittenModel(Model):
    def __init__(self, data: Data, writing: Writing) -> None:
        self.data, self.writing, self.names = data, writing, writing.parameters
        self.shape = pasteable(writing.formula)

    @cached_property
    def terms(self) -> tuple[str, ...]:  # type: ignore[override]
        return tuple(readable(derivative(self.writing.shown, name)) for name in self.names)

    @property
    def intercepts(self) -> Flags:
        return np.array([not derivative(self.writing.formula, name).uses for name in self.names])

    @cached_property
    def formula(self) -> str:
        return f"{self.data.y_name} = {readable(self.writing.shown)}"

    def equations(self, point: Point) -> list[str]:
        if not all(map(math.isfinite, point.values)):
            return [self.formula]
        return [f"{self.data.y_name} = {readable(self.writing.shown, self.writing.values(point))}"]

    def pasteable(self, point: Point) -> str:
        filled = substitute(self.writing.shown, self.writing.values(point))
        return f"{self.data.y_name} = {pasteable(filled)}"

    def r_squared(self, point: Point) -> float | None:
        if self.variance <= 1e-28 * self.mean_square or not math.isfinite(point.mse):
            return None
        return 1 - point.mse / self.variance
