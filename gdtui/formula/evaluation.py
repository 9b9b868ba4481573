"""A formula's values and derivatives on columns, for one point or many."""

import math
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from gdtui.formula.algebra import Factors
from gdtui.formula.calculus import derivative
from gdtui.formula.program import Floats, Program, Rows, evaluate_parts
from gdtui.formula.tree import ONE, ZERO, Formula

BLOCK = 16_384
"""So many rows at a time keep a formula's parts in the processor's cache."""


def blocks(rows: int) -> Iterator[slice]:
    return (slice(start, start + BLOCK) for start in range(0, rows, BLOCK))


class Undefined(NamedTuple):
    """The innermost part that is not finite, in the first such row, counted from 0."""

    part: Formula
    row: int
    too_large: bool


class Evaluator:
    """A formula bound to its columns.

    `points` has shape (..., parameters). `rows` picks some of the rows. A formula with no columns
    at all has one row. What is not defined comes out as NaN or inf, with no warning.
    """

    def __init__(
        self, formula: Formula, parameters: Sequence[str], columns: Mapping[str, ArrayLike]
    ) -> None:
        self.formula, self.parameters = formula, tuple(parameters)
        self.columns = {
            name: np.ascontiguousarray(columns[name], dtype=np.float64)
            for name in sorted(formula.uses.difference(parameters))
        }
        self.rows = next((np.size(columns[name]) for name in self.columns or columns), 1)

    @cached_property
    def slopes(self) -> tuple[Formula, ...]:
        """The derivative in each parameter."""
        return tuple(derivative(self.formula, name) for name in self.parameters)

    @cached_property
    def _value(self) -> Program:
        return Program([self.formula], self.parameters, self.columns)

    @cached_property
    def _gradient(self) -> Program:
        return Program([self.formula], self.parameters, self.columns, self.slopes)

    @cached_property
    def _curvatures(self) -> tuple[list[tuple[int, int]], Program]:
        found = {
            (i, j): second
            for i, slope in enumerate(self.slopes)
            for j, name in enumerate(self.parameters[: i + 1])
            if (second := derivative(slope, name)) is not ZERO
        }
        program = Program([self.formula], self.parameters, self.columns, list(found.values()))
        return list(found), program

    def value(self, points: ArrayLike, rows: Rows = None) -> Floats:
        """The formula's values, of shape (..., rows)."""
        return self._table(self._value, 1, points, rows)[..., 0, :]

    def value_and_jacobian(self, points: ArrayLike, rows: Rows = None) -> tuple[Floats, Floats]:
        """The values (..., rows) and their derivatives (..., rows, parameters)."""
        table = self.value_and_slopes(points, rows)
        return table[..., 0, :], table[..., 1:, :].swapaxes(-1, -2)

    def value_and_slopes(self, points: ArrayLike, rows: Rows = None) -> Floats:
        """The same as one new array (..., 1 + parameters, rows), with the values first."""
        return self._table(self._gradient, 1 + len(self.parameters), points, rows)

    def hessian(
        self, points: ArrayLike, weights: Floats | None = None, rows: Rows = None
    ) -> Floats:
        """The second derivatives (..., parameters, parameters), summed over the weighted rows."""
        pairs, program = self._curvatures
        points = np.asarray(points, dtype=np.float64)
        total = np.zeros((*points.shape, len(self.parameters)))
        for where, chosen, size in self._pieces(points, rows):
            table = np.empty((*points.shape[:-1], 1 + len(pairs), size))
            with np.errstate(all="ignore"):
                program.fill(table, points, chosen)
                sums = table.sum(axis=-1) if weights is None else table @ weights[where]
                for index, (i, j) in enumerate(pairs, 1):
                    total[..., i, j] = total[..., j, i] = total[..., i, j] + sums[..., index]
        return total

    def undefined(self, point: ArrayLike) -> Undefined | None:
        """Why the formula is not finite at a point, or None if it is finite in every row."""
        failed = ~np.isfinite(self.value(point))
        if not failed.any():
            return None
        row = int(failed.argmax())
        values = dict(zip(self.parameters, np.asarray(point, dtype=np.float64), strict=True))
        values |= {name: column[row] for name, column in self.columns.items()}
        found = evaluate_parts([self.formula], values)
        part = self.formula
        while inner := [operand for operand in part.operands if not np.isfinite(found[operand])]:
            part = next((operand for operand in inner if np.isnan(found[operand])), inner[0])
        at_zero = any(found[operand] == 0 for operand in part.operands)
        return Undefined(part, row, bool(np.isinf(found[part])) and not at_zero)

    def _pieces(self, points: Floats, rows: Rows) -> Iterator[tuple[slice, Rows, int]]:
        """For each block: its place among the chosen rows, the rows themselves, and how many."""
        count = self._count(rows)
        if isinstance(rows, slice):
            if count <= BLOCK:
                yield slice(None), rows, count
                return
            rows = np.arange(*rows.indices(self.rows))
        step = max(BLOCK // max(math.prod(points.shape[:-1]), 1), 512)
        for start in range(0, count, step):
            where = slice(start, start + step)
            yield where, where if rows is None else rows[where], min(step, count - start)

    def _count(self, rows: Rows) -> int:
        if rows is None:
            return self.rows
        return len(range(self.rows)[rows] if isinstance(rows, slice) else rows)

    def _table(self, program: Program, outputs: int, points: ArrayLike, rows: Rows) -> Floats:
        points = np.asarray(points, dtype=np.float64)
        table = np.empty((*points.shape[:-1], outputs, self._count(rows)))
        with np.errstate(all="ignore"):
            for where, chosen, _ in self._pieces(points, rows):
                program.fill(table[..., where], points, chosen)
        return table


def evaluate(formula: Formula, columns: Mapping[str, ArrayLike]) -> Floats:
    """The values of a formula whose names are all columns."""
    return Evaluator(formula, (), columns).value(())


class SumOfSquares:
    """It gives the gradient of Σ weight·(formula − y)², as quickly as a step needs it."""

    def __init__(self, model: Evaluator, y: Floats, weights: Floats | None = None) -> None:
        self._y, self._weights = np.ascontiguousarray(y, dtype=np.float64), weights
        # A slope's factors that are the same in every row multiply its sum, not each row.
        split = [_split(slope, model.columns) for slope in model.slopes]
        slopes = [factor for pair in split for factor in pair]
        self._program = Program([model.formula], model.parameters, model.columns, slopes)
        self._varies = [(j, 2 * j + 1, rest is not ONE) for j, (_, rest) in enumerate(split)]
        self._ones = np.ones(min(len(y), BLOCK))

    def gradient(self, point: Floats, rows: Rows = None, limits: bool = False) -> Floats:
        """Work it out at one point of floats. The caller silences numpy's warnings."""
        if rows is None and len(self._y) > BLOCK:
            return np.asarray(sum(self.gradient(point, block) for block in blocks(len(self._y))))
        results = self._program.run(point.flat, rows, limits)
        pull = results[0] - (self._y if rows is None else self._y[rows])
        if self._weights is not None:
            pull *= self._weights if rows is None else self._weights[rows]
        ones = self._ones if len(pull) == len(self._ones) else np.ones(len(pull))
        gradient, total = np.empty(len(point)), 0.0
        for place, index, varies in self._varies:
            gradient[place] = slope = results[index] * pull.dot(
                results[index + 1] if varies else ones
            )
            total += slope
        if not limits and math.isnan(total):
            return self.gradient(point, rows, limits=True)
        return gradient


def _split(slope: Formula, columns: Mapping[str, Floats]) -> tuple[Formula, Formula]:
    """Twice a slope, as the product of a factor without columns and a factor with them."""
    whole = Factors().include(slope)
    same, varying = Factors(2 * whole.above, whole.below), Factors()
    for base, power in whole.powers.items():
        (same if base.uses.isdisjoint(columns) else varying).powers[base] = power
    return same.formula(), varying.formula()
