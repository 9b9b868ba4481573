"""Which panes and charts a screen of each size shows. Where they go is in app.tcss."""

from gdtui.charts.catalogue import available
from gdtui.lab.lab import Lab
from gdtui.tui.view import Pane, View

USUAL, WIDE = (80, 24), (120, 36)
ONE_LINE_WIDTH = 70  # On a narrower screen the line beneath the panes takes two.
LESSON_ROWS = 4
PINNED: dict[Pane, str] = {"fit": "Fit", "loss": "Loss"}


def is_single(view: View) -> bool:
    """Whether one pane has the whole screen."""
    return view.zoomed or view.size[0] < USUAL[0] or view.size[1] < USUAL[1]


def is_crowded(lab: Lab, view: View) -> bool:
    """Whether a lesson takes room that the panes need. Parameters then covers Log when in use."""
    return bool(lab.lesson and not lab.lesson.put_away) and view.size[1] < USUAL[1] + LESSON_ROWS


def is_wide(lab: Lab, view: View) -> bool:
    """Whether the fit and the loss have panes of their own."""
    roomy = view.size[0] >= WIDE[0] and view.size[1] >= WIDE[1]
    return roomy and not view.zoomed and "Loss" in available(lab)


def line_room(view: View) -> int:
    """Count the cells that the line beneath the panes has before it covers them."""
    width = view.size[0] - 1
    return width if view.size[0] >= ONE_LINE_WIDTH else 2 * width - 8  # Wrapping wastes some.


def tab_order(lab: Lab, view: View) -> list[Pane]:
    return ["data", "parameters", "compare", *_pinned(lab, view), "chart", "log"]


def shown_panes(lab: Lab, view: View) -> set[Pane]:
    """A pane that has the whole screen makes room for a value being typed."""
    if is_single(view):
        return {view.focus, view.active}
    panes = set(tab_order(lab, view))
    if is_crowded(lab, view):
        panes.remove("log" if view.active == "parameters" else "parameters")
    return panes


def charts_in_turn(lab: Lab, view: View) -> list[str]:
    """The chart pane shows all the charts that have no pane of their own."""
    pinned = _pinned(lab, view).values()
    # Blind guessing hides every chart of a bare function, and this one says so.
    return [name for name in available(lab) if name not in pinned] or ["Landscape"]


def chart_in(pane: Pane, lab: Lab, view: View) -> str:
    """Where the chosen chart is not to be had, show the one that says most in its place."""
    charts = charts_in_turn(lab, view)
    choices = (view.chart, "Fit", "Landscape", "Slice", charts[0])
    return PINNED.get(pane) or next(name for name in choices if name in charts)


def _pinned(lab: Lab, view: View) -> dict[Pane, str]:
    charts = available(lab) if is_wide(lab, view) else []
    return {pane: name for pane, name in PINNED.items() if name in charts}
