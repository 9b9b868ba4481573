"""gdtui fit's --plot and --chart: a chart in a file, or in the terminal under the report."""

from collections.abc import Callable
from itertools import groupby
from pathlib import Path
from typing import Any

import click

from gdtui.lab.lab import Lab
from gdtui.report.glyphs import printable
from gdtui.text.errors import InputError

_LARGEST = (100, 24)


def plot_options(command: Callable[..., Any]) -> Callable[..., Any]:
    chart = click.option(
        "--chart",
        metavar="NAME",
        help="What --plot draws: fit, loss, landscape, slice, surface, response, residuals or "
        "overfit.",
    )
    plot = click.option(
        "--plot", metavar="FILE", help="Draw a chart in a .png, .svg or .pdf; - draws it here."
    )
    return plot(chart(command))


def check_plot(plot: str | None, chart: str | None, output_is_taken: bool) -> None:
    """Refuse what cannot be drawn, before any data is read."""
    if plot is None and chart is not None:
        raise InputError("--chart chooses what --plot draws.", fix="Add --plot FILE or --plot -.")
    if plot == "-" and output_is_taken:
        raise InputError("--plot - draws under the report, which --json and --log - replace.")
    if plot not in (None, "-"):
        from gdtui.charts import pictures

        pictures.check(Path(str(plot)))


def plotted(lab: Lab, plot: str | None, chart: str | None) -> str:
    """Write the file, if one is named. Return what goes under the report."""
    if plot == "-":
        return f"\n\n{_in_text(lab, chart)}"
    if plot is not None:
        from gdtui.charts import pictures

        pictures.save(lab, Path(plot), chart)
    return ""


def _in_text(lab: Lab, chart: str | None) -> str:
    import shutil

    from rich.console import Console
    from rich.text import Text

    from gdtui.charts import catalogue, cells
    from gdtui.charts.drawing.canvas import Canvas
    from gdtui.charts.picture import ChartView
    from gdtui.tui.themes import Palette

    columns, lines = shutil.get_terminal_size()
    width, height = max(min(columns - 1, _LARGEST[0]), 20), max(min(lines - 4, _LARGEST[1]), 8)
    name = catalogue.chosen(lab, chart)
    canvas, legend = cells.draw(name, lab, ChartView(), (width, height))
    footer = Canvas(width, 1)
    footer.write_spans(1, 0, legend)
    console = Console(width=width)
    # The terminal's own 16 colours suit its background, whether that is dark or light.
    palette = Palette("dark", "16" if console.color_system and not console.no_color else "none")
    with console.capture() as captured:
        for row in (*canvas.rows, *footer.rows):
            line = Text()
            for style, run in groupby((palette[cell] for cell in row), lambda shown: shown[1]):
                line.append(printable("".join(glyph for glyph, _ in run)), style)
            line.rstrip()
            console.print(line, soft_wrap=True)
    return captured.get().rstrip("\n")
