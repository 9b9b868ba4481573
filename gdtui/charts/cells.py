"""The way in for a terminal: from a chart's name and a lab to cells and a legend."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from gdtui.charts import rows
from gdtui.charts.catalogue import CHARTS, available
from gdtui.charts.drawing.adapter import load
from gdtui.charts.drawing.canvas import Canvas, Size, Span
from gdtui.charts.drawing.legend import legend_of
from gdtui.charts.drawing.painting import backdrop_plot, paint
from gdtui.charts.kinds import landscape
from gdtui.charts.picture import ChartView
from gdtui.core.data import Values
from gdtui.lab.lab import Lab
from gdtui.lab.results.sweeps import known_sweep, sweep, usual_axis
from gdtui.text.errors import InputError
from gdtui.text.progress import Progress

__all__ = ["Picture", "draw", "guess_at", "load", "prepare", "slow_work"]

_SMALLEST = (12, 4)
_CRAMPED_BELOW = 14  # rows


class Picture(NamedTuple):
    canvas: Canvas
    legend: list[Span]  # It fits the pane's lower border.


def draw(name: str, lab: Lab, view: ChartView, size: Size) -> Picture:
    """Draw the chart, or raise an InputError that says why there is none. The lab is only read."""
    if not _fits(size):
        raise InputError("Too small to draw.")
    chart = CHARTS[name](lab, replace(view, cramped=size[1] < _CRAMPED_BELOW))
    legend, unnamed = legend_of(chart, size[0] - 2)
    return Picture(paint(chart, size, unnamed), legend)


def guess_at(lab: Lab, view: ChartView, size: Size, x: int, y: int) -> Values | None:
    """Return the parameters under a cell of the landscape, if it is between the axes."""
    if not _fits(size):
        return None
    point = backdrop_plot(landscape.describe(lab, view).backdrop, size).point_at(x, y)
    return landscape.values_at(lab, view, point) if point else None


def prepare(lab: Lab) -> None:
    """Make the passes over the rows now, so that no key has to wait for them."""
    if lab.study.fitted:
        rows.prepare(lab)


def slow_work(name: str, lab: Lab) -> Callable[[Progress], object] | None:
    """Return any long work that the chart still needs, to do before drawing has to wait for it."""
    if name != "Overfit" or name not in available(lab) or known_sweep(lab, usual_axis(lab)):
        return None
    return partial(sweep, lab, usual_axis(lab))


def _fits(size: Size) -> bool:
    return size[0] >= _SMALLEST[0] and size[1] >= _SMALLEST[1]
