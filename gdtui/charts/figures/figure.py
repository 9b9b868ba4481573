"""Puts a whole figure together: the chart, its caption and its legend."""

import io
import warnings

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from gdtui.charts.description import (
    NO_VALUE,
    STEP_DOT,
    Chart,
    Contours,
    Level,
    Line,
    Marker,
    Path,
    Points,
    Series,
)
from gdtui.charts.figures import flat, solid
from gdtui.charts.figures.style import INKS, RAMPS, fonts_for, has_marker, marked, styled, wrapped
from gdtui.text.errors import InputError

_LEGEND_LETTERS = 90  # So many fit across the figure.
# Without these, the same chart gives the same file.
_NO_DATE = {"svg": {"Date": None}, "pdf": {"CreationDate": None}}


def figure_of(chart: Chart, title: str, small_print: str) -> Figure:
    with styled(_words(chart, title + small_print)):
        figure = Figure()
        axes = figure.add_subplot(projection="3d" if chart.solid else None)
        if chart.solid:
            figure.set_figheight(6.2)
            solid.draw(axes, chart.solid())
        else:
            flat.draw(axes, chart)
        notes = (each for each in (*chart.legend, *chart.remarks) if isinstance(each, Series))
        units = [each.label for each in notes if not each.marker]
        _entitle(axes, title, " · ".join(filter(None, [small_print, *units])))
        if keys := _keys(chart):
            fitting = _LEGEND_LETTERS // (max(map(len, keys)) + 5)
            rows = -(-len(keys) // max(fitting, 1))
            figure.legend(
                list(keys.values()),
                list(keys),
                loc="outside lower center",
                ncols=-(-len(keys) // rows),
                fontsize=10,
                columnspacing=1.4,
                handletextpad=0.5,
            )
    return figure


def _entitle(axes: Axes, title: str, small_print: str) -> None:
    lines = wrapped(small_print, 80)
    axes.annotate(
        lines,
        (0, 1),
        (0, 7),
        xycoords="axes fraction",
        textcoords="offset points",
        va="bottom",
        fontsize=9,
        color=INKS["dim"],
    )
    above = 13 + 11 * len(lines.splitlines())
    axes.set_title(wrapped(title, 66), loc="left", y=1, pad=above, fontsize=11)


def encoded(chart: Chart, title: str, small_print: str, kind: str) -> bytes:
    """Return a file's bytes. An SVG keeps its text as text, for its viewer's fonts to draw."""
    words = _words(chart, title + small_print)
    missing = fonts_for(words)[1]
    if missing and kind != "svg":
        raise InputError(
            f"No font on this computer has the letters {missing[:12]}. "
            "Install one that has, such as a Noto font, or write an .svg file."
        )
    figure, file = figure_of(chart, title, small_print), io.BytesIO()
    with styled(words), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        figure.savefig(file, format=kind, metadata=_NO_DATE.get(kind))
    return file.getvalue()


def _words(chart: Chart, caption: str) -> str:
    items = (*chart.legend, *chart.remarks)
    names = [item.label if isinstance(item, Series) else item.name for item in items]
    axes = chart.solid().axes if chart.solid else (chart.backdrop.x, chart.backdrop.y)
    return "".join([caption, *names, *(axis.name for axis in axes)])


def _keys(chart: Chart) -> dict[str, Artist]:
    """Give each series a key that looks as its marks do. Hints about keys to press get none."""
    marks = [*chart.backdrop.marks, *chart.marks]
    placed = [mark for mark in marks if isinstance(mark, Line | Marker)]
    absent = {mark.series for mark in placed if not flat.holds(chart.backdrop, mark.x, mark.y)}
    lines = {mark.series for mark in marks if isinstance(mark, Line | Level | Path)}
    # A solid joins up the steps that its flat view leaves as dots.
    dotted = {mark.series.ink for mark in marks if chart.solid and isinstance(mark, Points)}
    markers = {mark.series for mark in marks if isinstance(mark, Marker)}
    filled = {mark.series for mark in marks if isinstance(mark, Contours)}
    keys: dict[str, Artist] = {}
    for series in (*chart.legend, *chart.remarks):
        if not isinstance(series, Series) or series.marker in ("", STEP_DOT):
            continue
        label = series.label.replace(" -", " −") + (" (off the chart)" if series in absent else "")
        is_line = series in lines or series.ink in dotted or "⠀" < series.marker <= "⣿"
        if series.marker == NO_VALUE:
            keys[label] = Patch(facecolor="white", edgecolor=INKS["border"], hatch="///")
        elif series in filled:
            keys[f"{label}'s predictions"] = Patch(facecolor=RAMPS["heat"](0.5))
        elif is_line and series not in markers:
            keys[label] = Line2D([], [])
            keys[label].set(**flat.line_style(series))
        elif has_marker(series):
            keys[label] = Line2D([], [], **marked(series))
            keys[label].set(linestyle="-" if is_line else "none")
    for mark in marks:
        if isinstance(mark, Line) and mark.series.ink == "other-guess":
            keys["other guesses"] = Line2D([], [], color=INKS[mark.series.ink])
    return keys
