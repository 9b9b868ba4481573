"""What a chart shows, in the data's own units, with nothing of how or how large it is drawn.

An ink is a role, such as "optimum" or "dim", which whoever draws turns into a colour. Coordinates
may be anything at all, since a diverging run makes infinities. NaN breaks a line.
"""

from collections.abc import Callable
from typing import NamedTuple

from gdtui.charts.axes import Axis
from gdtui.core.data import Floats
from gdtui.records import frozen

BANDS = 10
STEP_DOT = "•"
NO_VALUE = "░"


class Series(NamedTuple):
    """Who a mark belongs to. One with a label is named in words when it is off the chart."""

    ink: str
    marker: str = ""
    label: str = ""


class Line(NamedTuple):
    x: Floats
    y: Floats
    series: Series
    tagged: bool = False  # It has its marker in the margin, where nobody takes it for a point.
    minor: bool = False  # It goes beneath the other lines, and only where there is room.


class Level(NamedTuple):
    """A line right across the chart, tagged in the margin if its series has a marker."""

    y: float
    series: Series


class Path(NamedTuple):
    """The steps of a run so far, joined up. It only ever grows at its end."""

    x: Floats
    y: Floats
    series: Series
    dotted: bool = True  # Each step has a dot.


class Points(NamedTuple):
    x: Floats
    y: Floats
    series: Series
    weights: Floats | None = None  # With the rows that each stands for, they are a cloud.


class Samples(NamedTuple):
    """Points with a third value, in the colours of the chart's contours. The first matter most."""

    x: Floats
    y: Floats
    values: Floats
    scale: "ColourScale"


class Sticks(NamedTuple):
    """Upright strokes from points to a line, drawn only where they can be told apart."""

    x: Floats
    y: Floats
    to_y: Floats
    ink: str


class ErrorBars(NamedTuple):
    x: Floats
    y: Floats
    sigma: Floats


class Marker(NamedTuple):
    """One point that must stay in sight. Where two meet, the earlier one keeps its place."""

    x: float
    y: float
    series: Series


class Arrow(NamedTuple):
    """A move from a point. It is drawn shorter or longer where that makes it easier to see."""

    x: float
    y: float
    dx: float
    dy: float
    ink: str


class Label(NamedTuple):
    x: float
    y: float
    text: str


class ColourScale(NamedTuple):
    name: str
    ramp: str  # The bands' inks are this word with 0 to 9 after it.
    edges: Floats  # There are BANDS + 1, rising.


class Contours(NamedTuple):
    """Heights on an even grid from corner to corner, with shape (up, across), low ends first.

    They are NaN where there is no value.
    """

    heights: Floats
    scale: ColourScale
    series: Series | None = None  # They are this line's predictions.
    cut_out: bool = False  # NaN is only the space round a shape.


Mark = (
    Line | Level | Path | Points | Samples | Sticks | ErrorBars | Marker | Arrow | Label | Contours
)


class Track(NamedTuple):
    """Places on a solid, with shape (3, n). They are markers if the series has one, else a path."""

    places: Floats
    series: Series


class Solid(NamedTuple):
    """A surface in three dimensions, for whoever can shade one."""

    axes: tuple[Axis, Axis, Axis]
    mesh: Floats  # Its shape is (3, rows, columns).
    tracks: list[Track]
    degrees: float  # It is turned so far anticlockwise from having x run to the right.


@frozen
class Backdrop:
    """The axes and what holds still on them. Given the same one again, nothing is redrawn."""

    x: Axis
    y: Axis
    marks: tuple[Mark, ...] = ()
    margin: bool = False  # It has room on the right for the lines' tags.


class Chart(NamedTuple):
    backdrop: Backdrop
    marks: list[Mark]
    legend: list[ColourScale | Series]
    remarks: tuple[Series, ...] = ()  # The legend ends with as many of these as fit.
    solid: Callable[[], Solid] | None = None  # The marks are a flat view of this.
