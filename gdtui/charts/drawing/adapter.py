"""The one adapter to plotext, which draws the axes, ticks, points and lines.

Places come as shares of the plotting area, from its top left, in arrays of shape (2, n). plotext
aborts the whole process on a point that is not finite or lies far outside its limits, and a
diverging run makes exactly those. So all is clipped here, and it only gets whole dots in view.
The caches hold those few small numbers, and never anybody's data.
"""

from functools import cache, lru_cache
from typing import Any

import numpy as np

from gdtui.charts.drawing.canvas import Size
from gdtui.charts.drawing.clipping import clip, inside
from gdtui.core.data import Floats, Indices

Place = tuple[int, int]
Glyphs = dict[Place, str]
Labels = tuple[tuple[int, str], ...]
"""Each tick's column or row, and its text."""
Segment = tuple[int, int, int, int]

_NO_DOTS = 0x2800
_DOTS_ACROSS, _DOTS_DOWN = 2, 4
_PIECE = 16


@cache
def load() -> Any:
    """Import plotext, which is slow enough to put off, and return its one figure."""
    import plotext

    plotext.terminal.limit(False, False)
    return _bare(plotext.figure)


def is_dots(glyph: str) -> bool:
    return "\u2800" <= glyph <= "\u28ff"


def whole(shares: Floats, size: Size) -> Indices:
    """Return the square of a grid that each point is in, or else the nearest at the edge."""
    counts = np.array(size)[:, None]
    return np.asarray(np.fmin(np.fmax(shares, 0), 1 - 1e-9) * counts, np.intp)


def frame(area: Size, across: Labels | None, up: Labels, right_axis: bool) -> list[str]:
    """Return the lines of text of the axes round an area. With `across` None there is no x axis."""
    figure, (columns, rows) = load(), area
    width = max((len(label) for _, label in up), default=0) + 1 + columns + int(right_axis)
    height = rows if across is None else rows + 1 + int(bool(across))
    try:
        figure.clear.data()
        figure.plot_size(width, height)
        figure.axes(True, axis="y", side="left").axes(right_axis, axis="y", side="right")
        figure.axes(across is not None, axis="x", side="lower")
        _limit(figure, area)
        for axis, labels, sign in (("x", across, 1), ("y", up, -1)):
            if labels:
                places, texts = zip(*labels, strict=True)
                figure.ruler(axis).ticks([sign * place for place in places], list(texts))
        return _built(figure)
    finally:
        _bare(figure)


def points(shares: Floats, area: Size, marker: str) -> Glyphs:
    """Draw those of the points that are in view."""
    places = whole(shares[:, inside(shares)], area)
    return _points(frozenset(map(tuple, places.T.tolist())), marker) if places.size else {}


def line(shares: Floats, area: Size, grows: bool = False) -> Glyphs:
    """Draw a line in braille dots. One that grows goes in pieces, so its start is never redrawn."""
    dots = (_DOTS_ACROSS * area[0], _DOTS_DOWN * area[1])
    ends = np.concatenate([whole(end, dots) for end in clip(shares)])
    moving = (ends[:2] != ends[2:]).any(axis=0)
    segments: tuple[Segment, ...] = tuple(dict.fromkeys(map(tuple, ends[:, moving].T.tolist())))
    if not grows:
        return _line(segments) if segments else {}
    settled = len(segments) // _PIECE * _PIECE
    pieces = [segments[first : first + _PIECE] for first in range(0, settled, _PIECE)]
    pieces += [(segment,) for segment in segments[settled:]]
    glyphs: Glyphs = {}
    for piece in pieces:
        drawn = _line(piece)
        shared = {at: chr(ord(glyphs[at]) | ord(drawn[at])) for at in glyphs.keys() & drawn.keys()}
        glyphs.update(drawn)
        glyphs.update(shared)
    return glyphs


@lru_cache(maxsize=64)
def _points(places: frozenset[Place], marker: str) -> Glyphs:
    x, y = zip(*places, strict=True)
    figure = _cleared((max(x) + 1, max(y) + 1))
    figure.draw(figure.signal(list(x), [-down for down in y], marker=marker))
    return _glyphs(figure)


@lru_cache(maxsize=1024)
def _line(segments: tuple[Segment, ...]) -> Glyphs:
    # Moved to the corner, a line takes less time to draw, and a short one has been drawn before.
    left = min(min(each[0::2]) for each in segments) // _DOTS_ACROSS
    top = min(min(each[1::2]) for each in segments) // _DOTS_DOWN
    dx, dy = _DOTS_ACROSS * left, _DOTS_DOWN * top
    moved = tuple((x - dx, y - dy, to_x - dx, to_y - dy) for x, y, to_x, to_y in segments)
    return {(left + x, top + y): glyph for (x, y), glyph in _line_in_corner(moved).items()}


@lru_cache(maxsize=512)
def _line_in_corner(segments: tuple[Segment, ...]) -> Glyphs:
    dots: list[Place] = []
    breaks = []
    for segment in segments:
        if not dots or dots[-1] != segment[:2]:
            breaks.append(len(dots))
            dots.append(segment[:2])
        dots.append(segment[2:])
    x, y = zip(*dots, strict=True)
    area = (max(x) // _DOTS_ACROSS + 1, max(y) // _DOTS_DOWN + 1)
    figure = _cleared(area, (_DOTS_ACROSS, _DOTS_DOWN))
    signal = figure.signal(list(x), [-down for down in y], marker="braille").lines()
    for index in breaks:
        signal.line(index, False)
    figure.draw(signal)
    return _glyphs(figure)


def _bare(figure: Any) -> Any:
    """Leave the figure with no axes or ticks, and with its limits at the very edges."""
    figure.clear()
    figure.axes(False)
    for axis in "xy":
        figure.ruler(axis).frequency(0).alignment(lim="edge")
    return figure


def _cleared(area: Size, units_a_cell: Size = (1, 1)) -> Any:
    figure = load()
    figure.clear.data()
    figure.plot_size(*area)
    _limit(figure, (area[0] * units_a_cell[0], area[1] * units_a_cell[1]))
    return figure


def _limit(figure: Any, units: Size) -> None:
    """Put whole numbers in the middles of the units, with 0 at the top left and y negative."""
    figure.ruler("x").lim(-0.5, units[0] - 0.5)
    figure.ruler("y").lim(0.5 - units[1], 0.5)


def _built(figure: Any) -> list[str]:
    return list(figure.build().string(colorless=True).splitlines())


def _glyphs(figure: Any) -> Glyphs:
    return {
        (column, row): glyph
        for row, text in enumerate(_built(figure))
        for column, glyph in enumerate(text)
        if glyph != " " and ord(glyph) != _NO_DOTS
    }
