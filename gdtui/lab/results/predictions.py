"""Predicting y at an x that is typed as the file writes it: a number, a date or a category."""

import csv
import unicodedata
from collections.abc import Sequence
from contextlib import suppress

import numpy as np

from gdtui.core.data import Floats
from gdtui.core.distributions import t_quantile
from gdtui.lab.data.dataset import from_origin
from gdtui.lab.data.edits import typed_value
from gdtui.lab.data.study import Study
from gdtui.lab.lab import Lab
from gdtui.records import frozen_value
from gdtui.tables.table import Column
from gdtui.text.errors import InputError
from gdtui.text.words import count, listed, plain


@frozen_value
class Prediction:
    x: tuple[float | str, ...]  # a number for each column of numbers, and else the cell as typed
    y: float | None  # by the optimum
    descent: float | None  # by the active run, at its step
    interval: tuple[float, float] | None = None  # which holds 95% of new rows at that x


def x_columns(study: Study) -> list[Column]:
    return [study.sheet.table.columns[place] for place in study.choice.x]


def cells_of(study: Study, typed: str) -> tuple[str, ...]:
    """Split what was typed into a cell for each x column, and check each."""
    if not study.has_rows:
        raise InputError("predict: a bare function has no x. A guess gives its value.")
    columns, text = x_columns(study), plain(typed).strip()
    # A lone date or category may hold a comma. Among several, it takes quotes.
    cells = [text]
    if len(columns) > 1 or columns[0].kind == "number":
        text = text.replace("，", ",")
        text = text[1:-1] if text[:1] + text[-1:] in ("()", "[]") else text
        with suppress(csv.Error):
            cells = [cell.strip() for cell in next(csv.reader([text], skipinitialspace=True))]
    try:
        _values(study, tuple(cells))
    except InputError as error:
        raise InputError(f"predict: {error.problem}") from None
    return tuple(cells)


def predictions_of(lab: Lab) -> tuple[Prediction, ...]:
    made = []
    for cells, values in _readable(lab):
        cells_read = zip(x_columns(lab.study), cells, values, strict=True)
        x = tuple(value if column.kind == "number" else cell for column, cell, value in cells_read)
        made.append(_predicted(lab, x, values) if lab.runs else Prediction(x, None, None))
    return tuple(made)


def far_predictions(lab: Lab) -> list[str]:
    """Note each x that lies further outside the data than the data is wide."""
    notes = []
    for cells, values in _readable(lab):
        ranges = zip(features_at(lab.study, values), lab.model.data.x_ranges, strict=True)
        if any(not 2 * low - high <= x[0] <= 2 * high - low for x, (low, high) in ranges):
            notes.append(f"The prediction at {listed(cells)} is far outside the data.")
    return notes


def _readable(lab: Lab) -> list[tuple[tuple[str, ...], list[float]]]:
    """Leave aside any that an edit has made meaningless, such as of a category that is gone."""
    found = []
    for cells in lab.predictions:
        with suppress(InputError):
            found.append((cells, _values(lab.study, cells)))
    return found


def _predicted(lab: Lab, typed: tuple[float | str, ...], values: list[float]) -> Prediction:
    model, optimum, x = lab.model, lab.objective.optimum, features_at(lab.study, values)
    now = float(lab.loss.response(model.predict(lab.run.point(lab.step), x))[0])
    if optimum.kind == "none":
        return Prediction(typed, None, now)
    best = float(lab.loss.response(model.predict(optimum, x))[0])
    # With error bars, the noise of a new row is not known.
    if optimum.standard_errors is None or model.data.sigma is not None or lab.loss.classifies:
        return Prediction(typed, best, now)
    noise = optimum.mse * len(model.data) / model.freedom
    reach = t_quantile(0.975, model.freedom) * (noise * (1 + float(model.leverage(x)[0]))) ** 0.5
    return Prediction(typed, best, now, (best - reach, best + reach))


def features_at(study: Study, values: Sequence[float | Floats]) -> list[Floats]:
    """Turn a value, or an array of them, for each x column into the model's x."""
    cells = {
        column.name: from_origin(column, np.atleast_1d(np.asarray(each, float)), study.origins)
        for column, each in zip(x_columns(study), values, strict=True)
    }
    return [feature.of(cells) for feature in study.dataset.features]


def _values(study: Study, cells: tuple[str, ...]) -> list[float]:
    columns = x_columns(study)
    if len(cells) != len(columns):
        raise InputError(
            f"{listed(cells)} has {count(len(cells), 'value')}, but the model needs "
            f"{len(columns)}: {listed(column.name for column in columns)}."
        )
    return [cell_value(study, column, cell) for column, cell in zip(columns, cells, strict=True)]


def values_in(study: Study, column: Column, given: Column) -> Floats:
    """Restate another column's cells as values of that x column."""
    if given.kind == "text":
        known = np.array([*(cell_value(study, column, level) for level in given.levels), np.nan])
        return known[np.nan_to_num(given.values, nan=-1).astype(np.intp)]
    if given.kind != column.kind:
        raise InputError(f"{column.name} needs a {column.kind}, but was given a {given.kind}.")
    return given.values


def cell_value(study: Study, column: Column, cell: str) -> float:
    if column.kind != "text":
        return typed_value(column, cell)
    levels = (pair for feature in study.dataset.features for pair in feature.levels)
    known = list(
        dict.fromkeys(column.levels[level] for name, level in levels if name == column.name)
    )
    if (baseline := study.origins.get(column.name)) in set(column.levels) - set(known):
        known.insert(0, str(baseline))
    alike = [level for level in known if _folded(level) == _folded(cell)]
    if cell not in known and len(alike) != 1:
        raise InputError(f"{column.name} has no value {cell!r}. Its values are: {listed(known)}.")
    return column.levels.index(cell if cell in known else alike[0])


def _folded(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold()
