"""A pair of axes on a canvas: which cell a value falls in, and writing between the axes."""

from copy import copy
from functools import lru_cache
from itertools import groupby

import numpy as np
from numpy.typing import ArrayLike
from rich.cells import cell_len

from gdtui.charts.axes import Axis
from gdtui.charts.drawing import adapter
from gdtui.charts.drawing.adapter import Glyphs, Labels, Place
from gdtui.charts.drawing.canvas import Canvas, Size, clipped
from gdtui.charts.drawing.ticks import on_whole_rows, ticks
from gdtui.core.data import Floats

NAMES_FROM = 72  # From this width on, a chart has room for the lines' names within it.
_NAME_WIDTH = 10


class Plot:
    """Places are columns and rows of the area between the axes, from its top left."""

    def __init__(self, size: Size, x: Axis, y: Axis, margin: bool) -> None:
        self.rows = size[1] if x.hidden else size[1] - 2
        self._most_labels = min(max((self.rows + 1) // 2, 3), 7)
        self.canvas, self.x = Canvas(*size), x
        self.y = on_whole_rows(y, self.rows, self._most_labels)
        up, self.y_name = self._y_labels()
        self.left = max((len(label) for _, label in up), default=0) + 1
        self.margin = 0
        if margin:
            self.margin = 3 + _NAME_WIDTH if size[0] >= NAMES_FROM else 2
        self.columns = size[0] - self.left - self.margin
        across, x_name = (None, "") if x.hidden else self._x_labels()
        for row, text in enumerate(adapter.frame(self.area, across, up, margin)):
            column = 0
            for is_axis, glyphs in groupby(text, lambda glyph: "─" <= glyph <= "╿"):
                part = "".join(glyphs)
                if not part.isspace():
                    self.canvas.write(column, row, part, "border" if is_axis else "dim")
                column += len(part)
        if x_name:
            name = " " + clipped(x_name, 4 * self.columns // 5)
            self.canvas.write(self.left + self.columns - cell_len(name), self.rows, name, "dim")

    @property
    def area(self) -> Size:
        return self.columns, self.rows

    def copy(self) -> "Plot":
        twin = copy(self)
        twin.canvas = self.canvas.copy()
        return twin

    def shares(self, x: ArrayLike, y: ArrayLike) -> Floats:
        """Return how far across and down the area each point is, with shape (2, n)."""
        return np.array([self.x.share(x), 1 - self.y.share(y)]).reshape(2, -1)

    def places(self, shares: Floats) -> list[Place]:
        """Return each point's cell, or the nearest at the edge for one that is out of view."""
        return list(map(tuple, adapter.whole(shares, self.area).T.tolist()))

    def holds(self, place: Place) -> bool:
        return 0 <= place[0] < self.columns and 0 <= place[1] < self.rows

    def point_at(self, x: int, y: int) -> tuple[float, float] | None:
        """Return the values in the middle of a cell of the canvas, if it is between the axes."""
        if not self.holds((x - self.left, y)):
            return None
        return self.x.at((x - self.left + 0.5) / self.columns), self.y.at(1 - (y + 0.5) / self.rows)

    def stamp(self, glyphs: Glyphs, ink: str) -> None:
        for (column, row), glyph in glyphs.items():
            self.canvas.stamp(self.left + column, row, glyph, ink)

    def _y_labels(self) -> tuple[Labels, str]:
        """Return as many labels as leave a row between each two, but two if that can be."""
        by_row: dict[int, str] = {}
        for most in range(self._most_labels, 1, -1):
            labels, name = ticks(self.y, most)
            if by_row and len(labels) < 2:
                break
            downs = (1 - self.y.share(list(labels))) * self.rows
            rows = np.clip(downs, 0, self.rows - 1).astype(int)
            by_row, y_name = dict(zip(rows.tolist(), labels.values(), strict=True)), name
            if (abs(np.diff(rows)) > 1).all():
                break
        room = self.canvas.width // 3
        return tuple(each for each in by_row.items() if len(each[1]) <= room), y_name

    def _x_labels(self) -> tuple[Labels, str]:
        """Return as many labels as leave a gap between each two."""
        for most in range(min(2 + self.columns // 8, 9), 1, -1):
            labels, name = ticks(self.x, most)
            shares = self.x.share(list(labels))
            columns = np.clip(shares * self.columns, 0, self.columns - 1).astype(int)
            widest = max(map(len, labels.values()), default=0)
            if (np.diff(columns) > widest + 1).all():
                break
        return tuple(zip(columns.tolist(), labels.values(), strict=True)), name


@lru_cache(maxsize=16)
def empty_plot(size: Size, x: Axis, y: Axis, margin: bool) -> Plot:
    """It is shared, so paint only on a copy."""
    return Plot(size, x, y, margin)
