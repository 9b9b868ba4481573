"""Slice shows the loss along one parameter: the point, its tangent, and where the step lands."""

import numpy as np

from gdtui.charts.axes import Axis, around, finite_range, widened
from gdtui.charts.curves import broken_at_poles
from gdtui.charts.description import Backdrop, Chart, Line, Mark, Marker, Series
from gdtui.charts.kinds.framing import window_on
from gdtui.charts.kinds.window import Window, excess_at, is_bowl
from gdtui.charts.picture import ChartView, loss_name, runners
from gdtui.core.data import Floats
from gdtui.lab.lab import Lab
from gdtui.text.numbers import number

_POINTS_ON_A_BOWL, _POINTS, _FINE_POINTS = 33, 97, 601


def describe(lab: Lab, view: ChartView) -> Chart:
    run, step, series = runners(lab)[lab.active]
    window = window_on(lab, view, run.scaling)
    along, least = window.pair[0], lab.objective.least
    point, (gradient, (landing, *_)) = run.path[step], run.update(step)
    marked = np.array([point[along], landing[along]])
    x_axis = _holding(window.axis(0), marked)
    count = _FINE_POINTS if view.fine else _POINTS_ON_A_BOWL if is_bowl(lab.objective) else _POINTS
    x = np.append(np.linspace(x_axis.low, x_axis.high, count), marked)
    points = np.tile(point, (len(x), 1))
    points[:, along] = x
    with np.errstate(all="ignore"):
        heights = least + excess_at(lab, run, points)
        ends = point[along] + np.array([-0.25, 0.25]) * (x_axis.high - x_axis.low)
        tangent = heights[-2] + gradient[along] * (ends - point[along])
    if lab.objective.optimum.kind == "none":
        low, high = finite_range(heights)
    else:
        low, high = window.kept(("slice", x_axis), lambda: _still_range(lab, window, x[:count]))
    y_axis = around(*widened(low, high, heights[-2:]), loss_name(lab.objective), 0.04)
    y_axis = y_axis._replace(elastic=True)
    if len(point) > 1:
        others = f"with {window.axis(1).name}" if len(point) == 2 else "others"
        x_axis = x_axis._replace(name=f"{x_axis.name}, {others} fixed")
    now, following = series._replace(label="now"), Series(series.ink, "✕", "next")
    marks: list[Mark] = [
        Line(*broken_at_poles(x[:count], heights[:count], y_axis), Series("dim")),
        Line(ends, tangent, Series(series.ink)),
        Marker(x[-2], heights[-2], now),
        Marker(x[-1], heights[-1], following),
    ]
    slope = Series(series.ink, "⠒⠒", f"slope {number(gradient[along], 4)}")
    return Chart(Backdrop(x_axis, y_axis), marks, [now, following, slope], window.remarks)


def _still_range(lab: Lab, window: Window, x: Floats) -> tuple[float, float]:
    """The slice through the optimum sets the range, since that one holds still."""
    losses = window.losses(np.array([x, np.full_like(x, window.place(window.anchor)[1])]))
    # A wall or a pole would flatten all the rest.
    cut = 0.0 if is_bowl(lab.objective) else 0.1
    low, high = 0.0 if lab.study.has_rows else lab.objective.least, finite_range(losses, cut)[1]
    return low, high + 0.3 * (high - low)


def _holding(axis: Axis, values: Floats) -> Axis:
    """Widen the axis about its middle, twofold at a time, for a run that climbs out."""
    middle, half = (axis.low + axis.high) / 2, (axis.high - axis.low) / 2
    with np.errstate(all="ignore"):
        needed = np.fmax.reduce(abs(values - middle) / half, initial=1)
        half *= 2 ** np.ceil(np.log2(needed))
        return around(middle - half, middle + half, axis.name, 0) if needed > 1 else axis
