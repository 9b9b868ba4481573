"""Fit for a classifier with several x: the two classes, and what divides them."""

import numpy as np

from gdtui.charts import rows
from gdtui.charts.axes import around, finite_range, round_above
from gdtui.charts.curves import traced, zero_line
from gdtui.charts.description import Backdrop, Chart, Line, Mark, Points, Series
from gdtui.charts.memo import remembered
from gdtui.charts.picture import ChartView, follows_one_run, series_of, shown_entries
from gdtui.core.data import Floats
from gdtui.core.models.model import Point
from gdtui.lab.lab import Lab
from gdtui.lab.results.classes import class_names
from gdtui.lab.results.comparison import Entry, selected_entry
from gdtui.text.errors import InputError

_GRID, _FINE_GRID = (33, 25), (201, 151)
_CROWD = 200  # More points than this go beneath the lines.
_INKS = ("warn", "data")
_MARKERS, _HELD_OUT_MARKERS = "✕●", "+○"


def boundaries(lab: Lab, view: ChartView) -> Chart:
    """Show two x, with a line for each model where it finds both classes as likely."""
    points = [
        mark
        for part, markers in _parts(lab)
        for mark in _by_class(lab, part, part.x[-2], part.x[-1], markers)
    ]
    crowded = len(rows.data_of(lab)) > _CROWD
    backdrop = remembered(
        lab.study,
        "classes",
        lambda: Backdrop(
            rows.x_axis(lab, -2), rows.x_axis(lab, -1), tuple(points if crowded else ())
        ),
    )
    sizes = _FINE_GRID if view.fine else _GRID
    x, y = np.meshgrid(
        np.linspace(*backdrop.x[:2], sizes[0]), np.linspace(*backdrop.y[:2], sizes[1])
    )

    def boundary(point: Point) -> Floats:
        return remembered(
            point,
            ("boundary", view.fine),
            lambda: zero_line(x, y, rows.model_values(lab, point, rows.features_of(lab, x, y))),
        )

    marks: list[Mark] = [] if crowded else list(points)
    lines = []
    for entry in shown_entries(lab, follows_one_run(lab, view)):
        (across, up), series = boundary(entry.point), _stroke(entry)
        if across.size:
            marks.append(Line(across, up, series))
        lines.append(series if across.size else series._replace(label=f"{series.label}: no line"))
    keys = [mark.series for mark in points]
    return Chart(backdrop, marks, list(keys[:2]), (*lines, *keys[2:], *_sample_remarks(lab)))


def along_the_logit(lab: Lab, view: ChartView) -> Chart:
    """Whatever the x are, the selected model puts each row somewhere along one S-curve."""
    if not (entry := selected_entry(lab)):
        raise InputError("Make a guess, and this chart shows how it sorts the rows.")
    points = [
        mark
        for part, markers in _parts(lab)
        for mark in _by_class(
            lab, part, rows.model_values(lab, entry.point, part.x), part.y, markers
        )
    ]
    farthest = max(map(abs, finite_range(np.concatenate([mark.x for mark in points]))))
    reach = round_above(max(farthest, 4))
    x_axis = around(-reach, reach, "logit", 0.02)
    y_axis, series = rows.y_axis(lab), _stroke(entry)
    curve = Line(*traced(lab.loss.response, x_axis, y_axis, view.fine), series)
    keys = [mark.series for mark in points]
    return Chart(
        Backdrop(x_axis, y_axis),
        [curve, *points],
        list(keys[:2]),
        (series, *keys[2:], *_sample_remarks(lab)),
    )


def _stroke(entry: Entry) -> Series:
    """A line has no marker here, so its key is a stretch of it."""
    return series_of(entry)._replace(marker="⠒⠒")


def _parts(lab: Lab) -> list[tuple[rows.Rows, str]]:
    fitted, test = rows.fair_sample(lab, rows.data_of(lab)), rows.held_out(lab)
    return [(fitted, _MARKERS), *([(test, _HELD_OUT_MARKERS)] if test else [])]


def _sample_remarks(lab: Lab) -> list[Series]:
    shown, whole = len(_parts(lab)[0][0].y), len(rows.data_of(lab))
    return [Series("dim", "", f"{shown:,} of {whole:,} rows")] if shown < whole else []


def _by_class(lab: Lab, part: rows.Rows, x: Floats, y: Floats, markers: str) -> list[Points]:
    suffix = "" if markers == _MARKERS else ", held out"
    looks = zip(_INKS, markers, class_names(lab) or (), strict=True)
    return [
        Points(x[part.y == which], y[part.y == which], Series(ink, marker, name + suffix))
        for which, (ink, marker, name) in enumerate(looks)
    ]
