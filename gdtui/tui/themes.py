"""The colour of each role: as Textual's themes, and as a palette for the cells of the panes."""

from typing import Literal

import numpy as np
from rich.color import Color
from rich.style import Style
from textual.theme import Theme

from gdtui.charts.drawing.canvas import Cell

Depth = Literal["truecolor", "256", "16", "none"]

# Dark, light, and with 16 colours. Numbers from the 256 are as exact as RGB, and shorter to send.
_INKS = {
    "text": (252, 235, ""),
    "strong": (231, 16, "bold"),
    "dim": (246, 242, ""),
    "border": (240, 249, "dim"),
    "focus": (75, 26, "cyan"),
    "title": (255, 16, "bold"),
    "focus-title": (75, 26, "bold reverse"),
    "key": (222, 94, "bold"),
    "good": (114, 28, "green"),
    "warn": (214, 130, "magenta"),
    "bad": (203, 160, "bold red"),
    "data": (255, 16, "bold"),
    "other-guess": (96, 182, "dim magenta"),
    "optimum": (114, 28, "green"),
    "least-squares": (250, 240, ""),
    "guess": (213, 127, "magenta"),
    "run0": (81, 26, "cyan"),
    "run1": (215, 166, "yellow"),
    "run2": (203, 160, "red"),
    "run3": (141, 91, "blue"),
    "run4": (227, 100, "bold yellow"),
    "run5": (50, 30, "bold cyan"),
}
_PAPERS = {
    "": (233, 231, ""),
    "bar": (236, 254, ""),
    "chip": (231, 231, "reverse"),
    "field": (236, 254, "underline"),
    "cursor": (24, 153, "reverse"),
}
# On the usual paper these come out as "dim" does, but they can also be read on the cursor's.
_FAINT = ("rgba(255,255,255,0.55)", "rgba(0,0,0,0.575)")
_ATTRIBUTES = ("bold", "dim", "reverse", "underline")
_BOLD = ("title", "focus-title", "key")
_BANDS = (
    (232, 233, 234, 235, 236, 237, 238, 239, 240, 241),
    (231, 255, 254, 253, 252, 251, 250, 249, 248, 247),
)
_TRUE_BANDS = (((8, 10, 24), (62, 84, 128)), ((255, 255, 250), (150, 170, 200)))
_TRUE_HEAT = ((52, 28, 98), (44, 104, 142), (40, 160, 128), (186, 176, 56))
_HEAT = (17, 18, 19, 25, 31, 30, 29, 64, 100, 136)
_TEXTURES = "  . . : :░"  # for bands where there are too few colours: rings, denser outward


def theme_for(name: str, depth: Depth) -> Theme:
    """With 16 colours or none, the terminal's own background stays."""
    if depth in ("16", "none"):
        return _terminal_theme()
    side = int(name == "light")
    ink, paper = (
        {role: _hex(colours[:2][side]) for role, colours in table.items()}
        for table in (_INKS, _PAPERS)
    )
    return Theme(
        name,
        primary=ink["focus"],
        warning=ink["warn"],
        error=ink["bad"],
        success=ink["good"],
        foreground=ink["text"],
        background=paper[""],
        surface=paper["bar"],
        dark=not side,
        variables={
            **{f"ink-{role}": colour for role, colour in ink.items()},
            "ink-faint": _FAINT[side],
            "paper-bar": paper["bar"],
            "paper-cursor": paper["cursor"],
            "field-style": "none",
            "cursor-style": "none",
            "ink-cursor": ink["strong"],
            "input-cursor-background": ink["strong"],
            "input-cursor-foreground": paper[""],
            "input-selection-background": ink["focus"],
            "input-selection-foreground": paper[""],
            "screen-selection-background": ink["focus"],
            "screen-selection-foreground": paper[""],
            "scrollbar": ink["border"],
            "scrollbar-background": paper[""],
        },
    )


def _terminal_theme() -> Theme:
    usual = "ansi_default"
    inks = {f"ink-{role}": usual for role in _INKS}
    for role, (*_, words) in _INKS.items():
        if colours := [word for word in words.split() if word not in _ATTRIBUTES]:
            inks[f"ink-{role}"] = f"ansi_{colours[0]}"
    return Theme(
        "terminal",
        primary="ansi_cyan",
        foreground=usual,
        background=usual,
        ansi=True,
        variables={
            **inks,
            "ink-faint": usual,
            "ansi-background": "ansi_black",
            "ansi-foreground": "ansi_white",
            "paper-bar": usual,
            "paper-cursor": usual,
            "field-style": "underline",
            "cursor-style": "bold underline",  # an OptionList ignores reverse
            "ink-cursor": "ansi_cyan",
            "scrollbar": "ansi_cyan",
            "scrollbar-background": usual,
        },
    )


class Palette(dict[Cell, tuple[str, Style]]):
    """Gives the glyph and the style for a cell."""

    def __init__(self, theme: str, depth: Depth) -> None:
        super().__init__()
        self._light, self._depth = int(theme == "light"), depth
        self._styles: dict[tuple[str, str], Style] = {}

    def __missing__(self, cell: Cell) -> tuple[str, Style]:
        glyph, ink, paper = cell
        if glyph == "−":  # One sum has one kind of minus, and it is the kind that code takes.
            glyph = "-"
        if paper.startswith(("band", "heat", "chip")) and self._depth in ("16", "none"):
            glyph, ink, paper = _textured(glyph, ink, paper)
        if (ink, paper) not in self._styles:
            self._styles[ink, paper] = Style.parse(self._definition(ink, paper) or "none")
        self[cell] = shown = (glyph, self._styles[ink, paper])
        return shown

    def _definition(self, ink: str, paper: str) -> str:
        if self._depth in ("truecolor", "256"):
            inks = self._colour(ink, _INKS), self._colour(paper, _PAPERS)
            # A point's colour goes behind it, where it shows only if it differs from the contour's.
            colours = " on ".join(reversed(inks) if paper == "chip" else inks)
            return f"bold {colours}" if ink in _BOLD else colours
        words = f"{_INKS[ink][2]} {_PAPERS[paper][2]}".split()
        return " ".join(word for word in words if self._depth == "16" or word in _ATTRIBUTES)

    def _colour(self, role: str, table: dict[str, tuple[int, int, str]]) -> str:
        if role in table:
            return _hex(table[role][:2][self._light])
        band, is_heat = int(role[-1]), role.startswith("heat")
        if self._depth == "256":
            return _hex((_HEAT if is_heat else _BANDS[self._light])[band])
        stops = np.array(_TRUE_HEAT if is_heat else _TRUE_BANDS[self._light])
        mixed = (round(np.interp(band, np.linspace(0, 9, len(stops)), each)) for each in stops.T)
        return "rgb({},{},{})".format(*mixed)


def _hex(number: int) -> str:
    return Color.from_ansi(number).get_truecolor().hex


def _textured(glyph: str, ink: str, paper: str) -> Cell:
    if paper == "chip":  # a point's band, as a digit
        return ink[-1], "data", paper
    return (_TEXTURES[int(paper[-1])], "border", "") if glyph in " ▀" else (glyph, ink, "")
