"""Paints a chart's marks in layers, so that none of them wipes out another."""

import math
from collections.abc import Container, Sequence
from itertools import takewhile

import numpy as np

from gdtui.charts.description import (
    STEP_DOT,
    Arrow,
    Backdrop,
    Chart,
    Contours,
    ErrorBars,
    Label,
    Level,
    Line,
    Mark,
    Marker,
    Path,
    Points,
    Samples,
    Series,
    Sticks,
)
from gdtui.charts.drawing import adapter, captions, fills
from gdtui.charts.drawing.adapter import Glyphs, Place
from gdtui.charts.drawing.canvas import Canvas, Size
from gdtui.charts.drawing.clipping import inside
from gdtui.charts.drawing.plot import Plot, empty_plot
from gdtui.charts.memo import remembered
from gdtui.core.data import Floats

_ROOMY = 12  # From so many rows on, minor lines are drawn and arrows are longer.
_ARROWHEADS = ">↘↓↙<↖↑↗"
_CELLS_A_SAMPLE = 8


def paint(chart: Chart, size: Size, unnamed: Sequence[Series] = ()) -> Canvas:
    plot = backdrop_plot(chart.backdrop, size).copy()
    marks = _paint_marks(plot, chart.marks)
    captions.write_tags(plot, marks)
    captions.write_captions(plot, marks)
    captions.write_key(plot, unnamed)
    return plot.canvas


def backdrop_plot(backdrop: Backdrop, size: Size) -> Plot:
    """Return the backdrop, painted. It is shared, so paint only on a copy."""

    def painted() -> Plot:
        plot = empty.copy()
        _paint_marks(plot, backdrop.marks)
        return plot

    empty = empty_plot(size, backdrop.x, backdrop.y, backdrop.margin)
    return remembered(backdrop, size, painted) if backdrop.marks else empty


def _paint_marks(plot: Plot, given: Sequence[Mark]) -> list[Mark]:
    """Paint from the bottom layer up. Return the marks, with each level turned into its line."""
    marks: list[Mark] = [_across(plot, mark) if isinstance(mark, Level) else mark for mark in given]
    lines, points = [], []
    for mark in marks:
        match mark:
            case Contours():
                fills.fill(plot, mark)
            case Sticks():
                plot.stamp(_uprights(plot, mark.x, mark.y, mark.to_y, "┊"), mark.ink)
            case ErrorBars(x, y, sigma):
                plot.stamp(_uprights(plot, x, y - sigma, y + sigma, "│"), "dim")
            case Line(minor=True):
                if plot.rows >= _ROOMY:
                    plot.stamp(_line(plot, mark), mark.series.ink)
            case Line() | Path():
                lines.append((_line(plot, mark), mark.series.ink))
            case Points():
                points.append((_points(plot, mark), mark.series.ink))
    _take_turns(plot, lines)
    _take_turns(plot, points)
    markers = _placed(plot, [mark for mark in marks if isinstance(mark, Marker)])
    for mark in marks:
        match mark:
            case Samples():
                _samples(plot, mark)
            case Arrow():
                _arrow(plot, mark, markers)
            case Label():
                ((column, row),) = plot.places(plot.shares(mark.x, mark.y))
                plot.canvas.write(plot.left + column, row, mark.text)
    for place, (glyph, ink) in markers.items():
        plot.stamp({place: glyph}, ink)
    return marks


def _across(plot: Plot, level: Level) -> Line:
    ends = np.array([plot.x.low, plot.x.high], float)
    return Line(ends, np.full(2, level.y), level.series, tagged=bool(level.series.marker))


def _take_turns(plot: Plot, layers: list[tuple[Glyphs, str]]) -> None:
    """A cell has one ink, so series that run together take turns at it. Lines keep all their dots.

    The turn goes by a cell's place alone, so a step elsewhere does not change it.
    """
    claims: dict[Place, list[tuple[Glyphs, str]]] = {}
    for layer in layers:
        for place in layer[0]:
            claims.setdefault(place, []).append(layer)
    for place, rivals in claims.items():
        (column, row), (glyphs, ink) = place, rivals[0]
        glyph = glyphs[place]
        if len(rivals) > 1:
            # A step's dot says more than a stretch of line does.
            rivals = [each for each in rivals if each[0][place] == STEP_DOT] or rivals
            upright = (column, row - 1) in glyphs and (column - 1, row) not in glyphs
            turn = column + row if upright else column
            glyphs, ink = rivals[turn % len(rivals)]
            glyph = glyphs[place]
            if adapter.is_dots(glyph):
                for other, _ in rivals:
                    glyph = chr(ord(glyph) | ord(other[place]))
        plot.canvas.stamp(plot.left + column, row, glyph, ink)


