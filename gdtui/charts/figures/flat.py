"""Draws a chart's marks on a pair of matplotlib's axes."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colors import BoundaryNorm, to_rgba
from matplotlib.patheffects import withStroke

from gdtui.charts.description import (
    BANDS,
    Arrow,
    Backdrop,
    Chart,
    ColourScale,
    Contours,
    ErrorBars,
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
from gdtui.charts.drawing.fills import bands_of
from gdtui.charts.figures.style import (
    INKS,
    RAMPS,
    draw_steps,
    drawable,
    marked,
    set_axis,
    typeset,
    wrapped,
)
from gdtui.charts.picture import DATA
from gdtui.core.data import Floats
from gdtui.text.numbers import number

_MOST_UPRIGHTS = 300
_MOST_MARKERS = 200  # More points than this are small dots.
_FEW = 20
_ARROW = 0.09  # of the chart's size


def draw(axes: Axes, chart: Chart) -> None:
    backdrop = chart.backdrop
    marks = [*backdrop.marks, *chart.marks]
    set_axis(axes, "x", backdrop.x)
    set_axis(axes, "y", backdrop.y)
    axes.grid(not any(isinstance(mark, Contours) for mark in marks))
    for mark in marks:
        _draw(axes, backdrop, mark)
    for scale in chart.legend:
        if isinstance(scale, ColourScale):
            _colour_bar(axes, scale)


def line_style(series: Series) -> dict[str, object]:
    """The optimum is wide and pale, so that a descent which has reached it still shows on top."""
    if series.ink == "optimum":
        return {"color": INKS[series.ink], "linewidth": 4, "alpha": 0.55}
    return {"color": INKS[series.ink], "linewidth": 1.7}


def _draw(axes: Axes, backdrop: Backdrop, mark: Mark) -> None:
    def at(x: Floats | float, y: Floats | float) -> tuple[Floats, Floats]:
        return drawable(x, backdrop.x), drawable(y, backdrop.y)

    match mark:
        case Contours():
            _contours(axes, backdrop, mark)
        case Line(x, y, series, _, minor):
            axes.plot(*at(x, y), zorder=2 if minor else 3)[0].set(**line_style(series))
        case Level(level, series):
            axes.axhline(drawable(level, backdrop.y)).set(**line_style(series))
        case Path(x, y, series, True):
            draw_steps(axes, at(x, y), series)
        case Path(x, y, series):
            axes.plot(*at(x, y), zorder=3)[0].set(**line_style(series))
        case Points():
            _points(axes, *at(mark.x, mark.y), mark)
        case Samples(x, y, values, scale):
            colours = _colours(scale)[bands_of(values, scale)]
            size = 36 if len(x) <= _MOST_MARKERS else 12
            axes.scatter(
                x,
                y,
                s=size,
                c=colours,
                edgecolors="white",
                linewidths=0.7,
                zorder=4,
                path_effects=[withStroke(linewidth=1.8, foreground=INKS["data"])],
            )
        case Sticks(x, y, to_y, ink) if len(x) <= 2 * _FEW:
            axes.vlines(*at(x, y), at(x, to_y)[1], color=INKS[ink], linewidth=0.8, alpha=0.45)
        case ErrorBars(x, y, sigma) if len(x) <= _MOST_UPRIGHTS:
            axes.errorbar(x, y, sigma, fmt="none", ecolor=INKS["dim"], elinewidth=1, capsize=2.5)
        case Marker(x, y, series):
            # The earlier marker keeps its place on top.
            axes.plot(*at(x, y), **marked(series), zorder=6 - len(axes.lines) / 1000)
        case Arrow():
            _arrow(axes, backdrop, mark)


def _points(axes: Axes, x: Floats, y: Floats, points: Points) -> None:
    """A crowd is small and goes beneath the lines, which it would bury."""
    series, weights = points.series, points.weights
    if len(x) <= _MOST_MARKERS:
        series = series if series.marker else DATA
        axes.plot(x, y, **marked(series, 15 if len(x) <= _FEW else 7.5), zorder=4)
    elif weights is None:
        axes.plot(x, y, **marked(series, 4.5), alpha=0.75, zorder=1.5)
    else:
        colours = np.tile(to_rgba(INKS[series.ink]), (len(x), 1))
        colours[:, 3] = 0.3 + 0.3 * np.log1p(weights) / np.log1p(weights.max())
        # So many dots would swell an SVG or a PDF.
        axes.scatter(x, y, s=7, c=colours, linewidths=0, rasterized=len(x) > 5000, zorder=1.5)


def _colours(scale: ColourScale) -> Floats:
    return np.asarray(RAMPS[scale.ramp](np.linspace(0, 1, BANDS)))


def _contours(axes: Axes, backdrop: Backdrop, contours: Contours) -> None:
    heights, scale = np.ma.masked_invalid(contours.heights), contours.scale
    y, x = (
        np.linspace(axis.low, axis.high, size)
        for axis, size in zip((backdrop.y, backdrop.x), heights.shape, strict=True)
    )
    if np.ma.is_masked(heights):
        axes.patch.set_hatch("///")
    if not heights.count():
        return
    # A plateau gives several bands one edge, and contours need rising levels.
    levels = np.unique(scale.edges[1:-1])
    colours = _colours(scale)[np.append(0, bands_of(levels, scale))]
    ends = np.nextafter(
        [min(heights.min(), levels[0]), max(heights.max(), levels[-1])], [-np.inf, np.inf]
    )
    axes.contourf(x, y, heights, [ends[0], *levels, ends[1]], colors=colours, zorder=1)
    axes.contour(
        x, y, heights, levels, colors="#33415555", linewidths=0.5, linestyles="solid", zorder=1
    )


def _colour_bar(axes: Axes, scale: ColourScale) -> None:
    """Each band has the same length, however uneven the values at its edges are."""
    places = np.arange(BANDS + 1)
    colours = ScalarMappable(BoundaryNorm(places, BANDS), RAMPS[scale.ramp].resampled(BANDS))
    bar = axes.figure.colorbar(colours, ax=axes, label=wrapped(scale.name, 42), pad=0.02, aspect=28)
    for digits in range(3, 16):
        labels = typeset(number(edge, digits) for edge in scale.edges)
        if len(set(labels)) == len(set(scale.edges)):
            break
    bar.set_ticks(places.tolist(), labels=labels, fontsize=9)
    bar.ax.spines[:].set_visible(False)


def _arrow(axes: Axes, backdrop: Backdrop, arrow: Arrow) -> None:
    move = np.array([arrow.dx, arrow.dy])
    with np.errstate(all="ignore"):
        length = np.hypot(*move / [axis.high - axis.low for axis in (backdrop.x, backdrop.y)])
        tip = np.array([arrow.x, arrow.y]) + move * _ARROW / length
    if np.isfinite(tip).all() and holds(backdrop, arrow.x, arrow.y):
        style = {"arrowstyle": "-|>", "color": INKS[arrow.ink], "shrinkA": 4}
        axes.annotate("", tuple(tip), (arrow.x, arrow.y), arrowprops=style, zorder=5)


def holds(backdrop: Backdrop, x: Floats | float, y: Floats | float) -> bool:
    """Say whether the box around the points meets the chart."""
    shares = (np.ravel(backdrop.x.share(x)), np.ravel(backdrop.y.share(y)))
    return all((each >= 0).any() and (each <= 1).any() for each in shares)
