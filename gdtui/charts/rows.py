"""All that the charts ask about the data: its axes, predictions, and many rows reduced to few."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from gdtui.charts.axes import Axis, around
from gdtui.charts.memo import remembered
from gdtui.core.data import Data, Floats
from gdtui.core.models.model import Point
from gdtui.formula import parse
from gdtui.lab.data.features import Feature, products
from gdtui.lab.lab import Lab
from gdtui.lab.results.classes import class_names

_FEW = 60  # Up to so many rows, each gets a marker of its own.
_GRID = (640, 200)  # This is finer than any terminal's cells.
_BLOCK = 1 << 16
_SAMPLED, _OUTLIERS = 1500, 100


class Rows(NamedTuple):
    x: list[Floats]
    y: Floats
    weights: Floats | None  # Each stands for so many rows. A few rows, all there, have none.
    sigma: Floats | None = None


def data_of(lab: Lab) -> Data:
    return lab.model.data


def model_values(lab: Lab, point: Point, x: Sequence[Floats]) -> Floats:
    with np.errstate(all="ignore"):
        return lab.model.predict(point, x)


def predict(lab: Lab, point: Point, x: Sequence[Floats]) -> Floats:
    """Return y or, for a classifier, the probability of a 1."""
    return lab.loss.response(model_values(lab, point, x))


def has_two_x(lab: Lab) -> bool:
    """Say whether the last two of the model's x decide any others, which are their products."""
    variables = lab.study.design.x
    are_amounts = len(variables) == 2 and not any(each.categories for each in variables)
    return are_amounts or len(data_of(lab).x) == 2


def features_of(lab: Lab, across: Floats, up: Floats) -> list[Floats]:
    """Return all the model's x, from the two that decide them."""
    if len(data_of(lab).x) == 2:
        return [across, up]
    cells = {"u": across.ravel(), "v": up.ravel()}
    features = products([Feature(name, parse(name)) for name in cells], lab.study.degree)
    return [feature.of(cells).reshape(across.shape) for feature in features]


def x_range(lab: Lab, column: int) -> tuple[float, float]:
    return lab.model.data.x_ranges[column]


def y_range(lab: Lab) -> tuple[float, float]:
    return (0.0, 1.0) if lab.loss.classifies else lab.model.data.y_range


def y_ends(lab: Lab) -> tuple[float, float]:
    """Return the least and the greatest y, counting any rows held out."""
    ends = [*y_range(lab)]
    if (test := lab.study.dataset.test) is not None and not lab.loss.classifies:
        ends += test.y_range
    return min(ends), max(ends)


def x_axis(lab: Lab, column: int) -> Axis:
    name, ends = data_of(lab).x_names[column], [*x_range(lab, column)]
    if (test := lab.study.dataset.test) is not None:
        ends += test.x_ranges[column]
    return around(min(ends), max(ends), name)._replace(date_origin=date_origin(lab, name))


def y_axis(lab: Lab) -> Axis:
    """Return an axis for y. It reaches zero where that is near, since descent starts there."""
    name, (low, high) = data_of(lab).y_name, y_ends(lab)
    if classes := class_names(lab):
        # Every row is at the top or the bottom, so the axis's name needs room beyond them.
        return around(low, high, f"P({name}={classes[1]})", 0.16)
    if (sigma := sampled(lab).sigma) is not None:
        # One wide bar must not shrink all the rest.
        bar = min(float(np.median(sigma)), high - low)
        low, high = low - bar, high + bar
    near = (high - low) / 2
    axis = around(0 if 0 < low < near else low, 0 if -near < high < 0 else high, name)
    return axis._replace(date_origin=date_origin(lab, name))


def date_origin(lab: Lab, name: str) -> float | None:
    """Return the day, counted from 1970, that is 0 in a column of dates; None in any other."""
    origin = lab.study.origins.get(name)
    return origin if isinstance(origin, float) else None


def binned(lab: Lab) -> Rows:
    """Return every row of data with one x, counted on a fine grid so that not one is lost."""
    if len(data_of(lab)) <= _SAMPLED:
        return sampled(lab)
    return _as_targets(lab, remembered(lab.study, "binned", lambda: _bin(lab)))


def sampled(lab: Lab) -> Rows:
    """Return whole rows, for points that move: the extremes, a random sample, the worst fitted."""
    return _as_targets(lab, remembered(lab.study, "sampled", lambda: _sample(lab)))


def held_out(lab: Lab) -> Rows | None:
    """Return the test rows, or a sample of many."""
    test = lab.study.dataset.test
    return None if test is None else fair_sample(lab, test)


def fair_sample(lab: Lab, data: Data) -> Rows:
    """Return the rows or, of many, some chosen by chance alone."""
    part = data
    if len(data) > _SAMPLED:
        part = remembered(data, "fair sample", lambda: data.part(data.sample(_SAMPLED)))
    weights = np.ones(len(part)) if len(part) > _FEW else None
    return _as_targets(lab, Rows([x[:] for x in part.x], part.y, weights, part.sigma))


def prepare(lab: Lab) -> None:
    if not lab.study.has_rows:
        return
    sampled(lab)
    if len(data_of(lab).x) == 1:
        binned(lab)


def _as_targets(lab: Lab, rows: Rows) -> Rows:
    return rows._replace(y=lab.loss.target(rows.y))


def _bin(lab: Lab) -> Rows:
    data, ranges = data_of(lab), (x_range(lab, 0), data_of(lab).y_range)
    widths = [
        (high - low) / (bins - 1) or 1 for (low, high), bins in zip(ranges, _GRID, strict=True)
    ]
    counts = np.zeros(_GRID[0] * _GRID[1])
    for first in range(0, len(data), _BLOCK):
        across, up = (
            ((column[first : first + _BLOCK] - low) / width + 0.5).astype(np.intp)
            for column, (low, _), width in zip((data.x[0], data.y), ranges, widths, strict=True)
        )
        counts += np.bincount(across * _GRID[1] + up, minlength=len(counts))
    filled = np.flatnonzero(counts)
    x, y = (
        low + place * width
        for place, (low, _), width in zip(divmod(filled, _GRID[1]), ranges, widths, strict=True)
    )
    return Rows([x], y, counts[filled])


def _sample(lab: Lab) -> Rows:
    data = data_of(lab)
    if len(data) <= _SAMPLED:
        weights = np.ones(len(data)) if len(data) > _FEW else None
        return Rows([x[:] for x in data.x], data.y, weights, data.sigma)
    candidates, misses = [], []
    for first in range(0, len(data), _BLOCK):
        block = slice(first, first + _BLOCK)
        miss = abs(
            data.y[block] - model_values(lab, lab.model.least_squares, [x[block] for x in data.x])
        )
        worst = np.argpartition(miss, -min(_OUTLIERS, len(miss)))[-_OUTLIERS:]
        candidates.append(first + worst)
        misses.append(miss[worst])
    outliers = np.concatenate(candidates)[np.argsort(np.concatenate(misses))[-_OUTLIERS:]]
    columns = (column[:] for column in (*data.x, data.y))
    extremes = [end for column in columns for end in (column.argmin(), column.argmax())]
    chance = np.random.default_rng(0).integers(len(data), size=_SAMPLED)
    chosen = np.concatenate([extremes, chance, outliers])
    weights = np.ones(len(chosen))
    weights[len(extremes) : -len(outliers)] = len(data) / _SAMPLED
    part = data.part(chosen)
    return Rows([x[:] for x in part.x], part.y, weights, part.sigma)