def _line(plot: Plot, line: Line | Path) -> Glyphs:
    shares = plot.shares(line.x, line.y)
    glyphs = adapter.line(shares, plot.area, grows=isinstance(line, Path))
    if isinstance(line, Path) and line.dotted:
        return glyphs | dict.fromkeys(plot.places(shares[:, inside(shares)]), STEP_DOT)
    return glyphs


def _points(plot: Plot, points: Points) -> Glyphs:
    shares = plot.shares(points.x, points.y)
    if points.weights is None:
        return adapter.points(shares, plot.area, points.series.marker)
    return fills.cloud(shares, points.weights, plot.area)


def _uprights(plot: Plot, x: Floats, y: Floats, to_y: Floats, glyph: str) -> Glyphs:
    # Error bars are part of the data, so they may stand closer together.
    if len(x) > (plot.columns // 2 if glyph == "┊" else plot.columns):
        return {}
    begins, ends = plot.shares(x, y), plot.shares(x, to_y)
    seen = (inside(begins) | inside(ends)) & ~np.isnan(begins[1] + ends[1])
    pairs = zip(plot.places(begins[:, seen]), plot.places(ends[:, seen]), strict=True)
    return {
        (column, row): glyph
        for (column, first), (_, last) in pairs
        for row in range(min(first, last), max(first, last) + 1)
    }


def _samples(plot: Plot, samples: Samples) -> None:
    # More than a few would bury the contours.
    most = max(plot.columns * plot.rows // _CELLS_A_SAMPLE, 12)
    places = plot.places(plot.shares(samples.x[:most], samples.y[:most]))
    bands = fills.bands_of(samples.values[:most], samples.scale)
    for (column, row), band in zip(places, bands, strict=True):
        plot.canvas.lay(plot.left + column, row, [("●", f"{samples.scale.ramp}{band}", "chip")])


def _arrow(plot: Plot, arrow: Arrow, taken: Container[Place]) -> None:
    tail = plot.shares(arrow.x, arrow.y)
    # Lengths are in columns, and a row is as long as two.
    across = arrow.dx / (plot.x.high - plot.x.low) * plot.columns
    down = -arrow.dy / (plot.y.high - plot.y.low) * 2 * plot.rows
    if not (inside(tail)[0] and 0 < math.hypot(across, down) < math.inf):
        return
    angle = math.atan2(down, across)
    way = np.array([[math.cos(angle) / plot.columns], [math.sin(angle) / (2 * plot.rows)]])
    length = min(max(math.hypot(across, down), 2.4), 7 if plot.rows >= _ROOMY else 4)
    # From the middle of its cell, the arrow moves only when its marker does.
    tail = (adapter.whole(tail, plot.area) + 0.5) / np.array(plot.area)[:, None]
    stretch = tail + way * np.arange(0, length + 0.01, 0.2)
    own, *places = plot.places(stretch)
    # It stops short of any marker in its way.
    clear = list(takewhile(lambda place: place == own or place not in taken, places))
    if clear and clear[-1] != own:
        plot.stamp(adapter.line(stretch[:, [0, len(clear)]], plot.area), arrow.ink)
        plot.stamp({clear[-1]: _ARROWHEADS[round(8 * angle / math.tau) % 8]}, arrow.ink)


def _placed(plot: Plot, markers: list[Marker]) -> dict[Place, tuple[str, str]]:
    """Return each marker's glyph and ink. One whose cell is taken goes in a free one beside it."""
    shares = plot.shares([each.x for each in markers], [each.y for each in markers])
    placed: dict[Place, tuple[str, str]] = {}
    first_x: dict[Place, float] = {}
    for marker, place, (x, y) in zip(markers, plot.places(shares), shares.T.tolist(), strict=True):
        if math.isnan(x) or math.isnan(y):
            continue
        way = 1 if x > first_x.setdefault(place, x) else -1
        near = ((place[0] + way * dx, place[1] + dy) for dy in (0, -1, 1) for dx in (0, 1, -1))
        if free := next((each for each in near if plot.holds(each) and each not in placed), None):
            side = captions.side_of(x, y)
            placed[free] = (side.arrow if side else marker.series.marker, marker.series.ink)
    return placed
