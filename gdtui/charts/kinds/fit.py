"""Fit shows the data with each line through it or, with several x, predicted against actual."""

import numpy as np

from gdtui.charts import rows
from gdtui.charts.axes import around
from gdtui.charts.curves import traced
from gdtui.charts.description import Backdrop, Chart, ErrorBars, Line, Mark, Points, Series, Sticks
from gdtui.charts.kinds import classes
from gdtui.charts.memo import remembered
from gdtui.charts.picture import (
    DATA,
    HELD_OUT,
    ChartView,
    follows_one_run,
    other_guesses,
    series_of,
    shown_entries,
)
from gdtui.core.data import Floats
from gdtui.core.models.model import Point
from gdtui.lab.lab import Lab
from gdtui.lab.results.comparison import selected_entry

_OTHER_GUESSES = 3


def describe(lab: Lab, view: ChartView) -> Chart:
    if len(rows.data_of(lab).x) == 1:
        return _lines(lab, view)
    if not lab.loss.classifies:
        return _predicted_against_actual(lab)
    return (classes.boundaries if rows.has_two_x(lab) else classes.along_the_logit)(lab, view)


def _lines(lab: Lab, view: ChartView) -> Chart:
    backdrop = remembered(lab.study, ("fit", lab.loss.classifies), lambda: _data_backdrop(lab))
    data, selected = rows.binned(lab), selected_entry(lab)
    shown = shown_entries(lab, follows_one_run(lab, view))

    def curve(point: Point) -> tuple[Floats, Floats]:
        def trace() -> tuple[Floats, Floats]:
            return traced(
                lambda x: rows.predict(lab, point, [x]), backdrop.x, backdrop.y, view.fine
            )

        return remembered(point, (backdrop.x, backdrop.y, view.fine), trace)

    marks: list[Mark] = []
    if data.weights is None:
        marks.append(Points(data.x[0], data.y, DATA))
        if selected and len(lab.runs) < 2 and data.sigma is None:
            predicted = rows.predict(lab, selected.point, data.x)
            marks.append(Sticks(data.x[0], data.y, predicted, series_of(selected).ink))
    test = rows.held_out(lab)
    if test and test.weights is None:
        marks.append(Points(test.x[0], test.y, HELD_OUT))
    if data.sigma is not None:
        marks.append(ErrorBars(data.x[0], data.y, data.sigma))
    for entry in other_guesses(lab)[:_OTHER_GUESSES]:
        marks.append(Line(*curve(entry.point), Series("other-guess"), minor=True))
    marks += [Line(*curve(entry.point), series_of(entry), tagged=True) for entry in shown]
    data_key = DATA if data.weights is None else DATA._replace(ink="dim")
    remarks = (HELD_OUT, data_key) if test else (data_key,)
    return Chart(backdrop, marks, [series_of(entry) for entry in shown], remarks)


def _data_backdrop(lab: Lab) -> Backdrop:
    """A cloud of points goes here, beneath the lines. A few points go above them."""
    data, cloud = rows.binned(lab), []
    if data.weights is not None:
        cloud.append(Points(data.x[0], data.y, Series("dim"), data.weights))
    if (test := rows.held_out(lab)) and test.weights is not None:
        cloud.append(Points(test.x[0], test.y, HELD_OUT, test.weights))
    y_axis = rows.y_axis(lab)
    if not lab.loss.classifies:  # Lines run on past the last row, and the axis's name goes on top.
        y_axis = y_axis._replace(high=y_axis.at(1.08), elastic=True)
    return Backdrop(rows.x_axis(lab, 0), y_axis, tuple(cloud), margin=True)


def _predicted_against_actual(lab: Lab) -> Chart:
    """Each line is a cloud of points here, and a race's would bury one another: show one run."""
    data, selected = rows.sampled(lab), selected_entry(lab)
    shown = shown_entries(lab, one_run=True)
    marks: list[Mark] = []
    for entry in shown:
        predicted, series = rows.predict(lab, entry.point, data.x), series_of(entry)
        marks.append(Points(data.y, predicted, series, data.weights))
        if entry is selected and len(lab.runs) < 2:
            marks.append(Sticks(data.y, predicted, data.y, series.ink))
    backdrop = remembered(lab.study, "fit", lambda: _diagonal_backdrop(lab))
    legend = [series_of(entry) for entry in shown]
    if selected and (test := rows.held_out(lab)):
        predicted = rows.predict(lab, selected.point, test.x)
        marks.append(Points(test.y, predicted, HELD_OUT, test.weights))
        legend.append(HELD_OUT)
    return Chart(backdrop, marks, list(legend), (Series("dim", "⡠⠊", "no error"),))


def _diagonal_backdrop(lab: Lab) -> Backdrop:
    y = rows.y_axis(lab)
    x = around(*rows.y_ends(lab), f"actual {y.name}")._replace(date_origin=y.date_origin)
    ends = np.array([x.low, x.high])
    diagonal = Line(ends, ends, Series("dim"))
    return Backdrop(x, y._replace(name="predicted", elastic=True), (diagonal,))
