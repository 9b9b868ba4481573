"""Writes the words on a chart: the lines' tags, the name of y, and what is off the chart."""

import math
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
from rich.cells import cell_len

from gdtui.charts.description import NO_VALUE, Line, Mark, Marker, Points, Series
from gdtui.charts.drawing.adapter import is_dots
from gdtui.charts.drawing.canvas import clipped, to_left
from gdtui.charts.drawing.clipping import clip, inside
from gdtui.charts.drawing.plot import NAMES_FROM, Plot
from gdtui.core.data import Floats


class Side(NamedTuple):
    arrow: str
    words: str


_ABOVE, _BELOW = Side("↑", "above"), Side("↓", "below")
_LEFT, _RIGHT = Side("<", "left of"), Side(">", "right of")
_NOWHERE = Side("", "off")


class _Absence(NamedTuple):
    series: Series
    side: Side
    partly: bool = False


def side_of(across: float, down: float) -> Side | None:
    """Return the side that a point is farthest beyond, or None if it is in view."""
    if math.isnan(across) or math.isnan(down):
        return _NOWHERE
    beyond = {_ABOVE: -down, _BELOW: down - 1, _LEFT: -across, _RIGHT: across - 1}
    side = max(beyond, key=beyond.__getitem__)
    return side if beyond[side] > 0 else None


def write_tags(plot: Plot, marks: list[Mark]) -> None:
    """Put each line's marker in the margin where it ends, moved up or down to clear the others."""
    lines = [mark for mark in marks if isinstance(mark, Line) and mark.tagged][: plot.rows]
    downs = (1 - plot.y.share([_last(line.y) for line in lines])).tolist()
    ends = sorted(
        ((down, line) for down, line in zip(downs, lines, strict=True) if not math.isnan(down)),
        # Lines that end at all but the same height keep their order, so tags do not swap about.
        key=lambda end: round(min(max(end[0], -1), 2) * 4 * plot.rows),
    )
    row = -1
    for place, (down, line) in enumerate(ends):
        wanted = int(min(max(down, 0), 1) * plot.rows)
        row = min(max(wanted, row + 1), plot.rows - len(ends) + place)
        side, series = side_of(1, down), line.series
        tag = series.marker
        if plot.margin > 2:
            tag += " " + clipped(series.label, plot.margin - 3)
        if side:
            plot.canvas.write(plot.left + plot.columns, row, side.arrow, series.ink)
        plot.canvas.write(plot.left + plot.columns + 1, row, tag, series.ink)


def _last(values: Floats) -> float:
    """A formula's domain may end before the axis does."""
    defined = values[~np.isnan(values)]
    return float(defined[-1]) if defined.size else math.nan


def write_captions(plot: Plot, marks: list[Mark]) -> None:
    """Name the y axis and say what is off the chart, each in the corner where it hides least."""
    absences = [absence for mark in marks if (absence := _absence(plot, mark))]
    room = max(plot.rows // 4, 1)
    _write(plot, plot.y_name, "dim", [0, plot.rows - 1])
    if len(absences) > room:
        markers = "".join(absence.series.marker for absence in absences)
        _write(plot, f"{markers} are off the chart", "text", list(range(plot.rows))[:3])
        return
    for series, side, partly in absences:
        where = f"partly {side.words}" if partly else side.words
        wordings = (
            f"{series.marker} {series.label} is {where} the chart",
            f"{series.marker} is {where} the chart",
            f"{series.marker} is off the chart",
        )
        text = next((each for each in wordings if cell_len(each) <= plot.columns), wordings[-1])
        rows = list(range(plot.rows))
        _write(plot, text, series.ink, (rows[::-1] if side is _BELOW else rows)[: room + 1])


def write_key(plot: Plot, unnamed: Sequence[Series]) -> None:
    """Name the series in a corner, if the chart is large and has no margin that names them."""
    if not unnamed or plot.margin or plot.canvas.width < NAMES_FROM or plot.rows < len(unnamed) + 4:
        return
    texts = [clipped(f" {each.marker} {each.label}", plot.columns // 4) for each in unnamed]
    width = max(map(cell_len, texts)) + 1
    corners = [
        (column, row)
        for row in (0, plot.rows - len(texts))
        for column in (plot.left + plot.columns - width, plot.left)
    ]
    column, top = min(corners, key=lambda corner: _hidden(plot, corner, width, len(texts)))
    for row, (text, series) in enumerate(zip(texts, unnamed, strict=True), top):
        plot.canvas.write(column, row, to_left(text, width), series.ink)


def _absence(plot: Plot, mark: Mark) -> _Absence | None:
    if not isinstance(mark, Line | Points | Marker) or not mark.series.label:
        return None
    shares = plot.shares(mark.x, mark.y)
    seen = inside(shares)
    if seen.all() or (isinstance(mark, Line) and (seen.any() or clip(shares)[0].size)):
        return None
    missing = shares[:, ~seen]
    # An even spread of the points that are missing tells whether they are all on one side.
    spread = missing[:, np.linspace(0, missing.shape[1] - 1, 8).astype(int)]
    sides = {side_of(across, down) or _NOWHERE for across, down in spread.T.tolist()}
    return _Absence(mark.series, sides.pop() if len(sides) == 1 else _NOWHERE, bool(seen.any()))


def _write(plot: Plot, text: str, ink: str, rows: list[int]) -> None:
    """Write at the left or right end of one of the rows, best first."""
    text = clipped(text, plot.columns)
    width = cell_len(text)
    ends = (plot.left, plot.left + plot.columns - width)
    corners = ((end, row) for row in rows for end in ends)
    plot.canvas.write(*min(corners, key=lambda corner: _hidden(plot, corner, width)), text, ink)


def _hidden(plot: Plot, corner: tuple[int, int], width: int, height: int = 1) -> int:
    column, top = corner
    rows = plot.canvas.rows[top : top + height]
    return sum([_worth(cell[0]) for row in rows for cell in row[column : column + width]])


@cache
def _worth(glyph: str) -> int:
    """A bit of a line is a small loss, a point is a great one, and words are never covered."""
    if glyph in (" ", "▀", NO_VALUE):
        return 0
    if glyph in ("┊", "·") or is_dots(glyph):
        return 1
    return 1000 if glyph.isalpha() else 50
