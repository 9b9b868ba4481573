"""Residuals shows the selected line's errors against its predictions."""

import numpy as np

from gdtui.charts import rows
from gdtui.charts.axes import FARTHEST, Axis, around, round_above
from gdtui.charts.description import Backdrop, Chart, Level, Mark, Points, Series, Sticks
from gdtui.charts.picture import DATA, ChartView, series_of
from gdtui.core.data import Floats
from gdtui.lab.lab import Lab
from gdtui.lab.results.comparison import selected_entry
from gdtui.text.errors import InputError


def describe(lab: Lab, view: ChartView) -> Chart:
    entry = selected_entry(lab)
    if not entry:
        raise InputError("Make a guess, and this chart shows its errors.")
    data, series = rows.sampled(lab), series_of(entry)._replace(marker=DATA.marker)
    predicted = rows.predict(lab, entry.point, data.x).clip(-FARTHEST, FARTHEST)
    errors, name = data.y - predicted, "error"
    if data.sigma is not None:
        errors, name = errors / data.sigma, "error in sigmas"
    rounding = 1e-12 * max(map(abs, rows.y_range(lab)))
    largest = np.fmax.reduce(abs(errors), initial=rounding)
    limit = round_above(largest)
    if largest < 0.75 * limit:  # A stop between the round ones keeps the chart well filled.
        limit *= 0.75
    y_axis = around(-limit, limit, name)._replace(elastic=True)
    marks: list[Mark] = [
        Level(0, Series("dim")),
        Sticks(predicted, errors, np.zeros_like(errors), series.ink),
        Points(predicted, errors, series, data.weights),
    ]
    return Chart(Backdrop(_x_axis(lab, predicted), y_axis), marks, [series])


def _x_axis(lab: Lab, predicted: Floats) -> Axis:
    """The axis is where the predictions are heading, unless that is hidden. It grows in jumps."""
    axis = y_axis = rows.y_axis(lab)
    if lab.runs and lab.objective.optimum.kind != "none":
        final = rows.predict(lab, lab.objective.optimum, rows.sampled(lab).x)
        axis = around(final.min(), final.max(), margin=0.15)
    overhang = np.fmax.reduce(np.maximum(predicted - axis.high, axis.low - predicted), initial=0)
    if overhang:
        more = round_above(max(overhang, (axis.high - axis.low) / 10))
        axis = around(axis.low - more, axis.high + more, margin=0)
    return axis._replace(name="predicted", date_origin=y_axis.date_origin)
