"""How a figure looks: its colours, its markers, its axes and its fonts."""

import math
import re
import textwrap
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import Any

import matplotlib.style
import numpy as np
from matplotlib import colormaps, font_manager
from matplotlib.colors import Colormap, LinearSegmentedColormap
from matplotlib.patheffects import withStroke
from rich.cells import cell_len

from gdtui.charts.axes import Axis
from gdtui.charts.description import Series
from gdtui.charts.drawing.ticks import ticks
from gdtui.core.data import Floats

INKS = {
    "text": "#222222",
    "strong": "#111111",
    "dim": "#6b7280",
    "border": "#b6bcc6",
    "data": "#2b2f36",
    "warn": "#c2410c",
    "other-guess": "#d9a7d5",
    "optimum": "#12853c",
    "least-squares": "#8a8f98",
    "guess": "#b5179e",
    "run0": "#1660d8",
    "run1": "#e07b00",
    "run2": "#d62839",
    "run3": "#7b3fc4",
    "run4": "#8c8200",
    "run5": "#009ca6",
}
RAMPS: dict[str, Colormap] = {
    "band": LinearSegmentedColormap.from_list("band", ["#fffdf0", "#cfe6d8", "#9cc2d3", "#8493bb"]),
    "heat": colormaps["viridis"],
}

# Each is matplotlib's marker, its size, and whether it is filled.
_MARKERS = {
    "●": ("o", 5.5, True),
    "○": ("o", 6, False),
    "•": ("o", 4.5, True),
    "★": ("*", 15, True),
    "+": ("P", 8, True),
    "◆": ("D", 7, True),
    "◇": ("D", 6, False),
    "▲": ("^", 8.5, True),
    "△": ("^", 7, False),
    "▼": ("v", 8.5, True),
    "■": ("s", 7, True),
    "□": ("s", 6, False),
    "✕": ("X", 8, True),
    "→": (">", 6, True),
}
_LETTERS_ACROSS, _LETTERS_UP = 68, 42
_RAISED = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
_USUAL_FONT = "DejaVu Sans"  # It comes with matplotlib.
_SETTINGS = {
    "figure.figsize": (7.2, 5.2),
    "figure.constrained_layout.use": True,
    "figure.constrained_layout.h_pad": 0.09,
    "figure.constrained_layout.w_pad": 0.12,
    "font.size": 11,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": INKS["dim"],
    "axes.axisbelow": True,
    "grid.color": "#e8eaee",
    "lines.solid_capstyle": "round",
    "legend.frameon": False,
    "hatch.color": INKS["border"],
    "savefig.dpi": 200,
    "svg.fonttype": "none",
    "svg.hashsalt": "gdtui",
    "text.parse_math": False,  # A $ in a name is a $.
}


@contextmanager
def styled(text: str) -> Iterator[None]:
    """Use our own settings, whatever the user's are, with fonts that have the text's letters."""
    families = fonts_for(text)[0]
    # Journals ask for TrueType in a PDF, but only the usual font is sure to be that.
    fonts = {"font.family": families, "pdf.fonttype": 42 if families == fonts_for("")[0] else 3}
    with matplotlib.style.context(["default", _SETTINGS | fonts]):
        yield


def has_marker(series: Series) -> bool:
    return series.marker in _MARKERS


def marked(series: Series, largest: float = math.inf) -> dict[str, Any]:
    """Return the keywords that draw the series' marker, with no line."""
    marker, size, filled = _MARKERS[series.marker]
    colour = INKS[series.ink]
    return {
        "linestyle": "none",
        "color": colour,
        "marker": marker,
        "markersize": min(size, largest),
        "markerfacecolor": colour if filled else "white",
        "markeredgecolor": "white" if filled else colour,
        "markeredgewidth": 0.6 if filled else 1.3,
    }


def draw_steps(axes: Any, places: Iterable[Floats], series: Series) -> None:
    """Draw a path with a dot for each step. Its pale edge sets it off from what is beneath."""
    halo = withStroke(linewidth=3, foreground="white", alpha=0.7)
    axes.plot(*places, color=INKS[series.ink], linewidth=1.3, path_effects=[halo], zorder=3)
    axes.plot(*places, "o", color=INKS[series.ink], markersize=3.2, markeredgewidth=0, zorder=3)


def set_axis(axes: Any, which: str, axis: Axis, most_ticks: int = 8) -> None:
    labels, name = ticks(axis, most_ticks)
    if which == "x" and len("   ".join(typeset(labels.values()))) > _LETTERS_ACROSS:
        labels, name = ticks(axis, most_ticks // 2)
    name = wrapped(
        name.replace("(log)", "(log scale)"), _LETTERS_ACROSS if which == "x" else _LETTERS_UP
    )
    axes.set(**{f"{which}scale": "log" if axis.log else "linear"})
    ruler = getattr(axes, f"{which}axis")
    ruler.set_ticks(list(labels), typeset(labels.values()))
    ruler.set_ticks([], minor=True)
    axes.set(**{f"{which}lim": (axis.low, axis.high), f"{which}label": name})


def wrapped(text: str, letters: int = 90) -> str:
    """Break text into a few lines. matplotlib's own wrapping would take a $ for mathematics."""
    width = max(letters * len(text) // max(cell_len(text), 1), 8)
    return textwrap.fill(text, width, max_lines=4, placeholder="…")


def typeset(labels: Iterable[str]) -> list[str]:
    """Write an axis's numbers as print does: in full if all are short, or else as powers of ten."""
    found = [(label, re.fullmatch(r"(-?[\d.]+)e(-?\d+)", label)) for label in labels]
    in_full = all(0 <= int(power[2]) <= 6 for _, power in found if power)

    def written(label: str, power: re.Match[str] | None) -> str:
        if not power:
            return label
        if in_full:
            return f"{float(label):.15g}"
        return f"{power[1]}×10{power[2].translate(_RAISED)}".removeprefix("1×")

    return [re.sub("^-", "−", written(*each)) for each in found]


def drawable(values: Any, axis: Axis) -> Any:
    """Bring wild values in to where matplotlib's sums hold, which is still far out of view."""
    if axis.log:
        return np.clip(values, 1e-307, 1e307)
    return np.clip(values, axis.at(-1e4), axis.at(1e4))


def fonts_for(text: str) -> tuple[list[str], str]:
    """Return the font families that the text needs, and the letters that no installed font has."""
    families = [_USUAL_FONT, "sans-serif"]
    wanted = {ord(letter) for letter in text if letter.isprintable()}
    wanted -= _letters_in(font_manager.findfont(_USUAL_FONT))
    # matplotlib's own list of fonts is cached, and so lacks any that were installed since.
    for path in sorted(font_manager.findSystemFonts(), key=_plainest_first) if wanted else ():
        if wanted and wanted & _letters_in(path):
            font_manager.fontManager.addfont(path)
            families.insert(-1, font_manager.get_font(path).family_name)
            wanted -= _letters_in(path)
    return families, "".join(map(chr, sorted(wanted)))


def _plainest_first(path: str) -> tuple[bool, bool, bool, str]:
    name = Path(path).name.lower()
    return "bold" in name, "sans" not in name, "regular" not in name, name


@cache
def _letters_in(path: str) -> frozenset[int]:
    with suppress(OSError, RuntimeError):
        font = font_manager.get_font(path)
        if font.scalable:
            return frozenset(font.get_charmap())
    return frozenset()
