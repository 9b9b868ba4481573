"""Where each pane goes, at any size."""

from typing import NamedTuple

from gdtui.charts.catalogue import available
from gdtui.lab.lab import Lab
from gdtui.tui.view import Pane, View

USUAL, WIDE = (80, 24), (120, 36)
PINNED: dict[Pane, str] = {"fit": "Fit", "loss": "Loss"}
_PARAMETERS_HEIGHT = 5
_ONE_LINE_WIDTH = 70


class Box(NamedTuple):
    x: int
    y: int
    width: int
    height: int

    def holds(self, x: int, y: int) -> bool:
        return 0 <= x - self.x < self.width and 0 <= y - self.y < self.height

    def inside(self) -> "Box":
        return Box(self.x + 1, self.y + 1, max(self.width - 2, 0), max(self.height - 2, 0))


def is_wide(lab: Lab, size: tuple[int, int]) -> bool:
    return size[0] >= WIDE[0] and size[1] >= WIDE[1] and "Loss" in available(lab)


def tab_order(lab: Lab, view: View, size: tuple[int, int]) -> list[Pane]:
    pinned = list(PINNED) if is_wide(lab, size) and not view.zoomed else []
    return ["data", "parameters", "compare", *pinned, "chart", "log"]


def charts_in_turn(lab: Lab, view: View, size: tuple[int, int]) -> list[str]:
    """Those that the chart pane shows: all that have no pane of their own."""
    pinned = PINNED.values() if is_wide(lab, size) and not view.zoomed else ()
    return [name for name in available(lab) if name not in pinned]


def chart_in(pane: Pane, lab: Lab, view: View, size: tuple[int, int]) -> str:
    charts = charts_in_turn(lab, view, size)
    return PINNED.get(pane) or (view.chart if view.chart in charts else charts[0])


def arrange(lab: Lab, view: View, size: tuple[int, int]) -> dict[Pane, Box]:
    """Between the status line above and the two lines below."""
    width, height = size[0], size[1] - 3
    if view.zoomed or size[0] < USUAL[0] or size[1] < USUAL[1]:
        # On a narrow screen the line beneath takes two.
        return {view.focus: Box(0, 1, width, height - (width < _ONE_LINE_WIDTH))}
    compared = len(lab.runs) + len(lab.guesses) + 5
    if not is_wide(lab, size):
        left = min(width // 2, 64)
        lower = max(8, height * 3 // 8)
        compare = min(max(lower, compared - 1), height - _PARAMETERS_HEIGHT - 5)
        data = height - _PARAMETERS_HEIGHT - compare
        return _stack(0, left, data=data, parameters=_PARAMETERS_HEIGHT, compare=compare) | _stack(
            left, width - left, chart=height - lower, log=lower
        )
    left = min(width * 3 // 8, 72)
    data = min(max(lab.study.listed_rows + 4, 9), height // 3)
    compare = min(max(compared, 9), height // 4 + 2)
    log = height - data - compare - _PARAMETERS_HEIGHT
    fit, top = (width - left) * 11 // 20, height * 9 // 20
    return _stack(0, left, data=data, parameters=_PARAMETERS_HEIGHT, compare=compare, log=log) | {
        "fit": Box(left, 1, fit, top),
        "loss": Box(left + fit, 1, width - left - fit, top),
        "chart": Box(left, 1 + top, width - left, height - top),
    }


def _stack(x: int, width: int, **heights: int) -> dict[Pane, Box]:
    boxes, y = {}, 1
    for pane, height in heights.items():
        boxes[pane] = Box(x, y, width, height)
        y += height
    return boxes  # type: ignore[return-value]  # the keywords are panes
