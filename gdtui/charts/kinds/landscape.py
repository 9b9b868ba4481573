"""Landscape shows contours of the loss over two parameters, with the paths and the guesses."""

import math

import numpy as np

from gdtui.charts.axes import tidied
from gdtui.charts.description import (
    BANDS,
    NO_VALUE,
    STEP_DOT,
    Arrow,
    Backdrop,
    Chart,
    ColourScale,
    Contours,
    Mark,
    Marker,
    Path,
    Points,
    Series,
)
from gdtui.charts.kinds.framing import window_and_paths
from gdtui.charts.kinds.window import Window, is_bowl
from gdtui.charts.picture import (
    ChartView,
    follows_one_run,
    loss_name,
    other_guesses,
    runners,
    series_of,
    shown_entries,
)
from gdtui.core.data import Floats, Values
from gdtui.lab.lab import Lab

_DECADES = 2.7  # The bands span so much of the excess loss.
_AREAS = np.linspace(0, 1, BANDS + 1) ** 1.8  # Or else these shares of the area lie below them.
_ARRIVED = 0.03  # Within this share of the window's reach, an arrow would only hide the optimum.
_DOWNHILL = Series("strong", "→", "downhill")
_OTHER_MINIMUM = Series("optimum", "○", "other minimum")


def describe(lab: Lab, view: ChartView) -> Chart:
    (window, paths), shown = window_and_paths(lab, view), shown_entries(lab)
    backdrop = window.kept(("landscape", view.fine), lambda: _backdrop(window, view.fine))
    marks: list[Mark] = []
    for (run, step, series), path in zip(runners(lab), paths, strict=True):
        if run is lab.run or not follows_one_run(lab, view):
            marks.append(Path(path[0], path[1], series))
        if run is lab.run and not _has_arrived(window, path[:, -1:]):
            dx, dy = window.downhill(path[:, -1], run, step).tolist()
            marks.append(Arrow(path[0, -1], path[1, -1], dx, dy, _DOWNHILL.ink))
    if others := other_guesses(lab):
        x, y = window.places([entry.point for entry in others])
        marks.append(Points(x, y, Series("other-guess", series_of(others[0]).marker)))
    for entry in shown:
        across, up = window.place(entry.point).tolist()
        marks.append(Marker(across, up, series_of(entry)))
    contours, *minima = backdrop.marks
    assert isinstance(contours, Contours)
    remarks = [Series(runners(lab)[lab.active].series.ink, STEP_DOT, "a step"), *window.remarks]
    # In a terminal the legend holds still, which saves sending it again.
    if not view.fine or any(isinstance(mark, Arrow) for mark in marks):
        remarks.insert(0, _DOWNHILL)
    if np.isnan(contours.heights).any():
        remarks.insert(0, Series("dim", NO_VALUE, "no value"))
    if minima:
        remarks.insert(0, _OTHER_MINIMUM)
    return Chart(backdrop, marks, [contours.scale, *map(series_of, shown)], tuple(remarks))


def values_at(lab: Lab, view: ChartView, point: tuple[float, float]) -> Values:
    """Return the parameters at a point of the chart, to about the digits that a click can give."""
    window, _ = window_and_paths(lab, view)
    spans = [axis.high - axis.low for axis in (window.axis(0), window.axis(1))]
    digits = [2 - math.floor(math.log10(span)) for span in spans]
    return window.values_at(np.array(list(map(round, point, digits))))


def _has_arrived(window: Window, place: Floats) -> bool:
    if window.objective.optimum.kind == "none":
        return False
    minima = np.column_stack([window.place(window.anchor), window.other_minima])
    with np.errstate(all="ignore"):
        gaps = abs(window.offsets(minima) - window.offsets(place)).max(axis=0)
    return bool(gaps.min() <= _ARRIVED * window.reach)


def _backdrop(window: Window, fine: bool) -> Backdrop:
    losses = window.losses_on_grid(fine)
    edges = _edges(window, losses)
    edges[1:-1] = tidied(edges)[1:-1]
    scale = ColourScale(loss_name(window.objective), "band", edges)
    marks: list[Mark] = [Contours(losses, scale)]
    minima = window.other_minima
    minima = minima[:, (abs(window.offsets(minima)) < window.reach).all(axis=0)]
    # With more parameters they lie off this plane, where no contour would bear them out.
    if minima.size and len(window.scaling.gram) == 2:
        marks.append(Points(minima[0], minima[1], _OTHER_MINIMUM))
    x_axis = window.axis(0)
    x_axis = x_axis._replace(name=window.qualified(x_axis.name))
    return Backdrop(x_axis, window.axis(1), tuple(marks))


def _edges(window: Window, losses: Floats) -> Floats:
    """A bowl's bands are even in the logarithm. Going by area suits any shape, with poles too."""
    least, finite = window.objective.least, losses[np.isfinite(losses)]
    if is_bowl(window.objective) or not finite.size:
        top = float(finite.max(initial=least)) - least or 1e-300
        return np.asarray(least + np.append(0, top * np.logspace(-_DECADES, 0, BANDS)))
    if window.objective.optimum.kind == "none":
        return np.quantile(finite, np.linspace(0, 1, BANDS + 1))
    return np.asarray(np.quantile(np.append(finite, least), _AREAS))
