"""Surface shows the loss as a model that turns, with the paths on it."""

from functools import partial

import numpy as np

from gdtui.charts.description import (
    STEP_DOT,
    Chart,
    Mark,
    Marker,
    Path,
    Points,
    Series,
    Solid,
    Track,
)
from gdtui.charts.kinds.bowl import WireBowl
from gdtui.charts.kinds.framing import window_and_paths, window_on
from gdtui.charts.kinds.terrain import Terrain
from gdtui.charts.kinds.window import is_bowl
from gdtui.charts.picture import ChartView, follows_one_run, runners, series_of, shown_entries
from gdtui.lab.lab import Lab


def describe(lab: Lab, view: ChartView) -> Chart:
    (window, paths), shown = window_and_paths(lab, view), shown_entries(lab)
    shape: WireBowl | Terrain
    if is_bowl(lab.objective):
        # A diverging racer would shrink the others to a dot, so only the active one is followed.
        pairs = zip(lab.runs, paths, strict=True)
        followed = [path for run, path in pairs if run is lab.run or not run.theory.unstable]
        shape = WireBowl(window_on(lab, view), followed, view.angle)
    else:
        shape = Terrain(window, view.angle, view.fine)
    # The zigzags of a whole race would bury the wires, so only the active run is joined up.
    marks: list[Mark] = [
        Path(*shape.seen(path), series)
        if run is lab.run
        else Points(*shape.seen(path), Series(series.ink, STEP_DOT))
        for (run, _, series), path in zip(runners(lab), paths, strict=True)
        if run is lab.run or not follows_one_run(lab, view)
    ]
    x, y = shape.seen(window.places([entry.point for entry in shown]))
    marks += map(Marker, x.tolist(), y.tolist(), map(series_of, shown))
    backdrop = shape.window.kept(shape.key, shape.backdrop)
    remarks = (Series("dim", "‹›", "turn"), *window.remarks)
    solid = partial(_solid, lab, view)
    return Chart(backdrop, marks, [series_of(entry) for entry in shown], remarks, solid)


def _solid(lab: Lab, view: ChartView) -> Solid:
    """With shading a sheet shows any shape, so a bowl needs no model of its own."""
    window, paths = window_and_paths(lab, view)
    sheet = Terrain(window, view.angle, view.fine)
    trails = [
        (path, Series(runner.series.ink)) for path, runner in zip(paths, runners(lab), strict=True)
    ]
    trails += [(window.places([entry.point]), series_of(entry)) for entry in shown_entries(lab)]
    tracks = [Track(np.array([*places, sheet.heights(places)]), who) for places, who in trails]
    return Solid((window.axis(0), window.axis(1), sheet.z_axis), sheet.mesh, tracks, sheet.degrees)
